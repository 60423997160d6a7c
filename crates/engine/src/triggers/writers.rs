//! Which files of a folder some program still has open for writing, however long it pauses.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind};

/// A write that no close follows is forgotten after this, since an event can get lost.
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

/// The files that were written to and not closed since. Unlike `open_for_writing`, the system's
/// events also cover other users' programs, such as a file server.
#[derive(Default)]
pub(super) struct Unclosed(HashMap<PathBuf, Instant>);

impl Unclosed {
    pub fn hear(&mut self, event: Event) {
        match event.kind {
            // Only Linux reports when a file is closed.
            EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => {
                self.0.extend(event.paths.into_iter().map(|path| (path, Instant::now())));
            }
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Modify(ModifyKind::Name(_))
            | EventKind::Remove(_) => {
                for path in &event.paths {
                    self.0.remove(path);
                }
            }
            _ if event.need_rescan() => self.0.clear(),
            _ => {}
        }
    }

    pub fn files(&mut self) -> Vec<PathBuf> {
        self.0.retain(|_, written| written.elapsed() < LONGEST_PAUSE);
        self.0.keys().cloned().collect()
    }
}
