use std::error::Error;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_bitmall::ShopError;
use tenon_builder::BuildError;
use tenon_editor::EditError;
use tenon_engine::Fault;
use tenon_llm::ModelError;
use tenon_local::LibraryError;
use tenon_mail::MailError;
use tenon_messages::{Translation, impl_explanation};
use tenon_store::StoreError;
use tenon_teams::TeamError;
use tenon_workflow::{Label, Problem, Problems};
use ts_rs::TS;

type Cause = Box<dyn Error + Send + Sync>;

/// Why a command failed. It holds no API key.
#[derive(Debug, Clone, Serialize, TS)]
pub struct AppError {
    /// Stable, such as `model.unauthorized`.
    pub code: String,
    /// In English, for programs and models.
    pub message: String,
    /// What the user can do about it.
    pub hint: String,
    /// The message and the hint in Chinese.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub zh: Option<Box<Translation>>,
    /// Each thing that is wrong with a canvas, or with the inputs of a run.
    pub problems: Vec<Problem>,
    #[serde(skip)]
    cause: Option<Arc<dyn Error + Send + Sync>>,
}

/// An [`AppError`] with the catalogs' message `id` and its hint `id.hint`. The id's first two parts
/// are the code.
#[macro_export]
macro_rules! app_error {
    ($id:literal $($arguments:tt)*) => {{
        let (code, message, hint) = ::tenon_messages::explain!($id $($arguments)*);
        $crate::AppError::new(code, message, hint)
    }};
}

impl_explanation!(AppError);

impl AppError {
    pub fn new(code: &str, message: Label, hint: Label) -> Self {
        let (message, hint, zh) = Translation::split(message, hint);
        Self { code: code.to_owned(), message, hint, zh, problems: Vec::new(), cause: None }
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
        app_error!("app.internal", cause).caused_by(cause)
    }

    pub(crate) fn bad_call(command: &str, cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        app_error!("app.bad_call", command, cause).caused_by(cause)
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
                Self::new(error.code(), error.message(), error.hint()).caused_by(error)
            }
        }
    )*};
}

from_coded!(BuildError, LibraryError, MailError, ModelError, ShopError, StoreError, TeamError);

impl From<Fault> for AppError {
    fn from(fault: Fault) -> Self {
        Self::new(&fault.code, fault.message(), fault.hint()).caused_by(fault)
    }
}

impl From<AppError> for Fault {
    fn from(error: AppError) -> Self {
        Self::new(&error.code, error.message(), error.hint())
    }
}

impl From<EditError> for AppError {
    fn from(error: EditError) -> Self {
        let explained = Self::new(error.code(), error.message(), error.hint());
        match error {
            EditError::Unreadable(problems) => explained.with_problems(problems),
            EditError::NotFound | EditError::TooLarge => explained,
        }
    }
}

/// Leaves only the English of every error in `json`, for a program or a model to read.
pub fn remove_translations(json: &mut Json) {
    match json {
        Json::Object(entries) => {
            let is_error = ["code", "message", "hint"].iter().all(|key| entries.contains_key(*key));
            if is_error && entries.get("zh").is_some_and(|zh| Translation::deserialize(zh).is_ok())
            {
                entries.shift_remove("zh");
            }
            entries.values_mut().for_each(remove_translations);
        }
        Json::Array(items) => items.iter_mut().for_each(remove_translations),
        _ => {}
    }
}
