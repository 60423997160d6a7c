use std::path::PathBuf;

use serde_json::{Value as Json, json};
use tenon_app::{App, Source};
use tenon_engine::RunReport;
use tenon_scripted::Answer;
use tenon_workflow::{Canvas, enrich};

use crate::fixture::Fixture;

/// The file of a workflow with one step.
fn canvas(fixture: &Fixture, node: &str, arguments: Json) -> PathBuf {
    let step = json!({ "kind": "node", "id": "a", "node": node, "arguments": arguments });
    let plan = serde_json::from_value(json!({ "name": node, "steps": [step] })).unwrap();
    let registry = tenon_nodes::registry();
    let canvas = Canvas { workflow: enrich(&plan, &registry).unwrap(), history: None };
    fixture.env.write("step.json", canvas.write(&registry));
    fixture.env.folder().join("step.json")
}

async fn run(fixture: &Fixture, app: &App, node: &str, arguments: Json) -> RunReport {
    let source = Source::File { path: canvas(fixture, node, arguments) };
    crate::fixture::run(fixture, app, source).await.report.unwrap()
}

fn code(report: RunReport) -> String {
    report.failure.unwrap().fault.code
}

#[tokio::test]
async fn a_stored_secret_is_sent_and_stays_out_of_the_history() {
    const TOKEN: &str = "token-of-the-test";
    let (fixture, app, _) = Fixture::ready([Answer::status(401, format!("bad {TOKEN}"))]).await;
    let url = format!("{}/chat/completions", fixture.server.base_url());
    let request = json!({ "url": url, "body": { "a": 1 }, "secret": "shop-key" });
    app.secrets.set("Shop_Key".into(), TOKEN.to_owned().into()).await.unwrap();
    let fault = run(&fixture, &app, "http.request", request.clone()).await.failure.unwrap().fault;
    assert!(fault.message.ends_with("401: bad [secret]"), "{fault}");
    assert!(!fixture.env.home_holds(TOKEN));

    assert_eq!(app.secrets.names().await.unwrap(), ["shop_key"]);
    app.secrets.remove("shop-key".into()).await.unwrap();
    assert!(app.secrets.names().await.unwrap().is_empty());
    assert_eq!(code(run(&fixture, &app, "http.request", request).await), "secret.not_found");
    let model_key = json!({ "url": url, "secret": fixture.server.base_url() });
    assert_eq!(code(run(&fixture, &app, "http.request", model_key).await), "secret.bad_name");
}

#[tokio::test]
async fn a_step_asks_the_chosen_model() {
    let (fixture, app, _) =
        Fixture::ready([Answer::text("```json\n{\"label\": \"b\"}\n```")]).await;
    let report =
        run(&fixture, &app, "ai.classify", json!({ "text": "Hm.", "labels": ["a", "b"] })).await;
    assert_eq!(report.outputs["label"], "b");
    assert_eq!(fixture.server.requests()[0]["messages"][1]["content"], "Hm.");
}

#[tokio::test]
async fn a_registered_workflow_is_called_and_needs_no_model_until_one_is_asked() {
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    let id = app.workflows.import(canvas(&fixture, "file.read", json!({}))).await.unwrap().id;
    fixture.env.write("a.txt", "茶");
    let call = json!({ "workflow": id, "inputs": { "file": "a.txt" } });
    assert_eq!(run(&fixture, &app, "workflow.call", call).await.outputs["outputs"]["text"], "茶");
    assert_eq!(
        code(run(&fixture, &app, "ai.prompt", json!({ "text": "Hi" })).await),
        "model.not_chosen"
    );
}
