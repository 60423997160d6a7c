//! Conversations with the builder, and the workflows that they become.

mod learning;
mod naming;
mod record;
mod revising;
mod trying;
mod turn;
mod versions;

use std::path::PathBuf;
use std::sync::Arc;

use tenon_builder::coding::CodingRole;
use tenon_builder::{Card, Move};
use tenon_engine::Registry;
use tenon_store::{ConversationId, ConversationSummary, Store};
use tenon_workflow::Diagram;

use self::record::Record;
pub(crate) use self::turn::BuilderParts;
pub use self::turn::{TurnEnd, TurnOutcome};
use crate::app_error;
use crate::catalog::NodeSummary;
use crate::error::AppError;
use crate::events::{Event, Events};
use crate::history::History;
use crate::jobs::{Job, Jobs};
use crate::paths::existing_folder;
use crate::resources::Resources;
use crate::secrets::Secrets;
use crate::traces::Traces;
use crate::views::{ConversationView, Runnable};
use crate::workflows::Workflows;

const LISTED: u32 = 500;

pub struct Conversations {
    store: Store,
    registry: Arc<Registry>,
    events: Events,
    secrets: Arc<Secrets>,
    workflows: Arc<Workflows>,
    history: Arc<History>,
    traces: Arc<Traces>,
    builder: BuilderParts,
    default_folder: PathBuf,
    turns: Jobs<ConversationId>,
}

impl Conversations {
    pub(crate) fn new(
        resources: &Resources,
        secrets: &Arc<Secrets>,
        workflows: &Arc<Workflows>,
        history: &Arc<History>,
        traces: &Arc<Traces>,
        builder: BuilderParts,
    ) -> Self {
        Self {
            store: resources.store.clone(),
            registry: resources.registry.clone(),
            events: resources.events.clone(),
            secrets: secrets.clone(),
            workflows: workflows.clone(),
            history: history.clone(),
            traces: traces.clone(),
            builder,
            default_folder: resources.environment.default_folder.clone(),
            turns: Jobs::new(),
        }
    }

    pub async fn list(&self) -> Result<Vec<ConversationSummary>, AppError> {
        Ok(self.store.conversations(LISTED).await?)
    }

    pub async fn create(&self, folder: Option<PathBuf>) -> Result<ConversationView, AppError> {
        let folder = existing_folder(folder.as_ref().unwrap_or(&self.default_folder))?;
        let record = Record::of(self.store.create_conversation("", &folder).await?)?;
        Ok(self.view(&record, false))
    }

    pub async fn get(&self, id: ConversationId) -> Result<ConversationView, AppError> {
        let mut record = self.load(id).await?;
        // The program may have ended between the last confirmation and the registering.
        let is_behind = self.newer_version(&record).await?.is_some();
        let mut has_followed = false;
        if (is_behind || record.awaits_registering(&*self.registry))
            && let Some(_job) = self.turns.start(id)
        {
            record = self.load(id).await?;
            match self.synchronize(&mut record).await {
                Ok(followed) => {
                    has_followed = followed;
                    self.save(&mut record).await?;
                }
                // It must still open, so that the user can go back and change it.
                Err(error) => tracing::warn!(code = error.code, "not in step with its workflow"),
            }
        }
        // With values carried over, the cards hold a workflow that has never been tried.
        if has_followed
            && !record.session.is_finished()
            && let Ok(tried) = Box::pin(self.turn(id, Move::Recheck, false)).await
        {
            return Ok(tried.conversation);
        }
        Ok(self.view(&record, self.turns.has(&id)))
    }

    pub async fn set_folder(
        &self,
        id: ConversationId,
        folder: PathBuf,
    ) -> Result<ConversationView, AppError> {
        let job = self.claim(id)?;
        let mut record = self.load(id).await?;
        record.row.folder = existing_folder(&folder)?;
        record.session.forget_trial();
        self.save(&mut record).await?;
        drop(job);
        if record.session.requirement().is_none() {
            return Ok(self.announce(&record, false));
        }
        Ok(self.turn(id, Move::Recheck, false).await?.conversation)
    }

    pub async fn alternatives(
        &self,
        id: ConversationId,
        step: String,
    ) -> Result<Vec<NodeSummary>, AppError> {
        let session = self.load(id).await?.session;
        let forms = session.alternatives(&step, &*self.registry, self.builder.catalog.index())?;
        Ok(forms.into_iter().map(NodeSummary::of).collect())
    }

    pub async fn delete(&self, id: ConversationId) -> Result<(), AppError> {
        let _job = self.claim(id)?;
        Ok(self.store.delete_conversation(id).await?)
    }

    /// The builder's SubAgents, each of which can have a model of its own.
    pub(crate) fn subagents(&self) -> Vec<Card> {
        self.builder
            .subagents
            .cards()
            .into_iter()
            .chain(CodingRole::ALL.map(|role| role.card()))
            .collect()
    }

    pub(crate) fn cancel_all(&self) {
        self.turns.cancel_all();
    }

    pub(crate) async fn ended(&self) {
        self.turns.ended().await;
    }

    fn claim(&self, id: ConversationId) -> Result<Job<'_, ConversationId>, AppError> {
        self.turns.start(id).ok_or_else(|| app_error!("conversation.busy.builder"))
    }

    async fn load(&self, id: ConversationId) -> Result<Record, AppError> {
        Record::of(self.store.conversation(id).await?)
    }

    async fn save(&self, record: &mut Record) -> Result<(), AppError> {
        record.update_row().map_err(AppError::internal)?;
        record.row.title = self.conversation_title(record).await?;
        Ok(self.store.save_conversation(&record.row).await?)
    }

    fn announce(&self, record: &Record, busy: bool) -> ConversationView {
        let view = self.view(record, busy);
        self.events.emit(Event::Conversation { view: Box::new(view.clone()) });
        view
    }

    fn view(&self, record: &Record, busy: bool) -> ConversationView {
        let Record { row, session, registered, .. } = record;
        let definition = registered.and_then(|registered| {
            let inputs = session.workflow(&*self.registry).ok()?.run_inputs(&*self.registry);
            Some(Runnable { id: registered.id, version: registered.version, inputs })
        });
        ConversationView {
            id: row.id,
            title: session.title(),
            folder: row.folder.clone(),
            session: session.without_history(),
            can_undo: session.can_undo(),
            can_redo: session.can_redo(),
            busy,
            diagram: Diagram::lay_out(&session.figures(&*self.registry)),
            controls: session.controls(&*self.registry),
            definition,
        }
    }
}
