//! The undo journal.
//!
//! Each run has a folder: `log.jsonl` lists its changes, and `kept/` holds the files that it
//! replaced or deleted. It is a write-ahead log, so after a crash it has every change that was
//! made, and up to one step's changes that weren't. Undo therefore checks each line against the
//! disk.

mod entry;
mod free_space;
mod recording;
mod trashed;
mod undo;
mod written_files;

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use tenon_platform::permissions::{PRIVATE_FOLDER, folder_builder};
use ts_rs::TS;

use self::entry::{Log, LogEntry};
pub(crate) use self::free_space::lacking_room;
pub use self::recording::Journal;
pub use self::undo::{SkipReason, SkippedFile, UndoReport};
pub use self::written_files::WrittenFiles;
use crate::Fault;

const LOCK: &str = "lock";
const KEPT: &str = "kept";

/// How long a run can be undone, whatever other runs do.
pub const UNDO_TIME: Duration = Duration::from_hours(30 * 24);

/// The journals of all runs, each under its run's id.
#[derive(Debug, Clone)]
pub struct Journals {
    root: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum UndoState {
    /// The run changed no file, or its journal has been cleared.
    Unavailable,
    Ready,
    /// Some files were left alone. Undo can be tried again.
    Partly,
    Done,
}

impl Journals {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The run counts as alive until the journal is dropped, or its process dies.
    pub fn begin(&self, run: &str) -> Result<Journal, Fault> {
        let folder = self.root.join(run);
        let begin = || {
            folder_builder(PRIVATE_FOLDER).create(&folder)?;
            let lock = File::create(folder.join(LOCK))?;
            lock.lock()?;
            Ok(Journal::new(folder.clone(), lock))
        };
        begin().map_err(|error| Fault::io(&folder, &lacking_room(error)))
    }

    /// Whether some process is still running it, or undoing it.
    pub fn is_alive(&self, run: &str) -> bool {
        is_locked(&self.root.join(run))
    }

    /// Removes the half-written hidden files of a run that died.
    pub fn sweep(&self, run: &str) {
        if let Ok(Some(log)) = Log::read(&self.root.join(run)) {
            log.remove_drafts();
        }
    }

    pub fn state(&self, run: &str) -> UndoState {
        let Ok(Some(log)) = Log::read(&self.root.join(run)) else { return UndoState::Unavailable };
        let was_tried = log.entries.iter().any(|entry| matches!(entry, Some(LogEntry::UndoBegan)));
        match (log.open_changes().is_empty(), was_tried) {
            (true, true) => UndoState::Done,
            (false, true) => UndoState::Partly,
            (false, false) => UndoState::Ready,
            (true, false) => UndoState::Unavailable,
        }
    }

    /// Takes back the changes of a run that has ended. `None` if it has no journal.
    pub fn undo(&self, run: &str) -> Result<Option<UndoReport>, Fault> {
        let folder = self.root.join(run);
        let failed = |error: io::Error| Fault::io(&folder, &error);
        let lock = match File::open(folder.join(LOCK)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            lock => lock.map_err(failed)?,
        };
        lock.lock().map_err(failed)?;
        let undone = Log::read(&folder)?.map(|log| undo::undo(&folder, &log)).transpose();
        undone.map_err(failed)
    }

    /// Clears the journals that are older than [`UNDO_TIME`]. Run ids sort by time.
    pub fn prune(&self) {
        let mut folders = self.folders();
        folders.sort();
        for folder in folders {
            let lock = fs::metadata(folder.join(LOCK)).or_else(|_| fs::metadata(&folder));
            let age = lock.ok().and_then(|facts| facts.modified().ok()?.elapsed().ok());
            if age.is_some_and(|age| age <= UNDO_TIME) {
                break;
            }
            if age.is_some() && !is_locked(&folder) {
                fs::remove_dir_all(&folder).ok();
            }
        }
    }

    /// Removes a run's journal with the files that it keeps, unless the run is alive.
    pub fn erase(&self, run: &str) -> Result<(), Fault> {
        erase(&self.root.join(run))
    }

    /// As [`Journals::erase`], for every run.
    pub fn erase_all(&self) -> Result<(), Fault> {
        self.folders().iter().try_for_each(|folder| erase(folder))
    }

    fn folders(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.map(|entry| entry.path()).collect()
    }
}

fn erase(folder: &Path) -> Result<(), Fault> {
    if is_locked(folder) {
        return Ok(());
    }
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Fault::io(folder, &error)),
        _ => Ok(()),
    }
}

fn is_locked(folder: &Path) -> bool {
    let lock = File::open(folder.join(LOCK));
    lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
