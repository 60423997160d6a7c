use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Kind, kind};
use crate::Result;

/// An entry holds its own name, or is a tiny picture.
pub fn make(description: &str) -> Result<Vec<u8>> {
    let mut entries = Vec::new();
    for name in description.lines() {
        let content = if matches!(kind(name), Kind::Picture(_)) { "8x8" } else { name };
        let is_archive = matches!(kind(name), Kind::Zip);
        entries.push((name, if is_archive { pack(&[])? } else { super::make(name, content)? }));
    }
    pack(&entries)
}

pub fn pack(entries: &[(&str, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Of its files, without its folders.
pub fn names(bytes: &[u8]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for name in ZipArchive::new(Cursor::new(bytes))?.file_names() {
        names.push(name?.into_owned());
    }
    names.retain(|name| !name.ends_with('/'));
    Ok(names)
}

pub fn text(bytes: &[u8], name: &str) -> Result<String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    Ok(io::read_to_string(archive.by_name(name)?)?)
}
