//! `mcp.json` in Tenon's own folder, in the shape that servers' manuals give for other clients.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value as Json};
use tenon_engine::{Fault, fault};
use tenon_messages::msg;
use tenon_workflow::closest;

const VERSION: u64 = 1;

#[derive(Default, Deserialize)]
struct Document {
    version: Option<u64>,
    /// Each is read when it is used, so that a bad one doesn't take the others along.
    #[serde(rename = "mcpServers")]
    servers: Map<String, Json>,
}

/// How a server is started.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Launch {
    #[serde(rename = "type")]
    _transport: Option<Transport>,
    pub command: String,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// The name of a secret for each of these variables.
    #[serde(default)]
    pub secrets: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Transport {
    Stdio,
}

pub(super) async fn names(file: &Path) -> Result<Vec<String>, Fault> {
    Ok(read(file).await?.keys().cloned().collect())
}

pub(super) async fn launch(file: &Path, name: &str) -> Result<Launch, Fault> {
    let servers = read(file).await?;
    let Some(entry) = servers.get(name) else {
        let hint = match closest(name, servers.keys().map(String::as_str)) {
            Some(known) => msg!("hint.did_you_mean", known),
            None => msg!("mcp.add_to_file", file = file.display()),
        };
        let message = msg!("mcp.no_such_server", name);
        return Err(Fault::new("mcp.unknown_server", message, hint));
    };
    if entry.get("url").is_some() {
        return Err(fault!("mcp.remote_server", name));
    }
    Launch::deserialize(entry).map_err(|cause| unusable(file, format!("in \"{name}\", {cause}")))
}

async fn read(file: &Path) -> Result<Map<String, Json>, Fault> {
    let document: Document = match tokio::fs::read_to_string(file).await {
        Ok(text) => serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| unusable(file, cause))?,
        Err(cause) if cause.kind() == ErrorKind::NotFound => Document::default(),
        Err(cause) => return Err(unusable(file, cause)),
    };
    if document.version > Some(VERSION) {
        return Err(fault!("mcp.newer_config", file = file.display()));
    }
    Ok(document.servers)
}

fn unusable(file: &Path, cause: impl std::fmt::Display) -> Fault {
    fault!("mcp.bad_config", file = file.display(), cause)
}
