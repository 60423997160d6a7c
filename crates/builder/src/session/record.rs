//! A stage's result, with all that its card shows.

use serde::{Deserialize, Serialize};
use tenon_agent::{ContextCitation, Cost};
use tenon_workflow::Argument;
use ts_rs::TS;

use super::values::UserValue;
use crate::coding::Declaration;
use crate::{Difference, Doubt, Finding, Output, Selection, Stage, Trial, TrialFailure};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StageRecord {
    pub stage: Stage,
    pub output: Output,
    /// What the user asked to have changed at this stage, in order.
    pub adjustments: Vec<String>,
    /// How often the user changed a value or a node on the card.
    #[serde(default)]
    pub edits: u32,
    pub cost: Cost,
    /// What code still holds against the result.
    #[serde(default)]
    pub findings: Vec<Finding>,
    /// How often the result went back to the model, for its findings or a failed trial.
    #[serde(default)]
    pub repairs: u32,
    /// How a selection fared on the user's files.
    #[serde(default)]
    pub trial: Option<Trial>,
    /// For a revised selection: how the workflow differs from the one before.
    #[serde(default)]
    pub difference: Option<Vec<Difference>>,
    #[serde(default)]
    pub reviews: Vec<CodeReview>,
    /// The remembered facts and the skills that the model was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<ContextCitation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub doubt: Option<Doubt>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    pub user_values: Vec<UserValue>,
    /// The output as it was before changes to the nodes were carried into it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub confirmed: Option<Box<Output>>,
}

/// How the Coder and the Reviewer left the script of a step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct CodeReview {
    pub step: String,
    pub declaration: Declaration,
}

impl StageRecord {
    pub(crate) fn new(stage: Stage, output: Output) -> Self {
        Self {
            stage,
            output,
            adjustments: Vec::new(),
            edits: 0,
            cost: Cost::default(),
            findings: Vec::new(),
            repairs: 0,
            trial: None,
            difference: None,
            reviews: Vec::new(),
            context: Vec::new(),
            doubt: None,
            user_values: Vec::new(),
            confirmed: None,
        }
    }

    /// For carrying a change to the nodes into an earlier stage. Going back takes it out again.
    pub(super) fn output_to_update(&mut self) -> &mut Output {
        self.confirmed.get_or_insert_with(|| Box::new(self.output.clone()));
        &mut self.output
    }

    pub(super) fn restore_confirmed(&mut self) {
        if let Some(output) = self.confirmed.take() {
            self.output = *output;
        }
    }

    /// For keeping. A trial is large, and true only of the files as they were.
    pub(super) fn untried(&self) -> Self {
        Self { trial: None, ..self.clone() }
    }

    pub fn failure(&self) -> Option<&TrialFailure> {
        self.trial.as_ref()?.failure()
    }

    /// A revision that gave the same workflow again.
    pub fn changes_nothing(&self) -> bool {
        self.difference.as_ref().is_some_and(Vec::is_empty)
    }

    /// Takes over the reviews of the scripts that are still there.
    pub(crate) fn keep_reviews(&mut self, earlier: &Self) {
        let Output::Selection(selection) = &self.output else { return };
        for review in &earlier.reviews {
            let code = Argument::constant(review.declaration.code.as_str());
            let is_there =
                selection.steps.iter().any(|it| it.arguments.get(Selection::CODE) == Some(&code));
            if is_there && self.reviews.iter().all(|other| other.step != review.step) {
                self.reviews.push(review.clone());
            }
        }
    }
}
