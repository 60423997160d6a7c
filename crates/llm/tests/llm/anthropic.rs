use serde_json::{Value as Json, json};
use tenon_llm::Provider::Anthropic;
use tenon_llm::{Message, Request, Stop, Usage};
use tenon_scripted::Answer;

use crate::harness::*;

/// A streamed message. Each block is its opening and its deltas.
fn message(blocks: &[(Json, Vec<Json>)], reason: &str) -> Vec<Json> {
    let usage = json!({"input_tokens": 5, "cache_read_input_tokens": 20, "output_tokens": 1});
    let mut events = vec![
        json!({"type": "message_start", "message": {"usage": usage}}),
        json!({"type": "ping"}),
    ];
    for (index, (block, deltas)) in blocks.iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        for delta in deltas {
            events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        }
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let (delta, usage) = (json!({"stop_reason": reason}), json!({"output_tokens": 9}));
    events.push(json!({"type": "message_delta", "delta": delta, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    events
}

fn text_block(text: &str) -> (Json, Vec<Json>) {
    let deltas = text.split_inclusive(' ').map(|text| json!({"type": "text_delta", "text": text}));
    (json!({"type": "text", "text": ""}), deltas.collect())
}

fn call_block(id: &str, name: &str, pieces: &[&str]) -> (Json, Vec<Json>) {
    let deltas =
        pieces.iter().map(|json| json!({"type": "input_json_delta", "partial_json": json}));
    (json!({"type": "tool_use", "id": id, "name": name, "input": {}}), deltas.collect())
}

fn text(text: &str) -> Answer {
    Answer::events(message(&[text_block(text)], "end_turn"))
}

#[tokio::test]
async fn text_streams_and_the_fixed_messages_are_cached() {
    let rig = TestEndpoint::new(Anthropic, [text("Quite big.")]).await;
    let mut request = Request { fixed_messages: 1, ..question() };
    request.messages.extend([Message::assistant(" "), Message::user("Well?")]);
    let reply = rig.ask(&request).await.unwrap();
    assert_eq!((reply.text.as_str(), rig.deltas().len()), ("Quite big.", 2));
    assert_eq!(reply.usage, Usage { calls: 1, input_tokens: 25, output_tokens: 9 });

    let sent = &rig.server.received()[0];
    assert_eq!(sent.headers["x-api-key"], KEY);
    assert_eq!(sent.headers["anthropic-version"], "2023-06-01");
    let expected = json!({
        "model": "some-model",
        "stream": true,
        "max_tokens": 32_000,
        "system": [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": [
            {"type": "text", "text": QUESTION},
            {"type": "text", "text": "Well?"},
        ]}],
    });
    assert_eq!(sent.body, expected);
}

#[tokio::test]
async fn thinking_blocks_survive_a_tool_turn() {
    let thinking = vec![
        json!({"type": "thinking_delta", "thinking": "I should "}),
        json!({"type": "thinking_delta", "thinking": "measure."}),
        json!({"type": "signature_delta", "signature": "c2lnbmVk"}),
    ];
    let blocks = [
        (json!({"type": "thinking", "thinking": ""}), thinking),
        text_block("Looking."),
        (json!({"type": "redacted_thinking", "data": "aGlkZGVu"}), vec![]),
        call_block("a", "measure", &["", "{\"width\"", ": 1}"]),
        call_block("b", "weigh", &[""]),
    ];
    let rig =
        TestEndpoint::new(Anthropic, [Answer::events(message(&blocks, "tool_use")), text("ok")])
            .await;
    let reply = rig.tool_loop("12").await;
    assert_eq!(reply.text, "Looking.");
    assert_eq!(calls(&reply), [("measure", "{\"width\": 1}"), ("weigh", "{}")]);

    let expected = json!([
        {"role": "user", "content": [{"type": "text", "text": QUESTION}]},
        {"role": "assistant", "content": [
            {"type": "thinking", "thinking": "I should measure.", "signature": "c2lnbmVk"},
            {"type": "text", "text": "Looking."},
            {"type": "redacted_thinking", "data": "aGlkZGVu"},
            {"type": "tool_use", "id": "a", "name": "measure", "input": {"width": 1}},
            {"type": "tool_use", "id": "b", "name": "weigh", "input": {}},
        ]},
        {"role": "user", "content": [
            {"type": "tool_result", "tool_use_id": "a", "content": "12"},
            {"type": "tool_result", "tool_use_id": "b", "content": "12"},
        ]},
    ]);
    assert_eq!(rig.sent(1)["messages"], expected);
}

#[tokio::test]
async fn a_schema_is_closed_unless_that_would_forbid_answers() {
    let rig = TestEndpoint::new(Anthropic, ["{}"; 3].map(text)).await;
    let holding = |value| json!({"type": "object", "properties": {"value": value}});
    for value in [json!({"type": "integer", "minimum": 0}), json!({"type": "object"}), json!(true)]
    {
        rig.ask(&Request { schema: Some(holding(value)), ..must_call() }).await.unwrap();
    }
    let mut closed = holding(json!({"type": "integer"}));
    closed["additionalProperties"] = false.into();
    let format = json!({"type": "json_schema", "schema": closed});
    assert_eq!(rig.sent(0)["output_config"]["format"], format);
    assert_eq!(rig.sent(0)["tool_choice"], json!({"type": "any"}));
    assert_eq!(rig.sent(0)["tools"][0]["input_schema"], size_schema());
    assert_eq!([rig.sent(1).get("output_config"), rig.sent(2).get("output_config")], [None, None]);
}

#[tokio::test]
async fn an_overload_midway_starts_over() {
    let mut events = message(&[text_block("half")], "end_turn");
    events.truncate(4);
    events.push(json!({"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}));
    let rig = TestEndpoint::new(Anthropic, [Answer::events(events), text("whole")]).await;
    assert_eq!(rig.ask(&question()).await.unwrap().text, "whole");
    assert_eq!(rig.shown(), "whole");
}

#[tokio::test]
async fn the_reason_for_stopping_is_read_streamed_or_not() {
    let whole = json!({
        "type": "message",
        "content": [{"type": "text", "text": "{\"wid"}],
        "stop_reason": "max_tokens",
    });
    let script = [Answer::status(200, whole.to_string()), Answer::events(message(&[], "refusal"))];
    let rig = TestEndpoint::new(Anthropic, script).await;
    let reply = rig.ask(&question()).await.unwrap();
    assert_eq!((reply.text.as_str(), reply.stop), ("{\"wid", Stop::Length));
    assert_eq!(rig.ask(&question()).await.unwrap_err().code(), "model.declined");
}

#[tokio::test]
async fn thinking_is_left_out_once_what_came_before_it_has_changed() {
    let thinking = json!({"type": "thinking", "thinking": "Hm.", "signature": "c2lnbmVk"});
    let thought = Answer::events(message(&[(thinking, vec![]), text_block("Big.")], "end_turn"));
    let rig = TestEndpoint::new(Anthropic, [thought, text("ok"), text("ok")]).await;
    let mut request = question();
    let reply = rig.ask(&request).await.unwrap();
    request.messages.extend([reply.to_message(), Message::user("How big?")]);
    rig.ask(&request).await.unwrap();
    request.messages[1] = Message::user("How big…");
    rig.ask(&request).await.unwrap();
    let first_block = |number| rig.sent(number)["messages"][1]["content"][0]["type"].clone();
    assert_eq!([first_block(1), first_block(2)], ["thinking", "text"]);
}

#[tokio::test]
async fn a_model_that_writes_less_gets_its_own_limit() {
    let refused = "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens";
    let rig = TestEndpoint::new(Anthropic, [refusal(400, refused), text("a"), text("b")]).await;
    for _ in 0..2 {
        rig.ask(&question()).await.unwrap();
    }
    assert_eq!(
        [0, 1, 2].map(|number| rig.sent(number)["max_tokens"].clone()),
        [32_000, 8192, 8192]
    );
}
