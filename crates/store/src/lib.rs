//! Conversations, definitions and runs, in one SQLite file that every Tenon process shares.
//!
//! The store doesn't look inside what it keeps: documents are JSON values or text.
//! Times are RFC 3339 text, in UTC. A crate with tables of its own queries them through
//! [`Store::pool`] and [`Store::write`].

mod activity;
mod chats;
mod column;
mod consents;
mod conversations;
mod definitions;
mod error;
mod facts;
mod grants;
mod handled;
mod history;
mod id;
mod mailboxes;
mod private;
mod runs;
mod store;
mod triggers;

pub use activity::{KEPT_TRACES, SpanRecord, ToolTotal, TraceSummary};
pub use chats::{Chat, TurnRecord};
pub use column::now;
pub use conversations::{Conversation, ConversationSummary, StageRecord};
pub use definitions::{Definition, DefinitionSummary, Registered, VersionSummary};
pub use error::StoreError;
pub use facts::{NewFact, RememberedFact};
pub use id::{ChatId, ConversationId, DefinitionId, RunId};
pub use runs::{Run, RunSource, RunStatus, RunSummary, RunUndone};
pub use store::{OrFail, Store};
pub use triggers::{ArmedTrigger, Arming, KnownFile};
