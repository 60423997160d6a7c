//! Turns texts into vectors with a sentence-embedding model.

use std::num::NonZeroU32;

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;

use super::{Fallible, threads};

/// The length that the model was trained on; longer texts are cut. It is also a batch's size,
/// since llama.cpp sets a megabyte aside for each token of a batch.
const MAX_TOKENS: usize = 128;
/// More than [`MAX_TOKENS`] can hold. It spares cutting a huge text into tokens.
const MAX_BYTES: usize = 4096;
const BATCH_TEXTS: usize = 32;

/// Returns a unit vector for each text.
pub fn embed(
    backend: &LlamaBackend,
    model: &LlamaModel,
    texts: &[String],
) -> Fallible<Vec<Vec<f32>>> {
    let params = LlamaContextParams::default()
        .with_embeddings(true)
        .with_n_ctx(NonZeroU32::new(MAX_TOKENS as u32))
        .with_n_batch(MAX_TOKENS as u32)
        .with_n_ubatch(MAX_TOKENS as u32)
        .with_n_seq_max(BATCH_TEXTS as u32)
        .with_kv_unified(true)
        .with_n_threads(threads())
        .with_n_threads_batch(threads());
    let mut context = model.new_context(backend, params)?;

    let (mut vectors, mut batch) = (Vec::new(), Vec::<Vec<_>>::new());
    for tokens in texts.iter().map(|text| tokenize(model, text)) {
        let held: usize = batch.iter().map(Vec::len).sum();
        if held + tokens.len() > MAX_TOKENS || batch.len() == BATCH_TEXTS {
            vectors.extend(encode(&mut context, &std::mem::take(&mut batch))?);
        }
        batch.push(tokens);
    }
    if !batch.is_empty() {
        vectors.extend(encode(&mut context, &batch)?);
    }
    Ok(vectors)
}

fn tokenize(model: &LlamaModel, text: &str) -> Vec<LlamaToken> {
    let vocab = model.vocab();
    let text = text[..text.floor_char_boundary(MAX_BYTES)].trim();
    let words = vocab.tokenize(text.as_bytes(), false, false).into_iter().take(MAX_TOKENS - 2);
    [vocab.bos()].into_iter().chain(words).chain([vocab.eos()]).collect()
}

fn encode(context: &mut LlamaContext, texts: &[Vec<LlamaToken>]) -> Fallible<Vec<Vec<f32>>> {
    let mut batch = LlamaBatch::new(MAX_TOKENS, 1);
    for (sequence, tokens) in (0..).zip(texts) {
        batch.add_sequence(tokens, sequence, true)?;
    }
    context.encode(&mut batch)?;
    let unit = |sequence| {
        let vector = context.embeddings_seq_ith(sequence)?;
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        Ok(vector.iter().map(|value| value / length).collect())
    };
    (0..texts.len() as i32).map(unit).collect()
}
