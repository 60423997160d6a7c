//! Writing, copying and moving files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use tenon_platform::attributes;
use tenon_workflow::Access;

use super::claim::Claim;
use super::disk::copy_content;
use super::{Change, ChangeKind, Clash, Files, TempFile};
use crate::{Fault, fault, path_text};

const BUFFER_BYTES: usize = 64 << 10;

type Content<'a> = Box<dyn FnOnce(&mut BufWriter<&File>) -> Result<(), Fault> + 'a>;

impl Files {
    /// Writes a file atomically, creates any missing folders, and returns the path that it got.
    pub fn write(
        &self,
        path: &Path,
        clash: Clash,
        content: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        self.gate.wait_until_allowed()?;
        let Some(claim) = self.claim(path, clash)? else { return Ok(path.to_owned()) };
        let draft = self.fill(&claim, claim.old.is_some(), Box::new(content))?;
        let _lock = self.lock(&[&claim.real])?;
        let placed = self.place(path, clash, |claim| self.put_version(&draft, claim))?;
        Ok(placed.unwrap_or_else(|| path.to_owned()))
    }

    pub fn copy(&self, from: &Path, to: &Path, clash: Clash) -> Result<PathBuf, Fault> {
        self.gate.wait_until_allowed()?;
        let (source, real) = (self.open(from)?, self.observe(from)?);
        let facts = source.metadata().map_err(|error| Fault::io(from, &error))?;
        let placed = if self.is_preview() {
            self.place(to, clash, |claim| {
                self.disk.mirror(&real, &claim.real, claim.old.is_some())?;
                self.changes().note(&claim.key, claim.change(facts.len()));
                Ok(())
            })?
        } else if let Some(claim) = self.claim(to, clash)? {
            let content: Content = Box::new(|out| {
                copy_content(&source, out.get_ref()).map_err(|error| Fault::io(to, &error))
            });
            let draft = self.fill(&claim, true, content)?;
            let _lock = self.lock(&[&claim.real])?;
            self.place(to, clash, |claim| {
                attributes::copy(&draft.file, &facts, &source, claim.old.as_ref());
                self.put(&draft, claim)
            })?
        } else {
            None
        };
        Ok(placed.unwrap_or_else(|| to.to_owned()))
    }

    /// Moves or renames a file, and returns where it is now.
    pub fn rename(&self, from: &Path, to: &Path, clash: Clash) -> Result<PathBuf, Fault> {
        self.gate.wait_until_allowed()?;
        self.open_regular(&self.observe(from)?).map_err(|error| Fault::io(from, &error))?;
        let old = self.admit_removal(from)?;
        let put = |claim: &Claim| {
            self.move_to(from, &old, claim).map_err(|error| match error.kind() {
                ErrorKind::NotFound => io::Error::other(Fault::io(from, &error)),
                _ => error,
            })
        };
        self.ensure_allowed_name(to)?;
        if self.key(&self.follow(to, Access::Write)?.1) == self.key(&old) {
            let Some(name) = self.other_spelling(&old, to) else { return Ok(from.to_owned()) };
            let real = old.with_file_name(name);
            let key = self.key(&real);
            let claim =
                Claim { path: to.to_owned(), real, key, old: None, instead_of: None, beside: None };
            return put(&claim).map(|()| claim.path).map_err(|error| Fault::io(to, &error));
        }
        let Some(claim) = self.claim(to, clash)? else { return Ok(from.to_owned()) };
        let _lock = self.lock(&[&old, &claim.real])?;
        Ok(self.place(to, clash, put)?.unwrap_or_else(|| from.to_owned()))
    }

    /// The file name of `to`, if it differs from that of `from` only in letter case.
    fn other_spelling<'a>(&self, from: &Path, to: &'a Path) -> Option<&'a OsStr> {
        let (old, new, keys) = (from.file_name()?, to.file_name()?, self.disk.keys());
        (old != new && keys.fold(old) == keys.fold(new)).then_some(new)
    }

    fn move_to(&self, from: &Path, real: &Path, claim: &Claim) -> io::Result<()> {
        let bytes = self.existing(real)?.len();
        let mut changes = self.changes();
        self.disk.rename(real, &claim.real, claim.old.is_some())?;
        if claim.old.is_some() {
            changes.note(&claim.key, claim.change(bytes));
        }
        let change = Change::new(ChangeKind::Moved, &claim.path, Some(bytes), Some(bytes));
        let left = self.key(real);
        changes.note_gone(&left);
        changes.note(&claim.key, Change { from: Some(path_text(from).into()), ..change });
        self.scope.forget(&left);
        Ok(())
    }

    /// The real path of a file or folder that is about to be moved or deleted. Links are refused.
    pub(super) fn admit_removal(&self, path: &Path) -> Result<PathBuf, Fault> {
        let (_, real) = self.follow(path, Access::Write)?;
        if self.resolve(path).components().as_path().is_symlink() {
            return Err(fault!("file.is_link", path = path.display(), real = real.display()));
        }
        self.make_folder_of(&real).map_err(|error| Fault::io(path, &error))?;
        Ok(real)
    }

    pub(super) fn make_folder_of(&self, real: &Path) -> io::Result<()> {
        self.make_folders(real.parent().unwrap_or(real))
    }

    /// Makes sure that the folder `real` exists and can be changed.
    pub(super) fn make_folders(&self, real: &Path) -> io::Result<()> {
        let _in_order = self.changes();
        let mut missing = Vec::new();
        for folder in real.ancestors() {
            match self.facts(folder)? {
                None => missing.push(folder),
                Some(facts) if !facts.is_dir() => return Err(ErrorKind::NotADirectory.into()),
                // Windows sets the read-only flag on folders that can be written to.
                Some(facts) if cfg!(unix) && facts.permissions().readonly() => {
                    return Err(ErrorKind::PermissionDenied.into());
                }
                Some(_) => break,
            }
        }
        missing.into_iter().rev().try_for_each(|folder| self.disk.make_folder(folder))
    }

    /// A draft that `is_private` gets its permissions when it is put in place.
    pub(super) fn fill(
        &self,
        claim: &Claim,
        is_private: bool,
        content: Content,
    ) -> Result<TempFile, Fault> {
        let failed = |error: io::Error| Fault::io(&claim.path, &error);
        let draft = self.disk.draft(&claim.real, is_private).map_err(failed)?;
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, &draft.file);
        content(&mut out)?;
        out.into_inner().map_err(|error| failed(error.into_error()))?;
        Ok(draft)
    }

    /// Renames `draft` to the claimed path, replacing the file that is there, if any.
    pub(super) fn put_version(&self, draft: &TempFile, claim: &Claim) -> io::Result<()> {
        if let Some(old) = &claim.old {
            attributes::inherit(&draft.file, old, self.disk.open(&claim.real).ok().as_ref());
        }
        self.put(draft, claim)
    }

    fn put(&self, draft: &TempFile, claim: &Claim) -> io::Result<()> {
        let bytes = draft.file.metadata()?.len();
        let mut changes = self.changes();
        self.disk.put(draft, &claim.real, claim.old.is_some())?;
        changes.note(&claim.key, claim.change(bytes));
        Ok(())
    }
}
