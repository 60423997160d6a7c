//! A workflow is a tree of steps, so it can have no cycle, dangling edge or stuck join.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;

use crate::{Field, Trigger};

/// The step whose outputs are the workflow's inputs.
pub const START: &str = "start";
/// Where the workflow's outputs are given.
pub const END: &str = "end";

/// The names of the control blocks' built-in outputs.
pub mod output {
    /// Inside a for-each: the current item, or the current batch of items.
    pub const ITEM: &str = "item";
    /// Inside a loop: the passes before this one.
    pub const INDEX: &str = "index";
    /// After a for-each that keeps going: each failed pass's `item`, `step`, `code` and `message`.
    pub const FAILURES: &str = "failures";
    /// After a while: how many passes it made.
    pub const PASSES: &str = "passes";
    /// Inside a catch: the `step`, `code` and `message` of what failed.
    pub const ERROR: &str = "error";
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Workflow {
    pub name: String,
    pub trigger: Option<Trigger>,
    pub inputs: Vec<Field>,
    pub steps: Vec<Step>,
    pub outputs: Params,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    /// Unique in the workflow, and usable as a name in a formula.
    pub id: String,
    /// `None` for a step that was made by hand.
    pub origin: Option<Origin>,
    pub policy: Policy,
    /// A disabled step stays in the file, but runs skip it and all steps inside it.
    pub disabled: bool,
    pub kind: StepKind,
}

/// What happens when a step fails or takes too long. The default is one attempt, of any length.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// Further attempts after a failure.
    pub retries: u32,
    pub retry_delay_seconds: f64,
    /// For each attempt.
    pub timeout_seconds: Option<f64>,
}

impl Policy {
    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// Why a step is there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Origin {
    Asked {
        words: String,
    },
    /// The enricher added it, because another step needs it.
    Added,
}

#[derive(Debug, Clone, PartialEq)]
pub enum StepKind {
    Node {
        node: String,
        params: Params,
    },
    /// Runs the first branch whose condition holds. Every block gives the same results.
    If {
        branches: Vec<Branch>,
        otherwise: Block,
    },
    /// Later steps see each of the body's results as a list, in the items' order.
    ForEach {
        items: Param,
        /// Each pass gets a list of this many items, and the last one the rest.
        batch: Option<u32>,
        /// A failed pass is listed and gives no results, and the others still run. If every pass
        /// fails, so does the loop, unless a step reads the list.
        keep_going: bool,
        body: Block,
    },
    /// Later steps see the last `state`, and each of the body's results as a list.
    While {
        /// What the first pass starts from.
        state: Params,
        condition: Param,
        /// The loop fails if the condition still holds after this many passes.
        max_passes: u32,
        body: Block,
        /// The state for the next pass, taken at the end of the body.
        next: Params,
    },
    /// Runs its lanes at the same time. Later steps see the steps of all of them.
    Parallel {
        lanes: Vec<Vec<Step>>,
    },
    /// Runs `catch` if `body` fails. Both give the same results.
    Try {
        body: Block,
        catch: Block,
    },
}

/// A sequence of steps. Later steps can see only its `results`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Block {
    pub steps: Vec<Step>,
    pub results: Params,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Branch {
    pub condition: Param,
    pub block: Block,
}

pub type Params = IndexMap<String, Param>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "content", rename_all = "snake_case")]
pub enum Param {
    Constant(Json),
    Ref(Reference),
    /// Text with `{{ formulas }}` in it.
    Template(String),
    Expression(String),
}

/// An output of an earlier step.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(String, String)", into = "(String, String)")]
pub struct Reference {
    pub step: String,
    pub output: String,
}

/// Maps a reference to its replacement, or to `None` to leave it.
pub type Redirection<'a> = &'a dyn Fn(&Reference) -> Option<Reference>;

impl Reference {
    pub fn new(step: impl Into<String>, output: impl Into<String>) -> Self {
        Self { step: step.into(), output: output.into() }
    }
}

impl From<(String, String)> for Reference {
    fn from((step, output): (String, String)) -> Self {
        Self { step, output }
    }
}

impl From<Reference> for (String, String) {
    fn from(reference: Reference) -> Self {
        (reference.step, reference.output)
    }
}

impl std::fmt::Display for Reference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.step, self.output)
    }
}

impl Step {
    pub fn new(id: impl Into<String>, origin: Option<Origin>, kind: StepKind) -> Self {
        Self { id: id.into(), origin, policy: Policy::default(), disabled: false, kind }
    }

