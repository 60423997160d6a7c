//! Dropping files on a workflow, bundles, and starting with the computer.

use std::path::Path;
use std::process::Stdio;

use serde_json::json;
use tenon_scripted::Scripted;
use tenon_tests::{TestEnv, binary};
use tokio::process::{Child, Command};

use crate::running::{RUN, env_for, open_plan, step};
use crate::window::{PATIENCE, Window, eventually};

const AUTOSTART: &str = "Start Tenon with the computer while a trigger is on";

/// WebDriver can't drag from another program, so this gives the page the event that Tauri would.
async fn drop_on(window: &Window, part: &str, file: &Path) {
    window.has(&format!("//*[@data-drop-zone][@aria-label = '{part}']")).await;
    let script = format!(
        "const zones = [...document.querySelectorAll('[data-drop-zone][aria-label=\"{part}\"]')];
         const {{ x, y }} = zones.find((zone) => zone.offsetParent).getBoundingClientRect();
         const payload = {{ paths: [{}], position: {{ x: x + 20, y: y + 20 }} }};
         const event = 'tauri://drag-drop';
         const ids = Object.getOwnPropertyNames(__internal_unstable_listeners_object_id__[event]);
         __internal_unstable_listeners_function_id__({{ event, payload }}, ids);",
        json!(file)
    );
    window.evaluate(&script).await;
}

#[tokio::test]
async fn a_dropped_table_is_run_previewed_if_it_would_replace_a_result_or_refused() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    env.write("march.csv", "name,amount\nAnn,2\nBo,1\n");
    env.write("april.csv", "name,amount\nCy,4\nDi,3\n");
    env.write("may.csv", "name,amount\nEd,6\nFay,5\n");
    env.write("june.csv", "name,sum\nGus,7\n");
    let steps = [
        step("a", "table.sort", json!({ "table": "march.csv", "column": "amount" })),
        step("b", "table.save", json!({ "path": "sorted.csv" })),
    ];
    let window = open_plan(&env, json!({ "steps": steps })).await;
    let sorted = || Vec::from_iter(env.read("sorted.csv").lines().skip(1).map(str::to_owned));
    window.click("Back to all workflows").await;

    drop_on(&window, "Chore", &env.folder().join("april.csv")).await;
    window.click("Allow").await;
    window.shows("Run again").await;
    assert_eq!(sorted(), ["Di,3", "Cy,4"]);

    drop_on(&window, "Workflow", &env.folder().join("may.csv")).await;
    window.part_shows(RUN, "1 replaced").await;
    assert_eq!(sorted(), ["Di,3", "Cy,4"]);
    window.click("Run for real").await;
    window.shows("Run again").await;
    assert_eq!(sorted(), ["Fay,5", "Ed,6"]);

    drop_on(&window, "Workflow", &env.folder().join("june.csv")).await;
    window.part_shows(RUN, "doesn't fit the workflow").await;
    window.fill("Source file", "march.csv").await;
    window.fill("Target file", "{source} sorted.csv").await;
    window.part_click(RUN, "Start").await;
    window.part_shows(RUN, "march sorted.csv").await;
    assert_eq!(sorted(), ["Fay,5", "Ed,6"]);
}

#[tokio::test]
async fn a_bundle_is_exported_with_its_logo_and_imported() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    env.photo("logo.png", 10, 12);
    let steps = [
        step("a", "image.overlay", json!({ "image": "a.png", "logo": "logo.png" })),
        step("b", "image.save", json!({ "path": "b.png" })),
    ];
    let window = open_plan(&env, json!({ "steps": steps })).await;
    let bundle = env.folder().join("seal.tenon.zip");
    window.click("Export").await;
    window.part_shows("What you need to know", "logo.png").await;
    window.click("Tenon bundle").await;
    window.shows("Source file: a.png").await;
    window.click("Save…").await;
    window.answer_dialog("Export the workflow", &bundle).await;
    window.shows("Saved as").await;
    window.click_at("//dialog//button[. = 'Close']").await;

    window.click("Back to all workflows").await;
    window.click("Import").await;
    window.answer_dialog("Import a workflow", &bundle).await;
    window.has("//h1[. = 'Chore (2)']").await;
    assert_eq!(env.size_of("Tenon workflows/seal/logo.png"), (10, 12));
}

/// Runs the command of the login entry, which knows nothing of `TENON_HOME`.
fn log_in(env: &TestEnv) -> Child {
    let entry = env.read(".config/autostart/Tenon.desktop");
    let line = entry.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap();
    assert!(line.contains(binary("tenon-desktop").to_str().unwrap()), "{line}");
    let mut command = Command::new("sh");
    command.args(["-c", &format!("exec {line}")]).envs(&env.variables).env_remove("TENON_HOME");
    command.stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap()
}

#[tokio::test]
async fn tenon_starts_at_login_and_stays_only_while_a_trigger_is_armed() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    env.write(".config/other", "");
    let steps = [step("a", "file.append", json!({ "text": "Hi", "path": "log.txt" }))];
    let trigger = json!({ "kind": "schedule", "cron": "* * * * * *" });
    let window = open_plan(&env, json!({ "trigger": trigger, "steps": steps })).await;
    window.click("Turn on…").await;
    window.click_at(&format!("//label[contains(., '{AUTOSTART}')]")).await;
    let is_on =
        async || env.tenon(&["trigger", "autostart", "--json"]).await.json()["autostart"] == true;
    eventually(async || is_on().await.then_some(())).await.unwrap();
    drop(window);

    let ended = tokio::time::timeout(PATIENCE, log_in(&env).wait()).await;
    assert!(ended.unwrap().unwrap().success());
    env.tenon(&["trigger", "arm", "Chore", "--yes"]).await.exits(0);
    let _tenon = log_in(&env);
    eventually(async || env.folder().join("log.txt").exists().then_some(())).await.unwrap();

    env.tenon(&["trigger", "autostart", "off"]).await.exits(0);
    assert!(!is_on().await);
}
