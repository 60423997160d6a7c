//! `mcp.json` in Tenon's own folder, in the shape that servers' manuals give for other clients.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value as Json};
use tenon_messages::msg;
use tenon_workflow::closest;

use crate::{AppError, app_error};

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
            Some(known) => msg!("hint.did_you_mean", known),
            None => msg!("mcp.add_to_file", file = file.display()),
        };
        let message = msg!("mcp.no_such_server", name);
        return Err(AppError::new("mcp.unknown_server", message, hint));
    };
    if entry.get("url").is_some() {
        return Err(app_error!("mcp.remote_server", name));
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
        return Err(app_error!("mcp.newer_config", file = file.display()));
    }
    Ok(document.servers)
}

fn unusable(file: &Path, cause: impl std::fmt::Display) -> AppError {
    app_error!("mcp.bad_config", file = file.display(), cause)
}
