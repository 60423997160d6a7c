use serde_json::{Value as Json, json};

use super::{WireRequest, list, safe_name, text, valid_arguments};
use crate::failure::Failure;
use crate::partial::{PartialReply, Progress};
use crate::{Message, Stop};

const SMALLEST_CONTEXT: usize = 8 << 10;
const LARGEST_CONTEXT: usize = 128 << 10;
const USUAL_ANSWER_TOKENS: u32 = 2048;
/// On the low side, for Chinese and for numbers.
const BYTES_PER_TOKEN: usize = 2;

pub(super) fn body(ask: &WireRequest) -> Json {
    let mut body = json!({
        "model": ask.model,
        "stream": true,
        "think": false,
        // Fails on a prompt that is too long, instead of silently truncating it.
        "truncate": false,
        "shift": false,
        "messages": ask.request.messages.iter().map(message).collect::<Json>(),
    });
    if !ask.request.tools.is_empty() {
        body["tools"] = ask.functions();
    }
    let answer_tokens = ask.request.max_tokens.unwrap_or(USUAL_ANSWER_TOKENS) as usize;
    let tokens = body.to_string().len() / BYTES_PER_TOKEN + answer_tokens;
    // In big steps, because each new size loads the model again.
    let context = tokens.clamp(SMALLEST_CONTEXT, LARGEST_CONTEXT).next_power_of_two();
    body["options"] = json!({"num_ctx": context});
    if let Some(limit) = ask.max_tokens {
        body["options"]["num_predict"] = limit.into();
    }
    if let Some(schema) = ask.schema {
        body["format"] = ask.fitted(schema);
    }
    body
}

fn message(message: &Message) -> Json {
    match message {
        Message::System { text } => json!({"role": "system", "content": text}),
        Message::User { text } => json!({"role": "user", "content": text}),
        Message::Assistant { text, calls, .. } => {
            let calls = calls.iter().map(|call| {
                let function =
                    json!({"name": safe_name(&call.name), "arguments": valid_arguments(call)});
                json!({"id": call.id, "function": function})
            });
            json!({"role": "assistant", "content": text, "tool_calls": calls.collect::<Json>()})
        }
        Message::Tool { call_id, name, text } => json!({
            "role": "tool",
            "tool_call_id": call_id,
            "tool_name": safe_name(name),
            "content": text,
        }),
    }
}

pub(super) fn read(event: &Json, draft: &mut PartialReply) -> Result<(), Failure> {
    // Some models think though they are told not to.
    draft.thought_unseen |= !text(&event["message"]["thinking"]).is_empty();
    draft.add_text(text(&event["message"]["content"]));
    for call in list(&event["message"]["tool_calls"]) {
        let place = draft.add_call(None, text(&call["id"]), text(&call["function"]["name"]))?;
        draft.add_arguments(place, &call["function"]["arguments"]);
    }
    draft.count(event["prompt_eval_count"].as_u64(), event["eval_count"].as_u64());
    if event["done_reason"] == "length" {
        draft.stop = Stop::Length;
    }
    if let Some(done) = event["done"].as_bool() {
        draft.reach(if done { Progress::Closed } else { Progress::Begun });
    }
    Ok(())
}
