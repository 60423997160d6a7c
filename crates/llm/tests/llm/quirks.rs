//! Where OpenAI-compatible providers differ from OpenAI.

use serde_json::{Value as Json, json};
use tenon_llm::Provider::{Custom, DashScope, DeepSeek, Gemini, OpenRouter};
use tenon_llm::{Message, Request, Stop, ToolCall};
use tenon_scripted::Answer;

use crate::harness::*;

fn whole_call(id: &str, name: &str, arguments: &str) -> Json {
    json!({"id": id, "function": {"name": name, "arguments": arguments}})
}

fn reasoned_call() -> Answer {
    Answer::events([
        delta(json!({"content": null, "reasoning_content": "I should "})),
        delta(json!({"content": null, "reasoning_content": "measure."})),
        fragment(whole_call("a", "measure", "{}")),
        finish("tool_calls"),
    ])
}

/// A conversation in which code, not the model, made a call.
fn after_a_call_by_code() -> Request {
    let call = ToolCall { id: "a".into(), name: "measure".into(), arguments: "{}".into() };
    let mut request = with_tools();
    let turn = Message::Assistant { text: String::new(), calls: vec![call.clone()], echo: None };
    request.messages.extend([turn, Message::result_of(&call, "12")]);
    request
}

#[tokio::test]
async fn deepseek_gets_its_reasoning_back() {
    let rig = TestEndpoint::new(DeepSeek, [reasoned_call(), Answer::text("12")]).await;
    assert_eq!(rig.tool_loop("12").await.text, "");
    assert_eq!(rig.sent(1)["messages"][2]["reasoning_content"], "I should measure.");
    assert!(!rig.shown().contains("should"));
}

#[tokio::test]
async fn deepseek_gets_a_blank_where_there_was_no_reasoning() {
    let rig = TestEndpoint::new(DeepSeek, [Answer::text("12")]).await;
    rig.ask(&after_a_call_by_code()).await.unwrap();
    assert_eq!(rig.sent(0)["messages"][2]["reasoning_content"], " ");
}

#[tokio::test]
async fn one_providers_echo_never_reaches_another() {
    let rig = TestEndpoint::new(DeepSeek, [reasoned_call(), Answer::text("12")]).await;
    let mut request = with_tools();
    request.messages.push(rig.ask(&request).await.unwrap().to_message());
    let rig = rig.with(Custom, |_| {});
    rig.ask(&request).await.unwrap();
    assert_eq!(rig.sent(1)["messages"][2]["tool_calls"][0]["id"], "a");
    assert_eq!(rig.sent(1)["messages"][2].get("reasoning_content"), None);
}

#[tokio::test]
async fn deepseek_gets_json_mode_and_the_word_that_it_requires() {
    let rig = TestEndpoint::new(DeepSeek, ["{}", "{}", "[]"].map(Answer::text)).await;
    rig.ask(&with_schema()).await.unwrap();
    assert_eq!(rig.sent(0)["response_format"], json!({"type": "json_object"}));
    assert_eq!(rig.sent(0)["messages"][0]["content"], "Be brief.\n\nAnswer in JSON.");

    let messages = vec![Message::user("As Json, please.")];
    rig.ask(&Request { messages, ..with_schema() }).await.unwrap();
    assert_eq!(rig.sent(1)["messages"][0]["content"], "As Json, please.");

    rig.ask(&Request { schema: Some(json!({"type": "array"})), ..question() }).await.unwrap();
    assert_eq!(rig.sent(2).get("response_format"), None);
}

#[tokio::test]
async fn deepseek_is_never_forced_to_call() {
    let rig = TestEndpoint::new(DeepSeek, [reasoned_call()]).await;
    rig.ask(&must_call()).await.unwrap();
    assert!(rig.sent(0)["tools"].is_array());
    assert_eq!(rig.sent(0).get("tool_choice"), None);
}

