//! What an archive says that it holds.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use jiff::civil::DateTime;
use tenon_engine::{Fault, Files};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::content;
use crate::help::Help;

pub const ENCODING_HELP: Help = (
    "Of the names inside, such as gbk. Detected if not given.",
    "压缩包里文件名的编码，例如 gbk。不填会自动识别。",
);

const MAX_ENTRIES: usize = 100_000;

pub type Archive = ZipArchive<BufReader<File>>;

pub struct Member {
    pub index: usize,
    /// With `/` between folders. It is not yet known to be safe as a path.
    pub name: String,
    pub is_link: bool,
    pub bytes: u64,
    pub modified: Option<DateTime>,
}

impl Member {
    pub fn is_folder(&self) -> bool {
        self.name.ends_with('/')
    }
}

/// Opens an archive. The side files that macOS adds to one are passed over.
pub fn open(
    files: &Files,
    path: &Path,
    encoding: Option<&str>,
) -> Result<(Archive, Vec<Member>), Fault> {
    const UTF8_FLAG: u16 = 1 << 11;
    let failed = |error| unreadable(path, &error);
    let archive = ZipArchive::new(BufReader::new(files.open(path)?)).map_err(failed)?;
    if archive.len() > MAX_ENTRIES {
        let message = format!("\"{}\" is over the limit of {MAX_ENTRIES} files", path.display());
        return Err(Fault::new("zip.too_large", message, "Split it into smaller archives."));
    }
    let entries = (0..archive.len()).map(|index| archive.by_index_data(index));
    let entries = entries.collect::<Result<Vec<_>, _>>().map_err(failed)?;
    let is_marked: Vec<_> = entries.iter().map(|e| e.flags().as_u16() & UTF8_FLAG != 0).collect();

    // Windows writes names in the local encoding, which shows better in all of them than in one.
    let unmarked = entries.iter().zip(&is_marked).filter(|(_, is_marked)| !**is_marked);
    let unmarked: Vec<_> = unmarked.map(|(entry, _)| entry.name_raw()).collect();
    if unmarked.iter().any(|name| name.contains(&b'\n')) {
        return Err(failed(ZipError::InvalidArchive("a name has a line break".into())));
    }
    let unmarked = unmarked.join(&b'\n');
    let decoded = content::decode(&unmarked, encoding, path)?;
    let mut decoded = decoded.split('\n');

    let mut members = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let name = if is_marked[index] {
            String::from_utf8_lossy(entry.name_raw())
        } else {
            decoded.next().unwrap_or_default().into()
        };
        members.push(Member {
            index,
            name: name.replace('\\', "/"),
            is_link: entry.is_symlink(),
            bytes: entry.size(),
            modified: entry.last_modified().and_then(civil),
        });
    }
    members.retain(|member| !member.name.starts_with("__MACOSX/"));
    drop(entries);
    Ok((archive, members))
}

fn civil(time: zip::DateTime) -> Option<DateTime> {
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(u8::cast_signed);
    DateTime::new(time.year().cast_signed(), month, day, hour, minute, second, 0).ok()
}

pub fn unreadable(path: &Path, error: &ZipError) -> Fault {
    if let ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) = error {
        let message = format!("\"{}\" is protected by a password", path.display());
        return Fault::new("zip.encrypted", message, "Unpack it with an archive program.");
    }
    let message = format!("\"{}\" can't be read as a zip file: {error}", path.display());
    let hint = "Check that it is complete. RAR and 7z files need an archive program.";
    Fault::new("zip.unreadable", message, hint)
}
