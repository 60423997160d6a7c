use std::time::{Duration, SystemTime};

use serde_json::json;
use tenon_llm::Provider::{self, Custom};
use tenon_llm::{Endpoint, Model};
use tenon_scripted::{Answer, Scripted};
use tokio::net::TcpSocket;

use crate::harness::*;

#[tokio::test]
async fn a_key_that_the_server_echoes_stays_hidden() {
    let escaped = format!(r#"{{"error": {{"message": "bad key {}"}}}}"#, KEY.replace('/', "\\/"));
    let at_the_cut = format!("{} {KEY}", "x".repeat(390));
    for provider in Provider::ALL {
        for answer in [
            refusal(401, &format!("Incorrect API key {KEY} for {QUESTION}")),
            Answer::status(401, &escaped),
            Answer::status(403, &at_the_cut),
            Answer::events([json!({"error": {"code": 401, "message": KEY}})]),
        ] {
            let rig = TestEndpoint::new(provider, [answer]).await;
            let error = rig.ask(&with_schema()).await.unwrap_err();
            assert_eq!(error.code(), "model.unauthorized");
            assert!(error.to_string().contains("[key]"), "{error}");
            let everything = format!("{error} {error:?} {:?} {}", rig.endpoint, log());
            assert!(!everything.contains(&KEY[..8]), "{everything}");
            assert!(!log().contains(QUESTION));
        }
    }
}

#[tokio::test]
async fn the_span_has_counts_and_no_text() {
    let rig = TestEndpoint::new(Custom, [Answer::text("a lighthouse")]).await;
    rig.ask(&question()).await.unwrap();
    let log = log();
    assert!(log.contains(r#"model_call{provider="custom" model="some-model"}"#), "{log}");
    assert!(log.contains("input_tokens: 100"), "{log}");
    assert!([KEY, "harbour", "lighthouse"].iter().all(|text| !log.contains(text)), "{log}");
}

#[tokio::test]
async fn a_dead_endpoint_is_unreachable() {
    // Bound but not listening, so that nothing else can have the port.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap();
    let endpoint = Endpoint::new(config(Custom, &format!("http://{address}/v1?t=hush"))).unwrap();
    let error = endpoint.complete(&question(), &|_| {}).await.unwrap_err();
    assert_eq!(error.code(), "model.unreachable");
    assert!(error.to_string().starts_with(&format!("{address} can't be reached")), "{error}");
    assert!(!error.to_string().contains("hush"));
}

#[tokio::test]
async fn what_will_not_pass_is_named_and_not_retried() {
    let page = "\n<!DOCTYPE html>\n<html><body>Sign in</body></html>";
    let no_credit = json!({"error": {"message": "No credit.", "code": "insufficient_quota"}});
    let invalid = json!({"error": {"type": "invalid_request_error", "message": "Bad turn."}});
    for (answer, code, detail) in [
        (Answer::chunks("text/html", [page]), "model.garbled", "a web page"),
        (Answer::status(404, page), "model.garbled", "HTTP 404"),
        (Answer::status(200, "It works"), "model.garbled", "It works"),
        (Answer::status(200, r#"{"status": "ok"}"#), "model.garbled", "no reply"),
        (Answer::chunks("text/event-stream", ["data: oops\n\n"]), "model.garbled", "damaged"),
        (refusal(404, "No such model."), "model.rejected", "No such model."),
        (refusal(400, "a\n\u{1b}[2Jb"), "model.rejected", "a [2Jb"),
        (refusal(402, "Insufficient Balance"), "model.rejected", "Balance"),
        (Answer::status(429, no_credit.to_string()), "model.rejected", "No credit."),
        (Answer::events([says("a"), invalid]), "model.rejected", "Bad turn."),
        (refusal(400, "The maximum context length is 8192."), "model.too_long", "8192"),
        (Answer::events([says("a"), finish("content_filter")]), "model.declined", "filter"),
    ] {
        let rig = TestEndpoint::new(Custom, [answer]).await;
        let error = rig.ask(&question()).await.unwrap_err();
        assert_eq!(error.code(), code, "{error}");
        assert!(error.to_string().contains(detail), "{error}");
        assert_eq!(rig.server.requests().len(), 1, "{error}");
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Scripted::start([Answer::text("hi")]).await;
    let moved = Answer::status(307, "").header("location", &elsewhere.base_url());
    let error = TestEndpoint::new(Custom, [moved]).await.ask(&question()).await.unwrap_err();
    assert_eq!(error.code(), "model.garbled");
    assert_eq!(elsewhere.unanswered(), 1);
}

#[tokio::test]
async fn a_busy_server_gets_three_attempts() {
    let script = [Answer::status(502, "<html>"), refusal(429, "slow"), Answer::text("hi")];
    let rig = TestEndpoint::new(Custom, script).await;
    assert_eq!(rig.ask(&question()).await.unwrap().usage.calls, 1);
    assert_eq!(rig.deltas().len(), 1);

    let rig =
        TestEndpoint::new(Custom, vec![refusal(503, "down").header("retry-after", "0"); 4]).await;
    assert_eq!(rig.ask(&question()).await.unwrap_err().code(), "model.busy");
    assert_eq!(rig.server.unanswered(), 1);
}

#[tokio::test]
async fn retry_after_is_obeyed_up_to_a_cap() {
    let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
    for (header, wait) in [("7", "wait=7s"), ("3600", "wait=30s"), (&tomorrow, "wait=30s")] {
        let rig =
            TestEndpoint::new(Custom, [refusal(429, "slow").header("retry-after", header)]).await;
        assert!(rig.log_at_first_retry().await.contains(wait), "{}", log());
    }
}

#[tokio::test]
async fn a_wait_past_the_timeout_is_not_begun() {
    let rig = TestEndpoint::new(Custom, [refusal(429, "slow").header("retry-after", "25")]).await;
    let rig = rig.with(Custom, |config| config.timeout = Duration::from_secs(20));
    assert_eq!(rig.ask(&question()).await.unwrap_err().code(), "model.busy");
}
