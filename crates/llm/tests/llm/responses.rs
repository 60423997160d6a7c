use serde_json::{Value as Json, json};
use tenon_llm::Provider::{Custom, OpenAi};
use tenon_llm::{Request, Stop};
use tenon_scripted::Answer;

use crate::harness::*;

/// A streamed response whose items arrive whole.
fn items(items: &[Json], response: Json) -> Answer {
    let done = items.iter().map(|item| json!({"type": "response.output_item.done", "item": item}));
    let events = [json!({"type": "response.created"})].into_iter().chain(done);
    Answer::events(events.chain([json!({"type": "response.completed", "response": response})]))
}

fn paths(rig: &TestEndpoint) -> Vec<String> {
    rig.server.received().into_iter().map(|request| request.path).collect()
}

#[tokio::test]
async fn text_streams_with_nothing_stored_and_the_fixed_messages_cached() {
    let rig = TestEndpoint::new(OpenAi, ["It is 4000 by 3000."; 2].map(Answer::text)).await;
    let mut request = Request { fixed_messages: 1, max_tokens: Some(50), ..question() };
    let reply = rig.ask(&request).await.unwrap();
    assert_eq!((reply.text.as_str(), rig.deltas().len()), ("It is 4000 by 3000.", 3));
    assert_eq!((reply.usage.input_tokens, reply.echo), (Answer::INPUT_TOKENS, None));

    request.messages[1] = tenon_llm::Message::user("Another question");
    rig.ask(&request).await.unwrap();
    let fixed = json!({
        "type": "input_text", "text": "Be brief.", "prompt_cache_breakpoint": {"mode": "explicit"},
    });
    let expected = json!({
        "model": "some-model",
        "stream": true,
        "store": false,
        "include": ["reasoning.encrypted_content"],
        "input": [
            {"role": "system", "content": [fixed]},
            {"role": "user", "content": [{"type": "input_text", "text": QUESTION}]},
        ],
        "prompt_cache_key": rig.sent(1)["prompt_cache_key"].as_str().unwrap(),
        "max_output_tokens": 50,
    });
    assert_eq!((rig.sent(0), paths(&rig)[0].as_str()), (expected, "/v1/responses"));
}

#[tokio::test]
async fn calls_and_their_results_go_round() {
    let both = Answer::calls([("measure", json!({"file": "港口.jpg"})), ("weigh", json!({}))]);
    let rig = TestEndpoint::new(OpenAi, [both, Answer::text("done")]).await;
    let reply = rig.tool_loop("12").await;
    assert_eq!(calls(&reply), [("measure", r#"{"file":"港口.jpg"}"#), ("weigh", "{}")]);
    let sent = rig.sent(1);
    assert_eq!(
        (&sent["tools"][0]["name"], &sent["tools"][0]["strict"]),
        (&json!("measure"), &json!(false))
    );
    let call =
        json!({"type": "function_call", "call_id": "call_1_1", "name": "weigh", "arguments": "{}"});
    let result = json!({"type": "function_call_output", "call_id": "call_1_1", "output": "12"});
    assert_eq!([&sent["input"][3], &sent["input"][5]], [&call, &result]);
}

#[tokio::test]
async fn reasoning_goes_back_with_what_followed_it_if_it_is_encrypted() {
    let call = json!({
        "type": "function_call", "id": "fc_1", "call_id": "a", "name": "weigh", "arguments": "{}",
    });
    for encrypted in [json!("aGlkZGVu"), Json::Null] {
        let reasoning = json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": encrypted});
        let turn = [reasoning, call.clone()];
        let rig = TestEndpoint::new(OpenAi, [items(&turn, json!({})), Answer::text("12")]).await;
        assert_eq!(calls(&rig.tool_loop("12").await), [("weigh", "{}")]);
        let sent = rig.sent(1)["input"].as_array().unwrap().clone();
        match encrypted {
            Json::Null => assert_eq!((sent.len(), sent[2].get("id")), (4, None)),
            _ => assert_eq!(sent[2..4], turn),
        }
    }
}

#[tokio::test]
async fn a_schema_is_strict_unless_that_would_forbid_answers() {
    let rig = TestEndpoint::new(OpenAi, ["{}"; 3].map(Answer::text)).await;
    let optional = |kind| json!({"type": "object", "properties": {"note": {"type": kind}}});
    for schema in
        [optional(json!(["string", "null"])), optional(json!("string")), json!({"type": "array"})]
    {
        rig.ask(&Request { schema: Some(schema), ..question() }).await.unwrap();
    }
    let [strict, loose] = [0, 1].map(|number| rig.sent(number)["text"]["format"].clone());
    assert_eq!([&strict["strict"], &loose["strict"]], [true, false]);
    assert_eq!(strict["schema"]["required"], json!(["note"]));
    assert_eq!(strict["schema"]["additionalProperties"], false);
    assert_eq!(loose["schema"], optional(json!("string")));
    assert_eq!(rig.sent(2).get("text"), None);
}

#[tokio::test]
async fn the_reason_for_stopping_is_read_streamed_or_not() {
    let whole = json!({
        "object": "response",
        "error": null,
        "output": [{"type": "message", "content": [{"type": "output_text", "text": "It is"}]}],
        "incomplete_details": {"reason": "max_output_tokens"},
    });
    let too_long =
        json!({"code": "context_length_exceeded", "message": "Over the context window."});
    let script = [
        Answer::status(200, whole.to_string()),
        items(&[], json!({"incomplete_details": {"reason": "content_filter"}})),
        Answer::events([json!({"type": "response.failed", "response": {"error": too_long}})]),
    ];
    let rig = TestEndpoint::new(OpenAi, script).await;
    let reply = rig.ask(&question()).await.unwrap();
    assert_eq!((reply.text.as_str(), reply.stop), ("It is", Stop::Length));
    for code in ["model.declined", "model.too_long"] {
        assert_eq!(rig.ask(&question()).await.unwrap_err().code(), code);
    }
}

#[tokio::test]
async fn a_server_gets_the_one_of_the_two_apis_that_it_takes() {
    let (chat, responses) = ("/v1/chat/completions", "/v1/responses");
    let azure = refusal(400, "Function tools are not supported here. Use /v1/responses instead.");
    for (provider, refused, expected) in [
        (Custom, azure, [chat, responses, responses]),
        (OpenAi, Answer::status(404, "no such page"), [responses, chat, chat]),
    ] {
        let rig = TestEndpoint::new(
            provider,
            [refused, Answer::call("weigh", json!({})), Answer::text("12")],
        )
        .await;
        assert_eq!(calls(&rig.tool_loop("12").await), [("weigh", "{}")]);
        assert_eq!(paths(&rig), expected);
    }
}
