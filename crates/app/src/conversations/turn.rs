//! One turn of the lead: saved as it goes, and ended early by the user or by a missing model.

use std::collections::HashMap;
use std::error::Error;
use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use serde::Serialize;
use tenon_agent::AgentError;
use tenon_builder::{
    BuildError, Lead, Models as AgentModels, Move, Notice, RecipeIndex, Session, SessionSaver,
    SubAgents,
};
use tenon_inspect::FolderWorkspace;
use tenon_llm::{Delta, Model, ModelError, Profile, Reply, Request, Usage};
use tenon_store::ConversationId;
use tokio::sync::Mutex;
use ts_rs::TS;

use super::Conversations;
use super::record::Record;
use super::trying::TrialRunner;
use crate::app_error;
use crate::catalog::NodeCatalog;
use crate::error::AppError;
use crate::events::Event;
use crate::facts::Facts;
use crate::models::Models;
use crate::runs::Runs;
use crate::sandbox::NodeSandbox;
use crate::skills::SkillFolder;
use crate::views::ConversationView;

static RECIPES: LazyLock<RecipeIndex> = LazyLock::new(RecipeIndex::default);

#[derive(Debug, Clone, Serialize, TS)]
pub struct TurnOutcome {
    pub conversation: ConversationView,
    pub end: TurnEnd,
    pub usage: Usage,
}

/// Unless it is `done`, the work stays pending, and the move `resume` takes it up again.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TurnEnd {
    /// At a gate, at a question, or finished.
    Done,
    Cancelled,
    /// The move is saved, and the model that it needs isn't ready. Not in the transcript.
    NeedsModel {
        error: AppError,
    },
    /// Also in the transcript.
    Failed {
        error: AppError,
    },
}

/// What the lead works with in a turn.
pub(crate) struct BuilderParts {
    pub subagents: SubAgents,
    pub models: Arc<Models>,
    pub catalog: Arc<NodeCatalog>,
    pub facts: Arc<Facts>,
    pub skills: Arc<SkillFolder>,
    /// For trials.
    pub runs: Arc<Runs>,
}

impl Conversations {
    #[tracing::instrument(skip(self, played))]
    pub async fn turn(
        &self,
        id: ConversationId,
        played: Move,
        accept_all: bool,
    ) -> Result<TurnOutcome, AppError> {
        let job = self.claim(id)?;
        self.secrets.refuse_in(&played).await?;
        let mut record = self.load(id).await?;
        if self.newer_version(&record).await?.is_some() {
            let has_followed = self.synchronize(&mut record).await?;
            self.save(&mut record).await?;
            self.announce(&record, false);
            if has_followed && acts_on_shown_cards(&played) {
                return Err(app_error!("conversation.outdated"));
            }
        }
        let models = self.agents_models().await;
        let workspace = FolderWorkspace::new(&record.row.folder, self.registry.clone());
        let previewer = TrialRunner {
            workflows: &self.workflows,
            runs: &self.builder.runs,
            folder: record.row.folder.clone(),
        };
        let sandbox = NodeSandbox(self.registry.clone());
        let memory = self.builder.facts.recall(&record.row.folder).await?;
        let (skills, _) = self.builder.skills.load().await?;
        let learned = self.learned_recipes().await?;
        let (before, mut session) = (record.session.clone(), record.session.clone());
        let saver = Saver { conversations: self, record: Mutex::new(record) };
        let (trace, recording) =
            self.traces.start(move |activity| Event::Activity { conversation: id, activity });
        let lead = Lead {
            subagents: &self.builder.subagents,
            models: &models,
            catalog: &*self.registry,
            search: self.builder.catalog.index(),
            recipes: &RECIPES,
            learned: &learned,
            workspace: &workspace,
            saver: &saver,
            previewer: &previewer,
            sandbox: &sandbox,
            memory: &memory,
            providers: &[&skills],
        };
        let cancelled = async {
            job.cancel.cancelled().await;
            // A save that is under way ends first.
            drop(saver.record.lock().await);
        };
        let end = tokio::select! {
            // So that the move is played even if the cancellation is there already.
            biased;
            worked = Box::pin(lead.turn(&mut session, played, accept_all, &trace)) => end_of(worked),
            () = cancelled => TurnEnd::Cancelled,
        };
        self.traces.save(&trace, recording, None, session.request()).await;
        match end {
            TurnEnd::Failed { error } if session == before => return Err(error),
            TurnEnd::Cancelled if !session.is_finished() || session.pending().is_some() => {
                session.note(Notice::Cancelled);
            }
            _ => {}
        }

        let mut record = Record { session, ..saver.record.into_inner() };
        let registered = self.synchronize(&mut record).await;
        let saved = self.save(&mut record).await;
        drop(job);
        let conversation = self.announce(&record, false);
        let end = registered.and(saved).map_or_else(|error| TurnEnd::Failed { error }, |()| end);
        Ok(TurnOutcome { conversation, end, usage: trace.cost().usage })
    }

    pub async fn cancel_turn(&self, id: ConversationId) -> Result<(), AppError> {
        self.turns.cancel(&id);
        Ok(())
    }

    async fn agents_models(&self) -> AgentModels {
        let missing = |error| -> Arc<dyn Model> {
            let profile = Profile { name: "missing".to_owned(), ..Profile::default() };
            Arc::new(Unavailable { profile, error })
        };
        let choices = match self.builder.models.choices().await {
            Ok(choices) => choices,
            Err(error) => return AgentModels::all(missing(error)),
        };
        let mut by_agent = HashMap::new();
        for (agent, choice) in choices.agent_models {
            by_agent.insert(
                agent,
                self.builder.models.open(Some(&choice)).await.unwrap_or_else(missing),
            );
        }
        let default =
            self.builder.models.open(choices.model.as_ref()).await.unwrap_or_else(missing);
        AgentModels { default, by_agent }
    }
}

fn end_of(worked: Result<(), BuildError>) -> TurnEnd {
    match worked {
        Ok(()) => TurnEnd::Done,
        Err(BuildError::Agent(AgentError::Model(ModelError::NotReady { code, message, hint }))) => {
            TurnEnd::NeedsModel { error: AppError::new(&code, message, hint) }
        }
        Err(error) => TurnEnd::Failed { error: error.into() },
    }
}

/// Words and values apply to any version, but these would act on cards that the user hasn't seen.
fn acts_on_shown_cards(played: &Move) -> bool {
    matches!(played, Move::Confirm { .. } | Move::Undo | Move::Redo | Move::TakeOther)
}

struct Saver<'a> {
    conversations: &'a Conversations,
    record: Mutex<Record>,
}

#[async_trait]
impl SessionSaver for Saver<'_> {
    async fn keep(&self, session: &Session) -> Result<(), Box<dyn Error + Send + Sync>> {
        let mut record = self.record.lock().await;
        record.session = session.clone();
        self.conversations.save(&mut record).await?;
        self.conversations.announce(&record, true);
        Ok(())
    }
}

/// Takes the place of a model that isn't ready, and fails only if it is called. So a move
/// that needs no model works, and a request is saved before its model is downloaded.
struct Unavailable {
    profile: Profile,
    error: AppError,
}

#[async_trait]
impl Model for Unavailable {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    async fn complete(
        &self,
        _: &Request,
        _: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        let (message, hint) = (self.error.message(), self.error.hint());
        Err(ModelError::NotReady { code: self.error.code.clone(), message, hint })
    }
}
