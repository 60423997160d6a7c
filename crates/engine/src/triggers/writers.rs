//! Which files of a folder some program still has open for writing, however long it pauses.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind};

/// A write that no close follows is forgotten after this, since an event can get lost.
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

/// The files that were written to and not closed since. Unlike [`open_for_writing`], the system's
/// events also tell of other users' programs, such as a file server.
#[derive(Default)]
pub(super) struct Unclosed(HashMap<PathBuf, Instant>);

impl Unclosed {
    pub fn hear(&mut self, event: Event) {
        match event.kind {
            // Only Linux tells of the close.
            EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => {
                self.0.extend(event.paths.into_iter().map(|path| (path, Instant::now())));
            }
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Modify(ModifyKind::Name(_))
            | EventKind::Remove(_) => {
                for path in &event.paths {
                    self.0.remove(path);
                }
            }
            _ if event.need_rescan() => self.0.clear(),
            _ => {}
        }
    }

    pub fn files(&mut self) -> Vec<PathBuf> {
        self.0.retain(|_, written| written.elapsed() < LONGEST_PAUSE);
        self.0.keys().cloned().collect()
    }
}

/// Of the programs that this user may look into.
#[cfg(target_os = "linux")]
pub(super) fn open_for_writing(folder: &Path) -> HashSet<PathBuf> {
    let is_written = |handle: &Path| {
        // The link to an open file has the permissions that it was opened with.
        std::fs::symlink_metadata(handle).is_ok_and(|link| !link.permissions().readonly())
    };
    let handles = entries(Path::new("/proc")).flat_map(|process| entries(&process.join("fd")));
    let written = handles.filter_map(|handle| {
        let file = std::fs::read_link(&handle).ok()?;
        (file.parent() == Some(folder) && is_written(&handle)).then_some(file)
    });
    written.collect()
}

/// Windows refuses a reader that shuts writers out while there is one.
#[cfg(windows)]
pub(super) fn open_for_writing(folder: &Path) -> HashSet<PathBuf> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const SHARING_VIOLATION: i32 = 32;
    let is_written = |file: &PathBuf| {
        let opened = std::fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(file);
        opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    entries(folder).filter(is_written).collect()
}

/// `lsof` gives each open file's access mode on a line after `a`, and then its path after `n`.
#[cfg(not(any(target_os = "linux", windows)))]
pub(super) fn open_for_writing(folder: &Path) -> HashSet<PathBuf> {
    let mut lsof = std::process::Command::new("/usr/sbin/lsof");
    let listed = lsof.args(["-Fan", "+d"]).arg(folder).env("LC_ALL", "en_US.UTF-8").output();
    let listed = listed.map(|listed| listed.stdout).unwrap_or_default();
    let listed = String::from_utf8_lossy(&listed);
    let pairs = listed.lines().zip(listed.lines().skip(1));
    let written = pairs.filter(|(mode, _)| matches!(*mode, "aw" | "au"));
    written.filter_map(|(_, name)| name.strip_prefix('n')).map(PathBuf::from).collect()
}

#[cfg(any(target_os = "linux", windows))]
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
