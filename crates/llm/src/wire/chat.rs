use serde_json::{Value as Json, json};

use super::{WireRequest, list, safe_name, text, valid_arguments};
use crate::capabilities::Feature;
use crate::failure::Failure;
use crate::partial::{PartialReply, Progress, ProviderState};
use crate::{Message, Stop, ToolCall};

/// JSON mode is refused unless the prompt has the word.
const ASK_FOR_JSON: &str = "Answer in JSON.";

pub(super) fn body(ask: &WireRequest) -> Json {
    let messages = ask.request.messages.iter().enumerate();
    let mut messages: Vec<Json> = messages.map(|(place, it)| message(ask, place, it)).collect();
    let mut body =
        json!({"model": ask.model, "stream": true, "stream_options": {"include_usage": true}});
    if let Some(limit) = ask.max_tokens {
        let is_usual = ask.known.has(Feature::MaxTokensField);
        body[if is_usual { "max_tokens" } else { "max_completion_tokens" }] = limit.into();
    }
    if !ask.request.tools.is_empty() {
        body["tools"] = ask.functions();
    }
    if ask.must_call {
        body["tool_choice"] = "required".into();
    }
    match ask.schema {
        Some(schema) if ask.facts.has_json_schema => {
            let format = json!({"name": "answer", "schema": ask.fitted(schema)});
            body["response_format"] = json!({"type": "json_schema", "json_schema": format});
        }
        Some(_) => {
            body["response_format"] = json!({"type": "json_object"});
            mention_json(&mut messages);
        }
        None => {}
    }
    let is_constrained = ask.schema.is_some() || ask.must_call;
    if let Some(switch) = ask.facts.thinking_switch.filter(|_| is_constrained) {
        body[switch] = false.into();
    }
    // OpenAI's own chat completions know no such mark.
    if let Some(place) = ask.cache_mark().filter(|_| ask.wire == ask.facts.wire) {
        let content = &mut messages[place]["content"];
        *content =
            json!([{"type": "text", "text": content, "cache_control": {"type": "ephemeral"}}]);
    }
    body["messages"] = messages.into();
    body
}

fn mention_json(messages: &mut [Json]) {
    let prompts = || messages.iter().filter(|m| m["role"] == "system" || m["role"] == "user");
    if !prompts().any(|message| text(&message["content"]).to_lowercase().contains("json"))
        && let Some(first) = messages.first_mut()
    {
        first["content"] = format!("{}\n\n{ASK_FOR_JSON}", text(&first["content"])).into();
    }
}

fn message(ask: &WireRequest, place: usize, message: &Message) -> Json {
    match message {
        Message::System { text } => json!({"role": "system", "content": text}),
        Message::User { text } => json!({"role": "user", "content": text}),
        Message::Assistant { text, calls, echo } => {
            assistant(ask, text, calls, &ask.echo(place, echo.as_ref()))
        }
        Message::Tool { call_id, text, .. } => {
            // Inside a string, a `$ref` is only text.
            let quoted = ask.facts.plain_schemas && text.contains("$ref");
            let content = if quoted { json!({"result": text}).to_string() } else { text.clone() };
            json!({"role": "tool", "tool_call_id": call_id, "content": content})
        }
    }
}

fn assistant(ask: &WireRequest, text: &str, calls: &[ToolCall], echo: &ProviderState) -> Json {
    let mut turn = json!({"role": "assistant", "content": text});
    let reasoning = Some(echo.reasoning.as_str()).filter(|reasoning| !reasoning.is_empty());
    if let Some(reasoning) = reasoning.or(ask.facts.blank_reasoning) {
        turn["reasoning_content"] = reasoning.into();
    }
    if !echo.details.is_empty() {
        turn["reasoning_details"] = echo.details.clone().into();
    }
    if calls.is_empty() {
        return turn;
    }
    if text.is_empty() {
        turn["content"] = Json::Null;
    }
    let calls = calls.iter().map(|call| {
        let mut sent = json!({"id": call.id, "type": "function", "function": {
            "name": safe_name(&call.name),
            "arguments": valid_arguments(call).to_string(),
        }});
        if let Some(signature) = echo.signatures.get(&call.id) {
            sent["extra_content"] = signature.clone();
        } else if let Some(blank) = ask.facts.blank_signature.filter(|_| echo.signatures.is_empty())
        {
            sent["extra_content"] = json!({"google": {"thought_signature": blank}});
        }
        sent
    });
    turn["tool_calls"] = calls.collect();
    turn
}

