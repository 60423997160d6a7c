//! What every tool gets beside its arguments.

use std::sync::{Mutex, PoisonError};

use indexmap::IndexSet;
use tenon_workflow::Language;

use crate::Exchange;
use crate::search::is_stop_word;
use crate::tool::ToolResults;

/// How many earlier exchanges a turn remembers.
pub(crate) const REMEMBERED_TURNS: usize = 5;

pub struct ToolContext {
    pub language: Language,
    /// The user's messages, the latest first.
    said: Vec<String>,
    answered: Vec<String>,
    /// What the tools have returned in this turn.
    pub(crate) results: ToolResults,
    /// The error of the latest tool call, if that failed.
    last_error: Mutex<Option<String>>,
}

impl ToolContext {
    pub(crate) fn new(message: &str, history: &[Exchange]) -> Self {
        let earlier = || history.iter().rev().take(REMEMBERED_TURNS);
        let mut said = vec![message.to_owned()];
        said.extend(earlier().map(|exchange| exchange.said.clone()));
        let answered = earlier().map(|exchange| exchange.answered.clone()).collect();
        // A bare order number or product name doesn't change the conversation's language.
        let shows_language =
            |text: &&String| text.contains(Language::is_han) || text.split_whitespace().count() > 2;
        let language = said.iter().find(shows_language).map_or(Language::En, |it| language_of(it));
        Self {
            language,
            said,
            answered,
            results: ToolResults::default().nested(),
            last_error: Mutex::default(),
        }
    }

    /// The user's own messages, the latest first.
    pub fn said(&self) -> impl Iterator<Item = &str> {
        self.said.iter().map(String::as_str)
    }

    /// What `find` finds in the messages, the answers and the tools' results so far, each once.
    pub fn mentioned<T: Eq + std::hash::Hash>(&self, find: impl Fn(&str) -> Vec<T>) -> IndexSet<T> {
        let results = self.results.all();
        let results = results.iter().map(|result| &result.observation.text);
        self.said.iter().chain(&self.answered).chain(results).flat_map(|it| find(it)).collect()
    }

    pub(crate) fn set_last_error(&self, error: Option<&String>) {
        *self.last_error.lock().unwrap_or_else(PoisonError::into_inner) = error.cloned();
    }

    pub(crate) fn last_error(&self) -> Option<String> {
        self.last_error.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The one for the conversation's language.
    pub fn pick<T>(&self, english: T, chinese: T) -> T {
        match self.language {
            Language::En => english,
            Language::Zh => chinese,
        }
    }

    /// Joins `items` with the comma of the conversation's language.
    pub fn list(&self, items: impl IntoIterator<Item: AsRef<str>>) -> String {
        let items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
        items.join(self.pick(", ", "、"))
    }
}

/// A name in the other language may be most of a short message, so its grammar counts first.
fn language_of(message: &str) -> Language {
    /// How many Chinese characters may be a name, for each English stop word.
    const NAME_CHARACTERS: usize = 10;
    let pieces = message.split(|c: char| c.is_whitespace() || !c.is_ascii());
    let words: Vec<&str> = pieces
        .map(|piece| piece.trim_matches(|c: char| c.is_ascii_punctuation()))
        .filter(|word| word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic()))
        .collect();
    let stop_words = words.iter().filter(|word| is_stop_word(&word.to_lowercase())).count();
    let han = message.chars().filter(|&c| Language::is_han(c)).count();
    let are_names = words.iter().all(|word| word.starts_with(char::is_uppercase));
    if han <= stop_words * NAME_CHARACTERS {
        Language::En
    } else if stop_words == 0 && (are_names || message.contains(['，', '。', '？', '！'])) {
        Language::Zh
    } else {
        Language::of(message)
    }
}
