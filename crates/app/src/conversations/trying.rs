//! The builder's trial of a workflow: a preview on the conversation's folder, for a few seconds.

use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::json;
use tenon_builder::{FileChange, Preview, Previewer, TrialFailure};
use tenon_engine::{Change, Fault, ITEMS_FAILED, StepNote, StepRecord};
use tenon_messages::msg;
use tenon_workflow::{Label, Workflow};

use crate::error::AppError;
use crate::inputs::RunInputs;
use crate::runs::Runs;
use crate::workflows::Workflows;

const TIME_LIMIT: Duration = Duration::from_secs(5);

pub(super) struct TrialRunner<'a> {
    pub workflows: &'a Workflows,
    pub runs: &'a Runs,
    pub folder: PathBuf,
}

#[async_trait]
impl Previewer for TrialRunner<'_> {
    async fn missing_program(&self, workflow: &Workflow) -> Option<TrialFailure> {
        let missing = self.workflows.programs_missing_for(workflow.clone()).await.ok()?;
        let Fault { code, message, hint, zh } = missing.into_iter().next()?;
        Some(TrialFailure { step: None, code, message, hint, zh })
    }

    async fn preview(&self, workflow: Workflow) -> Option<Preview> {
        let trial = self.runs.trial(workflow, self.folder.clone(), RunInputs::new());
        let tried = match tokio::time::timeout(TIME_LIMIT, trial).await.ok()? {
            Ok(tried) => tried,
            Err(AppError { code, message, hint, zh, .. }) => {
                let failure = Some(TrialFailure { step: None, code, message, hint, zh });
                return Some(Preview { failure, ..Preview::default() });
            }
        };
        let (report, results) = self.runs.results_of(tried).await.ok()?;
        let change = |Change { kind, path, from, .. }| FileChange {
            kind: json!(kind).as_str().unwrap_or_default().to_owned(),
            path,
            from,
        };
        let sample = |StepRecord { step, history, .. }| {
            Some((step, history.into_iter().next()?.outputs.into_values().next()?))
        };
        Some(Preview {
            sizes: report.changes.iter().map(|change| change.after).collect(),
            results,
            notes: report.notes.into_iter().map(with_item).collect(),
            // One bad file among good ones is no fault of the workflow.
            failure: report.failure.filter(|it| it.fault.code != ITEMS_FAILED).map(failure_of),
            changes: report.changes.into_iter().map(change).collect(),
            samples: report.steps.into_iter().filter_map(sample).collect(),
        })
    }
}

fn with_item(StepNote { item, message, .. }: StepNote) -> Label {
    let Some(item) = item else { return message };
    msg!("run.note_on_item", item, message)
}

pub(super) fn failure_of(failure: tenon_engine::StepFailure) -> TrialFailure {
    let mut fault = failure.fault;
    if let Some(item) = failure.item {
        let message = msg!("run.at_item", message = fault.message(), item);
        fault = fault.with_message(message);
    }
    let Fault { code, message, hint, zh } = fault;
    TrialFailure { step: failure.step, code, message, hint, zh }
}
