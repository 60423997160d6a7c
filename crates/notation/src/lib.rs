//! Plans as calls that look like Python, which models write far better than JSON. The text is only
//! parsed, never run. `docs/notation.md` describes it.
//!
//! The parser is Tenon's own because it also reads MiniJinja's filters, so that one syntax tree
//! serves both ways between the notation and a plan's formulas.

mod read;
mod syntax;
mod write;

use tenon_messages::{Label, msg};
use tenon_workflow::{Code, Problem, Problems};
use thiserror::Error;

pub use self::read::{ParsedStep, Prefix, Variable, read, read_naming, read_prefix, takes_name};
pub use self::write::{write, write_call};

pub const MAX_BYTES: usize = 1 << 20;

/// Why a text is no plan. What is wrong with a plan's steps, [`tenon_workflow::enrich`] tells.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("line {line}: {}", .message.en)]
pub struct NotationError {
    /// From 1.
    pub line: usize,
    pub message: Label,
}

impl From<NotationError> for Problems {
    fn from(error: NotationError) -> Self {
        let hint = msg!("plan.bad_line.hint");
        Problem::new(
            Code::NotAPlan,
            msg!("plan.bad_line", line = error.line, cause = error.message),
            hint,
        )
        .into()
    }
}
