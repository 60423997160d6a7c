//! Whether a stored run can be retried.

use serde::{Deserialize, Serialize};
use tenon_engine::Checkpoint;
use tenon_messages::msg;
use tenon_store::Run;
use tenon_workflow::{Catalog, Label, Names, Workflow};
use ts_rs::TS;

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

impl RetryState {
    pub(crate) fn of(run: &Run, workflow: &Workflow, catalog: &dyn Catalog) -> Self {
        let Some(checkpoint) = checkpoint_of(run) else { return Self::Unavailable };
        let Some(step) = checkpoint.obstacle else { return Self::Ready };
        let title = Names::new(workflow, catalog).title(&step);
        let reason = msg!("retry.would_repeat_step", title);
        Self::Blocked { reason }
    }
}

/// One that another release stored in another form counts as none.
pub(crate) fn checkpoint_of(run: &Run) -> Option<Checkpoint> {
    Checkpoint::deserialize(run.checkpoint.as_ref()?).ok()
}
