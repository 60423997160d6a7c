//! Conversations with a team.

mod refunds;
mod resources;
mod review;
mod turn;
mod views;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_agent::clip;
use tenon_bitmall::{Approvals, RefundDecision, Shop};
use tenon_engine::Registry;
use tenon_store::{Chat, ChatId, Store, TurnRecord};

pub use self::views::{ChatTurn, ChatView};
use crate::app_error;
use crate::error::AppError;
use crate::events::Events;
use crate::jobs::Jobs;
use crate::models::Models;
use crate::paths::existing_folder;
use crate::resources::Resources;
use crate::secrets::Secrets;
use crate::settings::SavedSettings;
use crate::shop::ShopService;
use crate::teams::Teams;
use crate::traces::Traces;

const LISTED: u32 = 500;
const TITLE_CHARACTERS: usize = 60;
const TURN_FORMAT: u64 = 1;

pub struct Chats {
    store: Store,
    registry: Arc<Registry>,
    events: Events,
    settings: Arc<SavedSettings>,
    secrets: Arc<Secrets>,
    models: Arc<Models>,
    traces: Arc<Traces>,
    teams: Arc<Teams>,
    shop: Arc<ShopService>,
    /// For one answer of a model.
    timeout: Duration,
    /// The environment's search engine, which overrides the settings'.
    searxng: Option<String>,
    turns: Jobs<ChatId>,
    approvals: Approvals,
}

impl Chats {
    pub(crate) fn new(
        resources: &Resources,
        settings: &Arc<SavedSettings>,
        secrets: &Arc<Secrets>,
        models: &Arc<Models>,
        traces: &Arc<Traces>,
        teams: &Arc<Teams>,
        shop: &Arc<ShopService>,
    ) -> Self {
        Self {
            store: resources.store.clone(),
            registry: resources.registry.clone(),
            events: resources.events.clone(),
            settings: settings.clone(),
            secrets: secrets.clone(),
            models: models.clone(),
            traces: traces.clone(),
            teams: teams.clone(),
            shop: shop.clone(),
            timeout: resources.environment.timeout,
            searxng: resources.environment.searxng.clone(),
            turns: Jobs::new(),
            approvals: Approvals::default(),
        }
    }

    pub async fn list(&self) -> Result<Vec<Chat>, AppError> {
        Ok(self.store.chats(LISTED).await?)
    }

    pub async fn create(
        &self,
        team: String,
        customer: Option<String>,
        folder: Option<PathBuf>,
    ) -> Result<ChatView, AppError> {
        let team = self.teams.get(&team)?;
        let folder = folder.as_deref().map(existing_folder).transpose()?;
        let default = Shop::new(&self.store).default_customer().await?;
        let customer = customer.as_deref().or(default).unwrap_or_default().trim();
        let chat = self.store.create_chat(&team.name, customer, folder.as_deref()).await?;
        Ok(ChatView { chat, turns: Vec::new(), busy: false, approval: None })
    }

    pub async fn get(&self, id: ChatId) -> Result<ChatView, AppError> {
        let (chat, turns) = self.store.chat(id).await?;
        let turns = turns.iter().map(read_turn).collect::<Result<_, _>>()?;
        Ok(ChatView { chat, turns, busy: self.turns.has(&id), approval: self.approvals.of(id) })
    }

    pub async fn set_folder(
        &self,
        id: ChatId,
        folder: Option<PathBuf>,
    ) -> Result<ChatView, AppError> {
        let folder = folder.as_deref().map(existing_folder).transpose()?;
        self.store.set_chat_folder(id, folder.as_deref()).await?;
        self.get(id).await
    }

    pub async fn cancel(&self, id: ChatId) -> Result<(), AppError> {
        self.turns.cancel(&id);
        Ok(())
    }

    pub async fn delete(&self, id: ChatId) -> Result<(), AppError> {
        self.turns.cancel(&id);
        Ok(self.store.delete_chat(id).await?)
    }

    pub async fn waiting(&self) -> Result<Vec<ChatId>, AppError> {
        Ok(self.approvals.waiting_chats())
    }

    pub async fn answer_approval(&self, id: u32, decision: RefundDecision) -> Result<(), AppError> {
        let is_answered = self.approvals.answer(id, decision);
        if is_answered { Ok(()) } else { Err(app_error!("chat.no_approval")) }
    }

    pub(crate) fn cancel_all(&self) {
        self.turns.cancel_all();
    }

    pub(crate) async fn ended(&self) {
        self.turns.ended().await;
    }
}

impl ChatTurn {
    fn record(&self, chat: ChatId) -> TurnRecord {
        TurnRecord {
            chat,
            trace: self.trace.clone(),
            title: clip(&self.message, TITLE_CHARACTERS),
            turn: json!({ "format": TURN_FORMAT, "turn": self }),
        }
    }
}

fn read_turn(stored: &Json) -> Result<ChatTurn, AppError> {
    if stored["format"].as_u64() > Some(TURN_FORMAT) {
        return Err(app_error!("chat.newer"));
    }
    ChatTurn::deserialize(&stored["turn"])
        .map_err(|cause| app_error!("chat.damaged", cause).caused_by(cause))
}
