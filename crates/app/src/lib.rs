//! The commands and events that the window and the command line share. It knows no Tauri.
//!
//! A binary calls [`run_if_worker`] first in `main`, then [`start_logging`], and opens one [`App`].
//! `commands.rs` lists what the app can be asked, and [`Event`] what it tells meanwhile.

mod activity;
mod app;
mod autostart;
mod bundles;
mod catalog;
mod chain;
mod collection;
mod commands;
mod consent;
mod conversations;
mod definitions;
mod drafts;
mod endpoints;
mod environment;
mod erasing;
mod error;
mod events;
mod execution;
mod exports;
mod facts;
mod grants;
mod handled;
mod host;
mod inputs;
mod jobs;
mod keys;
mod mailboxes;
mod mcp;
mod models;
mod outputs;
mod permissions;
mod plans;
mod previews;
mod redact;
mod retrying;
mod runs;
mod samples;
mod sandbox;
mod secrets;
mod settings;
mod skills;
mod teams;
mod templates;
mod thumbnail;
mod triggers;
mod typescript;
mod undoing;
mod views;
mod workspace;

pub use app::{App, Host};
pub use autostart::AT_LOGIN;
pub use bundles::BundleFile;
pub use collection::{Dependents, VersionChanges};
pub use consent::SampleConsent;
pub use endpoints::{LocalServer, ProviderView};
pub use environment::{Environment, start_logging};
pub use error::{AppError, remove_translations};
pub use events::Event;
pub use exports::ExportFormat;
pub use grants::Review;
pub use inputs::{AfterDrop, Dropped};
pub use keys::{ApiKey, KeySource, Keychain, Service, SystemKeychain};
pub use mailboxes::{ConnectedMailbox, MailLogin, MailSetup};
pub use models::ModelsFolder;
pub use outputs::{Account, AccountLine, AccountOutput, Shown, ShownOutput, StepOutputs};
pub use permissions::{Permission, PermissionKind, command_line};
pub use previews::{Comparison, PreviewView};
pub use retrying::RetryState;
pub use samples::ExampleRequest;
pub use settings::{EndpointChoice, ModelChoice, Settings, SettingsFile, SettingsStore, Theme};
pub use skills::SkillList;
pub use teams::{ChatTurn, ChatView, ImportOptions, RoleView, TeamList, TeamView};
pub use templates::{TEMPLATE_PREFIX, TemplateView};
pub use tenon_bitmall::{Approval, ImportKind, RefundDecision, ShopChanges, ShopView};
pub use tenon_export::Export;
pub use tenon_inspect::{Glimpse, TableGlimpse};
pub use tenon_local::run_if_worker;
pub use tenon_mcp::McpTool;
pub use tenon_platform::notify;
pub use triggers::{Armed, ArmedState, TriggerView};
pub use typescript::typescript;
pub use views::{
    ConversationView, DefinitionView, ModelStatus, NodeSummary, RunInputs, RunView, Runnable,
    Source, Status, TurnEnd, TurnOutcome, WorkflowView,
};
