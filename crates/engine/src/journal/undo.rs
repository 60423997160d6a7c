//! Undoes a run's changes in reverse order. It never overwrites or removes what the run didn't
//! write, and can safely be killed and started again.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tenon_platform::disk::{self, rename, symlink, sync_folder};
use tenon_platform::is_same_entry;
use tenon_platform::permissions::{PRIVATE_FOLDER, folder_builder};
use ts_rs::TS;

use super::KEPT;
use super::entry::{Digest, LOG, Log, LogEntry, SizeAndDate};
use super::trashed::Trash;
use crate::effects::{EffectGate, FolderLock, TempFile, duplicate, if_present};
use crate::path_text;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
pub struct UndoReport {
    /// The files that were restored, or that the run had created and undo has removed.
    pub restored: Vec<String>,
    pub left: Vec<SkippedFile>,
}

/// A file that undo left alone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SkippedFile {
    pub path: String,
    pub because: SkipReason,
    /// The backup from before the run, if the run replaced or deleted the file.
    pub earlier_version: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SkipReason {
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
    /// Nothing to report: the change was never made, is undone already, or only concerned a folder.
    Settled,
    Left(&'a Path, SkipReason),
}

pub(super) fn undo(folder: &Path, log: &Log) -> io::Result<UndoReport> {
    let file = File::options().append(true).open(folder.join(LOG))?;
    let undoer = Undoer { kept: folder.join(KEPT), log: &file, trash: OnceCell::new() };
    LogEntry::UndoBegan.append_to(&file)?;
    log.remove_drafts();
    let (mut undone, mut restored, mut left) = (UndoReport::default(), Vec::new(), HashSet::new());
    let changes = log.open_changes();
    for (&line, change) in changes.iter().rev() {
        match undoer.take_back(change) {
            Outcome::Left(path, because) => {
                let earlier = undoer.kept_by(change).map(|kept| kept.display().to_string());
                if left.insert(path) || earlier.is_some() {
                    let path = path_text(path).into();
                    undone.left.push(SkippedFile { path, because, earlier_version: earlier });
                }
                continue;
            }
            Outcome::Restored(path) => restored.push(path),
            // A folder's entry stays pending as long as a skipped file is inside it.
            Outcome::Settled if holds_any(change, &left) => continue,
            Outcome::Settled => {}
        }
        LogEntry::Undone { line }.append_to(&file)?;
    }
    let mut seen = HashSet::new();
    let once = restored.into_iter().rev().filter(|path| seen.insert(*path));
    undone.restored = once.map(|path| path_text(path).into()).collect();
    if undone.left.is_empty() {
        fs::remove_dir_all(&undoer.kept).ok();
    }
    Ok(undone)
}

fn holds_any(change: &LogEntry, files: &HashSet<&Path>) -> bool {
    matches!(change, LogEntry::MakeFolder { path } if files.iter().any(|it| it.starts_with(&**path)))
}

struct Undoer<'a> {
    kept: PathBuf,
    log: &'a File,
    /// Listed when it is first needed.
    trash: OnceCell<io::Result<Trash>>,
}

