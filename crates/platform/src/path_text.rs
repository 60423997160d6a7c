//! Paths as text, even those that are not Unicode.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::PathBuf;

/// A byte that isn't valid UTF-8 is encoded as a private-use character: this number plus the byte.
#[cfg(unix)]
const RAW_BYTES: u32 = 0x10_FE00;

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
