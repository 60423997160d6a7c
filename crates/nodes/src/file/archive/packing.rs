//! Writes an archive in the format that its name asks for.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tenon_engine::{Context, Fault, FileEntry, fault, path_text, split_extension};

use super::contents::Member;
use crate::destination::name_of;

pub type Output<'o, 'f> = &'o mut BufWriter<&'f File>;

pub trait Packer {
    fn add(&mut self, member: &Member, content: &mut dyn Read) -> io::Result<()>;

    fn close(self: Box<Self>) -> io::Result<()>;
}

#[derive(Clone, Copy)]
pub enum Format {
    Zip,
    SevenZip,
    Tar,
    TarGz,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match split_extension(&path_text(name_of(path)).to_lowercase()).1 {
            ".zip" => Some(Self::Zip),
            ".7z" => Some(Self::SevenZip),
            ".tar" => Some(Self::Tar),
            ".tar.gz" | ".tgz" => Some(Self::TarGz),
            _ => None,
        }
    }
}

/// `members` are by their path in the archive.
pub fn pack(
    context: &Context,
    members: &BTreeMap<PathBuf, FileEntry>,
    out: Output,
    path: &Path,
) -> Result<(), Fault> {
    let failed = |error: io::Error| Fault::io(path, &error);
    let mut packer: Box<dyn Packer> = match Format::of(path).unwrap_or(Format::Zip) {
        Format::Zip => Box::new(zip::ZipWriter::new(out)),
        Format::Tar => Box::new(tar::Builder::new(out)),
        Format::TarGz => Box::new(tar::Builder::new(GzEncoder::new(out, Compression::default()))),
        Format::SevenZip => {
            let writer = sevenz_rust2::ArchiveWriter::new(out);
            Box::new(writer.map_err(|error| failed(io::Error::other(error.to_string())))?)
        }
    };
    for (name, entry) in members {
        let parts: Option<Vec<_>> = name.iter().map(OsStr::to_str).collect();
        let name = parts
            .map(|parts| parts.join("/"))
            .ok_or_else(|| fault!("zip.bad_name", path = entry.path.display()))?;
        let mut member =
            Member { name, is_link: false, bytes: 0, modified: entry.modified, mode: None };
        if entry.is_folder {
            member.name.push('/');
            packer.add(&member, &mut io::empty()).map_err(failed)?;
            continue;
        }
        let source = context.files.open(&entry.path)?;
        let facts = source.metadata().map_err(|error| Fault::io(&entry.path, &error))?;
        member.bytes = facts.len();
        member.mode = tenon_platform::permissions::mode(&facts);
        let mut content = Stoppable { context, source: &source, path: &entry.path };
        packer.add(&member, &mut content).map_err(failed)?;
    }
    packer.close().map_err(failed)
}

/// A file for a library to read. It ends when the run is stopped, and its errors name it.
pub struct Stoppable<'a> {
    pub context: &'a Context<'a>,
    pub source: &'a File,
    pub path: &'a Path,
}

impl Read for Stoppable<'_> {
    fn read(&mut self, piece: &mut [u8]) -> io::Result<usize> {
        self.context.checkpoint().map_err(io::Error::other)?;
        let named = |error: io::Error| io::Error::new(error.kind(), Fault::io(self.path, &error));
        self.source.read(piece).map_err(named)
    }
}
