//! The journal's format: a header with its version, then one JSON object a line.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::{Fault, fault};

pub(super) const LOG: &str = "log.jsonl";
pub(super) const VERSION: u32 = 2;

/// `kept` is the name of a file in the journal's `kept` folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "entry", rename_all = "snake_case")]
pub(super) enum LogEntry {
    Header {
        version: u32,
    },
    Draft {
        path: StoredPath,
    },
    MakeFolder {
        path: StoredPath,
    },
    /// A file was written. `versions` lists the contents that the run wrote, of which the last may
    /// not have reached the disk.
    Put {
        path: StoredPath,
        kept: Option<u64>,
        versions: Vec<Digest>,
    },
    /// The run overwrote its own file. The earlier content isn't kept.
    PutAgain {
        path: StoredPath,
        version: Digest,
    },
    /// `before` describes the file before the bytes `added` were appended.
    Append {
        path: StoredPath,
        before: SizeAndDate,
        added: Digest,
    },
    Move {
        from: StoredPath,
        to: StoredPath,
        stamp: SizeAndDate,
    },
    Remove {
        path: StoredPath,
        kept: u64,
    },
    RemoveFolder {
        path: StoredPath,
        mode: Option<u32>,
    },
    RemoveLink {
        path: StoredPath,
        target: StoredPath,
    },
    /// It went to the system's trash, and the journal keeps no copy.
    Trash {
        path: StoredPath,
        time: SystemTime,
        identity: u64,
    },
    /// The change on the previous line was not made after all.
    Withdrawn,
    UndoBegan,
    /// The change on that line has been undone.
    Undone {
        line: usize,
    },
}

/// A path, which needn't be Unicode.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum StoredPath {
    Text(PathBuf),
    Raw(OsString),
}

impl From<&Path> for StoredPath {
    fn from(path: &Path) -> Self {
        if path.to_str().is_some() { Self::Text(path.into()) } else { Self::Raw(path.into()) }
    }
}

impl std::ops::Deref for StoredPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        match self {
            Self::Text(path) => path,
            Self::Raw(path) => path.as_ref(),
        }
    }
}

/// A hash of a file's content. It detects an edit even if the size and the date stay the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Digest {
    pub bytes: u64,
    crc: u32,
}

impl Digest {
    pub fn of(path: &Path) -> io::Result<Self> {
        Self::read(BufReader::with_capacity(1 << 16, File::open(path)?))
    }

    pub fn read(mut file: impl BufRead) -> io::Result<Self> {
        let (mut bytes, mut crc) = (0, crc32fast::Hasher::new());
        loop {
            let piece = file.fill_buf()?;
            let length = piece.len();
            if length == 0 {
                return Ok(Self { bytes, crc: crc.finalize() });
            }
            crc.update(piece);
            bytes += length as u64;
            file.consume(length);
        }
    }
}

/// A cheap check for moves. A move shouldn't have to read the file, and undoing it loses no data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SizeAndDate {
    pub bytes: u64,
    /// In seconds and nanoseconds from 1970, either way.
    modified: Option<(u64, u32)>,
}

impl SizeAndDate {
    pub fn of(facts: &Metadata) -> Self {
        let since_1970 = |date: SystemTime| {
            let time = date.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_else(|e| e.duration());
            (time.as_secs(), time.subsec_nanos())
        };
        Self { bytes: facts.len(), modified: facts.modified().ok().map(since_1970) }
    }

    pub fn modified(&self) -> Option<SystemTime> {
        let (seconds, nanoseconds) = self.modified?;
        SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanoseconds))
    }
}

impl LogEntry {
    /// The line break is written first, so that a truncated line can't corrupt the next one.
    pub fn append_to(&self, mut log: &File) -> io::Result<()> {
        let mut line = vec![b'\n'];
        serde_json::to_writer(&mut line, self)?;
        log.write_all(&line)
    }
}

pub(super) struct Log {
    /// One for each line. `None` for a truncated line.
    pub entries: Vec<Option<LogEntry>>,
}

impl Log {
    pub fn read(folder: &Path) -> Result<Option<Self>, Fault> {
        let path = folder.join(LOG);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|error| Fault::io(&path, &error))?,
        };
        let lines = bytes.split(|&byte| byte == b'\n');
        let entries: Vec<_> = lines.map(|line| serde_json::from_slice(line).ok()).collect();
        if matches!(entries.iter().flatten().next(), Some(LogEntry::Header { version }) if *version > VERSION)
        {
            return Err(fault!("undo.newer"));
        }
        Ok(Some(Self { entries }))
    }

    /// The changes that haven't been taken back, by line.
    pub fn open_changes(&self) -> BTreeMap<usize, LogEntry> {
        let (mut changes, mut last_put) = (BTreeMap::new(), HashMap::<&Path, usize>::new());
        for (line, entry) in self.entries.iter().enumerate() {
            match entry {
                None
                | Some(LogEntry::Header { .. } | LogEntry::Draft { .. } | LogEntry::UndoBegan) => {}
                Some(LogEntry::Undone { line }) => drop(changes.remove(line)),
                Some(LogEntry::Withdrawn) => drop(changes.pop_last()),
                Some(LogEntry::PutAgain { path, version }) => {
                    let put = last_put.get(&**path).and_then(|line| changes.get_mut(line));
                    if let Some(LogEntry::Put { versions, .. }) = put {
                        versions.push(*version);
                    }
                }
                Some(change) => {
                    if let LogEntry::Put { path, .. } = change {
                        last_put.insert(path, line);
                    }
                    changes.insert(line, change.clone());
                }
            }
        }
        changes
    }

    pub fn remove_drafts(&self) {
        for entry in self.entries.iter().flatten() {
            if let LogEntry::Draft { path } = entry {
                fs::remove_file(&**path).ok();
            }
        }
    }
}
