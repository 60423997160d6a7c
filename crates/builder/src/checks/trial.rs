//! Trying a workflow on the user's files before it is presented.

use std::collections::HashMap;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_messages::{Translation, impl_explanation};
use tenon_workflow::{Field, Label, Workflow};
use ts_rs::TS;

const LISTED_CHANGES: usize = 20;
/// What the code of a step's failure begins with if the step would leave this computer.
const REFUSED: &str = "grant.";

/// Runs a workflow so that no file changes and nothing leaves this computer.
#[async_trait]
pub trait Previewer: Send + Sync {
    /// `None` if it takes more than a few seconds.
    async fn preview(&self, workflow: Workflow) -> Option<Preview>;

    /// What to install before the workflow can run. It blames no step, as no other plan would help.
    async fn missing_program(&self, _workflow: &Workflow) -> Option<TrialFailure> {
        None
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Preview {
    pub failure: Option<TrialFailure>,
    pub changes: Vec<FileChange>,
    /// The bytes of each changed file afterwards.
    pub sizes: Vec<Option<u64>>,
    pub notes: Vec<Label>,
    /// By step, the beginning of its first output.
    pub samples: HashMap<String, Json>,
    pub results: TrialResults,
}

/// What the user is shown of a trial's work. No model sees it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TrialResults {
    /// What it comes to, such as that a filter leaves nothing.
    pub lines: Vec<TrialLine>,
    pub steps: Vec<TrialStep>,
    pub samples: Vec<TrialSample>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TrialLine {
    pub text: Label,
    pub is_warning: bool,
}

/// How many files, rows, pictures, pages or items went into a step, and came out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TrialStep {
    pub step: String,
    pub title: Label,
    pub taken: Option<usize>,
    pub given: Option<usize>,
    /// Such as "120 rows → 8 rows".
    pub counts: Label,
}

/// The beginning of a result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TrialSample {
    /// Its first rows and columns, and how many there are of each.
    Table {
        title: Label,
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
        row_count: usize,
        column_count: usize,
    },
    /// `thumbnail` is a data URL.
    Picture {
        path: String,
        thumbnail: String,
    },
    Text {
        title: Label,
        text: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TrialFailure {
    pub step: Option<String>,
    pub code: String,
    pub message: String,
    pub hint: String,
    /// The message and the hint in Chinese.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub zh: Option<Box<Translation>>,
}

impl_explanation!(TrialFailure);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "TrialChange")]
pub struct FileChange {
    /// As in a run's report.
    #[ts(type = "ChangeKind")]
    pub kind: String,
    pub path: String,
    pub from: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Trial {
    pub end: TrialEnd,
    /// The first of those that a run would make, as far as it was tried.
    pub changes: Vec<FileChange>,
    pub change_count: usize,
    /// What the steps interpreted, such as a total row that was left out.
    #[serde(default)]
    pub notes: Vec<Label>,
    #[serde(default)]
    pub results: TrialResults,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TrialEnd {
    Passed,
    Failed {
        failure: TrialFailure,
    },
    /// Not tried: it asks for values when it runs.
    NeedsInputs,
    /// Not tried further: this step would reach beyond this computer.
    NeedsGrant {
        step: Option<String>,
    },
    /// Not tried further.
    TookTooLong,
}

impl Trial {
    pub(crate) async fn of(workflow: Workflow, previewer: &dyn Previewer) -> (Self, Preview) {
        let (preview, end) = if let Some(failure) = previewer.missing_program(&workflow).await {
            (None, TrialEnd::Failed { failure })
        } else if workflow.inputs.iter().any(Field::is_required) {
            (None, TrialEnd::NeedsInputs)
        } else {
            (previewer.preview(workflow).await, TrialEnd::TookTooLong)
        };
        let end = match preview.as_ref().map(|preview| preview.failure.clone()) {
            None => end,
            Some(None) => TrialEnd::Passed,
            Some(Some(TrialFailure { step, code, .. })) if code.starts_with(REFUSED) => {
                TrialEnd::NeedsGrant { step }
            }
            Some(Some(failure)) => TrialEnd::Failed { failure },
        };
        let preview = preview.unwrap_or_default();
        let changes = preview.changes.iter().take(LISTED_CHANGES).cloned().collect();
        let (change_count, notes) = (preview.changes.len(), preview.notes.clone());
        (Self { end, changes, change_count, notes, results: preview.results.clone() }, preview)
    }

    pub fn failure(&self) -> Option<&TrialFailure> {
        match &self.end {
            TrialEnd::Failed { failure } => Some(failure),
            _ => None,
        }
    }
}
