//! Read-modify-write of a file, under a lock that keeps other Tenon processes out.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Files;
use super::claim::Claim;
use super::disk::Lock;
use crate::Fault;
use crate::effects::gate::FileVersion;

impl Files {
    /// Atomically rewrites a file from its current content. `content` gets the file, if it exists,
    /// and must not write any other. Fails if another program saves the file meanwhile.
    pub fn update(
        &self,
        path: &Path,
        content: impl FnOnce(Option<File>, &mut BufWriter<&File>) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        let (_lock, claim, old) = self.open_for_update(path)?;
        self.ensure_current(&claim)?;
        self.rewrite(claim, |out| content(old, out))
    }

    /// Adds to the end of a file, at a cost that doesn't depend on its size. `addition` sees the
    /// file, if there is one.
    pub fn append(
        &self,
        path: &Path,
        addition: impl FnOnce(Option<&mut File>) -> Result<Vec<u8>, Fault>,
    ) -> Result<PathBuf, Fault> {
        let failed = |error: io::Error| Fault::io(path, &error);
        let (_lock, claim, mut old) = self.open_for_update(path)?;
        let addition = addition(old.as_mut())?;
        let Some(before) = claim.old.as_ref().map(|facts| facts.len()) else {
            return self.rewrite(claim, |out| out.write_all(&addition).map_err(failed));
        };
        let mut changes = self.changes();
        self.disk.append(&claim.real, &addition).map_err(failed)?;
        changes.note(&claim.key, claim.change(before + addition.len() as u64));
        self.scope.forget(&claim.key);
        Ok(claim.path)
    }

    fn open_for_update(&self, path: &Path) -> Result<(Lock<'_>, Claim, Option<File>), Fault> {
        let failed = |error: io::Error| Fault::io(path, &error);
        self.gate.wait_until_allowed()?;
        let mut claim = self.look_at(path)?;
        self.make_folder_of(&claim.real).map_err(failed)?;
        let lock = self.lock(&[&claim.real])?;
        claim.old = self.facts(&claim.real).map_err(failed)?;
        self.ensure_writable(&claim)?;
        let old = claim.old.as_ref().map(|_| self.disk.open(&claim.real)).transpose();
        Ok((lock, claim, old.map_err(failed)?))
    }

    fn rewrite(
        &self,
        claim: Claim,
        content: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        let failed = |error: io::Error| match error.kind() {
            ErrorKind::AlreadyExists => Fault::changed(&claim.path),
            _ => Fault::io(&claim.path, &error),
        };
        let draft = self.fill(&claim, claim.old.is_some(), Box::new(content))?;
        let now = self.facts(&claim.real).map_err(failed)?;
        if now.as_ref().map(FileVersion::of) != claim.old.as_ref().map(FileVersion::of) {
            return Err(Fault::changed(&claim.path));
        }
        self.put_version(&draft, &claim).map_err(failed)?;
        self.changes().note_origin(claim.key.clone(), self.scope.origin());
        self.scope.forget(&claim.key);
        Ok(claim.path)
    }
}
