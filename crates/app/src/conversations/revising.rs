//! Conversations that begin with a workflow that exists.

use std::path::{Path, PathBuf};

use tenon_builder::{Session, TrialFailure};
use tenon_store::{Registered, RunId};
use tenon_workflow::Canvas;

use super::Conversations;
use super::record::Record;
use super::trying::failure_of;
use crate::app_error;
use crate::error::AppError;
use crate::paths::existing_folder;
use crate::views::ConversationView;
use crate::workflows::{LoadedWorkflow, Source};

impl Conversations {
    pub async fn revise(
        &self,
        source: Source,
        folder: Option<PathBuf>,
    ) -> Result<ConversationView, AppError> {
        let folder = folder.as_ref().unwrap_or(&self.default_folder);
        self.open_on(self.workflows.load(source).await?, folder, None).await
    }

    pub async fn fix_run(&self, run: RunId) -> Result<ConversationView, AppError> {
        let failure = self.history.get(run).await?.report.and_then(|report| report.failure);
        let failure = failure.map(failure_of).ok_or_else(|| app_error!("run.not_failed"))?;
        let run = self.store.run(run).await?;
        let version = run.summary.definition_id.zip(run.summary.version);
        let registered = version.map(|(id, version)| Registered { id, version });
        let loaded = LoadedWorkflow {
            registered,
            ..LoadedWorkflow::read(run.canvas.as_bytes(), &self.registry)?
        };
        self.open_on(loaded, &run.summary.folder, Some(failure)).await
    }

    /// A file or a template becomes a definition only once a change to it is confirmed.
    async fn open_on(
        &self,
        loaded: LoadedWorkflow,
        folder: &Path,
        failure: Option<TrialFailure>,
    ) -> Result<ConversationView, AppError> {
        // Its steps will be shown to the model, and a file or an import may have a key in them.
        self.secrets.refuse_in(&loaded.text).await?;
        let folder = existing_folder(folder)?;
        let canvas =
            Canvas::read(loaded.text.as_bytes(), &*self.registry).map_err(AppError::internal)?;
        let mut session = Session::of(&canvas, &*self.registry)?;
        if let Some(failure) = failure {
            session.fix(failure)?;
        }
        let registered = loaded.registered;
        let mut row = self.store.create_conversation("", &folder).await?;
        row.definition_id = registered.map(|it| it.id);
        let known_version = registered.map(|it| it.version);
        let mut record = Record { row, session, registered, known_version, is_as_opened: true };
        self.save(&mut record).await?;
        self.get(record.row.id).await
    }
}
