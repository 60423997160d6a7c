//! The database holds samples of the user's data, so only its owner may read it.

use std::io::{self, ErrorKind};
use std::path::Path;

use tenon_platform::permissions::{self, PRIVATE_FILE, PRIVATE_FOLDER};

/// Makes the file and its folder, unless they are there. SQLite's side files get its permissions.
pub(crate) fn create(database: &Path) -> io::Result<()> {
    if let Some(folder) = database.parent() {
        permissions::folder_builder(PRIVATE_FOLDER).create(folder)?;
    }
    // Opening and closing a database that exists would release this process's locks on it.
    match permissions::file_options(PRIVATE_FILE).write(true).create_new(true).open(database) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

/// Removes other users' access to the database, if they have any.
pub(crate) fn restrict(database: &Path) {
    for suffix in ["", "-wal", "-shm"] {
        let mut path = database.as_os_str().to_owned();
        path.push(suffix);
        permissions::make_private(path.as_ref());
    }
}
