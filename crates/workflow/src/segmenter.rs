//! Splits text into search terms.

use rust_stemmers::{Algorithm, Stemmer};

use crate::Language;

/// Cuts text into English stems and overlapping runs of Chinese, which needs no dictionary.
#[derive(Debug, Clone, Copy)]
pub struct Segmenter {
    /// The characters in a Chinese term. At least one.
    pub width: usize,
    /// English stop words, separated by spaces.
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