impl Undoer<'_> {
    fn take_back<'e>(&self, change: &'e LogEntry) -> Outcome<'e> {
        let kept = self.kept_by(change);
        // The folder may be gone, and then no run is changing it.
        let _lock = match change {
            LogEntry::Put { path, .. }
            | LogEntry::Append { path, .. }
            | LogEntry::Move { to: path, .. } => {
                FolderLock::around(&[&**path], &EffectGate::default()).ok()
            }
            _ => None,
        };
        let (path, outcome): (&Path, _) = match change {
            LogEntry::Put { path, versions, .. } => (path, self.undo_put(path, kept, versions)),
            LogEntry::Remove { path, .. } if kept.is_some() => {
                (path, self.undo_put(path, kept, &[]))
            }
            LogEntry::Move { from, to, stamp } => (to, self.move_back(from, to, *stamp)),
            LogEntry::Append { path, before, added } => (path, shorten(path, *before, *added)),
            LogEntry::Trash { path, time, identity } => {
                (path, self.untrash(path, *time, *identity))
            }
            LogEntry::RemoveFolder { path, mode } => (path, remake_folder(path, *mode)),
            LogEntry::RemoveLink { path, target } => (path, remake_link(path, target)),
            LogEntry::MakeFolder { path } => {
                // It stays if the user has put something in it.
                fs::remove_dir(&**path).ok();
                return Outcome::Settled;
            }
            _ => return Outcome::Settled,
        };
        outcome.unwrap_or_else(|error| {
            Outcome::Left(path, SkipReason::Failed { cause: error.to_string() })
        })
    }

    fn kept_by(&self, change: &LogEntry) -> Option<PathBuf> {
        match change {
            LogEntry::Put { kept: Some(number), .. } | LogEntry::Remove { kept: number, .. } => {
                Some(self.kept.join(number.to_string()))
            }
            _ => None,
        }
    }

    /// Removes what the run wrote at `path`, and restores the `kept` backup if there is one.
    fn undo_put<'e>(
        &self,
        path: &'e Path,
        kept: Option<PathBuf>,
        written: &[Digest],
    ) -> io::Result<Outcome<'e>> {
        if kept.as_ref().is_some_and(|kept| !kept.exists()) {
            return Ok(Outcome::Settled);
        }
        let now = match facts(path)? {
            Some(facts) if !facts.is_file() => return Ok(Outcome::Left(path, SkipReason::Edited)),
            facts => facts.map(|_| Digest::of(path)).transpose()?,
        };
        let is_free = now.is_none_or(|now| written.contains(&now));
        Ok(match kept {
            Some(kept) if is_free => {
                self.move_file(&kept, path, now.is_some()).map(|()| Outcome::Restored(path))?
            }
            Some(kept) if now == Some(Digest::of(&kept)?) => Outcome::Settled,
            None if now.is_none() => Outcome::Settled,
            None if is_free => fs::remove_file(path).map(|()| Outcome::Restored(path))?,
            _ => Outcome::Left(path, SkipReason::Edited),
        })
    }

    fn move_back<'e>(
        &self,
        from: &'e Path,
        to: &'e Path,
        stamp: SizeAndDate,
    ) -> io::Result<Outcome<'e>> {
        let (at_from, at_to) = (facts(from)?, facts(to)?);
        let is_it = |facts: &fs::Metadata| facts.is_file() && SizeAndDate::of(facts) == stamp;
        let has_arrived = at_to.as_ref().is_some_and(is_it);
        Ok(match (at_from, at_to) {
            (None, None) => Outcome::Left(to, SkipReason::Gone),
            (Some(old), _) if !has_arrived && is_it(&old) => Outcome::Settled,
            (Some(_), None) => Outcome::Settled,
            _ if !has_arrived => Outcome::Left(to, SkipReason::Edited),
            // On a case-insensitive disk, the old name may still lead to the moved file.
            (Some(old), _) if !is_same_entry(from, to)? => {
                // A move to another disk that was cut short leaves the file in both places.
                if old.is_file() && Digest::of(from)? == Digest::of(to)? {
                    fs::remove_file(to).map(|()| Outcome::Restored(from))?
                } else {
                    Outcome::Left(to, SkipReason::PlaceTaken { place: path_text(from).into() })
                }
            }
            (old, _) => {
                self.move_file(to, from, old.is_some()).map(|()| Outcome::Restored(from))?
            }
        })
    }

    fn untrash<'e>(
        &self,
        path: &'e Path,
        time: SystemTime,
        identity: u64,
    ) -> io::Result<Outcome<'e>> {
        let now = facts(path)?;
        if now.as_ref().is_some_and(|now| disk::identity(now) == identity) {
            return Ok(Outcome::Settled);
        }
        let trash = self.trash.get_or_init(Trash::list).as_ref();
        let trash = trash.map_err(|error| io::Error::other(error.to_string()))?;
        Ok(match (trash.find(path, time, identity), now) {
            (None, _) => Outcome::Left(path, SkipReason::Gone),
            (Some(_), Some(_)) => {
                Outcome::Left(path, SkipReason::PlaceTaken { place: path_text(path).into() })
            }
            (Some(item), None) => {
                self.move_tree(&item.content, path)?;
                fs::remove_file(item.record).map(|()| Outcome::Restored(path))?
            }
        })
    }

    /// Moves a file, or a folder with all that is in it, to a place that is free.
    fn move_tree(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::create_dir_all(to.parent().ok_or(ErrorKind::IsADirectory)?)?;
        match rename(from, to, false) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => {}
            moved => return moved,
        }
        let facts = fs::symlink_metadata(from)?;
        if facts.is_symlink() {
            remake_link(to, &fs::read_link(from)?)?;
            return fs::remove_file(from);
        }
        if !facts.is_dir() {
            return self.move_file(from, to, false);
        }
        fs::create_dir(to)?;
        for child in fs::read_dir(from)? {
            let name = child?.file_name();
            self.move_tree(&from.join(&name), &to.join(&name))?;
        }
        fs::set_permissions(to, facts.permissions())?;
        fs::remove_dir(from)
    }

    fn move_file(&self, from: &Path, to: &Path, replaces: bool) -> io::Result<()> {
        let folder = to.parent().ok_or(ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        match rename(from, to, replaces) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                let announce =
                    |path: &Path| LogEntry::Draft { path: path.into() }.append_to(self.log);
                let (source, draft) =
                    (File::open(from)?, TempFile::new_in(folder, true, announce)?);
                duplicate(&source, &draft.file)?;
                rename(&draft.path, to, replaces)?;
                sync_folder(folder)?;
                fs::remove_file(from)
            }
            moved => moved,
        }
    }
}

/// Undoes an append by truncating the file, if it still ends in exactly the `added` bytes.
fn shorten(path: &Path, before: SizeAndDate, added: Digest) -> io::Result<Outcome<'_>> {
    let Some(now) = facts(path)? else { return Ok(Outcome::Left(path, SkipReason::Gone)) };
    if added.bytes > 0 && now.len() == before.bytes {
        return Ok(Outcome::Settled);
    }
    if !now.is_file() || now.len() != before.bytes + added.bytes {
        return Ok(Outcome::Left(path, SkipReason::Edited));
    }
    let mut file = File::options().read(true).write(true).open(path)?;
    file.seek(SeekFrom::Start(before.bytes))?;
    if Digest::read(BufReader::new(&file))? != added {
        return Ok(Outcome::Left(path, SkipReason::Edited));
    }
    file.set_len(before.bytes)?;
    // Only a file's owner may set its date.
    if let Some(date) = before.modified() {
        file.set_modified(date).ok();
    }
    Ok(Outcome::Restored(path))
}

fn facts(path: &Path) -> io::Result<Option<fs::Metadata>> {
    if_present(fs::symlink_metadata(path))
}

fn remake_folder(path: &Path, mode: Option<u32>) -> io::Result<Outcome<'_>> {
    // The folder must be writable, so that its files can be restored into it.
    let mode = mode.unwrap_or(0o777) | PRIVATE_FOLDER;
    folder_builder(mode).create(path).map(|()| Outcome::Settled)
}

fn remake_link<'e>(path: &'e Path, target: &Path) -> io::Result<Outcome<'e>> {
    if fs::read_link(path).is_ok_and(|now| now == target) {
        return Ok(Outcome::Settled);
    }
    symlink(target, path).map(|()| Outcome::Restored(path))
}
