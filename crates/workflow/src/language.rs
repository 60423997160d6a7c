//! English and Chinese: which of them a text is in, and the terms to search it by.

use std::sync::LazyLock;

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};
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
    /// The language that `text` is written in. Chinese is full of Latin names, so a small share of
    /// Han characters decides, and a path or an address counts as one short word.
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

/// Cuts text into English stems and overlapping runs of Chinese, which needs no dictionary.
#[derive(Debug, Clone, Copy)]
pub struct Segmenter {
    /// The characters in a Chinese term. At least one.
    pub width: usize,
    /// The English words to leave out, with a space between each two.
    pub fillers: &'static str,
}

impl Segmenter {
    pub fn terms(self, text: &str) -> Vec<String> {
        let stemmer = Stemmer::create(Algorithm::English);
        let characters: Vec<char> = text.to_lowercase().chars().collect();
        let class = |&c: &char| (c.is_alphanumeric(), Language::is_han(c));
        let mut terms = Vec::new();
        for run in characters.chunk_by(|a, b| class(a) == class(b)) {
            if Language::is_han(run[0]) {
                terms.extend(run.windows(run.len().min(self.width)).map(String::from_iter));
            } else if run[0].is_alphanumeric() {
                let word = String::from_iter(run);
                if self.fillers.split(' ').all(|filler| filler != word) {
                    terms.push(stemmer.stem(&word).into_owned());
                }
            }
        }
        terms
    }
}
