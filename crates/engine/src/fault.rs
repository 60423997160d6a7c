use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tenon_platform::NameProblem;
use thiserror::Error;
use ts_rs::TS;

const CANCELLED: &str = "run.cancelled";
const STALE: &str = "run.stale";

/// Why a step failed. The engine adds which step it was.
#[derive(Debug, Clone, PartialEq, Eq, Error, Serialize, Deserialize, TS)]
#[error("{message}")]
pub struct Fault {
    /// Stable, such as `file.not_found`.
    pub code: String,
    pub message: String,
    /// What the user can do about it.
    pub hint: String,
}

impl Fault {
    pub fn new(code: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into(), hint: hint.into() }
    }

    pub fn io(path: &Path, error: &io::Error) -> Self {
        if let Some(fault) = error.get_ref().and_then(|cause| cause.downcast_ref::<Self>()) {
            return fault.clone();
        }
        let (code, cause, hint) = match error.kind() {
            _ if tenon_platform::is_in_use(error) => {
                ("file.in_use", "is open in another program", "Close it there, and run again.")
            }
            ErrorKind::NotFound => (
                "file.not_found",
                "doesn't exist",
                "Check the name, and the folder that it runs in.",
            ),
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => (
                "file.denied",
                "is protected",
                "Close programs that use it, or choose another place.",
            ),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                ("file.disk_full", "doesn't fit on the disk", "Free some space and run again.")
            }
            ErrorKind::IsADirectory => ("file.is_folder", "is a folder", "Name a file."),
            ErrorKind::NotADirectory => {
                ("file.not_folder", "needs a folder where there is a file", "Check the path.")
            }
            _ => {
                let message = format!("\"{}\" can't be used: {error}", path.display());
                return Self::new("file.failed", message, "Check the file and run again.");
            }
        };
        Self::new(code, format!("\"{}\" {cause}", path.display()), hint)
    }

    pub(crate) fn changed(path: &Path) -> Self {
        let message = format!("\"{}\" was changed by another program meanwhile", path.display());
        Self::new("file.changed", message, "It was left as that program saved it. Run again.")
    }

    pub(crate) fn name_not_allowed(path: &Path, problem: NameProblem) -> Self {
        let rule = match problem {
            NameProblem::Character(character) => format!("a name can't contain {character:?}"),
            NameProblem::Device => "names such as CON, NUL and COM1 are reserved".to_owned(),
            NameProblem::Ending => "a name can't end in a dot or a space".to_owned(),
        };
        let message = format!("\"{}\" is not allowed on Windows: {rule}", path.display());
        Self::new("file.name_not_allowed", message, "Choose another name.")
    }

    pub(crate) fn bad_value(field: &str, why: impl std::fmt::Display) -> Self {
        Self::new("run.bad_value", format!("\"{field}\" {why}"), "Change what the step is given.")
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(CANCELLED, "the run was stopped", "Run it again to finish.")
    }

    pub(crate) fn timed_out() -> Self {
        Self::new(
            "run.timeout",
            "the step ran out of time",
            "Allow it more time, or give it less to do.",
        )
    }

    /// A pass ran ahead on a file that an earlier one then changed. The user never sees this.
    pub(crate) fn stale() -> Self {
        Self::new(STALE, "a file changed during the pass", "Run the pass again.")
    }

    pub(crate) fn is_cancellation(&self) -> bool {
        self.code == CANCELLED
    }

    /// Whether it came from outside the step, so that nothing may catch it.
    pub(crate) fn is_interruption(&self) -> bool {
        self.is_cancellation() || self.code == STALE
    }
}

/// The start of `text` on one line, for a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 200;
    let text = text.trim();
    let start = text.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c });
    start.chain(text.chars().nth(SHOWN).map(|_| '…')).collect()
}
