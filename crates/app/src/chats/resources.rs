//! What the research tools reach: a folder, the web and a sandbox, each through the nodes.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value as Json;
use tenon_agent::clip;
use tenon_builder::coding::Sandbox;
use tenon_engine::{Effects, Files, Grant, Host, Registry, Value, Values, run_node};
use tenon_inspect::Reader;
use tenon_teams::research::{Document, FolderContents, Resources, TableInfo, Url};
use tokio_util::sync::CancellationToken;

use crate::documents::{query_tables, read_documents, read_tables};
use crate::error::AppError;
use crate::jobs::blocking;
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
        self.in_folder(read_documents).await
    }

    async fn tables(&self) -> Result<FolderContents<TableInfo>, String> {
        self.in_folder(read_tables).await
    }

    async fn query(&self, tables: &[&TableInfo], sql: &str) -> Result<Vec<Json>, String> {
        let tables: Vec<TableInfo> = tables.iter().map(|&table| table.clone()).collect();
        let sql = sql.to_owned();
        self.in_folder(move |reader| query_tables(reader, &tables, &sql)).await
    }

    async fn page_text(&self, url: &Url) -> Result<String, String> {
        let (html, reader) = (self.get(url).await?, Reader::new(self.registry.clone(), "."));
        let text = blocking(move || Ok(reader.text_of_html(&html)?)).await;
        Ok(clip(&text.map_err(|error| error.message)?, PAGE_CHARACTERS))
    }

    async fn json(&self, url: &Url) -> Result<Json, String> {
        serde_json::from_str(&self.get(url).await?).map_err(|_| "the answer is no JSON".into())
    }

    async fn javascript(&self, code: &str) -> Result<Json, String> {
        NodeSandbox(self.registry.clone()).run(code, &Json::Null).await
    }
}

impl NodeResources {
    async fn in_folder<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Reader) -> Result<T, AppError> + Send + 'static,
    ) -> Result<T, String> {
        let (folder, cancel) = (self.folder.as_ref().ok_or("no folder")?, CancellationToken::new());
        // A query that never ends stops with the agent that is waiting for it.
        let _stop = cancel.clone().drop_guard();
        let reader = Reader::new(self.registry.clone(), folder).until(cancel);
        let read = blocking(move || read(&reader)).await;
        read.map_err(|error| format!("{error}. {}", error.hint))
    }

    /// The caller has checked `url`. The grant keeps a redirect from leaving its site.
    async fn get(&self, url: &Url) -> Result<String, String> {
        let request = Values::from([
            ("url".to_owned(), Value::Text(url.as_str().into())),
            ("retries".to_owned(), Value::Number(0.0)),
        ]);
        let (registry, never) = (self.registry.clone(), CancellationToken::new());
        let get = move || {
            let grant = Grant { any_host: true, ..Grant::default() };
            let effects = Effects::new(Files::new("."), Arc::new(EmptyHost), grant);
            let answer = run_node(&registry, "http.request", request, effects, &never)?;
            Ok(answer["text"].to_json().as_str().unwrap_or_default().to_owned())
        };
        blocking(get).await.map_err(|error| error.message)
    }
}
