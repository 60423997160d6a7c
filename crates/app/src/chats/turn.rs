//! One message to a team: its models and tools are gathered, and its answer is saved.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use tenon_agent::Trace;
use tenon_builder::coding::Declaration;
use tenon_llm::Model;
use tenon_store::ChatId;
use tenon_teams::{Exchange, Team, TeamKind, TeamReply, TeamTurn, research};

use super::refunds::TurnRefunds;
use super::resources::NodeResources;
use super::views::{ChatTurn, ChatView};
use super::{Chats, review};
use crate::app_error;
use crate::error::AppError;
use crate::events::Event;
use crate::sandbox::NodeSandbox;
use crate::settings::{EndpointChoice, ModelChoice};
use crate::shop::today;
use crate::teams::model_key;

/// A specialist's time limit, in multiples of the model's timeout, unless its role sets one.
const TIMEOUTS_PER_RUN: u32 = 2;

pub(super) type RoleModels = HashMap<String, Arc<dyn Model>>;

impl Chats {
    #[tracing::instrument(skip(self, message))]
    pub async fn send(&self, id: ChatId, message: String) -> Result<ChatTurn, AppError> {
        let message = message.trim();
        TeamTurn::check_message(message)?;
        self.secrets.refuse_in(&message).await?;
        let job = self.turns.start(id).ok_or_else(|| app_error!("conversation.busy.team"))?;
        let view = self.get(id).await?;
        let team = self.teams.get(&view.chat.team)?;
        let models = self.models_of(&team).await?;

        let (trace, recording) =
            self.traces.start(move |activity| Event::ChatActivity { chat: id, activity });
        let answer = Box::pin(self.answer(&team, &models, &view, message, &trace));
        let answered = job.cancel.run_until_cancelled(answer).await;
        self.traces.save(&trace, recording, Some(&team.name), message).await;
        let answered = answered.unwrap_or_else(|| Err(app_error!("chat.cancelled")));
        let (usage, trace) = (trace.cost().usage, trace.id().to_string());
        let turn = match answered {
            Ok((TeamReply { answer, route, tools }, declaration)) => {
                let message = message.to_owned();
                ChatTurn {
                    message,
                    answer,
                    route,
                    tools,
                    declaration,
                    usage,
                    trace,
                    unfinished: false,
                }
            }
            // A refund has saved the turn already, and its message must not be sent again.
            Err(error) => {
                let last = self.get(id).await.ok().and_then(|mut view| view.turns.pop());
                ChatTurn { usage, ..last.filter(|turn| turn.trace == trace).ok_or(error)? }
            }
        };
        self.store.save_chat_turn(&turn.record(id)).await?;
        Ok(turn)
    }

    async fn answer(
        &self,
        team: &Team,
        models: &RoleModels,
        ChatView { chat, turns, .. }: &ChatView,
        message: &str,
        trace: &Trace,
    ) -> Result<(TeamReply, Option<Declaration>), AppError> {
        let time = self.timeout.saturating_mul(TIMEOUTS_PER_RUN);
        if team.kind == TeamKind::Review {
            let sandbox = NodeSandbox(self.registry.clone());
            let reviewed = review::answer(models, &sandbox, turns, message, trace).await?;
            return Ok((reviewed.0, Some(reviewed.1)));
        }
        let folder = chat.folder.as_ref().map(PathBuf::from);
        let resources = NodeResources { registry: self.registry.clone(), folder: folder.clone() };
        let refunds = TurnRefunds::new(self, chat.id, message, trace);
        let mut tools = self.teams.workflow_tools(team, folder.as_deref()).await?;
        if team.uses(&research::TOOLS) {
            let searxng = self.searxng().await?;
            let searxng = searxng.map(|it| research::web_address(&it).ok_or_else(bad_searxng));
            let searxng = searxng.transpose()?;
            tools.extend(research::tools(&resources, folder.is_some(), searxng).await);
        }
        if team.uses(&tenon_bitmall::TOOLS) {
            let shop = self.shop.open().await?;
            tools.extend(shop.tools(&chat.customer, &refunds, today()).await?);
        }
        let exchange =
            |it: &ChatTurn| Exchange { said: it.message.clone(), answered: it.answer.clone() };
        let history: Vec<_> = turns.iter().map(exchange).collect();
        let on_state = |state: &tenon_teams::GraphState| {
            self.events.emit(Event::ChatState { chat: chat.id, state: state.clone() });
        };
        let turn = TeamTurn {
            team,
            models,
            tools: &tools,
            history: &history,
            message,
            time,
            check_facts: tenon_bitmall::check_facts,
            on_state: &on_state,
        };
        Ok((turn.answer(trace).await?, None))
    }

    /// For each role: the one in the settings, or the one that its file names, or the default.
    async fn models_of(&self, team: &Team) -> Result<RoleModels, AppError> {
        let (choices, mut models) = (self.models.choices().await?, RoleModels::new());
        // Making an endpoint asks the keychain, so roles with the same choice share one.
        let mut made: Vec<(Option<ModelChoice>, Arc<dyn Model>)> = Vec::new();
        for (name, role) in &team.roles {
            let named = role.model.clone().map(|model| match choices.model.clone() {
                Some(ModelChoice::Endpoint(endpoint)) => {
                    ModelChoice::Endpoint(EndpointChoice { model, ..endpoint })
                }
                _ => ModelChoice::Embedded { name: model },
            });
            let set = choices.agent_models.get(&model_key(team, name)).cloned();
            let choice = set.or(named).or_else(|| choices.model.clone());
            let model = match made.iter().position(|(known, _)| *known == choice) {
                Some(place) => made[place].1.clone(),
                None => self.models.open(choice.as_ref()).await?,
            };
            made.push((choice, model.clone()));
            models.insert(name.clone(), model);
        }
        Ok(models)
    }

    async fn searxng(&self) -> Result<Option<String>, AppError> {
        let address = match &self.searxng {
            Some(address) => Some(address.clone()),
            None => self.settings.get().await?.searxng,
        };
        Ok(address.filter(|address| !address.trim().is_empty()))
    }
}

fn bad_searxng() -> AppError {
    app_error!("chat.bad_searxng")
}
