//! Grants, previews, undo, triggers and repairs.

use serde_json::{Value as Json, json};
use tenon_scripted::Scripted;
use tenon_tests::TestEnv;
use tenon_tests::chores::{self, SHRINK};

use crate::window::{Window, eventually};

pub const RUN: &str = "Run this workflow";
const CHANGES: &str = "Changes to files";

/// New conversations and imported workflows work in the test environment's folder.
pub fn env_for(model: &Scripted) -> TestEnv {
    let mut env = TestEnv::with_endpoint(&model.base_url());
    env.set("HOME", env.folder());
    env
}

pub fn step(id: &str, node: &str, arguments: Json) -> Json {
    json!({ "id": id, "kind": "node", "node": node, "arguments": arguments })
}

/// Opens the window on the workflow of a plan.
pub async fn open_plan(env: &TestEnv, mut plan: Json) -> Window {
    plan["name"] = json!("Chore");
    env.write("plan.json", plan.to_string());
    env.tenon(&["compile", "plan.json", "--out", "chore.json"]).await.exits(0);
    let window = Window::open(env).await;
    window.click("Workflows").await;
    window.click("Import").await;
    window.answer_dialog("Import a workflow", &env.folder().join("chore.json")).await;
    window
}

#[tokio::test]
async fn build_adjust_roll_back_preview_grant_run_and_undo() {
    let [requirement, skeleton, selection] = chores::shrink();
    let narrower = || chores::shrink_selection(30);
    let model = Scripted::start([requirement, skeleton, selection, narrower(), narrower()]).await;
    let env = env_for(&model);
    env.photo("trip/a.png", 120, 80);
    env.photo("trip/b.png", 120, 80);
    env.photo("blog/a.png", 10, 10);
    let window = Window::open(&env).await;

    window.send("Message", SHRINK).await;
    window.part_click("Requirement", "Confirm").await;
    window.part_click("Skeleton", "Confirm").await;
    window.part_shows("Trial", "blog/b.png").await;
    window.click("Adjust").await;
    window.send("What should change?", "make it 30").await;
    window.part_shows("Nodes", "Width: 30").await;
    window.part_click("Nodes", "Back").await;
    window.click("Go back").await;
    window.shows("Went back to Skeleton").await;
    window.click("Accept all").await;
    window.part_shows("Built and saved", "Version 1").await;

    window.click("Run").await;
    window.part_click(RUN, "Preview").await;
    window.part_shows(CHANGES, "10 × 10 → 30 × 20").await;
    window.part_shows(RUN, "1 replaced").await;
    window.click("Run for real").await;
    window.shows("Read, create, change, move and delete files in").await;
    window.click("Not now").await;
    assert_eq!(env.size_of("blog/a.png"), (10, 10));
    assert_eq!(env.tenon(&["runs", "--json"]).await.json(), json!([]));

    window.click("Run for real").await;
    window.click("Allow").await;
    window.shows("Run again").await;
    assert_eq!(env.size_of("blog/a.png"), (30, 20));

    env.write("blog/b.png", "edited since");
    window.click("Undo").await;
    window.part_shows("Left alone", "It was edited after the run.").await;
    assert_eq!(env.size_of("blog/a.png"), (10, 10));
    assert_eq!(env.read("blog/b.png"), "edited since");

    // The same version and folders aren't asked about again, until the answers are forgotten.
    window.click("Run again").await;
    window.part_click(RUN, "Start").await;
    window.part_shows(RUN, "2 replaced").await;
    window.click("Settings").await;
    window.click("Forget all…").await;
    window.click("Forget all").await;
    window.shows("1 answer was forgotten.").await;
    window.click("Build").await;
    window.click("Run again").await;
    window.part_click(RUN, "Start").await;
    window.shows("Allow this workflow to…").await;
}

