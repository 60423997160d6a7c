//! Workflows that start by themselves, once the user has armed them.

mod arm;
mod folder;
mod mail;
mod serving;
mod task;

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_engine::triggers::{Timetable, Webhook};
use tenon_engine::{Fault, Journals, Registry};
use tenon_messages::Translation;
use tenon_store::{ArmedTrigger, DefinitionId, RunSummary, Store};
use tenon_workflow::{Label, Problem, Problems, Trigger, Workflow};
use ts_rs::TS;

pub use self::arm::Armed;
use crate::app_error;
use crate::error::AppError;
use crate::events::Events;
use crate::grants::Grants;
use crate::history::History;
use crate::mailboxes::Mailboxes;
use crate::resources::Resources;
use crate::runs::Runs;
use crate::settings::SavedSettings;
use crate::workflows::{Source, Workflows};

#[derive(Debug, Clone, Serialize, TS)]
pub struct TriggerView {
    pub id: DefinitionId,
    pub name: String,
    /// The one that is armed, or else the latest.
    pub version: u32,
    /// If it is higher than `version`, arming again takes it up.
    pub latest_version: u32,
    pub trigger: Trigger,
    /// When it runs, such as "every weekday at 08:30".
    pub words: Label,
    pub armed: Option<ArmedState>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ArmedState {
    pub folder: PathBuf,
    pub inputs: Json,
    /// For a schedule. In the past if it has a run to catch up on.
    pub next_time: Option<String>,
    /// For a webhook.
    pub url: Option<String>,
    /// The last run that the trigger started, once it has ended.
    pub last_run: Option<RunSummary>,
    /// Why it can't fire, or why its last run failed or was refused.
    pub problem: Option<AppError>,
    /// Whether the window or `tenon serve` is there to start it.
    pub is_served: bool,
}

pub struct Triggers {
    store: Store,
    registry: Arc<Registry>,
    journals: Journals,
    events: Events,
    settings: Arc<SavedSettings>,
    mailboxes: Arc<Mailboxes>,
    workflows: Arc<Workflows>,
    grants: Arc<Grants>,
    history: Arc<History>,
    runs: Arc<Runs>,
    /// Locked by the process that serves the triggers.
    lock_file: PathBuf,
}

impl Triggers {
    pub(crate) fn new(
        resources: &Resources,
        settings: &Arc<SavedSettings>,
        mailboxes: &Arc<Mailboxes>,
        workflows: &Arc<Workflows>,
        grants: &Arc<Grants>,
        history: &Arc<History>,
        runs: &Arc<Runs>,
    ) -> Self {
        Self {
            store: resources.store.clone(),
            registry: resources.registry.clone(),
            journals: resources.journals.clone(),
            events: resources.events.clone(),
            settings: settings.clone(),
            mailboxes: mailboxes.clone(),
            workflows: workflows.clone(),
            grants: grants.clone(),
            history: history.clone(),
            runs: runs.clone(),
            lock_file: resources.environment.home.join("serving.lock"),
        }
    }

    pub async fn list(&self) -> Result<Vec<TriggerView>, AppError> {
        let mut views = Vec::new();
        for definition in self.store.definitions().await? {
            match self.get(definition.id).await {
                Ok(view) => views.extend(view),
                Err(error) if error.code.starts_with("store.") => return Err(error),
                // One canvas that can't be read must not hide the others.
                Err(error) => {
                    tracing::warn!(%error, id = %definition.id, "a workflow is not listed")
                }
            }
        }
        Ok(views)
    }

    pub async fn get(&self, id: DefinitionId) -> Result<Option<TriggerView>, AppError> {
        let latest = self.store.definition(id, None).await?;
        let armed = self.store.armed_trigger(id).await?;
        let version = armed.as_ref().map_or(latest.version, |armed| armed.version);
        let source = Source::Definition { id, version: Some(version) };
        let Some(trigger) = self.workflows.load(source).await?.workflow.trigger else {
            return Ok(None);
        };
        let armed = match armed {
            Some(armed) => Some(self.armed_state(armed, &trigger).await?),
            None => None,
        };
        let (name, latest_version) = (latest.name, latest.version);
        let words = trigger.words(&*self.registry);
        Ok(Some(TriggerView { id, name, version, latest_version, trigger, words, armed }))
    }

    pub async fn any_armed(&self) -> Result<bool, AppError> {
        Ok(!self.store.armed_triggers().await?.is_empty())
    }

    pub(crate) async fn is_armed(&self, id: DefinitionId) -> Result<bool, AppError> {
        Ok(self.store.armed_trigger(id).await?.is_some())
    }

    async fn armed_state(
        &self,
        armed: ArmedTrigger,
        trigger: &Trigger,
    ) -> Result<ArmedState, AppError> {
        let next_time = match trigger {
            Trigger::Schedule(schedule) => {
                Timetable::new(schedule).map_err(unusable)?.next_after(time(&armed.served_until)?)
            }
            Trigger::Folder(_) | Trigger::Mail(_) | Trigger::Webhook {} => None,
        };
        let last_run = match armed.last_run {
            Some(run) => Some(self.history.get(run).await?.summary),
            None => None,
        };
        Ok(ArmedState {
            folder: armed.folder,
            inputs: armed.inputs,
            next_time: next_time.map(|time| time.to_string()),
            url: armed.port.map(Webhook::url),
            last_run,
            problem: armed.obstacle.or(armed.failure).as_ref().map(stored_error).transpose()?,
            is_served: self.is_served(),
        })
    }
}

fn trigger_of(workflow: &Workflow) -> Result<&Trigger, AppError> {
    workflow.trigger.as_ref().ok_or_else(|| app_error!("trigger.none", name = workflow.name))
}

fn unusable(problem: Problem) -> AppError {
    AppError::new("trigger.unusable", problem.message(), problem.hint())
}

fn time(stored: &str) -> Result<Timestamp, AppError> {
    stored.parse().map_err(AppError::internal)
}

fn stored_error(stored: &Json) -> Result<AppError, AppError> {
    #[derive(Deserialize)]
    struct Stored {
        code: String,
        message: String,
        hint: String,
        zh: Option<Box<Translation>>,
        problems: Vec<Problem>,
    }

    let Stored { code, message, hint, zh, problems } =
        Stored::deserialize(stored).map_err(AppError::internal)?;
    Ok(AppError::from(Fault { code, message, hint, zh }).with_problems(Problems(problems)))
}
