//! A file's content in memory: its bytes, and its bytes as text.

use std::borrow::Cow;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GB18030, GBK, UTF_8, UTF_16BE, UTF_16LE};
use tenon_engine::{Clash, Fault, Files, TextEncoding, fault};
use tenon_messages::msg;

use crate::file::legacy_text::prefer_chinese;

const MAX_MEGABYTES: u64 = 500;
pub const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub fn read(files: &Files, path: &Path) -> Result<Vec<u8>, Fault> {
    let mut file = files.open(path)?;
    if files.entry(path)?.bytes > MAX_MEGABYTES * 1_000_000 {
        return Err(fault!(
            "file.too_large.over_limit",
            path = path.display(),
            limit = MAX_MEGABYTES
        ));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| Fault::io(path, &error))?;
    Ok(bytes)
}

pub fn write(files: &Files, path: &Path, clash: Clash, bytes: &[u8]) -> Result<PathBuf, Fault> {
    files.write(path, clash, |out| out.write_all(bytes).map_err(|error| Fault::io(path, &error)))
}

/// A file's text. `label` names its encoding, if the user knows it.
pub fn read_text(files: &Files, path: &Path, label: Option<&str>) -> Result<String, Fault> {
    let bytes = read(files, path)?;
    let encoding = encoding_of(&bytes, label)?;
    note_encoding(files, path, &bytes, encoding);
    decode_from(encoding, &bytes, path).map(Cow::into_owned)
}

/// Has [`write_text`] keep the file's encoding.
pub fn note_encoding(files: &Files, path: &Path, bytes: &[u8], encoding: &'static Encoding) {
    let is_plain = bytes.is_ascii() && encoding.is_ascii_compatible();
    let name = if is_plain { UTF_8 } else { encoding }.name();
    let has_byte_order_mark = Encoding::for_bom(bytes).is_some();
    files.note_encoding(path, TextEncoding { name, has_byte_order_mark });
}

/// Writes UTF-8, except over a file that the run has read, which keeps its encoding.
pub fn write_text(files: &Files, path: &Path, clash: Clash, text: &str) -> Result<PathBuf, Fault> {
    let Some(known) = files.known_encoding(path).filter(|_| clash == Clash::Replace) else {
        return write(files, path, clash, text.as_bytes());
    };
    let lacks_mark = known.has_byte_order_mark && !text.starts_with(BYTE_ORDER_MARK);
    let text = [if lacks_mark { BYTE_ORDER_MARK } else { "" }, text].concat();
    let written = write(files, path, clash, &encode(&text, named(known.name)?, path)?)?;
    files.note_encoding(&written, known);
    Ok(written)
}

/// The bytes of `text` for the file at `path`, which has that encoding.
pub fn encode(text: &str, encoding: &'static Encoding, path: &Path) -> Result<Vec<u8>, Fault> {
    // encoding_rs only reads UTF-16.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Ok(text.encode_utf16().flat_map(bytes).collect());
    }
    // GBK is read as GB 18030, which has all of it and every other character.
    let encoding = if encoding == GBK { GB18030 } else { encoding };
    let (bytes, _, lacks_some) = encoding.encode(text);
    if !lacks_some {
        return Ok(bytes.into_owned());
    }
    let is_lacking = |character: &char| encoding.encode(character.encode_utf8(&mut [0; 4])).2;
    let character = text.chars().find(is_lacking).unwrap_or_default();
    let (file, name) = (path.display(), encoding.name());
    Err(fault!("file.unencodable", file, name, character))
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
        let cause = if is_malformed {
            msg!("file.bytes_mean_nothing")
        } else {
            msg!("file.nul_characters")
        };
        return Err(fault!("file.not_text", path = path.display(), cause, name = encoding.name()));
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
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| fault!("file.unknown_encoding", label))
}
