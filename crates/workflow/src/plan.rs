//! A plan: nodes in control blocks, with only the arguments that the request gave. The enricher
//! completes it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::form::as_schema;
use crate::{Field, Origin, Param, Policy, Reference, Trigger};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trigger: Option<Trigger>,
    /// Inputs that formulas read as `start.NAME`. The enricher adds one for each missing value.
    #[serde(default, with = "as_schema")]
    pub inputs: Vec<Field>,
    pub steps: Vec<PlanStep>,
    /// The outputs of a run. By default, the plain data that no step uses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Arguments>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanStep {
    pub id: String,
    /// The part of the request that asked for the step.
    #[serde(default)]
    pub words: String,
    /// It is there only because another step needs it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub added: bool,
    #[serde(default)]
    pub policy: Policy,
    /// The results of each branch of an if or a try, in order. By default, the enricher decides.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<Arguments>,
    #[serde(flatten)]
    pub kind: PlanKind,
}

/// See [`crate::StepKind`]. The enricher works out which results leave a block.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum PlanKind {
    Node {
        node: String,
        #[serde(default)]
        arguments: Arguments,
    },
    If {
        branches: Vec<PlanBranch>,
        #[serde(default)]
        otherwise: Vec<PlanStep>,
    },
    ForEach {
        /// A folder's path or a list. Without it, the nearest list or a folder that the user picks.
        over: Option<Argument>,
        /// Arguments for the step that lists the folder, which say which of its files to take.
        #[serde(default)]
        only: Arguments,
        batch: Option<u32>,
        #[serde(default)]
        keep_going: bool,
        body: Vec<PlanStep>,
        /// What to gather from each pass. Without it, `results` gathers the body's last output.
        #[serde(default)]
        collect: Arguments,
    },
    While {
        #[serde(default)]
        state: Arguments,
        /// An expression.
        condition: String,
        max_passes: u32,
        body: Vec<PlanStep>,
        #[serde(default)]
        next: Arguments,
        #[serde(default)]
        collect: Arguments,
    },
    Parallel {
        lanes: Vec<Vec<PlanStep>>,
    },
    Try {
        body: Vec<PlanStep>,
        #[serde(default)]
        catch: Vec<PlanStep>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlanBranch {
    /// An expression.
    pub condition: String,
    pub steps: Vec<PlanStep>,
}

pub type Arguments = IndexMap<String, Argument>;

/// A formula is always marked as one, so that no text of the user's is ever evaluated.
///
/// Besides the ids of earlier steps, a plan's formulas can say `item` and `index` for the innermost
/// loop, and `image`, `table` and `pdf` for the one being worked on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Argument {
    Expression {
        expression: String,
    },
    Template {
        template: String,
    },
    /// For an image, a table or a PDF, the path of the file to read.
    Constant(Json),
}

impl Argument {
    pub fn constant(value: impl Into<Json>) -> Self {
        Self::Constant(value.into())
    }

    /// See [`Param::reads`].
    pub fn reads(&self) -> Vec<Reference> {
        match self {
            Self::Expression { expression } => Param::Expression(expression.clone()).reads(),
            Self::Template { template } => Param::Template(template.clone()).reads(),
            Self::Constant(_) => Vec::new(),
        }
    }
}

impl Plan {
    /// Every step at any depth, in reading order.
    pub fn all_steps(&self) -> Vec<&PlanStep> {
        self.steps.iter().flat_map(PlanStep::with_inner).collect()
    }

    /// Applies `change` to every step, in reading order.
    pub fn edit(&mut self, mut change: impl FnMut(&mut PlanStep)) {
        let mut waiting: Vec<&mut PlanStep> = self.steps.iter_mut().rev().collect();
        while let Some(step) = waiting.pop() {
            change(step);
            waiting.extend(step.bodies_mut().into_iter().flatten().rev());
        }
    }
}

impl PlanStep {
    pub fn new(id: &str, words: &str, kind: PlanKind) -> Self {
        let (id, words) = (id.to_owned(), words.to_owned());
        Self { id, words, added: false, policy: Policy::default(), results: Vec::new(), kind }
    }

    pub fn origin(&self) -> Option<Origin> {
        let asked = (!self.words.is_empty()).then(|| Origin::Asked { words: self.words.clone() });
        self.added.then_some(Origin::Added).or(asked)
    }

    pub fn set_origin(&mut self, origin: Option<Origin>) {
        (self.added, self.words) = match origin {
            Some(Origin::Asked { words }) => (false, words),
            other => (other.is_some(), String::new()),
        };
    }

    /// The lists of steps directly inside this one.
    pub fn bodies_mut(&mut self) -> Vec<&mut Vec<PlanStep>> {
        match &mut self.kind {
            PlanKind::Node { .. } => Vec::new(),
            PlanKind::If { branches, otherwise } => {
                branches.iter_mut().map(|branch| &mut branch.steps).chain([otherwise]).collect()
            }
            PlanKind::ForEach { body, .. } | PlanKind::While { body, .. } => vec![body],
            PlanKind::Parallel { lanes } => lanes.iter_mut().collect(),
            PlanKind::Try { body, catch } => vec![body, catch],
        }
    }

    /// This step and every step inside it, in reading order.
    pub fn with_inner(&self) -> Vec<&PlanStep> {
        let inner: Vec<&PlanStep> = match &self.kind {
            PlanKind::Node { .. } => Vec::new(),
            PlanKind::If { branches, otherwise } => {
                branches.iter().flat_map(|branch| &branch.steps).chain(otherwise).collect()
            }
            PlanKind::ForEach { body, .. } | PlanKind::While { body, .. } => body.iter().collect(),
            PlanKind::Parallel { lanes } => lanes.iter().flatten().collect(),
            PlanKind::Try { body, catch } => body.iter().chain(catch).collect(),
        };
        std::iter::once(self).chain(inner.into_iter().flat_map(Self::with_inner)).collect()
    }
}
