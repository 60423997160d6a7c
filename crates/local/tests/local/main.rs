#![allow(clippy::unwrap_used)]

mod cache;
mod decoding;
mod dialog;
mod draft;
mod embedding;
mod grammar;
mod hub;
mod import;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod kernels;
mod library;
mod qwen;
mod smoke;
mod template;

use std::path::PathBuf;

use tenon_local::Library;
use tenon_local::catalog::{EMBEDDER, MODELS};

const WORKER: &str = env!("CARGO_BIN_EXE_tenon-test-worker");

/// A real model, downloaded once into the folder that Tenon itself uses.
async fn installed(name: &str) -> PathBuf {
    let folder = std::env::var_os("TENON_MODELS_DIR").map(PathBuf::from).unwrap_or_else(|| {
        directories::ProjectDirs::from("", "", "tenon").unwrap().cache_dir().join("models")
    });
    let mut library =
        Library::new(folder).with_catalog([MODELS, &[EMBEDDER]].concat()).with_program(WORKER);
    if let Some(mirror) = std::env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty()) {
        library = library.with_endpoint(mirror);
    }
    library.pull(name, &|_| {}).await.unwrap()
}
