//! Makes the services and connects them. Only a command that spans several of them is a method here.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use tenon_builder::{Card, LEAD, SubAgents};
use tenon_engine::Journals;
use tenon_mcp::Servers;
use tenon_store::{DefinitionId, Store};
use ts_rs::TS;

use crate::autostart::Autostart;
use crate::catalog::NodeCatalog;
use crate::chats::Chats;
use crate::conversations::{BuilderParts, Conversations};
use crate::drafts::Drafts;
use crate::environment::Environment;
use crate::error::AppError;
use crate::events::{Events, Listener};
use crate::facts::Facts;
use crate::grants::Grants;
use crate::history::History;
use crate::mailboxes::Mailboxes;
use crate::models::{Endpoints, ModelStatus, Models};
use crate::resources::Resources;
use crate::runs::{Executor, Runs};
use crate::samples::Samples;
use crate::secrets::{Keychain, Secrets};
use crate::settings::{SavedSettings, Settings, SettingsStore};
use crate::shop::ShopService;
use crate::skills::SkillFolder;
use crate::teams::Teams;
use crate::traces::Traces;
use crate::triggers::Triggers;
use crate::workflows::Workflows;

const CLOSING_TIME: Duration = Duration::from_secs(3);

/// What differs between the window, the command line and a test.
pub struct Host {
    pub environment: Environment,
    pub settings: Box<dyn SettingsStore>,
    pub keychain: Arc<dyn Keychain>,
    pub listener: Listener,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Status {
    pub model: ModelStatus,
    /// The lead's key in [`Settings::agent_models`](crate::Settings). A SubAgent's is its name.
    pub lead: &'static str,
    pub subagents: Vec<Card>,
    /// The folder of a new conversation.
    pub default_folder: PathBuf,
}

/// What stops working while a workflow is deleted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Dependents {
    /// The names of the workflows that call it.
    pub workflows: Vec<String>,
    /// The teams that have it as a tool.
    pub teams: Vec<String>,
    pub is_armed: bool,
}

/// The services. Their methods may be called at the same time.
pub struct App {
    pub settings: Arc<SavedSettings>,
    pub secrets: Arc<Secrets>,
    pub endpoints: Arc<Endpoints>,
    pub models: Arc<Models>,
    pub mailboxes: Arc<Mailboxes>,
    pub mcp: Servers,
    pub catalog: Arc<NodeCatalog>,
    pub facts: Arc<Facts>,
    pub skills: Arc<SkillFolder>,
    pub traces: Arc<Traces>,
    pub samples: Samples,
    pub autostart: Autostart,
    pub workflows: Arc<Workflows>,
    pub grants: Arc<Grants>,
    pub history: Arc<History>,
    pub runs: Arc<Runs>,
    pub drafts: Drafts,
    pub conversations: Conversations,
    pub triggers: Triggers,
    pub shop: Arc<ShopService>,
    pub teams: Arc<Teams>,
    pub chats: Chats,
    resources: Resources,
}

impl App {
    pub async fn open(host: Host) -> Result<Self, AppError> {
        let Host { environment, settings, keychain, listener } = host;
        let resources = Resources {
            store: Store::open(environment.database_file()).await?,
            registry: Arc::new(tenon_nodes::registry()),
            journals: Journals::new(environment.home.join("journal")),
            events: Events(listener),
            environment,
        };

        let settings = Arc::new(SavedSettings::new(settings));
        let secrets = Arc::new(Secrets::new(&resources, &settings, keychain));
        let endpoints = Arc::new(Endpoints::new(&resources, &secrets));
        let models = Arc::new(Models::new(&resources, &settings, &endpoints));
        let mailboxes = Arc::new(Mailboxes::new(&resources, &secrets));
        let mcp = Servers::new(resources.environment.home.clone());

        let workflows = Arc::new(Workflows::new(&resources, &secrets));
        let drafts = Drafts::new(&resources, &secrets, &workflows);
        let grants = Arc::new(Grants::new(&resources, &secrets, &models, &mailboxes, &workflows));
        let history = Arc::new(History::new(&resources));
        let executor = Executor::new(&resources, &secrets, &mailboxes, &models, &mcp);
        let runs =
            Arc::new(Runs::new(&resources, &secrets, &workflows, &grants, &history, executor));
        let triggers =
            Triggers::new(&resources, &settings, &mailboxes, &workflows, &grants, &history, &runs);

        let catalog = Arc::new(NodeCatalog::new(&resources));
        let facts = Arc::new(Facts::new(&resources, &secrets));
        let skills = Arc::new(SkillFolder::new(&resources));
        let traces = Arc::new(Traces::new(&resources));
        let builder = BuilderParts {
            subagents: SubAgents::default(),
            models: models.clone(),
            catalog: catalog.clone(),
            facts: facts.clone(),
            skills: skills.clone(),
            runs: runs.clone(),
        };
        let conversations =
            Conversations::new(&resources, &secrets, &workflows, &history, &traces, builder);

        let shop = Arc::new(ShopService::new(&resources));
        let teams = Arc::new(Teams::new(&resources, &workflows, &runs));
        let chats = Chats::new(&resources, &settings, &secrets, &models, &traces, &teams, &shop);

        Ok(Self {
            samples: Samples::new(&resources),
            autostart: Autostart::new(&resources),
            settings,
            secrets,
            endpoints,
            models,
            mailboxes,
            mcp,
            catalog,
            facts,
            skills,
            traces,
            workflows,
            grants,
            history,
            runs,
            drafts,
            conversations,
            triggers,
            shop,
            teams,
            chats,
            resources,
        })
    }

    pub async fn status(&self) -> Result<Status, AppError> {
        Ok(Status {
            model: self.models.status().await,
            lead: LEAD,
            subagents: self.conversations.subagents(),
            default_folder: self.resources.environment.default_folder.clone(),
        })
    }

    pub async fn set_settings(&self, settings: Settings) -> Result<Status, AppError> {
        self.settings.set(settings).await?;
        self.status().await
    }

    pub async fn dependents(&self, id: DefinitionId) -> Result<Dependents, AppError> {
        Ok(Dependents {
            workflows: self.workflows.callers(id).await?,
            teams: self.teams.with_workflow(id),
            is_armed: self.triggers.is_armed(id).await?,
        })
    }

    pub async fn erase_history(&self) -> Result<u64, AppError> {
        self.conversations.cancel_all();
        self.chats.cancel_all();
        tokio::join!(self.conversations.ended(), self.chats.ended());
        self.runs.erase_all().await
    }

    /// Cancels every turn, download, run and sign-in that is under way.
    pub fn cancel_all(&self) {
        self.conversations.cancel_all();
        self.chats.cancel_all();
        self.models.cancel_all();
        self.runs.cancel_all();
        self.mailboxes.cancel_all();
    }

    /// Cancels all work, and gives it a moment to record that. Skipping this loses no conversation.
    pub async fn close(&self) {
        self.cancel_all();
        let ended = async {
            tokio::join!(self.conversations.ended(), self.chats.ended(), self.runs.ended())
        };
        tokio::time::timeout(CLOSING_TIME, ended).await.ok();
        self.runs.discard_preview();
        self.resources.store.close().await;
    }
}
