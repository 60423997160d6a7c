//! A workflow that starts by itself takes only what is new.

use serde_json::json;
use tenon_scripted::Scripted;
use tenon_tests::TestEnv;

use crate::editing::{EDITOR, add};
use crate::running::{env_for, open_plan, step};
use crate::window::{Window, eventually};

async fn turn_on(window: &Window) {
    window.click("Turn on…").await;
    window.click("Turn on").await;
}

/// Moves the file in whole, so that no run sees it half written.
fn deliver(env: &TestEnv, name: &str) {
    env.write(name, name);
    std::fs::rename(env.folder().join(name), env.folder().join("in").join(name)).unwrap();
}

/// The files in `out`, once `name` is among them.
async fn copies_with(env: &TestEnv, name: &str) -> Vec<String> {
    let out = env.folder().join("out");
    eventually(async || out.join(name).exists().then_some(())).await.expect("it is copied");
    let names = out.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}

#[tokio::test]
async fn a_loop_over_a_watched_folder_takes_only_the_file_that_arrived() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    env.write("in/earlier.txt", "there before");
    let window = Window::open(&env).await;
    window.click("Workflows").await;
    window.click("New workflow").await;
    window
        .click_at("//*[@aria-label = 'Workflow editor']//*[@role = 'figure']//*[. = 'Start']")
        .await;
    window.choose("It runs", "When a file arrives").await;
    window.fill("Folder to watch", "in").await;
    add(&window, "loop", "For each").await;
    add(&window, "copy file", "Copy a file").await;
    window.fill("Into folder", "out").await;
    window.part_shows(EDITOR, "Into folder: out").await;
    window.part_click(EDITOR, "Save").await;
    turn_on(&window).await;
    window.click("Allow").await;
    window.part_shows("Trigger", "Turn off").await;

    deliver(&env, "new.txt");
    copies_with(&env, "new.txt").await;
    deliver(&env, "next.txt");
    assert_eq!(copies_with(&env, "next.txt").await, ["new.txt", "next.txt"]);
}

#[tokio::test]
async fn a_schedule_takes_each_file_once_and_again_after_an_undo() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    env.write("in/a.txt", "a");
    env.write("out/.keep", "");
    let copy =
        step("copy", "file.copy", json!({ "file": { "expression": "item" }, "folder": "out" }));
    let steps = [
        step("all", "file.list", json!({ "folder": "in" })),
        step("new", "list.only_new", json!({ "items": { "expression": "all.files" } })),
        json!({ "id": "e", "kind": "for_each", "over": { "expression": "new.items" }, "body": [copy] }),
    ];
    let trigger = json!({ "kind": "schedule", "cron": "* * * * * *" });
    let window = open_plan(&env, json!({ "trigger": trigger, "steps": steps })).await;
    turn_on(&window).await;
    window.click("Allow").await;
    copies_with(&env, "a.txt").await;
    deliver(&env, "b.txt");
    assert_eq!(copies_with(&env, "b.txt").await, ["a.txt", "b.txt"]);
    // Turning it off stops a run that is under way, before it has recorded b.txt.
    let is_recorded = async || {
        let runs = env.tenon(&["runs", "--json"]).await.json();
        runs.as_array()?.iter().all(|run| !run["status"].is_null()).then_some(())
    };
    eventually(is_recorded).await.unwrap();
    window.click("Turn off").await;
    window.part_shows("Trigger", "Turn on…").await;

    window.click("Runs").await;
    window
        .click_at("(//main//li/button[contains(., 'Chore')][not(ancestor::*[@hidden])])[last()]")
        .await;
    window.click("Undo").await;
    window.shows("The files are as they were.").await;
    assert_eq!(copies_with(&env, "b.txt").await, ["b.txt"]);

    env.tenon(&["trigger", "arm", "Chore", "--yes"]).await.exits(0);
    assert_eq!(copies_with(&env, "a.txt").await, ["a.txt", "b.txt"]);
}
