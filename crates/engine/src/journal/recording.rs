//! Writes the journal of a run that is under way.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::KEPT;
use super::entry::{Digest, Entry, LOG, Stamp, VERSION};
use crate::effects::pour;

/// If a change can't be written down, it isn't made.
pub struct Journal {
    folder: PathBuf,
    state: Mutex<State>,
    lock: File,
}

#[derive(Default)]
struct State {
    /// Made with the first change.
    log: Option<File>,
    kept: u64,
    /// The files that are as the run wrote them.
    own: HashMap<PathBuf, Stamp>,
}

impl Journal {
    pub(super) fn new(folder: PathBuf, lock: File) -> Self {
        Self { folder, state: Mutex::default(), lock }
    }

    pub(crate) fn will_draft(&self, path: &Path) -> io::Result<()> {
        self.write(&Entry::Draft { path: path.into() })
    }

    pub(crate) fn will_make_folder(&self, path: &Path) -> io::Result<()> {
        self.write(&Entry::MakeFolder { path: path.into() })
    }

    pub(crate) fn will_put(&self, draft: &Path, path: &Path, replaces: bool) -> io::Result<()> {
        let version = Digest::of(draft)?;
        let own = self.state().own.remove(path);
        let entry = if replaces && own == Some(Stamp::of(&fs::metadata(path)?)) {
            Entry::PutAgain { path: path.into(), version }
        } else {
            let kept = replaces.then(|| self.keep(path)).transpose()?;
            Entry::Put { path: path.into(), kept, versions: vec![version] }
        };
        self.write(&entry)?;
        self.state().own.insert(path.to_owned(), Stamp::of(&fs::metadata(draft)?));
        Ok(())
    }

    /// `facts` are those of the file once it has arrived.
    pub(crate) fn will_move(&self, from: &Path, to: &Path, facts: &Metadata) -> io::Result<()> {
        self.state().own.remove(from);
        self.state().own.remove(to);
        self.write(&Entry::Move { from: from.into(), to: to.into(), stamp: Stamp::of(facts) })
    }

    pub(crate) fn will_remove(&self, path: &Path, facts: &Metadata) -> io::Result<()> {
        self.state().own.remove(path);
        self.write(&if facts.is_dir() {
            #[cfg(unix)]
            let mode = Some(std::os::unix::fs::MetadataExt::mode(facts));
            #[cfg(not(unix))]
            let mode = None;
            Entry::RemoveFolder { path: path.into(), mode }
        } else if facts.is_symlink() {
            Entry::RemoveLink { path: path.into(), target: fs::read_link(path)?.as_path().into() }
        } else if facts.is_file() {
            Entry::Remove { path: path.into(), kept: self.keep(path)? }
        } else {
            // A socket or a pipe holds nothing.
            return Ok(());
        })
    }

    /// On the journal's own disk a second name for the file will do, which takes no time or space.
    fn keep(&self, path: &Path) -> io::Result<u64> {
        let number = {
            let mut state = self.state();
            state.kept += 1;
            state.kept
        };
        let folder = self.folder.join(KEPT);
        fs::create_dir_all(&folder)?;
        let kept = folder.join(number.to_string());
        // A file with other names could still be edited through one of those.
        if has_other_names(&fs::metadata(path)?) || fs::hard_link(path, &kept).is_err() {
            let (source, copy) = (File::open(path)?, File::create(&kept)?);
            pour(&source, &copy).inspect_err(|_| drop(fs::remove_file(&kept)))?;
            copy.set_permissions(source.metadata()?.permissions())?;
        }
        Ok(number)
    }

    fn write(&self, entry: &Entry) -> io::Result<()> {
        let mut state = self.state();
        let log = match state.log.take() {
            Some(log) => log,
            None => {
                let log = File::options().create(true).append(true).open(self.folder.join(LOG))?;
                Entry::Header { version: VERSION }.append_to(&log)?;
                log
            }
        };
        entry.append_to(state.log.insert(log))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // Closing the file wouldn't do while another thread's new child process still shares it.
        self.lock.unlock().ok();
        if self.state().log.is_none() {
            fs::remove_dir_all(&self.folder).ok();
        }
    }
}

#[cfg(unix)]
fn has_other_names(facts: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(facts) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}
