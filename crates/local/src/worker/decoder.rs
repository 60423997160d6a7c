//! Greedy decoding under a grammar. Where the grammar allows only one text, the model is skipped.

use llama_cpp_2::token::LlamaToken;
use tenon_llm::ScoredToken;

use super::matcher::Matcher;
use super::vocabulary::Vocabulary;

/// How far below the best logit each search for an allowed token goes. Checking a token against
/// the grammar is slow, and one of the likeliest few nearly always fits.
const SEARCH_DEPTHS: [f32; 4] = [4.0, 8.0, 14.0, f32::INFINITY];
/// A logit this far below the best adds nothing to the sum of probabilities.
const NEGLIGIBLE: f32 = 20.0;

pub struct Decoder<'a> {
    vocabulary: &'a Vocabulary<'a>,
    grammar: Option<Matcher<'a>>,
    output: Vec<u8>,
    tokens: Vec<ScoredToken>,
    /// How many bytes of the output `tokens` covers. `taken` is how many tokens the caller has
    /// received.
    scored: usize,
    taken: usize,
    /// The remainder of each text to avoid that the output still matches so far.
    avoided: Vec<&'a [u8]>,
    /// The forced text that the next token has to begin with.
    begun: &'a [u8],
    finished: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(vocabulary: &'a Vocabulary<'a>, grammar: Option<Matcher<'a>>) -> Self {
        Self {
            vocabulary,
            grammar,
            output: Vec::new(),
            tokens: Vec::new(),
            scored: 0,
            taken: 0,
            avoided: Vec::new(),
            begun: &[],
            finished: false,
        }
    }

    /// Writes `prefill`, and gives its tokens. `None` if the grammar doesn't allow it.
    pub fn start(&mut self, prefill: &str, avoid: &'a [String]) -> Option<Vec<LlamaToken>> {
        let tokens = self.vocabulary.tokenize_exactly(prefill)?;
        for token in &tokens {
            if !self.is_allowed(*token) {
                return None;
            }
            self.write(*token, 0.0, None);
        }
        self.avoided = avoid.iter().map(String::as_bytes).collect();
        Some(tokens)
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// The output since the last call, without a final character that is still incomplete.
    pub fn take_text(&mut self) -> String {
        let first = std::mem::replace(&mut self.taken, self.tokens.len());
        self.tokens[first..].iter().map(|token| token.text.as_str()).collect()
    }

    pub fn into_tokens(self) -> Vec<ScoredToken> {
        self.tokens
    }

    /// Writes the model's choice. `None` if the model can't write anything that is allowed.
    pub fn choose(&mut self, logits: &[f32]) -> Option<LlamaToken> {
        let vocabulary = self.vocabulary;
        let favourite = likeliest(logits, &vocabulary.writable)?;
        let is_overruled = !self.is_allowed(favourite);
        let token = if is_overruled || self.is_avoided(favourite) {
            self.likeliest_allowed(logits)?
        } else {
            favourite
        };
        let wanted =
            is_overruled.then(|| String::from_utf8_lossy(vocabulary.piece(favourite)).into_owned());
        let logprob = logits[token.0 as usize] - log_sum(logits, logits[favourite.0 as usize]);
        if vocabulary.is_end(token) {
            self.finished = true;
            self.tokens.push(ScoredToken { text: String::new(), logprob, wanted });
        } else {
            self.write(token, logprob, wanted);
        }
        Some(token)
    }

    /// Writes up to `room` tokens of the text that the grammar forces next. The model can read
    /// these in one batch, or not at all if they complete the output.
    pub fn skip_forced(&mut self, room: usize) -> Vec<LlamaToken> {
        let is_free = !self.finished && self.avoided.is_empty();
        let Some(grammar) = self.grammar.as_mut().filter(|_| is_free) else { return Vec::new() };
        let (forced, completes) = grammar.forced_text();
        // A trailing space is left to the model, since its tokens join a space to the next word.
        let forced = forced.strip_suffix(b" ").filter(|_| !completes).unwrap_or(&forced);
        let Some(mut tokens) = self.natural_tokens(forced) else { return Vec::new() };
        self.finished |= completes && tokens.len() <= room;
        tokens.truncate(room);
        let Some(last) = tokens.pop() else { return tokens };
        tokens.iter().for_each(|token| self.write(*token, 0.0, None));

        // The last token may be the start of a longer one, such as `":` of `":[`. The model knows
        // the text in that form, so it gets the choice. It gets no shorter one: after `":` of `":"`
        // it expects a space, and takes the quotation mark for the end of the value.
        if self.allowed(self.vocabulary.extensions(last).collect()).is_empty() {
            self.write(last, 0.0, None);
            tokens.push(last);
        } else {
            self.begun = self.vocabulary.piece(last);
        }
        tokens
    }

    fn likeliest_allowed(&mut self, logits: &[f32]) -> Option<LlamaToken> {
        let candidates = match &mut self.grammar {
            Some(grammar) => grammar.candidates(),
            None => self.vocabulary.writable.clone(),
        };
        let logit = |token: &LlamaToken| logits[token.0 as usize];
        let best = logit(&likeliest(logits, &candidates)?);
        SEARCH_DEPTHS.into_iter().find_map(|depth| {
            let near = candidates.iter().copied().filter(|token| logit(token) >= best - depth);
            let mut allowed = self.allowed(near.collect());
            allowed.sort_unstable_by(|a, b| logit(b).total_cmp(&logit(a)));
            allowed.into_iter().find(|token| !self.is_avoided(*token))
        })
    }

    fn allowed(&mut self, mut tokens: Vec<LlamaToken>) -> Vec<LlamaToken> {
        tokens.retain(|token| self.vocabulary.piece(*token).starts_with(self.begun));
        match &mut self.grammar {
            Some(grammar) => grammar.allowed(tokens),
            None => tokens,
        }
    }

    fn is_allowed(&mut self, token: LlamaToken) -> bool {
        !self.allowed(vec![token]).is_empty()
    }

    /// Whether an allowed token completes a text to avoid, or makes the grammar force the rest of
    /// it. That catches the same text split into smaller tokens.
    fn is_avoided(&self, token: LlamaToken) -> bool {
        let piece = self.vocabulary.piece(token);
        self.avoided.iter().filter_map(|text| text.strip_prefix(piece)).any(|rest| {
            let forces_rest = |grammar: &Matcher| {
                let mut grammar = grammar.clone();
                grammar.accept(token);
                grammar.forced_text().0.starts_with(rest)
            };
            rest.is_empty() || !piece.is_empty() && self.grammar.as_ref().is_some_and(forces_rest)
        })
    }

    /// The tokens that the tokenizer gives the whole characters of `forced` after the output so far.
    /// `None` if one token would span the two.
    fn natural_tokens(&self, forced: &[u8]) -> Option<Vec<LlamaToken>> {
        if forced.is_empty() {
            return Some(Vec::new());
        }
        let joined = [&self.output, forced].concat();
        let text = joined.utf8_chunks().next()?.valid();
        let mut uncovered = text.as_bytes().get(self.output.len()..)?;
        let mut all = self.vocabulary.tokenize(text);
        let mut first = all.len();
        while !uncovered.is_empty() {
            first = first.checked_sub(1)?;
            uncovered = uncovered.strip_suffix(self.vocabulary.piece(all[first]))?;
        }
        (first < all.len()).then(|| all.split_off(first))
    }

    fn write(&mut self, token: LlamaToken, logprob: f32, wanted: Option<String>) {
        if let Some(grammar) = &mut self.grammar {
            grammar.accept(token);
        }
        let piece = self.vocabulary.piece(token);
        self.output.extend(piece);
        self.begun = &[];
        self.avoided = self.avoided.iter().filter_map(|&text| text.strip_prefix(piece)).collect();

        let new = &self.output[self.scored..];
        let incomplete = new.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
        let whole = &new[..new.len() - incomplete];
        self.scored += whole.len();
        let text = String::from_utf8_lossy(whole).into_owned();
        self.tokens.push(ScoredToken { text, logprob, wanted });
    }
}

fn likeliest(logits: &[f32], tokens: &[LlamaToken]) -> Option<LlamaToken> {
    let mut best = (None, f32::NEG_INFINITY);
    for token in tokens {
        let logit = logits[token.0 as usize];
        if logit > best.1 {
            best = (Some(*token), logit);
        }
    }
    best.0
}

/// The logarithm of the sum of the logits' exponentials. `high` is one of the highest.
fn log_sum(logits: &[f32], high: f32) -> f32 {
    let mut sum = 0.0;
    for logit in logits {
        if *logit > high - NEGLIGIBLE {
            sum += f64::from(*logit - high).exp();
        }
    }
    high + sum.ln() as f32
}
