//! English and Chinese: which of them a text is in.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Latin text in quotes, or with a slash, a dot, a dash or an underscore inside.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[ -~]*?"|“[ -~]*”|[!-~]*[/\\._-][!-~]*[A-Za-z0-9]"#)
        .expect("the pattern is fixed")
});

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    #[default]
    En,
    Zh,
}

impl Language {
    /// Detects the language of `text`. Chinese often contains Latin names, so a small share of Han
    /// characters is enough, and a path or an address counts as one short word.
    pub fn of(text: &str) -> Self {
        let text = NAME.replace_all(text, "name");
        let han = text.chars().filter(|&c| Self::is_han(c)).count();
        let latin = text.chars().filter(char::is_ascii_alphabetic).count();
        if han * 4 > latin { Self::Zh } else { Self::En }
    }

    pub fn is_han(character: char) -> bool {
        matches!(character, '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}')
    }
}
