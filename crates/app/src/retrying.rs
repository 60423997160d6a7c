//! Running again only the items that a run left unfinished.

use serde::{Deserialize, Serialize};
use tenon_engine::Checkpoint;
use tenon_messages::msg;
use tenon_store::{Run, RunId};
use tenon_workflow::{Catalog, Label, Names, Workflow};
use ts_rs::TS;

use crate::definitions::Loaded;
use crate::{App, AppError, RunView, Source, app_error};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RetryState {
    /// No item is left, or the run has been retried or undone.
    Unavailable,
    Ready,
    Blocked {
        reason: Label,
    },
}

/// The run that a new one goes on from.
pub(crate) struct Retried {
    pub run: RunId,
    /// The run that failed first, which is `run` unless that is a retry too.
    pub first_run: RunId,
    pub checkpoint: Checkpoint,
}

impl RetryState {
    pub(crate) fn of(run: &Run, workflow: &Workflow, catalog: &dyn Catalog) -> Self {
        let Some(checkpoint) = checkpoint_of(run) else { return Self::Unavailable };
        let Some(step) = checkpoint.obstacle else { return Self::Ready };
        let title = Names::new(workflow, catalog).title(&step);
        let reason = msg!("retry.would_repeat_step", title);
        Self::Blocked { reason }
    }
}

impl App {
    #[tracing::instrument(name = "retry", skip_all)]
    pub async fn retry_run(
        &self,
        watcher: Option<String>,
        run: RunId,
    ) -> Result<RunView, AppError> {
        let stored = self.store.run(run).await?;
        let checkpoint = checkpoint_of(&stored).ok_or_else(AppError::nothing_to_retry)?;
        let loaded = match stored.summary.definition_id {
            Some(id) => {
                self.open_workflow(Source::Definition { id, version: stored.summary.version })
                    .await?
            }
            None => Loaded::read(stored.canvas.as_bytes(), &self.registry)?,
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

/// One that another release stored in another form counts as none.
fn checkpoint_of(run: &Run) -> Option<Checkpoint> {
    Checkpoint::deserialize(run.checkpoint.as_ref()?).ok()
}
