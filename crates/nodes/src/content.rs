//! A file's content in memory: its bytes, and its bytes as text.

use std::borrow::Cow;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use tenon_engine::{Clash, Fault, Files};

use crate::file::legacy_text::prefer_chinese;

const MAX_MEGABYTES: u64 = 500;

pub fn read(files: &Files, path: &Path) -> Result<Vec<u8>, Fault> {
    let mut file = files.open(path)?;
    if files.entry(path)?.bytes > MAX_MEGABYTES * 1_000_000 {
        let message = format!("\"{}\" is over the limit of {MAX_MEGABYTES} MB", path.display());
        return Err(Fault::new("file.too_large", message, "Split it into smaller files."));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| Fault::io(path, &error))?;
    Ok(bytes)
}

pub fn write(files: &Files, path: &Path, clash: Clash, bytes: &[u8]) -> Result<PathBuf, Fault> {
    files.write(path, clash, |out| out.write_all(bytes).map_err(|error| Fault::io(path, &error)))
}

/// The text in `bytes`. `label` names their encoding, if the user knows it.
pub fn decode<'b>(
    bytes: &'b [u8],
    label: Option<&str>,
    path: &Path,
) -> Result<Cow<'b, str>, Fault> {
    decode_from(encoding_of(bytes, label)?, bytes, path)
}

/// A byte-order mark counts for more than `label`.
pub fn encoding_of(bytes: &[u8], label: Option<&str>) -> Result<&'static Encoding, Fault> {
    let encoding = label.map_or_else(|| Ok(detect(bytes)), named)?;
    Ok(Encoding::for_bom(bytes).map_or(encoding, |(marked, _)| marked))
}

pub fn decode_from<'b>(
    encoding: &'static Encoding,
    bytes: &'b [u8],
    path: &Path,
) -> Result<Cow<'b, str>, Fault> {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    if is_malformed || text.contains('\0') {
        let cause = if is_malformed { "bytes that mean nothing" } else { "NUL characters" };
        let message =
            format!("\"{}\" has {cause} when read as {}", path.display(), encoding.name());
        let hint = "If it is text, set \"encoding\" to its encoding, such as gbk or utf-16le.";
        return Err(Fault::new("file.not_text", message, hint));
    }
    Ok(text)
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector is slow on all but ASCII, and has long made up its mind after this much.
    const SAMPLE: usize = 64 * 1024;
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    let guess = detector.guess(None, Utf8Detection::Allow);
    prefer_chinese(&bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(1)..end], guess)
}

pub fn named(label: &str) -> Result<&'static Encoding, Fault> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        let hint = "Use a name such as utf-8, gbk, big5, utf-16le or windows-1252.";
        Fault::new("file.unknown_encoding", format!("there is no encoding \"{label}\""), hint)
    })
}
