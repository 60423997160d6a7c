//! Whether two paths mean one file. That depends on the disk and not only on the system: Linux
//! ignores letter case on a USB stick, and a disk of a Mac can be set up to heed it.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::System;
use crate::disk::{canonicalize, is_on_disk_of};

/// Equal for all spellings of a path. It is for comparing, and can't be opened or shown.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PathKey(PathBuf);

impl PathKey {
    /// Whether it is `folder`, or lies in it at any depth.
    pub fn starts_with(&self, folder: &Self) -> bool {
        self.0.starts_with(&folder.0)
    }

    pub fn is_directly_in(&self, folder: &Self) -> bool {
        self.0.parent() == Some(&*folder.0)
    }
}

/// Makes keys. It looks at each folder once, so a path keeps its key while files come and go.
#[derive(Default)]
pub struct PathKeys {
    /// In tests, the system whose default disk is simulated.
    simulated: Option<System>,
    folders: Mutex<HashMap<OsString, Folder>>,
}

#[derive(Clone)]
struct Folder {
    key: PathKey,
    ignores_case: bool,
}

impl PathKeys {
    /// As on the usual disk of `system`, whatever the real disk does.
    pub fn simulating(system: System) -> Self {
        Self { simulated: Some(system), ..Self::default() }
    }

    pub fn system(&self) -> System {
        self.simulated.unwrap_or(System::CURRENT)
    }

    /// `path` is absolute, with no `..` and no link. It needn't exist.
    pub fn key(&self, path: &Path) -> PathKey {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return PathKey(path.to_owned());
        };
        let Folder { mut key, ignores_case } = self.folder(parent);
        key.0.push(self.system().fold(name, ignores_case));
        key
    }

    /// Normalizes a name, so that names are equal if any disk would treat them as one file.
    pub fn fold(&self, name: &OsStr) -> OsString {
        self.system().fold(name, true)
    }

    fn folder(&self, path: &Path) -> Folder {
        if let Some(known) = self.folders().get(path.as_os_str()) {
            return known.clone();
        }
        let folder = Folder { key: self.key(path), ignores_case: self.ignores_case(path) };
        self.folders().entry(path.into()).or_insert(folder).clone()
    }

    /// Whether `folder` ignores letter case. If a probe can't tell, its parent is tried. The last
    /// resort is true: that can cause a needless `name (2)`, while the opposite mistake can
    /// overwrite a file.
    fn ignores_case(&self, folder: &Path) -> bool {
        if let Some(system) = self.simulated {
            return system != System::Linux;
        }
        probe(folder).unwrap_or_else(|| {
            let is_same_disk = |parent: &&Path| {
                fs::metadata(folder).map_or(true, |facts| is_on_disk_of(parent, &facts))
            };
            let parent = folder.parent().filter(is_same_disk);
            parent.is_none_or(|parent| self.folder(parent).ignores_case)
        })
    }

    fn folders(&self) -> MutexGuard<'_, HashMap<OsString, Folder>> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Looks up an existing file of `folder` in another letter case. It writes nothing, so a preview
/// may do it.
fn probe(folder: &Path) -> Option<bool> {
    let names = || fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.file_name());
    names().find_map(|name| {
        let spellings = [name.to_ascii_uppercase(), name.to_ascii_lowercase()];
        let other = spellings.into_iter().find(|other| *other != name)?;
        let is_same = is_same_entry(&folder.join(other), &folder.join(&name)).ok()?;
        // A file that was removed meanwhile proves nothing.
        (is_same || names().any(|listed| listed == name)).then_some(is_same)
    })
}

/// Whether both paths lead to one entry of a folder right now, as `a.txt` and `A.txt` may. A link
/// is not the file that it points to.
pub fn is_same_entry(one: &Path, other: &Path) -> io::Result<bool> {
    let facts = |path: &Path| match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        facts => facts.map(Some),
    };
    let Some(first) = facts(one)? else { return Ok(false) };
    let Some(second) = facts(other)? else { return Ok(false) };
    if !first.is_symlink() && !second.is_symlink() && canonicalize(one)? == canonicalize(other)? {
        return Ok(true);
    }
    // Linux gives a path back as it was spelled, so only the folder's listing can tell.
    let names = [one, other].map(|path| path.file_name().unwrap_or_default());
    let [folded, other_folded] = names.map(|name| System::CURRENT.fold(name, true));
    let folder = one.parent().filter(|_| one.parent() == other.parent() && folded == other_folded);
    let Some(folder) = folder else { return Ok(false) };
    let mut listed = 0;
    for entry in fs::read_dir(folder)? {
        listed += usize::from(names.contains(&&*entry?.file_name()));
    }
    Ok(listed < 2)
}
