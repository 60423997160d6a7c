//! Teams of agents, on the agent crate's one loop.
//!
//! A [`Team`] is read from a file. A [`TeamTurn`] has it answer one message, with the models and the
//! tools that the caller brings. Another crate adds tools and teams with an [`Extension`].

mod checks;
mod context;
mod error;
mod examples;
mod file;
mod graph;
pub mod literals;
mod member;
mod registry;
pub mod research;
mod routing;
pub mod search;
mod tool;
mod triage;
mod turn;

pub use checks::{Evidence, FactCheck};
pub use context::ToolContext;
pub use error::TeamError;
pub use examples::{ExampleCall, MessageKind, RoleExample, TriageExample};
pub use file::{Team, TeamKind, TeamRole, WorkflowEntry};
pub use graph::{GraphMessage, GraphState};
pub use registry::{Extension, TeamRegistry};
pub use tool::{Observation, TeamTool, ToolResult, spec};
pub use turn::{Exchange, MAX_MESSAGE_CHARS, TeamReply, TeamTurn};
