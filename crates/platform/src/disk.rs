//! File operations that the standard library has for only some systems, or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

#[cfg(windows)]
use crate::windows::{free_bytes as free_bytes_in, rename_to_free_name, replace};
use crate::without_verbatim;

/// The absolute path of something that exists, with its links followed.
pub fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    let real = fs::canonicalize(path)?;
    let plain = real.to_str().filter(|_| cfg!(windows)).and_then(without_verbatim);
    Ok(plain.map(PathBuf::from).unwrap_or(real))
}

/// Renames a file. Unless `replaces` is set, it atomically fails if the new name exists.
pub fn rename(from: &Path, to: &Path, replaces: bool) -> io::Result<()> {
    if replaces { replace(from, to) } else { rename_to_free_name(from, to) }
}

#[cfg(unix)]
fn replace(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

#[cfg(unix)]
fn rename_to_free_name(from: &Path, to: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    use rustix::io::Errno;
    const NOT_OFFERED: [Errno; 4] = [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP, Errno::OPNOTSUPP];
    match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        Err(error) if NOT_OFFERED.contains(&error) => {}
        renamed => return Ok(renamed?),
    }
    if fs::hard_link(from, to).is_ok() {
        // The move has succeeded even if the old name can't be removed.
        fs::remove_file(from).ok();
        return Ok(());
    }
    // Some USB sticks and network drives support neither atomic method, so this checks first.
    match fs::symlink_metadata(to) {
        Err(error) if error.kind() == ErrorKind::NotFound => fs::rename(from, to),
        taken => taken.and(Err(ErrorKind::AlreadyExists.into())),
    }
}

/// Waits until the names in `folder` would survive a power cut, where the disk offers that.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(folder)?.sync_all() {
        Err(e) if matches!(e.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        synced => synced,
    }
}

pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    if link.parent().is_some_and(|folder| folder.join(target).is_dir()) {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::os::windows::fs::symlink_file(target, link)
    }
}

/// The file to lock for `folder`, and a number by which all processes order their locks.
#[cfg(unix)]
pub fn open_folder_lock(folder: &Path) -> io::Result<((u64, u64), File)> {
    let handle = File::open(folder)?;
    let facts = handle.metadata()?;
    Ok(((facts.dev(), facts.ino()), handle))
}

/// Windows can't lock folders, so each folder maps to one of 256 empty lock files.
#[cfg(windows)]
pub fn open_folder_lock(folder: &Path) -> io::Result<((u64, u64), File)> {
    let path = crate::System::Windows.fold(folder.as_os_str(), true);
    let mix = |hash: u8, byte: &u8| hash.wrapping_mul(31).wrapping_add(*byte);
    let number = path.as_encoded_bytes().iter().fold(0, mix);
    let path = std::env::temp_dir().join(format!("tenon-{number}.lock"));
    let handle = File::options().create(true).write(true).truncate(false).open(path)?;
    Ok(((0, number.into()), handle))
}

/// The file's inode number.
#[cfg(unix)]
pub fn identity(facts: &Metadata) -> u64 {
    facts.ino()
}

/// Whether the file has hard links.
#[cfg(unix)]
pub fn has_hard_links(facts: &Metadata) -> bool {
    facts.nlink() > 1
}

/// `folder` needn't exist yet.
#[cfg(unix)]
pub fn is_on_disk_of(folder: &Path, file: &Metadata) -> bool {
    let facts = folder.ancestors().find_map(|folder| fs::metadata(folder).ok());
    facts.is_some_and(|facts| facts.dev() == file.dev())
}

// On Windows, stable Rust exposes neither a file's id, its link count nor its volume.

#[cfg(windows)]
pub fn identity(_: &Metadata) -> u64 {
    0
}

#[cfg(windows)]
pub fn has_hard_links(_: &Metadata) -> bool {
    false
}

#[cfg(windows)]
pub fn is_on_disk_of(_: &Path, _: &Metadata) -> bool {
    true
}

/// `folder` needn't exist yet. `None` if its disk reports no size, as on some network drives.
pub fn free_bytes(folder: &Path) -> Option<u64> {
    free_bytes_in(folder.ancestors().find(|folder| folder.exists())?)
}

#[cfg(unix)]
fn free_bytes_in(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    (disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize))
}
