//! From a request to a plan: the LeadAgent, its SubAgents, and the gates between their stages.
//!
//! A [`Session`] is the state machine, with no I/O. The [`Lead`] plays a [`Move`] on it, and
//! dispatches [`SubAgents`] through its `task` tool.

mod answers;
mod checks;
pub mod coding;
mod context;
mod disclosure;
mod error;
mod grammar;
mod grounding;
mod lead;
mod literals;
mod recipes;
mod search;
mod session;
mod stages;
mod subagents;

pub use checks::{
    Difference, DifferenceKind, FileChange, Finding, Preview, Previewer, SettingChange, Trial,
    TrialEnd, TrialFailure, TrialLine, TrialResults, TrialSample, TrialStep, difference,
};
pub use context::{
    Fact, MAX_FACT_CHARS, MAX_FACTS, Memory, RememberedPlace, Skill, Skills, shorten_title,
};
pub use disclosure::{DisclosedPart, Disclosure, PARTS};
pub use error::BuildError;
pub use grounding::{ColumnKind, ColumnSample, FileSummary, SheetSample, Workspace};
pub use lead::{LEAD, Lead, Models, Move, SessionSaver};
pub use recipes::{InlineFiles, Recipe, RecipeIndex};
pub use search::NodeSearch;
pub use session::{
    CodeReview, Doubt, EditableValue, MAX_MESSAGE_CHARS, Notice, Proposal, Session, StageRecord,
    StepControls, Task, TranscriptEntry,
};
pub use stages::{
    Action, Case, Details, Obstacle, Output, Pick, Requirement, Selection, Skeleton, SkeletonBlock,
    Stage, Thing, ThingRole, Trait, linked_plan,
};
pub use subagents::{AgentContext, Brief, Card, Fork, SubAgent, SubAgentReport, SubAgents};
