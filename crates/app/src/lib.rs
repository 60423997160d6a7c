//! The commands and events that the window and the command line share. It knows no Tauri.
//!
//! A binary calls [`run_if_worker`] first in `main`, then [`start_logging`], and opens one [`App`],
//! whose fields are the services. `commands.rs` lists what the app can be asked, and [`Event`] what
//! it reports meanwhile.

// A module may use only those in the groups above its own. A test checks that.

mod error;
mod typescript;
mod views;

mod documents;
mod events;
mod inputs;
mod jobs;
mod outputs;
mod paths;
mod settings;

mod environment;
mod sandbox;

mod resources;

mod autostart;
mod catalog;
mod samples;
mod secrets;
mod shop;
mod skills;
mod traces;

mod facts;
mod mailboxes;
mod models;
mod workflows;

mod drafts;
mod grants;
mod history;

mod runs;

mod conversations;
mod teams;
mod triggers;

mod chats;

mod app;

mod commands;

pub use app::{App, Dependents, Host, Status};
pub use autostart::{AT_LOGIN, Autostart};
pub use catalog::{NodeCatalog, NodeSummary};
pub use chats::{ChatTurn, ChatView, Chats};
pub use commands::typescript;
pub use conversations::{Conversations, TurnEnd, TurnOutcome};
pub use drafts::Drafts;
pub use environment::{Environment, start_logging};
pub use error::{AppError, remove_translations};
pub use events::{Event, Listener};
pub use facts::Facts;
pub use grants::{Grants, Permission, PermissionKind, Review, command_line};
pub use history::{History, RetryState, RunView};
pub use inputs::RunInputs;
pub use mailboxes::{ConnectedMailbox, MailLogin, MailSetup, Mailboxes};
pub use models::{
    Endpoints, LocalServer, ModelStatus, Models, ModelsFolder, ProviderView, SampleConsent,
};
pub use outputs::{Account, AccountLine, AccountOutput, Shown, ShownOutput, StepOutputs};
pub use runs::{Comparison, PreviewView, Runs};
pub use samples::{ExampleRequest, Samples};
pub use secrets::{ApiKey, KeySource, Keychain, Secrets, SystemKeychain};
pub use settings::{
    EndpointChoice, ModelChoice, SavedSettings, Service, Settings, SettingsFile, SettingsStore,
    Theme,
};
pub use shop::{ImportOptions, ShopService};
pub use skills::{SkillFolder, SkillList};
pub use teams::{RoleView, TeamList, TeamView, Teams};
pub use tenon_bitmall::{Approval, ImportKind, RefundDecision, ShopChanges, ShopView};
pub use tenon_export::Export;
pub use tenon_inspect::{FileExcerpt, TableExcerpt};
pub use tenon_local::run_if_worker;
pub use tenon_mcp::McpTool;
pub use tenon_platform::notify;
pub use traces::Traces;
pub use triggers::{Armed, ArmedState, TriggerView, Triggers};
pub use views::{ConversationView, Runnable};
pub use workflows::{
    AfterDrop, BundleFile, DefinitionView, Dropped, ExportFormat, Source, TEMPLATE_PREFIX,
    TemplateView, VersionChanges, WorkflowView, Workflows,
};
