//! Undo and redo. They change the cards, and never what was said or saved.

use serde::{Deserialize, Serialize};
use tenon_workflow::Catalog;

use super::revision::Original;
use super::{Notice, Session, StageRecord, Task};
use crate::{BuildError, Stage};

const MAX_UNDO_STEPS: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct UndoHistory {
    undo: Vec<Snapshot>,
    redo: Vec<Snapshot>,
}

/// The fields of a [`Session`] that make up its cards.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Snapshot {
    request: String,
    stages: Vec<StageRecord>,
    set_aside: Vec<StageRecord>,
    finished: bool,
    earlier: Vec<String>,
    original: Option<Original>,
}

impl Session {
    pub fn can_undo(&self) -> bool {
        !self.history.undo.is_empty() || (self.has_loose_end() && !self.stages.is_empty())
    }

    pub fn can_redo(&self) -> bool {
        !self.history.redo.is_empty()
    }

    /// All that a front end draws.
    pub fn without_history(&self) -> Self {
        Self { history: UndoHistory::default(), ..self.clone() }
    }

    /// Call it before the cards change.
    pub(super) fn checkpoint(&mut self) {
        if self.stages.is_empty() {
            return;
        }
        let snapshot = self.snapshot();
        let UndoHistory { undo, redo } = &mut self.history;
        redo.clear();
        undo.push(snapshot);
        undo.drain(..undo.len().saturating_sub(MAX_UNDO_STEPS));
    }

    /// Work that didn't get through is the last step, if there is any.
    pub(crate) fn undo(&mut self, catalog: &dyn Catalog) -> Result<(), BuildError> {
        if !self.can_undo() {
            return Err(BuildError::NothingToUndo);
        }
        if self.has_loose_end() && !self.is_amid_correction() {
            self.drop_work();
            self.note(Notice::ChangeDropped);
            return Ok(());
        }
        let earlier = self.history.undo.pop().ok_or(BuildError::NothingToUndo)?;
        self.history.redo.push(self.snapshot());
        self.note(Notice::Undone);
        self.restore(earlier, catalog);
        Ok(())
    }

    pub(crate) fn redo(&mut self, catalog: &dyn Catalog) -> Result<(), BuildError> {
        let later = self.history.redo.pop().ok_or(BuildError::NothingToRedo)?;
        self.history.undo.push(self.snapshot());
        self.note(Notice::Redone);
        self.restore(later, catalog);
        Ok(())
    }

    /// Returns to the cards from before the correction that has set some aside. Says if it could.
    pub(super) fn undo_correction(&mut self, catalog: &dyn Catalog) -> bool {
        let undo = &mut self.history.undo;
        let Some(place) = undo.iter().rposition(|it| it.set_aside.is_empty()) else { return false };
        let before = undo.drain(place..).next().expect("the place was just found");
        self.restore(before, catalog);
        true
    }

    /// Work that has failed or was stopped, or a correction that met a question or a refusal.
    fn has_loose_end(&self) -> bool {
        self.proposal.is_some() || self.pending.as_ref().is_some_and(|task| *task != Task::Check)
    }

    /// A correction has changed one stage, and its work on the next didn't get through.
    fn is_amid_correction(&self) -> bool {
        !self.set_aside.is_empty()
            && matches!(self.pending, Some(Task::Run { adjustment: None, .. }))
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            request: self.request.clone(),
            stages: self.stages.iter().map(StageRecord::untried).collect(),
            set_aside: self.set_aside.clone(),
            finished: self.finished,
            earlier: self.earlier.clone(),
            original: self.original.clone(),
        }
    }

    /// Cards that differ from the saved workflow wait at the last gate, so only Confirm saves.
    fn restore(&mut self, snapshot: Snapshot, catalog: &dyn Catalog) {
        let Snapshot { request, stages, set_aside, finished, earlier, original } = snapshot;
        let same = self.stages.iter().zip(&stages).take_while(|(a, b)| a.output == b.output);
        let first_shown = same.count().min(stages.len().saturating_sub(1));
        self.drop_work();
        self.clear_from(Stage::ALL[first_shown]);
        (self.request, self.stages, self.set_aside) = (request, stages, set_aside);
        (self.earlier, self.original) = (earlier, original);
        Stage::ALL[first_shown..self.stages.len()].iter().for_each(|&stage| self.show_card(stage));
        self.finished = finished && !self.has_unsaved_changes(catalog);
        self.compare_with_saved(catalog);
        self.pending = self.selection().map(|_| Task::Check);
    }
}
