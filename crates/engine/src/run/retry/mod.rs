//! Retrying the items that a run's loops left unfinished.
//!
//! A retry is a run of the same workflow that starts with a record of what is done. It reads and
//! computes everything outside the loops again, but takes the results of finished items, and the
//! outputs of steps that had an effect, from that record. So later steps get the results of all
//! items, and no message is sent twice.

mod items;
mod steps;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tenon_workflow::Step;

pub(super) use self::items::{Item, ItemState, match_items};
pub(super) use self::steps::steps_with_effects;
use super::RunContext;
use crate::value::{Saved, SavedValues};
use crate::{Change, Values};

/// The progress of an unfinished run. [`Effects::retrying`](crate::Effects::retrying) resumes from
/// it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub(super) done: CompletedSteps,
    /// The files that the runs so far have made, which no retried item may replace.
    pub(super) files: Vec<String>,
    /// A step that prevents a retry, because it has run and can be neither skipped nor repeated.
    pub obstacle: Option<String>,
}

/// The state of each step, in the whole run or in one pass of a loop.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct CompletedSteps(IndexMap<String, StepState>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StepState {
    /// The outputs of a step that had an effect.
    Finished(SavedValues),
    /// A for-each with items left to do.
    Unfinished(Vec<Item>),
    /// A while loop or a called workflow that had an effect and didn't reach its end.
    Interrupted,
}

impl Checkpoint {
    /// `files` are those of the checkpoint that this run began with.
    pub(super) fn new(
        mut done: CompletedSteps,
        mut files: Vec<String>,
        changes: &[Change],
        program: &RunContext,
    ) -> Self {
        let made = changes.iter().filter(|change| change.after.is_some());
        files.extend(made.map(|change| change.path.clone()));
        let obstacle = program.prepare_retry(&mut done).err();
        Self { done, files, obstacle }
    }
}

impl CompletedSteps {
    pub fn outputs(&self, step: &str) -> Option<Values> {
        match self.0.get(step)? {
            StepState::Finished(outputs) => Some(Saved::restore_all(outputs)),
            StepState::Unfinished(_) | StepState::Interrupted => None,
        }
    }

    /// A loop that went on after failed items stays unfinished.
    pub fn add_outputs(&mut self, step: &str, outputs: &Values) {
        if !matches!(self.0.get(step), Some(StepState::Unfinished(_))) {
            self.0.insert(step.to_owned(), StepState::Finished(Saved::all(outputs)));
        }
    }

    /// Marks a step that has had an effect and can't be resumed midway. Unless it finishes, the run
    /// can't be retried.
    pub fn add_interrupted(&mut self, step: &str) {
        self.0.insert(step.to_owned(), StepState::Interrupted);
    }

    pub fn has_effect(&self) -> bool {
        self.0.values().any(|entry| match entry {
            StepState::Finished(_) | StepState::Interrupted => true,
            StepState::Unfinished(items) => items.iter().any(|item| match &item.state {
                ItemState::Finished(_) => true,
                ItemState::Unfinished(done) => done.has_effect(),
            }),
        })
    }

    pub fn has_unfinished_loop(&self) -> bool {
        self.0.values().any(|entry| matches!(entry, StepState::Unfinished(_)))
    }

    pub fn add_loop(&mut self, step: &str, items: Vec<Item>) {
        self.0.insert(step.to_owned(), StepState::Unfinished(items));
    }

    pub fn take_loop(&mut self, step: &str) -> Option<Vec<Item>> {
        match self.0.swap_remove(step)? {
            StepState::Unfinished(items) => Some(items),
            StepState::Finished(_) | StepState::Interrupted => None,
        }
    }

    /// Removes and returns the entries of `steps`, for the parallel lane that runs them.
    pub fn split_off(&mut self, steps: &[Step]) -> Self {
        let all = Step::all_in(steps).into_iter();
        Self(all.filter_map(|step| self.0.swap_remove_entry(&step.id)).collect())
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}
