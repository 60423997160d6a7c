//! Takes a run's changes back, the last first. It never overwrites or removes what the run didn't
//! write, and can itself be killed and started again.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;
use ts_rs::TS;

use super::KEPT;
use super::entry::{Digest, Entry, LOG, Log, Stamp};
use crate::effects::{draft_in, duplicate, if_present, real_path};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
pub struct Undone {
    /// The files that are as they were again, or gone again.
    pub restored: Vec<String>,
    pub left: Vec<Left>,
}

/// A file that undo left alone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Left {
    pub path: String,
    pub because: LeftBecause,
    /// Where its version from before the run can be had, if the run replaced or deleted one.
    pub earlier_version: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LeftBecause {
    Edited,
    /// It was moved or deleted since.
    Gone,
    /// Another file is where it was.
    PlaceTaken {
        place: String,
    },
    Failed {
        cause: String,
    },
}

enum Outcome<'a> {
    Restored(&'a Path),
    /// The change was never made, or is taken back already, or was only a folder's.
    Settled,
    Left(&'a Path, LeftBecause),
}

pub(super) fn undo(folder: &Path, log: &Log) -> io::Result<Undone> {
    let file = File::options().append(true).open(folder.join(LOG))?;
    let undoer = Undoer { kept: folder.join(KEPT), log: &file };
    Entry::UndoBegan.append_to(&file)?;
    log.remove_drafts();
    let (mut undone, mut restored, mut left) = (Undone::default(), Vec::new(), HashSet::new());
    let changes = log.open_changes();
    for (&line, change) in changes.iter().rev() {
        match undoer.take_back(change) {
            Outcome::Left(path, because) => {
                let earlier = undoer.kept_by(change).map(|kept| kept.display().to_string());
                if left.insert(path) || earlier.is_some() {
                    let path = path.display().to_string();
                    undone.left.push(Left { path, because, earlier_version: earlier });
                }
                continue;
            }
            Outcome::Restored(path) => restored.push(path),
            // A folder that still holds a file that was left stays open too.
            Outcome::Settled if holds_any(change, &left) => continue,
            Outcome::Settled => {}
        }
        Entry::Undone { line }.append_to(&file)?;
    }
    let mut seen = HashSet::new();
    let once = restored.into_iter().rev().filter(|path| seen.insert(*path));
    undone.restored = once.map(|path| path.display().to_string()).collect();
    if undone.left.is_empty() {
        fs::remove_dir_all(&undoer.kept).ok();
    }
    Ok(undone)
}

fn holds_any(change: &Entry, files: &HashSet<&Path>) -> bool {
    matches!(change, Entry::MakeFolder { path } if files.iter().any(|it| it.starts_with(&**path)))
}

struct Undoer<'a> {
    kept: PathBuf,
    log: &'a File,
}

