//! Calls a tool of an MCP server. The workflow has only the server's name: the host knows the rest.

use std::time::Duration;

use serde_json::{Map, Value as Json};

use super::Withheld;
use crate::{Context, Fault};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct McpCall {
    pub server: String,
    pub tool: String,
    pub arguments: Map<String, Json>,
    /// How long to wait for the answer, including the time to start the server.
    pub time_limit: Duration,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct McpAnswer {
    pub text: String,
    /// Null unless the tool gives a structured result.
    pub data: Json,
    /// Pictures, sounds, files and links, as the protocol spells them.
    pub attachments: Vec<Json>,
}

impl Context<'_> {
    /// A preview calls no tool, since Tenon can't know whether a tool has side effects.
    pub fn call_tool(&self, call: McpCall) -> Result<McpAnswer, Fault> {
        self.perform(async {
            self.outside.grant.admit_tool(&call.server, &call.tool)?;
            self.files.note_untracked_access();
            let deed = || Withheld::Tool {
                server: call.server.clone(),
                tool: call.tool.clone(),
                arguments: call.arguments.iter().map(|(name, it)| named(name, it)).collect(),
            };
            match self.outside.withholds(deed) {
                true => Ok(McpAnswer::default()),
                false => self.outside.host.call_tool(call).await,
            }
        })
    }
}

/// One argument of a tool, as the user is shown it.
pub(crate) fn named(name: &str, value: &Json) -> String {
    format!("{}: {value}", name.escape_debug())
}
