//! The real disk. Each change is written to the journal before it is made.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tenon_platform::disk::{rename, sync_folder};
use tenon_platform::trash::move_to_trash;
use tenon_platform::{PathKeys, is_in_use, is_same_entry};

use super::FolderLock;
use super::disk::{Disk, Lock, TempFile, duplicate, real_children};
use crate::effects::EffectGate;
use crate::effects::gate::FileVersion;
use crate::journal::lacking_room;
use crate::{Fault, Journal};

pub(super) struct RealDisk {
    journal: Option<Arc<Journal>>,
    keys: PathKeys,
}

impl RealDisk {
    pub fn new(journal: Option<Arc<Journal>>) -> Self {
        Self { journal, keys: PathKeys::default() }
    }

    fn announce(&self, entry: impl FnOnce(&Journal) -> io::Result<()>) -> io::Result<()> {
        self.journal.as_deref().map_or(Ok(()), entry).map_err(|error| match error.kind() {
            // The caller would take this kind of error as a reason to try another name.
            ErrorKind::AlreadyExists => io::Error::other(error),
            _ => lacking_room(error),
        })
    }

    /// Withdraws the last journal entry if `made` is an error. Otherwise undo could mistake another
    /// program's file at `path` for the run's.
    fn confirm(&self, path: &Path, made: io::Result<()>) -> io::Result<()> {
        made.or_else(|error| self.announce(|journal| journal.withdraw(path)).and(Err(error)))
    }

    /// Journals a move from `from` to `to`, and makes it. `source` is `from` itself or a copy of
    /// it.
    fn arrive(&self, source: &Path, from: &Path, to: &Path, replaces: bool) -> io::Result<()> {
        let facts = fs::metadata(source)?;
        self.announce(|journal| journal.will_move(from, to, &facts))?;
        let moved = rename(source, to, replaces).or_else(|error| {
            // On a case-insensitive disk, a rename that only changes case finds its own name taken.
            let is_itself = error.kind() == ErrorKind::AlreadyExists && is_same_entry(source, to)?;
            if is_itself { fs::rename(source, to) } else { Err(error) }
        });
        self.confirm(to, moved)
    }

    /// Moves a file to another disk. The original is removed only after the copy has been synced.
    fn move_across(&self, from: &Path, to: &Path, replaces: bool) -> io::Result<()> {
        let (source, draft) = (File::open(from)?, self.draft(to, true)?);
        let before = FileVersion::of(&source.metadata()?);
        duplicate(&source, &draft.file)?;
        if FileVersion::of(&fs::metadata(from)?) != before {
            return Err(io::Error::other(Fault::changed(from)));
        }
        self.arrive(&draft.path, from, to, replaces)?;
        to.parent().map_or(Ok(()), sync_folder)?;
        fs::remove_file(from)
    }
}

impl Disk for RealDisk {
    fn is_preview(&self) -> bool {
        false
    }

    fn keys(&self) -> &PathKeys {
        &self.keys
    }

    fn lock(&self, files: &[&Path], gate: &EffectGate) -> Result<Lock<'_>, Fault> {
        Ok(Lock::Folders { _held: FolderLock::around(files, gate)? })
    }

    fn facts(&self, path: &Path) -> io::Result<Metadata> {
        fs::metadata(path)
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        File::open(path)
    }

    fn children(&self, folder: &Path) -> io::Result<Vec<(OsString, Metadata)>> {
        real_children(folder)
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        self.announce(|journal| journal.will_make_folder(path))?;
        fs::create_dir_all(path)
    }

    fn draft(&self, target: &Path, is_private: bool) -> io::Result<TempFile> {
        let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
        TempFile::new_in(folder, is_private, |path| {
            self.announce(|journal| journal.will_draft(path))
        })
    }

    fn put(&self, draft: &TempFile, target: &Path, replaces: bool) -> io::Result<()> {
        let is_own = replaces && self.journal.as_ref().is_some_and(|it| it.wrote(target));
        let version = || fs::metadata(target).ok().as_ref().map(FileVersion::of);
        let replaced = replaces.then(version).flatten();
        if is_own {
            self.announce(|journal| journal.will_put_again(&draft.path, target))?;
        } else {
            self.announce(|journal| journal.will_put(&draft.path, target, replaces))?;
        }
        if !replaces {
            return self.confirm(target, rename(&draft.path, target, false));
        }
        // Before a user's file is replaced, the new version and the journal are synced. That is
        // slow, so it is skipped when the run replaces a file of its own.
        if is_own {
            return rename(&draft.path, target, true);
        }
        draft.file.sync_all()?;
        self.announce(Journal::sync)?;
        // Syncing can take seconds, during which another program may have saved the file.
        if version() != replaced {
            return self.confirm(target, Err(io::Error::other(Fault::changed(target))));
        }
        let put = rename(&draft.path, target, true);
        // Only this error proves that nothing changed. After any other, as from a network drive,
        // the file may have been replaced, so the journal entry stays.
        if put.as_ref().is_err_and(is_in_use) { self.confirm(target, put) } else { put }
    }

    fn append(&self, path: &Path, addition: &[u8]) -> io::Result<()> {
        let mut file = File::options().append(true).open(path)?;
        let before = file.metadata()?;
        self.announce(|journal| journal.will_append(path, &before, addition))?;
        let added = file.write_all(addition).inspect_err(|_| drop(file.set_len(before.len())));
        self.confirm(path, added)
    }

    fn rename(&self, from: &Path, to: &Path, replaces: bool) -> io::Result<()> {
        if replaces {
            self.announce(|journal| journal.will_remove(to, &fs::metadata(to)?))?;
            self.announce(Journal::sync)?;
        }
        match self.arrive(from, from, to, replaces) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                self.move_across(from, to, replaces)
            }
            moved => moved,
        }
    }

    fn trash(&self, tree: &[(PathBuf, Metadata)]) -> io::Result<()> {
        let Some((top, _)) = tree.first() else { return Ok(()) };
        self.announce(|journal| journal.will_trash(tree))?;
        move_to_trash(top)
    }
}
