//! What is found out about a model, and remembered.

use serde_json::json;
use tempfile::TempDir;
use tenon_llm::Provider::{Custom, OpenAi};
use tenon_llm::{Endpoint, EndpointConfig, Model, Request, Stop};
use tenon_scripted::{Answer, Scripted};

use crate::harness::*;

/// As each new process makes it.
fn endpoint(server: &Scripted, folder: &TempDir, model: &str) -> Endpoint {
    let config = EndpointConfig { model: model.into(), ..config(Custom, &server.base_url()) };
    Endpoint::new(config).unwrap().remembering_in(folder.path())
}

#[tokio::test]
async fn a_refused_feature_stays_out_for_that_model_until_it_is_checked_again() {
    let script = [refusal(400, "unknown field")].into_iter().chain(["{}"; 5].map(Answer::text));
    let (server, folder) = (Scripted::start(script).await, TempDir::new().unwrap());
    for model in ["oak", "oak", "elm"] {
        endpoint(&server, &folder, model).complete(&with_schema(), &drop).await.unwrap();
    }
    endpoint(&server, &folder, "oak").check().await.unwrap();
    endpoint(&server, &folder, "oak").complete(&with_schema(), &drop).await.unwrap();
    let has_format = server.requests().into_iter().map(|it| it["response_format"].is_object());
    assert_eq!(Vec::from_iter(has_format), [true, false, false, true, false, true]);
}

#[tokio::test]
async fn a_feature_is_not_blamed_if_leaving_it_out_does_not_help() {
    let rig =
        TestEndpoint::new(Custom, [refusal(400, "no"), refusal(400, "no"), Answer::text("{}")])
            .await;
    rig.ask(&with_schema()).await.unwrap_err();
    rig.ask(&with_schema()).await.unwrap();
    assert!(rig.sent(2)["response_format"].is_object());
}

#[tokio::test]
async fn only_the_feature_that_the_refusal_names_is_left_out() {
    let refused = refusal(400, "prompt_cache_breakpoint is not supported on this model");
    let rig = TestEndpoint::new(OpenAi, [refused, Answer::text("{}")]).await;
    rig.ask(&Request { fixed_messages: 1, ..with_schema() }).await.unwrap();
    let sent = rig.sent(1);
    assert!(sent["text"].is_object() && !sent.to_string().contains("breakpoint"), "{sent}");
}

#[tokio::test]
async fn the_limit_moves_to_the_field_that_the_server_asks_for() {
    let refused = refusal(400, "'max_tokens' is unsupported. Use 'max_completion_tokens' instead.");
    let rig = TestEndpoint::new(Custom, [refused, Answer::text("hi")]).await;
    rig.ask(&Request { max_tokens: Some(50), ..question() }).await.unwrap();
    assert_eq!(rig.sent(1).get("max_tokens"), None);
    assert_eq!(rig.sent(1)["max_completion_tokens"], 50);
}

#[tokio::test]
async fn a_model_that_thinks_gets_room_for_it() {
    let usage = json!({"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 59});
    for thinking in [
        delta(json!({"reasoning_content": "Hm"})),
        says("<think>Hm"),
        json!({"choices": [{"delta": {"content": "It"}}], "usage": usage}),
    ] {
        let cut = Answer::events([thinking, finish("length")]);
        let rig =
            TestEndpoint::new(Custom, [cut, Answer::text("Big."), Answer::text("Big.")]).await;
        let request = Request { max_tokens: Some(50), ..question() };
        let reply = rig.ask(&request).await.unwrap();
        assert_eq!(
            (rig.shown().as_str(), reply.stop, reply.usage.calls),
            ("Big.", Stop::Finished, 2)
        );
        rig.ask(&request).await.unwrap();
        assert_eq!([0, 1, 2].map(|it| rig.sent(it)["max_tokens"].clone()), [50, 16_434, 16_434]);
    }
}

#[tokio::test]
async fn a_context_too_small_for_a_build_fails_the_check_and_is_remembered() {
    for message in [
        "This model's maximum context length is 2048 tokens. However, you requested 3100.",
        "request (3100 tokens) exceeds the available context size (2048 tokens)",
        "prompt is too long: 3100 tokens > 2048 maximum",
    ] {
        let (server, folder) =
            (Scripted::start([refusal(400, message)]).await, TempDir::new().unwrap());
        let error = endpoint(&server, &folder, "oak").check().await.unwrap_err();
        assert_eq!(error.code(), "model.too_long");
        assert!(server.requests()[0].to_string().len() > 10_000);
        assert_eq!(endpoint(&server, &folder, "oak").profile().context_tokens, Some(2048));
    }
}

#[tokio::test]
async fn an_empty_answer_fails_the_check() {
    let rig = TestEndpoint::new(Custom, [Answer::text(" ")]).await;
    assert_eq!(rig.endpoint.check().await.unwrap_err().code(), "model.garbled");
}
