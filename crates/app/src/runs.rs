//! Running a workflow for real, and the history of runs.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_engine::{Fault, Files, Journal, Note, Report, Status, UndoState};
use tenon_messages::msg;
use tenon_store::{DefinitionId, Registered, RunId, RunSource, RunStatus, RunSummary, StoreError};
use tenon_workflow::Canvas;

use crate::app::blocking;
use crate::definitions::Loaded;
use crate::execution::Announced;
use crate::grants::Prepared;
use crate::retrying::Retried;
use crate::{Account, App, AppError, RetryState, RunInputs, RunView, Source, app_error};

const LISTED: u32 = 500;
const REPORT_FORMAT: u64 = 1;

impl App {
    pub async fn run(
        &self,
        source: Source,
        folder: PathBuf,
        inputs: RunInputs,
    ) -> Result<RunView, AppError> {
        self.watch_run(None, source, folder, inputs).await
    }

    #[tracing::instrument(name = "run", skip_all)]
    pub async fn watch_run(
        &self,
        watcher: Option<String>,
        source: Source,
        folder: PathBuf,
        inputs: RunInputs,
    ) -> Result<RunView, AppError> {
        self.run_loaded(watcher, self.open_workflow(source).await?, folder, inputs, None).await
    }

    pub(crate) async fn run_loaded(
        &self,
        watcher: Option<String>,
        Loaded { workflow, text, registered }: Loaded,
        folder: PathBuf,
        inputs: RunInputs,
        retried: Option<Retried>,
    ) -> Result<RunView, AppError> {
        // The history keeps the canvas of a run that has no definition.
        if registered.is_none() {
            self.refuse_secrets(&text).await?;
        }
        self.mark_interrupted_runs().await?;
        let first_run = retried.as_ref().map(|it| it.first_run);
        let (retried, checkpoint) = retried.map(|it| (it.run, it.checkpoint)).unzip();
        let prepared = self.prepare(workflow.clone(), &folder, &inputs).await?;
        let mut prepared = Prepared { checkpoint, ..prepared };
        let owner = self.recall_handled(&mut prepared, registered, first_run).await?;
        self.ensure_granted(&prepared).await?;
        let source = match registered {
            Some(Registered { id, version }) => RunSource::Definition(id, version),
            None => RunSource::Canvas(&text),
        };
        let run = RunId::generate();
        let job = self.runs.start(run).expect("the id is new");
        let notes = self.ensure_columns_fit(&prepared, &job.cancel).await?;
        self.ensure_room(&prepared, &job.cancel).await?;
        // The journal is held from before the run is stored until after its end is, so a stored
        // run that has neither an end nor a held journal has died.
        let journal = Arc::new(self.journals.begin(&run.to_string())?);
        if let Some(earlier) = retried
            && !self.store.clear_checkpoint(earlier).await?
        {
            return Err(AppError::nothing_to_retry());
        }
        let (name, folder) = (&prepared.workflow.name, &prepared.folder);
        let inputs = Json::from(inputs);
        let summary = self.store.start_run(run, source, name, folder, &inputs, first_run).await?;
        let first_run = first_run.unwrap_or(run);
        let files = Files::journalled(folder, journal.clone());
        let announced = Announced { run, watcher };
        let mut report = self.execute(Some(announced), prepared, files, &job.cancel).await?;
        report.notes.extend(notes);
        if let Err(error) = self.keep_handled(&owner, first_run, &summary.folder, &mut report).await
        {
            report.notes.push(unrecorded(&error));
        }

        let status = match report.status {
            Status::Succeeded => RunStatus::Succeeded,
            Status::Failed => RunStatus::Failed,
            Status::Cancelled => RunStatus::Cancelled,
        };
        if let Err(error) = self.record_end(run, status, &report, journal).await {
            // The files have changed all the same, and the user must hear how.
            report.notes.push(unrecorded(&error));
            let summary = RunSummary { status: Some(status), ..summary };
            let attempts = self.attempts(first_run).await.ok();
            let account = Account::of_run(&workflow, &report, &*self.registry);
            return Ok(RunView {
                summary,
                inputs,
                report: Some(report),
                account,
                retry: RetryState::Unavailable,
                undo: attempts.as_ref().map_or(UndoState::Unavailable, |it| it.undo_state()),
                other_changes: attempts.map_or(0, |it| it.changes_besides(run)),
                left: Vec::new(),
            });
        }
        if let Err(error) = self.prune().await {
            tracing::warn!(%error, "old runs were not cleared");
        }
        self.view_of_run(run).await
    }

    async fn record_end(
        &self,
        run: RunId,
        status: RunStatus,
        report: &Report,
        journal: Arc<Journal>,
    ) -> Result<(), AppError> {
        let (held, home) = (journal.clone(), self.environment.home.clone());
        let synced = blocking(move || Ok(held.finish().map_err(|e| Fault::io(&home, &e))?)).await;
        let stored = json!({ "format": REPORT_FORMAT, "report": report });
        self.store.finish_run(run, status, Some(&stored)).await?;
        if let Some(checkpoint) = &report.checkpoint {
            self.store.save_checkpoint(run, &json!(checkpoint)).await?;
        }
        synced
    }

    pub async fn cancel_run(&self, run: RunId) -> Result<(), AppError> {
        self.runs.cancel(&run);
        Ok(())
    }

    pub async fn runs(&self) -> Result<Vec<RunSummary>, AppError> {
        self.find_runs(String::new(), None).await
    }

    pub async fn find_runs(
        &self,
        words: String,
        of: Option<DefinitionId>,
    ) -> Result<Vec<RunSummary>, AppError> {
        self.mark_interrupted_runs().await?;
        Ok(self.store.find_runs(words.trim(), of, LISTED).await?)
    }

    pub async fn past_run(&self, run: RunId) -> Result<RunView, AppError> {
        self.mark_interrupted_runs().await?;
        self.view_of_run(run).await
    }

    async fn view_of_run(&self, run: RunId) -> Result<RunView, AppError> {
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

fn unrecorded(error: &AppError) -> Note {
    let cause = error.message();
    let message = msg!("run.end_not_recorded", cause);
    Note { step: String::new(), code: "run.unrecorded".into(), message, item: None, more: 0 }
}

pub(crate) fn read_report(stored: &Json) -> Result<Report, AppError> {
    if stored["format"].as_u64() > Some(REPORT_FORMAT) {
        return Err(app_error!("run.newer"));
    }
    Report::deserialize(&stored["report"])
        .map_err(|cause| app_error!("run.damaged", cause).caused_by(cause))
}
