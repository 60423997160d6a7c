//! A .docx file: a zip archive of XML parts.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use tenon_engine::{Fault, Files, fault};
use tenon_messages::{MessageArgument, msg};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::content;

/// For the unpacked XML that one step reads.
pub const MAX_MEGABYTES: u64 = 100;
pub const TYPES: &str = "[Content_Types].xml";

pub struct Package<'p> {
    path: &'p Path,
    archive: ZipArchive<Cursor<Vec<u8>>>,
    bytes_read: u64,
}

impl<'p> Package<'p> {
    pub fn open(files: &Files, path: &'p Path) -> Result<Self, Fault> {
        const OLE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
        let bytes = content::read(files, path)?;
        if bytes.starts_with(OLE_SIGNATURE) {
            return Err(unreadable(path, msg!("word.old_doc_file")));
        }
        let archive = ZipArchive::new(Cursor::new(bytes));
        let archive = archive.map_err(|_| unreadable(path, msg!("word.damaged_no_docx")))?;
        Ok(Self { path, archive, bytes_read: 0 })
    }

    /// The names of the parts of one kind, such as `word/header2.xml` for `header`.
    pub fn parts(&self, kind: &str) -> Vec<String> {
        let is_of_kind = |name: &str| {
            let number = name.strip_prefix("word/")?.strip_prefix(kind)?.strip_suffix(".xml")?;
            number.bytes().all(|byte| byte.is_ascii_digit()).then(|| name.to_owned())
        };
        self.archive.file_names().filter_map(|name| is_of_kind(&name.ok()?)).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    pub fn main_part(&self) -> Result<String, Fault> {
        self.parts("document")
            .pop()
            .ok_or_else(|| unreadable(self.path, msg!("word.other_kind_of_file")))
    }

    pub fn read(&mut self, name: &str) -> Result<String, Fault> {
        let mut part = self.archive.by_name(name).map_err(|error| unreadable(self.path, error))?;
        self.bytes_read = self.bytes_read.saturating_add(part.size());
        if self.bytes_read > MAX_MEGABYTES * 1_000_000 {
            return Err(too_large(self.path));
        }
        let mut xml = String::new();
        part.read_to_string(&mut xml).map_err(|error| unreadable(self.path, error))?;
        Ok(xml.trim_start_matches('\u{feff}').to_owned())
    }

    /// The file, with these parts changed or added.
    pub fn with_parts(mut self, parts: &BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>, Fault> {
        let mut repack = || -> ZipResult<Vec<u8>> {
            let mut out = ZipWriter::new(Cursor::new(Vec::new()));
            for index in 0..self.archive.len() {
                let part = self.archive.by_index_raw(index)?;
                if !parts.contains_key(&*part.name()?) {
                    out.raw_copy_file(part)?;
                }
            }
            pack(out, parts)
        };
        repack().map_err(|error| unreadable(self.path, error))
    }
}

pub fn pack(
    mut out: ZipWriter<Cursor<Vec<u8>>>,
    parts: &BTreeMap<String, Vec<u8>>,
) -> ZipResult<Vec<u8>> {
    for (name, bytes) in parts {
        out.start_file(name, SimpleFileOptions::default())?;
        out.write_all(bytes)?;
    }
    Ok(out.finish()?.into_inner())
}

pub fn too_large(path: &Path) -> Fault {
    let name = path.display();
    fault!("word.too_large", name, limit = MAX_MEGABYTES)
}

pub fn unreadable(path: &Path, cause: impl MessageArgument) -> Fault {
    fault!("word.unreadable", path = path.display(), cause)
}
