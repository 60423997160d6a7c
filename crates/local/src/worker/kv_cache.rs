//! The tokens that the model has read, and their state in llama.cpp's KV cache.

use std::io;

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;

use super::draft::draft;
use super::vocabulary::Prompt;
use crate::cache::PrefixCache;
use crate::protocol::{Failure, Summary};

/// A cancelled call stops between two batches.
pub const BATCH_TOKENS: usize = 128;
const SEQUENCE: i32 = 0;

pub struct KvCache<'a> {
    context: LlamaContext<'a>,
    tokens: Vec<LlamaToken>,
    /// Guesses at what follows `tokens`, which were read along with them.
    drafted: Vec<LlamaToken>,
    /// The place of the last of `tokens` in its batch.
    last: usize,
    /// A wrong guess has to be forgotten, which a recurrent model can't do.
    can_rewind: bool,
    cache: PrefixCache,
}

impl<'a> KvCache<'a> {
    pub fn new(context: LlamaContext<'a>, model: &LlamaModel, cache: PrefixCache) -> Self {
        let can_rewind = !model.is_recurrent() && !model.is_hybrid();
        Self { context, tokens: Vec::new(), drafted: Vec::new(), last: 0, can_rewind, cache }
    }

    pub fn tokens(&self) -> &[LlamaToken] {
        &self.tokens
    }

    /// The logits after the last token that was read.
    pub fn logits(&self) -> &[f32] {
        self.context.get_logits_ith(self.last as i32)
    }

    /// Loads the prompt's fixed prefix from memory or disk, or else computes it and saves it to
    /// disk.
    pub fn recall(
        &mut self,
        prompt: &Prompt,
        summary: &mut Summary,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), Failure> {
        // The last token is always read again, for its logits.
        let reusable = &prompt.tokens[..prompt.tokens.len() - 1];
        let shared = shared_length(&self.tokens, reusable);
        if shared < self.tokens.len() {
            self.keep(shared);
        }

        let fixed = &prompt.tokens[..prompt.fixed];
        let key: Vec<_> = fixed.iter().map(|token| token.0).collect();
        let is_held = self.tokens.len() >= fixed.len();
        summary.from_disk = !is_held && self.load(fixed, &key);
        if fixed.is_empty() || summary.from_disk || is_held && self.cache.touch(&key) {
            summary.reused_tokens = self.tokens.len() as u32;
            return Ok(());
        }

        self.keep(fixed.len());
        summary.reused_tokens = self.tokens.len() as u32;
        self.decode(&fixed[self.tokens.len()..], Vec::new(), is_cancelled)?;
        let saved = self.cache.save(&key, |path| {
            self.context.state_seq_save_file(path, SEQUENCE, fixed).map_err(io::Error::other)?;
            Ok(())
        });
        // Without the cache, answers are only slower.
        if let Err(error) = saved {
            eprintln!("the prefix wasn't saved: {error}");
        }
        Ok(())
    }

    fn load(&mut self, fixed: &[LlamaToken], key: &[i32]) -> bool {
        let Self { context, tokens, drafted, cache, .. } = self;
        cache.load(key, |path| {
            drafted.clear();
            context.clear_kv_cache_seq(Some(SEQUENCE as u32), None, None).ok();
            *tokens = match context.state_seq_load_file(path, SEQUENCE, fixed.len()) {
                Ok((loaded, _)) if loaded == fixed => loaded,
                _ => {
                    context.clear_kv_cache();
                    Vec::new()
                }
            };
            !tokens.is_empty()
        })
    }

    /// Forgets all but the first `count` tokens; or all, if the model's state can't be rewound.
    fn keep(&mut self, count: usize) {
        self.tokens.truncate(count);
        self.drafted.clear();
        let from = Some(self.tokens.len() as u32);
        if !self.context.clear_kv_cache_seq(Some(SEQUENCE as u32), from, None).unwrap_or(false) {
            self.context.clear_kv_cache();
            self.tokens.clear();
        }
    }

    /// Takes no time for tokens that were drafted.
    pub fn read(
        &mut self,
        tokens: &[LlamaToken],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), Failure> {
        let guessed = shared_length(&self.drafted, tokens);
        self.tokens.extend(self.drafted.drain(..guessed));
        self.last += guessed;
        let rest = &tokens[guessed..];
        if rest.is_empty() {
            return Ok(());
        }
        if !self.drafted.is_empty() {
            self.keep(self.tokens.len());
        }
        let text = [&self.tokens, rest].concat();
        let drafted = if self.can_rewind { draft(&text, rest.len()).to_vec() } else { Vec::new() };
        self.decode(rest, drafted, is_cancelled)
    }

    fn decode(
        &mut self,
        tokens: &[LlamaToken],
        mut drafted: Vec<LlamaToken>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), Failure> {
        let end = self.tokens.len() + tokens.len();
        // The logits of the last token and of the draft have to come from one batch.
        let batch_room = tokens.len().next_multiple_of(BATCH_TOKENS) - tokens.len();
        drafted.truncate(batch_room.min(self.context.n_ctx() as usize - end));
        let mut batch = LlamaBatch::new(BATCH_TOKENS, 1);
        for chunk in [tokens, &drafted].concat().chunks(BATCH_TOKENS) {
            if is_cancelled() {
                return Err(Failure::Cancelled);
            }
            batch.clear();
            for (position, token) in (self.tokens.len()..).zip(chunk) {
                let added = batch.add(*token, position as i32, &[SEQUENCE], position + 1 >= end);
                added.expect("the batch has room for a chunk");
            }
            let decoded = self.context.decode(&mut batch);
            decoded.map_err(|error| Failure::Unusable { detail: error.to_string() })?;
            self.tokens.extend(chunk);
        }
        self.drafted = self.tokens.split_off(end);
        self.last = tokens.len().saturating_sub(1) % BATCH_TOKENS;
        Ok(())
    }
}

fn shared_length(a: &[LlamaToken], b: &[LlamaToken]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
