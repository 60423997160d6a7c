//! What holds on every screen, and Settings.

use std::fs;

use serde_json::{Value as Json, json};
use tenon_scripted::{Answer, Scripted};
use tenon_tests::{TestEnv, binary};

use crate::window::{PATIENCE, Window};

const PALETTE: &str = "Search and commands";
const BACKGROUND: &str = "return getComputedStyle(document.body).backgroundColor";

async fn command(window: &Window, words: &str, title: &str) {
    window.press("ctrl+k").await;
    window.fill(PALETTE, words).await;
    window.has(&format!("//*[@role = 'option'][@aria-selected = 'true'][span = '{title}']")).await;
    window.press("Return").await;
    window.has("//body[not(.//dialog)]").await;
}

fn settings(env: &TestEnv) -> Json {
    serde_json::from_slice(&fs::read(env.home().join("settings.json")).unwrap()).unwrap()
}

#[tokio::test]
async fn the_keyboard_reaches_screens_templates_and_workflows() {
    let model = Scripted::start([]).await;
    let env = TestEnv::with_endpoint(&model.base_url());
    let window = Window::open(&env).await;
    window.fill("Message", "half a thought").await;

    command(&window, "table conv", "Convert a table").await;
    window.part_shows("Run this workflow", "Working folder").await;
    window.press("ctrl+5").await;
    window.has("//h1[. = 'Activity']").await;
    command(&window, "convert a table", "Convert a table").await;
    window.part_shows("Workflow", "Version 1").await;
    assert!(!window.has_part("Run this workflow").await, "the workflow comes before its template");

    window.press("ctrl+slash").await;
    window.has("//dialog//div[dt = 'Settings'][dd = 'Ctrl,']").await;
    window.press("Escape").await;
    window.has("//body[not(.//dialog)]").await;
    window.press("ctrl+1").await;
    window.has("//nav/button[@aria-current = 'page'][. = 'Build']").await;
    window.press("s").await;
    window.has("//textarea[. = 'half a thoughts']").await;
}

#[tokio::test]
async fn a_chosen_theme_outlasts_a_restart() {
    let model = Scripted::start([]).await;
    let env = TestEnv::with_endpoint(&model.base_url());
    let window = Window::open(&env).await;
    window.shows("Settings").await;
    let light = window.evaluate(BACKGROUND).await;
    command(&window, "dark", "Appearance: Dark").await;
    window.has("/html[@data-theme = 'dark']").await;
    drop(window);

    let window = Window::open(&env).await;
    window.click("Settings").await;
    assert_ne!(window.evaluate(BACKGROUND).await, light);
    window.choose("Appearance", "Follow the system").await;
    window.has("/html[@data-theme = 'system']").await;
    assert_eq!(settings(&env)["theme"], Json::Null);
}

#[tokio::test]
async fn a_model_is_removed_and_an_agent_gets_one_from_the_provider_s_list() {
    let list = json!({ "data": [{ "id": "oak" }, { "id": "elm" }] });
    let server =
        Scripted::start([Answer::status(200, list.to_string()), Answer::text("ready")]).await;
    let env = TestEnv::default();
    let gguf = env.models().join("smollm2-135m.gguf");
    fs::create_dir(env.models()).unwrap();
    fs::write(&gguf, [0; 3000]).unwrap();
    let window = Window::open(&env).await;

    window.click("Settings").await;
    window.shows("Models take 3.0 kB of your disk.").await;
    window.click_at("//button[starts-with(@aria-label, 'Remove SmolLM2')]").await;
    window.shows("It is in use").await;
    window.click("Remove").await;
    window.shows("No model is ready").await;
    assert!(!gguf.exists());

    window.click("Change: Skeleton").await;
    window.click_at("//li//label/strong[. = 'Use an API']").await;
    window.choose("Provider", "Other (OpenAI-compatible)").await;
    window.fill("Address", &server.base_url()).await;
    window.click("List the models").await;
    window.choose("Models on offer", "oak").await;
    window.click("Use this model").await;
    window.shows("oak · API").await;
    assert_eq!(settings(&env)["agent_models"]["skeleton"]["model"], "oak");
}

#[tokio::test]
async fn a_second_start_joins_the_first() {
    let mut env = TestEnv::default();
    let bus = std::env::var_os("DBUS_SESSION_BUS_ADDRESS").expect("`make test` starts a bus");
    env.set("DBUS_SESSION_BUS_ADDRESS", bus);
    let window = Window::open(&env).await;
    window.shows("Welcome to Tenon").await;

    let mut second = tokio::process::Command::new(binary("tenon-desktop"));
    let ended = second.envs(&env.variables).kill_on_drop(true).status();
    let ended = tokio::time::timeout(PATIENCE, ended).await;
    assert!(ended.expect("the second start ends by itself").unwrap().success());
    window.shows("Welcome to Tenon").await;
}
