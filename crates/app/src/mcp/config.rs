//! `mcp.json` in Tenon's own folder, in the shape that servers' manuals give for other clients.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value as Json};
use tenon_workflow::closest;

use crate::AppError;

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

pub(super) fn names(file: &Path) -> Result<Vec<String>, AppError> {
    Ok(read(file)?.keys().cloned().collect())
}

pub(super) fn launch(file: &Path, name: &str) -> Result<Launch, AppError> {
    let servers = read(file)?;
    let Some(entry) = servers.get(name) else {
        let hint = match closest(name, servers.keys().map(String::as_str)) {
            Some(known) => format!("Did you mean \"{known}\"?"),
            None => format!("Add it to {}.", file.display()),
        };
        let message = format!("there is no MCP server \"{name}\"");
        return Err(AppError::new("mcp.unknown_server", message, hint));
    };
    if entry.get("url").is_some() {
        let message = format!("the MCP server \"{name}\" has an address, not a command");
        let hint = "Tenon speaks MCP over stdio. Give the command of a program that bridges to it.";
        return Err(AppError::new("mcp.remote_server", message, hint));
    }
    Launch::deserialize(entry).map_err(|cause| unusable(file, format!("in \"{name}\", {cause}")))
}

fn read(file: &Path) -> Result<Map<String, Json>, AppError> {
    let document: Document = match std::fs::read_to_string(file) {
        Ok(text) => serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| unusable(file, cause))?,
        Err(cause) if cause.kind() == ErrorKind::NotFound => Document::default(),
        Err(cause) => return Err(unusable(file, cause)),
    };
    if document.version > Some(VERSION) {
        let message = format!("{} is from a newer release of Tenon", file.display());
        return Err(AppError::new("mcp.newer_config", message, "Update Tenon."));
    }
    Ok(document.servers)
}

fn unusable(file: &Path, cause: impl std::fmt::Display) -> AppError {
    let message = format!("{} can't be used: {cause}", file.display());
    let hint = r#"Write it like {"mcpServers": {"NAME": {"command": "PROGRAM", "args": []}}}."#;
    AppError::new("mcp.bad_config", message, hint)
}