#[tokio::test]
async fn a_preview_shows_a_file_as_text_and_runs_no_program() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    env.write("page.txt", "kept\nold");
    let markup = "<img src=x>";
    let steps = [
        step("a", "file.write", json!({ "text": format!("kept\n{markup}"), "path": "page.txt" })),
        step("b", "system.command", json!({ "program": "touch", "arguments": ["ran"] })),
    ];
    let window = open_plan(&env, json!({ "steps": steps })).await;

    window.click("Run").await;
    window.part_click(RUN, "Preview").await;
    window.part_shows(RUN, "Run the program touch").await;
    window.click_containing("page.txt").await;
    window.has("//del[. = 'old']").await;
    window.has(&format!("//ins[. = '{markup}']")).await;
    window.click_at("//dialog//button").await;
    window.click("Run for real").await;
    window.has("//dialog//li[contains(., 'touch ran')][contains(., 'be undone')]").await;
    assert_eq!(env.read("page.txt"), "kept\nold");
    assert!(!env.folder().join("ran").exists());
}

#[tokio::test]
async fn a_run_that_was_killed_is_undone_after_a_restart() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    env.write("note.txt", "old");
    let steps = [
        step("a", "file.write", json!({ "text": "new", "path": "note.txt" })),
        step("b", "system.wait", json!({ "seconds": 600 })),
    ];
    let window = open_plan(&env, json!({ "steps": steps })).await;
    window.click("Run").await;
    window.part_click(RUN, "Start").await;
    window.click("Allow").await;
    window.has("//*[@data-status = 'running'][contains(., 'Wait')]").await;
    drop(window);
    assert_eq!(env.read("note.txt"), "new");

    let window = Window::open(&env).await;
    window.click("Runs").await;
    window.shows("Interrupted").await;
    window.click_containing("Chore").await;
    window.click("Undo").await;
    window.shows("The files are as they were.").await;
    assert_eq!(env.read("note.txt"), "old");
}

#[tokio::test]
async fn a_webhook_is_armed_shows_its_token_once_and_tells_of_a_failure() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    let steps = [step("a", "file.read", json!({ "file": "gone.txt" }))];
    let plan = json!({ "trigger": { "kind": "webhook" }, "steps": steps });
    let window = open_plan(&env, plan).await;

    window.click("Turn on…").await;
    window.click("Turn on").await;
    window.click("Allow").await;
    let address = window.text_at("//*[@aria-label = 'Address']/pre").await;
    let token = window.text_at("//*[@aria-label = 'Token']/pre").await;
    window.click("I have copied it").await;
    window.part_shows("Trigger", &address).await;
    assert!(!window.text_at("//body").await.contains(&token));

    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let call = async || client.post(&address).bearer_auth(&token).send().await.ok();
    assert_eq!(eventually(call).await.unwrap().status(), 500);
    window.shows("was to run by itself").await;
    window.part_shows("Trigger", "gone.txt").await;

    window.click("Turn off").await;
    window.part_shows("Trigger", "Turn on…").await;
    assert_eq!(env.tenon(&["trigger", "list", "--json"]).await.json()[0]["armed"], Json::Null);
}

#[tokio::test]
async fn a_failed_run_is_fixed_only_with_consent_and_then_changed_by_chat() {
    let sort = |column, path| {
        [
            step("a1", "table.sort", json!({ "table": "pets.csv", "column": column })),
            step("a2", "table.save", json!({ "path": path })),
        ]
    };
    let selection = |path| chores::sort_pets("years", path);
    let script = [selection("old.csv"), chores::lead("adjust", "selection"), selection("new.csv")];
    let model = Scripted::start(script).await;
    let env = env_for(&model);
    env.write("pets.csv", "name,years\nRex,9\n");
    let window = open_plan(&env, json!({ "steps": sort("age", "old.csv") })).await;

    window.click("Run").await;
    window.part_click(RUN, "Start").await;
    window.click("Allow").await;
    window.click("Fix this…").await;
    window.shows("will read the workflow").await;
    assert!(model.requests().is_empty());
    window.click("Yes, fix it").await;
    window.part_shows("What changes", "age → years").await;
    window.click("Confirm").await;
    window.part_shows("Built and saved", "Version 2").await;

    window.click("Workflows").await;
    window.click("Open").await;
    window.click("Change by chat").await;
    window.shows("Built and saved").await;
    window.send("Message", "save it as new.csv").await;
    window.part_shows("What changes", "old.csv → new.csv").await;
    window.click("Confirm").await;
    window.part_shows("Built and saved", "Version 3").await;
}
