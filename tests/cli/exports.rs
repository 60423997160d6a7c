//! `tenon export`. That the peers run what it writes is tried by `make interop`.

use std::path::Path;

use serde_json::{Value as Json, json};
use tenon_tests::TestEnv;

const FORMATS: [&str; 5] = ["canvas", "n8n", "dify", "mermaid", "svg"];
const AWKWARD: &str = "={{ 6*7 }} {{#env.key#}} \"]); </text><script> $(id) direction LR";

fn node(id: &str, node: &str, arguments: Json) -> Json {
    json!({ "id": id, "kind": "node", "node": node, "arguments": arguments })
}

/// Has the plan as `w.json`.
async fn env_with(mut plan: Json) -> TestEnv {
    let env = TestEnv::default();
    plan.as_object_mut().unwrap().entry("name").or_insert("Example".into());
    env.write("plan.json", plan.to_string());
    env.tenon(&["compile", "plan.json", "--out", "w.json"]).await.exits(0);
    env
}

async fn export(env: &TestEnv, source: &str, to: &str) -> Json {
    env.tenon(&["export", source, "--to", to, "--json"]).await.exits(0).json()
}

fn n8n_nodes(exported: &Json) -> Vec<Json> {
    let workflow: Json = serde_json::from_str(exported["text"].as_str().unwrap()).unwrap();
    workflow["nodes"].as_array().unwrap().clone()
}

/// The canvases that an n8n export hands to `tenon`.
fn calls(exported: &Json) -> Vec<String> {
    let canvas = |node: &Json| {
        let line = node["parameters"]["jsCode"].as_str()?.lines().next()?;
        Some(line.strip_prefix("const canvas = ")?.strip_suffix(';')?.to_owned())
    };
    n8n_nodes(exported).iter().filter_map(canvas).collect()
}

fn note<'e>(exported: &'e Json, code: &str) -> &'e Json {
    let mut notes = exported["notes"].as_array().into_iter().flatten();
    notes.find(|note| note["code"] == code).unwrap_or(&Json::Null)
}

/// `TENON_WRITE_SNAPSHOTS=1` rewrites them. Run `make interop` before you keep the new ones.
#[tokio::test]
async fn each_format_is_as_its_snapshot_in_a_file_and_on_stdout() {
    let url = json!({ "template": "https://example.com/{{ item | urlencode }}" });
    let say = |id, text| node(id, "text.template", json!({ "text": { "template": text } }));
    let up = json!({ "condition": "get.status == 200", "steps": [say("up", "{{ item }} is up")] });
    let body = [
        node("get", "http.request", json!({ "url": url, "on_error": "continue" })),
        json!({ "id": "check", "kind": "if", "branches": [up], "otherwise": [say("down", "down")] }),
    ];
    let env = env_with(json!({
        "name": "Check pages",
        "inputs": { "properties": { "pages": { "type": "array", "items": { "type": "string" } } }, "required": ["pages"] },
        "steps": [{ "id": "each", "kind": "for_each", "over": { "expression": "start.pages" }, "body": body }],
    }))
    .await;
    for (to, file) in FORMATS[1..].iter().zip(["n8n.json", "dify.yml", "chart.mmd", "picture.svg"])
    {
        env.tenon(&["export", "w.json", "--to", to, "--out", file]).await.exits(0);
        let snapshot = Path::new(env!("CARGO_MANIFEST_DIR")).join("cli/snapshots").join(file);
        if std::env::var_os("TENON_WRITE_SNAPSHOTS").is_some() {
            std::fs::write(&snapshot, env.read(file)).unwrap();
        }
        assert_eq!(env.read(file), std::fs::read_to_string(snapshot).unwrap(), "{file}");
        assert_eq!(env.tenon(&["export", "w.json", "--to", to]).await.stdout, env.read(file));
    }
}

