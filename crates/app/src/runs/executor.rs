//! Hands a run or a preview to the engine, and passes on its progress.

use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indexmap::IndexMap;
use tenon_engine::{
    CalledWorkflows, Effects, Files, KeptValues, Overlay, Progress, Registry, RunReport,
    run_keeping,
};
use tenon_mcp::{Servers, Sessions};
use tenon_store::RunId;
use tokio_util::sync::CancellationToken;

use super::host::RunHost;
use crate::error::AppError;
use crate::events::{Event, Events};
use crate::grants::PreparedRun;
use crate::jobs::blocking;
use crate::mailboxes::Mailboxes;
use crate::models::Models;
use crate::outputs::{NewestRun, RunValues};
use crate::resources::Resources;
use crate::secrets::Secrets;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// A run that is announced in events.
pub(super) struct Announced {
    pub run: RunId,
    /// Who will look at its values, which are therefore kept.
    pub watcher: Option<String>,
}

pub(crate) struct Executor {
    pub(super) registry: Arc<Registry>,
    events: Events,
    secrets: Arc<Secrets>,
    mailboxes: Arc<Mailboxes>,
    models: Arc<Models>,
    mcp: Servers,
    pub(super) newest_run: NewestRun,
}

impl Executor {
    pub(crate) fn new(
        resources: &Resources,
        secrets: &Arc<Secrets>,
        mailboxes: &Arc<Mailboxes>,
        models: &Arc<Models>,
        mcp: &Servers,
    ) -> Self {
        Self {
            registry: resources.registry.clone(),
            events: resources.events.clone(),
            secrets: secrets.clone(),
            mailboxes: mailboxes.clone(),
            models: models.clone(),
            mcp: mcp.clone(),
            newest_run: NewestRun::default(),
        }
    }

    /// A run that isn't `announced` emits no events.
    pub(super) async fn execute(
        &self,
        announced: Option<Announced>,
        PreparedRun { workflow, inputs, called, grant, checkpoint, handled, .. }: PreparedRun,
        files: Files,
        cancel: &CancellationToken,
    ) -> Result<RunReport, AppError> {
        let run = announced.as_ref().map(|announced| announced.run);
        let is_watched = announced.as_ref().is_some_and(|it| it.watcher.is_some());
        if is_watched {
            self.newest_run.set(None);
        }
        if let Some(Announced { run, watcher }) = announced {
            self.events.emit(Event::RunStarted { run, watcher });
        }
        let latest = Arc::new(LatestProgress::default());
        let (registry, cancel, noted) = (self.registry.clone(), cancel.clone(), latest.clone());
        let host = Arc::new(self.host(called));
        let lent = host.clone();
        let mut work = pin!(blocking(move || {
            let effects = Effects::new(files, lent, grant).retrying(checkpoint).after(handled);
            let note = |it| noted.note(it);
            let mut kept = is_watched.then(KeptValues::default);
            let report =
                run_keeping(&workflow, &registry, inputs, effects, &cancel, &note, kept.as_mut());
            Ok((kept.map(|kept| Arc::new(RunValues::new(workflow, &report, kept))), report))
        }));
        loop {
            let ended = tokio::time::timeout(PROGRESS_INTERVAL, &mut work).await;
            if let Some(run) = run {
                latest
                    .take()
                    .for_each(|progress| self.events.emit(Event::RunProgress { run, progress }));
            }
            if let Ok(ended) = ended {
                host.mcp_sessions.close().await;
                let (newest, report) = ended?;
                if is_watched {
                    self.newest_run.set(run.zip(newest));
                }
                return Ok(report);
            }
        }
    }

    /// A preview in which any step that would send something fails. It emits no events.
    pub(super) async fn preview_offline(
        &self,
        prepared: PreparedRun,
        overlay: Arc<Overlay>,
        cancel: &CancellationToken,
    ) -> Result<RunReport, AppError> {
        let files = Files::previewed(&prepared.folder, overlay);
        let offline = PreparedRun { grant: prepared.grant.clone().offline(), ..prepared };
        self.execute(None, offline, files, cancel).await
    }

    fn host(&self, called: Arc<CalledWorkflows>) -> RunHost {
        RunHost {
            secrets: self.secrets.clone(),
            mailboxes: self.mailboxes.clone(),
            models: self.models.clone(),
            mcp_sessions: Sessions::new(self.mcp.clone()),
            called,
        }
    }
}

/// Each step's newest progress, so that a fast loop doesn't flood the listener.
#[derive(Default)]
struct LatestProgress(Mutex<IndexMap<String, Progress>>);

impl LatestProgress {
    fn note(&self, progress: Progress) {
        let mut steps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        steps.insert(progress.step.clone(), progress);
    }

    fn take(&self) -> impl Iterator<Item = Progress> {
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)).into_values()
    }
}
