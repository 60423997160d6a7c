//! Writes the journal of a run that is under way.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use tenon_platform::disk::{self, has_hard_links, is_on_disk_of, sync_folder};
use tenon_platform::permissions;
use tenon_platform::trash::CAN_RESTORE;

use super::KEPT;
use super::entry::{Digest, LOG, LogEntry, SizeAndDate, VERSION};
use super::free_space::ensure_room;
use crate::effects::duplicate;

/// Entries for non-destructive changes are synced in batches, at this interval.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// The journal of a running workflow. A change that can't be recorded isn't made.
pub struct Journal {
    folder: PathBuf,
    state: Mutex<State>,
    lock: File,
}

#[derive(Default)]
struct State {
    /// Created at the first change.
    log: Option<File>,
    kept: u64,
    /// The files that this run wrote, and their size and date at that time.
    own: HashMap<PathBuf, SizeAndDate>,
    /// When the oldest entry that isn't synced yet was written.
    unsynced_since: Option<Instant>,
    /// The journal's folders that have entries which aren't synced yet.
    unsynced_folders: BTreeSet<PathBuf>,
    /// The user's files that have a new version.
    changed: BTreeSet<PathBuf>,
}

impl Journal {
    pub(super) fn new(folder: PathBuf, lock: File) -> Self {
        Self { folder, state: Mutex::default(), lock }
    }

    /// Syncs the journal, and each file that the run replaced or appended to.
    pub fn finish(&self) -> io::Result<()> {
        let changed = std::mem::take(&mut self.state().changed);
        let mut folders = BTreeSet::new();
        for path in &changed {
            // A later step may have moved it. Windows syncs only what is open for writing.
            if let Ok(file) = File::options().read(true).write(cfg!(windows)).open(path) {
                file.sync_all()?;
                folders.extend(path.parent());
            }
        }
        folders.into_iter().try_for_each(sync_folder)?;
        self.sync()
    }

    /// Syncs all entries so far, and the backups that belong to them.
    pub(crate) fn sync(&self) -> io::Result<()> {
        self.state().sync()
    }

    /// Whether the file is as this run wrote it.
    pub(crate) fn wrote(&self, path: &Path) -> bool {
        let own = self.state().own.get(path).copied();
        own.is_some_and(|own| fs::metadata(path).is_ok_and(|now| SizeAndDate::of(&now) == own))
    }

    pub(crate) fn will_draft(&self, path: &Path) -> io::Result<()> {
        self.write(&LogEntry::Draft { path: path.into() })
    }

    pub(crate) fn will_make_folder(&self, path: &Path) -> io::Result<()> {
        self.write(&LogEntry::MakeFolder { path: path.into() })
    }

    pub(crate) fn will_put(&self, draft: &Path, path: &Path, replaces: bool) -> io::Result<()> {
        let versions = vec![Digest::of(draft)?];
        let kept = replaces.then(|| self.keep(path)).transpose()?;
        self.write(&LogEntry::Put { path: path.into(), kept, versions })?;
        self.note_own(draft, path)
    }

    /// For a file that the run [wrote](Self::wrote) itself.
    pub(crate) fn will_put_again(&self, draft: &Path, path: &Path) -> io::Result<()> {
        self.write(&LogEntry::PutAgain { path: path.into(), version: Digest::of(draft)? })?;
        self.note_own(draft, path)
    }

    pub(crate) fn will_append(&self, path: &Path, old: &Metadata, added: &[u8]) -> io::Result<()> {
        self.state().own.remove(path);
        self.state().changed.insert(path.to_owned());
        let (before, added) = (SizeAndDate::of(old), Digest::read(added)?);
        self.write(&LogEntry::Append { path: path.into(), before, added })
    }

    /// `facts` is the metadata that the file will have at `to`.
    pub(crate) fn will_move(&self, from: &Path, to: &Path, facts: &Metadata) -> io::Result<()> {
        self.state().own.remove(from);
        self.state().own.remove(to);
        self.write(&LogEntry::Move {
            from: from.into(),
            to: to.into(),
            stamp: SizeAndDate::of(facts),
        })
    }

