//! What a run did to the files, as the user is told.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Change {
    pub kind: ChangeKind,
    pub path: String,
    /// Where a moved file was.
    pub from: Option<String>,
    /// The file's size in bytes. A folder has none.
    pub before: Option<u64>,
    pub after: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Created,
    Replaced,
    Moved,
    Deleted,
}

impl Change {
    pub(super) fn new(
        kind: ChangeKind,
        path: &Path,
        before: Option<u64>,
        after: Option<u64>,
    ) -> Self {
        Self { kind, path: path.display().to_string(), from: None, before, after }
    }
}

#[derive(Default)]
pub(super) struct Changes {
    in_order: Vec<Change>,
    /// By real path: the place of the change that left the file as it is.
    latest: HashMap<PathBuf, usize>,
}

impl Changes {
    /// A file that the run writes again and again is one change.
    pub fn note(&mut self, real: &Path, change: Change) {
        use ChangeKind::{Created, Replaced};
        match self.latest.get(real).map(|&place| &mut self.in_order[place]) {
            Some(first) if change.kind == Replaced && matches!(first.kind, Created | Replaced) => {
                first.after = change.after;
            }
            _ => {
                self.latest.insert(real.to_owned(), self.in_order.len());
                self.in_order.push(change);
            }
        }
    }

    pub fn note_gone(&mut self, real: &Path) {
        self.latest.remove(real);
    }

    pub fn has_touched(&self, real: &Path) -> bool {
        self.latest.contains_key(real)
    }

    pub fn take(&mut self) -> Vec<Change> {
        std::mem::take(self).in_order
    }
}
