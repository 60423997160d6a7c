//! Resolves `~`, `..` and links in a path.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use tenon_messages::msg;
use tenon_platform::disk::canonicalize;

/// As many as Linux follows.
const MAX_LINKS: u32 = 40;

/// Whether it is a web address, which leads to no file.
pub(crate) fn is_address(path: impl AsRef<Path>) -> bool {
    ["http:", "https:"].iter().any(|scheme| path.as_ref().starts_with(scheme))
}

/// `path` as seen from `folder`, where `~` is the home folder.
pub(crate) fn resolve(folder: &Path, path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}

/// The absolute path, with `..` and links resolved. It needn't exist. Its letter case may differ
/// from the disk's, so compare paths by their keys.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    canonicalize(path).or_else(|_| follow(&std::path::absolute(path)?, &mut 0))
}

fn follow(path: &Path, links: &mut u32) -> io::Result<PathBuf> {
    let existing = |above| Some((above, canonicalize(above).ok()?));
    let (above, mut real) = path.ancestors().find_map(existing).ok_or(ErrorKind::NotFound)?;
    for part in path.components().skip(above.components().count()) {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        // A write would still follow a dangling link.
        if let Ok(target) = fs::read_link(&real) {
            *links += 1;
            if *links > MAX_LINKS {
                return Err(io::Error::other(msg!("file.link_loop")));
            }
            real.pop();
            real = follow(&real.join(target), links)?;
        }
    }
    Ok(real)
}
