//! Lists the files that a run or its undo wrote, so that a watched folder doesn't take them for new
//! ones. This works even for a run that was killed.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use super::Journals;
use super::entry::{LOG, Log, LogEntry};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WrittenFiles {
    /// Real paths.
    pub paths: Vec<PathBuf>,
    /// When the last change began.
    pub time: SystemTime,
}

impl Journals {
    /// `None` if the run has changed nothing after `since`.
    pub fn traces(&self, run: &str, since: SystemTime) -> Option<WrittenFiles> {
        let folder = self.root.join(run);
        let time = fs::metadata(folder.join(LOG)).ok()?.modified().ok().filter(|it| *it > since)?;
        let log = Log::read(&folder).ok()??;
        let open = log.open_changes();
        let put_in_place = |(line, entry): (usize, &Option<LogEntry>)| match (
            entry.as_ref()?,
            open.contains_key(&line),
        ) {
            (LogEntry::Append { path, .. }, _)
            | (LogEntry::Put { path, .. } | LogEntry::Move { to: path, .. }, true)
            | (
                LogEntry::Put { path, kept: Some(_), .. }
                | LogEntry::Move { from: path, .. }
                | LogEntry::Remove { path, .. }
                | LogEntry::Trash { path, .. },
                false,
            ) => Some(path.to_path_buf()),
            _ => None,
        };
        let mut paths: Vec<_> = log.entries.iter().enumerate().filter_map(put_in_place).collect();
        paths.dedup();
        Some(WrittenFiles { paths, time })
    }
}