#[tokio::test]
async fn every_call_in_a_template_s_n8n_export_is_a_valid_workflow() {
    let (env, mut checked) = (TestEnv::default(), 0);
    for template in env.tenon(&["templates", "--json"]).await.json().as_array().unwrap() {
        let source = format!("template:{}", template["name"].as_str().unwrap());
        for canvas in calls(&export(&env, &source, "n8n").await) {
            env.write("call.json", canvas);
            env.tenon(&["check", "call.json"]).await.exits(0);
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[tokio::test]
async fn steps_that_share_a_picture_go_to_tenon_together_and_the_rest_stay() {
    let env = env_with(json!({ "steps": [
        node("read", "image.read", json!({ "path": "a.png" })),
        node("between", "text.template", json!({ "text": "hello" })),
        node("gray", "image.grayscale", json!({})),
        node("save", "image.save", json!({ "path": "b.png" })),
        node("note", "file.write", json!({ "text": { "expression": "between.text" }, "path": "c.txt" })),
    ] }))
    .await;
    let exported = export(&env, "w.json", "n8n").await;
    assert_eq!(note(&exported, "calls_tenon")["steps"], json!(["read", "between", "gray", "save"]));

    let [call] = &calls(&exported)[..] else { panic!("{exported}") };
    env.write("call.json", call);
    env.photo("a.png", 20, 10);
    let ran = env.tenon(&["run", "call.json", "--yes", "--json"]).await.exits(0);
    assert_eq!(ran.text("/outputs/between.text"), "hello");
    assert_eq!(env.size_of("b.png"), (20, 10));
}

#[tokio::test]
async fn a_policy_keeps_its_meaning_in_a_call_or_is_refused() {
    let mut get = node("get", "http.request", json!({ "url": "https://example.com" }));
    get["policy"] = json!({ "retries": 7, "timeout_seconds": 9 });
    let env = env_with(json!({ "steps": [get] })).await;
    let call: Json = serde_json::from_str(&calls(&export(&env, "w.json", "n8n").await)[0]).unwrap();
    let whole: Json = serde_json::from_str(&env.read("w.json")).unwrap();
    assert_eq!(call["nodes"][1]["data"], whole["nodes"][1]["data"]);
    env.tenon(&["export", "w.json", "--to", "dify"]).await.exits(1).says(&["get", "time limit"]);
}

#[tokio::test]
async fn dify_refuses_with_every_step_that_it_lacks_and_writes_nothing() {
    let read = node("read", "file.read", json!({ "file": "a.txt" }));
    let env = env_with(json!({ "steps": [
        { "id": "attempt", "kind": "try", "body": [read], "catch": [node("dash", "text.template", json!({ "text": "-" }))] },
        node("loud", "text.case", json!({ "to": "upper" })),
        node("save", "file.write", json!({ "path": "b.txt" })),
    ] }))
    .await;
    let ran = env.tenon(&["export", "w.json", "--to", "dify", "--out", "d.yml", "--json"]).await;
    let error = &ran.exits(1).json()["error"];
    let steps: Json =
        error["problems"].as_array().unwrap().iter().map(|it| it["step"].clone()).collect();
    assert_eq!(
        (&error["code"], steps),
        (&json!("export.unsupported"), json!(["read", "attempt", "save"]))
    );
    assert!(!env.folder().join("d.yml").exists());
}

#[tokio::test]
async fn a_trigger_becomes_n8n_s_own_or_a_note() {
    let triggers = [
        (
            json!({ "kind": "schedule", "cron": "30 8 * * MON-FRI" }),
            Some("scheduleTrigger"),
            "schedule",
        ),
        (json!({ "kind": "schedule", "cron": "0 9 L * *" }), None, "no_trigger"),
        (json!({ "kind": "webhook" }), Some("webhook"), "webhook"),
        (json!({ "kind": "folder", "folder": "inbox" }), None, "no_trigger"),
    ];
    for (trigger, kind, code) in triggers {
        let steps = [node("say", "text.template", json!({ "text": "hello" }))];
        let env = env_with(json!({ "trigger": trigger, "steps": steps })).await;
        let exported = export(&env, "w.json", "n8n").await;
        let first = format!("n8n-nodes-base.{}", kind.unwrap_or("manualTrigger"));
        assert_eq!(n8n_nodes(&exported)[0]["type"], first);
        assert!(note(&exported, code).is_object(), "{exported}");
    }
}

#[tokio::test]
async fn a_secret_is_exported_by_name_and_a_pasted_one_not_at_all() {
    const VALUE: &str = "correct-horse-battery-staple";
    let get = |more: Json| json!({ "steps": [node("get", "http.request", more)] });
    let mut named = env_with(get(json!({ "url": "https://example.com", "secret": "shop" }))).await;
    let mut pasted = env_with(get(json!({ "url": format!("https://example.com/{VALUE}") }))).await;
    named.set("TENON_SECRET_SHOP", VALUE);
    pasted.set("TENON_SECRET_SHOP", VALUE);
    for to in FORMATS {
        let exported = export(&named, "w.json", to).await;
        assert!(exported.to_string().contains("shop") && !exported.to_string().contains(VALUE));
        assert_eq!(note(&exported, "needs_secret").is_object(), matches!(to, "n8n" | "dify"));
        assert_eq!(pasted.tenon(&["export", "w.json", "--to", to]).await.exits(1).stdout, "");
    }
}

#[tokio::test]
async fn text_stays_text_in_every_format() {
    let steps = [node("get", "http.request", json!({ "url": AWKWARD, "body": AWKWARD }))];
    let env = env_with(json!({ "name": AWKWARD, "steps": steps })).await;
    let text = async |to| export(&env, "w.json", to).await["text"].as_str().unwrap().to_owned();

    for node in n8n_nodes(&export(&env, "w.json", "n8n").await) {
        let is_code = node["type"] == "n8n-nodes-base.code";
        assert!(is_code || !node.to_string().contains("6*7"), "{node}");
    }
    // Dify fills in a `{{#variable#}}` everywhere but in templates and code.
    let dify = text("dify").await;
    let (_, request) = dify.split_once("method").unwrap();
    assert!(dify.contains("{{#env.key#}}") && !request.contains("env.key"), "{dify}");
    let chart = text("mermaid").await;
    let label = chart.lines().find(|line| line.contains("script")).unwrap().replace("<br>", "");
    assert_eq!(label.matches('"').count(), 2);
    assert!(!label.contains(['<', '{']) && !label.contains("direction LR"), "{label}");
    let picture = text("svg").await;
    assert!(picture.contains("&lt;script&gt;") && !picture.contains("<script"), "{picture}");
}

#[tokio::test]
async fn a_disabled_step_is_left_out_and_hands_its_value_on() {
    let env = env_with(json!({ "steps": [
        node("say", "text.template", json!({ "text": "hello" })),
        node("loud", "text.case", json!({ "to": "upper" })),
        node("save", "file.write", json!({ "text": "x", "path": "a.txt" })),
    ], "outputs": { "said": { "expression": "loud.text" } } }))
    .await;
    env.tenon(&["export", "w.json", "--to", "dify"]).await.exits(1).says(&["save"]);
    let mut canvas: Json = serde_json::from_str(&env.read("w.json")).unwrap();
    for place in [2, 3] {
        canvas["nodes"][place]["data"]["disabled"] = true.into();
    }
    env.write("w.json", canvas.to_string());

    for (to, reading) in [("dify", "n1"), ("n8n", "say: text.template")] {
        let exported = export(&env, "w.json", to).await;
        assert_eq!(note(&exported, "disabled_left_out")["steps"], json!(["loud", "save"]));
        let text = exported["text"].as_str().unwrap();
        assert!(!text.to_lowercase().contains("upper") && !text.contains("a.txt"), "{text}");
        let (_, output) = text.split_once("said").unwrap();
        assert!(output.lines().take(3).any(|line| line.contains(reading)), "{output}");
    }
}

#[tokio::test]
async fn a_loop_that_keeps_going_fails_as_in_tenon_or_a_note_says_otherwise() {
    let parse = node("parse", "json.parse", json!({ "text": { "expression": "item" } }));
    let each = json!({ "id": "each", "kind": "for_each", "over": ["{"], "keep_going": true, "body": [parse] });
    let env = env_with(json!({ "steps": [each], "outputs": {} })).await;
    let exported = export(&env, "w.json", "dify").await;
    assert_eq!(note(&exported, "all_passes_fail")["steps"], json!(["each"]));

    let count = json!({ "text": { "template": "{{ each.failures | length }}" } });
    let env = env_with(json!({ "steps": [each, node("say", "text.template", count)] })).await;
    env.write("call.json", &calls(&export(&env, "w.json", "n8n").await)[0]);
    let ran = env.tenon(&["run", "call.json", "--yes", "--json"]).await.exits(0);
    assert_eq!(ran.text("/outputs/say.text"), "1");
}

#[tokio::test]
async fn dify_joins_lines_in_code_that_adds_no_second_break() {
    for (separator, is_code) in [(Json::Null, true), (json!("+"), false)] {
        let items = json!({ "expression": "['a\\n', 'b']" });
        let join = node("join", "text.join", json!({ "items": items, "separator": separator }));
        let exported = export(&env_with(json!({ "steps": [join] })).await, "w.json", "dify").await;
        assert_eq!(exported["text"].as_str().unwrap().contains("def join_items"), is_code);
    }
}
