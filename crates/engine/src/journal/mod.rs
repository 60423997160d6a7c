//! The way back from a run.
//!
//! Each run has a folder: `log.jsonl` says what the run was about to do, and `kept/` holds the
//! files that it replaced or deleted. A line is written before its change, so after a kill the log
//! has every change that was made and at most one step's worth that wasn't. Undo therefore judges
//! each line by what is on the disk.

mod entry;
mod recording;
mod traces;
mod undo;

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use ts_rs::TS;

use self::entry::{Entry, Log};
pub use self::recording::Journal;
pub use self::traces::Traces;
pub use self::undo::{Left, LeftBecause, Undone};
use crate::Fault;

const LOCK: &str = "lock";
const KEPT: &str = "kept";
/// The size of a finished journal, so that it is added up once.
const SIZE: &str = "size";

/// The journals of all runs, each under its run's id.
#[derive(Debug, Clone)]
pub struct Journals {
    root: PathBuf,
}

/// How much is kept. The newest journal stays whatever its size.
#[derive(Debug, Clone, Copy)]
pub struct Retention {
    pub age: Duration,
    pub bytes: u64,
    pub runs: usize,
}

impl Default for Retention {
    fn default() -> Self {
        Self { age: Duration::from_hours(30 * 24), bytes: 5_000_000_000, runs: 1_000 }
    }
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
            let mut private = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
            private.recursive(true).create(&folder)?;
            let lock = File::create(folder.join(LOCK))?;
            lock.lock()?;
            Ok(Journal::new(folder.clone(), lock))
        };
        begin().map_err(|error| Fault::io(&folder, &error))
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
        let was_tried = log.entries.iter().any(|entry| matches!(entry, Some(Entry::UndoBegan)));
        match (log.open_changes().is_empty(), was_tried) {
            (true, true) => UndoState::Done,
            (false, true) => UndoState::Partly,
            (false, false) => UndoState::Ready,
            (true, false) => UndoState::Unavailable,
        }
    }

    /// Takes back the changes of a run that has ended. `None` if it has no journal.
    pub fn undo(&self, run: &str) -> Result<Option<Undone>, Fault> {
        let folder = self.root.join(run);
        let failed = |error: io::Error| Fault::io(&folder, &error);
        let lock = match File::open(folder.join(LOCK)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            lock => lock.map_err(failed)?,
        };
        lock.lock().map_err(failed)?;
        let undone = Log::read(&folder)?.map(|log| undo::undo(&folder, &log)).transpose();
        fs::remove_file(folder.join(SIZE)).ok();
        undone.map_err(failed)
    }

    /// Clears the oldest journals until the rest are within `retention`. Run ids sort by time.
    pub fn prune(&self, retention: Retention) {
        let found = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let mut folders: Vec<_> = found.map(|entry| entry.path()).collect();
        folders.sort_by(|a, b| b.cmp(a));
        let (mut bytes, mut runs) = (0, 0);
        for folder in folders {
            let date = |path: PathBuf| fs::metadata(path).and_then(|it| it.modified()).ok();
            let age = date(folder.join(LOCK)).and_then(|date| date.elapsed().ok());
            if folder.join(entry::LOG).exists() {
                (bytes, runs) = (bytes + size(&folder), runs + 1);
            }
            let is_over = runs > 1 && (bytes > retention.bytes || runs > retention.runs);
            if (is_over || age > Some(retention.age)) && !is_locked(&folder) {
                fs::remove_dir_all(&folder).ok();
            }
        }
    }
}

fn is_locked(folder: &Path) -> bool {
    let lock = File::open(folder.join(LOCK));
    lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn size(folder: &Path) -> u64 {
    if let Some(bytes) = fs::read_to_string(folder.join(SIZE)).ok().and_then(|it| it.parse().ok()) {
        return bytes;
    }
    let is_finished = !is_locked(folder);
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    let facts = files.filter_map(|file| file.metadata().ok()).filter(fs::Metadata::is_file);
    let bytes = facts.map(|facts| facts.len()).sum::<u64>();
    if is_finished {
        fs::write(folder.join(SIZE), bytes.to_string()).ok();
    }
    bytes
}
