use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tenon_bitmall::Approvals;
use tenon_builder::{NodeSearch, SubAgents};
use tenon_engine::{Journals, Registry};
use tenon_local::Library;
use tenon_mcp::Servers;
use tenon_store::{ChatId, ConversationId, RunId, Store};

use crate::jobs::Jobs;
use crate::models::Workers;
use crate::outputs::NewestRun;
use crate::previews::LastPreview;
use crate::{AppError, Environment, Event, Keychain, SettingsStore};

const CLOSING_TIME: Duration = Duration::from_secs(3);

/// What differs between the window, the command line and a test.
pub struct Host {
    pub environment: Environment,
    pub settings: Box<dyn SettingsStore>,
    pub keychain: Arc<dyn Keychain>,
    /// Called from any thread. It should return quickly.
    pub listener: Arc<dyn Fn(Event) + Send + Sync>,
}

/// Its commands may be called at the same time.
pub struct App {
    pub(crate) environment: Environment,
    pub(crate) settings: Box<dyn SettingsStore>,
    pub(crate) keychain: Arc<dyn Keychain>,
    pub(crate) listener: Arc<dyn Fn(Event) + Send + Sync>,
    pub(crate) store: Store,
    pub(crate) registry: Arc<Registry>,
    pub(crate) subagents: SubAgents,
    pub(crate) library: Library,
    pub(crate) workers: Workers,
    pub(crate) turns: Jobs<ConversationId>,
    pub(crate) chats: Jobs<ChatId>,
    pub(crate) approvals: Approvals,
    pub(crate) pulls: Jobs<String>,
    pub(crate) runs: Jobs<RunId>,
    pub(crate) sign_ins: Jobs<()>,
    pub(crate) mcp: Servers,
    pub(crate) journals: Journals,
    pub(crate) last_preview: LastPreview,
    pub(crate) newest_run: NewestRun,
}

impl App {
    /// Made on first use, since running a workflow needs none. Every `App` has the same nodes.
    pub(crate) fn search(&self) -> &'static NodeSearch {
        static SEARCH: OnceLock<NodeSearch> = OnceLock::new();
        SEARCH.get_or_init(|| NodeSearch::new(&*self.registry))
    }

    pub async fn open(host: Host) -> Result<Self, AppError> {
        let Host { environment, settings, keychain, listener } = host;
        let registry = Arc::new(tenon_nodes::registry());
        let mut library = Library::new(&environment.models_dir).with_program(&environment.worker);
        if let Some(hub) = &environment.hub {
            library = library.with_endpoint(hub);
        }
        Ok(Self {
            store: Store::open(environment.database_file()).await?,
            registry,
            subagents: SubAgents::default(),
            library,
            workers: Workers::default(),
            turns: Jobs::new(),
            chats: Jobs::new(),
            approvals: Approvals::default(),
            pulls: Jobs::new(),
            runs: Jobs::new(),
            sign_ins: Jobs::new(),
            mcp: Servers::new(environment.home.clone()),
            journals: Journals::new(environment.home.join("journal")),
            last_preview: LastPreview::default(),
            newest_run: NewestRun::default(),
            environment,
            settings,
            keychain,
            listener,
        })
    }

    /// Cancels every turn, download and run that is under way.
    pub fn cancel_all(&self) {
        self.turns.cancel_all();
        self.chats.cancel_all();
        self.pulls.cancel_all();
        self.runs.cancel_all();
        self.sign_ins.cancel_all();
    }

    /// Cancels all work and gives it a moment to note that. No conversation is lost without it.
    pub async fn close(&self) {
        self.cancel_all();
        let ended =
            async { tokio::join!(self.turns.ended(), self.chats.ended(), self.runs.ended()) };
        tokio::time::timeout(CLOSING_TIME, ended).await.ok();
        self.last_preview.set(None);
        self.store.close().await;
    }

    pub(crate) fn emit(&self, event: Event) {
        (self.listener)(event);
    }
}

/// Does `work` off the async threads, in the current span.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, AppError> + Send + 'static,
) -> Result<T, AppError> {
    let span = tracing::Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work)).await.map_err(AppError::internal)?
}
