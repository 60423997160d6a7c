use tenon_messages::{Label, msg};
use thiserror::Error;

/// Why a model gave no reply. No variant holds an API key.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("{}", self.message().en)]
pub enum ModelError {
    Unauthorized {
        endpoint: String,
        detail: Label,
    },
    Unreachable {
        endpoint: String,
        detail: Label,
    },
    Busy {
        endpoint: String,
        detail: Label,
    },
    Rejected {
        endpoint: String,
        detail: Label,
    },
    Garbled {
        endpoint: String,
        detail: Label,
    },
    Overflow {
        endpoint: String,
        detail: Label,
    },
    Declined {
        endpoint: String,
        detail: Label,
    },
    NoKey {
        provider: String,
    },
    Misconfigured {
        detail: Label,
    },
    Timeout {
        seconds: u64,
    },
    TooLong {
        tokens: u32,
        limit: u32,
    },
    WorkerDied {
        detail: String,
    },
    Unusable {
        detail: String,
    },
    /// No model is chosen, or the chosen one can't be opened yet. The fields say why.
    NotReady {
        code: String,
        message: Label,
        hint: Label,
    },
}

impl ModelError {
    pub(crate) fn misconfigured(detail: Label) -> Self {
        Self::Misconfigured { detail }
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
            Self::NotReady { .. } => "model.not_ready",
        }
    }

    pub fn message(&self) -> Label {
        match self {
            Self::Unauthorized { endpoint, detail } => msg!("model.unauthorized", endpoint, detail),
            Self::Unreachable { endpoint, detail } => msg!("model.unreachable", endpoint, detail),
            Self::Busy { endpoint, detail } => msg!("model.busy", endpoint, detail),
            Self::Rejected { endpoint, detail } => msg!("model.rejected", endpoint, detail),
            Self::Garbled { endpoint, detail } => msg!("model.garbled", endpoint, detail),
            Self::Overflow { endpoint, detail } => {
                msg!("model.too_long.reported", endpoint, detail)
            }
            Self::Declined { endpoint, detail } => msg!("model.declined", endpoint, detail),
            Self::NoKey { provider } => msg!("model.no_key", provider),
            Self::Misconfigured { detail } => msg!("model.misconfigured", detail),
            Self::Timeout { seconds } => msg!("model.timeout", seconds),
            Self::TooLong { tokens, limit } => msg!("model.too_long", tokens, limit),
            Self::WorkerDied { detail } => msg!("model.worker_died", detail),
            Self::Unusable { detail } => msg!("model.unusable", detail),
            Self::NotReady { message, .. } => message.clone(),
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Label {
        match self {
            Self::Unauthorized { .. } => msg!("model.unauthorized.hint"),
            Self::Unreachable { .. } => msg!("model.unreachable.hint"),
            Self::Busy { .. } => msg!("model.busy.hint"),
            Self::Rejected { .. } => msg!("model.rejected.hint"),
            Self::Garbled { .. } => msg!("model.garbled.hint"),
            Self::Declined { .. } => msg!("model.declined.hint"),
            Self::NoKey { .. } => msg!("model.no_key.hint"),
            Self::Misconfigured { .. } => msg!("model.misconfigured.hint"),
            Self::Timeout { .. } => msg!("model.timeout.hint"),
            Self::TooLong { .. } | Self::Overflow { .. } => msg!("model.too_long.hint"),
            Self::WorkerDied { .. } => msg!("model.worker_died.hint"),
            Self::Unusable { .. } => msg!("model.unusable.hint"),
            Self::NotReady { hint, .. } => hint.clone(),
        }
    }
}
