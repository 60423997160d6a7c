//! The one loop that every agent runs: ask the model, run the tools that it calls, check its
//! answer. It knows no workflow.

mod agent;
mod budget;
mod calls;
mod context;
mod error;
mod react;
mod text;
mod tool;
mod trace;

pub use agent::{Agent, AgentTool, Outcome};
pub use budget::{Budget, estimate_tokens};
pub use calls::call;
pub use context::{ContextCitation, ContextNote, ContextNotes, ContextProvider, NotesHeading};
pub use error::AgentError;
pub use react::{AgentAnswer, Limits, ReAct};
pub use text::{clip, sentences};
pub use tool::{Tool, parse, schema_of};
pub use trace::{Activity, Cost, SpanKind, Trace};
