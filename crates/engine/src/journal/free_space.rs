//! Checks that the journal's disk has space for undo's backups. A file on the same disk is
//! hard-linked and takes none. A file on another disk has to be copied.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use tenon_platform::disk::{free_bytes, is_on_disk_of};

use super::Journals;
use crate::{Fault, Grant, Overlay, fault};

/// For the log, and the run's record in the history.
const RESERVE: u64 = 1_000_000;
/// The most files to measure. Walking larger folders would delay every run.
const MOST_SURVEYED: usize = 20_000;

impl Journals {
    /// Fails if the disk is too full for any journal. Otherwise returns whether a run with this
    /// grant might replace more than can be backed up. Only a preview can then tell for sure.
    pub fn may_lack_room(&self, grant: &Grant) -> Result<bool, Fault> {
        let Some(free) = free_bytes(&self.root).filter(|_| !grant.write.is_empty()) else {
            return Ok(false);
        };
        let free = free.checked_sub(RESERVE).ok_or_else(no_room)?;
        let elsewhere = grant.write.iter().filter(|area| {
            fs::metadata(&area.folder).is_ok_and(|facts| !is_on_disk_of(&self.root, &facts))
        });
        let entries = elsewhere.flat_map(|area| {
            let depth = if area.with_subfolders { usize::MAX } else { 1 };
            walkdir::WalkDir::new(&area.folder).max_depth(depth)
        });
        let facts = entries.take(MOST_SURVEYED).filter_map(|entry| entry.ok()?.metadata().ok());
        Ok(facts.map(|facts| facts.len()).sum::<u64>() > free)
    }

    /// Fails unless there is room to keep all that a preview has replaced.
    pub fn ensure_room_for(&self, preview: &Overlay) -> Result<(), Fault> {
        let replaced = preview.replaced().into_iter().filter_map(|path| fs::metadata(path).ok());
        let copied = replaced.filter(|facts| !is_on_disk_of(&self.root, facts));
        ensure_room(&self.root, copied.map(|facts| facts.len()).sum())
    }
}

pub(super) fn ensure_room(folder: &Path, bytes: u64) -> Result<(), Fault> {
    let fits = bytes == 0 || free_bytes(folder).is_none_or(|free| free >= bytes + RESERVE);
    if fits { Ok(()) } else { Err(no_room()) }
}

/// Rewords a disk-full error, so that it names the journal's disk and not the file being written.
pub(crate) fn lacking_room(error: io::Error) -> io::Error {
    match error.kind() {
        kind @ (ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
            io::Error::new(kind, no_room())
        }
        _ => error,
    }
}

fn no_room() -> Fault {
    fault!("undo.no_room")
}
