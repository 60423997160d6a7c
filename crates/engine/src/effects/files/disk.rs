//! The storage behind [`Files`](super::Files): the real disk, or a preview's overlay on it.
//!
//! Rules such as the grant and the handling of name clashes are applied above this layer, so a
//! preview and a run share them. Paths here are absolute, with links resolved.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard};

use tempfile::TempPath;
use tenon_platform::permissions::{PRIVATE_FILE, USUAL_FILE, file_options};
use tenon_platform::{PathKeys, attributes};

use super::FolderLock;
use crate::Fault;
use crate::effects::EffectGate;

const DRAFT_PREFIX: &str = ".tenon-draft-";

/// Unless `replaces` is set, a call fails with `AlreadyExists` if its target exists at that moment.
pub(super) trait Disk: Send + Sync {
    fn is_preview(&self) -> bool;

    /// Compares paths by this disk's rules for letter case.
    fn keys(&self) -> &PathKeys;

    /// Keeps other Tenon processes from changing the folders of `files` until the lock is dropped.
    fn lock(&self, files: &[&Path], gate: &EffectGate) -> Result<Lock<'_>, Fault>;

    fn facts(&self, path: &Path) -> io::Result<Metadata>;

    fn open(&self, path: &Path) -> io::Result<File>;

    /// What is directly in `folder`. Links are not followed.
    fn children(&self, folder: &Path) -> io::Result<Vec<(OsString, Metadata)>>;

    /// The parent folder must exist.
    fn make_folder(&self, path: &Path) -> io::Result<()>;

    /// Creates an empty temporary file, which [`Disk::put`] can atomically rename to `target`.
    fn draft(&self, target: &Path, is_private: bool) -> io::Result<TempFile>;

    fn put(&self, draft: &TempFile, target: &Path, replaces: bool) -> io::Result<()>;

    /// Adds to a file that exists, without rewriting it.
    fn append(&self, path: &Path, addition: &[u8]) -> io::Result<()>;

    /// Simulates a copy without copying any bytes. Only a preview supports this.
    fn mirror(&self, _from: &Path, _to: &Path, _replaces: bool) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn rename(&self, from: &Path, to: &Path, replaces: bool) -> io::Result<()>;

    /// `tree` is a file, or a folder and then all that is in it, parents before their children.
    fn trash(&self, tree: &[(PathBuf, Metadata)]) -> io::Result<()>;
}

pub(super) enum Lock<'d> {
    Folders { _held: FolderLock },
    Overlay { _held: MutexGuard<'d, ()> },
}

/// A hidden temporary file, which is deleted on drop unless it was renamed.
pub(crate) struct TempFile {
    pub file: File,
    pub path: Arc<TempPath>,
}

impl TempFile {
    /// It gets the default permissions unless `is_private` is set. `announce` is called with its
    /// path before it is created.
    pub fn new_in(
        folder: &Path,
        is_private: bool,
        announce: impl Fn(&Path) -> io::Result<()>,
    ) -> io::Result<Self> {
        let mut options = file_options(if is_private { PRIVATE_FILE } else { USUAL_FILE });
        options.read(true).write(true).create_new(true);
        let create = |path: &Path| announce(path).and_then(|()| options.open(path));
        let named = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, create)?;
        let (file, path) = named.into_parts();
        Ok(Self { file, path: path.into() })
    }
}

pub(super) fn real_children(folder: &Path) -> io::Result<Vec<(OsString, Metadata)>> {
    let mut children = Vec::new();
    for child in fs::read_dir(folder)? {
        let child = child?;
        let name = child.file_name();
        match child.metadata() {
            _ if name.as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()) => {}
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            facts => children.push((name, facts?)),
        }
    }
    Ok(children)
}

/// Copies a file's bytes and its date.
pub(super) fn copy_content(mut source: &File, mut target: &File) -> io::Result<()> {
    io::copy(&mut source, &mut target)?;
    target.set_modified(source.metadata()?.modified()?)
}

/// Copies a file and syncs the copy, so that the original can then be removed safely.
pub(crate) fn duplicate(source: &File, target: &File) -> io::Result<()> {
    copy_content(source, target)?;
    attributes::inherit(target, &source.metadata()?, Some(source));
    target.sync_all()
}

/// `None` if there is nothing at the path.
pub(crate) fn if_present(facts: io::Result<Metadata>) -> io::Result<Option<Metadata>> {
    match facts {
        Err(e) if matches!(e.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        facts => facts.map(Some),
    }
}
