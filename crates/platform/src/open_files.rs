//! Files that other programs hold open.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Whether an operation failed because another program holds the file, as Excel does on Windows.
pub fn is_in_use(error: &io::Error) -> bool {
    const WINDOWS_SHARING_VIOLATION: i32 = 32;
    const WINDOWS_LOCK_VIOLATION: i32 = 33;
    let is_violation =
        matches!(error.raw_os_error(), Some(WINDOWS_SHARING_VIOLATION | WINDOWS_LOCK_VIOLATION));
    (cfg!(windows) && is_violation)
        || matches!(error.kind(), ErrorKind::ResourceBusy | ErrorKind::ExecutableFileBusy)
}

/// The files of `folder` that are open for writing, in the processes that this user may inspect.
#[cfg(target_os = "linux")]
pub fn open_for_writing(folder: &Path) -> HashSet<PathBuf> {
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

/// Tries to open each file without sharing write access, which Windows refuses while it has a
/// writer.
#[cfg(windows)]
pub fn open_for_writing(folder: &Path) -> HashSet<PathBuf> {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;
    let is_written = |file: &PathBuf| {
        let opened = std::fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(file);
        opened.is_err_and(|error| is_in_use(&error))
    };
    entries(folder).filter(is_written).collect()
}

/// `lsof` gives each open file's access mode on a line after `a`, and then its path after `n`.
#[cfg(not(any(target_os = "linux", windows)))]
pub fn open_for_writing(folder: &Path) -> HashSet<PathBuf> {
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
