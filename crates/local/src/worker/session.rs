//! A loaded model and the tokens that it has read, kept from one call to the next.

use std::num::NonZeroU32;
use std::time::Instant;

use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use tenon_llm::Stop;

use super::decoder::Decoder;
use super::kv_cache::{BATCH_TOKENS, KvCache};
use super::matcher::Matcher;
use super::vocabulary::{Prompt, Vocabulary, spelling};
use super::{Fallible, ffi, threads};
use crate::cache::{CAP_BYTES, PrefixCache};
use crate::protocol::{Failure, Generation, Serve, Summary};
use crate::template::{CHATML, ChatTemplate};

pub struct Session<'a> {
    model: &'a LlamaModel,
    vocabulary: Vocabulary<'a>,
    template: ChatTemplate,
    memory: KvCache<'a>,
    limit: usize,
}

impl<'a> Session<'a> {
    /// `file` identifies the model's file.
    pub fn new(
        backend: &LlamaBackend,
        model: &'a LlamaModel,
        file: &str,
        job: &Serve,
    ) -> Fallible<Self> {
        let vocab = model.vocab();
        let source =
            model.chat_template(None).map_or(Ok(CHATML.to_owned()), |it| it.to_string())?;
        let (bos, eos) = (spelling(&vocab, vocab.bos()), spelling(&vocab, vocab.eos()));
        let template = ChatTemplate::new(source, &bos, &eos)?;

        let limit = job.context_tokens.min(model.n_ctx_train());
        let params = LlamaContextParams::default()
            .with_n_ctx(NonZeroU32::new(limit))
            .with_n_batch(BATCH_TOKENS as u32)
            .with_n_ubatch(BATCH_TOKENS as u32)
            .with_n_threads(threads())
            .with_n_threads_batch(threads());
        let settings = (limit, params.type_k(), params.type_v(), params.flash_attention_policy());
        let identity = format!("{file} {} {settings:?}", ffi::version());
        let cache = PrefixCache::new(&job.cache_dir, CAP_BYTES, identity);
        let memory = KvCache::new(model.new_context(backend, params)?, model, cache);
        let vocabulary = Vocabulary::new(model);
        Ok(Self { model, vocabulary, template, memory, limit: limit as usize })
    }

    pub fn generate(
        &mut self,
        generation: &Generation,
        is_cancelled: &dyn Fn() -> bool,
        on_preparing: &dyn Fn(),
        on_text: impl Fn(String),
    ) -> Result<Summary, Failure> {
        let started = Instant::now();
        let mut prompt = self.prompt(generation)?;
        let matcher = |gbnf: &String| {
            Matcher::new(self.model, &self.vocabulary, gbnf)
                .ok_or_else(|| rejected("the grammar or schema can't be enforced"))
        };
        let grammar = generation.grammar.as_ref().map(matcher).transpose()?;
        let mut decoder = Decoder::new(&self.vocabulary, grammar);
        let prefill = decoder.start(&generation.prefill, &generation.avoid);
        prompt
            .tokens
            .extend(prefill.ok_or_else(|| rejected("the prefill doesn't fit the grammar"))?);
        self.check_room(prompt.tokens.len())?;
        let room = (generation.max_tokens as usize).min(self.limit - prompt.tokens.len());

        let mut summary =
            Summary { input_tokens: prompt.tokens.len() as u32, ..Summary::default() };
        self.memory.recall(&prompt, &mut summary, &|| {
            on_preparing();
            is_cancelled()
        })?;
        let mut unread = prompt.tokens[self.memory.tokens().len()..].to_vec();
        let mut first_choice = None;
        let mut written = 0;
        loop {
            let forced = decoder.skip_forced(room - written);
            written += forced.len();
            summary.forced_tokens += forced.len() as u32;
            unread.extend(forced);
            on_text(decoder.take_text());
            if decoder.is_finished() || written == room {
                break;
            }
            self.memory.read(&unread, is_cancelled)?;
            first_choice.get_or_insert_with(Instant::now);
            let token = decoder.choose(self.memory.logits());
            unread = vec![token.ok_or_else(|| rejected("no token fits the grammar or schema"))?];
            written += 1;
        }

        let first_choice = first_choice.unwrap_or_else(Instant::now);
        Ok(Summary {
            stop: if decoder.is_finished() { Stop::Finished } else { Stop::Length },
            output_tokens: written as u32,
            read_ms: (first_choice - started).as_millis() as u64,
            write_ms: first_choice.elapsed().as_millis() as u64,
            tokens: decoder.into_tokens(),
            ..summary
        })
    }

    fn prompt(&self, generation: &Generation) -> Result<Prompt, Failure> {
        let Generation { turns, fixed_turns, prefill, .. } = generation;
        // A lower bound, which spares cutting a huge text into tokens.
        let bytes: usize = turns.iter().map(|turn| turn.text.len()).sum();
        self.check_room((bytes + prefill.len()) / self.vocabulary.longest_piece)?;

        let parts = self.template.render(turns).map_err(|error| Failure::Unusable {
            detail: format!("its chat template failed: {error}"),
        })?;
        let prompt = self.vocabulary.prompt(&parts, turns, *fixed_turns);
        if prompt.tokens.is_empty() {
            return Err(rejected("the prompt is empty"));
        }
        Ok(prompt)
    }

    fn check_room(&self, tokens: usize) -> Result<(), Failure> {
        match u32::try_from(tokens).unwrap_or(u32::MAX) {
            _ if tokens < self.limit => Ok(()),
            tokens => Err(Failure::TooLong { tokens, limit: self.limit as u32 }),
        }
    }
}

fn rejected(detail: &str) -> Failure {
    Failure::Rejected { detail: detail.to_owned() }
}
