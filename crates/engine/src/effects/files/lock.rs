//! Keeps Tenon's threads and processes from changing one folder at the same moment.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use crate::Fault;
use crate::effects::Gate;

/// A lock is tried again and again, since a wait for it could not be cancelled.
const RETRY: Duration = Duration::from_millis(1);

/// The system's advisory lock, which ends with its process. Other programs ignore it.
#[derive(Default)]
pub(crate) struct FolderLock(Vec<File>);

impl FolderLock {
    /// Locks the folders of `files`, in an order that all processes share.
    pub fn around(files: &[&Path], gate: &Gate) -> Result<Self, Fault> {
        let mut folders = BTreeMap::new();
        for folder in files.iter().filter_map(|file| file.parent()) {
            let (identity, handle) = open(folder).map_err(|error| Fault::io(folder, &error))?;
            folders.insert(identity, (folder, handle));
        }
        let mut held = Self::default();
        for (folder, handle) in folders.into_values() {
            while let Err(error) = handle.try_lock() {
                if let TryLockError::Error(error) = error {
                    return Err(Fault::io(folder, &error));
                }
                gate.check()?;
                std::thread::sleep(RETRY);
            }
            held.0.push(handle);
        }
        Ok(held)
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // Closing wouldn't do while another thread's new child process still shares the handle.
        self.0.iter().for_each(|handle| drop(handle.unlock()));
    }
}

#[cfg(unix)]
fn open(folder: &Path) -> io::Result<((u64, u64), File)> {
    use std::os::unix::fs::MetadataExt;
    let handle = File::open(folder)?;
    let facts = handle.metadata()?;
    Ok(((facts.dev(), facts.ino()), handle))
}

/// Windows locks no folders, so one of 256 empty files stands in.
#[cfg(not(unix))]
fn open(folder: &Path) -> io::Result<(u8, File)> {
    let number = crc32fast::hash(folder.as_os_str().as_encoded_bytes()) as u8;
    let path = std::env::temp_dir().join(format!("tenon-{number}.lock"));
    Ok((number, File::options().create(true).write(true).truncate(false).open(path)?))
}
