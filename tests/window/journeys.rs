use std::fs;

use fantoccini::key::Key;
use serde_json::{Value as Json, json};
use tenon_scripted::{Answer, Scripted};
use tenon_tests::chores::{self, COMPRESS_INSTEAD, CROP, SHRINK};
use tenon_tests::{API_KEY, TestEnv};

use crate::window::Window;

const CANVAS: &str = "The workflow's steps";
const RUN: &str = "Run this workflow";

#[tokio::test]
async fn from_the_first_start_through_adjusting_going_back_running_and_undoing() {
    let [crop, ..] = chores::crop();
    let [compress, skeleton, selection] = chores::compress();
    let script = [Answer::text("ready"), crop, compress, skeleton.clone(), skeleton, selection];
    let model = Scripted::start(script).await;
    let env = TestEnv::default();
    env.photo("garden.jpg", 640, 480);
    let window = Window::open(&env).await;

    window.click("Use an API").await;
    window.choose("Provider", "Other (OpenAI-compatible)").await;
    window.fill("Address", &model.base_url()).await;
    window.fill("Model", "scripted").await;
    window.click("Test connection").await;
    window.shows("The model answered.").await;
    window.click("Use this model").await;
    window.shows("scripted · API").await;
    let settings = fs::read(env.home().join("settings.json")).unwrap();
    let settings: Json = serde_json::from_slice(&settings).unwrap();
    assert_eq!(settings["model"]["base_url"], json!(model.base_url()));

    window.send("Message", CROP).await;
    window.has("//mark[. = '裁剪']").await;
    window.click_at("//mark[. = '裁剪']").await;
    window.has("//li[@data-lit = 'true'][contains(., '裁剪')]").await;
    window.click_at(&format!("//*[@aria-label = \"{CANVAS}\"]//*[@data-id = 'a1']")).await;
    window.has("//mark[@data-lit = 'true'][. = '读取图片']").await;
    window.click("Adjust").await;
    window.send("What should change?", COMPRESS_INSTEAD).await;
    window.part_shows("Requirement", "压缩").await;
    window.click("Confirm").await;
    window.part_shows("Skeleton", "2 actions").await;

    window.part_click("Requirement", "Go back to here").await;
    window.shows("This clears Skeleton.").await;
    window.click("Go back").await;
    window.shows("Went back to Requirement").await;
    assert!(!window.has_part("Skeleton").await);

    window.click("Confirm").await;
    window.part_click("Skeleton", "Confirm").await;
    window.click("Swap: Compress an image").await;
    window.click_containing("Resize an image").await;
    window.click_containing("Width").await;
    window.fill("Width", "wide").await;
    window.click("Apply").await;
    window.part_shows("Nodes", "whole number").await;
    window.fill("Width", "320").await;
    window.click("Apply").await;
    window.has("//button[@data-source = 'given'][contains(., 'Width: 320')]").await;
    window.part_click("Nodes", "Back").await;
    window.shows("2 changes that you made on the card").await;
    window.click("Cancel").await;
    window.part_click("Nodes", "Confirm").await;
    window.part_shows("Built and saved", "Version 1").await;
    window.part_shows(CANVAS, "Resize an image").await;
    assert_eq!(model.unanswered(), 0);

    window.click("Run").await;
    window.part_click(RUN, "Start").await;
    window.part_shows(RUN, "This is needed.").await;
    window.fill("Image file", "garden.jpg").await;
    window.fill("Working folder", env.folder().to_str().unwrap()).await;
    window.part_click(RUN, "Start").await;
    window.click("Allow").await;
    window.part_shows(RUN, "garden-edited.jpg").await;
    window.has("//form//img[starts-with(@src, 'data:image/')]").await;
    assert_eq!(env.size_of("garden-edited.jpg"), (320, 240));
    window.click("Undo").await;
    window.shows("The files are as they were.").await;
    assert!(!env.folder().join("garden-edited.jpg").exists());

    window.click("Export").await;
    window.click("Save…").await;
    window.answer_dialog("Export the workflow", &env.folder().join("exported.json")).await;
    window.shows("Saved as").await;
    env.photo("other.jpg", 960, 600);
    env.tenon(&["check", "exported.json"]).await.exits(0);
    env.tenon(&["run", "exported.json", "--input", "path=other.jpg", "--yes"]).await.exits(0);
    assert_eq!(env.size_of("other-edited.jpg"), (320, 200));
}

