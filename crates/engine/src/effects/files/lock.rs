//! Keeps Tenon's threads and processes from changing one folder at the same moment.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use tenon_platform::disk::open_folder_lock;

use crate::Fault;
use crate::effects::EffectGate;

/// The lock is polled, since a blocking wait could not be cancelled.
const RETRY: Duration = Duration::from_millis(1);

/// The system's advisory lock, which ends with its process. Other programs ignore it.
#[derive(Default)]
pub(crate) struct FolderLock(Vec<File>);

impl FolderLock {
    /// Locks the folders of `files`, in an order that all processes share.
    pub fn around(files: &[&Path], gate: &EffectGate) -> Result<Self, Fault> {
        let mut folders = BTreeMap::new();
        for folder in files.iter().filter_map(|file| file.parent()) {
            let (identity, handle) =
                open_folder_lock(folder).map_err(|error| Fault::io(folder, &error))?;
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
        // Closing isn't enough, since a child process that another thread just forked may share the
        // handle.
        self.0.iter().for_each(|handle| drop(handle.unlock()));
    }
}
