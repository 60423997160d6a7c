//! What the teams read, they read with the nodes, and so with the nodes' limits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_agent::clip;
use tenon_builder::coding::Sandbox;
use tenon_engine::{Effects, Files, Grant, Host, Registry};
use tenon_teams::research::{Document, Reach, Url};

use crate::AppError;
use crate::app::blocking;
use crate::chain::{chain, chain_on};
use crate::sampling::extension;
use crate::sandbox::NodeSandbox;

const DOCUMENT_TYPES: &str = "txt,md,markdown,csv,html,htm,pdf,docx";
const MAX_DOCUMENTS: usize = 2000;
const MAX_FOLDER_MEGABYTES: usize = 5;
const MAX_FILE_SIZE: &str = "20 MB";
const PAGE_CHARACTERS: usize = 200_000;

pub(super) struct NodeReach {
    pub registry: Arc<Registry>,
    pub folder: Option<PathBuf>,
}

/// No secrets, no model and no other workflows.
struct Bare;

impl Host for Bare {}

#[async_trait]
impl Reach for NodeReach {
    async fn documents(&self) -> Result<Vec<Document>, String> {
        let (registry, folder) = (self.registry.clone(), self.folder.clone().ok_or("no folder")?);
        let read = move || {
            let paths = document_paths(&registry, &folder)?;
            // One that can't be read, such as a scan, mustn't keep the rest from being searched.
            let documents = paths.iter().filter_map(|it| document(&registry, &folder, it).ok());
            within_limit(documents.map(Ok))
        };
        blocking(read).await.map_err(|error| format!("{error}. {}", error.hint))
    }

    async fn page_text(&self, url: &Url) -> Result<String, String> {
        Ok(clip(&self.get(url, Some("html.to_text")).await?, PAGE_CHARACTERS))
    }

    async fn json(&self, url: &Url) -> Result<Json, String> {
        serde_json::from_str(&self.get(url, None).await?)
            .map_err(|_| "the answer is no JSON".into())
    }

    async fn javascript(&self, code: &str) -> Result<Json, String> {
        NodeSandbox(self.registry.clone()).run(code, &Json::Null).await
    }
}

impl NodeReach {
    /// The caller has checked `url`. The grant keeps a redirect from leaving its site.
    async fn get(&self, url: &Url, then: Option<&'static str>) -> Result<String, String> {
        let request = ("http.request", json!({ "url": url.as_str(), "retries": 0 }));
        let steps: Vec<_> =
            [request].into_iter().chain(then.map(|node| (node, json!({})))).collect();
        let registry = self.registry.clone();
        let get = move || {
            let grant = Grant { any_host: true, ..Grant::default() };
            chain_on(&registry, Effects::new(Files::new("."), Arc::new(Bare), grant), &steps)
        };
        let text = blocking(get).await.map_err(|error| error.message)?;
        Ok(text.as_str().unwrap_or_default().to_owned())
    }
}

/// Relative to `folder`. This blocks.
pub(super) fn document_paths(registry: &Registry, folder: &Path) -> Result<Vec<PathBuf>, AppError> {
    let wanted = json!({
        "folder": ".", "recursive": true, "pattern": DOCUMENT_TYPES, "smaller_than": MAX_FILE_SIZE,
    });
    let listed = chain(registry, folder, &[("file.list", wanted)])?;
    let paths: Vec<PathBuf> = serde_json::from_value(listed).map_err(AppError::internal)?;
    if paths.len() > MAX_DOCUMENTS { Err(too_large()) } else { Ok(paths) }
}

/// This blocks.
pub(super) fn document(
    registry: &Registry,
    folder: &Path,
    path: &Path,
) -> Result<Document, AppError> {
    let (name, nothing) = (path.strip_prefix(".").unwrap_or(path).to_string_lossy(), json!({}));
    let steps = match extension(path).as_str() {
        "pdf" => vec![("pdf.read", json!({ "path": name })), ("pdf.text", nothing)],
        "docx" => vec![("word.text", json!({ "file": name }))],
        "html" | "htm" => vec![("file.read", json!({ "file": name })), ("html.to_text", nothing)],
        _ => vec![("file.read", json!({ "file": name }))],
    };
    let text = chain(registry, folder, &steps)?.as_str().unwrap_or_default().to_owned();
    Ok(Document { name: name.into_owned(), text })
}

pub(super) fn within_limit(
    documents: impl Iterator<Item = Result<Document, AppError>>,
) -> Result<Vec<Document>, AppError> {
    let mut bytes = 0;
    let admit = |document: Result<Document, AppError>| {
        bytes += document.as_ref().map_or(0, |document| document.text.len());
        if bytes > MAX_FOLDER_MEGABYTES * 1_000_000 { Err(too_large()) } else { document }
    };
    documents.map(admit).collect()
}

fn too_large() -> AppError {
    let message = format!(
        "there are over {MAX_DOCUMENTS} documents, or over {MAX_FOLDER_MEGABYTES} MB of text"
    );
    AppError::new("chat.too_many_documents", message, "Choose a smaller folder.")
}