#[tokio::test]
async fn a_conversation_survives_a_kill_in_the_middle_of_a_stage() {
    let [requirement, skeleton, _] = chores::shrink();
    let model = Scripted::start([requirement, Answer::hang(), skeleton]).await;
    let env = TestEnv::with_endpoint(&model.base_url());

    let window = Window::open(&env).await;
    window.send("Message", SHRINK).await;
    window.click("Confirm").await;
    window.shows("Laying out the skeleton").await;
    model.wait_for_requests(2).await;
    drop(window);
    model.wait_for_hangups(1).await;

    let window = Window::open(&env).await;
    window.part_shows("Conversation", SHRINK).await;
    window.part_shows("Requirement", "Shrink → Save").await;
    window.click("Try again").await;
    window.part_shows(CANVAS, "For each").await;
    let requests = model.requests();
    assert_eq!(requests[1], requests[2]);
}

#[tokio::test]
async fn trouble_is_explained_and_the_conversation_goes_on() {
    let [requirement, ..] = chores::shrink();
    let begun = "title: Blog\n- Make sma";
    let begun =
        Answer::events([json!({ "choices": [{ "index": 0, "delta": { "content": begun } }] })]);
    let script = [chores::wrong_key(API_KEY), begun.then_stall(), requirement];
    let model = Scripted::start(script).await;
    let env = TestEnv::with_endpoint(&model.base_url());
    env.write("damaged.json", r#"{"nodes": ["#);
    let window = Window::open(&env).await;

    window.send("Message", SHRINK).await;
    window.shows("Check the key in Settings").await;
    window.click("Try again").await;
    window.part_shows("Requirement, being written", "Make sma").await;
    window.click("Cancel").await;
    model.wait_for_hangups(1).await;
    window.click("Try again").await;
    window.part_shows("Requirement", "repeats for each item").await;

    window.click("Workflows").await;
    window.click("Import").await;
    window.answer_dialog("Import a workflow", &env.folder().join("damaged.json")).await;
    window.shows("The file is damaged").await;

    window.click("Settings").await;
    window.choose("Language", "简体中文").await;
    window.click("搭建").await;
    window.part_shows("对话", "请到设置里检查密钥").await;
}

#[tokio::test]
async fn an_example_brings_its_files_and_its_conversation_can_be_deleted() {
    let model = Scripted::start(
        [
            "title: Seeds\nfrom: seeds.csv\n- dedupe: duplicate rows … save it",
            "1",
            "# dedupe\ntable.save(table.dedupe('seeds.csv'), 'to-sow.csv')",
        ]
        .map(Answer::text),
    )
    .await;
    let mut env = TestEnv::with_endpoint(&model.base_url());
    env.set("HOME", env.folder());
    let window = Window::open(&env).await;

    window.part_shows("Templates", "Convert a table").await;
    window.click_containing("Remove the duplicate rows from").await;
    window.click("Send").await;
    window.click("Confirm").await;
    window.part_click("Skeleton", "Confirm").await;
    window.part_shows("Trial", "to-sow.csv").await;
    assert!(env.read("Tenon samples/seeds.csv").contains("Basil"));

    window.press_in("//nav//button[starts-with(@aria-label, 'Delete: ')]", Key::Enter).await;
    window.click("Delete").await;
    window.shows("What would you like done?").await;
    window.has("//nav//ul[not(li)]").await;
}

#[tokio::test]
async fn a_template_becomes_a_workflow_and_runs() {
    let model = Scripted::start([]).await;
    let env = TestEnv::with_endpoint(&model.base_url());
    env.write("a.csv", "fruit,kg\npear,2\n");
    let window = Window::open(&env).await;

    window.click("Workflows").await;
    window.click("Use: Convert a table").await;
    window.fill("Table", "a.csv").await;
    window.fill("Save as", "b.tsv").await;
    window.fill("Working folder", env.folder().to_str().unwrap()).await;
    window.part_click(RUN, "Start").await;
    window.click("Allow").await;
    window.shows("Run again").await;
    assert!(env.read("b.tsv").contains("pear\t2"));
}

#[tokio::test]
async fn a_remembered_fact_can_be_seen_and_forgotten() {
    let model = Scripted::start([]).await;
    let env = TestEnv::with_endpoint(&model.base_url());
    let window = Window::open(&env).await;

    window.click("Settings").await;
    window.fill("Something to remember", "I like WebP").await;
    window.click("Remember").await;
    window.has("//li[contains(., 'I like WebP')]").await;
    assert!(env.tenon(&["memory", "list"]).await.exits(0).stdout.contains("I like WebP"));
    window.click("Forget: I like WebP").await;
    window.shows("Nothing yet.").await;
}