#[tokio::test]
async fn dashscope_continues_calls_with_empty_ids() {
    let piece = |index: u32, id, name, arguments| {
        let mut call = whole_call(id, name, arguments);
        call["index"] = index.into();
        fragment(call)
    };
    let answer = Answer::events([
        piece(0, "a", "measure", "{\"wid"),
        piece(1, "b", "weigh", "{"),
        piece(0, "", "", "th\":1"),
        piece(1, "b", "weigh", "}"),
        piece(0, "", "measure", "}"),
        finish("tool_calls"),
    ]);
    let reply = TestEndpoint::new(DashScope, [answer]).await.ask(&with_tools()).await.unwrap();
    assert_eq!(calls(&reply), [("measure", r#"{"width":1}"#), ("weigh", "{}")]);
    assert_eq!([&reply.calls[0].id, &reply.calls[1].id], ["a", "b"]);
}

#[tokio::test]
async fn dashscope_always_streams_and_stops_thinking_only_for_a_constraint() {
    let rig = TestEndpoint::new(DashScope, ["{}"; 3].map(Answer::text)).await;
    for request in [with_schema(), must_call(), question()] {
        rig.ask(&request).await.unwrap();
    }
    let sent = rig.server.requests();
    assert!(sent.iter().all(|body| body["stream"] == true));
    let thinking: Vec<_> = sent.iter().map(|body| body["enable_thinking"].as_bool()).collect();
    assert_eq!(thinking, [Some(false), Some(false), None]);
    assert_eq!(sent[0]["response_format"], json!({"type": "json_object"}));
}

#[tokio::test]
async fn tool_names_travel_in_snake_case() {
    let rig = TestEndpoint::new(DashScope, [Answer::call("image_get_size", json!({}))]).await;
    let mut request = with_tools();
    request.tools[0].name = "image.get-size".into();
    assert_eq!(rig.ask(&request).await.unwrap().calls[0].name, "image.get-size");
    assert_eq!(rig.sent(0)["tools"][0]["function"]["name"], "image_get_size");
}

#[tokio::test]
async fn gemini_calls_have_no_index_and_end_in_stop() {
    for ids in [["a", "b"], ["", ""]] {
        let answer = Answer::events([
            fragment(whole_call(ids[0], "measure", "{\"width\":1}")),
            fragment(whole_call(ids[1], "measure", "{\"width\":2}")),
            finish("stop"),
        ]);
        let reply = TestEndpoint::new(Gemini, [answer]).await.ask(&with_tools()).await.unwrap();
        assert_eq!(calls(&reply), [("measure", r#"{"width":1}"#), ("measure", r#"{"width":2}"#)]);
        assert_ne!(reply.calls[0].id, reply.calls[1].id);
        assert!(reply.calls.iter().all(|call| !call.id.is_empty()));
    }
}

#[tokio::test]
async fn calls_that_all_have_index_zero_stay_apart() {
    let events = [("a", "measure"), ("b", "weigh")].map(|(id, name)| {
        fragment(json!({"index": 0, "id": id, "function": {"name": name, "arguments": "{}"}}))
    });
    let answer = Answer::events(events.into_iter().chain([finish("stop")]));
    let reply = TestEndpoint::new(Custom, [answer]).await.ask(&with_tools()).await.unwrap();
    assert_eq!(calls(&reply), [("measure", "{}"), ("weigh", "{}")]);
}

#[tokio::test]
async fn gemini_gets_its_thought_signature_back() {
    let signature = json!({"google": {"thought_signature": "c2lnbmVk"}});
    let mut signed = whole_call("", "measure", "{}");
    signed["extra_content"] = signature.clone();
    let unsigned = whole_call("", "weigh", "{}");
    let answer = Answer::events([fragment(signed), fragment(unsigned), finish("stop")]);
    let rig = TestEndpoint::new(Gemini, [answer, Answer::text("12"), Answer::text("12")]).await;
    rig.tool_loop("12").await;
    let sent = &rig.sent(1)["messages"][2]["tool_calls"];
    assert_eq!(sent[0]["extra_content"], signature);
    assert_eq!(sent[1].get("extra_content"), None);

    rig.ask(&after_a_call_by_code()).await.unwrap();
    let sent = &rig.sent(2)["messages"][2]["tool_calls"][0]["extra_content"];
    assert_eq!(sent["google"]["thought_signature"], "skip_thought_signature_validator");
}

#[tokio::test]
async fn gemini_gets_schemas_without_references_or_rare_keywords() {
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "additionalProperties": false,
        "properties": {
            "format": {"type": ["integer", "null"], "format": "uint32", "minimum": 0, "enum": [1]},
            "const": {"oneOf": [{"const": "fit"}, {"type": "boolean"}]},
            "step": {"$ref": "#/$defs/Step", "description": "The first."},
        },
        "$defs": {"Step": {"type": "object", "properties": {
            "inner": {"type": "array", "items": {"$ref": "#/$defs/Step"}},
        }}},
    });
    let expected = json!({"type": "object", "properties": {
        "format": {"type": "integer", "nullable": true, "minimum": 0},
        "const": {"anyOf": [{"type": "string", "enum": ["fit"]}, {"type": "boolean"}]},
        "step": {"type": "object", "description": "The first.", "properties": {
            "inner": {"type": "array", "items": {}},
        }},
    }});
    let rig = TestEndpoint::new(Gemini, ["{}"; 2].map(Answer::text)).await;
    let mut request = with_tools();
    request.tools[0].parameters = schema.clone();
    rig.ask(&request).await.unwrap();
    rig.ask(&Request { schema: Some(schema), ..question() }).await.unwrap();
    assert_eq!(rig.sent(0)["tools"][0]["function"]["parameters"], expected);
    assert_eq!(rig.sent(1)["response_format"]["json_schema"]["schema"], expected);
}

#[tokio::test]
async fn gemini_gets_a_reference_in_a_result_as_text() {
    let form = r##"{"inputs": {"$ref": "#/$defs/Box"}}"##;
    let rig =
        TestEndpoint::new(Gemini, [Answer::call("measure", json!({})), Answer::text("ok")]).await;
    rig.tool_loop(form).await;
    assert_eq!(rig.sent(1)["messages"][3]["content"], json!({"result": form}).to_string());
}

#[tokio::test]
async fn gemini_reports_a_wrong_key_as_a_bad_request() {
    let body = json!([{"error": {"code": 400, "message": "API key not valid."}}]);
    let rig = TestEndpoint::new(Gemini, [Answer::status(400, body.to_string())]).await;
    let error = rig.ask(&with_schema()).await.unwrap_err();
    assert_eq!(error.code(), "model.unauthorized");
    assert!(error.to_string().ends_with("key: API key not valid. (HTTP 400 Bad Request)"));
}

#[tokio::test]
async fn empty_arguments_are_an_empty_object() {
    for empty in ["", " ", "null", "\"\""] {
        let answer = Answer::events([fragment(whole_call("a", "weigh", empty)), finish("stop")]);
        let reply = TestEndpoint::new(Custom, [answer]).await.ask(&with_tools()).await.unwrap();
        assert_eq!(calls(&reply), [("weigh", "{}")]);
    }
}

#[tokio::test]
async fn json_cut_by_the_token_limit_is_marked_and_not_sent_back() {
    let cut = Answer::events([fragment(whole_call("a", "measure", "{\"wid")), finish("length")]);
    let rig = TestEndpoint::new(Custom, [cut, Answer::text("sorry")]).await;
    let reply = rig.tool_loop("The arguments were cut off.").await;
    assert_eq!((reply.stop, calls(&reply)), (Stop::Length, vec![("measure", "{\"wid")]));
    assert_eq!(rig.sent(1)["messages"][2]["tool_calls"][0]["function"]["arguments"], "{}");
}

#[tokio::test]
async fn gemini_names_its_filter_after_a_colon() {
    let answer = Answer::events([says("It was the best of"), finish("content_filter: RECITATION")]);
    let error = TestEndpoint::new(Gemini, [answer]).await.ask(&question()).await.unwrap_err();
    assert_eq!(error.code(), "model.declined");
}

#[tokio::test]
async fn a_throttle_is_waited_out_for_as_long_as_its_body_says() {
    let details = json!([{"@type": "QuotaFailure"}, {"@type": "RetryInfo", "retryDelay": "17s"}]);
    let gemini = json!([{"error": {"code": 429, "message": "Quota.", "details": details}}]);
    let dashscope = json!({"error": {
        "code": "insufficient_quota",
        "message": "You exceeded your current quota. See https://docs.example/error-code#token-limit",
    }});
    for (provider, body, wait) in [(Gemini, gemini, "wait=17s"), (DashScope, dashscope, "wait=30s")]
    {
        let rig = TestEndpoint::new(provider, [Answer::status(429, body.to_string())]).await;
        assert!(rig.log_at_first_retry().await.contains(wait), "{}", log());
    }
}

#[tokio::test]
async fn dashscope_says_that_a_refused_key_may_be_of_another_region() {
    let rig = TestEndpoint::new(DashScope, [refusal(401, "Incorrect API key provided.")]).await;
    assert!(rig.ask(&question()).await.unwrap_err().to_string().contains("its own region"));
}

#[tokio::test]
async fn openrouter_gets_its_reasoning_details_back_whole() {
    let detail = |fields: Json| delta(json!({"reasoning_details": [fields]}));
    let sealed = json!({"type": "reasoning.encrypted", "index": 0, "data": "aGlkZGVu"});
    let answer = Answer::events([
        detail(json!({"type": "reasoning.text", "index": 0, "text": "I should ", "signature": ""})),
        detail(json!({"type": "reasoning.text", "index": 0, "text": "measure."})),
        detail(json!({"type": "reasoning.text", "index": 0, "signature": "c2lnbmVk"})),
        detail(sealed.clone()),
        fragment(whole_call("a", "measure", "{}")),
        finish("tool_calls"),
    ]);
    let rig = TestEndpoint::new(OpenRouter, [answer, Answer::text("12")]).await;
    rig.tool_loop("12").await;
    let whole = json!({
        "type": "reasoning.text", "index": 0, "text": "I should measure.", "signature": "c2lnbmVk",
    });
    assert_eq!(rig.sent(1)["messages"][2]["reasoning_details"], json!([whole, sealed]));
}

#[tokio::test]
async fn openrouter_gets_a_cache_mark_and_its_errors_show_their_cause() {
    let raw = json!({"error": {"message": "The region is closed."}}).to_string();
    let body = json!({"error": {"message": "Provider returned error", "metadata": {"raw": raw}}});
    let rig = TestEndpoint::new(OpenRouter, [Answer::status(402, body.to_string())]).await;
    let error = rig.ask(&Request { fixed_messages: 1, ..question() }).await.unwrap_err();
    assert!(
        error.to_string().contains("Provider returned error: The region is closed."),
        "{error}"
    );
    let marked =
        json!([{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}]);
    assert_eq!(rig.sent(0)["messages"][0]["content"], marked);
}

#[tokio::test]
async fn lm_studio_at_a_wrong_path_is_not_taken_for_busy() {
    let body = json!({"error": "Unexpected endpoint or method. (POST /chat/completions)"});
    let rig = TestEndpoint::new(Custom, [Answer::status(200, body.to_string())]).await;
    let error = rig.ask(&question()).await.unwrap_err();
    assert_eq!((error.code(), rig.server.requests().len()), ("model.garbled", 1));
    assert!(error.hint().en.contains("/v1"));
}
