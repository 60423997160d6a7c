//! Taking a run back. A run and its retries are one piece of work, so they are undone together.

use std::collections::HashSet;

use serde_json::json;
use tenon_engine::{UndoReport, UndoState};
use tenon_store::{RunId, RunUndone};

use super::{History, read_report};
use crate::app_error;
use crate::error::AppError;
use crate::jobs::blocking;

/// A run and its retries.
pub(crate) struct Attempts {
    /// The items that any of them handled are kept under this id.
    first_run: RunId,
    /// The latest first.
    runs: Vec<Attempt>,
    has_handled_items: bool,
}

struct Attempt {
    id: RunId,
    has_ended: bool,
    is_undone: bool,
    change_count: usize,
    journal: UndoState,
}

impl Attempts {
    pub fn undo_state(&self) -> UndoState {
        if self.runs.iter().all(|run| run.is_undone) {
            return UndoState::Done;
        }
        let is_any = |state: &UndoState| self.runs.iter().any(|run| run.journal == *state);
        match [UndoState::Partly, UndoState::Ready, UndoState::Done].into_iter().find(is_any) {
            Some(state) => state,
            None if self.only_handled_items() => UndoState::Ready,
            None => UndoState::Unavailable,
        }
    }

    /// How many changes to files an undo of `run` takes back besides its own.
    pub fn changes_besides(&self, run: RunId) -> usize {
        let others = self.runs.iter().filter(|it| it.id != run);
        others.filter(|it| it.journal != UndoState::Unavailable).map(|it| it.change_count).sum()
    }

    /// Runs that changed no file can still be made to take their items again.
    fn only_handled_items(&self) -> bool {
        self.has_handled_items && !self.has_changes()
    }

    fn has_changes(&self) -> bool {
        self.runs.iter().any(|run| run.change_count > 0)
    }
}

impl History {
    pub async fn undo(&self, run: RunId) -> Result<UndoReport, AppError> {
        self.mark_interrupted_runs().await?;
        let before = self.attempts(self.store.run(run).await?.first_run).await?;
        if before.runs.iter().any(|run| !run.has_ended) {
            return Err(AppError::still_running());
        }
        let mut parts = Vec::new();
        for attempt in &before.runs {
            let (journals, id) = (self.journals.clone(), attempt.id.to_string());
            parts.extend(blocking(move || Ok(journals.undo(&id)?)).await?);
        }
        if parts.is_empty() && before.has_changes() {
            return Err(app_error!("undo.expired"));
        }
        let undone = parts.into_iter().reduce(merge).unwrap_or_default();
        let extent = match self.attempts(before.first_run).await?.undo_state() {
            UndoState::Partly => RunUndone::Partly,
            UndoState::Done => RunUndone::Wholly,
            UndoState::Ready if before.only_handled_items() => RunUndone::Wholly,
            UndoState::Ready | UndoState::Unavailable => return Ok(undone),
        };
        self.store.forget_handled_items(before.first_run).await?;
        for attempt in &before.runs {
            self.store.note_undone(attempt.id, extent, &json!(undone.left)).await?;
        }
        Ok(undone)
    }

    pub(crate) async fn attempts(&self, first_run: RunId) -> Result<Attempts, AppError> {
        let mut runs = Vec::new();
        for id in self.store.attempts(first_run).await? {
            let (stored, journals) = (self.store.run(id).await?, self.journals.clone());
            let report = stored.report.as_ref().map(read_report).transpose()?;
            runs.push(Attempt {
                id,
                has_ended: stored.summary.status.is_some(),
                is_undone: stored.summary.undone == Some(RunUndone::Wholly),
                change_count: report.map_or(0, |report| report.changes.len()),
                journal: blocking(move || Ok(journals.state(&id.to_string()))).await?,
            });
        }
        let has_handled_items = self.store.has_handled_items(first_run).await?;
        Ok(Attempts { first_run, runs, has_handled_items })
    }
}

/// A file that both attempts changed is listed once, as the earlier one left it.
fn merge(mut later: UndoReport, mut earlier: UndoReport) -> UndoReport {
    let left = earlier.left.iter().map(|file| &file.path);
    let listed: HashSet<&String> = earlier.restored.iter().chain(left).collect();
    later.restored.retain(|path| !listed.contains(path));
    later.left.retain(|file| earlier.left.iter().all(|it| it.path != file.path));
    earlier.restored.append(&mut later.restored);
    earlier.left.append(&mut later.left);
    earlier
}
