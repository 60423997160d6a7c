//! Finding, listing and opening files.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tenon_messages::msg;
use tenon_workflow::Access;

use super::{Files, TextEncoding, if_present};
use crate::Fault;
use crate::effects::gate::FileVersion;

/// A file or a folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileEntry {
    pub path: PathBuf,
    pub is_folder: bool,
    pub bytes: u64,
    pub modified: Option<SystemTime>,
    /// Not every disk records it.
    pub created: Option<SystemTime>,
}

impl Files {
    /// What is at `path`, if anything.
    pub fn find(&self, path: &Path) -> Result<Option<FileEntry>, Fault> {
        let facts = self.facts(&self.observe(path)?).map_err(|error| Fault::io(path, &error))?;
        Ok(facts.map(|facts| entry(path.to_owned(), &facts)))
    }

    pub fn entry(&self, path: &Path) -> Result<FileEntry, Fault> {
        self.find(path)?.ok_or_else(|| Fault::io(path, &ErrorKind::NotFound.into()))
    }

    /// The absolute path of something that exists, with its links followed. To compare two paths,
    /// use [`Files::identify`].
    pub fn locate(&self, path: &Path) -> Result<PathBuf, Fault> {
        let real = self.observe(path)?;
        self.existing(&real).map(|_| real).map_err(|error| Fault::io(path, &error))
    }

    /// Lists `folder`, parents before their children. Links are skipped.
    pub fn list(&self, folder: &Path, recursive: bool) -> Result<Vec<FileEntry>, Fault> {
        // A listing can't be checked for changes later, so it waits for the earlier passes.
        self.gate.wait_until_allowed()?;
        if !self.entry(folder)?.is_folder {
            return Err(Fault::io(folder, &ErrorKind::NotADirectory.into()));
        }
        let found = self.walk(folder, recursive, Access::Read)?.into_iter();
        let plain = found.filter(|(_, facts)| facts.is_file() || facts.is_dir());
        Ok(plain.map(|(below, facts)| entry(folder.join(below), &facts)).collect())
    }

    /// The links at any depth of `folder`, which [`Files::list`] skips.
    pub fn links(&self, folder: &Path) -> Result<Vec<PathBuf>, Fault> {
        self.gate.wait_until_allowed()?;
        let found = self.walk(folder, true, Access::Read)?.into_iter();
        Ok(found.filter(|(_, facts)| facts.is_symlink()).map(|it| folder.join(it.0)).collect())
    }

    /// Remembers where a text came from, for a step that follows the relative links in it.
    pub fn note_text_file(&self, path: &Path) {
        self.scope.note_text_folder(path.parent().unwrap_or(path));
    }

    /// The folders of the files given to [`Files::note_text_file`].
    pub fn text_folders(&self) -> Vec<PathBuf> {
        Vec::from_iter(self.scope.text_folders())
    }

    /// Remembers how a file was decoded, for the step that saves over it.
    pub fn note_encoding(&self, path: &Path, encoding: TextEncoding) {
        if let Ok((_, real)) = self.follow(path, Access::Read) {
            self.changes().encodings.insert(self.key(&real), encoding);
        }
    }

    /// The encoding of a file that this run has read as text.
    pub fn known_encoding(&self, path: &Path) -> Option<TextEncoding> {
        let (_, real) = self.follow(path, Access::Write).ok()?;
        self.changes().encodings.get(&self.key(&real)).copied()
    }

    /// Opens a regular file. A device or a pipe is refused, since reading it may never end.
    pub fn open(&self, path: &Path) -> Result<File, Fault> {
        let real = self.observe(path)?;
        let opened = self.open_regular(&real).and_then(|file| {
            self.scope.note_read(self.key(&real), FileVersion::of(&file.metadata()?));
            Ok(file)
        });
        opened.map_err(|error| Fault::io(path, &error))
    }

    pub(super) fn open_regular(&self, real: &Path) -> io::Result<File> {
        match self.existing(real)?.file_type() {
            kind if kind.is_file() => self.disk.open(real),
            kind if kind.is_dir() => Err(ErrorKind::IsADirectory.into()),
            _ => Err(io::Error::other(msg!("file.not_regular"))),
        }
    }

    pub(super) fn existing(&self, real: &Path) -> io::Result<Metadata> {
        self.facts(real)?.ok_or_else(|| ErrorKind::NotFound.into())
    }

    pub(super) fn facts(&self, real: &Path) -> io::Result<Option<Metadata>> {
        if_present(self.disk.facts(real))
    }

    /// Everything in `folder`, by relative path, sorted so that the order is the same on every
    /// disk.
    pub(super) fn walk(
        &self,
        folder: &Path,
        recursive: bool,
        access: Access,
    ) -> Result<Vec<(PathBuf, Metadata)>, Fault> {
        let root = self.admit(folder, access)?;
        let (mut found, mut waiting) = (Vec::new(), vec![PathBuf::new()]);
        while let Some(below) = waiting.pop() {
            self.gate.check()?;
            let (shown, real) = (folder.join(&below), root.join(&below));
            let mut children = self.disk.children(&real).map_err(|e| Fault::io(&shown, &e))?;
            children.sort_by(|a, b| a.0.cmp(&b.0));
            for (name, facts) in children {
                self.check(&shown.join(&name), &real.join(&name), access)?;
                if recursive && facts.is_dir() {
                    waiting.push(below.join(&name));
                }
                found.push((below.join(name), facts));
            }
        }
        Ok(found)
    }
}

fn entry(path: PathBuf, facts: &Metadata) -> FileEntry {
    let (modified, created) = (facts.modified().ok(), facts.created().ok());
    FileEntry { path, is_folder: facts.is_dir(), bytes: facts.len(), modified, created }
}
