//! File names as text, and their extensions.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// A byte of a name that is not UTF-8 travels as this plus its value, a private-use character.
#[cfg(unix)]
const RAW_BYTES: u32 = 0x10_FE00;

/// What a single file is compressed with. The extension before it says what is inside.
const COMPRESSIONS: [&str; 9] = ["gz", "bz2", "xz", "zst", "lz", "lz4", "lzma", "br", "z"];

/// A path as text, from which [`text_path`] gives the same path back even if it is not Unicode.
pub fn path_text<P: AsRef<OsStr> + ?Sized>(path: &P) -> Cow<'_, str> {
    let path = path.as_ref();
    #[cfg(unix)]
    if path.to_str().is_none() {
        let mut text = String::new();
        for chunk in path.as_encoded_bytes().utf8_chunks() {
            text += chunk.valid();
            let raw = chunk.invalid().iter().map(|&byte| RAW_BYTES + u32::from(byte));
            text.extend(raw.filter_map(char::from_u32));
        }
        return text.into();
    }
    path.to_string_lossy()
}

/// The path that `text` spells.
pub fn text_path(text: &str) -> PathBuf {
    #[cfg(unix)]
    if !text.is_ascii() {
        let mut bytes = Vec::with_capacity(text.len());
        for character in text.chars() {
            match u32::from(character).checked_sub(RAW_BYTES).map(u8::try_from) {
                // An ASCII byte is never escaped, so no separator can hide in a name.
                Some(Ok(byte)) if !byte.is_ascii() => bytes.push(byte),
                _ => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    }
    text.into()
}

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
