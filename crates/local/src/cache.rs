//! Saved prompt states, shared by every process that uses the folder.
//!
//! An entry is the file that llama.cpp wrote, then its CRC-32. Its modification time is its last use.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

pub const CAP_BYTES: u64 = 2_000_000_000;

const FORMAT: &str = "tenon prefix cache 1";
const SUFFIX: &str = ".prefix";
const CHECKSUM_BYTES: u64 = 4;

pub struct PrefixCache {
    folder: PathBuf,
    cap_bytes: u64,
    identity: String,
}

impl PrefixCache {
    /// `identity` covers everything that a state depends on, apart from the tokens.
    pub fn new(folder: impl Into<PathBuf>, cap_bytes: u64, identity: impl Into<String>) -> Self {
        Self { folder: folder.into(), cap_bytes, identity: identity.into() }
    }

    /// Marks an entry as used. False if there is none.
    pub fn touch(&self, tokens: &[i32]) -> bool {
        let file = File::options().write(true).open(self.path(tokens));
        file.and_then(|file| file.set_modified(SystemTime::now())).is_ok()
    }

    /// Passes an intact entry to `read`. One that is damaged, or that `read` refuses, is dropped.
    pub fn load(&self, tokens: &[i32], read: impl FnOnce(&Path) -> bool) -> bool {
        if !self.touch(tokens) {
            return false;
        }
        let path = self.path(tokens);
        let loaded = is_intact(&path).unwrap_or(false) && read(&path);
        if !loaded {
            fs::remove_file(path).ok();
        }
        loaded
    }

    /// Has `write` fill a new file, which appears whole or not at all, and evicts down to the cap.
    pub fn save(
        &self,
        tokens: &[i32],
        write: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        // With the suffix, a draft that a killed process leaves is evicted like any entry.
        let draft = tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.folder)?;
        let draft = draft.into_temp_path();
        write(&draft)?;
        let mut file = File::options().read(true).append(true).open(&draft)?;
        if file.metadata()?.len() + CHECKSUM_BYTES > self.cap_bytes {
            return Ok(());
        }
        let checksum = checksum(&file)?;
        file.write_all(&checksum)?;
        file.set_modified(SystemTime::now())?;
        drop(file);
        draft.persist(self.path(tokens))?;
        self.evict()
    }

    fn evict(&self) -> io::Result<()> {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            let ours = entry.file_name().to_str()?.ends_with(SUFFIX);
            ours.then_some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut entries: Vec<_> =
            fs::read_dir(&self.folder)?.flatten().filter_map(describe).collect();
        entries.sort();
        let mut total = 0;
        for (_, bytes, path) in entries.into_iter().rev() {
            total += bytes;
            if total > self.cap_bytes {
                // Another process may have evicted it first.
                fs::remove_file(path).ok();
            }
        }
        Ok(())
    }

    fn path(&self, tokens: &[i32]) -> PathBuf {
        let key = Sha256::digest(format!("{FORMAT}\n{}\n{tokens:?}", self.identity));
        self.folder.join(format!("{key:x}{SUFFIX}"))
    }
}

/// An id for a model's file, which changes when the file does.
pub fn file_identity(path: &Path) -> io::Result<String> {
    let metadata = path.metadata()?;
    Ok(format!("{:?} {} {:?}", path.canonicalize()?, metadata.len(), metadata.modified()?))
}

fn is_intact(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let body = file.metadata()?.len().saturating_sub(CHECKSUM_BYTES);
    let actual = checksum((&file).take(body))?;
    let mut stored = [0; CHECKSUM_BYTES as usize];
    file.read_exact(&mut stored)?;
    Ok(actual == stored)
}

fn checksum(mut input: impl Read) -> io::Result<[u8; CHECKSUM_BYTES as usize]> {
    let mut hasher = crc32fast::Hasher::new();
    let mut buffer = vec![0; 1 << 18];
    while let read @ 1.. = input.read(&mut buffer)? {
        hasher.update(&buffer[..read]);
    }
    Ok(hasher.finalize().to_le_bytes())
}
