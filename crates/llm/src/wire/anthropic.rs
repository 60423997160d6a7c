use serde_json::{Value as Json, json};

use super::{WireRequest, list, safe_name, text, valid_arguments};
use crate::failure::Failure;
use crate::partial::{PartialReply, Progress, ProviderState};
use crate::{Message, Stop, ToolCall, schema};

/// This format has no request without a limit, and the limit covers thinking too.
const DEFAULT_MAX_TOKENS: u32 = 32_000;

pub(super) fn body(ask: &WireRequest) -> Json {
    let mut system = Vec::new();
    let mut turns: Vec<(&str, Vec<Json>)> = Vec::new();
    for (place, message) in ask.request.messages.iter().enumerate() {
        let (role, mut blocks) = blocks(ask, place, message);
        if ask.marks_cache
            && place + 1 == ask.request.fixed_messages
            && let Some(last) = blocks.iter_mut().rfind(|block| !is_thinking(block))
        {
            last["cache_control"] = json!({"type": "ephemeral"});
        }
        match turns.last_mut() {
            _ if role == "system" || blocks.is_empty() => system.extend(blocks),
            // The results of parallel calls must share one turn.
            Some((last, earlier)) if *last == role => earlier.extend(blocks),
            _ => turns.push((role, blocks)),
        }
    }

    let mut body = json!({"model": ask.model, "stream": true});
    let limit = ask.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS);
    body["max_tokens"] = limit.min(ask.known.output_tokens.unwrap_or(limit)).into();
    if !system.is_empty() {
        body["system"] = system.into();
    }
    body["messages"] =
        turns.into_iter().map(|(role, blocks)| json!({"role": role, "content": blocks})).collect();
    if !ask.request.tools.is_empty() {
        let tools = ask.request.tools.iter().map(|tool| {
            json!({
                "name": safe_name(&tool.name),
                "description": tool.description,
                "input_schema": tool.parameters,
            })
        });
        body["tools"] = tools.collect();
    }
    if ask.must_call {
        body["tool_choice"] = json!({"type": "any"});
    }
    if let Some(schema) = ask.schema.and_then(schema::closed) {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
    }
    body
}

fn blocks(ask: &WireRequest, place: usize, message: &Message) -> (&'static str, Vec<Json>) {
    match message {
        Message::System { text } => ("system", text_blocks(text)),
        Message::User { text } => ("user", text_blocks(text)),
        Message::Assistant { text, calls, echo } => {
            ("assistant", assistant_blocks(text, calls, ask.echo(place, echo.as_ref())))
        }
        Message::Tool { call_id, text, .. } => {
            ("user", vec![json!({"type": "tool_result", "tool_use_id": call_id, "content": text})])
        }
    }
}

/// A blank block is refused.
fn text_blocks(text: &str) -> Vec<Json> {
    Vec::from_iter((!text.trim().is_empty()).then(|| json!({"type": "text", "text": text})))
}

fn assistant_blocks(text: &str, calls: &[ToolCall], echo: ProviderState) -> Vec<Json> {
    let mut blocks = text_blocks(text);
    blocks.extend(calls.iter().map(|call| {
        json!({
            "type": "tool_use",
            "id": call.id,
            "name": safe_name(&call.name),
            "input": valid_arguments(call),
        })
    }));
    if !blocks.is_empty() {
        for (place, thinking) in echo.blocks.into_iter().filter(|(_, block)| is_signed(block)) {
            // A turn may not end in thinking.
            blocks.insert((place as usize).min(blocks.len() - 1), thinking);
        }
    }
    blocks
}

/// Thinking that was cut off has no signature, and would be refused.
fn is_signed(block: &Json) -> bool {
    block["type"] != "thinking" || !text(&block["signature"]).is_empty()
}

fn is_thinking(block: &Json) -> bool {
    matches!(text(&block["type"]), "thinking" | "redacted_thinking")
}

pub(super) fn read(event: &Json, draft: &mut PartialReply) -> Result<(), Failure> {
    let index = event["index"].as_u64().unwrap_or_default();
    match text(&event["type"]) {
        "message_start" => {
            count(&event["message"]["usage"], draft);
            draft.reach(Progress::Begun);
        }
        "content_block_start" => start_block(index, &event["content_block"], draft)?,
        "content_block_delta" => extend_block(index, &event["delta"], draft),
        "message_delta" => end(&event["delta"]["stop_reason"], &event["usage"], draft)?,
        "message_stop" => draft.reach(Progress::Closed),
        "message" => {
            for (index, block) in (0..).zip(list(&event["content"])) {
                start_block(index, block, draft)?;
            }
            end(&event["stop_reason"], &event["usage"], draft)?;
        }
        _ => {}
    }
    Ok(())
}

fn start_block(index: u64, block: &Json, draft: &mut PartialReply) -> Result<(), Failure> {
    if is_thinking(block) {
        draft.echo.blocks.insert(index, block.clone());
    } else if block["type"] == "tool_use" {
        let place = draft.add_call(Some(index), text(&block["id"]), text(&block["name"]))?;
        // A streamed call starts with `{}`, which is no part of its arguments.
        if block["input"] != json!({}) {
            draft.add_arguments(place, &block["input"]);
        }
    } else {
        draft.add_text(text(&block["text"]));
    }
    Ok(())
}

fn extend_block(index: u64, delta: &Json, draft: &mut PartialReply) {
    if let Some(block) = draft.echo.blocks.get_mut(&index) {
        for field in ["thinking", "signature"] {
            match (block.get_mut(field), delta[field].as_str()) {
                (Some(Json::String(so_far)), Some(piece)) => so_far.push_str(piece),
                (_, Some(piece)) => block[field] = piece.into(),
                (_, None) => {}
            }
        }
    } else if let Some(place) = draft.calls.iter().rposition(|call| call.index == Some(index)) {
        draft.add_arguments(place, &delta["partial_json"]);
    } else {
        draft.add_text(text(&delta["text"]));
    }
}

fn end(reason: &Json, usage: &Json, draft: &mut PartialReply) -> Result<(), Failure> {
    match text(reason) {
        "max_tokens" | "model_context_window_exceeded" => draft.stop = Stop::Length,
        "refusal" => return Err(Failure::filtered()),
        _ => {}
    }
    count(usage, draft);
    draft.reach(Progress::Whole);
    Ok(())
}

/// `input_tokens` leaves out what the cache held or took.
fn count(usage: &Json, draft: &mut PartialReply) {
    let input = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"]
        .into_iter()
        .filter_map(|field| usage[field].as_u64())
        .reduce(u64::saturating_add);
    draft.count(input, usage["output_tokens"].as_u64());
}
