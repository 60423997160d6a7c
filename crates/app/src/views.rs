//! What commands take and give: all that a front end needs to draw, with no logic of its own.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use tenon_builder::{Card, Session, StepControls};
use tenon_engine::{Left, Report, UndoState};
use tenon_llm::Usage;
use tenon_store::{ConversationId, DefinitionId, RunSummary};
use tenon_workflow::{Diagram, Effect, Field, Label};
use ts_rs::TS;

use crate::{Account, AppError, ModelChoice, RetryState, TEMPLATE_PREFIX};

#[derive(Debug, Clone, Serialize, TS)]
pub struct Status {
    pub model: ModelStatus,
    /// The lead's key in [`Settings::agent_models`](crate::Settings). A SubAgent's is its name.
    pub lead: &'static str,
    pub subagents: Vec<Card>,
    /// The folder of a new conversation.
    pub default_folder: PathBuf,
}

/// The model of every agent that has none of its own.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ModelStatus {
    /// Nothing at the first start.
    pub choice: Option<ModelChoice>,
    pub name: Option<String>,
    /// If so, the settings' models are not used.
    pub from_environment: bool,
    pub ready: bool,
    /// Why it isn't ready: `model.not_chosen`, `library.not_downloaded`, `model.no_key` and so on.
    pub problem: Option<AppError>,
}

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

#[derive(Debug, Clone, Serialize, TS)]
pub struct TurnOutcome {
    pub conversation: ConversationView,
    pub end: TurnEnd,
    pub usage: Usage,
}

/// Unless it is `done`, the work stays pending, and the move `resume` takes it up again.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TurnEnd {
    /// At a gate, at a question, or finished.
    Done,
    Cancelled,
    /// The move is saved, and the model that it needs isn't ready. Not in the transcript.
    NeedsModel {
        error: AppError,
    },
    /// Also in the transcript.
    Failed {
        error: AppError,
    },
}

/// Where a workflow is.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "WorkflowSource")]
pub enum Source {
    /// Without a `version`, the latest.
    Definition {
        id: DefinitionId,
        version: Option<u32>,
    },
    /// A canvas file.
    File {
        path: PathBuf,
    },
    /// A plan file, which is compiled.
    Plan {
        path: PathBuf,
    },
    Template {
        name: String,
    },
}

impl Source {
    /// `template:NAME`, or the latest version of the definition with this id. Never a file.
    pub fn named(id: &str) -> Option<Self> {
        match id.strip_prefix(TEMPLATE_PREFIX) {
            Some(name) => Some(Self::Template { name: name.to_owned() }),
            None => id.parse().ok().map(|id| Self::Definition { id, version: None }),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct WorkflowView {
    pub name: String,
    pub has_trigger: bool,
    pub diagram: Diagram,
    pub inputs: Vec<Field>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DefinitionView {
    pub id: DefinitionId,
    pub version: u32,
    pub name: String,
    pub diagram: Diagram,
    pub inputs: Vec<Field>,
}

/// By the name of the input. Text that spells a number or a date is taken for one.
pub type RunInputs = Map<String, Json>;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RunView {
    pub summary: RunSummary,
    pub inputs: Json,
    /// Nothing while it runs, or if its process died.
    pub report: Option<Report>,
    /// Empty without a report.
    pub account: Account,
    pub retry: RetryState,
    /// Of the run and its retries, which are undone together.
    pub undo: UndoState,
    /// How many changes to files the others of those made.
    pub other_changes: usize,
    /// What the latest undo left alone.
    pub left: Vec<Left>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct NodeSummary {
    pub id: String,
    pub title: Label,
    pub description: Label,
    pub effects: Vec<Effect>,
}
