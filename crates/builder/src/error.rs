use tenon_agent::AgentError;
use tenon_llm::ModelError;
use tenon_messages::msg;
use tenon_workflow::{Label, Problems};
use thiserror::Error;

use crate::stages::MAX_ACTIONS;
use crate::{MAX_FACT_CHARS, MAX_FACTS, MAX_MESSAGE_CHARS, Stage};

#[derive(Debug, Error)]
#[error("{}", self.message().en)]
pub enum BuildError {
    Empty,
    TooLong {
        characters: usize,
    },
    BadFact {
        characters: usize,
    },
    MemoryFull,
    NotReached(Stage),
    TooManySteps {
        steps: usize,
    },
    NotEditable(String),
    BadValue {
        name: Label,
        why: Label,
    },
    Misfit(Label),
    StepNeeded,
    NothingToUndo,
    NothingToRedo,
    OpenQuestion,
    NothingPending,
    BadSubAgent(String),
    #[error(transparent)]
    Agent(#[from] AgentError),
    Invalid(#[from] Problems),
    NotSaved(#[source] Box<dyn std::error::Error + Send + Sync>),
}

impl BuildError {
    /// The work can go on as soon as the user has set up a model.
    pub fn needs_model(&self) -> bool {
        matches!(self, Self::Agent(AgentError::Model(ModelError::NotReady { .. })))
    }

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

    pub fn message(&self) -> Label {
        match self {
            Self::Empty => msg!("request.empty"),
            Self::TooLong { characters } => {
                msg!("request.too_long", characters, limit = MAX_MESSAGE_CHARS)
            }
            Self::BadFact { characters } => {
                msg!("fact.bad_length", limit = MAX_FACT_CHARS, characters)
            }
            Self::MemoryFull => msg!("fact.too_many", limit = MAX_FACTS),
            Self::NotReached(stage) => msg!("build.not_reached", stage),
            Self::TooManySteps { steps } => {
                msg!("build.too_many_steps", steps, limit = MAX_ACTIONS)
            }
            Self::NotEditable(name) => msg!("build.not_editable", name),
            Self::BadValue { name, why } => msg!("build.bad_value", name, why),
            Self::Misfit(cause) => msg!("build.misfit", cause),
            Self::StepNeeded => msg!("build.step_needed"),
            Self::NothingToUndo => msg!("build.nothing_to_undo"),
            Self::NothingToRedo => msg!("build.nothing_to_redo"),
            Self::OpenQuestion => msg!("build.open_question"),
            Self::NothingPending => msg!("build.nothing_pending"),
            Self::BadSubAgent(name) => msg!("build.bad_subagent", name),
            Self::Agent(error) => error.message(),
            Self::Invalid(problems) => msg!("build.invalid", problems = problems.lines()),
            Self::NotSaved(cause) => msg!("build.not_saved", cause),
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Label {
        match self {
            Self::Empty => msg!("request.empty.hint"),
            Self::TooLong { .. } => msg!("request.too_long.hint"),
            Self::BadFact { .. } => msg!("fact.bad_length.hint"),
            Self::MemoryFull => msg!("fact.too_many.hint"),
            Self::NotReached(_)
            | Self::NothingPending
            | Self::NothingToUndo
            | Self::NothingToRedo => msg!("build.not_reached.hint"),
            Self::TooManySteps { .. } => msg!("build.too_many_steps.hint"),
            Self::NotEditable(_) | Self::Misfit(_) | Self::StepNeeded => {
                msg!("build.not_editable.hint")
            }
            Self::BadValue { .. } => msg!("build.bad_value.hint"),
            Self::OpenQuestion => msg!("build.open_question.hint"),
            Self::BadSubAgent(_) => msg!("build.bad_subagent.hint"),
            Self::Agent(error) => error.hint(),
            Self::Invalid(_) => msg!("build.invalid.hint"),
            Self::NotSaved(_) => msg!("build.not_saved.hint"),
        }
    }
}
