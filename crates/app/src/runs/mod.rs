//! Running and previewing workflows.

mod columns;
mod executor;
mod handled;
mod host;
mod previews;
mod results;
mod retrying;

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use tenon_engine::{
    Fault, Files, Journal, Journals, Registry, RunOutcome, RunReport, StepNote, UndoState,
};
use tenon_messages::msg;
use tenon_store::{Registered, RunId, RunSource, RunStatus, RunSummary, Store};

use self::executor::Announced;
pub(crate) use self::executor::Executor;
use self::previews::LastPreview;
pub use self::previews::{Comparison, PreviewView};
use self::retrying::Retried;
use crate::error::AppError;
use crate::grants::{Grants, PreparedRun};
use crate::history::{History, REPORT_FORMAT, RetryState, RunView};
use crate::inputs::RunInputs;
use crate::jobs::{Jobs, blocking};
use crate::outputs::Account;
use crate::resources::Resources;
use crate::secrets::Secrets;
use crate::workflows::{LoadedWorkflow, Source, Workflows};

pub struct Runs {
    store: Store,
    registry: Arc<Registry>,
    journals: Journals,
    secrets: Arc<Secrets>,
    workflows: Arc<Workflows>,
    grants: Arc<Grants>,
    history: Arc<History>,
    executor: Executor,
    home: PathBuf,
    jobs: Jobs<RunId>,
    last_preview: LastPreview,
}

impl Runs {
    pub(crate) fn new(
        resources: &Resources,
        secrets: &Arc<Secrets>,
        workflows: &Arc<Workflows>,
        grants: &Arc<Grants>,
        history: &Arc<History>,
        executor: Executor,
    ) -> Self {
        Self {
            store: resources.store.clone(),
            registry: resources.registry.clone(),
            journals: resources.journals.clone(),
            secrets: secrets.clone(),
            workflows: workflows.clone(),
            grants: grants.clone(),
            history: history.clone(),
            executor,
            home: resources.environment.home.clone(),
            jobs: Jobs::new(),
            last_preview: LastPreview::default(),
        }
    }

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
        self.run_loaded(watcher, self.workflows.load(source).await?, folder, inputs, None).await
    }

    async fn run_loaded(
        &self,
        watcher: Option<String>,
        LoadedWorkflow { workflow, text, registered }: LoadedWorkflow,
        folder: PathBuf,
        inputs: RunInputs,
        retried: Option<Retried>,
    ) -> Result<RunView, AppError> {
        // The history keeps the canvas of a run that has no definition.
        if registered.is_none() {
            self.secrets.refuse_in(&text).await?;
        }
        self.history.mark_interrupted_runs().await?;
        let first_run = retried.as_ref().map(|it| it.first_run);
        let (retried, checkpoint) = retried.map(|it| (it.run, it.checkpoint)).unzip();
        let prepared = self.grants.prepare(workflow.clone(), &folder, &inputs).await?;
        let mut prepared = PreparedRun { checkpoint, ..prepared };
        let owner = self.recall_handled(&mut prepared, registered, first_run).await?;
        self.grants.ensure_granted(&prepared).await?;
        let source = match registered {
            Some(Registered { id, version }) => RunSource::Definition(id, version),
            None => RunSource::Canvas(&text),
        };
        let run = RunId::generate();
        let job = self.jobs.start(run).expect("the id is new");
        let notes = self.executor.ensure_columns_fit(&prepared, &job.cancel).await?;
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
        let mut report =
            self.executor.execute(Some(announced), prepared, files, &job.cancel).await?;
        report.notes.extend(notes);
        if let Err(error) = self.keep_handled(&owner, first_run, &summary.folder, &mut report).await
        {
            report.notes.push(unrecorded(&error));
        }

        let status = match report.status {
            RunOutcome::Succeeded => RunStatus::Succeeded,
            RunOutcome::Failed => RunStatus::Failed,
            RunOutcome::Cancelled => RunStatus::Cancelled,
        };
        if let Err(error) = self.record_end(run, status, &report, journal).await {
            // The files have changed all the same, and the user must hear how.
            report.notes.push(unrecorded(&error));
            let summary = RunSummary { status: Some(status), ..summary };
            let attempts = self.history.attempts(first_run).await.ok();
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
        if let Err(error) = self.history.prune().await {
            tracing::warn!(%error, "old runs were not cleared");
        }
        self.history.view(run).await
    }

    async fn record_end(
        &self,
        run: RunId,
        status: RunStatus,
        report: &RunReport,
        journal: Arc<Journal>,
    ) -> Result<(), AppError> {
        let (held, home) = (journal.clone(), self.home.clone());
        let synced = blocking(move || Ok(held.finish().map_err(|e| Fault::io(&home, &e))?)).await;
        let stored = json!({ "format": REPORT_FORMAT, "report": report });
        self.store.finish_run(run, status, Some(&stored)).await?;
        if let Some(checkpoint) = &report.checkpoint {
            self.store.save_checkpoint(run, &json!(checkpoint)).await?;
        }
        synced
    }

    pub async fn cancel(&self, run: RunId) -> Result<(), AppError> {
        self.jobs.cancel(&run);
        Ok(())
    }

    pub async fn erase(&self, run: RunId) -> Result<(), AppError> {
        self.history.erase(run).await?;
        self.executor.newest_run.forget(run);
        Ok(())
    }

    /// Erases the whole history, and what is in memory of it. Gives the number of runs.
    pub(crate) async fn erase_all(&self) -> Result<u64, AppError> {
        let count = self.history.erase_all().await?;
        self.executor.newest_run.set(None);
        self.last_preview.set(None);
        Ok(count)
    }

    pub(crate) fn cancel_all(&self) {
        self.jobs.cancel_all();
    }

    pub(crate) async fn ended(&self) {
        self.jobs.ended().await;
    }

    /// Removes the temporary files of the newest preview.
    pub(crate) fn discard_preview(&self) {
        self.last_preview.set(None);
    }
}

fn unrecorded(error: &AppError) -> StepNote {
    let cause = error.message();
    let message = msg!("run.end_not_recorded", cause);
    StepNote { step: String::new(), code: "run.unrecorded".into(), message, item: None, more: 0 }
}
