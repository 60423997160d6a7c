//! The zip format.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::time::SystemTime;

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use tenon_engine::{Context, Fault};
use tenon_messages::msg;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipArchive, ZipWriter};

use super::contents::{Archive, Member, Visitor, encrypted, ensure_count, unreadable};
use super::names;
use super::packing::{Output, Packer};

pub struct Reader<'a> {
    path: &'a Path,
    archive: ZipArchive<BufReader<File>>,
    members: Vec<Member>,
}

impl<'a> Reader<'a> {
    pub fn open(
        context: &Context,
        path: &'a Path,
        file: File,
        encoding: Option<&str>,
    ) -> Result<Self, Fault> {
        const UTF8_FLAG: u16 = 1 << 11;
        let failed = |error| fault(path, &error);
        let archive = ZipArchive::new(BufReader::new(file)).map_err(failed)?;
        ensure_count(path, archive.len())?;
        // The library would give only one of them.
        if archive.has_duplicate_names() {
            return Err(unreadable(path, &msg!("zip.repeated_name")));
        }
        let entries = (0..archive.len()).map(|index| archive.by_index_data(index));
        let entries = entries.collect::<Result<Vec<_>, _>>().map_err(failed)?;
        let is_marked: Vec<_> =
            entries.iter().map(|entry| entry.flags().as_u16() & UTF8_FLAG != 0).collect();

        // Windows writes names in the local encoding, which shows better in all of them than in one.
        let unmarked = entries.iter().zip(&is_marked).filter(|(_, is_marked)| !**is_marked);
        let unmarked: Vec<_> = unmarked.map(|(entry, _)| entry.name_raw()).collect();
        if unmarked.iter().any(|name| name.contains(&b'\n')) {
            return Err(unreadable(path, &msg!("zip.name_line_break")));
        }
        let mut decoded = names::decode(context, path, &unmarked, encoding)?.into_iter();

        let mut members = Vec::new();
        for (entry, is_marked) in entries.into_iter().zip(is_marked) {
            let name = if is_marked {
                String::from_utf8_lossy(entry.name_raw())
            } else {
                decoded.next().unwrap_or_default().into()
            };
            members.push(Member {
                name: name.replace('\\', "/"),
                is_link: entry.is_symlink(),
                bytes: entry.size(),
                modified: entry.last_modified().and_then(system_time),
                mode: entry.unix_mode().filter(|_| entry.system() == System::Unix),
            });
        }
        Ok(Self { path, archive, members })
    }
}

impl Archive for Reader<'_> {
    fn members(&self) -> &[Member] {
        &self.members
    }

    fn ensure_readable(&mut self) -> Result<(), Fault> {
        self.unpack(&mut |_, _| Ok(()))
    }

    fn unpack(&mut self, visit: Visitor) -> Result<(), Fault> {
        for (index, member) in self.members.iter().enumerate() {
            let mut content = self.archive.by_index(index).map_err(|e| fault(self.path, &e))?;
            visit(member, &mut content)?;
        }
        Ok(())
    }
}

fn fault(path: &Path, error: &ZipError) -> Fault {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => encrypted(path),
        _ => unreadable(path, error),
    }
}

impl Packer for ZipWriter<Output<'_, '_>> {
    fn add(&mut self, member: &Member, content: &mut dyn Read) -> io::Result<()> {
        // Well under the 4 GB from which a member needs the larger header, as compressing may add some.
        const LARGE: u64 = 1 << 31;
        let mut options = SimpleFileOptions::default()
            .last_modified_time(member.modified.and_then(local_time).unwrap_or_default());
        if member.is_folder() {
            return Ok(self.add_directory(member.name.as_str(), options)?);
        }
        if let Some(mode) = member.mode {
            options = options.unix_permissions(mode);
        }
        let options = options.compression_method(CompressionMethod::Deflated);
        self.start_file(member.name.as_str(), options.large_file(member.bytes > LARGE))?;
        io::copy(&mut BufReader::with_capacity(64 << 10, content), self).map(drop)
    }

    fn close(self: Box<Self>) -> io::Result<()> {
        Ok(self.finish().map(drop)?)
    }
}

fn system_time(time: zip::DateTime) -> Option<SystemTime> {
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(u8::cast_signed);
    let local =
        DateTime::new(time.year().cast_signed(), month, day, hour, minute, second, 0).ok()?;
    TimeZone::system().to_timestamp(local).ok()?.try_into().ok()
}

fn local_time(time: SystemTime) -> Option<zip::DateTime> {
    let time = ZonedDateTime::try_from(time).ok()?;
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()]
            .map(i8::cast_unsigned);
    let year = time.year().cast_unsigned();
    zip::DateTime::from_date_and_time(year, month, day, hour, minute, second).ok()
}
