use tenon_llm::ModelError;
use thiserror::Error;

#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum AgentError {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error("the model's answer didn't fit: {reason}")]
    NoFit { reason: String },
    #[error("the model was still calling tools after {steps} steps")]
    OutOfSteps { steps: usize },
    #[error("the work takes about {tokens} tokens, and the agent's budget is {limit}")]
    OutOfTokens { tokens: usize, limit: usize },
    #[error("the agent was still working after {seconds} s")]
    OutOfTime { seconds: u64 },
    #[error("the model kept repeating the same call to {tool}")]
    Repeating { tool: String },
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

    /// What the user can do about it.
    pub fn hint(&self) -> &'static str {
        match self {
            Self::Model(error) => error.hint(),
            Self::OutOfTokens { .. } => {
                "Ask for less at once, or raise `context` in the team's file."
            }
            Self::OutOfTime { .. } => "Try again, or raise `seconds` in the team's file.",
            Self::NoFit { .. } | Self::OutOfSteps { .. } | Self::Repeating { .. } => {
                "Try again, say it in other words, or choose a more capable model."
            }
        }
    }
}
