//! Running again only the items that a run left unfinished.

use tenon_engine::Checkpoint;
use tenon_messages::msg;
use tenon_store::RunId;

use super::Runs;
use crate::app_error;
use crate::error::AppError;
use crate::history::{RetryState, RunView, checkpoint_of};
use crate::workflows::{LoadedWorkflow, Source};

/// The run that a new one goes on from.
pub(super) struct Retried {
    pub run: RunId,
    /// The run that failed first, which is `run` unless that is a retry too.
    pub first_run: RunId,
    pub checkpoint: Checkpoint,
}

impl Runs {
    #[tracing::instrument(name = "retry", skip_all)]
    pub async fn retry(&self, watcher: Option<String>, run: RunId) -> Result<RunView, AppError> {
        let stored = self.store.run(run).await?;
        let checkpoint = checkpoint_of(&stored).ok_or_else(AppError::nothing_to_retry)?;
        let loaded = match stored.summary.definition_id {
            Some(id) => {
                self.workflows
                    .load(Source::Definition { id, version: stored.summary.version })
                    .await?
            }
            None => LoadedWorkflow::read(stored.canvas.as_bytes(), &self.registry)?,
        };
        if let RetryState::Blocked { reason } =
            RetryState::of(&stored, &loaded.workflow, &*self.registry)
        {
            return Err(AppError::new("retry.blocked", msg!("retry.blocked"), reason));
        }
        let inputs = stored.inputs.as_object().cloned().unwrap_or_default();
        let retried = Some(Retried { run, first_run: stored.first_run, checkpoint });
        self.run_loaded(watcher, loaded, stored.summary.folder, inputs, retried).await
    }
}

impl AppError {
    pub(crate) fn nothing_to_retry() -> Self {
        app_error!("retry.nothing")
    }
}
