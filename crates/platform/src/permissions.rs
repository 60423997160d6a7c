//! Who may use a file. Windows has no such modes, and keeps the user's profile private by itself,
//! so nothing here has an effect there.
#![cfg_attr(windows, allow(unused_variables, unused_mut))]

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

pub const PRIVATE_FILE: u32 = 0o600;
pub const PRIVATE_FOLDER: u32 = 0o700;
/// The default mode of a new file, before the umask is applied.
pub const USUAL_FILE: u32 = 0o666;

pub fn mode(facts: &Metadata) -> Option<u32> {
    #[cfg(unix)]
    return Some(facts.permissions().mode());
    #[cfg(windows)]
    None
}

/// For creating a file with `mode`.
pub fn file_options(mode: u32) -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(mode);
    options
}

/// For creating a folder with `mode`, and any that are missing above it.
pub fn folder_builder(mode: u32) -> DirBuilder {
    let mut builder = DirBuilder::new();
    builder.recursive(true);
    #[cfg(unix)]
    builder.mode(mode);
    builder
}

/// Not every disk has permissions, so a refusal is no failure.
pub fn set_mode(file: &File, mode: u32) {
    #[cfg(unix)]
    file.set_permissions(PermissionsExt::from_mode(mode)).ok();
}

/// Closes a file or a folder to other users, if it is open to them. It doesn't open the file.
pub fn make_private(path: &Path) {
    #[cfg(unix)]
    if let Some(mode) = path.metadata().ok().as_ref().and_then(mode)
        && mode & 0o077 != 0
    {
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode & 0o700)).ok();
    }
}
