//! The list of file changes that a run reports to the user.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tenon_platform::PathKey;
use ts_rs::TS;

use super::scope::Lineage;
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
    /// For each file, the index of its latest change.
    latest: HashMap<PathKey, usize>,
    /// For each file that a loop has written, the loop items that it was made from.
    origins: HashMap<PathKey, Lineage>,
    /// For each name that was taken, the number last used for a `name (2)` variant.
    numbers: HashMap<PathKey, u32>,
    /// The encoding of each file that was read as text, until the file changes.
    pub encodings: HashMap<PathKey, TextEncoding>,
}

impl Changes {
    /// Repeated writes to one file are merged into one change.
    pub fn note(&mut self, key: &PathKey, change: Change) {
        use ChangeKind::{Created, Replaced};
        self.encodings.remove(key);
        match self.latest.get(key).map(|&place| &mut self.in_order[place]) {
            Some(first) if change.kind == Replaced && matches!(first.kind, Created | Replaced) => {
                first.after = change.after;
            }
            _ => {
                self.latest.insert(key.clone(), self.in_order.len());
                self.in_order.push(change);
            }
        }
    }

    pub fn note_gone(&mut self, key: &PathKey) {
        self.latest.remove(key);
        self.origins.remove(key);
    }

    pub fn origin(&self, key: &PathKey) -> Option<&Lineage> {
        self.origins.get(key)
    }

    pub fn note_origin(&mut self, key: PathKey, origin: Lineage) {
        if origin.is_empty() {
            self.origins.remove(&key);
        } else {
            self.origins.insert(key, origin);
        }
    }

    pub fn forget_origins(&mut self) {
        self.origins = HashMap::new();
    }

    pub fn last_number(&self, key: &PathKey) -> u32 {
        self.numbers.get(key).copied().unwrap_or(2)
    }

    pub fn note_number(&mut self, key: &PathKey, number: u32) {
        self.numbers.insert(key.clone(), number);
    }

    pub fn has_touched(&self, key: &PathKey) -> bool {
        self.latest.contains_key(key)
    }

    pub fn has_created(&self, key: &PathKey) -> bool {
        self.latest.get(key).is_some_and(|&place| self.in_order[place].kind == ChangeKind::Created)
    }

    pub fn take(&mut self) -> Vec<Change> {
        std::mem::take(self).in_order
    }
}
