use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::writers::Unclosed;
use super::{FileStamp, Listing};
use crate::effects::{real_path, resolve};
use crate::{Fault, path_text, text_path};

/// A watched folder. The system's events only prompt a new listing, since they can get lost and
/// network drives send none.
pub struct FolderWatch {
    real: PathBuf,
    changed: Arc<AtomicBool>,
    unclosed: Arc<Mutex<Unclosed>>,
    events: Option<RecommendedWatcher>,
}

impl FolderWatch {
    /// A relative `folder` is resolved against `base`.
    pub fn new(base: &Path, folder: &Path) -> Result<Self, Fault> {
        let real = real_path(&resolve(base, folder));
        let real = real.and_then(|real| fs::read_dir(&real).map(|_| real));
        let real = real.map_err(|error| Fault::io(folder, &error))?;
        Ok(Self {
            real,
            changed: Arc::new(AtomicBool::new(true)),
            unclosed: Arc::default(),
            events: None,
        })
    }

    pub fn listen(&mut self) {
        let (changed, unclosed) = (self.changed.clone(), self.unclosed.clone());
        let hear = move |event: notify::Result<Event>| {
            // A close changes nothing.
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                changed.store(true, Ordering::Relaxed);
            }
            if let Ok(event) = event {
                unclosed.lock().unwrap_or_else(PoisonError::into_inner).hear(event);
            }
        };
        let kinds =
            Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let events = RecommendedWatcher::new(hear, kinds).and_then(|mut events| {
            events.watch(&self.real, RecursiveMode::NonRecursive).map(|()| events)
        });
        self.events =
            events.inspect_err(|error| tracing::warn!(%error, "a folder gives no events")).ok();
    }

    /// Whether something has happened in the folder since the last call.
    pub fn take_changed(&self) -> bool {
        self.changed.swap(false, Ordering::Relaxed)
    }

    /// The names of the files that a program is still writing. This blocks.
    pub fn being_written(&self) -> HashSet<String> {
        let unclosed = self.unclosed.lock().unwrap_or_else(PoisonError::into_inner).files();
        let files = tenon_platform::open_for_writing(&self.real).into_iter().chain(unclosed);
        files.filter_map(|file| self.name_of(&file)).collect()
    }

    /// Lists the files, without folders and links. This blocks.
    pub fn list(&self) -> Result<Listing, Fault> {
        let failed = |error| Fault::io(&self.real, &error);
        let mut listing = Listing::new();
        for entry in fs::read_dir(&self.real).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let stamp = entry.metadata().ok().as_ref().and_then(stamp);
            listing.extend(stamp.map(|stamp| (path_text(&entry.file_name()).into_owned(), stamp)));
        }
        Ok(listing)
    }

    pub fn stamp(&self, name: &str) -> Option<FileStamp> {
        stamp(&fs::symlink_metadata(self.real.join(text_path(name))).ok()?)
    }

    /// The name of the file at a real path, if it lies in this folder.
    pub fn name_of(&self, real: &Path) -> Option<String> {
        let name = real.file_name().filter(|_| real.parent() == Some(&self.real))?;
        Some(path_text(name).into())
    }
}

fn stamp(facts: &Metadata) -> Option<FileStamp> {
    let since_1970 = facts.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let modified = since_1970.unwrap_or_default().as_nanos().try_into().unwrap_or(i64::MAX);
    facts.is_file().then_some(FileStamp { bytes: facts.len().try_into().ok()?, modified })
}
