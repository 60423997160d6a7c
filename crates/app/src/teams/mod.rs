//! Conversations with a team, and the shop that BitMall works on.

mod folder;
mod refunds;
mod resources;
mod review;
mod shop;
mod turn;
mod views;
mod workflows;

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_agent::clip;
use tenon_bitmall::{EXTENSION, Shop};
use tenon_store::{Chat, ChatId, TurnRecord};
use tenon_teams::{Team, TeamRegistry};

pub use self::views::{ChatTurn, ChatView, ImportOptions, RoleView, TeamList, TeamView};
use crate::workspace::existing_folder;
use crate::{App, AppError, app_error};

const LISTED: u32 = 500;
const TITLE_CHARACTERS: usize = 60;
const TURN_FORMAT: u64 = 1;

impl App {
    pub async fn teams(&self) -> Result<TeamList, AppError> {
        let (mut teams, mut problems) = (Vec::new(), Vec::new());
        let is_sample = Shop::new(&self.store).is_sample().await?;
        for team in self.team_registry().all() {
            match team {
                Ok(team) => teams.push(TeamView::of(team, is_sample)),
                Err(error) => problems.push(error.clone().into()),
            }
        }
        Ok(TeamList { teams, problems, folder: self.teams_folder() })
    }

    pub async fn chats(&self) -> Result<Vec<Chat>, AppError> {
        Ok(self.store.chats(LISTED).await?)
    }

    pub async fn create_chat(
        &self,
        team: String,
        customer: Option<String>,
        folder: Option<PathBuf>,
    ) -> Result<ChatView, AppError> {
        let team = self.team(&team)?;
        let folder = folder.as_deref().map(existing_folder).transpose()?;
        let default = Shop::new(&self.store).default_customer().await?;
        let customer = customer.as_deref().or(default).unwrap_or_default().trim();
        let chat = self.store.create_chat(&team.name, customer, folder.as_deref()).await?;
        Ok(ChatView { chat, turns: Vec::new(), busy: false, approval: None })
    }

    pub async fn chat(&self, id: ChatId) -> Result<ChatView, AppError> {
        let (chat, turns) = self.store.chat(id).await?;
        let turns = turns.iter().map(read_turn).collect::<Result<_, _>>()?;
        Ok(ChatView { chat, turns, busy: self.chats.has(&id), approval: self.approvals.of(id) })
    }

    pub async fn set_chat_folder(
        &self,
        id: ChatId,
        folder: Option<PathBuf>,
    ) -> Result<ChatView, AppError> {
        let folder = folder.as_deref().map(existing_folder).transpose()?;
        self.store.set_chat_folder(id, folder.as_deref()).await?;
        self.chat(id).await
    }

    pub async fn cancel_chat(&self, id: ChatId) -> Result<(), AppError> {
        self.chats.cancel(&id);
        Ok(())
    }

    pub async fn delete_chat(&self, id: ChatId) -> Result<(), AppError> {
        self.chats.cancel(&id);
        Ok(self.store.delete_chat(id).await?)
    }

    /// The files are read each time, so that an edit counts at once.
    fn team_registry(&self) -> TeamRegistry {
        TeamRegistry::load(&self.teams_folder(), &EXTENSION)
    }

    fn team(&self, name: &str) -> Result<Team, AppError> {
        Ok(self.team_registry().get(name)?)
    }

    fn teams_folder(&self) -> PathBuf {
        self.environment.home.join("teams")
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
