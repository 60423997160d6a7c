//! Runs a workflow on an overlay, so that the user sees its changes before any is made.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use tenon_builder::TrialResults;
use tenon_engine::{Change, Files, Overlay, RunOutcome, RunReport, StepFailure, text_path};
use tenon_inspect::{FileExcerpt, Reader};
use tenon_store::RunId;
use tenon_workflow::Workflow;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::Runs;
use super::executor::Announced;
use crate::app_error;
use crate::error::AppError;
use crate::grants::PreparedRun;
use crate::inputs::RunInputs;
use crate::jobs::blocking;
use crate::outputs::{Account, trial_results};
use crate::paths::overlay;
use crate::workflows::{LoadedWorkflow, Source};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PreviewView {
    /// For `compare`. A preview is not in the history of runs.
    pub id: RunId,
    pub report: RunReport,
    pub account: Account,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Comparison {
    pub before: Option<FileExcerpt>,
    pub after: Option<FileExcerpt>,
}

/// A trial that has ended, with the files as it left them.
pub(crate) struct Trial {
    workflow: Workflow,
    report: RunReport,
    files: Files,
}

/// The files of the newest preview. Those of the one before are removed when it comes.
#[derive(Default)]
pub(super) struct LastPreview(Mutex<Option<(RunId, PathBuf, Arc<Overlay>)>>);

impl LastPreview {
    pub fn set(&self, preview: Option<(RunId, PathBuf, Arc<Overlay>)>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = preview;
    }

    fn get(&self, id: RunId) -> Option<(PathBuf, Arc<Overlay>)> {
        let (last, folder, overlay) =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()?;
        (last == id).then_some((folder, overlay))
    }
}

impl Runs {
    pub async fn preview(
        &self,
        source: Source,
        folder: PathBuf,
        inputs: RunInputs,
    ) -> Result<PreviewView, AppError> {
        self.watch_preview(None, source, folder, inputs).await
    }

    #[tracing::instrument(name = "preview", skip_all)]
    pub async fn watch_preview(
        &self,
        watcher: Option<String>,
        source: Source,
        folder: PathBuf,
        inputs: RunInputs,
    ) -> Result<PreviewView, AppError> {
        let LoadedWorkflow { workflow, registered, .. } = self.workflows.load(source).await?;
        let mut prepared = self.grants.prepare(workflow.clone(), &folder, &inputs).await?;
        self.recall_handled(&mut prepared, registered, None).await?;
        if prepared.grant.preview_sends_data() {
            self.grants.ensure_granted(&prepared).await?;
        }
        let (id, folder, overlay) = (RunId::generate(), prepared.folder.clone(), overlay()?);
        let job = self.jobs.start(id).expect("the id is new");
        let notes = self.executor.ensure_columns_fit(&prepared, &job.cancel).await?;
        let files = Files::previewed(&folder, overlay.clone());
        let announced = Announced { run: id, watcher };
        let mut report =
            self.executor.execute(Some(announced), prepared, files, &job.cancel).await?;
        report.notes.extend(notes);
        if let (RunOutcome::Succeeded, Err(fault)) =
            (report.status, self.journals.ensure_room_for(&overlay))
        {
            report.status = RunOutcome::Failed;
            report.failure = Some(StepFailure { step: None, item: None, fault });
        }
        self.last_preview.set(Some((id, folder, overlay)));
        let account = Account::of_preview(&workflow, &report, &*self.registry);
        Ok(PreviewView { id, report, account })
    }

    pub async fn compare(&self, preview: RunId, change: Change) -> Result<Comparison, AppError> {
        let (folder, overlay) =
            self.last_preview.get(preview).ok_or_else(|| app_error!("preview.gone"))?;
        let registry = self.registry.clone();
        blocking(move || {
            let was_at = text_path(change.from.as_ref().unwrap_or(&change.path));
            let real = Reader::new(registry.clone(), &folder);
            let previewed = Reader::over(registry, Files::previewed(&folder, overlay));
            Ok(Comparison {
                before: change.before.and_then(|_| FileExcerpt::of(&real, &was_at)),
                after: change
                    .after
                    .and_then(|_| FileExcerpt::of(&previewed, &text_path(&change.path))),
            })
        })
        .await
    }

    /// A preview that needs no grant, since a step that would send anything is refused. Dropping
    /// the future stops it.
    pub(crate) async fn trial(
        &self,
        workflow: Workflow,
        folder: PathBuf,
        inputs: RunInputs,
    ) -> Result<Trial, AppError> {
        let prepared = self.grants.prepare(workflow.clone(), &folder, &inputs).await?;
        let (cancel, overlay) = (CancellationToken::new(), overlay()?);
        let _stop = cancel.drop_guard_ref();
        let files = Files::previewed(&prepared.folder, overlay.clone());
        let report = self.executor.preview_offline(prepared, overlay, &cancel).await?;
        Ok(Trial { workflow, report, files })
    }

    pub(crate) async fn results_of(
        &self,
        tried: Trial,
    ) -> Result<(RunReport, TrialResults), AppError> {
        let (registry, Trial { workflow, report, files }) = (self.registry.clone(), tried);
        blocking(move || {
            let reader = Reader::over(registry.clone(), files);
            let results = trial_results(&workflow, &report, &registry, &reader);
            Ok((report, results))
        })
        .await
    }

    /// Fails if the run would replace more than its journal has room to keep.
    pub(super) async fn ensure_room(
        &self,
        run: &PreparedRun,
        cancel: &CancellationToken,
    ) -> Result<(), AppError> {
        let (journals, grant) = (self.journals.clone(), run.grant.clone());
        if blocking(move || Ok(journals.may_lack_room(&grant)?)).await? {
            let overlay = overlay()?;
            self.executor.preview_offline(run.clone(), overlay.clone(), cancel).await?;
            self.journals.ensure_room_for(&overlay)?;
        }
        Ok(())
    }
}
