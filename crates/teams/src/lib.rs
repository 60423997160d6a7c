//! BitMall and the other supervisor teams, on the agent crate's one loop.
//!
//! A [`Team`] is read from a file. A [`Turn`] has it answer one message, with the models and the
//! tools that the caller brings.

mod context;
mod error;
mod facts;
mod file;
mod graph;
mod literals;
mod member;
mod money;
mod registry;
pub mod research;
mod routing;
mod search;
pub mod shop;
mod tool;
mod triage;
mod turn;

pub use context::ToolContext;
pub use error::TeamError;
pub use file::{Role, Team, TeamKind, WorkflowEntry};
pub use graph::{GraphMessage, GraphState};
pub use registry::TeamRegistry;
pub use tool::{Observation, TeamTool};
pub use turn::{Exchange, MAX_MESSAGE_CHARS, TeamReply, Turn};
