//! One running MCP server. The secrets that it was given are masked in all that it sends.

use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, ClientCapabilities, ClientConfig, ContentBlock, Implementation,
    ProtocolVersion,
};
use rmcp::service::RunningService;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleClient, ServiceError, ServiceExt};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};
use tenon_engine::{Fault, Mask, McpAnswer, Pipes, Process, excerpt, fault};
use tenon_messages::msg;
use tenon_workflow::Label;
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, Command};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::SecretSource;

const MAX_MEGABYTES: usize = 10;
const MAX_BYTES: usize = MAX_MEGABYTES * 1_000_000;
const MAX_PAGES_OF_TOOLS: usize = 20;
/// For a server whose input is closed to end by itself.
const ENDING_TIME: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct McpTool {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub arguments: Json,
}

/// Dropping it kills the server.
pub(super) struct Session {
    client: RunningService<RoleClient, ClientConfig>,
    process: Process,
    responses: Responses,
}

/// Masks the secrets in what a server sends, and turns its failures into faults.
struct Responses {
    name: String,
    mask: Mask,
    /// The end of its stderr.
    log: watch::Receiver<Vec<u8>>,
}

impl Session {
    pub async fn open(
        name: &str,
        command: Command,
        mask: Mask,
        secrets: &dyn SecretSource,
    ) -> Result<Self, Fault> {
        let (process, Pipes { stdin, stdout, stderr }) =
            Process::start(command, |variable| secrets.is_secret_variable(variable))
                .map_err(|cause| fault!("mcp.not_started", name, cause))?;
        let responses = Responses { name: name.to_owned(), mask, log: read_log_tail(stderr) };
        let tenon = Implementation::new("tenon", env!("CARGO_PKG_VERSION"));
        // Newer servers still take this handshake, and older ones know no other.
        let config = ClientConfig::new(ClientCapabilities::default(), tenon)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
        let transport = AsyncRwTransport::new(stdout, stdin).with_max_line_length(MAX_BYTES);
        match config.serve(transport).await {
            Ok(client) => Ok(Self { client, process, responses }),
            Err(cause) => Err(responses.broken(cause.to_string()).await),
        }
    }

    pub async fn tools(&self) -> Result<Vec<McpTool>, Fault> {
        let listed = match self.client.list_all_tools_with_max_pages(MAX_PAGES_OF_TOOLS).await {
            Ok(listed) => listed,
            Err(cause) => return Err(self.responses.failed(cause).await),
        };
        let tools = listed.items.into_iter().map(|tool| McpTool {
            arguments: self.responses.masked(tool.schema_as_json_value()),
            name: tool.name.into_owned(),
            description: self
                .responses
                .mask
                .text(tool.description.unwrap_or_default().into_owned()),
        });
        Ok(tools.collect())
    }

    pub async fn call(
        &self,
        tool: String,
        arguments: Map<String, Json>,
    ) -> Result<McpAnswer, Fault> {
        if serde_json::to_vec(&arguments).is_ok_and(|bytes| bytes.len() > MAX_BYTES) {
            return Err(self.responses.too_large(msg!("mcp.the_call")));
        }
        let call = CallToolRequestParams::new(tool).with_arguments(arguments);
        let result = match self.client.call_tool(call).await {
            Ok(result) => result,
            Err(cause) => return Err(self.responses.failed(cause).await),
        };
        let (mut texts, mut attachments) = (Vec::new(), Vec::new());
        for block in result.content {
            match block {
                ContentBlock::Text(block) => texts.push(block.text),
                other => attachments.push(self.responses.masked(json!(other))),
            }
        }
        let text = texts.join("\n");
        if result.is_error == Some(true) {
            return Err(self.responses.refused(&text));
        }
        let data = self.responses.masked(result.structured_content.unwrap_or_default());
        Ok(McpAnswer { text: self.responses.mask.text(text), data, attachments })
    }

    pub fn is_alive(&self) -> bool {
        !self.client.is_transport_closed()
    }

    pub async fn close(mut self) {
        let ended = async {
            self.client.close().await.ok();
            self.process.wait().await.ok();
        };
        timeout(ENDING_TIME, ended).await.ok();
    }
}

impl Responses {
    fn masked(&self, json: Json) -> Json {
        match json {
            Json::String(text) => self.mask.text(text).into(),
            Json::Array(items) => items.into_iter().map(|item| self.masked(item)).collect(),
            Json::Object(entries) => entries
                .into_iter()
                .map(|(key, it)| (self.mask.text(key), self.masked(it)))
                .collect(),
            other => other,
        }
    }

    async fn failed(&self, cause: ServiceError) -> Fault {
        match cause {
            ServiceError::McpError(error) => self.refused(&error.message),
            ServiceError::ResponseTooLarge { .. } => self.too_large(msg!("mcp.the_answer")),
            other => self.broken(other.to_string()).await,
        }
    }

    fn refused(&self, reason: &str) -> Fault {
        let (name, reason) = (&self.name, excerpt(&self.mask.text(reason)));
        fault!("mcp.tool_failed", name, reason)
    }

    fn too_large(&self, what: Label) -> Fault {
        fault!("mcp.too_large", what, name = self.name, limit = MAX_MEGABYTES)
    }

    /// The last line of a server's log usually says more than the protocol's error.
    async fn broken(&self, cause: String) -> Fault {
        let mut log = self.log.clone();
        timeout(ENDING_TIME, async { while log.changed().await.is_ok() {} }).await.ok();
        let log = self.mask.text(log.borrow().as_slice());
        let cause = self.mask.text(cause);
        let reason = excerpt(log.trim_end().lines().last().unwrap_or(&cause));
        fault!("mcp.no_connection", name = self.name, reason)
    }
}

/// Reads on until the server ends, since a full pipe would block it.
fn read_log_tail(mut stderr: ChildStderr) -> watch::Receiver<Vec<u8>> {
    const KEPT: usize = 32_768;
    let (log, kept) = watch::channel(Vec::new());
    tokio::spawn(async move {
        let mut chunk = [0; 4096];
        while let Ok(count @ 1..) = stderr.read(&mut chunk).await {
            log.send_modify(|end: &mut Vec<u8>| {
                end.extend_from_slice(&chunk[..count]);
                end.drain(..end.len().saturating_sub(KEPT));
            });
        }
    });
    kept
}
