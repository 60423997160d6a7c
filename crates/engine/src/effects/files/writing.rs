//! Writing, copying and moving files.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tenon_workflow::Access;

use super::{Change, ChangeKind, Files, pour};
use crate::Fault;

const BUFFER_BYTES: usize = 64 << 10;

crate::choices! {
    /// What to do when the target exists.
    pub enum Clash {
        Replace = ("replace", "Replace it", "覆盖"),
        KeepBoth = ("keep_both", "Keep both", "两个都保留"),
        Skip = ("skip", "Leave it", "跳过"),
    }
}

/// A place that a file may be put in.
struct Claim {
    path: PathBuf,
    real: PathBuf,
    /// The file that is there.
    old: Option<Metadata>,
}

impl Claim {
    fn change(&self, bytes: u64) -> Change {
        let kind = if self.old.is_some() { ChangeKind::Replaced } else { ChangeKind::Created };
        Change::new(kind, &self.path, self.old.as_ref().map(Metadata::len), Some(bytes))
    }
}

impl Files {
    /// Writes a file whole or not at all, with any folders that it needs, and returns its path.
    pub fn write(
        &self,
        path: &Path,
        clash: Clash,
        content: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        self.gate.pass_through()?;
        match self.claim(path, clash)? {
            Some(claim) => self.fill(claim, Box::new(content)),
            None => Ok(path.to_owned()),
        }
    }

    pub fn copy(&self, from: &Path, to: &Path, clash: Clash) -> Result<PathBuf, Fault> {
        self.gate.pass_through()?;
        let (source, bytes) = (self.open(from)?, self.entry(from)?.bytes);
        let Some(claim) = self.claim(to, clash)? else { return Ok(to.to_owned()) };
        if self.disk.mirror(&self.observe(from)?, &claim.real) {
            self.changes().note(&claim.real, claim.change(bytes));
            return Ok(claim.path);
        }
        let failed = |error: io::Error| Fault::io(to, &error);
        self.fill(claim, Box::new(|out| pour(&source, out.get_ref()).map_err(failed)))
    }

    /// Moves or renames a file, and returns where it is now.
    pub fn rename(&self, from: &Path, to: &Path, clash: Clash) -> Result<PathBuf, Fault> {
        self.gate.pass_through()?;
        self.open(from)?;
        let (old, bytes) = (self.take_hold_of(from)?, self.entry(from)?.bytes);
        // Two lanes that move files to one name must not both find it free.
        static MOVING: Mutex<()> = Mutex::new(());
        let _alone = MOVING.lock().unwrap_or_else(PoisonError::into_inner);
        let claim = if self.admit(to, Access::Write)? == old {
            // Where letter case doesn't count, a file that only changes case is not in its own way.
            let real = other_case(&old, to).map(|name| old.with_file_name(name));
            real.map(|real| Claim { path: to.to_owned(), real, old: None })
        } else {
            self.claim(to, clash)?
        };
        let Some(claim) = claim else { return Ok(from.to_owned()) };
        let mut changes = self.changes();
        let moved = self.disk.rename(&old, &claim.real, claim.old.is_some());
        moved.map_err(|error| match error.kind() {
            ErrorKind::NotFound => Fault::io(from, &error),
            _ => Fault::io(&claim.path, &error),
        })?;
        if claim.old.is_some() {
            changes.note(&claim.real, claim.change(bytes));
        }
        let change = Change::new(ChangeKind::Moved, &claim.path, Some(bytes), Some(bytes));
        changes.note_gone(&old);
        changes.note(&claim.real, Change { from: Some(from.display().to_string()), ..change });
        Ok(claim.path)
    }

    /// The real path of something that is to leave its folder.
    pub(super) fn take_hold_of(&self, path: &Path) -> Result<PathBuf, Fault> {
        let real = self.admit(path, Access::Write)?;
        if self.resolve(path).components().as_path().is_symlink() {
            let message =
                format!("\"{}\" is only a link to \"{}\"", path.display(), real.display());
            return Err(Fault::new("file.is_link", message, "Name the file itself."));
        }
        self.make_folders(real.parent().unwrap_or(&real)).map_err(|e| Fault::io(path, &e))?;
        Ok(real)
    }

    /// Makes sure that the folder `real` exists and can be changed.
    pub(super) fn make_folders(&self, real: &Path) -> io::Result<()> {
        let _in_order = self.changes();
        let mut missing = Vec::new();
        for folder in real.ancestors() {
            match self.facts(folder)? {
                None => missing.push(folder),
                Some(facts) if !facts.is_dir() => return Err(ErrorKind::NotADirectory.into()),
                // Windows marks folders as read-only without meaning it.
                Some(facts) if cfg!(unix) && facts.permissions().readonly() => {
                    return Err(ErrorKind::PermissionDenied.into());
                }
                Some(_) => break,
            }
        }
        missing.into_iter().rev().try_for_each(|folder| self.disk.make_folder(folder))
    }

    /// Where a file that is meant for `path` goes. `None` if it is to be skipped.
    fn claim(&self, path: &Path, clash: Clash) -> Result<Option<Claim>, Fault> {
        let failed = |error: io::Error| Fault::io(path, &error);
        let look = |path: PathBuf| {
            let real = self.admit(&path, Access::Write)?;
            Ok::<_, Fault>(Claim { old: self.facts(&real).map_err(failed)?, path, real })
        };
        let mut claim = look(path.to_owned())?;
        match (&claim.old, clash) {
            (Some(old), _) if old.is_dir() => return Err(failed(ErrorKind::IsADirectory.into())),
            (Some(_), Clash::Skip) => return Ok(None),
            (Some(old), Clash::Replace) if old.permissions().readonly() || !old.is_file() => {
                return Err(failed(ErrorKind::PermissionDenied.into()));
            }
            (Some(_), Clash::KeepBoth) => {
                let mut number = 1;
                while claim.old.is_some() {
                    number += 1;
                    claim = look(numbered(path, number))?;
                }
            }
            _ => {}
        }
        self.make_folders(claim.real.parent().unwrap_or(&claim.real)).map_err(failed)?;
        Ok(Some(claim))
    }

    fn fill(&self, claim: Claim, content: Content) -> Result<PathBuf, Fault> {
        let failed = |error: io::Error| Fault::io(&claim.path, &error);
        let draft = self.disk.draft(&claim.real).map_err(failed)?;
        if let Some(old) = &claim.old {
            // Not every disk has permissions.
            draft.as_file().set_permissions(old.permissions()).ok();
        }
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, draft.as_file());
        content(&mut out)?;
        let written = out.into_inner().map_err(|error| failed(error.into_error()))?;
        let bytes = written.metadata().map_err(failed)?.len();
        let mut changes = self.changes();
        self.disk.put(draft, &claim.real, claim.old.is_some()).map_err(failed)?;
        changes.note(&claim.real, claim.change(bytes));
        drop(changes);
        Ok(claim.path)
    }
}

type Content<'a> = Box<dyn FnOnce(&mut BufWriter<&File>) -> Result<(), Fault> + 'a>;

/// The name of `to`, if it is that of `from` in another letter case.
fn other_case<'a>(from: &Path, to: &'a Path) -> Option<&'a str> {
    let (old, new) = (from.file_name()?.to_str()?, to.file_name()?.to_str()?);
    (old != new && old.to_lowercase() == new.to_lowercase()).then_some(new)
}

/// `photo (2).jpg` for `photo.jpg`.
fn numbered(path: &Path, number: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!(" ({number})"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}
