use tenon_messages::msg;
use tenon_workflow::{Label, MAX_DEPTH, MAX_STEPS, Problems};
use thiserror::Error;

/// Why an edit was refused. The draft's text stays as it was.
#[derive(Debug, Error)]
#[error("{}", self.message().en)]
pub enum EditError {
    /// The edit names a step, a place or a setting that the draft doesn't have.
    NotFound,
    TooLarge,
    Unreadable(Problems),
}

impl EditError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotFound => "draft.not_there",
            Self::TooLarge => "draft.too_large",
            Self::Unreadable(_) => "draft.unreadable",
        }
    }

    pub fn message(&self) -> Label {
        match self {
            Self::NotFound => msg!("draft.not_there"),
            Self::TooLarge => msg!("draft.too_large", limit = MAX_STEPS, other_limit = MAX_DEPTH),
            Self::Unreadable(_) => msg!("editor.draft_unreadable"),
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Label {
        match self {
            Self::NotFound => msg!("draft.not_there.hint"),
            Self::TooLarge => msg!("draft.too_large.hint"),
            Self::Unreadable(_) => msg!("editor.undo_last_change"),
        }
    }
}
