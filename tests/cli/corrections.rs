//! Corrections, undo and removing a step at the gates.

use tenon_scripted::Answer;
use tenon_tests::chores::{self, SHRINK, lead};

use crate::env;

#[tokio::test]
async fn a_step_is_removed_and_comes_back() {
    let (env, _server) = env(chores::shrink()).await;
    env.photo("trip/a.png", 120, 80);
    let lines = ["", "", "d", "1", "u", "r", "u", ""];
    let ran = env.typing(&["build", SHRINK, "--out", "w.json"], &lines).await.exits(0);
    let ran = ran.says(&["1. Resize an image", "3/3", "Undone.", "Resize", "it works", "Redone."]);
    let removed = ran.stderr.split("3/3").nth(2).unwrap().split("Undone.").next().unwrap();
    assert!(removed.contains("Save") && !removed.contains("Resize"), "{removed}");
    assert!(env.read("w.json").contains("image.resize"));
}

#[tokio::test]
async fn a_correction_that_meets_a_503_loses_no_card() {
    let busy = Answer::status(503, "busy").header("retry-after", "0");
    let first = [lead("adjust", "selection"), chores::shrink_selection(30)];
    let script = chores::shrink().into_iter().chain(first).chain([lead("adjust", "requirement")]);
    let (env, server) = env(script).await;
    server.respond_with(move |_| busy.clone());
    env.photo("trip/a.png", 120, 80);
    let lines = ["", "", "make it 30", "and rotate them", "b", ""];
    let ran = env.typing(&["build", SHRINK, "--out", "w.json"], &lines).await.exits(0);
    ran.says(&["try again", "It is left as it was."]);
    env.tenon(&["run", "w.json", "--yes"]).await.exits(0);
    assert_eq!(env.size_of("blog/a.png"), (30, 20));
}

#[tokio::test]
async fn a_declined_change_is_status_3_and_a_confirmed_one_is_undone_in_words() {
    let later = [
        lead("adjust", "requirement"),
        Answer::text("decline: No fax."),
        lead("adjust", "selection"),
        chores::shrink_selection(30),
        Answer::text("undo"),
    ];
    let (env, _server) = env(chores::shrink().into_iter().chain(later)).await;
    env.photo("trip/a.png", 120, 80);
    let id = env.tenon(&["build", SHRINK, "--yes", "--json"]).await.text("/conversation_id");
    let say = |message| ["build", message, "--resume", &id, "--yes", "--json"];

    assert_eq!(env.tenon(&say("and fax them")).await.exits(3).text("/declined"), "No fax.");
    assert_eq!(env.tenon(&say("make it 30")).await.exits(0).json()["version"], 2);
    let undone = env.tenon(&say("it was better before")).await.exits(0);
    assert_eq!(undone.says(&["Undone.", "30 → 60"]).json()["version"], 3);
}
