//! A request, adapted to the features that its model supports.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::{Wire, safe_name};
use crate::capabilities::{Capabilities, Feature};
use crate::failure::{Failure, FailureKind};
use crate::partial::ProviderState;
use crate::provider::ProviderQuirks;
use crate::{Message, Request, ToolChoice, schema};

/// Added to the limit on an answer, for a model that thinks first.
const THINKING_TOKENS: u32 = 16_384;

pub(crate) struct WireRequest<'a> {
    pub facts: &'static ProviderQuirks,
    pub wire: Wire,
    pub request: &'a Request,
    pub(super) known: &'a Capabilities,
    pub(super) model: &'a str,
    pub(super) schema: Option<&'a Json>,
    pub(super) must_call: bool,
    pub(super) marks_cache: bool,
    pub(super) max_tokens: Option<u32>,
}

impl<'a> WireRequest<'a> {
    pub fn new(
        facts: &'static ProviderQuirks,
        known: &'a Capabilities,
        model: &'a str,
        request: &'a Request,
    ) -> Self {
        let wire = match (facts.wire, known.has(Feature::UsualApi)) {
            (Wire::Chat, false) => Wire::Responses,
            (Wire::Responses, false) => Wire::Chat,
            (usual, _) => usual,
        };
        let has_tools = !request.tools.is_empty();
        let only_objects = !facts.has_json_schema || wire == Wire::Responses;
        let schema = (request.schema.as_ref())
            .filter(|_| known.has(Feature::Schema) && (facts.formats_beside_tools || !has_tools))
            .filter(|s| !only_objects || s.get("type").is_none_or(|kind| kind == "object"));
        let must_call = has_tools
            && request.tool_choice == ToolChoice::Required
            && facts.forces_calls
            && known.has(Feature::ForcedCall);
        let marks_cache =
            facts.marks_cache && request.fixed_messages > 0 && known.has(Feature::CacheMarks);
        let max_tokens = match request.max_tokens {
            Some(limit) if known.thinks => (known.has(Feature::ThinkingAllowance))
                .then(|| limit.saturating_add(THINKING_TOKENS)),
            limit => limit,
        };
        Self { facts, wire, request, known, model, schema, must_call, marks_cache, max_tokens }
    }

    /// The reduced capabilities to retry with, if dropping a feature may fix `failure`.
    pub fn fallback(&self, failure: &Failure) -> Option<Capabilities> {
        let mut next = self.known.clone();
        match failure.output_tokens() {
            Some(limit) => next.output_tokens = Some(limit),
            None => next.refused.extend(self.refused_feature(failure)),
        }
        (next != *self.known).then_some(next)
    }

    fn refused_feature(&self, failure: &Failure) -> Option<Feature> {
        let has_allowance = self.known.thinks && self.max_tokens.is_some();
        match (failure.fault, self.wire) {
            (FailureKind::NoTools, _) => Some(Feature::Tools),
            (_, Wire::Chat) if failure.says("v1/responses") => Some(Feature::UsualApi),
            (_, Wire::Responses) if matches!(failure.status, Some(404 | 405)) => {
                Some(Feature::UsualApi)
            }
            (FailureKind::Invalid, Wire::Chat)
                if failure.says("'max_completion_tokens' instead") =>
            {
                Some(Feature::MaxTokensField)
            }
            (FailureKind::Invalid, Wire::Responses) if failure.says("encrypted") => {
                Some(Feature::EncryptedReasoning)
            }
            (FailureKind::Overflow, _) => has_allowance.then_some(Feature::ThinkingAllowance),
            (FailureKind::Invalid, _) => {
                // Drops the feature that the error message names, or else tries each in turn.
                let optional = [
                    (Feature::Schema, self.schema.is_some(), "format"),
                    (Feature::ForcedCall, self.must_call, "tool_choice"),
                    (Feature::ThinkingAllowance, has_allowance, "tokens"),
                    (Feature::CacheMarks, self.marks_cache, "cache"),
                ];
                let sent = || optional.iter().filter(|(_, is_sent, _)| *is_sent);
                let named = sent().find(|(.., word)| failure.says(word));
                named.or(sent().next()).map(|(feature, ..)| *feature)
            }
            _ => None,
        }
    }

    /// The tool that the model knows as `name`.
    pub fn tool_called(&self, name: String) -> String {
        let names = || self.request.tools.iter().map(|tool| &tool.name);
        let known = names().find(|own| **own == name);
        known.or_else(|| names().find(|own| safe_name(own) == name)).cloned().unwrap_or(name)
    }

    /// A hash of the model, the tools and the first `count` messages.
    pub fn digest(&self, count: usize) -> String {
        let Request { messages, tools, .. } = self.request;
        let prefix = json!([self.model, tools, messages[..count.min(messages.len())]]);
        format!("{:x}", Sha256::digest(prefix.to_string()))
    }

    /// The provider's state to send back with the message at `place`. Signed thinking is dropped if
    /// anything before it has changed, as when old turns are removed, since the provider would
    /// refuse it.
    pub(super) fn echo(&self, place: usize, echo: Option<&Json>) -> ProviderState {
        let echo = echo.and_then(|echo| ProviderState::deserialize(echo).ok());
        let mut echo = echo.filter(|echo| echo.provider == self.facts.id).unwrap_or_default();
        if !echo.blocks.is_empty() && echo.prefix != self.digest(place) {
            echo.blocks.clear();
        }
        echo
    }

    /// The index of the last fixed system or user message, if the provider needs a cache mark.
    pub(super) fn cache_mark(&self) -> Option<usize> {
        let mut fixed = self.request.messages.iter().take(self.request.fixed_messages);
        let is_prompt = |it: &Message| matches!(it, Message::System { .. } | Message::User { .. });
        fixed.rposition(is_prompt).filter(|_| self.marks_cache)
    }

    pub(super) fn fitted(&self, schema: &Json) -> Json {
        if self.facts.plain_schemas { schema::plain(schema) } else { schema.clone() }
    }

    /// The tools as chat completions and Ollama declare them.
    pub(super) fn functions(&self) -> Json {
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
