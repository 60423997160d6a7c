//! Tool calls for any model, whether or not its chat template supports them. A request becomes
//! plain turns and a grammar, and the constrained output is parsed into a reply.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};
use tenon_llm::{Message, Reply, Request, ToolCall, ToolChoice, ToolSpec};
use uuid::Uuid;

use crate::grammar::{self, OutputForm, SchemaError};
use crate::template::{PromptRole, PromptTurn};

const ANSWER_OPENING: &str = r#"{"answer":"#;
/// The most bytes of an unfinished JSON string that can't be read yet: a `\u00XX` escape.
const LONGEST_ESCAPE: usize = 6;

static ANY_TEXT: LazyLock<Json> = LazyLock::new(|| json!({ "type": "string" }));

pub struct Dialog<'a> {
    request: &'a Request,
    shape: Shape<'a>,
}

#[derive(Clone, Copy)]
enum Shape<'a> {
    /// No tools: the output is the answer.
    Answer,
    /// One tool that must be called: the output is its arguments.
    Arguments(&'a ToolSpec),
    /// `{"tool":…,"arguments":…}`
    Call,
    /// The same, or `{"answer":…}`.
    CallOrAnswer,
}

impl<'a> Dialog<'a> {
    pub fn new(request: &'a Request) -> Self {
        let shape = match (request.tools.as_slice(), request.tool_choice) {
            _ if request.grammar.is_some() => Shape::Answer,
            ([], _) => Shape::Answer,
            ([tool], ToolChoice::Required) => Shape::Arguments(tool),
            (_, ToolChoice::Required) => Shape::Call,
            (_, ToolChoice::Auto) => Shape::CallOrAnswer,
        };
        Self { request, shape }
    }

    /// The conversation, and how many of its turns come from the fixed messages.
    pub fn turns(&self) -> (Vec<PromptTurn>, usize) {
        let Request { messages, fixed_messages, .. } = self.request;
        let (fixed, rest) = messages.split_at(messages.len().min(*fixed_messages));
        let mut turns: Vec<_> = fixed.iter().flat_map(|message| self.turns_of(message)).collect();
        let mut fixed_turns = turns.len();
        turns.extend(rest.iter().flat_map(|message| self.turns_of(message)));

        match (self.tool_guide(), turns.first_mut()) {
            (None, _) => {}
            (Some(guide), Some(PromptTurn { role: PromptRole::System, text })) => {
                *text = format!("{text}\n\n{guide}");
            }
            (Some(guide), _) => {
                turns.insert(0, PromptTurn::new(PromptRole::System, guide));
                fixed_turns += usize::from(fixed_turns > 0);
            }
        }
        (turns, fixed_turns)
    }

    /// `None` if any text will do.
    pub fn grammar(&self) -> Result<Option<String>, SchemaError> {
        if let Some(grammar) = &self.request.grammar {
            return Ok(Some(grammar.clone()));
        }
        let wrapped = |before, schema| OutputForm { before, schema, after: "}" };
        let calls = self.request.tools.iter();
        let calls = calls.map(|tool| wrapped(call_opening(&tool.name), &tool.parameters));
        let forms: Vec<_> = match (self.shape, &self.request.schema) {
            (Shape::Answer, None) => return Ok(None),
            (Shape::Answer, Some(schema)) => vec![OutputForm::bare(schema)],
            (Shape::Arguments(tool), _) => vec![OutputForm::bare(&tool.parameters)],
            (Shape::Call, _) => calls.collect(),
            (Shape::CallOrAnswer, schema) => {
                let answer = schema.as_ref().unwrap_or(&ANY_TEXT);
                calls.chain([wrapped(ANSWER_OPENING.to_owned(), answer)]).collect()
            }
        };
        grammar::compile(&forms).map(Some)
    }

    /// Whether the output is the answer itself, with nothing around it.
    pub fn is_plain(&self) -> bool {
        matches!(self.shape, Shape::Answer)
    }

    /// The answer or the arguments in a partial output. More output only ever extends the result.
    pub fn visible(&self, output: &str) -> String {
        self.unwrap(output).1
    }

    pub fn reply(&self, output: &str) -> Reply {
        match self.unwrap(output) {
            (None, text) => Reply { text, ..Reply::default() },
            (Some(tool), arguments) => {
                let call = ToolCall {
                    id: format!("call_{}", Uuid::now_v7().simple()),
                    name: tool.name.clone(),
                    arguments: if arguments.is_empty() { "{}".to_owned() } else { arguments },
                };
                Reply { calls: vec![call], ..Reply::default() }
            }
        }
    }

    fn unwrap(&self, output: &str) -> (Option<&'a ToolSpec>, String) {
        let unclosed = |rest: &str| rest.strip_suffix('}').unwrap_or(rest).to_owned();
        match (self.shape, output.strip_prefix(ANSWER_OPENING)) {
            (Shape::Answer, _) => (None, output.to_owned()),
            (Shape::Arguments(tool), _) => (Some(tool), output.to_owned()),
            (_, Some(rest)) if self.request.schema.is_none() => (None, string_so_far(rest)),
            (_, Some(rest)) => (None, unclosed(rest)),
            (_, None) => {
                let call = self.request.tools.iter().find_map(|tool| {
                    Some((Some(tool), unclosed(output.strip_prefix(&call_opening(&tool.name))?)))
                });
                call.unwrap_or_default()
            }
        }
    }

