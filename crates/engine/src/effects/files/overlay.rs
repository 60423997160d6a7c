//! A preview's disk: the real one for reading, with every change kept apart in a scratch folder.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::{NamedTempFile, TempDir, TempPath};

use super::disk::{Disk, draft_in, real_children};

/// Dropping it removes the scratch folder.
pub struct Overlay {
    /// What is at each path that the preview changed.
    changed: Mutex<BTreeMap<PathBuf, Content>>,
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
        let scratch = tempfile::Builder::new().prefix("tenon-preview-").tempdir()?;
        Ok(Self { changed: Mutex::default(), scratch })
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

    fn draft(&self, _: &Path) -> io::Result<NamedTempFile> {
        draft_in(self.scratch.path(), |_| Ok(()))
    }

    fn put(&self, draft: NamedTempFile, target: &Path, _: bool) -> io::Result<()> {
        self.set(target, Content::Written(draft.into_temp_path().into()));
        Ok(())
    }

    fn mirror(&self, from: &Path, to: &Path) -> bool {
        self.set(to, self.content(from));
        true
    }

    fn rename(&self, from: &Path, to: &Path, _: bool) -> io::Result<()> {
        self.set(to, self.content(from));
        self.set(from, Content::Gone);
        Ok(())
    }

    fn trash(&self, tree: &[(PathBuf, Metadata)]) -> io::Result<()> {
        tree.iter().for_each(|(path, _)| self.set(path, Content::Gone));
        Ok(())
    }
}
