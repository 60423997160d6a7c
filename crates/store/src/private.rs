//! The database holds samples of the user's data, so only its owner may read it.

use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Makes the file and its folder, unless they are there. SQLite's side files take after it.
pub(crate) fn create(database: &Path) -> io::Result<()> {
    let (mut folders, mut file) = (DirBuilder::new(), File::options());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    }
    if let Some(folder) = database.parent() {
        folders.recursive(true).create(folder)?;
    }
    // Opening and closing a database that exists would release this process's locks on it.
    match file.write(true).create_new(true).open(database) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

/// Closes a database to other users if it is open to them. Not every disk has permissions.
#[cfg(unix)]
pub(crate) fn restrict(database: &Path) {
    use std::os::unix::fs::PermissionsExt;
    for suffix in ["", "-wal", "-shm"] {
        let mut path = database.as_os_str().to_owned();
        path.push(suffix);
        let mode = std::fs::metadata(&path).map_or(0, |facts| facts.permissions().mode());
        if mode & 0o077 != 0 {
            std::fs::set_permissions(&path, PermissionsExt::from_mode(mode & 0o700)).ok();
        }
    }
}

/// On Windows the user's profile is private already.
#[cfg(not(unix))]
pub(crate) fn restrict(_: &Path) {}
