use tenon_llm::ModelError;
use tenon_messages::{Label, msg};
use thiserror::Error;

#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("{}", self.message().en)]
pub enum AgentError {
    #[error(transparent)]
    Model(#[from] ModelError),
    NoFit {
        reason: String,
    },
    OutOfSteps {
        steps: usize,
    },
    OutOfTokens {
        tokens: usize,
        limit: usize,
    },
    OutOfTime {
        seconds: u64,
    },
    Repeating {
        tool: String,
    },
}

impl AgentError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Model(error) => error.code(),
            Self::NoFit { .. } => "agent.no_fit",
            Self::OutOfSteps { .. } => "agent.out_of_steps",
            Self::OutOfTokens { .. } => "agent.out_of_tokens",
            Self::OutOfTime { .. } => "agent.out_of_time",
            Self::Repeating { .. } => "agent.repeating",
        }
    }

    pub fn message(&self) -> Label {
        match self {
            Self::Model(error) => error.message(),
            Self::NoFit { reason } => msg!("agent.no_fit", reason),
            Self::OutOfSteps { steps } => msg!("agent.out_of_steps", steps),
            Self::OutOfTokens { tokens, limit } => msg!("agent.out_of_tokens", tokens, limit),
            Self::OutOfTime { seconds } => msg!("agent.out_of_time", seconds),
            Self::Repeating { tool } => msg!("agent.repeating", tool),
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Label {
        match self {
            Self::Model(error) => error.hint(),
            Self::OutOfTokens { .. } => msg!("agent.out_of_tokens.hint"),
            Self::OutOfTime { .. } => msg!("agent.out_of_time.hint"),
            Self::NoFit { .. } | Self::OutOfSteps { .. } | Self::Repeating { .. } => {
                msg!("agent.no_fit.hint")
            }
        }
    }
}
