//! Hands a run or a preview to the engine, and passes on its progress.

use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indexmap::IndexMap;
use tenon_engine::{Effects, Files, Progress, Report};
use tenon_store::RunId;
use tokio_util::sync::CancellationToken;

use crate::grants::Prepared;
use crate::{App, AppError, Event};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

impl App {
    /// Without a `run` id, nobody hears of it.
    pub(crate) async fn execute(
        &self,
        run: Option<RunId>,
        Prepared { workflow, inputs, called, grant, .. }: Prepared,
        files: Files,
        cancel: &CancellationToken,
    ) -> Result<Report, AppError> {
        run.inspect(|&run| self.emit(Event::RunStarted { run }));
        let latest = Arc::new(Latest::default());
        let (registry, cancel, noted) = (self.registry.clone(), cancel.clone(), latest.clone());
        let mut work = pin!(self.hosting(called, move |host| {
            let (effects, note) = (Effects::new(files, host, grant), |it| noted.note(it));
            tenon_engine::run(&workflow, &registry, inputs, effects, &cancel, &note)
        }));
        loop {
            let ended = tokio::time::timeout(PROGRESS_INTERVAL, &mut work).await;
            if let Some(run) = run {
                latest.take().for_each(|progress| self.emit(Event::RunProgress { run, progress }));
            }
            if let Ok(report) = ended {
                return report;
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
