use tenon_agent::AgentError;
use tenon_workflow::Problems;
use thiserror::Error;

use crate::stages::MAX_ACTIONS;
use crate::{MAX_FACT_CHARS, MAX_FACTS, MAX_MESSAGE_CHARS, Stage};

#[derive(Debug, Error)]
pub enum BuildError {
    #[error("the message is empty")]
    Empty,
    #[error("the message has {characters} characters, and the limit is {MAX_MESSAGE_CHARS}")]
    TooLong { characters: usize },
    #[error("a fact has 1 to {MAX_FACT_CHARS} characters, and this has {characters}")]
    BadFact { characters: usize },
    #[error("the memory is full, with {MAX_FACTS} facts")]
    MemoryFull,
    #[error("the {0} stage is not there to be confirmed or changed")]
    NotReached(Stage),
    #[error("the workflow has {steps} steps, and chat can change one of up to {MAX_ACTIONS}")]
    TooManySteps { steps: usize },
    #[error("{0} is not there to be changed on the card")]
    NotEditable(String),
    #[error("{name} {why}")]
    BadValue { name: String, why: String },
    #[error("that change doesn't fit the other steps: {0}")]
    Misfit(String),
    #[error("the other steps can't do without that one")]
    StepNeeded,
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error("there is nothing to redo")]
    NothingToRedo,
    #[error("there is an open question")]
    OpenQuestion,
    #[error("nothing is waiting to be done")]
    NothingPending,
    #[error("the SubAgent \"{0}\" is missing, or gave the wrong kind of result")]
    BadSubAgent(String),
    #[error(transparent)]
    Agent(#[from] AgentError),
    #[error("the plan no longer fits the nodes:\n{0}")]
    Invalid(#[from] Problems),
    #[error("the conversation can't be saved: {0}")]
    NotSaved(#[source] Box<dyn std::error::Error + Send + Sync>),
}

impl BuildError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Empty => "request.empty",
            Self::TooLong { .. } => "request.too_long",
            Self::BadFact { .. } => "fact.bad_length",
            Self::MemoryFull => "fact.too_many",
            Self::NotReached(_) => "build.not_reached",
            Self::TooManySteps { .. } => "build.too_many_steps",
            Self::NotEditable(_) => "build.not_editable",
            Self::BadValue { .. } => "build.bad_value",
            Self::Misfit(_) => "build.misfit",
            Self::StepNeeded => "build.step_needed",
            Self::NothingToUndo => "build.nothing_to_undo",
            Self::NothingToRedo => "build.nothing_to_redo",
            Self::OpenQuestion => "build.open_question",
            Self::NothingPending => "build.nothing_pending",
            Self::BadSubAgent(_) => "build.bad_subagent",
            Self::Agent(error) => error.code(),
            Self::Invalid(_) => "build.invalid",
            Self::NotSaved(_) => "build.not_saved",
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> &'static str {
        match self {
            Self::Empty => "Describe the chore, such as: make the photos in trip 600 pixels wide.",
            Self::TooLong { .. } => {
                "Describe the chore briefly, and name files instead of pasting them."
            }
            Self::BadFact { .. } => "Say it in one short sentence: my invoices are in ~/bills.",
            Self::MemoryFull => "Forget a fact that you no longer need.",
            Self::NotReached(_)
            | Self::NothingPending
            | Self::NothingToUndo
            | Self::NothingToRedo => "Go on from the stage that is shown.",
            Self::TooManySteps { .. } => "Change it by hand, or split it into smaller workflows.",
            Self::NotEditable(_) | Self::Misfit(_) | Self::StepNeeded => {
                "Say in words what should be different."
            }
            Self::BadValue { .. } => "Give another value.",
            Self::OpenQuestion => "Answer it, or describe the chore differently.",
            Self::BadSubAgent(_) => "Please report this.",
            Self::Agent(error) => error.hint(),
            Self::Invalid(_) => "Go back to the nodes, and adjust them.",
            Self::NotSaved(_) => "Check that the disk has room, and try again.",
        }
    }
}
