use std::path::PathBuf;

use tenon_agent::AgentError;
use thiserror::Error;

use crate::MAX_MESSAGE_CHARS;

#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum TeamError {
    #[error("there is no team \"{name}\". The teams are: {}", known.join(", "))]
    Unknown { name: String, known: Vec<String> },
    #[error("the team file {} can't be used: {reason}", path.display())]
    BadFile { path: PathBuf, reason: String },
    #[error("the message is empty")]
    Empty,
    #[error("the message has {characters} characters, and the limit is {MAX_MESSAGE_CHARS}")]
    TooLong { characters: usize },
    #[error("nothing was imported: {reason}")]
    BadImport { reason: String },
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
            Self::BadImport { .. } => "shop.bad_import",
            Self::Agent(error) => error.code(),
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> &'static str {
        match self {
            Self::Unknown { .. } => "Choose one of them, or add a file to the teams folder.",
            Self::BadFile { .. } => "Correct the file. The manual's page on teams has an example.",
            Self::Empty => "Write a question or a request.",
            Self::TooLong { .. } => "Shorten it, or send it in parts.",
            Self::BadImport { .. } => "Correct the file, and import it again.",
            Self::Agent(error) => error.hint(),
        }
    }
}
