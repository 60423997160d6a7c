//! Corrections that lose nothing.

use tenon_scripted::{Answer, Scripted};
use tenon_tests::TestEnv;
use tenon_tests::chores::{self, SHRINK, lead};

use crate::running::env_for;
use crate::window::Window;

async fn at_the_last_gate(later: impl IntoIterator<Item = Answer>) -> (Scripted, TestEnv, Window) {
    let model = Scripted::start(chores::shrink().into_iter().chain(later)).await;
    let env = env_for(&model);
    env.photo("trip/a.png", 120, 80);
    let window = Window::open(&env).await;
    window.send("Message", SHRINK).await;
    window.part_click("Requirement", "Confirm").await;
    window.part_click("Skeleton", "Confirm").await;
    window.part_shows("Nodes", "Width: 60").await;
    (model, env, window)
}

async fn type_width(window: &Window, width: &str) {
    window.click_containing("Width").await;
    window.fill("Width", width).await;
}

#[tokio::test]
async fn a_typed_value_outlasts_corrections_that_fail_are_declined_and_succeed() {
    let (model, _env, window) = at_the_last_gate([
        lead("adjust", "requirement"),
        chores::outage(),
        Answer::text("decline: Tenon can't send a fax."),
        lead("adjust", "selection"),
        chores::shrink_into(60, "web"),
    ])
    .await;
    type_width(&window, "500").await;
    window.send("Message", "and fax them").await;
    window.click("Try again").await;
    window.shows("so nothing was changed").await;
    window.click("Leave it as it was").await;
    window.shows("It is left as it was.").await;
    window.part_shows("Nodes", "Width: 500").await;

    window.send("Message", "into web instead").await;
    window.shows("Width stays 500, as you set it.").await;
    window.click("Remove: Resize an image").await;
    window.has("//*[@aria-label = 'Nodes'][not(contains(., 'Resize'))]").await;
    window.click("Undo the last change").await;
    window.part_shows("Nodes", "Width: 500").await;

    type_width(&window, "wide").await;
    window.part_click("Nodes", "Confirm").await;
    window.part_shows("Nodes", "whole number").await;
    window.fill("Width", "45").await;
    window.part_click("Nodes", "Confirm").await;
    window.part_shows("Built and saved", "Version 1").await;
    window.part_shows("The workflow's steps", "45").await;
    window.part_shows("The workflow's steps", "web").await;
    assert_eq!(model.unanswered(), 0);
}

#[tokio::test]
async fn a_conversation_keeps_unsent_text_and_follows_a_newer_version() {
    let later = [lead("adjust", "selection"), chores::shrink_selection(30)];
    let model = Scripted::start(chores::shrink().into_iter().chain(later)).await;
    let env = env_for(&model);
    env.photo("trip/a.png", 120, 80);
    let id = env.tenon(&["build", SHRINK, "--yes", "--json"]).await.text("/definition_id");
    let window = Window::open(&env).await;
    window.part_shows("Built and saved", "Version 1").await;
    window.fill("Message", "half a thought").await;
    window.press("ctrl+n").await;
    window.shows("What would you like done?").await;
    window.has("//footer//*[@data-text = '']").await;
    window.click("Blog photos").await;
    window.has("//footer//*[@data-text = 'half a thought']").await;

    window.click("Workflows").await;
    env.tenon(&["build", "make it 30", "--from", &id, "--yes"]).await.exits(0);
    window.click("Build").await;
    window.shows("This goes on from version 2.").await;
    window.part_shows("Built and saved", "Version 2").await;
}

#[tokio::test]
async fn a_workflow_is_called_ready_only_once_its_trial_finds_nothing_wrong() {
    let (_model, env, window) = at_the_last_gate([]).await;
    window.click_containing("trip").await;
    window.fill("Folder", "nowhere").await;
    window.part_click("Nodes", "Confirm").await;
    window.part_shows("Built and saved", "its trial failed").await;
    window.part_shows("Trial", "A trial on your files failed.").await;
    window.screenshot("failed-trial-en").await;

    env.write("nowhere/notes.txt", "no picture");
    window.click("Repeat the trial").await;
    window.part_shows("Trial", "found no files").await;
    window.part_shows("Built and saved", "Look at what its trial found").await;
    window.screenshot("doubtful-trial-en").await;

    env.photo("nowhere/a.png", 120, 80);
    window.click("Repeat the trial").await;
    window.part_shows("Built and saved", "It is ready to run").await;
}
