//! Finds what a run moved to the system's trash. Undo restores files of other disks from there,
//! which saves copying them into the journal.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tenon_platform::{disk, trash};

/// The coarsest timestamp resolution of any disk.
const DATE_STEP: Duration = Duration::from_secs(2);

/// The trash's records, by each item's original path.
pub(super) struct Trash(HashMap<PathBuf, Vec<PathBuf>>);

pub(super) struct Item {
    pub content: PathBuf,
    pub record: PathBuf,
}

impl Trash {
    pub fn list() -> io::Result<Self> {
        let mut records = HashMap::<_, Vec<_>>::new();
        for (origin, record) in trash::records()? {
            records.entry(origin).or_default().push(record);
        }
        Ok(Self(records))
    }

    /// The item that was deleted from `path` at `time`. Its `identity` is unchanged unless the
    /// trash had to copy it.
    pub fn find(&self, path: &Path, time: SystemTime, identity: u64) -> Option<Item> {
        let candidate = |record: &PathBuf| {
            let content = record.parent()?.with_file_name("files").join(record.file_stem()?);
            let is_other = disk::identity(&fs::symlink_metadata(&content).ok()?) != identity;
            let trashed = fs::metadata(record).ok()?.modified().ok()?;
            let apart = trashed.duration_since(time).unwrap_or_else(|early| early.duration());
            let item = Item { content, record: record.clone() };
            (!is_other || apart <= DATE_STEP).then_some(((is_other, apart), item))
        };
        let candidates = self.0.get(path)?.iter().filter_map(candidate);
        candidates.min_by_key(|(rank, _)| *rank).map(|(_, item)| item)
    }
}
