//! Emulates tool calls for a model without them: the prompt describes the tools, and a call is JSON
//! text.

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::wire::valid_arguments;
use crate::{Message, Reply, Request, ToolCall, ToolChoice, json_in};

#[derive(Deserialize)]
struct WrittenCall {
    /// Chat templates teach `name`.
    #[serde(alias = "name")]
    tool: String,
    #[serde(default)]
    arguments: Map<String, Json>,
}

/// The same conversation in plain messages.
pub(crate) fn request(request: &Request) -> Request {
    let mut plain = Request { tools: Vec::new(), ..request.clone() };
    plain.messages = request.messages.iter().map(plain_message).collect();
    // A request with a grammar can do without its tools, as it does on the embedded model.
    if request.tools.is_empty() || request.grammar.is_some() {
        return plain;
    }
    // A format would keep the model from writing a call.
    plain.schema = None;
    match plain.messages.first_mut() {
        Some(Message::System { text }) => *text = format!("{text}\n\n{}", guide(request)),
        _ => {
            plain.messages.insert(0, Message::system(guide(request)));
            plain.fixed_messages += 1;
        }
    }
    plain
}

/// Turns a text that calls one of the request's tools into that call.
pub(crate) fn reply(request: &Request, reply: Reply) -> Reply {
    let written = serde_json::from_str::<WrittenCall>(json_in(&reply.text)).ok();
    let written = written.filter(|call| request.tools.iter().any(|tool| tool.name == call.tool));
    let Some(WrittenCall { tool: name, arguments }) = written else { return reply };
    let id = format!("tenon_{}_0", request.messages.len());
    let calls = vec![ToolCall { id, name, arguments: Json::Object(arguments).to_string() }];
    Reply { text: String::new(), calls, ..reply }
}

fn guide(request: &Request) -> String {
    let mut guide = "You have these tools:\n".to_owned();
    for tool in &request.tools {
        guide += &format!("- {}: {} Arguments: {}\n", tool.name, tool.description, tool.parameters);
    }
    guide += r#"To call one, reply with only {"tool": NAME, "arguments": {...}}. "#;
    guide += match request.tool_choice {
        ToolChoice::Auto => "Otherwise reply as usual.",
        ToolChoice::Required => "You must call one.",
    };
    guide
}

fn plain_message(message: &Message) -> Message {
    match message {
        Message::Tool { name, text, .. } => Message::user(format!("Result of {name}: {text}")),
        Message::Assistant { calls, .. } if !calls.is_empty() => {
            let written = |call: &ToolCall| {
                json!({"tool": call.name, "arguments": valid_arguments(call)}).to_string()
            };
            Message::assistant(calls.iter().map(written).collect::<Vec<_>>().join("\n"))
        }
        other => other.clone(),
    }
}
