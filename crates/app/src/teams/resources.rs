//! What the teams read, they read with the nodes, and so with the nodes' limits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_agent::clip;
use tenon_builder::coding::Sandbox;
use tenon_engine::{Effects, Files, Grant, Host, Registry};
use tenon_teams::research::{Document, FolderContents, Resources, TableInfo, Url};
use tokio_util::sync::CancellationToken;

use super::folder;
use crate::AppError;
use crate::app::blocking;
use crate::chain::chain_on;
use crate::sandbox::NodeSandbox;

const PAGE_CHARACTERS: usize = 200_000;

pub(super) struct NodeResources {
    pub registry: Arc<Registry>,
    pub folder: Option<PathBuf>,
}

/// No secrets, no model and no other workflows.
struct EmptyHost;

impl Host for EmptyHost {}

#[async_trait]
impl Resources for NodeResources {
    async fn documents(&self) -> Result<FolderContents<Document>, String> {
        self.in_folder(folder::documents).await
    }

    async fn tables(&self) -> Result<FolderContents<TableInfo>, String> {
        self.in_folder(folder::tables).await
    }

    async fn query(&self, tables: &[&TableInfo], sql: &str) -> Result<Vec<Json>, String> {
        let tables: Vec<TableInfo> = tables.iter().map(|&table| table.clone()).collect();
        let (sql, cancel) = (sql.to_owned(), CancellationToken::new());
        // A query that never ends stops with the agent that is waiting for it.
        let _stop = cancel.clone().drop_guard();
        self.in_folder(move |registry, root| folder::query(registry, root, &tables, &sql, &cancel))
            .await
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

impl NodeResources {
    async fn in_folder<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Registry, &Path) -> Result<T, AppError> + Send + 'static,
    ) -> Result<T, String> {
        let (registry, root) = (self.registry.clone(), self.folder.clone().ok_or("no folder")?);
        let read = blocking(move || read(&registry, &root)).await;
        read.map_err(|error| format!("{error}. {}", error.hint))
    }

    /// The caller has checked `url`. The grant keeps a redirect from leaving its site.
    async fn get(&self, url: &Url, then: Option<&'static str>) -> Result<String, String> {
        let request = ("http.request", json!({ "url": url.as_str(), "retries": 0 }));
        let steps: Vec<_> =
            [request].into_iter().chain(then.map(|node| (node, json!({})))).collect();
        let registry = self.registry.clone();
        let get = move || {
            let grant = Grant { any_host: true, ..Grant::default() };
            chain_on(&registry, Effects::new(Files::new("."), Arc::new(EmptyHost), grant), &steps)
        };
        let text = blocking(get).await.map_err(|error| error.message)?;
        Ok(text.as_str().unwrap_or_default().to_owned())
    }
}
