//! Finds what a run put in the system's trash. That serves undo for another disk than the
//! journal's, from which the journal would have to copy it.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tenon_platform::{disk, trash};

/// The coarsest dates that a disk keeps.
const DATE_STEP: Duration = Duration::from_secs(2);

/// The records in the trash, by the place that each one's item came from.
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

    /// What came from `path` at `time`. It has kept its `identity` unless the trash had to copy it.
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
