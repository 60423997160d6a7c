//! Notes in which steps tell the user how they interpreted their input.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tenon_workflow::Label;
use ts_rs::TS;

/// How many notes of one step and code a report lists.
const MAX_LISTED: usize = 20;

/// Something that a step interpreted, such as a Total row that it left out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct StepNote {
    pub step: String,
    /// Stable, such as `table.total_row`.
    pub code: String,
    pub message: Label,
    /// What the innermost loop was working on.
    pub item: Option<String>,
    /// How many later notes of this step and code are not listed.
    pub more: u32,
}

/// Notes by step and code, without repeats. Their size doesn't grow with a loop's passes.
#[derive(Default)]
pub(crate) struct Notes(IndexMap<(String, String), Vec<StepNote>>);

impl Notes {
    pub fn add(&mut self, note: StepNote) {
        let listed = self.0.entry((note.step.clone(), note.code.clone())).or_default();
        let same = listed.iter().position(|it| it.message == note.message && it.item == note.item);
        match same {
            Some(index) => listed[index].more += note.more,
            None if listed.len() < MAX_LISTED => listed.push(note),
            None => listed[MAX_LISTED - 1].more += 1 + note.more,
        }
    }

    pub fn merge(&mut self, later: Self) {
        later.into_list().into_iter().for_each(|note| self.add(note));
    }

    pub fn into_list(self) -> Vec<StepNote> {
        self.0.into_values().flatten().collect()
    }
}
