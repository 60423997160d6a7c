//! What lies under [`Files`](super::Files): the disk itself, or a preview's overlay on it.
//!
//! All rules, such as the grant and what happens on a clash, are above this, so that a preview and
//! a run can't differ in them. Paths here are real paths.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".tenon-draft-";

pub(super) trait Disk: Send + Sync {
    fn is_preview(&self) -> bool;

    fn facts(&self, path: &Path) -> io::Result<Metadata>;

    fn open(&self, path: &Path) -> io::Result<File>;

    /// What is directly in `folder`. Links are not followed.
    fn children(&self, folder: &Path) -> io::Result<Vec<(OsString, Metadata)>>;

    /// The folder above it exists.
    fn make_folder(&self, path: &Path) -> io::Result<()>;

    /// An empty file that [`Disk::put`] can turn into `target` at one stroke.
    fn draft(&self, target: &Path) -> io::Result<NamedTempFile>;

    fn put(&self, draft: NamedTempFile, target: &Path, replaces: bool) -> io::Result<()>;

    /// Makes `to` show the bytes of `from` without writing them, if this disk can.
    fn mirror(&self, from: &Path, to: &Path) -> bool;

    fn rename(&self, from: &Path, to: &Path, replaces: bool) -> io::Result<()>;

    /// `tree` is a file, or a folder and then all that is in it, parents before their children.
    fn trash(&self, tree: &[(PathBuf, Metadata)]) -> io::Result<()>;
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

/// A hidden file in `folder`, with the permissions of any new file. `announce` gets its path first.
pub(crate) fn draft_in(
    folder: &Path,
    announce: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let create = |path: &Path| announce(path).and_then(|()| File::create_new(path));
    tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, create)
}

/// Copies a file's bytes and its date.
pub(crate) fn pour(mut source: &File, mut target: &File) -> io::Result<()> {
    io::copy(&mut source, &mut target)?;
    target.set_modified(source.metadata()?.modified()?)
}

/// Copies a file so lastingly that the original may then be removed.
pub(crate) fn duplicate(source: &File, target: &File) -> io::Result<()> {
    pour(source, target)?;
    // Not every disk has permissions.
    target.set_permissions(source.metadata()?.permissions()).ok();
    target.sync_all()
}

/// `None` if there is nothing at the path.
pub(crate) fn if_present(facts: io::Result<Metadata>) -> io::Result<Option<Metadata>> {
    match facts {
        Err(e) if matches!(e.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        facts => facts.map(Some),
    }
}
