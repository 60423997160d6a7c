//! The effects beside writing and moving: adding to a file, making a folder, and the trash.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tenon_workflow::Access;

use super::{Change, ChangeKind, Clash, Files, real_path};
use crate::Fault;

impl Files {
    /// Rewrites a file from what it holds, whole or not at all, while no other update of it can
    /// come between. `content` gets the file, if there is one. It must write no other file.
    pub fn update(
        &self,
        path: &Path,
        content: impl FnOnce(Option<File>, &mut BufWriter<&File>) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        static UPDATING: Mutex<()> = Mutex::new(());
        self.gate.pass_through()?;
        let _alone = UPDATING.lock().unwrap_or_else(PoisonError::into_inner);
        self.write(path, Clash::Replace, |out| {
            content(self.find(path)?.map(|_| self.open(path)).transpose()?, out)
        })
    }

    /// Adds to the end of a file, whole or not at all. `addition` sees the file, if there is one.
    pub fn append(
        &self,
        path: &Path,
        addition: impl FnOnce(Option<&mut File>) -> Result<Vec<u8>, Fault>,
    ) -> Result<PathBuf, Fault> {
        self.update(path, |mut old, out| {
            let failed = |error: io::Error| Fault::io(path, &error);
            let addition = addition(old.as_mut())?;
            if let Some(mut old) = old {
                old.rewind().and_then(|()| io::copy(&mut old, out.get_mut())).map_err(failed)?;
            }
            out.write_all(&addition).map_err(failed)
        })
    }

    /// Makes a folder and those above it, unless it is there.
    pub fn create_folder(&self, path: &Path) -> Result<(), Fault> {
        self.gate.pass_through()?;
        let real = self.admit(path, Access::Write)?;
        if !self.find(path)?.is_some_and(|found| found.is_folder) {
            self.make_folders(&real).map_err(|error| Fault::io(path, &error))?;
            self.changes().note(&real, Change::new(ChangeKind::Created, path, None, None));
        }
        Ok(())
    }

    /// Moves a file or a folder to the system's trash.
    pub fn trash(&self, path: &Path) -> Result<(), Fault> {
        self.gate.pass_through()?;
        let top = self.existing(&self.observe(path)?).map_err(|error| Fault::io(path, &error))?;
        let real = self.take_hold_of(path)?;
        let holds = |folder: &str| {
            real_path(&self.resolve(folder.as_ref())).is_ok_and(|it| it.starts_with(&real))
        };
        if holds(".") || holds("~") {
            let message =
                format!("\"{}\" holds the workflow's folder or your home folder", path.display());
            return Err(Fault::new("file.cannot_trash", message, "Name what is inside it."));
        }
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
            changes.note(real, Change::new(ChangeKind::Deleted, path, bytes, None));
        }
        Ok(())
    }
}

fn cannot_trash(path: &Path, error: &io::Error) -> Fault {
    if error.kind() != ErrorKind::Other {
        return Fault::io(path, error);
    }
    let message = format!("\"{}\" can't be moved to the trash: {error}", path.display());
    let hint = "Close programs that use it. If its drive has no trash, move it to a folder.";
    Fault::new("file.cannot_trash", message, hint)
}
