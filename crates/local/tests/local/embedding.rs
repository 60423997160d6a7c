//! The real embedding model, and the cache of its vectors.

use std::fs;

use tempfile::TempDir;
use tenon_llm::Model;
use tenon_local::catalog::EMBEDDER;
use tenon_local::vectors::VectorCache;
use tenon_local::{LocalConfig, LocalModel};

use crate::installed;
use crate::smoke::{Fixture, assert_answers, config};

const PAIRS: [(&str, &str); 5] = [
    ("Make these photos smaller", "把这些照片缩小"),
    ("Add up the sales for each region", "按地区汇总销售额"),
    ("Send me an email every morning", "每天早上给我发一封邮件"),
    ("Merge the PDF files into one", "把几个 PDF 合并成一个文件"),
    ("Delete the duplicate rows", "去掉重复的行"),
];
/// Of each pair, computed from the unconverted weights with NumPy and Hugging Face's tokenizer.
const SIMILARITIES: [f32; 5] = [0.844, 0.841, 0.940, 0.834, 0.448];

fn similarity(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[tokio::test]
async fn agrees_with_the_original_model_and_another_process_needs_no_worker() {
    let fixture = Fixture::new().await;
    assert!(fixture.model().embedder().is_none());
    let embedder = Some(installed(EMBEDDER.name).await);
    let config = LocalConfig { embedder, ..config(&fixture.gguf, fixture.cache.path()) };
    let mut texts: Vec<String> =
        PAIRS.iter().flat_map(|&(en, zh)| [en.into(), zh.into()]).collect();
    texts.extend([String::new(), "长".repeat(100_000), texts[0].clone()]);

    let model = LocalModel::new(config.clone());
    let vectors = model.embedder().unwrap().embed(&texts).await.unwrap();
    assert_eq!(vectors.len(), texts.len());
    assert!(vectors.iter().all(|vector| (similarity(vector, vector) - 1.0).abs() < 1e-3));
    for (pair, expected) in vectors.chunks(2).zip(SIMILARITIES) {
        let found = similarity(&pair[0], &pair[1]);
        assert!((found - expected).abs() < 0.02, "{found} should be {expected}");
    }
    assert_answers(&model).await;

    let later = LocalModel::new(config);
    assert_eq!(later.embedder().unwrap().embed(&texts).await.unwrap(), vectors);
    assert_eq!(later.worker_pid().await, None);
}

#[test]
fn the_cache_drops_a_damaged_record_and_goes_on() {
    let folder = TempDir::new().unwrap();
    let open = || VectorCache::open(folder.path(), "model");
    open().extend(&["a".into(), "b".into()], vec![vec![1.0, 2.0], vec![3.0, 4.0]]).unwrap();
    let file = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let mut bytes = fs::read(&file).unwrap();
    let value = bytes.len() - 6;
    bytes[value] ^= 1;
    fs::write(&file, bytes).unwrap();

    open().extend(&["c".into()], vec![vec![5.0]]).unwrap();
    let found = ["a", "b", "c"].map(|text| open().get(text).cloned());
    assert_eq!(found, [Some(vec![1.0, 2.0]), None, Some(vec![5.0])]);
    assert_eq!(VectorCache::open(folder.path(), "another model").get("a"), None);
}
