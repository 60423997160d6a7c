//! What an archive holds, whatever its format.

use std::io::{Read, Seek};
use std::path::Path;
use std::time::SystemTime;

use tenon_engine::{Context, Fault, fault};
use tenon_messages::MessageArgument;

use super::{seven_zip, tar_file, zip_file};
use crate::help::Help;

pub const ENCODING_HELP: Help = (
    "Of the names inside, such as gbk or cp850. Detected if not given.",
    "压缩包里文件名的编码，例如 gbk 或 cp850。不填会自动识别。",
);

const MAX_ENTRIES: usize = 100_000;
/// Each reader stops at a member that outgrows its stated size, so stated sizes can be trusted.
const MAX_GIGABYTES: u64 = 20;

pub struct Member {
    /// With `/` between folders, and after a folder. It is not yet known to be safe as a path.
    pub name: String,
    pub is_link: bool,
    pub bytes: u64,
    pub modified: Option<SystemTime>,
    /// Its permissions, if it was packed on a system that has them.
    pub mode: Option<u32>,
}

impl Member {
    pub fn is_folder(&self) -> bool {
        self.name.ends_with('/')
    }

    /// One of the side files that macOS adds to an archive.
    pub fn is_litter(&self) -> bool {
        self.name.starts_with("__MACOSX/")
    }
}

/// Gets a member and its content.
pub type Visitor<'v> = &'v mut dyn FnMut(&Member, &mut dyn Read) -> Result<(), Fault>;

pub trait Archive {
    fn members(&self) -> &[Member];

    /// Fails at a password or an unknown compression, if that shows before unpacking.
    fn ensure_readable(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    /// Visits the members in the order that suits the format.
    fn unpack(&mut self, visit: Visitor) -> Result<(), Fault>;
}

/// The content tells the format, whatever the name says.
pub fn open<'a>(
    context: &'a Context,
    path: &'a Path,
    encoding: Option<&str>,
) -> Result<Box<dyn Archive + 'a>, Fault> {
    const TAR_MARK: std::ops::Range<usize> = 257..262;
    let (mut file, mut start) = (context.files.open(path)?, Vec::new());
    let looked = (&file).take(TAR_MARK.end as u64).read_to_end(&mut start);
    looked.and_then(|_| file.rewind()).map_err(|error| Fault::io(path, &error))?;
    let is_gzip = start.starts_with(b"\x1f\x8b");
    let is_tar = start.get(TAR_MARK) == Some(&b"ustar"[..]) && !start.starts_with(b"PK\x03\x04");
    Ok(if start.starts_with(b"7z\xbc\xaf\x27\x1c") {
        Box::new(seven_zip::Reader::open(path, file)?)
    } else if is_gzip || is_tar {
        Box::new(tar_file::Reader::open(context, path, file, is_gzip, encoding)?)
    } else {
        Box::new(zip_file::Reader::open(context, path, file, encoding)?)
    })
}

pub fn ensure_count(path: &Path, entries: usize) -> Result<(), Fault> {
    if entries > MAX_ENTRIES {
        return Err(fault!("zip.too_large.over_limit", path = path.display(), limit = MAX_ENTRIES));
    }
    Ok(())
}

pub fn ensure_size(path: &Path, bytes: u64) -> Result<(), Fault> {
    if bytes > MAX_GIGABYTES * 1_000_000_000 {
        let name = path.display();
        return Err(fault!("zip.too_large.unpacked", name, limit = MAX_GIGABYTES));
    }
    Ok(())
}

pub fn total_bytes(members: &[Member]) -> u64 {
    let wanted = members.iter().filter(|member| !member.is_litter());
    wanted.map(|member| member.bytes).fold(0, u64::saturating_add)
}

pub fn encrypted(path: &Path) -> Fault {
    fault!("zip.encrypted", path = path.display())
}

pub fn unreadable(path: &Path, error: &dyn MessageArgument) -> Fault {
    fault!("zip.unreadable", path = path.display(), error = error.to_label())
}
