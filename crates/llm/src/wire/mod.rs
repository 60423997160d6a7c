//! The three formats in which requests go out and replies come back.

mod anthropic;
mod ollama;
mod openai;

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderValue};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::draft::{Draft, Echo, Progress};
use crate::failure::{Failure, Fault};
use crate::provider::Facts;
use crate::{Request, ToolCall, ToolChoice, schema};

#[derive(Clone, Copy)]
pub(crate) enum Wire {
    OpenAi,
    Anthropic,
    /// Ollama's own: its OpenAI-compatible one ignores `num_ctx` and cuts long prompts silently.
    Ollama,
}

impl Wire {
    /// The path to post to. People paste a base with any part of that path already on it.
    pub fn path(self, base: &str) -> String {
        let (pasted, path): (&[&str], _) = match self {
            Self::OpenAi => (&["/chat/completions"], "/chat/completions"),
            Self::Anthropic => (&["/messages", "/v1"], "/v1/messages"),
            Self::Ollama => (&["/completions", "/chat", "/api", "/v1"], "/api/chat"),
        };
        let base = base.trim_end_matches('/');
        let base = pasted.iter().fold(base, |base, end| base.strip_suffix(end).unwrap_or(base));
        format!("{base}{path}")
    }

    /// Where the server lists its models, given where it is asked.
    pub fn list_url(self, chat: &Url) -> Url {
        let beside = match self {
            Self::OpenAi => "../models",
            Self::Anthropic => "models?limit=1000",
            Self::Ollama => "tags",
        };
        let mut url = chat.join(beside).expect("a web address can be a base");
        if url.query().is_none() {
            url.set_query(chat.query());
        }
        url
    }

    /// The names in a server's list of models.
    pub fn read_list(self, answer: &str) -> Result<Vec<String>, Failure> {
        let (entries, name) = match self {
            Self::OpenAi | Self::Anthropic => ("data", "id"),
            Self::Ollama => ("models", "name"),
        };
        let answer: Json = serde_json::from_str(answer).unwrap_or_default();
        if let Some(failure) = Failure::in_event(&answer) {
            return Err(failure);
        }
        let entries = answer.get(entries).ok_or(Fault::Garbled.because("it lists no models"))?;
        Ok(list(entries).iter().filter_map(|entry| entry[name].as_str().map(Into::into)).collect())
    }

    /// `None` if `key` can't be a key.
    pub fn headers(self, key: Option<&str>) -> Option<HeaderMap> {
        let mut headers = HeaderMap::new();
        let (name, scheme) = match self {
            Self::OpenAi | Self::Ollama => ("authorization", "Bearer "),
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

    pub fn body(self, ask: &Ask) -> Json {
        match self {
            Self::OpenAi => openai::body(ask),
            Self::Anthropic => anthropic::body(ask),
            Self::Ollama => ollama::body(ask),
        }
    }

    /// Adds one event to `draft`. An answer that isn't streamed is a single event.
    pub fn read(self, event: &str, draft: &mut Draft) -> Result<(), Failure> {
        let event = match event.trim() {
            "" => return Ok(()),
            "[DONE]" if draft.progress == Progress::Nothing => return Err(Failure::broke_off()),
            "[DONE]" => {
                draft.reach(Progress::Closed);
                return Ok(());
            }
            event => serde_json::from_str(event).map_err(|error| match error.is_eof() {
                true => Failure::broke_off(),
                false => Fault::Garbled.because(format!("it sent damaged JSON: {error}")),
            })?,
        };
        if let Some(failure) = Failure::in_event(&event) {
            return Err(failure);
        }
        match self {
            Self::OpenAi => openai::read(&event, draft),
            Self::Anthropic => anthropic::read(&event, draft),
            Self::Ollama => ollama::read(&event, draft),
        }
    }
}

/// A request, with only the constraints that its provider can take.
pub(crate) struct Ask<'a> {
    pub facts: &'static Facts,
    pub request: &'a Request,
    model: &'a str,
    schema: Option<&'a Json>,
    must_call: bool,
}

impl<'a> Ask<'a> {
    pub fn new(facts: &'static Facts, model: &'a str, request: &'a Request) -> Self {
        let has_tools = !request.tools.is_empty();
        let schema = (request.schema.as_ref())
            .filter(|_| facts.formats_beside_tools || !has_tools)
            // JSON mode can only give an object.
            .filter(|s| facts.has_json_schema || s.get("type").is_none_or(|kind| kind == "object"));
        let must_call =
            has_tools && facts.forces_calls && request.tool_choice == ToolChoice::Required;
        Self { facts, request, model, schema, must_call }
    }

    pub fn is_constrained(&self) -> bool {
        self.schema.is_some() || self.must_call
    }

    pub fn unconstrained(self) -> Self {
        Self { schema: None, must_call: false, ..self }
    }

    /// The tool that the model knows as `name`.
    pub fn tool_called(&self, name: String) -> String {
        let names = || self.request.tools.iter().map(|tool| &tool.name);
        let known = names().find(|own| **own == name);
        known.or_else(|| names().find(|own| safe_name(own) == name)).cloned().unwrap_or(name)
    }

    fn echo(&self, echo: Option<&Json>) -> Echo {
        let echo = echo.and_then(|echo| Echo::deserialize(echo).ok());
        echo.filter(|echo| echo.provider == self.facts.id).unwrap_or_default()
    }

    fn fitted(&self, schema: &Json) -> Json {
        if self.facts.plain_schemas { schema::plain(schema) } else { schema.clone() }
    }

    /// The tools as OpenAI and Ollama declare them.
    fn functions(&self) -> Json {
        let functions = self.request.tools.iter().map(|tool| {
            json!({"type": "function", "function": {
                "name": safe_name(&tool.name),
                "description": tool.description,
                "parameters": self.fitted(&tool.parameters),
            }})
        });
        functions.collect()
    }
}

/// Letters, digits and underscores are all that every provider takes.
fn safe_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// Providers refuse a conversation that holds damaged arguments, even their own model's.
fn sound_arguments(call: &ToolCall) -> Json {
    Json::Object(serde_json::from_str(&call.arguments).unwrap_or_default())
}

/// Servers leave a field out, or send `null` or `""`, to mean the same.
fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}