    fn turns_of(&self, message: &Message) -> Vec<PromptTurn> {
        match message {
            Message::System { text } => vec![PromptTurn::new(PromptRole::System, text)],
            Message::User { text } => vec![PromptTurn::new(PromptRole::User, text)],
            Message::Tool { name, text, .. } => {
                vec![PromptTurn::new(PromptRole::User, format!("Result of {name}: {text}"))]
            }
            Message::Assistant { text, calls, .. } if calls.is_empty() => {
                vec![PromptTurn::new(PromptRole::Assistant, self.written_answer(text))]
            }
            Message::Assistant { calls, .. } => calls
                .iter()
                .map(|call| PromptTurn::new(PromptRole::Assistant, self.written_call(call)))
                .collect(),
        }
    }

    fn written_answer(&self, text: &str) -> String {
        let (Shape::Call | Shape::CallOrAnswer) = self.shape else { return text.to_owned() };
        let value = self.request.schema.as_ref().and_then(|schema| as_written(text, schema));
        format!("{ANSWER_OPENING}{}}}", value.unwrap_or_else(|| Json::from(text).to_string()))
    }

    fn written_call(&self, call: &ToolCall) -> String {
        let tool = self.request.tools.iter().find(|tool| tool.name == call.name);
        let arguments =
            as_written(&call.arguments, tool.map_or(&Json::Null, |tool| &tool.parameters))
                .unwrap_or_else(|| call.arguments.clone());
        match self.shape {
            Shape::Arguments(only) if only.name == call.name => arguments,
            _ => format!("{}{arguments}}}", call_opening(&call.name)),
        }
    }

    /// The same whether or not a call is required, so that both steps share one cached prompt.
    fn tool_guide(&self) -> Option<String> {
        let (Shape::Call | Shape::CallOrAnswer) = self.shape else { return None };
        let mut guide = "Tools:\n".to_owned();
        for ToolSpec { name, description, parameters } in &self.request.tools {
            let properties = parameters["properties"].as_object().into_iter().flatten();
            let names: Vec<_> = properties.map(|(name, _)| name.as_str()).collect();
            guide += &format!("- {name}({}): {description}\n", names.join(", "));
        }
        Some(guide + r#"Reply with {"tool":NAME,"arguments":{...}}, or with {"answer":...}"#)
    }
}

fn call_opening(tool: &str) -> String {
    format!(r#"{{"tool":{},"arguments":"#, Json::from(tool))
}

/// The text of the JSON string that `json` starts with, as far as it has been written.
fn string_so_far(json: &str) -> String {
    let read = |end| {
        let closed = format!("{}\"", json.get(..end)?);
        serde_json::Deserializer::from_str(&closed).into_iter().next()?.ok()
    };
    (0..=json.len()).rev().take(LONGEST_ESCAPE).find_map(read).unwrap_or_default()
}

/// `json` as the grammar would have it written: compact, with properties in the schema's order.
fn as_written(json: &str, schema: &Json) -> Option<String> {
    let mut value = serde_json::from_str(json).ok()?;
    reorder(&mut value, schema, schema);
    Some(value.to_string())
}

fn reorder(value: &mut Json, schema: &Json, root: &Json) {
    let Some(schema) = option_for(value, schema, root, &[]) else { return };
    match value {
        Json::Object(members) => {
            let mut unordered = std::mem::take(members);
            let listed = schema["properties"].as_object().into_iter().flatten();
            members.extend(listed.filter_map(|(name, _)| unordered.shift_remove_entry(name)));
            members.extend(unordered);
            for (name, member) in members {
                let property = schema["properties"].get(name);
                reorder(member, property.unwrap_or(&schema["additionalProperties"]), root);
            }
        }
        Json::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                reorder(item, schema["prefixItems"].get(index).unwrap_or(&schema["items"]), root);
            }
        }
        _ => {}
    }
}

/// Follows references and alternatives to the first schema that lays out `value`'s parts.
fn option_for<'a>(
    value: &Json,
    schema: &'a Json,
    root: &'a Json,
    followed: &[&str],
) -> Option<&'a Json> {
    if let Some(pointer) = schema["$ref"].as_str().filter(|pointer| !followed.contains(pointer)) {
        let followed = [followed, &[pointer]].concat();
        return option_for(value, grammar::resolve(root, pointer)?, root, &followed);
    }
    if let Some(options) = ["anyOf", "oneOf", "allOf"].iter().find_map(|of| schema[of].as_array()) {
        return options.iter().find_map(|option| option_for(value, option, root, followed));
    }
    let fits = match value {
        Json::Object(members) => members.iter().all(|(name, member)| {
            schema["properties"].get(name).map_or(
                schema["additionalProperties"].is_object(),
                |it| {
                    it.get("const").is_none_or(|constant| constant == member)
                        && it["enum"].as_array().is_none_or(|values| values.contains(member))
                },
            )
        }),
        _ => schema.get("items").or(schema.get("prefixItems")).is_some(),
    };
    fits.then_some(schema)
}
