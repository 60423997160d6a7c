//! What both commands and events carry. Other results are declared with their services.

use std::path::PathBuf;

use serde::Serialize;
use tenon_builder::{Session, StepControls};
use tenon_store::{ConversationId, DefinitionId};
use tenon_workflow::{Diagram, Field};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ConversationView {
    pub id: ConversationId,
    /// Empty before the request.
    pub title: String,
    /// What relative paths resolve against.
    pub folder: PathBuf,
    pub session: Session,
    /// Whether the moves `undo` and `redo` have anything to do.
    pub can_undo: bool,
    pub can_redo: bool,
    /// A turn is under way. Otherwise, a pending task waits for the move `resume`.
    pub busy: bool,
    /// The workflow as far as it is known.
    pub diagram: Diagram,
    /// What the moves `set_value` and `swap` can change.
    pub controls: Vec<StepControls>,
    /// There once the last stage is confirmed.
    pub definition: Option<Runnable>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Runnable {
    pub id: DefinitionId,
    pub version: u32,
    pub inputs: Vec<Field>,
}
