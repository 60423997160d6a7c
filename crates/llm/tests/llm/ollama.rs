use serde_json::{Value as Json, json};
use tenon_llm::Provider::Ollama;
use tenon_llm::{Message, Request, Stop, Usage};
use tenon_scripted::Answer;

use crate::harness::*;

/// JSON lines, a byte at a time.
fn lines(lines: &[Json]) -> Answer {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    Answer::chunks("application/x-ndjson", text.bytes().map(|byte| [byte]))
}

fn piece(message: Json) -> Json {
    json!({"message": message, "done": false})
}

fn done(reason: &str) -> Json {
    json!({"done": true, "done_reason": reason, "prompt_eval_count": 30, "eval_count": 4})
}

#[tokio::test]
async fn text_streams_from_the_native_api() {
    let pieces = [json!({"content": ""}), json!({"content": "很"}), json!({"content": "大"})];
    let rig =
        TestEndpoint::new(Ollama, [lines(&[&pieces.map(piece)[..], &[done("length")]].concat())])
            .await;
    let reply = rig.ask(&Request { max_tokens: Some(4), ..with_schema() }).await.unwrap();
    assert_eq!((reply.text.as_str(), reply.stop), ("很大", Stop::Length));
    assert_eq!(reply.usage, Usage { calls: 1, input_tokens: 30, output_tokens: 4 });

    let sent = &rig.server.received()[0];
    assert_eq!(sent.path, "/api/chat");
    assert_eq!(sent.body["format"], size_schema());
    assert_eq!(sent.body["options"], json!({"num_ctx": 8192, "num_predict": 4}));
}

#[tokio::test]
async fn a_long_prompt_gets_room_or_an_error_and_is_never_cut() {
    let too_long =
        Answer::status(400, r#"{"error": "the input length exceeds the context length"}"#);
    let rig = TestEndpoint::new(Ollama, [lines(&[done("stop")]), too_long]).await;
    let of = |chars| Request { messages: vec![Message::user("字".repeat(chars))], ..question() };
    rig.ask(&of(20_000)).await.unwrap();
    assert_eq!(rig.ask(&of(200_000)).await.unwrap_err().code(), "model.too_long");
    assert_eq!(rig.sent(0)["options"]["num_ctx"], 32_768);
    assert_eq!(rig.sent(1)["options"]["num_ctx"], 131_072);
    assert_eq!([&rig.sent(1)["truncate"], &rig.sent(1)["shift"]], [&json!(false); 2]);
}

#[tokio::test]
async fn calls_have_objects_for_arguments_and_no_ids() {
    let function = json!({"name": "measure", "arguments": {"width": 1}});
    let call = piece(json!({"content": "", "tool_calls": [{"function": function}]}));
    let script = [lines(&[call.clone(), call, done("stop")]), lines(&[done("stop")])];
    let rig = TestEndpoint::new(Ollama, script).await;
    let reply = rig.tool_loop("12").await;
    assert_eq!(calls(&reply), [("measure", r#"{"width":1}"#); 2]);
    assert_ne!(reply.calls[0].id, reply.calls[1].id);

    let sent = rig.sent(1);
    assert_eq!(sent["tools"][1]["function"]["name"], "weigh");
    assert_eq!(sent["messages"][2]["tool_calls"][1]["function"], function);
    assert_eq!(sent["messages"][3]["tool_name"], "measure");
}

#[tokio::test]
async fn a_crash_or_a_cut_midway_starts_over() {
    let half = piece(json!({"content": "half"}));
    let script = [
        lines(&[half.clone(), json!({"error": "the runner has stopped"})]),
        Answer::chunks("application/x-ndjson", [format!("{half}\n{{\"mess")]),
        lines(&[piece(json!({"content": "whole"})), done("stop")]),
    ];
    let rig = TestEndpoint::new(Ollama, script).await;
    assert_eq!(rig.ask(&question()).await.unwrap().text, "whole");
    assert_eq!(rig.shown(), "whole");
}

#[tokio::test]
async fn a_model_without_tools_calls_them_in_text() {
    let says = |text: &str| lines(&[piece(json!({"content": text})), done("stop")]);
    let script = [
        Answer::status(400, r#"{"error": "library/some-model does not support tools"}"#),
        says("```json\n{\"tool\": \"measure\", \"arguments\": {\"width\": 1}}\n```"),
        says("It is 12."),
        says("12"),
    ];
    let rig = TestEndpoint::new(Ollama, script).await;
    assert_eq!(calls(&rig.tool_loop("12").await), [("measure", r#"{"width":1}"#)]);

    let sent = rig.sent(2);
    assert_eq!((sent.get("tools"), rig.server.requests().len()), (None, 3));
    assert!(sent["messages"][0]["content"].as_str().unwrap().contains("- weigh: Looks at a file."));
    assert_eq!(sent["messages"][2]["content"], r#"{"tool":"measure","arguments":{"width":1}}"#);
    assert_eq!(sent["messages"][3], json!({"role": "user", "content": "Result of measure: 12"}));

    rig.ask(&Request { grammar: Some("root ::= [0-9]+".into()), ..with_tools() }).await.unwrap();
    assert_eq!(rig.sent(3)["messages"][0]["content"], "Be brief.");
}

/// As Ollama 0.24 answers when SmolLM3 leaves out the `<tool_call>` tags.
#[tokio::test]
async fn a_call_that_arrives_as_text_counts_only_where_one_is_required() {
    let says = |text: &str| lines(&[piece(json!({"content": text})), done("stop")]);
    let call = "Let's use the tool:\n\n{\"name\": \"measure\", \"arguments\": {\"width\": 1}}";
    let unknown = r#"{"name": "erase", "arguments": {}}"#;
    let rig = TestEndpoint::new(Ollama, [says(call), says(call), says(unknown)]).await;
    assert_eq!(calls(&rig.ask(&must_call()).await.unwrap()), [("measure", r#"{"width":1}"#)]);

    for (request, text) in [(with_tools(), call), (must_call(), unknown)] {
        let reply = rig.ask(&request).await.unwrap();
        assert_eq!((reply.text.as_str(), reply.calls.len()), (text, 0));
    }
}
