use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tenon_messages::msg;

use crate::failure::{Failure, FailureKind};
use crate::text::WithoutThinking;
use crate::wire::WireRequest;
use crate::{Reply, Stop, ToolCall, Usage};

const MOST_CALLS: usize = 256;

/// A reply that is being assembled from streamed events.
pub(crate) struct PartialReply<'a> {
    pub progress: Progress,
    pub stop: Stop,
    pub usage: Usage,
    pub echo: ProviderState,
    pub calls: Vec<PartialCall>,
    /// Set if the model thought, but its thinking appears neither in `echo` nor in the text.
    pub thought_unseen: bool,
    text: String,
    filter: WithoutThinking,
    on_piece: &'a (dyn Fn(&str) + Sync),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Progress {
    /// No event has looked like part of a reply.
    Nothing,
    Begun,
    /// The model has finished, though the token counts may still follow.
    Whole,
    Closed,
}

#[derive(Default)]
pub(crate) struct PartialCall {
    /// The number by which later events name this call.
    pub index: Option<u64>,
    pub id: String,
    pub name: String,
    pub arguments: String,
    pub signature: Option<Json>,
}

/// The content of [`Reply::echo`]. Conversations store it, so add fields but never change one.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ProviderState {
    /// The provider that it came from. Any other would refuse it.
    pub provider: String,
    pub reasoning: String,
    /// The tool calls' signatures, by call id.
    pub signatures: BTreeMap<String, Json>,
    /// Anthropic's thinking blocks or OpenAI's output items, by their place in the turn.
    pub blocks: BTreeMap<u64, Json>,
    /// A hash of the request that produced `blocks`. They are valid only after that same request.
    pub prefix: String,
    /// OpenRouter's `reasoning_details`.
    pub details: Vec<Json>,
}

impl<'a> PartialReply<'a> {
    pub fn new(on_piece: &'a (dyn Fn(&str) + Sync)) -> Self {
        Self {
            progress: Progress::Nothing,
            stop: Stop::Finished,
            usage: Usage { calls: 1, ..Usage::default() },
            echo: ProviderState::default(),
            calls: Vec::new(),
            thought_unseen: false,
            text: String::new(),
            filter: WithoutThinking::default(),
            on_piece,
        }
    }

    pub fn reach(&mut self, progress: Progress) {
        self.progress = self.progress.max(progress);
    }

    pub fn add_text(&mut self, piece: &str) {
        let piece = self.filter.pass(piece);
        self.text.push_str(&piece);
        self.tell(&piece);
    }

    /// Returns the new call's place in `calls`.
    pub fn add_call(&mut self, index: Option<u64>, id: &str, name: &str) -> Result<usize, Failure> {
        if self.calls.len() == MOST_CALLS {
            return Err(
                FailureKind::Garbled.because(msg!("model.too_many_tool_calls", limit = MOST_CALLS))
            );
        }
        self.calls.push(PartialCall {
            index,
            id: id.into(),
            name: name.into(),
            ..Default::default()
        });
        Ok(self.calls.len() - 1)
    }

    /// Adds a fragment of a call's JSON arguments, or all of them at once.
    pub fn add_arguments(&mut self, place: usize, arguments: &Json) {
        let piece = match arguments {
            Json::Null => return,
            Json::String(piece) => piece.clone(),
            whole => whole.to_string(),
        };
        self.calls[place].arguments.push_str(&piece);
        self.tell(&piece);
    }

    /// Updates the token counts. `None` keeps the earlier count.
    pub fn count(&mut self, input: Option<u64>, output: Option<u64>) {
        let narrow = |tokens: u64| u32::try_from(tokens).unwrap_or(u32::MAX);
        self.usage.input_tokens = input.map_or(self.usage.input_tokens, narrow);
        self.usage.output_tokens = output.map_or(self.usage.output_tokens, narrow);
    }

    /// Whether the model spent tokens on thinking.
    pub fn has_thought(&self) -> bool {
        let ProviderState { reasoning, blocks, details, .. } = &self.echo;
        let is_blank = self.stop == Stop::Length && self.text.is_empty() && self.calls.is_empty();
        self.thought_unseen
            || self.filter.has_thought
            || is_blank
            || !(reasoning.is_empty() && blocks.is_empty() && details.is_empty())
    }

    pub fn finish(mut self, ask: &WireRequest) -> Result<Reply, Failure> {
        match self.progress {
            Progress::Nothing => return Err(FailureKind::Garbled.because(msg!("model.no_reply"))),
            Progress::Begun => return Err(Failure::broke_off()),
            Progress::Whole | Progress::Closed => {}
        }
        let held_back = std::mem::take(&mut self.filter).finish();
        self.tell(&held_back);

        let mut calls: Vec<ToolCall> = Vec::new();
        for PartialCall { mut id, name, mut arguments, signature, .. } in self.calls {
            if id.is_empty() || calls.iter().any(|earlier| earlier.id == id) {
                id = format!("tenon_{}_{}", ask.request.messages.len(), calls.len());
            }
            if matches!(arguments.trim(), "" | "null" | "\"\"") {
                arguments = "{}".into();
            }
            self.echo.signatures.extend(signature.map(|signature| (id.clone(), signature)));
            calls.push(ToolCall { id, name: ask.tool_called(name), arguments });
        }
        if !self.echo.blocks.is_empty() {
            self.echo.prefix = ask.digest(ask.request.messages.len());
        }
        let echo = (self.echo != ProviderState::default())
            .then(|| json!(ProviderState { provider: ask.facts.id.into(), ..self.echo }));
        let (stop, usage) = (self.stop, self.usage);
        Ok(Reply { text: self.text + &held_back, calls, echo, stop, usage, tokens: Vec::new() })
    }

    fn tell(&self, piece: &str) {
        if !piece.is_empty() {
            (self.on_piece)(piece);
        }
    }
}
