//! Hands a run or a preview to the engine, and passes on its progress.

use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indexmap::IndexMap;
use tenon_engine::{Effects, Files, Kept, Progress, Report, run_keeping};
use tenon_store::RunId;
use tokio_util::sync::CancellationToken;

use crate::grants::Prepared;
use crate::outputs::Newest;
use crate::{App, AppError, Event};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// A run that is announced in events.
pub(crate) struct Announced {
    pub run: RunId,
    /// Who will look at its values, which are therefore kept.
    pub watcher: Option<String>,
}

impl App {
    /// Unless it is `announced`, nobody hears of it.
    pub(crate) async fn execute(
        &self,
        announced: Option<Announced>,
        Prepared { workflow, inputs, called, grant, checkpoint, handled, .. }: Prepared,
        files: Files,
        cancel: &CancellationToken,
    ) -> Result<Report, AppError> {
        let run = announced.as_ref().map(|announced| announced.run);
        let is_watched = announced.as_ref().is_some_and(|it| it.watcher.is_some());
        if is_watched {
            self.newest_run.set(None);
        }
        if let Some(Announced { run, watcher }) = announced {
            self.emit(Event::RunStarted { run, watcher });
        }
        let latest = Arc::new(Latest::default());
        let (registry, cancel, noted) = (self.registry.clone(), cancel.clone(), latest.clone());
        let mut work = pin!(self.hosting(called, move |host| {
            let effects = Effects::new(files, host, grant).retrying(checkpoint).after(handled);
            let note = |it| noted.note(it);
            let mut kept = is_watched.then(Kept::default);
            let report =
                run_keeping(&workflow, &registry, inputs, effects, &cancel, &note, kept.as_mut());
            (kept.map(|kept| Arc::new(Newest::new(workflow, &report, kept))), report)
        }));
        loop {
            let ended = tokio::time::timeout(PROGRESS_INTERVAL, &mut work).await;
            if let Some(run) = run {
                latest.take().for_each(|progress| self.emit(Event::RunProgress { run, progress }));
            }
            if let Ok(ended) = ended {
                let (newest, report) = ended?;
                if is_watched {
                    self.newest_run.set(run.zip(newest));
                }
                return Ok(report);
            }
        }
    }
}

/// Each step's newest progress, so that a fast loop doesn't flood the listener.
#[derive(Default)]
struct Latest(Mutex<IndexMap<String, Progress>>);

impl Latest {
    fn note(&self, progress: Progress) {
        let mut steps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        steps.insert(progress.step.clone(), progress);
    }

    fn take(&self) -> impl Iterator<Item = Progress> {
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)).into_values()
    }
}
