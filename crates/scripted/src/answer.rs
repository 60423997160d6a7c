use serde_json::{Value as Json, json};

/// Short enough that every text and every call's arguments take several events.
const CHARS_PER_EVENT: usize = 8;
const EVENT_STREAM: &str = "text/event-stream";

/// What the server does with one request.
#[derive(Debug, Clone)]
pub struct Answer {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) content: Content,
    pub(crate) ending: Ending,
}

#[derive(Debug, Clone)]
pub(crate) enum Content {
    Completion { text: String, calls: Vec<(String, String)> },
    Chunks(Vec<Vec<u8>>),
    Silence,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Ending {
    Close,
    Stall,
    Break,
}

impl Answer {
    /// The input tokens that a text or a call reports.
    pub const INPUT_TOKENS: u32 = 100;
    /// The output tokens that a text or a call reports.
    pub const OUTPUT_TOKENS: u32 = 10;

    pub fn text(text: impl Into<String>) -> Self {
        Self::new(EVENT_STREAM, Content::Completion { text: text.into(), calls: Vec::new() })
    }

    /// `value` as the reply's text.
    pub fn json(value: Json) -> Self {
        Self::text(value.to_string())
    }

    pub fn call(name: impl Into<String>, arguments: Json) -> Self {
        Self::calls([(name, arguments)])
    }

    pub fn calls(calls: impl IntoIterator<Item = (impl Into<String>, Json)>) -> Self {
        let calls = calls.into_iter().map(|(name, args)| (name.into(), args.to_string())).collect();
        Self::new(EVENT_STREAM, Content::Completion { text: String::new(), calls })
    }

    pub fn status(status: u16, body: impl Into<String>) -> Self {
        Self { status, ..Self::chunks("application/json", [body.into()]) }
    }

    /// Takes the request and never answers.
    pub fn hang() -> Self {
        Self::new(EVENT_STREAM, Content::Silence)
    }

    /// Exactly these server-sent events, with no `[DONE]` added.
    pub fn events(events: impl IntoIterator<Item = Json>) -> Self {
        Self::chunks(EVENT_STREAM, events.into_iter().map(event))
    }

    /// Exactly these bytes, each item as a network chunk of its own.
    pub fn chunks(content_type: &str, chunks: impl IntoIterator<Item: Into<Vec<u8>>>) -> Self {
        Self::new(content_type, Content::Chunks(chunks.into_iter().map(Into::into).collect()))
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Keeps the connection open and silent after the last chunk.
    pub fn then_stall(self) -> Self {
        Self { ending: Ending::Stall, ..self }
    }

    /// Breaks the connection after the last chunk, as a failing network does.
    pub fn then_break(self) -> Self {
        Self { ending: Ending::Break, ..self }
    }

    fn new(content_type: &str, content: Content) -> Self {
        Self { status: 200, headers: Vec::new(), content, ending: Ending::Close }
            .header("content-type", content_type)
    }
}

/// A chat completion as OpenAI streams it. The request's `number` keeps call ids unique.
pub(crate) fn completion(number: usize, text: &str, calls: &[(String, String)]) -> Vec<Vec<u8>> {
    let mut deltas = vec![json!({"role": "assistant", "content": ""})];
    deltas.extend(pieces(text).into_iter().map(|piece| json!({"content": piece})));
    for (index, (name, arguments)) in calls.iter().enumerate() {
        deltas.push(json!({"tool_calls": [{
            "index": index,
            "id": format!("call_{number}_{index}"),
            "type": "function",
            "function": {"name": name, "arguments": ""},
        }]}));
        deltas.extend(pieces(arguments).into_iter().map(
            |piece| json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]}),
        ));
    }

    let finish = if calls.is_empty() { "stop" } else { "tool_calls" };
    let usage =
        json!({"prompt_tokens": Answer::INPUT_TOKENS, "completion_tokens": Answer::OUTPUT_TOKENS});
    deltas
        .into_iter()
        .map(|delta| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]}))
        .chain([
            json!({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}),
            json!({"choices": [], "usage": usage}),
        ])
        .map(event)
        .chain([event("[DONE]")])
        .collect()
}

/// The same as a stream of OpenAI's Responses API.
pub(crate) fn response(number: usize, text: &str, calls: &[(String, String)]) -> Vec<Vec<u8>> {
    let delta = |kind: &str, index: usize, piece: String| json!({"type": format!("response.{kind}.delta"), "output_index": index, "delta": piece});
    let mut events = vec![json!({"type": "response.created"})];
    events.extend(pieces(text).into_iter().map(|piece| delta("output_text", 0, piece)));
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let id = format!("call_{number}_{index}");
        let item = json!({"type": "function_call", "call_id": id, "name": name, "arguments": ""});
        let index = index + 1;
        events.push(
            json!({"type": "response.output_item.added", "output_index": index, "item": item}),
        );
        let pieces = pieces(arguments).into_iter();
        events.extend(pieces.map(|piece| delta("function_call_arguments", index, piece)));
    }
    let usage =
        json!({"input_tokens": Answer::INPUT_TOKENS, "output_tokens": Answer::OUTPUT_TOKENS});
    events.push(json!({"type": "response.completed", "response": {"usage": usage}}));
    events.into_iter().map(event).collect()
}

fn pieces(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    chars.chunks(CHARS_PER_EVENT).map(String::from_iter).collect()
}

fn event(data: impl std::fmt::Display) -> Vec<u8> {
    format!("data: {data}\n\n").into_bytes()
}
