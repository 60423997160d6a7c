#![allow(clippy::unwrap_used)]

mod guards;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_agent::{Activity, AgentError, Limits, ReAct, Tool, Trace, parse};
use tenon_llm::{Endpoint, EndpointConfig, Provider, ToolChoice, ToolSpec};
use tenon_scripted::{Answer, Scripted};

struct Double;

#[async_trait]
impl Tool for Double {
    fn spec(&self) -> ToolSpec {
        let parameters = json!({ "type": "object", "properties": { "n": { "type": "integer" } } });
        ToolSpec { name: "double".into(), description: "Doubles.".into(), parameters }
    }

    async fn call(&self, arguments: &str, _: &Trace) -> Result<String, String> {
        Ok((parse::<Json>(arguments)?["n"].as_i64().ok_or("n is missing")? * 2).to_string())
    }
}

fn model(server: &Scripted) -> Endpoint {
    Endpoint::new(EndpointConfig {
        provider: Provider::Custom,
        base_url: server.base_url(),
        model: "scripted".into(),
        api_key: None,
        timeout: Duration::from_secs(60),
    })
    .unwrap()
}

fn recorded() -> (Trace, Arc<Mutex<Vec<Activity>>>) {
    let log = Arc::new(Mutex::new(Vec::new()));
    let sink = log.clone();
    (Trace::new(move |activity| sink.lock().unwrap().push(activity)), log)
}

fn last_messages(server: &Scripted, count: usize) -> Vec<String> {
    let request = server.requests().pop().unwrap();
    let messages = request["messages"].as_array().unwrap();
    messages[messages.len() - count..]
        .iter()
        .map(|m| m["content"].as_str().unwrap().into())
        .collect()
}

#[tokio::test]
async fn results_and_errors_of_tools_go_back_to_the_model() {
    let calls = [("double", json!({ "n": 4 })), ("double", json!({})), ("triple", json!({}))];
    let server = Scripted::start([Answer::calls(calls), Answer::text("```json\n8\n```")]).await;
    let (model, (trace, _)) = (model(&server), recorded());
    let agent = ReAct::new(&model, "Count.").tool(&Double);

    assert_eq!(agent.run("4", &trace, |answer| parse::<u32>(answer.text())).await, Ok(8));
    assert_eq!(
        last_messages(&server, 3),
        ["8", "Error: n is missing", "Error: there is no such tool. Your tools are: [double]"]
    );
    assert_eq!((trace.cost().usage.calls, trace.cost().tool_calls), (2, 2));
}

#[tokio::test]
async fn an_answer_that_does_not_fit_goes_back_with_the_reason_a_bounded_number_of_times() {
    let server = Scripted::start((0..5).map(|_| Answer::text("seven"))).await;
    let model = model(&server);
    let refuse = |_: tenon_agent::AgentAnswer| Err::<(), _>("use digits".to_owned());
    let outcome = ReAct::new(&model, "Count.").run("7", &recorded().0, refuse).await;

    assert_eq!(outcome, Err(AgentError::NoFit { reason: "use digits".into() }));
    assert_eq!(server.requests().len(), 1 + Limits::default().repairs);
    assert!(last_messages(&server, 1)[0].contains("use digits"));
}

#[tokio::test]
async fn a_model_that_keeps_calling_tools_is_stopped() {
    let server = Scripted::start((0..9).map(|n| Answer::call("double", json!({ "n": n })))).await;
    let model = model(&server);
    let agent =
        ReAct::new(&model, "Count.").tool(&Double).limits(Limits { steps: 3, ..Limits::default() });
    let outcome = agent.run("1", &recorded().0, |_| Ok(())).await;
    assert_eq!(outcome, Err(AgentError::OutOfSteps { steps: 3 }));
    assert_eq!(server.requests().len(), 3);
}

#[tokio::test]
async fn a_refused_handoff_is_answered_as_a_tool_result() {
    let script = [json!({ "n": "x" }), json!({ "n": 2 })].map(|it| Answer::call("double", it));
    let server = Scripted::start(script).await;
    let model = model(&server);
    let agent = ReAct::new(&model, "Count.").handoff(Double.spec(), ToolChoice::Auto);
    let accept = |answer: tenon_agent::AgentAnswer| {
        parse::<Json>(answer.text())?["n"].as_i64().ok_or("no".into())
    };

    assert_eq!(agent.run("2", &recorded().0, accept).await, Ok(2));
    assert_eq!(server.requests()[1]["messages"][3]["role"], "tool");
}

#[tokio::test]
async fn a_cancelled_call_still_completes_its_span() {
    let server = Scripted::start([Answer::hang()]).await;
    let (model, (trace, log)) = (model(&server), recorded());
    let agent = ReAct::new(&model, "Count.");
    tokio::select! {
        _ = agent.run("1", &trace, |_| Ok(())) => panic!("the model never answers"),
        _ = server.wait_for_requests(1) => {}
    }
    let log = log.lock().unwrap();
    assert!(matches!(
        log[..],
        [Activity::Started { .. }, Activity::Completed { succeeded: false, .. }]
    ));
}
