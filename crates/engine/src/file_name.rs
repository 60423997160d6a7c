//! File names as text, and their extensions.

use std::path::{Path, PathBuf};

pub use tenon_platform::{path_text, text_path};

/// Extensions of compressed files. The extension before one of these counts too, as in `.tar.gz`.
const COMPRESSIONS: [&str; 9] = ["gz", "bz2", "xz", "zst", "lz", "lz4", "lzma", "br", "z"];

/// A name's stem, and its extension with the dot. That of `site.tar.gz` is `.tar.gz`, and
/// `report v1.2` and `Dr. Lee` have none.
pub fn split_extension(name: &str) -> (&str, &str) {
    let Some((stem, last)) = last_extension(name) else { return (name, "") };
    let is_compressed = COMPRESSIONS.iter().any(|it| last.eq_ignore_ascii_case(it));
    let is_known = |(_, inner): &(&str, &str)| !mime_guess::from_ext(inner).is_empty();
    let inner = last_extension(stem).filter(|_| is_compressed).filter(is_known);
    name.split_at(inner.map_or(stem, |(stem, _)| stem).len())
}

fn last_extension(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('.').filter(|(stem, extension)| {
        !stem.is_empty()
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && extension.bytes().any(|byte| byte.is_ascii_alphabetic())
    })
}

/// `photo (2).jpg` for `photo.jpg`.
pub(crate) fn numbered(path: &Path, number: u32) -> PathBuf {
    let name = path_text(path.file_name().unwrap_or_default());
    let (stem, extension) = split_extension(&name);
    path.with_file_name(text_path(&format!("{stem} ({number}){extension}")))
}
