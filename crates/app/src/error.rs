use std::error::Error;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use tenon_builder::BuildError;
use tenon_engine::Fault;
use tenon_llm::ModelError;
use tenon_local::LibraryError;
use tenon_mail::MailError;
use tenon_store::StoreError;
use tenon_teams::TeamError;
use tenon_workflow::{Problem, Problems};
use ts_rs::TS;

type Cause = Box<dyn Error + Send + Sync>;

/// Why a command failed. It holds no API key.
#[derive(Debug, Clone, Serialize, TS)]
pub struct AppError {
    /// Stable, such as `model.unauthorized`.
    pub code: String,
    pub message: String,
    /// What the user can do about it.
    pub hint: String,
    /// Each thing that is wrong with a canvas, or with the inputs of a run.
    pub problems: Vec<Problem>,
    #[serde(skip)]
    cause: Option<Arc<dyn Error + Send + Sync>>,
}

impl AppError {
    pub fn new(code: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let (code, message, hint) = (code.to_owned(), message.into(), hint.into());
        Self { code, message, hint, problems: Vec::new(), cause: None }
    }

    pub fn caused_by(self, cause: impl Into<Cause>) -> Self {
        Self { cause: Some(cause.into().into()), ..self }
    }

    pub(crate) fn with_problems(self, Problems(problems): Problems) -> Self {
        Self { problems, ..self }
    }

    /// A fault in Tenon itself.
    pub fn internal(cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        Self::new("app.internal", format!("Tenon broke down: {cause}"), "Please report this.")
            .caused_by(cause)
    }

    pub(crate) fn bad_call(command: &str, cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        let message = format!("the command \"{command}\" can't be called like this: {cause}");
        Self::new("app.bad_call", message, "Please report this.").caused_by(cause)
    }
}

impl fmt::Display for AppError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for AppError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.cause.as_deref().map(|cause| cause as _)
    }
}

macro_rules! from_coded {
    ($($error:ty),*) => {$(
        impl From<$error> for AppError {
            fn from(error: $error) -> Self {
                Self::new(error.code(), error.to_string(), error.hint()).caused_by(error)
            }
        }
    )*};
}

from_coded!(BuildError, LibraryError, MailError, ModelError, StoreError, TeamError);

impl From<Fault> for AppError {
    fn from(fault: Fault) -> Self {
        Self::new(&fault.code, &fault.message, &fault.hint).caused_by(fault)
    }
}
