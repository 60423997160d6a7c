//! axe-core on every screen, in light and dark.

use std::fs;
use std::path::Path;

use serde_json::json;
use tenon_scripted::{Answer, Scripted};
use tenon_tests::TestEnv;
use tenon_tests::chores::{self, SHRINK};

use crate::running::{RUN, env_for, open_plan, step};
use crate::teams::refund;
use crate::window::Window;

/// Colours are measured once they have stopped changing.
const AUDIT: &str = r#"
    const { dataset } = document.documentElement;
    const ends = (animation) => animation.effect.getComputedTiming().endTime < Infinity;
    return (async () => {
        const found = [];
        for (const theme of ["dark", "light"]) {
            dataset.theme = theme;
            await new Promise(requestAnimationFrame);
            document.getAnimations().filter(ends).forEach((animation) => animation.finish());
            const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
            for (const { id, nodes } of violations)
                for (const { impact, html, failureSummary } of nodes)
                    if (impact === "serious" || impact === "critical")
                        found.push(`${theme} ${id}: ${html}\n${failureSummary}`);
        }
        return found;
    })();
"#;

/// The serious and critical findings on what the window shows now.
pub async fn findings(window: &Window) -> Vec<String> {
    if window.evaluate("return 'axe' in window").await == false {
        let axe = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ui/node_modules/axe-core");
        window.evaluate(&fs::read_to_string(axe.join("axe.min.js")).unwrap()).await;
    }
    serde_json::from_value(window.evaluate(AUDIT).await).unwrap()
}

/// Gathers the findings of many screens, so that one run tells them all.
struct Tour {
    window: Window,
    found: Vec<String>,
}

impl Tour {
    fn of(window: Window) -> Self {
        Self { window, found: Vec::new() }
    }

    /// Clicks the buttons, and audits the screen once it shows `text`.
    async fn audit(&mut self, buttons: &[&str], text: &str) {
        for button in buttons {
            self.window.click(button).await;
        }
        self.window.shows(text).await;
        let found = findings(&self.window).await;
        self.found.extend(found.iter().map(|finding| format!("At {text:?}, {finding}")));
    }

    fn end(self) {
        assert!(self.found.is_empty(), "{}", self.found.join("\n\n"));
    }
}

#[tokio::test]
async fn the_audit_finds_a_nameless_button_and_text_that_is_faint_in_one_theme() {
    let env = TestEnv::default();
    let window = Window::open(&env).await;
    window.shows("Welcome to Tenon").await;
    let spoil = "document.querySelector('header').append(document.createElement('button'));
                 document.querySelector('h1').style.color = '#222'";
    window.evaluate(spoil).await;
    let found = findings(&window).await;
    let kinds = Vec::from_iter(found.iter().filter_map(|finding| finding.split(':').next()));
    assert_eq!(kinds, ["dark button-name", "dark color-contrast", "light button-name"]);
}

#[tokio::test]
async fn the_first_start_empty_screens_and_settings() {
    let env = TestEnv::default();
    let mut tour = Tour::of(Window::open(&env).await);
    tour.audit(&["Download…"], "from Hugging Face?").await;
    tour.audit(&["Use an API"], "Test connection").await;
    tour.audit(&["Skip this, and choose in Settings"], "No model is ready").await;
    tour.audit(&["Workflows"], "Convert a table").await;
    tour.audit(&["Runs"], "Runs").await;
    tour.audit(&["Activity"], "its calls are listed here").await;
    tour.audit(&["Settings", "Change: Lead"], "Make scans easier to read").await;
    tour.audit(&["Forget all…"], "Forget all that you have allowed?").await;
    tour.audit(&["Cancel", "Search"], "Convert a table").await;
    tour.window.fill("Search and commands", "qqq").await;
    tour.audit(&[], "Nothing matches").await;
    tour.window.fill("Search and commands", "keyboard").await;
    tour.window.press("Return").await;
    tour.audit(&[], "New line").await;
    tour.end();
}

