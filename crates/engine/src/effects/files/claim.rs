//! Decides which path a new file gets when its target may already exist.

use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tenon_messages::msg;
use tenon_platform::PathKey;
use tenon_workflow::Access;

use super::disk::Lock;
use super::scope::SourceItem;
use super::{Change, ChangeKind, Files};
use crate::Fault;
use crate::effects::gate::FileVersion;
use crate::file_name::numbered;

crate::choices! {
    /// What to do when the target exists.
    pub enum Clash {
        Replace = ("replace", "Replace it", "覆盖"),
        KeepBoth = ("keep_both", "Keep both", "两个都保留"),
        Skip = ("skip", "Leave it", "跳过"),
    }
}

/// A path that a file may be written to.
pub(super) struct Claim {
    pub path: PathBuf,
    pub real: PathBuf,
    pub key: PathKey,
    /// The existing file at that path, if any.
    pub old: Option<Metadata>,
    /// The intended path, if it was avoided because it belongs to another loop item.
    pub instead_of: Option<PathKey>,
    /// The intended path, if it was taken and the step keeps both files.
    pub beside: Option<PathKey>,
}

impl Claim {
    pub fn change(&self, bytes: u64) -> Change {
        let kind = if self.old.is_some() { ChangeKind::Replaced } else { ChangeKind::Created };
        Change::new(kind, &self.path, self.old.as_ref().map(Metadata::len), Some(bytes))
    }
}

impl Files {
    /// Fails if the existing file is read-only, unless it is a copy that this run made.
    pub(super) fn ensure_writable(&self, claim: &Claim) -> Result<(), Fault> {
        let is_protected = |old: &Metadata| {
            old.permissions().readonly() && !self.changes().has_created(&claim.key)
        };
        let kind = match &claim.old {
            Some(old) if old.is_dir() => ErrorKind::IsADirectory,
            Some(old) if is_protected(old) || !old.is_file() => ErrorKind::PermissionDenied,
            _ => return Ok(()),
        };
        Err(Fault::io(&claim.path, &kind.into()))
    }

    /// Whether the file at `path` is another item of the current loop, or was made from one.
    /// Writing, copying and moving never replace such a file.
    pub fn belongs_to_another_item(&self, path: &Path) -> bool {
        let Ok(real) = self.observe(path) else { return false };
        matches!(self.facts(&real), Ok(Some(_))) && self.is_another_items(&real)
    }

    /// Keeps every loop from replacing the file at `path`, which an earlier run made.
    pub(crate) fn protect_from_loops(&self, path: &Path) {
        if let Ok(key) = self.identify(path) {
            self.changes().note_origin(key, vec![SourceItem::EarlierRun]);
        }
    }

    fn is_another_items(&self, real: &Path) -> bool {
        let origin = self.changes().origin(&self.key(real)).cloned();
        self.scope.is_another_items(self.disk.keys(), &self.folder, real, origin.as_ref())
    }

    /// Chooses the final path for a file that is meant for `path`, and calls `put` to write it
    /// there. If another program takes the name first, it chooses again. `None` if the file is to
    /// be skipped.
    pub(super) fn place(
        &self,
        path: &Path,
        clash: Clash,
        mut put: impl FnMut(&Claim) -> io::Result<()>,
    ) -> Result<Option<PathBuf>, Fault> {
        loop {
            let Some(claim) = self.claim(path, clash)? else { return Ok(None) };
            self.ensure_current(&claim)?;
            match put(&claim) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => self.gate.check()?,
                Err(error) => return Err(Fault::io(&claim.path, &error)),
                Ok(()) => return Ok(Some(self.record(path, claim))),
            }
        }
    }

    fn record(&self, meant: &Path, claim: Claim) -> PathBuf {
        self.note_numbered(&claim);
        let Claim { path, key, instead_of, .. } = claim;
        self.scope.forget(&key);
        self.changes().note_origin(key, self.scope.origin());
        if let Some(taken) = instead_of {
            let (meant, name) = (meant.display(), path.display());
            let note = msg!("file.saved_under_other_name", name, meant);
            self.scope.divert(taken, &path, note);
        }
        path
    }

    /// Fails if the file changed after the run read it, so that the newer version isn't
    /// overwritten.
    pub(super) fn ensure_current(&self, claim: &Claim) -> Result<(), Fault> {
        match &claim.old {
            Some(old) if self.scope.take_outdated(&claim.key, &FileVersion::of(old)) => {
                Err(Fault::changed(&claim.path))
            }
            _ => Ok(()),
        }
    }

    /// `None` if the file is to be skipped. Creates the parent folder if it is missing.
    pub(super) fn claim(&self, path: &Path, clash: Clash) -> Result<Option<Claim>, Fault> {
        let wanted = self.look_at(path)?;
        let claim = match (&wanted.old, clash) {
            (None, _) => wanted,
            (Some(old), _) if old.is_dir() => {
                return Err(Fault::io(path, &ErrorKind::IsADirectory.into()));
            }
            (_, Clash::Skip) => return Ok(None),
            (_, Clash::KeepBoth) => {
                let free = self.beside(path, &wanted.key)?;
                Claim { beside: Some(wanted.key), ..free }
            }
            (_, Clash::Replace) if self.is_another_items(&wanted.real) => {
                let free = self.beside(path, &wanted.key)?;
                Claim { instead_of: Some(wanted.key), ..free }
            }
            (_, Clash::Replace) => self.ensure_writable(&wanted).map(|()| wanted)?,
        };
        self.make_folder_of(&claim.real).map_err(|error| Fault::io(path, &error))?;
        Ok(Some(claim))
    }

    pub(super) fn look_at(&self, path: &Path) -> Result<Claim, Fault> {
        self.ensure_allowed_name(path)?;
        let (shown, real) = self.follow(path, Access::Write)?;
        let old = self.facts(&real).map_err(|error| Fault::io(path, &error))?;
        Ok(Claim {
            path: shown.into_owned(),
            key: self.key(&real),
            real,
            old,
            instead_of: None,
            beside: None,
        })
    }

    /// Finds a free name such as `photo (2).jpg`, starting from the number last used for this name.
    fn beside(&self, path: &Path, taken: &PathKey) -> Result<Claim, Fault> {
        let mut number = self.changes().last_number(taken);
        loop {
            let claim = self.look_at(&numbered(path, number))?;
            if claim.old.is_none() {
                self.changes().note_number(taken, number);
                return Ok(claim);
            }
            number += 1;
        }
    }

    pub(super) fn lock(&self, files: &[&Path]) -> Result<Lock<'_>, Fault> {
        self.disk.lock(files, &self.gate)
    }
}
