use thiserror::Error;

/// Why a model gave no reply. No variant holds an API key.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum ModelError {
    #[error("{endpoint} refused the API key: {detail}")]
    Unauthorized { endpoint: String, detail: String },
    #[error("{endpoint} can't be reached: {detail}")]
    Unreachable { endpoint: String, detail: String },
    #[error("{endpoint} is busy or failing: {detail}")]
    Busy { endpoint: String, detail: String },
    #[error("{endpoint} rejected the request: {detail}")]
    Rejected { endpoint: String, detail: String },
    #[error("{endpoint} didn't answer like a model endpoint: {detail}")]
    Garbled { endpoint: String, detail: String },
    #[error("{endpoint} says that the conversation is too long: {detail}")]
    Overflow { endpoint: String, detail: String },
    #[error("{endpoint} declined to answer: {detail}")]
    Declined { endpoint: String, detail: String },
    #[error("{provider} needs an API key")]
    NoKey { provider: String },
    #[error("the model's settings can't be used: {detail}")]
    Misconfigured { detail: String },
    #[error("the model gave no answer in {seconds} s")]
    Timeout { seconds: u64 },
    #[error("the conversation takes {tokens} tokens, and the model can hold {limit}")]
    TooLong { tokens: u32, limit: u32 },
    #[error("the model on this computer stopped: {detail}")]
    WorkerDied { detail: String },
    #[error("the model on this computer can't be used: {detail}")]
    Unusable { detail: String },
}

impl ModelError {
    pub(crate) fn misconfigured(detail: &str) -> Self {
        Self::Misconfigured { detail: detail.into() }
    }

    pub fn code(&self) -> &'static str {
        match self {
            Self::Unauthorized { .. } => "model.unauthorized",
            Self::Unreachable { .. } => "model.unreachable",
            Self::Busy { .. } => "model.busy",
            Self::Rejected { .. } => "model.rejected",
            Self::Garbled { .. } => "model.garbled",
            Self::Declined { .. } => "model.declined",
            Self::NoKey { .. } => "model.no_key",
            Self::Misconfigured { .. } => "model.misconfigured",
            Self::Timeout { .. } => "model.timeout",
            Self::TooLong { .. } | Self::Overflow { .. } => "model.too_long",
            Self::WorkerDied { .. } => "model.worker_died",
            Self::Unusable { .. } => "model.unusable",
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> &'static str {
        match self {
            Self::Unauthorized { .. } => "Check the key in Settings, or in TENON_API_KEY.",
            Self::Unreachable { .. } => {
                "Check the address and your connection, and that the server is running."
            }
            Self::Busy { .. } => "Wait a minute and try again, or choose another model.",
            Self::Rejected { .. } => "Check the model's name, and your balance with the provider.",
            Self::Garbled { .. } => "Check the address: for most providers it ends in /v1.",
            Self::Declined { .. } => "Put the request in other words, or choose another model.",
            Self::NoKey { .. } => "Enter the key in Settings, or set TENON_API_KEY.",
            Self::Misconfigured { .. } => {
                "Correct it in Settings, or in TENON_BASE_URL, TENON_MODEL or TENON_API_KEY."
            }
            Self::Timeout { .. } => "Try again, or allow more seconds with TENON_TIMEOUT.",
            Self::TooLong { .. } | Self::Overflow { .. } => {
                "Shorten the request, or choose a larger model."
            }
            Self::WorkerDied { .. } => {
                "Try again. If it keeps stopping, close other programs or choose a smaller model."
            }
            Self::Unusable { .. } => "Download the model again, or choose another one.",
        }
    }
}
