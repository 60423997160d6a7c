//! Creating folders, and moving files to the trash.

use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::Path;

use tenon_workflow::Access;

use super::{Change, ChangeKind, Files, real_path};
use crate::{Fault, fault};

impl Files {
    /// Makes a folder and those above it, unless it is there.
    pub fn create_folder(&self, path: &Path) -> Result<(), Fault> {
        self.gate.wait_until_allowed()?;
        self.ensure_allowed_name(path)?;
        let real = self.admit(path, Access::Write)?;
        if !self.find(path)?.is_some_and(|found| found.is_folder) {
            self.make_folders(&real).map_err(|error| Fault::io(path, &error))?;
            self.changes()
                .note(&self.key(&real), Change::new(ChangeKind::Created, path, None, None));
        }
        Ok(())
    }

    /// Moves a file or a folder to the system's trash.
    pub fn trash(&self, path: &Path) -> Result<(), Fault> {
        self.gate.wait_until_allowed()?;
        let top = self.existing(&self.observe(path)?).map_err(|error| Fault::io(path, &error))?;
        let real = self.admit_removal(path)?;
        let holds = |folder: &str| {
            real_path(&self.resolve(folder.as_ref()))
                .is_ok_and(|it| self.key(&it).starts_with(&self.key(&real)))
        };
        if holds(".") || holds("~") {
            return Err(fault!("file.cannot_trash.protected", path = path.display()));
        }
        let _lock = self.lock(&[&real])?;
        let inside = if top.is_dir() { self.walk(path, true, Access::Write)? } else { Vec::new() };
        let (mut shown, mut tree) = (vec![path.to_owned()], vec![(real.clone(), top)]);
        for (below, facts) in inside {
            shown.push(path.join(&below));
            tree.push((real.join(below), facts));
        }
        let mut changes = self.changes();
        self.disk.trash(&tree).map_err(|error| cannot_trash(path, &error))?;
        for (path, (real, facts)) in shown.iter().zip(&tree) {
            let bytes = Some(facts).filter(|facts| facts.is_file()).map(Metadata::len);
            let key = self.key(real);
            self.scope.forget(&key);
            changes.note(&key, Change::new(ChangeKind::Deleted, path, bytes, None));
        }
        Ok(())
    }
}

fn cannot_trash(path: &Path, error: &io::Error) -> Fault {
    if error.kind() != ErrorKind::Other {
        return Fault::io(path, error);
    }
    fault!("file.cannot_trash.failed", path = path.display(), error)
}
