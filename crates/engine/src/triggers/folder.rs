use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use notify_debouncer_full::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};

use super::{Listing, Stamp};
use crate::Fault;
use crate::effects::{real_path, resolve};

const DEBOUNCE: Duration = Duration::from_millis(250);

/// A folder to look into. The system's events only say when to look: they get lost, and a network
/// drive has none, so what counts is the listing.
pub struct FolderWatch {
    real: PathBuf,
    stirred: Arc<AtomicBool>,
    events: Option<Debouncer<RecommendedWatcher, RecommendedCache>>,
}

impl FolderWatch {
    /// `folder` is as a workflow that runs in `base` names it.
    pub fn new(base: &Path, folder: &Path) -> Result<Self, Fault> {
        let real = real_path(&resolve(base, folder));
        let real = real.and_then(|real| fs::read_dir(&real).map(|_| real));
        let real = real.map_err(|error| Fault::io(folder, &error))?;
        Ok(Self { real, stirred: Arc::new(AtomicBool::new(true)), events: None })
    }

    pub fn listen(&mut self) {
        let stirred = self.stirred.clone();
        let hear = move |events: DebounceEventResult| {
            // Listing the folder is an access itself.
            if !events.is_ok_and(|events| events.iter().all(|event| event.kind.is_access())) {
                stirred.store(true, Ordering::Relaxed);
            }
        };
        let events = new_debouncer(DEBOUNCE, None, hear).and_then(|mut events| {
            events.watch(&self.real, RecursiveMode::NonRecursive).map(|()| events)
        });
        self.events =
            events.inspect_err(|error| tracing::warn!(%error, "a folder gives no events")).ok();
    }

    /// Whether something has happened in the folder since the last call.
    pub fn take_stirred(&self) -> bool {
        self.stirred.swap(false, Ordering::Relaxed)
    }

    /// Passes over folders, links, and names that are not Unicode. This blocks.
    pub fn list(&self) -> Result<Listing, Fault> {
        let failed = |error| Fault::io(&self.real, &error);
        let mut listing = Listing::new();
        for entry in fs::read_dir(&self.real).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let stamp = entry.metadata().ok().as_ref().and_then(stamp);
            listing.extend(entry.file_name().into_string().ok().zip(stamp));
        }
        Ok(listing)
    }

    pub fn stamp(&self, name: &str) -> Option<Stamp> {
        stamp(&fs::symlink_metadata(self.real.join(name)).ok()?)
    }

    /// The name of the file at a real path, if it lies in this folder.
    pub fn name_of(&self, real: &Path) -> Option<String> {
        let name = real.file_name().filter(|_| real.parent() == Some(&self.real))?;
        name.to_str().map(str::to_owned)
    }
}

fn stamp(facts: &Metadata) -> Option<Stamp> {
    let since_1970 = facts.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let modified = since_1970.unwrap_or_default().as_nanos().try_into().unwrap_or(i64::MAX);
    facts.is_file().then_some(Stamp { bytes: facts.len().try_into().ok()?, modified })
}
