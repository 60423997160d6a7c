//! Serves a watched folder.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use jiff::Timestamp;
use serde_json::{Value as Json, json};
use tenon_engine::triggers::{Arrivals, FileStamp, FolderWatch, Listing, SETTLING_TIME};
use tenon_engine::{WrittenFiles, path_text};
use tenon_inspect::Reader;
use tenon_store::{KnownFile, RunId};
use tenon_workflow::{NEW_FILE, WatchedFolder, Workflow};

use super::task::{TICK, TriggerTask};
use super::time;
use crate::error::AppError;
use crate::inputs::RunInputs;
use crate::jobs::blocking;

/// For a drive that tells of no changes.
const POLL_INTERVAL: Duration = Duration::from_secs(10);
/// How many runs are searched for files that the workflow itself wrote or restored.
const LATEST_RUNS: usize = 1_000;

struct FolderState<'w> {
    watched: &'w WatchedFolder,
    folder: Arc<FolderWatch>,
    arrivals: Arrivals,
    /// Otherwise the workflow runs once for the files that settle together.
    takes_one_file: bool,
}

impl TriggerTask<'_> {
    pub(super) async fn watch_folder(
        &mut self,
        watched: &WatchedFolder,
        workflow: &Workflow,
    ) -> Result<(), AppError> {
        let mut folder = FolderWatch::new(&self.armed.folder, watched.folder.as_ref())?;
        folder.listen();
        let known = self.triggers.store.known_files(self.armed.definition_id).await?.into_iter();
        let known = known.map(|(name, bytes, modified)| (name, FileStamp { bytes, modified }));
        let mut state = FolderState {
            watched,
            folder: Arc::new(folder),
            arrivals: Arrivals::new(known.collect()),
            takes_one_file: workflow.inputs.iter().any(|input| input.name == NEW_FILE),
        };
        let mut is_busy = self.scan(&mut state).await?;
        self.report_ready().await?;
        let mut scanned = Instant::now();
        while self.pause(TICK).await {
            if state.folder.take_changed() || is_busy || scanned.elapsed() > POLL_INTERVAL {
                is_busy = self.scan(&mut state).await?;
                scanned = Instant::now();
            }
        }
        Ok(())
    }

    /// Fires for the files that have settled, and says whether others have yet to.
    async fn scan(&mut self, state: &mut FolderState<'_>) -> Result<bool, AppError> {
        let folder = state.folder.clone();
        let listing = blocking(move || Ok(folder.list()?)).await?;
        let settled = state.arrivals.settled(&listing, Instant::now());
        // A change is journalled before it is made, so nothing listed above is missed here.
        if self.note_own_files(state, None).await? && !settled.is_empty() {
            self.fire_for(state, settled, &listing).await?;
        }
        let unsaved = state.unsaved();
        if !unsaved.is_empty() {
            self.save(&unsaved).await?;
        }
        Ok(state.arrivals.is_waiting())
    }

    async fn fire_for(
        &mut self,
        state: &mut FolderState<'_>,
        mut settled: Vec<String>,
        listing: &Listing,
    ) -> Result<(), AppError> {
        let reader = Reader::new(self.triggers.registry.clone(), &self.armed.folder);
        let watched = state.watched.clone();
        let wanted = blocking(move || wanted_names(&reader, &watched)).await?;
        let folder = state.folder.clone();
        let unfinished = blocking(move || Ok(folder.being_written())).await?;
        // A run that takes the whole folder would take an unfinished file too.
        let all_wait = !state.takes_one_file && !unfinished.is_disjoint(&wanted);
        for name in settled.extract_if(.., |name| all_wait || unfinished.contains(name.as_str())) {
            state.arrivals.postpone(&name);
        }
        let batch = if state.takes_one_file { 1 } else { settled.len().max(1) };
        for names in settled.chunks(batch) {
            let mut new = None;
            for name in names {
                // An earlier run may have taken the file away, or written it.
                let stamp = listing[name];
                if state.folder.stamp(name) == Some(stamp) && !state.arrivals.knows(name, stamp) {
                    state.arrivals.note(name, stamp);
                    new = new.or(wanted.get(name));
                }
            }
            let Some(name) = new else { continue };
            let input =
                state.takes_one_file.then(|| (NEW_FILE.to_owned(), new_file(state.watched, name)));
            let before = self.armed.last_run;
            if self.fire(RunInputs::from_iter(input), &state.unsaved()).await?.is_none() {
                return Ok(());
            }
            let run = self.armed.last_run.filter(|run| Some(*run) != before);
            if !self.note_own_files(state, run).await? {
                break;
            }
        }
        Ok(())
    }

    /// Notes what any run of this workflow, or its undoing, has put in the folder since the last
    /// time. `false` while one is still at it. A file's date is too coarse to tell two quick runs
    /// apart, so the one that has just ended is named.
    async fn note_own_files(
        &mut self,
        state: &mut FolderState<'_>,
        just_ended: Option<RunId>,
    ) -> Result<bool, AppError> {
        let runs = self.triggers.store.runs_of(self.armed.definition_id, LATEST_RUNS).await?;
        let served = SystemTime::try_from(time(&self.armed.served_until)?);
        let mut served = served.map_err(AppError::internal)?;
        let (journals, folder) = (self.triggers.journals.clone(), state.folder.clone());
        let found = blocking(move || {
            let mut own = Vec::new();
            for run in runs {
                let since = if Some(run) == just_ended { SystemTime::UNIX_EPOCH } else { served };
                let Some(WrittenFiles { paths, time }) = journals.traces(&run.to_string(), since)
                else {
                    continue;
                };
                let names: Vec<_> = paths.iter().filter_map(|path| folder.name_of(path)).collect();
                own.push((names, time, journals.is_alive(&run.to_string())));
            }
            Ok(own)
        });
        let found = found.await?;
        let is_quiet = found.iter().all(|(.., is_alive)| !is_alive);
        for (names, time, _) in found.into_iter().filter(|(.., is_alive)| !is_alive) {
            for name in names {
                let is_edited_since = |stamp: &FileStamp| {
                    (time + SETTLING_TIME..SystemTime::now()).contains(&stamp.time())
                };
                if let Some(stamp) = state.folder.stamp(&name).filter(|it| !is_edited_since(it)) {
                    state.arrivals.note(&name, stamp);
                }
            }
            served = if is_quiet { served.max(time) } else { served };
        }
        self.armed.served_until =
            Timestamp::try_from(served).map_err(AppError::internal)?.to_string();
        Ok(is_quiet)
    }
}

impl FolderState<'_> {
    fn unsaved(&mut self) -> Vec<KnownFile> {
        self.arrivals.take_unsaved().into_iter().map(known_file).collect()
    }
}

pub(super) fn known_file((name, stamp): (String, Option<FileStamp>)) -> KnownFile {
    (name, stamp.map(|FileStamp { bytes, modified }| (bytes, modified)))
}

/// As the workflow's own listing of the folder names it.
pub(super) fn new_file(watched: &WatchedFolder, name: &str) -> Json {
    json!(Path::new(&watched.folder).join(name))
}

/// The names of the files that have the trigger's kind and pattern. This blocks.
fn wanted_names(reader: &Reader, watched: &WatchedFolder) -> Result<HashSet<String>, AppError> {
    let files = reader.list_watched(watched)?;
    Ok(files.iter().filter_map(|path| Some(path_text(path.file_name()?).into_owned())).collect())
}
