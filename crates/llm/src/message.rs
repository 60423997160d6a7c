use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub messages: Vec<Message>,
    /// How many leading messages come again, unchanged, in later requests. Worth caching.
    pub fixed_messages: usize,
    pub tools: Vec<ToolSpec>,
    pub tool_choice: ToolChoice,
    /// A JSON Schema for the answer's text. Not every provider enforces it: check the answer.
    pub schema: Option<Json>,
    /// A GBNF grammar for the answer's text, from the rule `root`. Where
    /// [`crate::Profile::takes_grammar`] it is enforced, in place of `schema` and `tools`. Other
    /// models ignore it, and `prefill` and `avoid` too.
    pub grammar: Option<String>,
    /// Text that the answer starts with. It must fit the grammar, and is part of [`Reply::text`].
    pub prefill: String,
    /// Texts that the first token after `prefill` must not be.
    pub avoid: Vec<String>,
    pub max_tokens: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "snake_case")]
pub enum Message {
    System {
        text: String,
    },
    User {
        text: String,
    },
    Assistant {
        text: String,
        calls: Vec<ToolCall>,
        /// See [`Reply::echo`].
        echo: Option<Json>,
    },
    /// The result of the call `call_id` to the tool `name`.
    Tool {
        call_id: String,
        name: String,
        text: String,
    },
}

impl Message {
    pub fn system(text: impl Into<String>) -> Self {
        Self::System { text: text.into() }
    }

    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into() }
    }

    pub fn assistant(text: impl Into<String>) -> Self {
        Self::Assistant { text: text.into(), calls: Vec::new(), echo: None }
    }

    pub fn result_of(call: &ToolCall, text: impl Into<String>) -> Self {
        Self::Tool { call_id: call.id.clone(), name: call.name.clone(), text: text.into() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema for the arguments.
    pub parameters: Json,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolChoice {
    #[default]
    Auto,
    /// The reply should be a call. Not every provider enforces it.
    Required,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// JSON text as the model wrote it, so it may be damaged. Never empty: none is `{}`.
    pub arguments: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// The answer, without any thinking.
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// Data that the provider needs back with this turn, such as reasoning and signatures. It is
    /// opaque to other code.
    pub echo: Option<Json>,
    pub stop: Stop,
    pub usage: Usage,
    /// The answer token by token, from the embedded model. Empty for an endpoint, and with tools.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tokens: Vec<ScoredToken>,
}

/// A token of an answer, and how sure the model was of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoredToken {
    /// Concatenated, these texts are the answer. A character that spans tokens is in the last of
    /// them. The end of the answer is a final token with no text.
    pub text: String,
    /// The log-probability before the grammar's mask. 0 for forced text and for the prefill.
    pub logprob: f32,
    /// The model's first choice, where the grammar overruled it. Empty if that was to stop.
    pub wanted: Option<String>,
}

impl ScoredToken {
    /// Whether the grammar made the model write it, at a log-probability below `bound`.
    pub fn is_forced_below(&self, bound: f32) -> bool {
        self.wanted.is_some() && self.logprob < bound
    }
}

/// That of the tokens together.
pub fn logprob(tokens: &[ScoredToken]) -> f32 {
    tokens.iter().map(|token| token.logprob).sum()
}

impl Reply {
    /// This reply as a turn of the conversation.
    pub fn to_message(&self) -> Message {
        Message::Assistant {
            text: self.text.clone(),
            calls: self.calls.clone(),
            echo: self.echo.clone(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    #[default]
    Finished,
    /// The token limit cut the reply off.
    Length,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Usage {
    pub calls: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.calls = self.calls.saturating_add(other.calls);
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}
