//! The tokens that the model has read, and their state in llama.cpp's KV cache.

use std::io;

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::token::LlamaToken;

use super::vocabulary::Prompt;
use crate::cache::PrefixCache;
use crate::protocol::{Failure, Summary};

/// A cancelled call stops between two batches.
pub const BATCH_TOKENS: usize = 128;
const SEQUENCE: i32 = 0;

pub struct Memory<'a> {
    context: LlamaContext<'a>,
    tokens: Vec<LlamaToken>,
    /// Read after `tokens`, in case the answer goes on with them.
    draft: Vec<LlamaToken>,
    /// Where the last of `tokens` was in the last batch.
    row: usize,
    batches: u32,
    cache: PrefixCache,
}

impl<'a> Memory<'a> {
    pub fn new(context: LlamaContext<'a>, cache: PrefixCache) -> Self {
        Self { context, tokens: Vec::new(), draft: Vec::new(), row: 0, batches: 0, cache }
    }

    pub fn tokens(&self) -> &[LlamaToken] {
        &self.tokens
    }

    /// How often the model has run since the last time of asking.
    pub fn take_batches(&mut self) -> u32 {
        std::mem::take(&mut self.batches)
    }

    /// The logits that follow `next`. The model runs only if `next` leaves the last draft, and then
    /// also reads what `draft` makes of the whole text and the number of its unread tokens.
    pub fn advance(
        &mut self,
        next: &[LlamaToken],
        draft: impl FnOnce(&[LlamaToken], usize) -> Vec<LlamaToken>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<&[f32], Failure> {
        let hits = self.draft.iter().zip(next).take_while(|(read, new)| read == new).count();
        self.tokens.extend(self.draft.drain(..hits));
        self.row += hits;
        if hits < next.len() {
            let text = [&self.tokens, &next[hits..]].concat();
            if !self.draft.is_empty() {
                self.keep(self.tokens.len());
            }
            let unread = &text[self.tokens.len()..];
            self.read(unread, &draft(&text, unread.len()), is_cancelled)?;
        }
        Ok(self.context.get_logits_ith(self.row as i32))
    }

    /// Ends up holding a start of the prompt that covers its fixed part, which is then on disk too.
    pub fn recall(
        &mut self,
        prompt: &Prompt,
        summary: &mut Summary,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), Failure> {
        // The last token is always read again, for its logits.
        let reusable = &prompt.tokens[..prompt.tokens.len() - 1];
        self.keep(self.tokens.iter().zip(reusable).take_while(|(held, new)| held == new).count());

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
        self.read(&fixed[self.tokens.len()..], &[], is_cancelled)?;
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
        let Self { context, tokens, cache, .. } = self;
        cache.load(key, |path| {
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
        self.draft.clear();
        let from = Some(self.tokens.len() as u32);
        if !self.context.clear_kv_cache_seq(Some(SEQUENCE as u32), from, None).unwrap_or(false) {
            self.context.clear_kv_cache();
            self.tokens.clear();
        }
    }

    /// Leaves the logits that follow the last of `tokens`, and each token of `draft`.
    fn read(
        &mut self,
        tokens: &[LlamaToken],
        draft: &[LlamaToken],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), Failure> {
        let end = self.tokens.len() + tokens.len();
        let mut batch = LlamaBatch::new(BATCH_TOKENS, 1);
        // Cut from the end, so that all the logits come from the last batch.
        for chunk in [tokens, draft].concat().rchunks(BATCH_TOKENS).rev() {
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
            self.row = chunk.len().saturating_sub(draft.len() + 1);
            self.batches += 1;
        }
        self.draft = self.tokens.split_off(end);
        Ok(())
    }
}
