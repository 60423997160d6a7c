use serde_json::{Value as Json, json};

use super::{WireRequest, list, safe_name, text, valid_arguments};
use crate::capabilities::Feature;
use crate::failure::Failure;
use crate::partial::{PartialReply, Progress, ProviderState};
use crate::{Message, Stop, ToolCall, schema};

/// A lower limit is refused.
const FEWEST_OUTPUT_TOKENS: u32 = 16;

pub(super) fn body(ask: &WireRequest) -> Json {
    // Nothing is stored at the provider, so reasoning comes back encrypted, to be sent again.
    let mut body = json!({"model": ask.model, "stream": true, "store": false});
    if ask.known.has(Feature::EncryptedReasoning) {
        body["include"] = json!(["reasoning.encrypted_content"]);
    }
    let messages = ask.request.messages.iter().enumerate();
    body["input"] = messages.flat_map(|(place, message)| items(ask, place, message)).collect();
    if ask.facts.marks_cache && ask.request.fixed_messages > 0 {
        body["prompt_cache_key"] = ask.digest(ask.request.fixed_messages).into();
    }
    if let Some(limit) = ask.max_tokens {
        body["max_output_tokens"] = limit.max(FEWEST_OUTPUT_TOKENS).into();
    }
    if !ask.request.tools.is_empty() {
        let tools = ask.request.tools.iter().map(|tool| {
            json!({
                "type": "function",
                "name": safe_name(&tool.name),
                "description": tool.description,
                "parameters": tool.parameters,
                // Strict is the default here, and would make every argument required.
                "strict": false,
            })
        });
        body["tools"] = tools.collect();
    }
    if ask.must_call {
        body["tool_choice"] = "required".into();
    }
    if let Some(whole) = ask.schema {
        let strict = schema::strict(whole);
        body["text"] = json!({"format": {
            "type": "json_schema",
            "name": "answer",
            "strict": strict.is_some(),
            "schema": strict.as_ref().unwrap_or(whole),
        }});
    }
    body
}

fn items(ask: &WireRequest, place: usize, message: &Message) -> Vec<Json> {
    let prompt = |role: &str, text: &str| {
        let mut part = json!({"type": "input_text", "text": text});
        if ask.cache_mark() == Some(place) {
            part["prompt_cache_breakpoint"] = json!({"mode": "explicit"});
        }
        vec![json!({"role": role, "content": [part]})]
    };
    match message {
        Message::System { text } => prompt("system", text),
        Message::User { text } => prompt("user", text),
        Message::Assistant { text, calls, echo } => {
            let echo = ask.echo(place, echo.as_ref());
            let original = ask.known.has(Feature::EncryptedReasoning).then_some(echo);
            original.and_then(|echo| replayed(echo, calls)).unwrap_or_else(|| rebuilt(text, calls))
        }
        Message::Tool { call_id, text, .. } => {
            vec![json!({"type": "function_call_output", "call_id": call_id, "output": text})]
        }
    }
}

/// The items of a turn with reasoning, exactly as the model wrote them. Reasoning is valid only
/// together with what followed it.
fn replayed(echo: ProviderState, calls: &[ToolCall]) -> Option<Vec<Json>> {
    let (mut items, mut calls) = (Vec::from_iter(echo.blocks.into_values()), calls.iter());
    for item in items.iter_mut().filter(|item| item["type"] == "function_call") {
        let call = calls.next().filter(|call| item["call_id"] == call.id)?;
        item["arguments"] = valid_arguments(call).to_string().into();
    }
    let is_whole = calls.next().is_none() && items.last()?["type"] != "reasoning";
    is_whole.then_some(items)
}

fn rebuilt(text: &str, calls: &[ToolCall]) -> Vec<Json> {
    let said = (!text.is_empty()).then(|| json!({"role": "assistant", "content": text}));
    let calls = calls.iter().map(|call| {
        json!({
            "type": "function_call",
            "call_id": call.id,
            "name": safe_name(&call.name),
            "arguments": valid_arguments(call).to_string(),
        })
    });
    said.into_iter().chain(calls).collect()
}

pub(super) fn read(event: &Json, draft: &mut PartialReply) -> Result<(), Failure> {
    let (index, item) = (event["output_index"].as_u64(), &event["item"]);
    match text(&event["type"]) {
        "response.created" => draft.reach(Progress::Begun),
        "response.output_text.delta" | "response.refusal.delta" => {
            draft.add_text(text(&event["delta"]));
        }
        "response.output_item.added" if item["type"] == "function_call" => {
            draft.add_call(index, text(&item["call_id"]), text(&item["name"]))?;
        }
        "response.function_call_arguments.delta" => {
            if let Some(place) = draft.calls.iter().rposition(|call| call.index == index) {
                draft.add_arguments(place, &event["delta"]);
            }
        }
        "response.output_item.done" => finish_item(index, item, draft)?,
        "response.completed" | "response.incomplete" => end(&event["response"], draft)?,
        "response.failed" => return Err(failure(&event["response"]["error"])),
        "error" => return Err(failure(event)),
        _ if event["object"] == "response" => {
            for (index, item) in (0..).zip(list(&event["output"])) {
                for part in list(&item["content"]).iter().filter(|_| item["type"] == "message") {
                    draft.add_text(text(part.get("text").unwrap_or(&part["refusal"])));
                }
                finish_item(Some(index), item, draft)?;
            }
            end(event, draft)?;
        }
        _ => {}
    }
    Ok(())
}

/// Some servers send a call's arguments only here.
fn finish_item(index: Option<u64>, item: &Json, draft: &mut PartialReply) -> Result<(), Failure> {
    if item["type"] == "function_call" {
        let id = text(&item["call_id"]);
        let place = match draft.calls.iter().rposition(|call| call.id == id) {
            Some(place) => place,
            None => draft.add_call(index, id, text(&item["name"]))?,
        };
        if draft.calls[place].arguments.is_empty() {
            draft.add_arguments(place, &item["arguments"]);
        }
    }
    draft.echo.blocks.insert(draft.echo.blocks.len() as u64, item.clone());
    Ok(())
}

fn end(response: &Json, draft: &mut PartialReply) -> Result<(), Failure> {
    match text(&response["incomplete_details"]["reason"]) {
        "" => {}
        "content_filter" => return Err(Failure::filtered()),
        _ => draft.stop = Stop::Length,
    }
    let usage = &response["usage"];
    draft.count(usage["input_tokens"].as_u64(), usage["output_tokens"].as_u64());

    // The items are worth keeping only for reasoning that can be sent again.
    let reasoning = draft.echo.blocks.values().filter(|item| item["type"] == "reasoning");
    let encrypted: Vec<_> = reasoning.map(|item| item["encrypted_content"].is_string()).collect();
    draft.thought_unseen = !encrypted.is_empty();
    if encrypted.is_empty() || encrypted.contains(&false) {
        draft.echo.blocks.clear();
    }
    draft.reach(Progress::Closed);
    Ok(())
}

fn failure(error: &Json) -> Failure {
    Failure::in_event(&json!({"error": error})).unwrap_or_else(Failure::broke_off)
}
