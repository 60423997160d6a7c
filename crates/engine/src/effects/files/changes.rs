//! What a run did to the files, as the user is told.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::scope::Origin;
use crate::path_text;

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
        Self { kind, path: path_text(path).into(), from: None, before, after }
    }
}

/// How a file's text is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TextEncoding {
    pub name: &'static str,
    pub has_byte_order_mark: bool,
}

#[derive(Default)]
pub(super) struct Changes {
    in_order: Vec<Change>,
    /// By real path: the place of the change that left the file as it is.
    latest: HashMap<PathBuf, usize>,
    /// What each file that a loop has put in place was made from.
    origins: HashMap<PathBuf, Origin>,
    /// For a name that was taken: the last number that was free beside it.
    numbers: HashMap<PathBuf, u32>,
    /// Of the files that were read as text, until they change.
    pub encodings: HashMap<PathBuf, TextEncoding>,
}

impl Changes {
    /// A file that the run writes again and again is one change.
    pub fn note(&mut self, real: &Path, change: Change) {
        use ChangeKind::{Created, Replaced};
        self.encodings.remove(real);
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
        self.origins.remove(real);
    }

    pub fn origin(&self, real: &Path) -> Option<&Origin> {
        self.origins.get(real)
    }

    pub fn note_origin(&mut self, real: PathBuf, origin: Origin) {
        if origin.is_empty() {
            self.origins.remove(&real);
        } else {
            self.origins.insert(real, origin);
        }
    }

    pub fn forget_origins(&mut self) {
        self.origins = HashMap::new();
    }

    pub fn last_number(&self, real: &Path) -> u32 {
        self.numbers.get(real).copied().unwrap_or(2)
    }

    pub fn note_number(&mut self, real: &Path, number: u32) {
        self.numbers.insert(real.to_owned(), number);
    }

    pub fn has_touched(&self, real: &Path) -> bool {
        self.latest.contains_key(real)
    }

    pub fn take(&mut self) -> Vec<Change> {
        std::mem::take(self).in_order
    }
}
