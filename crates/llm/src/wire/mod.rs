//! The four API formats for requests and replies.

mod anthropic;
mod ask;
mod chat;
mod ollama;
mod responses;

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderValue};
use serde_json::Value as Json;
use tenon_messages::msg;

use crate::ToolCall;
use crate::failure::{Failure, FailureKind};
use crate::partial::{PartialReply, Progress};
pub(crate) use ask::WireRequest;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wire {
    /// OpenAI's chat completions, which most servers copy.
    Chat,
    /// OpenAI's newer API. Its current models take tools only there.
    Responses,
    Anthropic,
    /// Ollama's own: its OpenAI-compatible one ignores `num_ctx` and cuts long prompts silently.
    Ollama,
}

impl Wire {
    /// Strips any part of a request's path that the user pasted along with the base.
    pub fn base_path(self, pasted: &str) -> &str {
        let ends: &[&str] = match self {
            Self::Chat | Self::Responses => &["/chat/completions", "/responses"],
            Self::Anthropic => &["/messages", "/v1"],
            Self::Ollama => &["/completions", "/chat", "/api", "/v1"],
        };
        let pasted = pasted.trim_end_matches('/');
        ends.iter().fold(pasted, |base, end| base.strip_suffix(end).unwrap_or(base))
    }

    pub fn post_url(self, base: &Url) -> Url {
        let path = match self {
            Self::Chat => "chat/completions",
            Self::Responses => "responses",
            Self::Anthropic => "v1/messages",
            Self::Ollama => "api/chat",
        };
        below(base, path)
    }

    /// Where the server lists its models.
    pub fn list_url(self, base: &Url) -> Url {
        match self {
            Self::Chat | Self::Responses => below(base, "models"),
            Self::Anthropic => {
                let mut url = below(base, "v1/models");
                url.set_query(Some("limit=1000"));
                url
            }
            Self::Ollama => below(base, "api/tags"),
        }
    }

    /// The names in a server's list of models.
    pub fn read_list(self, answer: &str) -> Result<Vec<String>, Failure> {
        let (entries, name) = match self {
            Self::Chat | Self::Responses | Self::Anthropic => ("data", "id"),
            Self::Ollama => ("models", "name"),
        };
        let answer: Json = serde_json::from_str(answer).unwrap_or_default();
        if let Some(failure) = Failure::in_event(&answer) {
            return Err(failure);
        }
        let entries = answer
            .get(entries)
            .ok_or(FailureKind::Garbled.because(msg!("model.lists_no_models")))?;
        Ok(list(entries).iter().filter_map(|entry| entry[name].as_str().map(Into::into)).collect())
    }

    /// `None` if `key` can't be a key.
    pub fn headers(self, key: Option<&str>) -> Option<HeaderMap> {
        let mut headers = HeaderMap::new();
        let (name, scheme) = match self {
            Self::Chat | Self::Responses | Self::Ollama => ("authorization", "Bearer "),
            Self::Anthropic => {
                headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
                ("x-api-key", "")
            }
        };
        if let Some(key) = key {
            let value = HeaderValue::from_str(&format!("{scheme}{key}"));
            let mut value = value.ok().filter(|_| key.is_ascii())?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        Some(headers)
    }

    pub fn body(self, ask: &WireRequest) -> Json {
        match self {
            Self::Chat => chat::body(ask),
            Self::Responses => responses::body(ask),
            Self::Anthropic => anthropic::body(ask),
            Self::Ollama => ollama::body(ask),
        }
    }

    /// Adds one event to `draft`. An answer that isn't streamed is a single event.
    pub fn read(self, event: &str, draft: &mut PartialReply) -> Result<(), Failure> {
        let event = match event.trim() {
            "" => return Ok(()),
            "[DONE]" if draft.progress == Progress::Nothing => return Err(Failure::broke_off()),
            "[DONE]" => {
                draft.reach(Progress::Closed);
                return Ok(());
            }
            event => serde_json::from_str(event).map_err(|error| match error.is_eof() {
                true => Failure::broke_off(),
                false => FailureKind::Garbled.because(msg!("model.sent_damaged_json", error)),
            })?,
        };
        if let Some(failure) = Failure::in_event(&event) {
            return Err(failure);
        }
        match self {
            Self::Chat => chat::read(&event, draft),
            Self::Responses => responses::read(&event, draft),
            Self::Anthropic => anthropic::read(&event, draft),
            Self::Ollama => ollama::read(&event, draft),
        }
    }
}

fn below(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url
}

/// Letters, digits and underscores are all that every provider takes.
fn safe_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// A call's arguments as valid JSON. Providers refuse a conversation with invalid arguments, even
/// if their own model wrote them.
pub(crate) fn valid_arguments(call: &ToolCall) -> Json {
    Json::Object(serde_json::from_str(&call.arguments).unwrap_or_default())
}

/// The text of a field. A missing field and `null` count as empty.
fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}
