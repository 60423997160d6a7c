use std::sync::Mutex;

use llama_cpp_2::gguf::GgufContext;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;
use tenon_local::PullPhase;

use crate::hub::Hub;

const ROWS: usize = 8;
const COLUMNS: usize = 32;

/// A model of one tensor and two heads, in which every value of row `n` is `n + 1`.
async fn hub(tensor: &str) -> Hub {
    let bfloat16 = |row: usize| (row as f32 + 1.0).to_le_bytes()[2..].repeat(COLUMNS);
    let data: Vec<_> = (0..ROWS).flat_map(bfloat16).collect();
    let view = TensorView::new(Dtype::BF16, vec![ROWS, COLUMNS], &data).unwrap();
    let config = json!({
        "model_type": "llama",
        "num_hidden_layers": 1, "max_position_embeddings": 64, "hidden_size": ROWS,
        "intermediate_size": 32, "num_attention_heads": 2, "num_key_value_heads": 2,
        "rope_theta": 10000, "rms_norm_eps": 1e-5, "vocab_size": 2,
        "bos_token_id": 0, "eos_token_id": 0, "tie_word_embeddings": true,
    });
    let tokenizer = json!({
        "model": { "vocab": { "a": 1, "<end>": 0 }, "merges": ["a a"] },
        "added_tokens": [{ "id": 0, "content": "<end>", "special": true }],
    });
    let files = vec![
        ("config.json", config.to_string().into()),
        ("tokenizer.json", tokenizer.to_string().into()),
        ("tokenizer_config.json", json!({ "chat_template": "hi" }).to_string().into()),
        ("model.safetensors", safetensors::serialize([(tensor, view)], None).unwrap()),
    ];
    Hub::serve(files, &[]).await
}

#[tokio::test]
async fn converts_to_a_file_that_ggml_reads_and_deletes_the_download() {
    let hub = hub("model.layers.0.self_attn.q_proj.weight").await;
    let last = Mutex::new(None);
    let gguf = hub.library.pull("tiny", &|it| *last.lock().unwrap() = Some(it)).await.unwrap();
    let last = last.into_inner().unwrap().unwrap();
    assert_eq!((last.phase, last.done), (PullPhase::Converting, last.total));
    assert!(!hub.staging().exists());

    let read = GgufContext::from_file(&gguf).unwrap();
    assert_eq!(read.val_str(read.find_key("tokenizer.chat_template")), Some("hi"));
    assert_eq!(read.n_tensors(), 1);

    // A Q4_0 block of 18 bytes starts with its scale, which grows with the row's value.
    let bytes = std::fs::read(gguf).unwrap();
    let blocks = &bytes[bytes.len() - (ROWS * 18).next_multiple_of(32)..];
    let mut places: Vec<_> = (0..ROWS).collect();
    places.sort_by_key(|place| u16::from_le_bytes([blocks[place * 18], blocks[place * 18 + 1]]));
    assert_eq!(places, [0, 2, 1, 3, 4, 6, 5, 7], "each head's rotary pairs should be adjacent");
}

#[tokio::test]
async fn a_failed_conversion_says_why_and_keeps_the_download() {
    let hub = hub("vision.patch.weight").await;
    let error = hub.pull().await.unwrap_err();
    assert_eq!(error.code(), "library.conversion");
    assert!(error.to_string().contains("vision.patch.weight"), "{error}");
    assert!(hub.library.find("tiny").is_err() && hub.staging().join("model.safetensors").exists());
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn says_when_the_disk_fills_during_the_conversion() {
    let hub = hub("model.layers.0.mlp.up_proj.weight").await;
    std::fs::create_dir(hub.staging()).unwrap();
    std::os::unix::fs::symlink("/dev/full", hub.staging().join("converted.gguf")).unwrap();
    assert_eq!(hub.pull().await.unwrap_err().code(), "library.disk_full");
}
