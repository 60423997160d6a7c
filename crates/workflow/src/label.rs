use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Language;

/// Words for people, in both languages.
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

    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::En => &self.en,
            Language::Zh => &self.zh,
        }
    }

    pub fn join(labels: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let (en, zh): (Vec<_>, Vec<_>) = labels.into_iter().map(|l| (l.en, l.zh)).unzip();
        Self::new(en.join(separator), zh.join(separator))
    }
}
