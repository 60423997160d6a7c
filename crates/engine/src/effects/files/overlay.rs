//! A preview's disk: the real one for reading, with every change kept apart in a scratch folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::{TempDir, TempPath};

use super::disk::{Disk, Draft, Lock, real_children};
use crate::Fault;
use crate::effects::Gate;

/// Dropping it removes the scratch folder.
pub struct Overlay {
    /// What is at each path that the preview changed.
    changed: Mutex<BTreeMap<PathBuf, Content>>,
    /// The real files that it replaced.
    replaced: Mutex<BTreeSet<PathBuf>>,
    /// Stands in for the locks on folders, since only the preview's own lanes can meet here.
    busy: Mutex<()>,
    scratch: TempDir,
}

#[derive(Clone)]
enum Content {
    /// That of a real file, which was moved or copied here.
    Real(PathBuf),
    Written(Arc<TempPath>),
    Folder,
    Gone,
}

impl Overlay {
    pub fn new() -> io::Result<Self> {
        let mut private = tempfile::Builder::new();
        #[cfg(unix)]
        private.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = private.prefix("tenon-preview-").tempdir()?;
        Ok(Self {
            changed: Mutex::default(),
            replaced: Mutex::default(),
            busy: Mutex::default(),
            scratch,
        })
    }

    pub(crate) fn replaced(&self) -> BTreeSet<PathBuf> {
        self.replaced.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn fill(&self, path: &Path, content: Content, replaces: bool) -> io::Result<()> {
        let mut changed = self.changed();
        let replaced = match changed.get(path) {
            None => replaces.then(|| path.to_owned()),
            Some(Content::Gone) => None,
            // Another lane was quicker.
            Some(_) if !replaces => return Err(ErrorKind::AlreadyExists.into()),
            Some(Content::Real(moved)) => Some(moved.clone()),
            Some(_) => None,
        };
        self.replaced.lock().unwrap_or_else(PoisonError::into_inner).extend(replaced);
        changed.insert(path.to_owned(), content);
        Ok(())
    }

    fn changed(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Content>> {
        self.changed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn content(&self, path: &Path) -> Content {
        self.changed().get(path).cloned().unwrap_or_else(|| Content::Real(path.to_owned()))
    }

    fn set(&self, path: &Path, content: Content) {
        self.changed().insert(path.to_owned(), content);
    }

    /// What stands in for `content` on the real disk.
    fn backing<'a>(&'a self, content: &'a Content) -> io::Result<&'a Path> {
        match content {
            Content::Real(path) => Ok(path),
            Content::Written(draft) => Ok(draft),
            Content::Folder => Ok(self.scratch.path()),
            Content::Gone => Err(ErrorKind::NotFound.into()),
        }
    }
}

impl Disk for Overlay {
    fn is_preview(&self) -> bool {
        true
    }

    fn lock(&self, _: &[&Path], _: &Gate) -> Result<Lock<'_>, Fault> {
        Ok(Lock::Overlay { _held: self.busy.lock().unwrap_or_else(PoisonError::into_inner) })
    }

    fn facts(&self, path: &Path) -> io::Result<Metadata> {
        fs::metadata(self.backing(&self.content(path))?)
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        File::open(self.backing(&self.content(path))?)
    }

    fn children(&self, folder: &Path) -> io::Result<Vec<(OsString, Metadata)>> {
        let mut children = match self.content(folder) {
            Content::Folder => Vec::new(),
            _ => real_children(folder)?,
        };
        let changed = self.changed();
        children.retain(|(name, _)| !changed.contains_key(&folder.join(name)));
        let below = changed.range(folder.to_owned()..).take_while(|it| it.0.starts_with(folder));
        for (path, content) in below.filter(|(path, _)| path.parent() == Some(folder)) {
            if let (Some(name), Ok(backing)) = (path.file_name(), self.backing(content)) {
                children.push((name.to_owned(), fs::metadata(backing)?));
            }
        }
        Ok(children)
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        self.set(path, Content::Folder);
        Ok(())
    }

    fn draft(&self, _: &Path, is_private: bool) -> io::Result<Draft> {
        Draft::new_in(self.scratch.path(), is_private, |_| Ok(()))
    }

    fn put(&self, draft: &Draft, target: &Path, replaces: bool) -> io::Result<()> {
        self.fill(target, Content::Written(draft.path.clone()), replaces)
    }

    fn append(&self, path: &Path, addition: &[u8]) -> io::Result<()> {
        // A real file, or one that a copy shares, is copied at its first addition.
        if let Some(Content::Written(own)) = self.changed().get(path)
            && Arc::strong_count(own) == 1
        {
            return File::options().append(true).open(&**own)?.write_all(addition);
        }
        let mut draft = self.draft(path, true)?;
        io::copy(&mut self.open(path)?, &mut draft.file)?;
        draft.file.write_all(addition)?;
        self.set(path, Content::Written(draft.path));
        Ok(())
    }

    fn mirror(&self, from: &Path, to: &Path, replaces: bool) -> io::Result<()> {
        self.fill(to, self.content(from), replaces)
    }

    fn rename(&self, from: &Path, to: &Path, replaces: bool) -> io::Result<()> {
        self.mirror(from, to, replaces)?;
        self.set(from, Content::Gone);
        Ok(())
    }

    fn trash(&self, tree: &[(PathBuf, Metadata)]) -> io::Result<()> {
        tree.iter().for_each(|(path, _)| self.set(path, Content::Gone));
        Ok(())
    }
}
