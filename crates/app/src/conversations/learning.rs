//! The workflows that the user has run and kept, as recipes for the builder.

use std::collections::HashSet;

use tenon_builder::{Recipe, Session};
use tenon_store::RunStatus;
use tenon_workflow::Canvas;

use super::Conversations;
use crate::error::AppError;

const RECENT_RUNS: u32 = 500;
const MAX_LEARNED: usize = 50;

impl Conversations {
    /// Read from the history each time, so that undoing a run or deleting a workflow unlearns it.
    pub(super) async fn learned_recipes(&self) -> Result<Vec<Recipe>, AppError> {
        let mut runs = self.store.find_runs("", None, RECENT_RUNS).await?;
        let mut seen = HashSet::new();
        runs.retain(|run| run.definition_id.is_some_and(|id| seen.insert(id)));
        runs.retain(|run| run.status == Some(RunStatus::Succeeded) && run.undone.is_none());
        let mut recipes = Vec::new();
        for run in runs.into_iter().take(MAX_LEARNED) {
            let Some(id) = run.definition_id else { continue };
            let stored = self.store.definition(id, run.version).await?;
            let canvas = Canvas::read(stored.canvas.as_bytes(), &*self.registry).ok();
            // A canvas without a history has no request to learn from.
            let asked_for = canvas.filter(|canvas| !stored.is_deleted && canvas.history.is_some());
            let session = asked_for.and_then(|canvas| Session::of(&canvas, &*self.registry).ok());
            recipes.extend(session.and_then(|session| Recipe::learned(&session, &*self.registry)));
        }
        Ok(recipes)
    }
}
