use std::fs;

use serde_json::json;
use tenon_scripted::{Answer, Scripted};
use tenon_tests::{API_KEY, Ran, TestEnv, chores};

use crate::{env, env_with_canvas};

#[tokio::test]
async fn a_request_is_built_checked_and_run() {
    let (env, _server) = env(chores::shrink()).await;
    env.photo("trip/beach.jpg", 240, 120);
    env.photo("trip/tower.png", 120, 240);
    env.write("trip/notes.txt", "no photo");

    let built = env.tenon(&["build", chores::SHRINK, "--yes", "--json", "--out", "w.json"]).await;
    let built = built.exits(0).says(&["1/3", "2/3", "For each", "3/3", "Width: 60"]);
    let usage = json!({ "calls": 3, "input_tokens": 300, "output_tokens": 30 });
    assert_eq!(built.json()["usage"], usage);
    assert!(env.tenon(&["check", "w.json"]).await.exits(0).stdout.contains("Resize an image"));

    let ran = env.tenon(&["run", "w.json", "--yes", "--json"]).await.exits(0);
    assert_eq!(ran.text("/run_id").len(), 36);
    assert!(ran.json()["outputs"].to_string().contains("blog/tower.png"));
    assert_eq!(ran.json()["changes"].as_array().unwrap().len(), 2);
    assert_eq!(env.size_of("blog/beach.jpg"), (60, 30));
    assert_eq!(env.size_of("blog/tower.png"), (60, 120));

    let id = built.text("/definition_id");
    let again = env.tenon(&["run", &id]).await.exits(0);
    assert!(again.stdout.contains("Replaced blog/beach.jpg"), "{again:?}");
    let exported = env.tenon(&["export", &id, "--to", "canvas"]).await.exits(0);
    assert_eq!(exported.stdout, env.read("w.json"));
    env.tenon(&["export", "w.json", "--to", "canvas", "--out", "a/copy.json"]).await.exits(0);
    assert_eq!(env.read("a/copy.json"), env.read("w.json"));
}

#[tokio::test]
async fn inputs_come_from_the_arguments_and_the_rest_are_asked_for() {
    let env = env_with_canvas().await;
    let lines = ["'photo.png'", "tall", "", "20", "", "", "y"];
    let ran = env.typing(&["run", "crop.json", "--input", "width=50", "--json"], &lines).await;
    let ran = ran.exits(0).says(&["(path)", "(height)", "应当是整数", "不能为空"]);
    assert_eq!(env.size_of(&ran.text("/changes/0/path")), (50, 20));
    assert_eq!(env.size_of("photo.png"), (200, 100));
}

#[tokio::test]
async fn a_question_or_a_refusal_is_status_3_and_can_be_answered() {
    let question = Answer::text("ask: Shrink them how?");
    let (env, server) = env([question, Answer::text("decline: No node can.")]).await;
    let asked = env.tenon(&["build", "sort out trip", "--yes", "--json", "--out", "w.json"]).await;
    let asked = asked.exits(3);
    assert_eq!(asked.text("/question"), "Shrink them how?");
    assert!(!env.folder().join("w.json").exists());
    assert_eq!(env.tenon(&["build", "bake a cake", "-y"]).await.exits(3).stdout, "No node can.\n");

    chores::shrink().into_iter().for_each(|answer| server.push(answer));
    let id = asked.text("/conversation_id");
    env.tenon(&["build", "--resume", &id, chores::SHRINK, "--yes"]).await.exits(0);
}

#[tokio::test]
async fn wrong_usage_is_status_2() {
    let env = TestEnv::default();
    let wrong: [&[&str]; 5] = [
        &["build"],
        &["build", "--resume", "7"],
        &["run", "w.json", "--input", "width"],
        &["export", "w.json", "--to", "paper"],
        &["dance"],
    ];
    for arguments in wrong {
        assert_eq!(env.tenon(arguments).await.exits(2).stdout, "");
        let ran = env.tenon(&[arguments, &["--json"]].concat()).await.exits(2);
        assert_eq!(ran.text("/error/code"), "cli.usage");
    }
    assert!(env.tenon(&["--help"]).await.exits(0).stdout.contains("Exit status"));
}

#[tokio::test]
async fn nodes_are_listed_found_and_shown() {
    let env = TestEnv::default();
    let all = env.tenon(&["nodes", "list", "--json"]).await.exits(0).json();
    assert!(all.as_array().unwrap().iter().any(|node| node["id"] == "table.filter"));
    for words in [&["crop", "a", "photo"][..], &["裁剪"]] {
        let found = env.tenon(&[&["nodes", "search", "--json"], words].concat()).await.exits(0);
        assert_eq!(found.text("/0/id"), "image.crop");
    }
    assert_eq!(env.tenon(&["nodes", "search", "zzqx", "--json"]).await.exits(0).json(), json!([]));
    let form = env.tenon(&["nodes", "show", "image.crop"]).await.exits(0);
    assert_eq!(form.text("/inputs/properties/width/type"), "integer");
    env.tenon(&["nodes", "show", "image.corp"]).await.exits(1).says(&["\"image.crop\"?"]);
}

#[tokio::test]
async fn a_closed_pipe_is_no_failure() {
    let env = TestEnv::default();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let child = env.command(&["nodes", "list"]).stdout(writer).spawn().unwrap();
    assert_eq!(Ran::finish(child, &[]).await.exits(0).stderr, "");
}

#[tokio::test]
async fn the_windows_settings_are_read_and_variables_override_them() {
    let (saved, named) =
        (Scripted::start(chores::crop()).await, Scripted::start(chores::crop()).await);
    let mut env = TestEnv::default();
    let model = json!({
        "kind": "endpoint", "provider": "custom", "base_url": saved.base_url(),
        "model": "saved", "tier": "capable",
    });
    let (file, settings) =
        (env.home().join("settings.json"), json!({ "version": 1, "model": model }));
    fs::create_dir(env.home()).unwrap();
    fs::write(&file, settings.to_string()).unwrap();
    env.tenon(&["build", chores::CROP, "--yes"]).await.exits(0);
    assert_eq!(saved.requests()[0]["model"], "saved");
    assert_eq!(fs::read_to_string(&file).unwrap(), settings.to_string());

    fs::write(&file, "{").unwrap();
    env.tenon(&["build", chores::CROP, "--yes"]).await.exits(1).says(&["settings.damaged"]);
    env.set("TENON_BASE_URL", named.base_url());
    env.set("TENON_MODEL", "named");
    env.tenon(&["build", chores::CROP, "--yes"]).await.exits(0);
    assert_eq!(named.requests()[0]["model"], "named");
}

#[tokio::test]
async fn the_log_has_spans_and_no_key() {
    let (mut env, server) = env([chores::wrong_key(API_KEY)]).await;
    env.set("TENON_LOG", "trace");
    let ran = env.tenon(&["build", chores::CROP, "--yes", "--json"]).await.exits(1);
    let ran = ran.says(&["turn{", "model_call{", "close"]);
    assert_eq!(ran.text("/error/code"), "model.unauthorized");
    assert_eq!(server.received()[0].headers["authorization"], format!("Bearer {API_KEY}"));
    assert!(!ran.stdout.contains(API_KEY) && !ran.stderr.contains(API_KEY));
    assert!(env.home_holds("model.unauthorized") && !env.home_holds(API_KEY));
}
