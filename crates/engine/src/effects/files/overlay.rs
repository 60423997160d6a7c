//! The disk as a preview sees it. Reads fall through to the real disk, and writes go to a scratch
//! folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::{TempDir, TempPath};
use tenon_platform::{PathKey, PathKeys, System, permissions};

use super::disk::{Disk, Lock, TempFile, real_children};
use crate::Fault;
use crate::effects::EffectGate;

/// Dropping it removes the scratch folder.
pub struct Overlay {
    /// The preview's version of each path that it changed.
    changed: Mutex<BTreeMap<PathKey, Changed>>,
    keys: PathKeys,
    /// The real files that it replaced.
    replaced: Mutex<BTreeSet<PathBuf>>,
    /// Replaces the folder locks, since only this preview's own threads can compete here.
    busy: Mutex<()>,
    scratch: TempDir,
}

struct Changed {
    /// The file name in its original letter case.
    name: OsString,
    content: Content,
}

impl Changed {
    fn new(path: &Path, content: Content) -> Self {
        Self { name: path.file_name().unwrap_or_default().to_owned(), content }
    }
}

#[derive(Clone)]
enum Content {
    /// The content of a real file, which was moved or copied here.
    Real(PathBuf),
    Written(Arc<TempPath>),
    Folder,
    Gone,
}

impl Overlay {
    pub fn new() -> io::Result<Self> {
        Self::with(PathKeys::default())
    }

    /// For tests: what the preview writes follows the rules for names of another system.
    pub fn simulating(system: System) -> io::Result<Self> {
        Self::with(PathKeys::simulating(system))
    }

    fn with(keys: PathKeys) -> io::Result<Self> {
        let scratch = tempfile::Builder::new().prefix("tenon-preview-").tempdir()?;
        permissions::make_private(scratch.path());
        Ok(Self {
            changed: Mutex::default(),
            keys,
            replaced: Mutex::default(),
            busy: Mutex::default(),
            scratch,
        })
    }

    pub(crate) fn replaced(&self) -> BTreeSet<PathBuf> {
        self.replaced.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn fill(&self, path: &Path, content: Content, replaces: bool) -> io::Result<()> {
        let (key, mut changed) = (self.keys.key(path), self.changed());
        let replaced = match changed.get(&key).map(|it| &it.content) {
            None => replaces.then(|| path.to_owned()),
            Some(Content::Gone) => None,
            // A parallel lane created the file first.
            Some(_) if !replaces => return Err(ErrorKind::AlreadyExists.into()),
            Some(Content::Real(moved)) => Some(moved.clone()),
            Some(_) => None,
        };
        self.replaced.lock().unwrap_or_else(PoisonError::into_inner).extend(replaced);
        match changed.get_mut(&key) {
            // A file that is replaced keeps the spelling of its name.
            Some(old) if replaces => old.content = content,
            _ => drop(changed.insert(key, Changed::new(path, content))),
        }
        Ok(())
    }

    fn changed(&self) -> MutexGuard<'_, BTreeMap<PathKey, Changed>> {
        self.changed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn content(&self, path: &Path) -> Content {
        let changed = self.changed().get(&self.keys.key(path)).map(|it| it.content.clone());
        changed.unwrap_or_else(|| Content::Real(path.to_owned()))
    }

    fn set(&self, path: &Path, content: Content) {
        self.changed().insert(self.keys.key(path), Changed::new(path, content));
    }

    /// The real path to read `content` from.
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

    fn keys(&self) -> &PathKeys {
        &self.keys
    }

    fn lock(&self, _: &[&Path], _: &EffectGate) -> Result<Lock<'_>, Fault> {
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
        let (key, changed) = (self.keys.key(folder), self.changed());
        children.retain(|(name, _)| !changed.contains_key(&self.keys.key(&folder.join(name))));
        let below = changed.range(key.clone()..).take_while(|it| it.0.starts_with(&key));
        for (_, Changed { name, content }) in below.filter(|it| it.0.is_directly_in(&key)) {
            if let Ok(backing) = self.backing(content) {
                children.push((name.clone(), fs::metadata(backing)?));
            }
        }
        Ok(children)
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        self.set(path, Content::Folder);
        Ok(())
    }

    fn draft(&self, _: &Path, is_private: bool) -> io::Result<TempFile> {
        TempFile::new_in(self.scratch.path(), is_private, |_| Ok(()))
    }

    fn put(&self, draft: &TempFile, target: &Path, replaces: bool) -> io::Result<()> {
        self.fill(target, Content::Written(draft.path.clone()), replaces)
    }

    fn append(&self, path: &Path, addition: &[u8]) -> io::Result<()> {
        // Copy on write: a real or shared file is copied before the first append.
        if let Some(Changed { content: Content::Written(own), .. }) =
            self.changed().get(&self.keys.key(path))
            && Arc::strong_count(own) == 1
        {
            return File::options().append(true).open(&**own)?.write_all(addition);
        }
        let mut draft = self.draft(path, true)?;
        io::copy(&mut self.open(path)?, &mut draft.file)?;
        draft.file.write_all(addition)?;
        let added = Content::Written(draft.path);
        let mut changed = self.changed();
        let file = changed.entry(self.keys.key(path)).or_insert(Changed::new(path, Content::Gone));
        file.content = added;
        Ok(())
    }

    fn mirror(&self, from: &Path, to: &Path, replaces: bool) -> io::Result<()> {
        self.fill(to, self.content(from), replaces)
    }

    fn rename(&self, from: &Path, to: &Path, replaces: bool) -> io::Result<()> {
        if self.keys.key(from) == self.keys.key(to) {
            self.set(to, self.content(from));
            return Ok(());
        }
        self.mirror(from, to, replaces)?;
        self.set(from, Content::Gone);
        Ok(())
    }

    fn trash(&self, tree: &[(PathBuf, Metadata)]) -> io::Result<()> {
        tree.iter().for_each(|(path, _)| self.set(path, Content::Gone));
        Ok(())
    }
}
