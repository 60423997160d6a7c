//! The kernels for SSE 4.2 are all ggml's, so the others are held against them.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tenon_llm::{Message, Request};
use tenon_local::{LocalConfig, LocalModel};

use crate::WORKER;
use crate::qwen::tiny_qwen;
use crate::smoke::{Fixture, capital, complete, config};

const KERNELS: [&str; 3] = ["sse42", "avx2", "avx512"];

fn model(kernels: &str, gguf: &Path, folder: &Path) -> LocalModel {
    let program = folder.join(kernels);
    let script = format!("#!/bin/sh\nTENON_CPU_KERNELS={kernels} exec '{WORKER}' \"$@\"\n");
    std::fs::write(&program, script).unwrap();
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    LocalModel::new(LocalConfig { program, ..config(gguf, folder) })
}

#[tokio::test]
async fn each_set_of_kernels_gives_the_answer() {
    let fixture = Fixture::new().await;
    let mut scores = Vec::new();
    for kernels in KERNELS {
        let reply =
            complete(&model(kernels, &fixture.gguf, fixture.cache.path()), &capital()).await;
        assert!(reply.text.contains("Paris"), "{kernels}: {reply:?}");
        scores.push(reply.tokens);
    }
    // They round differently, which shows that the choice took effect.
    assert_eq!(scores[0] != scores[1], is_x86_feature_detected!("avx2"));
}

#[tokio::test]
async fn they_agree_on_quantized_weights_for_batches_of_any_size() {
    let fixture = Fixture::new().await;
    let gguf = fixture.cache.path().join("qwen.gguf");
    std::fs::write(&gguf, tiny_qwen()).unwrap();
    let models = KERNELS.map(|kernels| model(kernels, &gguf, fixture.cache.path()));
    for length in [1, 4, 11, 30, 77, 200] {
        let text = (0..length).map(|it| char::from(b'a' + ((it * it + length) % 25) as u8));
        let request = Request {
            messages: vec![Message::user(String::from_iter(text))],
            grammar: Some("root ::= [0-1] [0-1]".to_owned()),
            max_tokens: Some(1),
            ..Request::default()
        };
        let expected = complete(&models[0], &request).await.tokens[0].logprob;
        for model in &models[1..] {
            let logprob = complete(model, &request).await.tokens[0].logprob;
            assert!((logprob - expected).abs() < 0.25, "{length}: {logprob}, not {expected}");
        }
    }
}
