//! Converts between text and tokens. Only a template can produce a special token.

use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use llama_cpp_2::token_type::LlamaTokenAttr;
use llama_cpp_2::vocab::LlamaVocab;

use crate::template::{PromptPart, PromptTurn};

pub struct Vocabulary<'a> {
    vocab: LlamaVocab<'a>,
    /// What each token writes. A control token writes nothing.
    pieces: Vec<Vec<u8>>,
    /// Ordered by piece, so that the tokens with a common start lie together.
    sorted: Vec<LlamaToken>,
    specials: Vec<(String, LlamaToken)>,
    /// A token for each byte that has one.
    pub bytes: Vec<LlamaToken>,
    /// The tokens that end an answer.
    pub ends: Vec<LlamaToken>,
    /// The end tokens, and all tokens that write text.
    pub writable: Vec<LlamaToken>,
    pub longest_piece: usize,
}

pub struct Prompt {
    pub tokens: Vec<LlamaToken>,
    /// How many leading tokens depend only on the fixed turns. Always fewer than all.
    pub fixed: usize,
}

impl<'a> Vocabulary<'a> {
    pub fn new(model: &'a LlamaModel) -> Self {
        let vocab = model.vocab();
        let ends: Vec<_> = vocab.tokens().filter(|it| vocab.is_eog(*it)).collect();
        let mut pieces: Vec<_> =
            vocab.tokens().map(|it| vocab.token_to_piece(it, false, None)).collect();
        ends.iter().for_each(|end| pieces[end.0 as usize].clear());
        let piece = |token: &LlamaToken| pieces[token.0 as usize].as_slice();
        let mut sorted: Vec<_> = vocab.tokens().collect();
        sorted.sort_unstable_by_key(piece);
        let mut bytes: Vec<_> = sorted.iter().copied().filter(|it| piece(it).len() == 1).collect();
        bytes.dedup_by_key(|token| piece(token));

        // Tags such as <think> are "user-defined" tokens, and so are some models' runs of spaces.
        let is_special = |token: &LlamaToken| {
            let kind = vocab.attr(*token);
            kind.contains(LlamaTokenAttr::Control)
                || ends.contains(token)
                || kind.contains(LlamaTokenAttr::UserDefined) && piece(token).starts_with(b"<")
        };
        let specials = vocab.tokens().filter(is_special).map(|it| (spelling(&vocab, it), it));
        let specials = specials.filter(|(spelling, _)| !spelling.is_empty()).collect();
        let longest_piece = pieces.iter().map(Vec::len).max().unwrap_or(1);
        let written = vocab.tokens().filter(|token| !piece(token).is_empty());
        let writable = written.chain(ends.iter().copied()).collect();
        Self { vocab, pieces, sorted, specials, bytes, ends, writable, longest_piece }
    }

    pub fn piece(&self, token: LlamaToken) -> &[u8] {
        &self.pieces[token.0 as usize]
    }

    pub fn is_end(&self, token: LlamaToken) -> bool {
        self.ends.contains(&token)
    }

    /// The tokens whose text starts with `start`. Exact matches come first.
    pub fn starting_with(&self, start: &[u8]) -> &[LlamaToken] {
        let from = &self.sorted[self.sorted.partition_point(|it| self.piece(*it) < start)..];
        &from[..from.partition_point(|it| self.piece(*it).starts_with(start))]
    }

    /// The tokens that write what `token` does, and more.
    pub fn extensions(&self, token: LlamaToken) -> impl Iterator<Item = LlamaToken> {
        let start = self.piece(token);
        self.starting_with(start).iter().copied().skip_while(move |it| self.piece(*it) == start)
    }

    pub fn prompt(&self, parts: &[PromptPart], turns: &[PromptTurn], fixed_turns: usize) -> Prompt {
        let (mut tokens, mut fixed) = (Vec::new(), 0);
        let mut is_fixed = fixed_turns > 0;
        // Everything between two special tokens is cut up as one text, as it was in training.
        let mut text = String::new();
        for part in parts {
            match part {
                PromptPart::Text(index) => {
                    is_fixed &= *index < fixed_turns;
                    text += &turns[*index].text;
                }
                PromptPart::Markup(markup) => {
                    let mut rest = markup.as_str();
                    while let Some((start, spelling, special)) = self.first_special(rest) {
                        text += &rest[..start];
                        tokens.extend(self.tokenize(&std::mem::take(&mut text)));
                        tokens.push(special);
                        if is_fixed {
                            fixed = tokens.len();
                        }
                        rest = &rest[start + spelling.len()..];
                    }
                    text += rest;
                }
            }
        }
        tokens.extend(self.tokenize(&text));
        if self.vocab.should_add_bos() && tokens.first() != Some(&self.vocab.bos()) {
            tokens.insert(0, self.vocab.bos());
            fixed += usize::from(fixed > 0);
        }
        Prompt { fixed: fixed.min(tokens.len().saturating_sub(1)), tokens }
    }

    /// Tokenizes plain text, without parsing special tokens.
    pub fn tokenize(&self, text: &str) -> Vec<LlamaToken> {
        // llama.cpp finds user-defined tokens even in plain text, unless they are cut in two.
        let tags = self.specials.iter().filter(|(_, token)| !self.piece(*token).is_empty());
        let mut cuts = vec![0, text.len()];
        cuts.extend(tags.flat_map(|(tag, _)| text.match_indices(tag).map(|(start, _)| start + 1)));
        cuts.sort_unstable();
        let runs = cuts.windows(2).map(|cut| &text.as_bytes()[cut[0]..cut[1]]);
        runs.flat_map(|run| self.vocab.tokenize(run, false, false)).collect()
    }

    /// Tokens that write just `text`, though some tokenizers add a space or normalize it.
    pub fn tokenize_exactly(&self, text: &str) -> Option<Vec<LlamaToken>> {
        let natural = self.tokenize(text);
        if natural.iter().flat_map(|token| self.piece(*token)).eq(text.as_bytes()) {
            return Some(natural);
        }
        let (mut tokens, mut rest) = (Vec::new(), text.as_bytes());
        while !rest.is_empty() {
            let longest = (1..=rest.len().min(self.longest_piece)).rev().find_map(|length| {
                let token = *self.starting_with(&rest[..length]).first()?;
                (self.piece(token).len() == length).then_some(token)
            })?;
            rest = &rest[self.piece(longest).len()..];
            tokens.push(longest);
        }
        Some(tokens)
    }

    fn first_special(&self, markup: &str) -> Option<(usize, &str, LlamaToken)> {
        let found = self.specials.iter().filter_map(|(spelling, token)| {
            Some((markup.find(spelling)?, spelling.as_str(), *token))
        });
        found.min_by_key(|(start, spelling, _)| (*start, std::cmp::Reverse(spelling.len())))
    }
}

/// How a template writes `token`. Empty for a token that the model lacks.
pub fn spelling(vocab: &LlamaVocab, token: LlamaToken) -> String {
    let text = if token.0 < 0 { None } else { vocab.text(token) };
    text.map(|text| text.to_string_lossy().into_owned()).unwrap_or_default()
}
