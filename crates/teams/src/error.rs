use std::path::PathBuf;

use tenon_agent::AgentError;
use tenon_messages::msg;
use tenon_workflow::Label;
use thiserror::Error;

use crate::MAX_MESSAGE_CHARS;

#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("{}", self.message().en)]
pub enum TeamError {
    Unknown {
        name: String,
        known: Vec<String>,
    },
    BadFile {
        path: PathBuf,
        reason: String,
    },
    Empty,
    TooLong {
        characters: usize,
    },
    #[error(transparent)]
    Agent(#[from] AgentError),
}

impl TeamError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unknown { .. } => "team.unknown",
            Self::BadFile { .. } => "team.bad_file",
            Self::Empty => "chat.empty",
            Self::TooLong { .. } => "chat.too_long",
            Self::Agent(error) => error.code(),
        }
    }

    pub fn message(&self) -> Label {
        match self {
            Self::Unknown { name, known } => msg!("team.unknown", name, known = known.join(", ")),
            Self::BadFile { path, reason } => msg!("team.bad_file", path = path.display(), reason),
            Self::Empty => msg!("chat.empty"),
            Self::TooLong { characters } => {
                msg!("chat.too_long", characters, limit = MAX_MESSAGE_CHARS)
            }
            Self::Agent(error) => error.message(),
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Label {
        match self {
            Self::Unknown { .. } => msg!("team.unknown.hint"),
            Self::BadFile { .. } => msg!("team.bad_file.hint"),
            Self::Empty => msg!("chat.empty.hint"),
            Self::TooLong { .. } => msg!("chat.too_long.hint"),
            Self::Agent(error) => error.hint(),
        }
    }
}