    /// `tree` is a file, or a folder and then all that is in it.
    pub(crate) fn will_trash(&self, tree: &[(PathBuf, Metadata)]) -> io::Result<()> {
        match tree.first() {
            Some((top, facts)) if CAN_RESTORE && !is_on_disk_of(&self.folder, facts) => {
                for (path, _) in tree {
                    self.state().own.remove(path);
                }
                let (time, identity) = (SystemTime::now(), disk::identity(facts));
                self.write(&LogEntry::Trash { path: top.as_path().into(), time, identity })
            }
            _ => tree.iter().rev().try_for_each(|(path, facts)| self.will_remove(path, facts)),
        }
    }

    pub(crate) fn will_remove(&self, path: &Path, facts: &Metadata) -> io::Result<()> {
        self.state().own.remove(path);
        self.write(&if facts.is_dir() {
            LogEntry::RemoveFolder { path: path.into(), mode: permissions::mode(facts) }
        } else if facts.is_symlink() {
            LogEntry::RemoveLink {
                path: path.into(),
                target: fs::read_link(path)?.as_path().into(),
            }
        } else if facts.is_file() {
            LogEntry::Remove { path: path.into(), kept: self.keep(path)? }
        } else {
            // A socket or a pipe holds nothing.
            return Ok(());
        })
    }

    /// Records that the last journalled change, which was for `path`, was not made.
    pub(crate) fn withdraw(&self, path: &Path) -> io::Result<()> {
        self.state().own.remove(path);
        self.write(&LogEntry::Withdrawn)
    }

    fn note_own(&self, draft: &Path, path: &Path) -> io::Result<()> {
        let stamp = SizeAndDate::of(&fs::metadata(draft)?);
        self.state().own.insert(path.to_owned(), stamp);
        Ok(())
    }

    /// Backs a file up. On the journal's own disk a hard link will do, which takes no time or
    /// space.
    fn keep(&self, path: &Path) -> io::Result<u64> {
        let folder = self.folder.join(KEPT);
        let number = {
            let mut state = self.state();
            state.kept += 1;
            if state.kept == 1 {
                state.unsynced_folders.insert(self.folder.clone());
            }
            state.kept
        };
        fs::create_dir_all(&folder)?;
        let (kept, facts) = (folder.join(number.to_string()), fs::metadata(path)?);
        // A file with other hard links could still be edited through them, so it is copied.
        if has_hard_links(&facts) || fs::hard_link(path, &kept).is_err() {
            ensure_room(&folder, facts.len()).map_err(|_| ErrorKind::StorageFull)?;
            let (source, copy) = (File::open(path)?, File::create(&kept)?);
            duplicate(&source, &copy).inspect_err(|_| drop(fs::remove_file(&kept)))?;
        }
        let mut state = self.state();
        state.unsynced_folders.insert(folder);
        state.changed.insert(path.to_owned());
        Ok(number)
    }

    fn write(&self, entry: &LogEntry) -> io::Result<()> {
        let mut state = self.state();
        if state.unsynced_since.is_some_and(|since| since.elapsed() > SYNC_INTERVAL) {
            state.sync()?;
        }
        let log = match state.log.take() {
            Some(log) => log,
            None => {
                let log = File::options().create(true).append(true).open(self.folder.join(LOG))?;
                LogEntry::Header { version: VERSION }.append_to(&log)?;
                state.unsynced_folders.extend(self.folder.ancestors().take(2).map(Path::to_owned));
                log
            }
        };
        state.unsynced_since.get_or_insert_with(Instant::now);
        entry.append_to(state.log.insert(log))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn sync(&mut self) -> io::Result<()> {
        while let Some(folder) = self.unsynced_folders.pop_last() {
            sync_folder(&folder)?;
        }
        match (self.unsynced_since.take(), &self.log) {
            (Some(_), Some(log)) => log.sync_data(),
            _ => Ok(()),
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // Closing isn't enough, since a child process that another thread just forked may share the
        // file.
        self.lock.unlock().ok();
        if self.state().log.is_none() {
            fs::remove_dir_all(&self.folder).ok();
        }
    }
}
