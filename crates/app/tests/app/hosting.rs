use std::path::PathBuf;

use serde_json::{Value as Json, json};
use tenon_app::{App, Source};
use tenon_engine::Report;
use tenon_scripted::Answer;
use tenon_workflow::{Canvas, enrich};

use crate::bench::Bench;

/// The file of a workflow with one step.
fn canvas(bench: &Bench, node: &str, arguments: Json) -> PathBuf {
    let step = json!({ "kind": "node", "id": "a", "node": node, "arguments": arguments });
    let plan = serde_json::from_value(json!({ "name": node, "steps": [step] })).unwrap();
    let registry = tenon_nodes::registry();
    let canvas = Canvas { workflow: enrich(&plan, &registry).unwrap(), history: None };
    bench.desk.write("step.json", canvas.write(&registry));
    bench.desk.folder().join("step.json")
}

async fn run(bench: &Bench, app: &App, node: &str, arguments: Json) -> Report {
    let source = Source::File { path: canvas(bench, node, arguments) };
    crate::bench::run(bench, app, source).await.report.unwrap()
}

fn code(report: Report) -> String {
    report.failure.unwrap().fault.code
}

#[tokio::test]
async fn a_stored_secret_is_sent_and_stays_out_of_the_history() {
    const TOKEN: &str = "token-of-the-test";
    let (bench, app, _) = Bench::ready([Answer::status(401, format!("bad {TOKEN}"))]).await;
    let url = format!("{}/chat/completions", bench.server.base_url());
    let request = json!({ "url": url, "body": { "a": 1 }, "secret": "shop-key" });
    app.set_secret("Shop_Key".into(), TOKEN.to_owned().into()).await.unwrap();
    let fault = run(&bench, &app, "http.request", request.clone()).await.failure.unwrap().fault;
    assert!(fault.message.ends_with("401: bad [secret]"), "{fault}");
    assert!(!bench.desk.home_holds(TOKEN));

    assert_eq!(app.secrets().await.unwrap(), ["shop_key"]);
    app.remove_secret("shop-key".into()).await.unwrap();
    assert!(app.secrets().await.unwrap().is_empty());
    assert_eq!(code(run(&bench, &app, "http.request", request).await), "secret.not_found");
    let model_key = json!({ "url": url, "secret": bench.server.base_url() });
    assert_eq!(code(run(&bench, &app, "http.request", model_key).await), "secret.bad_name");
}

#[tokio::test]
async fn a_step_asks_the_chosen_model() {
    let (bench, app, _) = Bench::ready([Answer::text("```json\n{\"label\": \"b\"}\n```")]).await;
    let report =
        run(&bench, &app, "ai.classify", json!({ "text": "Hm.", "labels": ["a", "b"] })).await;
    assert_eq!(report.outputs["label"], "b");
    assert_eq!(bench.server.requests()[0]["messages"][1]["content"], "Hm.");
}

#[tokio::test]
async fn a_registered_workflow_is_called_and_needs_no_model_until_one_is_asked() {
    let bench = Bench::new([]).await;
    let app = bench.open().await;
    let id = app.import_canvas(canvas(&bench, "file.read", json!({}))).await.unwrap().id;
    bench.desk.write("a.txt", "茶");
    let call = json!({ "workflow": id, "inputs": { "file": "a.txt" } });
    assert_eq!(run(&bench, &app, "workflow.call", call).await.outputs["outputs"]["text"], "茶");
    assert_eq!(
        code(run(&bench, &app, "ai.prompt", json!({ "text": "Hi" })).await),
        "model.not_chosen"
    );
}
