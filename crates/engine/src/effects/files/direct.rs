//! The disk itself. The journal hears of each change before it is made.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::disk::{Disk, draft_in, duplicate, real_children};
use crate::Journal;

pub(super) struct Direct {
    journal: Option<Arc<Journal>>,
}

impl Direct {
    pub fn new(journal: Option<Arc<Journal>>) -> Self {
        Self { journal }
    }

    fn announce(&self, entry: impl FnOnce(&Journal) -> io::Result<()>) -> io::Result<()> {
        self.journal.as_deref().map_or(Ok(()), entry)
    }

    /// The file leaves its old place only once it is whole in the new one.
    fn carry_over(&self, from: &Path, to: &Path) -> io::Result<()> {
        let (source, draft) = (File::open(from)?, self.draft(to)?);
        duplicate(&source, draft.as_file())?;
        self.announce(|journal| journal.will_move(from, to, &draft.as_file().metadata()?))?;
        draft.persist(to)?;
        fs::remove_file(from)
    }
}

impl Disk for Direct {
    fn is_preview(&self) -> bool {
        false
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

    fn draft(&self, target: &Path) -> io::Result<NamedTempFile> {
        let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
        draft_in(folder, |path| self.announce(|journal| journal.will_draft(path)))
    }

    fn put(&self, draft: NamedTempFile, target: &Path, replaces: bool) -> io::Result<()> {
        self.announce(|journal| journal.will_put(draft.path(), target, replaces))?;
        if replaces { draft.persist(target) } else { draft.persist_noclobber(target) }?;
        Ok(())
    }

    fn mirror(&self, _: &Path, _: &Path) -> bool {
        false
    }

    fn rename(&self, from: &Path, to: &Path, replaces: bool) -> io::Result<()> {
        if replaces {
            self.announce(|journal| journal.will_remove(to, &fs::metadata(to)?))?;
        }
        self.announce(|journal| journal.will_move(from, to, &fs::metadata(from)?))?;
        match fs::rename(from, to) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => self.carry_over(from, to),
            moved => moved,
        }
    }

    fn trash(&self, tree: &[(PathBuf, Metadata)]) -> io::Result<()> {
        for (path, facts) in tree.iter().rev() {
            self.announce(|journal| journal.will_remove(path, facts))?;
        }
        let Some((top, _)) = tree.first() else { return Ok(()) };
        trash::delete(top).map_err(io::Error::other)
    }
}
