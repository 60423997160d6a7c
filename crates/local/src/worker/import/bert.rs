//! Multilingual sentence embedders: BERT's tensors, with XLM-RoBERTa's unigram tokenizer.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::{
    AddedToken, Architecture, CONTROL_TOKEN, Fallible, Header, NORMAL_TOKEN, Quantization, Storage,
    Target, UNKNOWN_TOKEN, UNUSED_TOKEN, gguf_name, read_json,
};

const MEAN_POOLING: u32 = 1;

/// Hugging Face's names for tensors, and GGUF's.
const PARTS: [(&str, &str); 12] = [
    ("embeddings.word_embeddings", "token_embd"),
    ("embeddings.position_embeddings", "position_embd"),
    ("embeddings.token_type_embeddings", "token_types"),
    ("embeddings.LayerNorm", "token_embd_norm"),
    ("attention.self.query", "attn_q"),
    ("attention.self.key", "attn_k"),
    ("attention.self.value", "attn_v"),
    ("attention.output.dense", "attn_output"),
    ("attention.output.LayerNorm", "attn_output_norm"),
    ("intermediate.dense", "ffn_up"),
    ("output.dense", "ffn_down"),
    ("output.LayerNorm", "layer_output_norm"),
];

#[derive(Deserialize)]
pub struct Bert {
    num_hidden_layers: u32,
    max_position_embeddings: u32,
    hidden_size: u32,
    intermediate_size: u32,
    num_attention_heads: u32,
    layer_norm_eps: f32,
    type_vocab_size: u32,
    vocab_size: usize,
}

#[derive(Deserialize)]
struct Tokenizer {
    model: Unigram,
    normalizer: Normalizer,
    added_tokens: Vec<AddedToken>,
}

#[derive(Deserialize)]
struct Unigram {
    unk_id: u32,
    vocab: Vec<(String, f32)>,
}

#[derive(Deserialize)]
struct Normalizer {
    precompiled_charsmap: String,
}

impl Bert {
    fn describe_tokenizer(&self, header: &mut Header, folder: &Path) -> Fallible<()> {
        let Tokenizer { model, normalizer, added_tokens } = read_json(folder, "tokenizer.json")?;
        let Unigram { unk_id, mut vocab } = model;
        let used = vocab.len();
        // The embedding table has more rows than there are tokens.
        vocab.extend((used..self.vocab_size).map(|id| (format!("[PAD{id}]"), 0.0)));
        let kind = |id: usize| match id as u32 {
            _ if id >= used => UNUSED_TOKEN,
            id if id == unk_id => UNKNOWN_TOKEN,
            id if added_tokens.iter().any(|added| added.id == id) => CONTROL_TOKEN,
            _ => NORMAL_TOKEN,
        };
        let id_of = |text: &str| {
            let added = added_tokens.iter().find(|added| added.content == text);
            added.map(|added| added.id).ok_or_else(|| format!("the tokenizer has no {text}"))
        };
        let characters = BASE64_STANDARD.decode(normalizer.precompiled_charsmap)?;

        header.set("tokenizer.ggml.model", "t5");
        header.set_array("tokenizer.ggml.tokens", vocab.iter().map(|(text, _)| text.as_str()));
        header.set_array("tokenizer.ggml.scores", vocab.iter().map(|(_, score)| *score));
        header.set_array("tokenizer.ggml.token_type", (0..vocab.len()).map(kind));
        header.set_array("tokenizer.ggml.precompiled_charsmap", characters.into_iter());
        header.set("tokenizer.ggml.token_type_count", self.type_vocab_size);
        header.set("tokenizer.ggml.add_space_prefix", true);
        header.set("tokenizer.ggml.remove_extra_whitespaces", true);
        header.set("tokenizer.ggml.bos_token_id", id_of("<s>")?);
        header.set("tokenizer.ggml.eos_token_id", id_of("</s>")?);
        header.set("tokenizer.ggml.padding_token_id", id_of("<pad>")?);
        header.set("tokenizer.ggml.unknown_token_id", unk_id);
        Ok(())
    }
}

impl Architecture for Bert {
    fn describe(&self, header: &mut Header, folder: &Path) -> Fallible<()> {
        header.set("general.architecture", "bert");
        header.set("bert.block_count", self.num_hidden_layers);
        header.set("bert.context_length", self.max_position_embeddings);
        header.set("bert.embedding_length", self.hidden_size);
        header.set("bert.feed_forward_length", self.intermediate_size);
        header.set("bert.attention.head_count", self.num_attention_heads);
        header.set("bert.attention.layer_norm_epsilon", self.layer_norm_eps);
        header.set("bert.attention.causal", false);
        header.set("bert.pooling_type", MEAN_POOLING);
        self.describe_tokenizer(header, folder)
    }

    fn skips(&self, name: &str) -> bool {
        name == "embeddings.position_ids" || name.starts_with("pooler.")
    }

    fn target(&self, name: &str, level: Quantization) -> Option<Target> {
        let name = gguf_name(name, "encoder.layer.", &PARTS)?;
        // These are added to a token's vector as they are.
        let is_added = ["position_embd.weight", "token_types.weight"].contains(&name.as_str());
        let storage = if is_added { Storage::F32 } else { level.into() };
        Some(Target { name, storage, rotary_rows: None })
    }
}
