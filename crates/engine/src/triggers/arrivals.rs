//! Detects new files by comparing successive listings of a folder. It does no I/O.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, Instant, SystemTime};

/// How long a file must stay as it is before it counts as written.
pub const SETTLING_TIME: Duration = Duration::from_secs(3);

/// What browsers, office programs and copy tools call a file that they are still writing.
const UNFINISHED: [&str; 10] = [
    ".part",
    ".partial",
    ".crdownload",
    ".download",
    ".opdownload",
    ".filepart",
    ".aria2",
    ".!qb",
    ".tmp",
    "~",
];

/// A file's size and date, for detecting changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileStamp {
    pub bytes: i64,
    /// Nanoseconds since 1970.
    pub modified: i64,
}

impl FileStamp {
    pub fn time(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_nanos(self.modified.unsigned_abs())
    }
}

/// The files directly in a folder, by name.
pub type Listing = BTreeMap<String, FileStamp>;

#[derive(Debug, Default)]
pub struct Arrivals {
    /// The files that need no run.
    known: Listing,
    /// New or changed files, each with the time since which it has been unchanged.
    waiting: HashMap<String, (FileStamp, Instant)>,
    unsaved: BTreeSet<String>,
}

impl Arrivals {
    pub fn new(known: Listing) -> Self {
        Self { known, ..Self::default() }
    }

    /// The new and changed files that have stopped changing, oldest first. A file is returned on
    /// every call until it is passed to [`note`](Self::note).
    pub fn settled(&mut self, listing: &Listing, now: Instant) -> Vec<String> {
        let gone = self.known.extract_if(.., |name, _| !listing.contains_key(name));
        self.unsaved.extend(gone.map(|(name, _)| name));

        let before = std::mem::take(&mut self.waiting);
        let mut settled = Vec::new();
        for (name, stamp) in listing {
            if self.knows(name, *stamp) || !may_be_finished(name, stamp, listing) {
                continue;
            }
            let unchanged = before.get(name).filter(|(seen, _)| seen == stamp);
            let since = unchanged.map_or(now, |(_, since)| *since);
            self.waiting.insert(name.clone(), (*stamp, since));
            if now.duration_since(since) >= SETTLING_TIME {
                settled.push(name.clone());
            }
        }
        settled.sort_by_key(|name| listing[name].modified);
        settled
    }

    /// Marks this version of the file as needing no run, because it has had one or a run wrote it.
    pub fn note(&mut self, name: &str, stamp: FileStamp) {
        self.waiting.remove(name);
        self.known.insert(name.to_owned(), stamp);
        self.unsaved.insert(name.to_owned());
    }

    /// Restarts the wait for the file to stop changing.
    pub fn postpone(&mut self, name: &str) {
        if let Some((_, since)) = self.waiting.get_mut(name) {
            *since = Instant::now();
        }
    }

    pub fn knows(&self, name: &str, stamp: FileStamp) -> bool {
        self.known.get(name) == Some(&stamp)
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// How the known files have changed since the last call. `None` for one that is gone.
    pub fn take_unsaved(&mut self) -> Vec<(String, Option<FileStamp>)> {
        let names = std::mem::take(&mut self.unsaved).into_iter();
        names.map(|name| (name.clone(), self.known.get(&name).copied())).collect()
    }
}

/// False for a download in progress: an empty file, or one with a partial file beside it.
fn may_be_finished(name: &str, stamp: &FileStamp, listing: &Listing) -> bool {
    let lower = name.to_lowercase();
    let is_hidden = name.starts_with('.') || name.starts_with("~$");
    let is_partial = |end: &&str| {
        lower.ends_with(end) || (*end != "~" && listing.contains_key(&format!("{name}{end}")))
    };
    stamp.bytes > 0 && !is_hidden && !UNFINISHED.iter().any(is_partial)
}
