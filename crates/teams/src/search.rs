//! Ranked search over passages of English and Chinese text.

use std::collections::HashSet;
use std::sync::LazyLock;

use bm25::{Document, SearchEngine, SearchEngineBuilder, Tokenizer};
use tenon_agent::{clip, sentences};
use tenon_workflow::{Language, Segmenter};

use crate::literals::half_width;

const PASSAGE_CHARACTERS: usize = 500;
/// Stop words, which a search ignores.
const STOP_WORDS: &str = "a about an and any are as at be by can could do does for from get has have \
                       how i if in is it its me much my of on or please s that the there this to \
                       what when which will with would you your";

pub struct Passage {
    pub source: String,
    pub text: String,
}

pub struct SearchIndex {
    passages: Vec<Passage>,
    engine: SearchEngine<usize, u32, Terms>,
}

impl SearchIndex {
    /// Each document is its source's name and its text.
    pub fn new<'a>(documents: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let passages: Vec<_> =
            documents.into_iter().flat_map(|(source, text)| split(source, text)).collect();
        let documents = passages.iter().enumerate().map(|(place, Passage { source, text })| {
            Document::new(place, format!("{source} {source} {text}"))
        });
        let engine = SearchEngineBuilder::with_tokenizer_and_documents(Terms, documents).build();
        Self { passages, engine }
    }

    /// The best match first.
    pub fn search(&self, words: &str) -> Vec<&Passage> {
        let mut hits = self.engine.search(words, None);
        // The library leaves ties in hash order.
        hits.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.document.id.cmp(&b.document.id)));
        hits.iter().map(|hit| &self.passages[hit.document.id]).collect()
    }

    /// As [`Self::search`], without the words that `ignored` has too.
    pub fn search_without(&self, words: &str, ignored: &str) -> Vec<&Passage> {
        let ignored = Terms.tokenize(ignored);
        let characters: Vec<char> = half_width(words).chars().collect();
        let class = |c: char| (c.is_alphanumeric(), Language::is_han(c));
        let mut kept = String::new();
        for run in characters.chunk_by(|&a, &b| class(a) == class(b)) {
            let width = if Language::is_han(run[0]) { run.len().min(2) } else { run.len() };
            for word in run.windows(width).map(String::from_iter) {
                if !Terms.tokenize(&word).iter().any(|term| ignored.contains(term)) {
                    kept += &word;
                    kept.push(' ');
                }
            }
        }
        self.search(&kept)
    }

    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }
}

/// Splits a text into passages, at the ends of sentences where it can.
fn split(source: &str, text: &str) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    for sentence in sentences(text) {
        let characters: Vec<char> = sentence.chars().collect();
        for piece in characters.chunks(PASSAGE_CHARACTERS) {
            match passages.last_mut() {
                Some(last) if last.text.chars().count() + piece.len() <= PASSAGE_CHARACTERS => {
                    last.text
                        .extend((!last.text.ends_with(['。', '！', '？', '；'])).then_some(' '));
                    last.text.extend(piece);
                }
                _ => passages
                    .push(Passage { source: clip(source, 200), text: String::from_iter(piece) }),
            }
        }
    }
    passages
}

/// English words by their stems, and each Chinese character by itself.
pub fn tokens(text: &str) -> Vec<String> {
    Segmenter { width: 1, fillers: "" }.terms(&half_width(text))
}

pub fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    WORDS.contains(word)
}

/// Where the tokens of a phrase stand among those of a text.
pub fn find(text: &[String], phrase: &[String]) -> Option<usize> {
    text.windows(phrase.len().max(1)).position(|part| part == phrase)
}

struct Terms;

impl Tokenizer for Terms {
    fn tokenize(&self, text: &str) -> Vec<String> {
        Segmenter { width: 2, fillers: STOP_WORDS }.terms(&half_width(text))
    }
}
