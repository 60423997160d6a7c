//! SmolLM2 and SmolLM3: Llama's tensors, with a byte-pair tokenizer.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::{
    AddedToken, Architecture, CONTROL_TOKEN, Fallible, Header, NORMAL_TOKEN, Quantization, Storage,
    Target, USER_DEFINED_TOKEN, gguf_name, read_json,
};

/// Hugging Face's names for tensors, and GGUF's.
const PARTS: [(&str, &str); 12] = [
    ("model.embed_tokens", "token_embd"),
    ("model.norm", "output_norm"),
    ("lm_head", "output"),
    ("input_layernorm", "attn_norm"),
    ("self_attn.q_proj", "attn_q"),
    ("self_attn.k_proj", "attn_k"),
    ("self_attn.v_proj", "attn_v"),
    ("self_attn.o_proj", "attn_output"),
    ("post_attention_layernorm", "ffn_norm"),
    ("mlp.gate_proj", "ffn_gate"),
    ("mlp.up_proj", "ffn_up"),
    ("mlp.down_proj", "ffn_down"),
];

#[derive(Deserialize)]
pub struct Llama {
    model_type: String,
    num_hidden_layers: u32,
    max_position_embeddings: u32,
    hidden_size: u32,
    intermediate_size: u32,
    num_attention_heads: u32,
    num_key_value_heads: u32,
    rope_theta: f32,
    rms_norm_eps: f32,
    vocab_size: u32,
    bos_token_id: u32,
    eos_token_id: u32,
    tie_word_embeddings: bool,
}

#[derive(Deserialize)]
struct Tokenizer {
    model: BytePairs,
    added_tokens: Vec<AddedToken>,
}

#[derive(Deserialize)]
struct BytePairs {
    vocab: HashMap<String, u32>,
    merges: Vec<Merge>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Merge {
    Joined(String),
    Pair(String, String),
}

#[derive(Deserialize)]
struct TokenizerConfig {
    chat_template: Option<String>,
}

impl Llama {
    fn head_size(&self) -> u32 {
        self.hidden_size / self.num_attention_heads
    }

    fn describe_tokenizer(&self, header: &mut Header, folder: &Path) -> Fallible<()> {
        let Tokenizer { model, added_tokens } = read_json(folder, "tokenizer.json")?;
        let mut tokens: BTreeMap<_, _> =
            model.vocab.iter().map(|(text, id)| (*id, (text.as_str(), NORMAL_TOKEN))).collect();
        for AddedToken { id, content, special } in &added_tokens {
            tokens
                .insert(*id, (content, if *special { CONTROL_TOKEN } else { USER_DEFINED_TOKEN }));
        }
        let merge = |merge| match merge {
            Merge::Joined(both) => both,
            Merge::Pair(left, right) => format!("{left} {right}"),
        };
        let merges: Vec<_> = model.merges.into_iter().map(merge).collect();
        let template = match read_json(folder, "tokenizer_config.json")? {
            TokenizerConfig { chat_template: Some(template) } => template,
            _ => fs::read_to_string(folder.join("chat_template.jinja"))?,
        };
        let splitter = if self.model_type == "smollm3" { "smaug-bpe" } else { "smollm" };

        header.set("tokenizer.ggml.model", "gpt2");
        header.set("tokenizer.ggml.pre", splitter);
        header.set_array("tokenizer.ggml.tokens", tokens.values().map(|(text, _)| *text));
        header.set_array("tokenizer.ggml.token_type", tokens.values().map(|(_, kind)| *kind));
        header.set_array("tokenizer.ggml.merges", merges.iter().map(String::as_str));
        header.set("tokenizer.ggml.bos_token_id", self.bos_token_id);
        header.set("tokenizer.ggml.eos_token_id", self.eos_token_id);
        header.set("tokenizer.ggml.add_bos_token", false);
        header.set("tokenizer.chat_template", template.as_str());
        Ok(())
    }
}

impl Architecture for Llama {
    fn describe(&self, header: &mut Header, folder: &Path) -> Fallible<()> {
        let key = |name| format!("{}.{name}", self.model_type);
        header.set("general.architecture", self.model_type.as_str());
        header.set(&key("block_count"), self.num_hidden_layers);
        header.set(&key("context_length"), self.max_position_embeddings);
        header.set(&key("embedding_length"), self.hidden_size);
        header.set(&key("feed_forward_length"), self.intermediate_size);
        header.set(&key("attention.head_count"), self.num_attention_heads);
        header.set(&key("attention.head_count_kv"), self.num_key_value_heads);
        header.set(&key("attention.layer_norm_rms_epsilon"), self.rms_norm_eps);
        header.set(&key("rope.freq_base"), self.rope_theta);
        header.set(&key("rope.dimension_count"), self.head_size());
        header.set(&key("vocab_size"), self.vocab_size);
        self.describe_tokenizer(header, folder)
    }

    fn target(&self, name: &str, level: Quantization) -> Option<Target> {
        let name = gguf_name(name, "model.layers.", &PARTS)?;
        let output = if self.tie_word_embeddings { "token_embd.weight" } else { "output.weight" };
        let storage = match level {
            // Errors here go straight into the logits, so llama.cpp's quantizer also keeps it finer.
            Quantization::Q4_0 if name == output => Storage::Q6_K,
            _ => level.into(),
        };
        let is_rotary = ["attn_q.weight", "attn_k.weight"].iter().any(|end| name.ends_with(end));
        Some(Target { name, storage, rotary_rows: is_rotary.then(|| self.head_size() as usize) })
    }
}
