use std::error::Error;
use std::fmt;
use std::io::{self, ErrorKind};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Language, MessageArgument, msg};

/// A text for people, in English and Chinese.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Label {
    pub en: String,
    pub zh: String,
}

impl Label {
    pub fn new(en: impl Into<String>, zh: impl Into<String>) -> Self {
        Self { en: en.into(), zh: zh.into() }
    }

    /// Text that is never translated, such as a file name or the user's own words.
    pub fn verbatim(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { en: text.clone(), zh: text }
    }

    /// An error's text. Only a [`LabelError`] and the commonest system errors are translated.
    pub fn of_error(error: &(dyn Error + 'static)) -> Self {
        let io_error = error.downcast_ref::<io::Error>();
        let wrapped = io_error.and_then(io::Error::get_ref).and_then(|inner| inner.downcast_ref());
        if let Some(LabelError(label)) = wrapped.or_else(|| error.downcast_ref()) {
            return label.clone();
        }
        match io_error.map(io::Error::kind) {
            Some(ErrorKind::AddrInUse) => msg!("system.address_in_use", error),
            Some(ErrorKind::ConnectionRefused) => msg!("system.connection_refused", error),
            Some(ErrorKind::NotFound) => msg!("system.not_found", error),
            Some(ErrorKind::PermissionDenied) => msg!("system.permission_denied", error),
            Some(ErrorKind::StorageFull) => msg!("system.storage_full", error),
            Some(ErrorKind::TimedOut) => msg!("system.timed_out", error),
            _ => Self::verbatim(error.to_string()),
        }
    }

    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::En => &self.en,
            Language::Zh => &self.zh,
        }
    }

    pub fn text(self, language: Language) -> String {
        match language {
            Language::En => self.en,
            Language::Zh => self.zh,
        }
    }

    /// The items, with each language's comma between them.
    pub fn list(items: impl IntoIterator<Item: MessageArgument>) -> Self {
        let labels = items.into_iter().map(|item| item.to_label());
        let (en, zh): (Vec<_>, Vec<_>) = labels.map(|it| (it.en, it.zh)).unzip();
        Self::new(en.join(", "), zh.join("、"))
    }

    pub fn join(labels: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let (en, zh): (Vec<_>, Vec<_>) = labels.into_iter().map(|l| (l.en, l.zh)).unzip();
        Self::new(en.join(separator), zh.join(separator))
    }
}

/// Carries a [`Label`] through code that takes any error, such as `io::Error::other`.
/// [`Label::of_error`] gets it back.
#[derive(Debug)]
pub struct LabelError(pub Label);

impl fmt::Display for LabelError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.en)
    }
}

impl Error for LabelError {}

impl From<Label> for Box<dyn Error + Send + Sync> {
    fn from(label: Label) -> Self {
        Box::new(LabelError(label))
    }
}

impl From<Label> for Box<dyn Error> {
    fn from(label: Label) -> Self {
        Box::new(LabelError(label))
    }
}
