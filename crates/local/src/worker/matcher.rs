//! Tracks the position in a GBNF grammar, and which tokens may come next.

use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::sampling::LlamaSampler;
use llama_cpp_2::token::LlamaToken;
use llama_cpp_2::token::data::LlamaTokenData;
use llama_cpp_2::token::data_array::LlamaTokenDataArray;

use super::vocabulary::Vocabulary;

/// Limits the lookahead, since a recursive schema can force text without end.
const MAX_FORCED_BYTES: usize = 4096;

/// A clone copies the whole grammar.
#[derive(Clone)]
pub struct Matcher<'a> {
    vocabulary: &'a Vocabulary<'a>,
    sampler: LlamaSampler,
}

impl<'a> Matcher<'a> {
    /// `None` if the grammar isn't valid. llama.cpp says why on stderr.
    pub fn new(model: &LlamaModel, vocabulary: &'a Vocabulary<'a>, gbnf: &str) -> Option<Self> {
        Some(Self { vocabulary, sampler: LlamaSampler::grammar(model, gbnf, "root").ok()? })
    }

    /// llama.cpp aborts unless the token is allowed.
    pub fn accept(&mut self, token: LlamaToken) {
        self.sampler.accept(token);
    }

    pub fn allowed(&mut self, tokens: impl IntoIterator<Item = LlamaToken>) -> Vec<LlamaToken> {
        let candidates = tokens.into_iter().map(|token| LlamaTokenData::new(token, 0.0, 0.0));
        let mut candidates = LlamaTokenDataArray::from_iter(candidates, false);
        self.sampler.apply(&mut candidates);
        candidates.data.iter().filter(|it| it.logit().is_finite()).map(LlamaTokenData::id).collect()
    }

    /// The tokens whose first byte is allowed, and the end tokens if the text may end.
    pub fn candidates(&mut self) -> Vec<LlamaToken> {
        let vocabulary = self.vocabulary;
        let mut candidates = Vec::new();
        for next in self.next_bytes() {
            candidates.extend_from_slice(match vocabulary.piece(next) {
                [] => &vocabulary.ends,
                byte => vocabulary.starting_with(byte),
            });
        }
        candidates
    }

    /// The bytes that must come next, and whether nothing can follow them.
    pub fn forced_text(&mut self) -> (Vec<u8>, bool) {
        let mut forced = Vec::new();
        let mut next = self.next_bytes();
        let mut scout = None;
        loop {
            match next[..] {
                [only] if self.vocabulary.is_end(only) => return (forced, true),
                [only] if forced.len() < MAX_FORCED_BYTES => {
                    forced.extend(self.vocabulary.piece(only));
                    let scout = scout.get_or_insert_with(|| self.clone());
                    scout.accept(only);
                    next = scout.next_bytes();
                }
                _ => return (forced, false),
            }
        }
    }

    /// The allowed tokens of one byte, and an end token if the text may end.
    fn next_bytes(&mut self) -> Vec<LlamaToken> {
        let Vocabulary { bytes, ends, .. } = self.vocabulary;
        self.allowed(bytes.iter().chain(ends.first()).copied())
    }
}
