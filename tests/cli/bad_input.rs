use tenon_scripted::Answer;
use tenon_tests::{DeadEndpoint, TestEnv, chores};

use crate::{env, env_with_canvas};

#[tokio::test]
async fn an_empty_or_huge_request_is_refused_before_any_model_is_offered() {
    let env = TestEnv::default();
    for (request, code) in [(" \n", "request.empty"), (&"crop ".repeat(20_000), "request.too_long")]
    {
        let ran = env.tenon(&["build", request, "--yes", "--json"]).await.exits(1);
        assert_eq!(ran.text("/error/code"), code);
        assert!(!ran.says(&["hint: Describe"]).stderr.contains("--resume"));
    }
}

#[tokio::test]
async fn nonsense_from_the_model_ends_and_leaves_the_conversation() {
    let (env, server) = env(vec![Answer::text("Purple monkey dishwasher."); 20]).await;
    let ran = env.tenon(&["build", chores::CROP, "--yes", "--json"]).await.exits(1);
    assert_eq!(ran.text("/error/code"), "agent.no_fit");
    assert_eq!(ran.json()["usage"]["calls"], server.requests().len());
    assert!(server.unanswered() > 0);
    ran.says(&["tenon build --resume"]);
}

#[tokio::test]
async fn a_dead_endpoint_is_named() {
    let dead = DeadEndpoint::default();
    let ran = TestEnv::with_endpoint(&dead.base_url()).tenon(&["build", chores::CROP, "-y"]).await;
    ran.exits(1).says(&["model.unreachable", "127.0.0.1", "Check the address"]);
}

#[tokio::test]
async fn a_bad_variable_is_named() {
    for (variable, value) in
        [("TENON_TIMEOUT", "soon"), ("TENON_TIMEOUT", "0"), ("TENON_SAMPLES", "x")]
    {
        let (mut env, _server) = env([]).await;
        env.set(variable, value);
        env.tenon(&["build", chores::CROP, "-y"]).await.exits(1).says(&[variable, "hint: Set it"]);
    }
}

#[tokio::test]
async fn damaged_canvas_files_are_refused_with_the_reason() {
    let env = env_with_canvas().await;
    let good = env.read("crop.json");
    let cases = [
        (Vec::new(), "not_a_canvas"),
        (good.as_bytes()[..good.len() / 2].to_vec(), "not_a_canvas"),
        (vec![0x89, b'P', b'N', b'G', 0xFF], "not_a_canvas"),
        (good.replace("image.crop", "image.corp").into(), "unknown_node"),
        (good.replacen("\"version\": 1", "\"version\": 99", 1).into(), "newer_format"),
        (vec![b' '; 9 << 20], "too_large"),
    ];
    for (content, code) in cases {
        env.write("bad.json", content);
        for command in [&["check"][..], &["run"], &["export", "--to", "canvas"]] {
            let ran = env.tenon(&[command, &["bad.json", "--json"]].concat()).await.exits(1);
            assert_eq!(ran.text("/error/problems/0/code"), code);
        }
    }
    env.tenon(&["check", "gone.json"]).await.exits(1).says(&["\"gone.json\" doesn't exist"]);
    env.tenon(&["check", "."]).await.exits(1).says(&["is a folder"]);
    let unknown = "01a2ad6d-6704-7126-9108-941ac4838bb6";
    env.tenon(&["run", unknown]).await.exits(1).says(&["no workflow with the id"]);
}

#[tokio::test]
async fn missing_and_wrong_inputs_are_listed_and_nothing_runs() {
    let env = env_with_canvas().await;
    let arguments = ["run", "crop.json", "--yes", "--input", "widht=5", "--input", "height=tall"];
    env.tenon(&arguments).await.exits(1).says(&["Did you mean \"width\"?", "path:", "height:"]);
    env.tenon(&["run", "crop.json"]).await.exits(1).says(&["--input path=VALUE"]);
    assert_eq!(env.folder().read_dir().unwrap().count(), 2);
}

#[tokio::test]
async fn a_failed_run_still_lists_what_it_changed() {
    let (env, _server) = env(chores::shrink()).await;
    env.photo("trip/1.png", 120, 60);
    env.write("trip/2.png", "no picture");
    env.tenon(&["build", chores::SHRINK, "--yes", "--out", "w.json"]).await.exits(0);
    let ran = env.tenon(&["run", "w.json", "-y", "--json"]).await.exits(1).says(&["trip/2.png"]);
    assert_eq!(ran.text("/error/code"), "image.unknown_format");
    assert_eq!(ran.text("/changes/0/path"), "blog/1.png");
}

#[tokio::test]
async fn a_workflow_that_cant_be_written_out_is_not_lost() {
    let (env, _server) = env(chores::crop()).await;
    let ran = env.tenon(&["build", chores::CROP, "--yes", "--json", "--out", "."]).await.exits(1);
    env.tenon(&["export", &ran.text("/definition_id"), "--to", "canvas"]).await.exits(0);
}

#[tokio::test]
async fn a_models_text_cant_steer_the_terminal() {
    let question = "Which\u{1b}[2J\u{9b}31m\r\u{202e} one?";
    let (env, _server) = env(vec![Answer::text(format!("ask: {question}")); 2]).await;
    let plain = env.tenon(&["build", "tidy up", "--yes"]).await.exits(3);
    assert_eq!(plain.stdout, "Which[2J31m one?\n");
    let as_json = env.tenon(&["build", "tidy up", "--yes", "--json"]).await.exits(3);
    assert_eq!(as_json.text("/question"), question);
    for text in [plain.stderr, as_json.stdout, as_json.stderr] {
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\r', '\u{202e}']), "{text:?}");
    }
}
