//! Conversations, definitions and runs, in one SQLite file that every Tenon process shares.
//!
//! The store doesn't look inside what it keeps: documents are JSON values or text.
//! Times are RFC 3339 text, in UTC.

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
mod orders;
mod private;
mod runs;
mod shop;
mod store;
mod triggers;

pub use activity::{KEPT_TRACES, SpanRecord, ToolTotal, TraceSummary};
pub use chats::{Chat, TurnRecord};
pub use conversations::{Conversation, ConversationSummary, StageRecord};
pub use definitions::{Definition, DefinitionSummary, Registered, VersionSummary};
pub use error::StoreError;
pub use facts::{NewFact, RememberedFact};
pub use id::{ChatId, ConversationId, DefinitionId, RunId};
pub use orders::{Order, OrderItem, OrderStatus, Refund, RefundKind};
pub use runs::{Run, RunSource, RunStatus, RunSummary, RunUndone};
pub use shop::{Article, Bundle, Product, ShopCounts, ShopRows, ShopSettings};
pub use store::Store;
pub use triggers::{ArmedTrigger, Arming, KnownFile};
