use std::error::Error;
use std::io::{self, ErrorKind};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Argument, Language, msg};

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

    /// What a library or the system said, in Chinese too for the system's commonest errors.
    pub fn of_error(error: &(dyn Error + 'static)) -> Self {
        match error.downcast_ref::<io::Error>().map(io::Error::kind) {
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
    pub fn list(items: impl IntoIterator<Item: Argument>) -> Self {
        let labels = items.into_iter().map(|item| item.to_label());
        let (en, zh): (Vec<_>, Vec<_>) = labels.map(|it| (it.en, it.zh)).unzip();
        Self::new(en.join(", "), zh.join("、"))
    }

    pub fn join(labels: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let (en, zh): (Vec<_>, Vec<_>) = labels.into_iter().map(|l| (l.en, l.zh)).unzip();
        Self::new(en.join(separator), zh.join(separator))
    }
}
