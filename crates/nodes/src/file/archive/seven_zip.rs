//! The 7z format.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use sevenz_rust2::{ArchiveEntry, ArchiveReader, ArchiveWriter, EncoderMethod, Error, Password};
use tenon_engine::Fault;

use super::contents::{Archive, Member, Visitor, encrypted, ensure_count, unreadable};
use super::packing::{Output, Packer};

/// Enough for the dictionary of 7-Zip's strongest setting.
const MAX_MEMORY_KILOBYTES: usize = 500_000;
/// With this attribute, the upper half of the attributes holds a Unix mode.
const HAS_MODE: u32 = 0x8000;
const REPARSE_POINT: u32 = 0x400;
const FILE_TYPE: u32 = 0o170_000;
const LINK: u32 = 0o120_000;

pub struct Reader<'a> {
    path: &'a Path,
    archive: ArchiveReader<BufReader<File>>,
    members: Vec<Member>,
}

impl<'a> Reader<'a> {
    pub fn open(path: &'a Path, file: File) -> Result<Self, Fault> {
        let (source, password) = (BufReader::new(file), Password::empty());
        let archive = ArchiveReader::new_with_memory_limit(source, password, MAX_MEMORY_KILOBYTES);
        let mut archive = archive.map_err(|error| fault(path, &error))?;
        // More threads would hold whole blocks in memory.
        archive.set_thread_count(1);
        ensure_count(path, archive.archive().files.len())?;
        Ok(Self { path, members: archive.archive().files.iter().map(member).collect(), archive })
    }
}

impl Archive for Reader<'_> {
    fn members(&self) -> &[Member] {
        &self.members
    }

    fn ensure_readable(&mut self) -> Result<(), Fault> {
        let mut coders = self.archive.archive().blocks.iter().flat_map(|block| &block.coders);
        match coders.any(|coder| coder.encoder_method_id() == EncoderMethod::ID_AES256_SHA256) {
            true => Err(encrypted(self.path)),
            false => Ok(()),
        }
    }

    fn unpack(&mut self, visit: Visitor) -> Result<(), Fault> {
        let mut visited = Ok(());
        let unpacked = self.archive.for_each_entries(|entry, content| {
            visited = visit(&member(entry), content);
            if visited.is_ok() { Ok(true) } else { Err(Error::Other("stopped".into())) }
        });
        visited.and(unpacked.map_err(|error| fault(self.path, &error)))
    }
}

fn member(entry: &ArchiveEntry) -> Member {
    let attributes = if entry.has_windows_attributes { entry.windows_attributes } else { 0 };
    let mode = (attributes & HAS_MODE != 0).then_some(attributes >> 16);
    Member {
        name: entry.name.replace('\\', "/") + if entry.is_directory { "/" } else { "" },
        is_link: attributes & REPARSE_POINT != 0 || mode.is_some_and(|it| it & FILE_TYPE == LINK),
        bytes: entry.size,
        modified: entry.has_last_modified_date.then(|| entry.last_modified_date.into()),
        mode,
    }
}

fn fault(path: &Path, error: &Error) -> Fault {
    match error {
        Error::PasswordRequired => encrypted(path),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => encrypted(path),
        _ => unreadable(path, error),
    }
}

impl Packer for ArchiveWriter<Output<'_, '_>> {
    fn add(&mut self, member: &Member, content: &mut dyn Read) -> io::Result<()> {
        let mut entry = match member.name.strip_suffix('/') {
            Some(folder) => ArchiveEntry::new_directory(folder),
            None => ArchiveEntry::new_file(&member.name),
        };
        if let Some(date) = member.modified.and_then(|time| time.try_into().ok()) {
            (entry.has_last_modified_date, entry.last_modified_date) = (true, date);
        }
        if let Some(mode) = member.mode {
            (entry.has_windows_attributes, entry.windows_attributes) =
                (true, (mode << 16) | HAS_MODE);
        }
        let content = (member.bytes > 0).then_some(content);
        self.push_archive_entry(entry, content).map(drop).map_err(|error| match error {
            Error::Io(cause, _) => cause,
            other => io::Error::other(other.to_string()),
        })
    }

    fn close(self: Box<Self>) -> io::Result<()> {
        self.finish().map(drop)
    }
}
