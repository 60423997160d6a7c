use serde_json::json;
use tenon_llm::Provider::Custom;
use tenon_llm::{Reply, Request, Usage};
use tenon_scripted::Answer;

use crate::harness::*;

#[tokio::test]
async fn text_arrives_in_pieces_with_its_usage() {
    let text = "It is 4000 by 3000 pixels, 横向。";
    let rig = TestEndpoint::new(Custom, [Answer::text(text)]).await;
    let reply = rig.ask(&Request { max_tokens: Some(50), ..question() }).await.unwrap();

    let usage = Usage {
        calls: 1,
        input_tokens: Answer::INPUT_TOKENS,
        output_tokens: Answer::OUTPUT_TOKENS,
    };
    assert_eq!(reply, Reply { text: text.into(), usage, ..Reply::default() });
    assert!(rig.deltas().len() > 1);
    assert_eq!(rig.shown(), text);

    let sent = &rig.server.received()[0];
    assert_eq!(sent.path, "/v1/chat/completions");
    assert_eq!(sent.headers["authorization"], format!("Bearer {KEY}"));
    let expected = json!({
        "model": "some-model",
        "stream": true,
        "stream_options": {"include_usage": true},
        "max_tokens": 50,
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": QUESTION},
        ],
    });
    assert_eq!(sent.body, expected);
}

#[tokio::test]
async fn parallel_calls_and_their_results_go_round() {
    let both = Answer::calls([("measure", json!({"file": "港口.jpg"})), ("weigh", json!({}))]);
    let rig = TestEndpoint::new(Custom, [both, Answer::text("done")]).await;
    let reply = rig.tool_loop("12").await;
    assert_eq!(calls(&reply), [("measure", r#"{"file":"港口.jpg"}"#), ("weigh", "{}")]);
    assert_eq!(rig.shown(), r#"{"file":"港口.jpg"}{}done"#);

    assert_eq!(rig.sent(0)["tools"][0]["function"]["parameters"], size_schema());
    let expected = json!([
        {"role": "assistant", "content": null, "tool_calls": [
            {"id": "call_1_0", "type": "function",
             "function": {"name": "measure", "arguments": r#"{"file":"港口.jpg"}"#}},
            {"id": "call_1_1", "type": "function", "function": {"name": "weigh", "arguments": "{}"}},
        ]},
        {"role": "tool", "tool_call_id": "call_1_0", "content": "12"},
        {"role": "tool", "tool_call_id": "call_1_1", "content": "12"},
    ]);
    assert_eq!(json!(rig.sent(1)["messages"].as_array().unwrap()[2..]), expected);
}

#[tokio::test]
async fn a_schema_and_a_forced_call_are_sent() {
    let rig = TestEndpoint::new(Custom, ["{}"; 2].map(Answer::text)).await;
    rig.ask(&with_schema()).await.unwrap();
    rig.ask(&must_call()).await.unwrap();
    let format = json!({"name": "answer", "schema": size_schema()});
    assert_eq!(
        rig.sent(0)["response_format"],
        json!({"type": "json_schema", "json_schema": format})
    );
    assert_eq!(rig.sent(1)["tool_choice"], "required");
}

#[tokio::test]
async fn a_schema_gives_way_to_tools() {
    let rig = TestEndpoint::new(Custom, [Answer::text("{}")]).await;
    rig.ask(&Request { schema: Some(size_schema()), ..with_tools() }).await.unwrap();
    assert_eq!(rig.sent(0).get("response_format"), None);
}

#[tokio::test]
async fn a_refused_constraint_is_dropped_once() {
    for (request, field) in [(with_schema(), "response_format"), (must_call(), "tool_choice")] {
        let rig =
            TestEndpoint::new(Custom, [refusal(400, "unknown field"), Answer::text("{}")]).await;
        assert_eq!(rig.ask(&request).await.unwrap().text, "{}");
        let mut first = rig.sent(0);
        first.as_object_mut().unwrap().remove(field).unwrap();
        assert_eq!(rig.sent(1), first);

        let rig = TestEndpoint::new(Custom, [refusal(400, "no"), refusal(400, "still no")]).await;
        assert!(rig.ask(&request).await.unwrap_err().to_string().contains("still no"));
        assert_eq!(rig.server.requests().len(), 2);
    }
}

#[tokio::test]
async fn an_answer_that_is_not_streamed_is_read() {
    let whole = json!({
        "choices": [{"message": {"content": "Looking.", "tool_calls": [
            {"id": "a", "function": {"name": "measure", "arguments": "{\"width\":1}"}},
            {"id": "b", "function": {"name": "weigh", "arguments": {"width": 2}}},
        ]}}],
        "usage": {"prompt_tokens": 7, "completion_tokens": 3},
    });
    for body in [format!("{whole}"), format!("{whole:#}")] {
        let rig = TestEndpoint::new(Custom, [Answer::status(200, body)]).await;
        let reply = rig.ask(&with_tools()).await.unwrap();
        assert_eq!(reply.text, "Looking.");
        assert_eq!(calls(&reply), [("measure", r#"{"width":1}"#), ("weigh", r#"{"width":2}"#)]);
        assert_eq!(reply.usage, Usage { calls: 1, input_tokens: 7, output_tokens: 3 });
    }
}

#[tokio::test]
async fn an_exhausted_script_says_so() {
    let rig = TestEndpoint::new(Custom, []).await;
    assert!(rig.ask(&question()).await.unwrap_err().to_string().contains("script is exhausted"));
    rig.server.push(Answer::json(json!([1])));
    assert_eq!(rig.server.unanswered(), 1);
    assert_eq!(rig.ask(&question()).await.unwrap().text, "[1]");
    assert_eq!(rig.server.unanswered(), 0);
}
