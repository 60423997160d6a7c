use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tenon_messages::{Translation, impl_explanation, msg};
use tenon_platform::NameProblem;
use tenon_workflow::Label;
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
    /// In English, for programs and models.
    pub message: String,
    /// What the user can do about it.
    pub hint: String,
    /// The message and the hint in Chinese.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub zh: Option<Box<Translation>>,
}

/// A [`Fault`] with the catalogs' message `id` and its hint `id.hint`. The id's first two parts are
/// the code.
#[macro_export]
macro_rules! fault {
    ($id:literal $($arguments:tt)*) => {{
        let (code, message, hint) = $crate::__messages::explain!($id $($arguments)*);
        $crate::Fault::new(code, message, hint)
    }};
}

impl_explanation!(Fault);

impl Fault {
    pub fn new(code: &str, message: Label, hint: Label) -> Self {
        let (message, hint, zh) = Translation::split(message, hint);
        Self { code: code.to_owned(), message, hint, zh }
    }

    pub fn io(path: &Path, error: &io::Error) -> Self {
        if let Some(fault) = error.get_ref().and_then(|cause| cause.downcast_ref::<Self>()) {
            return fault.clone();
        }
        let path = path.display();
        match error.kind() {
            _ if tenon_platform::is_in_use(error) => fault!("file.in_use", path),
            ErrorKind::NotFound => fault!("file.not_found", path),
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                fault!("file.denied", path)
            }
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => fault!("file.disk_full", path),
            ErrorKind::IsADirectory => fault!("file.is_folder", path),
            ErrorKind::NotADirectory => fault!("file.not_folder", path),
            _ => fault!("file.failed", path, error = Label::of_error(error)),
        }
    }

    pub(crate) fn changed(path: &Path) -> Self {
        fault!("file.changed", path = path.display())
    }

    pub(crate) fn name_not_allowed(path: &Path, problem: NameProblem) -> Self {
        let rule = match problem {
            NameProblem::Character(character) => {
                msg!("file.forbidden_character", character = format!("{character:?}"))
            }
            NameProblem::Device => msg!("file.reserved_name"),
            NameProblem::Ending => msg!("file.forbidden_ending"),
        };
        fault!("file.name_not_allowed", path = path.display(), rule)
    }

    pub(crate) fn bad_value(field: &str, why: Label) -> Self {
        fault!("run.bad_value.field", field, why)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(CANCELLED, msg!("run.cancelled"), msg!("run.cancelled.hint"))
    }

    pub(crate) fn timed_out() -> Self {
        fault!("run.timeout")
    }

    /// Makes a speculative pass start again, because an earlier pass changed a file that it had
    /// read. The user never sees this.
    pub(crate) fn stale() -> Self {
        Self::new(STALE, msg!("run.stale"), msg!("run.stale.hint"))
    }

    pub(crate) fn is_cancellation(&self) -> bool {
        self.code == CANCELLED
    }

    /// Whether it interrupts the step from outside, as a cancellation does. No `try` may catch it.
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
