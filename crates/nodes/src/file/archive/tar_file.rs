//! The tar format, plain or in gzip. It has no index, so listing it reads all of it.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use tar::{Builder, Entry, EntryType, Header};
use tenon_engine::{Context, Fault};
use tenon_messages::{Label, msg};

use super::contents::{Archive, Member, Visitor, ensure_count, ensure_size, unreadable};
use super::names;
use super::packing::{Output, Packer, Stoppable};

/// What may lie between two members' contents. The library holds a long name in memory.
const MAX_HEADER_BYTES: u64 = 1 << 20;
const MAX_NAME_BYTES: usize = 4096;

pub struct Reader<'a> {
    stream: Stream<'a>,
    members: Vec<Member>,
}

struct Stream<'a> {
    context: &'a Context<'a>,
    path: &'a Path,
    file: File,
    is_gzip: bool,
}

impl<'a> Reader<'a> {
    pub fn open(
        context: &'a Context<'a>,
        path: &'a Path,
        file: File,
        is_gzip: bool,
        encoding: Option<&str>,
    ) -> Result<Self, Fault> {
        let stream = Stream { context, path, file, is_gzip };
        let (mut members, mut raw_names, mut bytes) = (Vec::new(), Vec::new(), 0_u64);
        stream.scan(&mut |entry| {
            let (header, mut name) = (entry.header(), entry.path_bytes().into_owned());
            let kind = header.entry_type();
            if name.len() > MAX_NAME_BYTES {
                return Err(unreadable(path, &msg!("zip.name_too_long")));
            }
            if kind.is_dir() && !name.ends_with(b"/") {
                name.push(b'/');
            }
            raw_names.push(name);
            let seconds = header.mtime().ok().map(Duration::from_secs);
            members.push(Member {
                name: String::new(),
                is_link: !(kind.is_dir() || kind.is_file() || kind.is_gnu_sparse()),
                bytes: entry.size(),
                modified: seconds.and_then(|time| SystemTime::UNIX_EPOCH.checked_add(time)),
                mode: header.mode().ok(),
            });
            bytes = bytes.saturating_add(entry.size());
            ensure_count(path, members.len()).and(ensure_size(path, bytes))
        })?;
        let raw_names: Vec<_> = raw_names.iter().map(Vec::as_slice).collect();
        let names = names::decode(context, path, &raw_names, encoding)?;
        members
            .iter_mut()
            .zip(names)
            .for_each(|(member, name)| member.name = name.replace('\\', "/"));
        Ok(Self { stream, members })
    }
}

impl Archive for Reader<'_> {
    fn members(&self) -> &[Member] {
        &self.members
    }

    fn unpack(&mut self, visit: Visitor) -> Result<(), Fault> {
        let mut members = self.members.iter();
        self.stream.scan(&mut |entry| match members.next() {
            Some(member) if member.bytes == entry.size() => visit(member, entry),
            _ => Err(unreadable(self.stream.path, &msg!("zip.changed_while_read"))),
        })
    }
}

type EntryVisitor<'v> = &'v mut dyn FnMut(&mut Entry<Metered>) -> Result<(), Fault>;

impl Stream<'_> {
    fn scan(&self, visit: EntryVisitor) -> Result<(), Fault> {
        let failed = |error: io::Error| {
            self.context
                .checkpoint()
                .err()
                .unwrap_or_else(|| unreadable(self.path, &Label::of_error(&error)))
        };
        (&self.file).rewind().map_err(failed)?;
        let packed = Stoppable { context: self.context, source: &self.file, path: self.path };
        let source: Box<dyn Read> = match self.is_gzip {
            true => Box::new(MultiGzDecoder::new(packed)),
            false => Box::new(BufReader::new(packed)),
        };
        let allowed = Cell::new(MAX_HEADER_BYTES);
        let mut archive = tar::Archive::new(Metered { source, allowed: &allowed });
        for entry in archive.entries().map_err(failed)? {
            let mut entry = entry.map_err(failed)?;
            if entry.header().entry_type() != EntryType::XGlobalHeader {
                allowed.set(entry.size().saturating_add(MAX_HEADER_BYTES));
                visit(&mut entry)?;
            }
        }
        // The checksum of gzip comes last.
        allowed.set(MAX_HEADER_BYTES);
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop).map_err(failed)
    }
}

/// Gives no more bytes than are `allowed`.
struct Metered<'a> {
    source: Box<dyn Read + 'a>,
    allowed: &'a Cell<u64>,
}

impl Read for Metered<'_> {
    fn read(&mut self, piece: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(piece)?;
        let left = self.allowed.get().checked_sub(length as u64);
        self.allowed.set(left.ok_or_else(|| io::Error::other(msg!("zip.header_too_long")))?);
        Ok(length)
    }
}

impl Packer for Builder<Output<'_, '_>> {
    fn add(&mut self, member: &Member, content: &mut dyn Read) -> io::Result<()> {
        append(self, member, content)
    }

    fn close(self: Box<Self>) -> io::Result<()> {
        self.into_inner().map(drop)
    }
}

impl Packer for Builder<GzEncoder<Output<'_, '_>>> {
    fn add(&mut self, member: &Member, content: &mut dyn Read) -> io::Result<()> {
        append(self, member, content)
    }

    fn close(self: Box<Self>) -> io::Result<()> {
        self.into_inner()?.finish().map(drop)
    }
}

fn append(to: &mut Builder<impl Write>, member: &Member, content: &mut dyn Read) -> io::Result<()> {
    let (kind, usual_mode) = match member.is_folder() {
        true => (EntryType::Directory, 0o755),
        false => (EntryType::Regular, 0o644),
    };
    let since_1970 = member.modified.and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(member.bytes);
    header.set_mode(member.mode.map_or(usual_mode, |mode| mode & 0o777));
    header.set_mtime(since_1970.unwrap_or_default().as_secs());
    header.set_uid(0);
    header.set_gid(0);
    // The header has promised a size, and any other would spoil all that follows.
    let mut promised = content.take(member.bytes);
    to.append_data(&mut header, &member.name, &mut promised)?;
    match promised.limit() {
        0 => Ok(()),
        _ => Err(io::Error::other(msg!("zip.file_shrank", name = member.name))),
    }
}