#[tokio::test]
async fn building_previewing_and_running() {
    let model = Scripted::start(chores::shrink()).await;
    let env = env_for(&model);
    env.photo("trip/a.png", 120, 80);
    let mut tour = Tour::of(Window::open(&env).await);
    tour.window.send("Message", SHRINK).await;
    tour.audit(&[], "repeats for each item").await;
    tour.window.part_click("Requirement", "Confirm").await;
    tour.audit(&[], "For each").await;
    tour.window.part_click("Skeleton", "Confirm").await;
    tour.audit(&[], "blog/a.png").await;
    tour.window.click_containing("Width").await;
    tour.audit(&[], "Click a value to change it").await;
    tour.window.press("Escape").await;
    tour.window.click_containing("Swap").await;
    tour.audit(&[], "Crop").await;
    tour.window.press("Escape").await;
    tour.audit(&["Confirm"], "Built and saved").await;
    tour.audit(&["Run"], "Working folder").await;
    tour.audit(&["Preview"], "Run for real").await;
    tour.window.click_at("//form//button[contains(., 'blog/a.png')]").await;
    tour.audit(&[], "After").await;
    tour.window.press("Escape").await;
    tour.audit(&["Run for real"], "Allow this workflow to…").await;
    tour.audit(&["Allow"], "Run again").await;
    tour.audit(&["Runs"], "Blog photos").await;
    tour.window.click_containing("Blog photos").await;
    tour.audit(&[], "Undo").await;
    tour.audit(&["Workflows", "Open", "History"], "Runs of this workflow").await;
    tour.audit(&["Export"], "Tenon file").await;
    tour.end();
}

#[tokio::test]
async fn tables_failures_triggers_and_the_editor() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    env.write("pets.csv", "name,years\nRex,9\n");
    let steps = [step("a", "table.sort", json!({ "table": "pets.csv", "column": "years" }))];
    let plan = json!({ "trigger": { "kind": "schedule", "cron": "0 8 1 1 *" }, "steps": steps });
    let mut tour = Tour::of(open_plan(&env, plan).await);
    tour.audit(&["Turn on…"], "Working folder").await;
    tour.window.click("Run").await;
    tour.window.part_click(RUN, "Start").await;
    tour.audit(&["Allow"], "Run again").await;
    tour.window.click_at("//*[@data-status][.//h3 = 'Sort rows']").await;
    tour.audit(&[], "Rex").await;
    env.write("pets.csv", "name\nRex\n");
    tour.window.click("Run").await;
    tour.window.part_click(RUN, "Start").await;
    tour.audit(&[], "Fix this…").await;
    tour.audit(&["More for Chore"], "Duplicate").await;
    tour.window.press("Escape").await;

    tour.audit(&["Edit"], "Build it step by step").await;
    for (step, text) in [("Start", "what it asks for"), ("Sort rows", "If it fails")] {
        tour.window
            .click_at(&format!("//*[@aria-modal]//*[@role = 'figure']//h3[. = '{step}']"))
            .await;
        tour.audit(&[], text).await;
    }
    tour.audit(&["Add a step"], "Loops and branches").await;
    tour.end();
}

#[tokio::test]
async fn teams_the_shop_and_activity() {
    let answer = "It is **refunded**.\n\n| Order | Paid |\n|---|---|\n| 88231 | `299` |";
    let model = Scripted::start(refund(answer).into_iter().chain([Answer::status(401, "")])).await;
    let env = TestEnv::with_endpoint(&model.base_url());
    let mut tour = Tour::of(Window::open(&env).await);
    tour.audit(&["Teams"], "Who is on this team").await;
    tour.window.send("Message", "Please refund order 88231").await;
    tour.audit(&[], "Your approval is needed").await;
    tour.audit(&["Approve"], "It is refunded.").await;
    tour.window.send("Message", "Thank you").await;
    tour.audit(&[], "Check the key in Settings").await;
    tour.audit(&["Shop"], "Orders of").await;
    tour.audit(&["Activity"], "Most used").await;
    tour.end();
}