pub(super) fn read(event: &Json, draft: &mut PartialReply) -> Result<(), Failure> {
    let usage = &event["usage"];
    draft.count(usage["prompt_tokens"].as_u64(), usage["completion_tokens"].as_u64());
    // Gemini counts its thinking only in the total.
    let counted = u64::from(draft.usage.input_tokens) + u64::from(draft.usage.output_tokens);
    draft.thought_unseen |= usage["total_tokens"].as_u64() > Some(counted)
        || usage["completion_tokens_details"]["reasoning_tokens"].as_u64() > Some(0);
    if event["choices"].is_array() {
        draft.reach(Progress::Begun);
    }

    let choice = &event["choices"][0];
    let is_whole = choice["message"].is_object() && !choice["delta"].is_object();
    let said = &choice[if is_whole { "message" } else { "delta" }];
    draft.echo.reasoning.push_str(text(&said["reasoning_content"]));
    draft.thought_unseen |= !text(&said["reasoning"]).is_empty();
    for fragment in list(&said["reasoning_details"]) {
        add_detail(fragment, &mut draft.echo.details);
    }
    draft.add_text(text(&said["content"]));
    draft.add_text(text(&said["refusal"]));
    for part in list(&said["content"]) {
        draft.add_text(text(&part["text"]));
    }
    for fragment in list(&said["tool_calls"]) {
        read_call(fragment, draft)?;
    }

    // Gemini adds the cause after a colon.
    let reason = text(&choice["finish_reason"]);
    match reason.split_once(':').map_or(reason, |(reason, _)| reason) {
        "" if !is_whole => return Ok(()),
        "length" => draft.stop = Stop::Length,
        "content_filter" | "sensitive" => return Err(Failure::filtered()),
        "error" | "function_call_filter" | "insufficient_system_resource" => {
            return Err(Failure::broke_off());
        }
        _ => {}
    }
    draft.reach(Progress::Whole);
    Ok(())
}

/// A detail's text comes in fragments and its signature last, but it is valid only whole.
fn add_detail(fragment: &Json, details: &mut Vec<Json>) {
    let Json::Object(fields) = fragment else { return };
    let continued = details.last_mut().filter(|last| {
        fragment["type"] != "reasoning.encrypted"
            && (&last["type"], &last["index"]) == (&fragment["type"], &fragment["index"])
    });
    let Some(detail) = continued else { return details.push(fragment.clone()) };
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_null() && *value != "") {
        match &mut detail[name] {
            Json::String(so_far) if name == "text" || name == "summary" => *so_far += text(value),
            field => *field = value.clone(),
        }
    }
}

/// Some servers number no call, or every call 0; some repeat a call's id, or send an empty one.
fn read_call(fragment: &Json, draft: &mut PartialReply) -> Result<(), Failure> {
    let (index, id) = (fragment["index"].as_u64(), text(&fragment["id"]));
    let name = text(&fragment["function"]["name"]);
    let latest = draft.calls.iter().rposition(|call| index.is_none() || call.index == index);
    let continued = latest.filter(|&place| match (name, id) {
        ("", _) => true,
        (_, "") => index.is_some(),
        _ => draft.calls[place].id == id,
    });
    let place = match continued {
        Some(place) => place,
        None => draft.add_call(index, id, name)?,
    };

    let call = &mut draft.calls[place];
    if call.name.is_empty() {
        call.name = name.into();
    }
    if fragment["extra_content"].is_object() {
        call.signature = Some(fragment["extra_content"].clone());
    }
    draft.add_arguments(place, &fragment["function"]["arguments"]);
    Ok(())
}