    /// The lists of steps directly inside this one.
    pub fn bodies(&self) -> Vec<&[Step]> {
        match &self.kind {
            StepKind::Parallel { lanes } => lanes.iter().map(Vec::as_slice).collect(),
            _ => self.blocks().into_iter().map(|block| block.steps.as_slice()).collect(),
        }
    }

    pub fn bodies_mut(&mut self) -> Vec<&mut Vec<Step>> {
        match self.kind {
            StepKind::Parallel { ref mut lanes } => lanes.iter_mut().collect(),
            _ => self.blocks_mut().into_iter().map(|block| &mut block.steps).collect(),
        }
    }

    /// `steps` and every step inside them, in reading order.
    pub fn all_in(steps: &[Self]) -> Vec<&Self> {
        let mut found = Vec::new();
        let mut waiting: Vec<&Self> = steps.iter().rev().collect();
        while let Some(step) = waiting.pop() {
            found.push(step);
            waiting.extend(step.bodies().into_iter().flatten().rev());
        }
        found
    }

    /// Its settings and its blocks' results, without the parameters of the steps inside it.
    pub fn params(&self) -> Vec<&Param> {
        let results = self.blocks().into_iter().flat_map(|block| block.results.values());
        self.settings().into_iter().chain(results).collect()
    }

    /// A node's inputs, or a block's conditions and items.
    pub fn settings(&self) -> Vec<&Param> {
        match &self.kind {
            StepKind::Node { params, .. } => params.values().collect(),
            StepKind::If { branches, .. } => branches.iter().map(|it| &it.condition).collect(),
            StepKind::ForEach { items, .. } => vec![items],
            StepKind::While { state, condition, next, .. } => {
                state.values().chain([condition]).chain(next.values()).collect()
            }
            StepKind::Parallel { .. } | StepKind::Try { .. } => Vec::new(),
        }
    }

    /// Replaces the references in every parameter, at any depth, as `to` says.
    pub fn redirect(&mut self, to: Redirection) {
        let own: Vec<&mut Param> = match &mut self.kind {
            StepKind::Node { params, .. } => params.values_mut().collect(),
            StepKind::If { branches, .. } => {
                branches.iter_mut().map(|it| &mut it.condition).collect()
            }
            StepKind::ForEach { items, .. } => vec![items],
            StepKind::While { state, condition, next, .. } => {
                state.values_mut().chain([condition]).chain(next.values_mut()).collect()
            }
            StepKind::Parallel { .. } | StepKind::Try { .. } => Vec::new(),
        };
        own.into_iter().for_each(|param| param.redirect(to));
        let results = self.blocks_mut().into_iter().flat_map(|block| block.results.values_mut());
        results.for_each(|param| param.redirect(to));
        self.bodies_mut().into_iter().flatten().for_each(|step| step.redirect(to));
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match &mut self.kind {
            StepKind::Node { .. } | StepKind::Parallel { .. } => Vec::new(),
            StepKind::If { branches, otherwise } => {
                branches.iter_mut().map(|branch| &mut branch.block).chain([otherwise]).collect()
            }
            StepKind::ForEach { body, .. } | StepKind::While { body, .. } => vec![body],
            StepKind::Try { body, catch } => vec![body, catch],
        }
    }

    pub fn blocks(&self) -> Vec<&Block> {
        match &self.kind {
            StepKind::Node { .. } | StepKind::Parallel { .. } => Vec::new(),
            StepKind::If { branches, otherwise } => {
                branches.iter().map(|branch| &branch.block).chain([otherwise]).collect()
            }
            StepKind::ForEach { body, .. } | StepKind::While { body, .. } => vec![body],
            StepKind::Try { body, catch } => vec![body, catch],
        }
    }
}

impl Workflow {
    /// Every step at any depth, in reading order.
    pub fn all_steps(&self) -> Vec<&Step> {
        Step::all_in(&self.steps)
    }

    /// See [`Step::redirect`].
    pub fn redirect(&mut self, to: Redirection) {
        self.steps.iter_mut().for_each(|step| step.redirect(to));
        self.outputs.values_mut().for_each(|param| param.redirect(to));
    }

    /// The ids of the nodes used, in reading order.
    pub fn nodes(&self) -> Vec<&str> {
        let steps = self.all_steps().into_iter();
        steps
            .filter_map(|step| match &step.kind {
                StepKind::Node { node, .. } => Some(node.as_str()),
                _ => None,
            })
            .collect()
    }
}
