//! The runs that are stored: listing, undoing and erasing them.

mod erasing;
mod retry_state;
mod undoing;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_engine::{Journals, Registry, RunReport, SkippedFile, UndoState};
use tenon_store::{DefinitionId, RunId, RunStatus, RunSummary, Store, StoreError};
use tenon_workflow::Canvas;
use ts_rs::TS;

pub use self::retry_state::RetryState;
pub(crate) use self::retry_state::checkpoint_of;
use crate::app_error;
use crate::error::AppError;
use crate::outputs::Account;
use crate::resources::Resources;
use crate::workflows::{LoadedWorkflow, WorkflowView};

const LISTED: u32 = 500;
pub(crate) const REPORT_FORMAT: u64 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RunView {
    pub summary: RunSummary,
    pub inputs: Json,
    /// Nothing while it runs, or if its process died.
    pub report: Option<RunReport>,
    /// Empty without a report.
    pub account: Account,
    pub retry: RetryState,
    /// Of the run and its retries, which are undone together.
    pub undo: UndoState,
    /// How many changes to files the others of those made.
    pub other_changes: usize,
    /// What the latest undo left alone.
    pub left: Vec<SkippedFile>,
}

pub struct History {
    store: Store,
    registry: Arc<Registry>,
    journals: Journals,
}

impl History {
    pub(crate) fn new(resources: &Resources) -> Self {
        Self {
            store: resources.store.clone(),
            registry: resources.registry.clone(),
            journals: resources.journals.clone(),
        }
    }

    pub async fn list(&self) -> Result<Vec<RunSummary>, AppError> {
        self.find(String::new(), None).await
    }

    pub async fn find(
        &self,
        words: String,
        of: Option<DefinitionId>,
    ) -> Result<Vec<RunSummary>, AppError> {
        self.mark_interrupted_runs().await?;
        Ok(self.store.find_runs(words.trim(), of, LISTED).await?)
    }

    pub async fn get(&self, run: RunId) -> Result<RunView, AppError> {
        self.mark_interrupted_runs().await?;
        self.view(run).await
    }

    pub async fn workflow(&self, run: RunId) -> Result<WorkflowView, AppError> {
        let canvas = self.store.run(run).await?.canvas;
        let loaded = LoadedWorkflow::read(canvas.as_bytes(), &self.registry)?;
        Ok(WorkflowView::of(loaded.workflow, &self.registry))
    }

    pub(crate) async fn view(&self, run: RunId) -> Result<RunView, AppError> {
        let stored = self.store.run(run).await?;
        let report = stored.report.as_ref().map(read_report).transpose()?;
        let attempts = self.attempts(stored.first_run).await?;
        // A run whose canvas this release can't read can still be undone.
        let canvas = Canvas::read_draft(stored.canvas.as_bytes());
        let workflow = canvas.map(|canvas| canvas.workflow).unwrap_or_default();
        let account = report.as_ref().map(|it| Account::of_run(&workflow, it, &*self.registry));
        let left = stored.left_alone.as_ref().and_then(|left| Vec::deserialize(left).ok());
        Ok(RunView {
            retry: RetryState::of(&stored, &workflow, &*self.registry),
            summary: stored.summary,
            inputs: stored.inputs,
            report,
            account: account.unwrap_or_default(),
            undo: attempts.undo_state(),
            other_changes: attempts.changes_besides(run),
            left: left.unwrap_or_default(),
        })
    }

    /// Marks the runs whose process died as interrupted.
    pub(crate) async fn mark_interrupted_runs(&self) -> Result<(), AppError> {
        for run in self.store.unfinished_runs().await? {
            if self.journals.is_alive(&run.to_string()) {
                continue;
            }
            self.journals.sweep(&run.to_string());
            match self.store.finish_run(run, RunStatus::Interrupted, None).await {
                Ok(()) | Err(StoreError::AlreadyFinished { .. }) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}

impl AppError {
    pub(crate) fn still_running() -> Self {
        app_error!("undo.running")
    }
}

fn read_report(stored: &Json) -> Result<RunReport, AppError> {
    if stored["format"].as_u64() > Some(REPORT_FORMAT) {
        return Err(app_error!("run.newer"));
    }
    RunReport::deserialize(&stored["report"])
        .map_err(|cause| app_error!("run.damaged", cause).caused_by(cause))
}