impl Undoer<'_> {
    fn take_back<'e>(&self, change: &'e Entry) -> Outcome<'e> {
        let kept = self.kept_by(change);
        let (path, outcome): (&Path, _) = match change {
            Entry::Put { path, versions, .. } => (path, self.unput(path, kept, versions)),
            Entry::Remove { path, .. } if kept.is_some() => (path, self.unput(path, kept, &[])),
            Entry::Move { from, to, stamp } => (to, self.move_back(from, to, *stamp)),
            Entry::RemoveFolder { path, mode } => (path, remake_folder(path, *mode)),
            Entry::RemoveLink { path, target } => (path, remake_link(path, target)),
            Entry::MakeFolder { path } => {
                // It stays if the user has put something in it.
                fs::remove_dir(&**path).ok();
                return Outcome::Settled;
            }
            _ => return Outcome::Settled,
        };
        outcome.unwrap_or_else(|error| {
            Outcome::Left(path, LeftBecause::Failed { cause: error.to_string() })
        })
    }

    fn kept_by(&self, change: &Entry) -> Option<PathBuf> {
        match change {
            Entry::Put { kept: Some(number), .. } | Entry::Remove { kept: number, .. } => {
                Some(self.kept.join(number.to_string()))
            }
            _ => None,
        }
    }

    /// Takes away what the run wrote at `path`, and brings back what was `kept` from there.
    fn unput<'e>(
        &self,
        path: &'e Path,
        kept: Option<PathBuf>,
        written: &[Digest],
    ) -> io::Result<Outcome<'e>> {
        if kept.as_ref().is_some_and(|kept| !kept.exists()) {
            return Ok(Outcome::Settled);
        }
        let now = match facts(path)? {
            Some(facts) if !facts.is_file() => return Ok(Outcome::Left(path, LeftBecause::Edited)),
            facts => facts.map(|_| Digest::of(path)).transpose()?,
        };
        let is_free = now.is_none_or(|now| written.contains(&now));
        Ok(match kept {
            Some(kept) if is_free => self.carry(&kept, path).map(|()| Outcome::Restored(path))?,
            Some(kept) if now == Some(Digest::of(&kept)?) => Outcome::Settled,
            None if now.is_none() => Outcome::Settled,
            None if is_free => fs::remove_file(path).map(|()| Outcome::Restored(path))?,
            _ => Outcome::Left(path, LeftBecause::Edited),
        })
    }

    fn move_back<'e>(&self, from: &'e Path, to: &'e Path, stamp: Stamp) -> io::Result<Outcome<'e>> {
        let (at_from, at_to) = (facts(from)?, facts(to)?);
        let is_it = |facts: &fs::Metadata| facts.is_file() && Stamp::of(facts) == stamp;
        let has_arrived = at_to.as_ref().is_some_and(is_it);
        // Where letter case doesn't count, the file itself answers to its old name.
        let is_itself = || !from.is_symlink() && real_path(from).ok() == real_path(to).ok();
        Ok(match (at_from, at_to) {
            (None, None) => Outcome::Left(to, LeftBecause::Gone),
            (Some(old), _) if !has_arrived && is_it(&old) => Outcome::Settled,
            (Some(_), None) => Outcome::Settled,
            _ if !has_arrived => Outcome::Left(to, LeftBecause::Edited),
            (Some(old), _) if !is_itself() => {
                // A move to another disk that was cut short leaves the file in both places.
                if old.is_file() && Digest::of(from)? == Digest::of(to)? {
                    fs::remove_file(to).map(|()| Outcome::Restored(from))?
                } else {
                    Outcome::Left(to, LeftBecause::PlaceTaken { place: from.display().to_string() })
                }
            }
            _ => self.carry(to, from).map(|()| Outcome::Restored(from))?,
        })
    }

    fn carry(&self, from: &Path, to: &Path) -> io::Result<()> {
        let folder = to.parent().ok_or(ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        match fs::rename(from, to) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                let announce = |path: &Path| Entry::Draft { path: path.into() }.append_to(self.log);
                let (source, draft) = (File::open(from)?, draft_in(folder, announce)?);
                duplicate(&source, draft.as_file())?;
                draft.persist(to)?;
                fs::remove_file(from)
            }
            moved => moved,
        }
    }
}

fn facts(path: &Path) -> io::Result<Option<fs::Metadata>> {
    if_present(fs::symlink_metadata(path))
}

fn remake_folder(path: &Path, mode: Option<u32>) -> io::Result<Outcome<'_>> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    if let Some(mode) = mode {
        // Its files have to go back into it.
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, mode | 0o700);
    }
    builder.recursive(true).create(path).map(|()| Outcome::Settled)
}

fn remake_link<'e>(path: &'e Path, target: &Path) -> io::Result<Outcome<'e>> {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_file as symlink;
    if fs::read_link(path).is_ok_and(|now| now == target) {
        return Ok(Outcome::Settled);
    }
    symlink(target, path).map(|()| Outcome::Restored(path))
}
