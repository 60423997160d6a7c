//! A file of Qwen3's architecture, with one small layer of arbitrary weights.

use tenon_llm::{Message, Request, Stop};
use tenon_local::LocalModel;
use tenon_local::gguf::{Header, Storage};

use crate::smoke::{Fixture, complete, config};

const WIDTH: usize = 96;
const HEAD: usize = 16;
const SPECIALS: [(&str, i32); 4] =
    [("<|im_start|>", 3), ("<|im_end|>", 3), ("<think>", 4), ("</think>", 4)];
const TEMPLATE: &str = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n\
                        {% endfor %}<|im_start|>assistant\n\
                        {% if enable_thinking is false %}<think></think>{% endif %}";

/// How byte-level tokenizers spell the bytes.
fn byte_tokens() -> Vec<String> {
    let mut spare = 256..;
    let spell = |byte| match byte {
        33..=126 | 161..=172 | 174.. => byte,
        _ => spare.next().unwrap(),
    };
    (0..256).map(spell).map(|code| char::from_u32(code).unwrap().into()).collect()
}

pub fn tiny_qwen() -> Vec<u8> {
    let bytes = byte_tokens();
    let tokens: Vec<_> =
        bytes.iter().map(|it| (it.as_str(), 1)).chain([("zz", 1)]).chain(SPECIALS).collect();
    let mut header = Header::default();
    header.set("general.architecture", "qwen3");
    for (key, value) in [
        ("block_count", 1),
        ("context_length", 256),
        ("embedding_length", WIDTH),
        ("feed_forward_length", WIDTH),
        ("attention.head_count", 2),
        ("attention.head_count_kv", 1),
        ("attention.key_length", HEAD),
        ("attention.value_length", HEAD),
    ] {
        header.set(&format!("qwen3.{key}"), value as u32);
    }
    header.set("qwen3.attention.layer_norm_rms_epsilon", 1e-6_f32);
    header.set("tokenizer.ggml.model", "gpt2");
    header.set("tokenizer.ggml.pre", "qwen2");
    header.set_array("tokenizer.ggml.tokens", tokens.iter().map(|(text, _)| *text));
    header.set_array("tokenizer.ggml.token_type", tokens.iter().map(|(_, kind)| *kind));
    header.set_array("tokenizer.ggml.merges", ["z z"].into_iter());
    header.set("tokenizer.ggml.eos_token_id", 258_u32);
    header.set("tokenizer.chat_template", TEMPLATE);

    let mut weights = Vec::new();
    let mut bytes =
        (1_u32..).map(|it| (it.wrapping_mul(it).wrapping_mul(2_654_435_761) >> 24) as u8);
    for (name, shape) in [
        ("token_embd", &[tokens.len(), WIDTH][..]),
        ("output_norm", &[WIDTH]),
        ("blk.0.attn_norm", &[WIDTH]),
        ("blk.0.attn_q", &[2 * HEAD, WIDTH]),
        ("blk.0.attn_k", &[HEAD, WIDTH]),
        ("blk.0.attn_v", &[HEAD, WIDTH]),
        ("blk.0.attn_q_norm", &[HEAD]),
        ("blk.0.attn_k_norm", &[HEAD]),
        ("blk.0.attn_output", &[WIDTH, 2 * HEAD]),
        ("blk.0.ffn_norm", &[WIDTH]),
        ("blk.0.ffn_gate", &[WIDTH, WIDTH]),
        ("blk.0.ffn_up", &[WIDTH, WIDTH]),
        ("blk.0.ffn_down", &[WIDTH, WIDTH]),
    ] {
        let count: usize = shape.iter().product();
        let is_quantized = name.starts_with("blk") && shape.len() == 2;
        let start = weights.len();
        if is_quantized {
            for _ in 0..count / 32 {
                // A block is a 16-bit scale of about 0.04, and 32 values of 4 bits.
                weights.extend([bytes.next().unwrap(), 0x29]);
                weights.extend(bytes.by_ref().take(16));
            }
        } else {
            let values = bytes.by_ref().take(count).map(|it| f32::from(it) / 128.0 - 1.0);
            weights.extend(values.flat_map(f32::to_le_bytes));
        }
        let storage = if is_quantized { Storage::Q4_0 } else { Storage::F32 };
        header.add_tensor(&format!("{name}.weight"), shape, storage, weights.len() - start);
    }
    header.into_bytes().into_iter().chain(weights).collect()
}

#[tokio::test]
async fn loads_and_answers_under_a_grammar_with_thinking_off() {
    let fixture = Fixture::new().await;
    let gguf = fixture.cache.path().join("qwen.gguf");
    std::fs::write(&gguf, tiny_qwen()).unwrap();
    let model = LocalModel::new(config(&gguf, fixture.cache.path()));
    let grammar = Some(r#"root ::= "是" | "否""#.to_owned());
    let request = Request { messages: vec![Message::user("hi")], grammar, ..Request::default() };
    let reply = complete(&model, &request).await;
    assert!(
        ["是", "否"].contains(&reply.text.as_str()) && reply.stop == Stop::Finished,
        "{reply:?}"
    );
    // A token for each byte, three for the turns' tags and two for the empty thought.
    assert_eq!(reply.usage.input_tokens as usize, "user\nhi\nassistant\n".len() + 3 + 2);
}
