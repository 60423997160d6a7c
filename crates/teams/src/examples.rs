//! Worked examples in a team's file. A small model follows these, and ignores long instructions.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_llm::{Message, Reply, ToolCall};

use crate::Exchange;

/// How a role handles one message.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoleExample {
    /// The exchange before the message.
    pub earlier: Option<Exchange>,
    pub message: String,
    /// What triage found in the message. For a role that answers the user.
    #[serde(default)]
    pub topics: Vec<String>,
    /// What its supervisor asked of it, if that is not the message itself.
    pub task: Option<String>,
    #[serde(default)]
    pub calls: Vec<ExampleCall>,
    pub answer: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExampleCall {
    pub tool: String,
    pub arguments: Json,
    pub result: String,
}

/// How triage sorts one message.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TriageExample {
    pub earlier: Option<Exchange>,
    pub message: String,
    pub topics: Vec<String>,
    pub kind: MessageKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MessageKind {
    /// The general agent answers, and needs no tool.
    Chat,
    /// The general agent looks the answer up.
    Simple,
    /// The lead delegates.
    Team,
}

impl RoleExample {
    /// The calls, their results and the answer. `number` keeps the calls' ids apart.
    pub(crate) fn work(&self, number: usize) -> Vec<Message> {
        let mut messages = Vec::new();
        for (place, ExampleCall { tool, arguments, result }) in self.calls.iter().enumerate() {
            let id = format!("example{number}_{place}");
            let call = ToolCall { id, name: tool.clone(), arguments: arguments.to_string() };
            let result = Message::result_of(&call, result);
            messages.extend([Reply { calls: vec![call], ..Reply::default() }.to_message(), result]);
        }
        messages.push(Message::assistant(&self.answer));
        messages
    }
}
