//! Looking after workflows, taking them elsewhere, and looking into their runs.

use fantoccini::key::Key;
use serde_json::{Value as Json, json};
use tenon_scripted::Scripted;
use tenon_tests::chores;

use crate::running::{RUN, env_for, open_plan, step};
use crate::window::Window;

async fn choose_action(window: &Window, workflow: &str, action: &str) {
    window.click(&format!("More for {workflow}")).await;
    window.click_at(&format!("//*[@role = 'menuitem'][. = '{action}']")).await;
}

async fn select_step(window: &Window, title: &str) {
    window.click_at(&format!("//*[@data-status][.//h3[. = '{title}']]")).await;
}

#[tokio::test]
async fn a_workflow_is_renamed_duplicated_found_deleted_and_brought_back() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    let steps = [step("a", "file.write", json!({ "text": "Hi", "path": "note.txt" }))];
    let trigger = json!({ "kind": "schedule", "cron": "0 8 1 1 *" });
    let window = open_plan(&env, json!({ "trigger": trigger, "steps": steps })).await;
    window.click("Turn on…").await;
    window.click("Turn on").await;
    window.click("Allow").await;
    window.part_shows("Trigger", "Next: Jan 1").await;

    choose_action(&window, "Chore", "Rename…").await;
    window.fill("Name", "New year").await;
    window.click("Rename").await;
    window.has("//h1[. = 'New year']").await;
    window.click("Back to all workflows").await;
    choose_action(&window, "New year", "Duplicate").await;
    window.part_shows("New year copy", "Off").await;

    choose_action(&window, "New year", "Delete").await;
    window.shows("Its trigger is turned off").await;
    window.click_at("//dialog//button[. = 'Delete']").await;
    window.shows("“New year” was deleted.").await;
    let listed = env.tenon(&["trigger", "list", "--json"]).await.json();
    assert_eq!((&listed[0]["name"], &listed[1]), (&json!("New year copy"), &Json::Null));
    window.click_at("//summary[. = 'Deleted (1)']").await;
    window.click("Bring back: New year").await;
    window.part_shows("New year", "Off").await;

    choose_action(&window, "New year copy", "Delete").await;
    window.click("Undo").await;
    window.part_shows("New year copy", "Version 1").await;
    window.fill("Search workflows and templates", "COPY year").await;
    window
        .has("//main[not(.//li[@aria-label = 'New year'])]//li[@aria-label = 'New year copy']")
        .await;
}

#[tokio::test]
async fn an_earlier_version_is_compared_restored_and_exported() {
    let sort = |path| {
        [
            step("a1", "table.sort", json!({ "table": "pets.csv", "column": "years" })),
            step("a2", "table.save", json!({ "path": path })),
        ]
    };
    let revised = chores::sort_pets("years", "new.csv");
    let model = Scripted::start([chores::lead("adjust", "selection"), revised]).await;
    let env = env_for(&model);
    env.write("pets.csv", "name,years\nRex,9\n");
    let window = open_plan(&env, json!({ "steps": sort("old.csv") })).await;
    window.click("Change by chat").await;
    window.shows("Built and saved").await;
    window.send("Message", "save it as new.csv").await;
    window.click("Confirm").await;
    window.part_shows("Built and saved", "Version 2").await;

    window.click("Workflows").await;
    window.click("Open").await;
    window.click("History").await;
    window.part_shows("Versions", "old.csv → new.csv").await;
    window.click_at("//aside//button[strong = 'Version 1']").await;
    window.click("Restore…").await;
    window.has("//dialog[contains(., 'new.csv → old.csv')]").await;
    window.click("Restore").await;
    window.part_shows("Workflow", "Version 3").await;

    window.click("Export").await;
    window.click("Dify").await;
    window.has("//dialog//*[@role = 'alert']//strong[. = 'Save a table']").await;
    window.has("//dialog//button[. = 'Save…'][@disabled]").await;
    let save = async |format, note, file| {
        window.click(format).await;
        window.part_shows("What you need to know", note).await;
        window.click("Save…").await;
        window.answer_dialog("Export the workflow", &env.folder().join(file)).await;
        window.shows(&format!("Saved as {}", env.folder().join(file).display())).await;
    };
    save("n8n", "Sort rows", "flow.json").await;
    let flow = env.read("flow.json");
    assert!(
        flow.contains("n8n-nodes-base") && flow.contains("old.csv") && !flow.contains("new.csv")
    );
    save("PNG picture", "", "flow.png").await;
    let (width, height) = env.size_of("flow.png");
    assert!(height > width && width > 400, "{width} × {height}");
}

#[tokio::test]
async fn a_step_shows_all_its_rows_or_its_chart_and_an_earlier_run_what_is_left() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    let rows: String = (1..=100_000).map(|n| format!("shop {n},{}\n", n % 7)).collect();
    env.write("sales.csv", format!("shop,sold\n{rows}"));
    let steps = [
        step("a", "table.read", json!({ "path": "sales.csv" })),
        step("b", "table.top", json!({ "count": 5 })),
        step("c", "chart.create", json!({})),
        step("d", "image.save", json!({ "path": "chart.png" })),
    ];
    let window = open_plan(&env, json!({ "steps": steps })).await;
    window.click("Run").await;
    window.part_click(RUN, "Start").await;
    window.click("Allow").await;
    window.shows("Run again").await;

    select_step(&window, "Read a table").await;
    window.part_shows(RUN, "100,000 rows").await;
    window.press_in("//*[@role = 'table']", Key::End).await;
    window.has("//*[@role = 'table'][count(.//*[@role = 'row']) < 40]//*[. = 'shop 100000']").await;
    window.press_in("//*[@role = 'figure'][@tabindex]", Key::Down).await;
    window.part_shows(RUN, "5 rows").await;
    window.press_in("//*[@role = 'figure'][@tabindex]", Key::Down).await;
    window.has("//form//img[starts-with(@src, 'data:image/png')]").await;
    window.click("Back to the whole run").await;
    window.click("Undo").await;
    window.has("//form//h2[. = 'Undone']").await;

    window.click("Run again").await;
    window.part_click(RUN, "Preview").await;
    window.shows("Run for real").await;
    window.click("Runs").await;
    window.click_containing("Undone").await;
    select_step(&window, "Read a table").await;
    window.shows("Only a stored preview is left").await;
    window.shows("The first 10 of 100,000 rows").await;
}

#[tokio::test]
async fn a_run_shows_its_progress_outlasts_a_look_elsewhere_and_is_cancelled() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    let steps = [
        step("a", "file.write", json!({ "text": "Hi", "path": "first.txt" })),
        step("b", "system.wait", json!({ "seconds": 600 })),
        step("c", "file.write", json!({ "text": "Hi", "path": "last.txt" })),
    ];
    let window = open_plan(&env, json!({ "steps": steps })).await;
    window.click("Run").await;
    window.part_click(RUN, "Start").await;
    window.click("Allow").await;
    window.part_shows(RUN, "Step 2 of 3 · Wait").await;
    window.has("//*[@data-status = 'running'][contains(., 'Wait')][contains(., ' sec')]").await;

    window.click("Settings").await;
    window.click("Workflows").await;
    window.part_click(RUN, "Cancel").await;
    window.part_shows(RUN, "Cancelled").await;
    window.part_shows(RUN, "first.txt").await;
    assert!(!env.folder().join("last.txt").exists());
}
