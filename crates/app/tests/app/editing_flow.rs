//! What the editor draws is what runs.

use serde_json::{Value as Json, json};
use tenon_app::{RunInputs, Source};
use tenon_workflow::{Language, NEW_FILE};

use crate::editor::{Editor, input};
use crate::fixture::{register_plan, step};

fn watch(folder: impl Into<Json>) -> Json {
    json!({ "kind": "set_trigger", "trigger": { "kind": "folder", "folder": folder.into() } })
}

fn duplicate(step: &str) -> Json {
    json!({ "kind": "duplicate", "step": step })
}

/// The files that a run for the new file `trip/wide.png` would write.
async fn written_for_arrival(editor: &Editor, source: Source) -> Vec<String> {
    let inputs = RunInputs::from_iter([(NEW_FILE.to_owned(), json!("trip/wide.png"))]);
    let preview =
        editor.app.runs.preview(source, editor.fixture.env.folder(), inputs).await.unwrap();
    preview.report.changes.into_iter().map(|change| change.path).collect()
}

/// Reads prices.csv, keeps the rows over 1, and saves them as out.csv.
async fn filtering() -> Editor {
    let mut editor = Editor::new().await;
    editor.fixture.env.write("prices.csv", "item,price\npin,1\ncup,5\nlamp,20\n");
    editor.add(&["table.filter", "table.save"]).await;
    editor.fill("read_table", "path", "prices.csv").await;
    editor.fill("filter_table", "formula", "price > 1").await;
    editor.fill("save_table", "path", "out.csv").await;
    editor
}

async fn saved_rows(editor: &Editor) -> Vec<String> {
    editor.run().await;
    editor.fixture.env.read("out.csv").lines().skip(1).map(str::to_owned).collect()
}

async fn columns(editor: &Editor, step: &str) -> Vec<String> {
    editor.app.drafts.columns(editor.view.draft.clone(), step.to_owned(), None).await.unwrap()
}

#[tokio::test]
async fn a_loop_over_the_watched_folder_takes_the_new_file_as_a_built_one_does() {
    let mut editor = Editor::shrinking().await;
    let unwatched = editor.view.draft.clone();
    editor.edit(watch("./trip/")).await;
    assert_eq!(written_for_arrival(&editor, editor.save().await).await, ["blog/wide.png"]);
    assert_eq!(editor.run().await.report.unwrap().changes.len(), 2, "by hand, it takes them all");
    assert_eq!(json!(editor.inspect("each").await.settings[0].entry)["kind"], "link");

    let copy = step("copy", "file.copy", json!({ "folder": "out" }));
    let each = json!({ "id": "each", "kind": "for_each", "over": "trip", "body": [copy] });
    let plan = json!({ "name": "Built", "trigger": watch("trip")["trigger"], "steps": [each] });
    let id = register_plan(&editor.fixture, &editor.app, None, plan).await;
    let mut built = editor.app.workflows.get(id, None).await.unwrap().inputs;
    built.retain(|input| !input.is_named_path);
    assert_eq!(built, editor.workflow().inputs);

    editor.edit(watch("elsewhere")).await;
    assert_eq!(editor.workflow().inputs, [], "it runs once for the files that arrive together");
    editor.edit(json!({ "kind": "set_trigger", "trigger": null })).await;
    assert_eq!(editor.view.draft, unwatched);
}

#[tokio::test]
async fn a_new_loop_lists_the_watched_folder_and_knows_it_by_its_full_path() {
    let mut editor = Editor::new().await;
    editor.fixture.env.photo("trip/wide.png", 12, 6);
    editor.fixture.env.photo("trip/old.png", 12, 6);
    editor.edit(watch("trip")).await;
    editor.add(&["for_each", "file.copy"]).await;
    editor.fill("copy_file", "folder", "out").await;
    assert_eq!(written_for_arrival(&editor, editor.save().await).await, ["out/wide.png"]);
    let full = editor.fixture.env.folder().join("trip");
    editor.fill("list_file", "folder", full.to_str().unwrap()).await;
    assert_eq!(written_for_arrival(&editor, editor.save().await).await, ["out/wide.png"]);
}

#[tokio::test]
async fn a_duplicated_filter_joins_the_chain() {
    let mut editor = filtering().await;
    editor.edit(duplicate("filter_table")).await;
    editor.fill("filter_table_copy", "formula", "price < 10").await;
    assert_eq!(saved_rows(&editor).await, ["cup,5"]);
}

#[tokio::test]
async fn a_duplicated_change_of_text_joins_the_chain() {
    let mut editor = Editor::new().await;
    editor.add(&["text.template", "text.trim", "file.write"]).await;
    editor.edit(duplicate("trim_text")).await;
    assert_eq!(
        editor.links()[2..],
        ["trim_text_copy <trim_text.text", "write_file <trim_text_copy.text"]
    );
}

#[tokio::test]
async fn a_lane_hands_its_table_on_and_a_second_one_that_is_passed_by_is_a_problem() {
    let mut editor = filtering().await;
    editor.add_at("filter_table", &["parallel", "table.filter"]).await;
    editor.fill("filter_table_2", "formula", "price < 10").await;
    assert_eq!(saved_rows(&editor).await, ["cup,5"]);

    editor.add_at("together.2", &["table.top"]).await;
    editor.fill("top_table", "count", "1").await;
    let lost = "top_table: Nothing uses this step's result. Link a later step to it, or delete it.";
    assert_eq!(editor.problems(), [lost]);
    editor.add(&["table.save"]).await;
    assert_eq!(editor.problems(), [""; 0]);
}

#[tokio::test]
async fn a_table_that_only_a_loop_changes_is_a_problem() {
    let mut editor = filtering().await;
    editor.add_at("filter_table", &["while", "table.dedupe", "table.trim"]).await;
    assert_eq!(
        editor.view.problems.iter().map(|it| &it.step).collect::<Vec<_>>(),
        ["dedupe_table"]
    );
}

#[tokio::test]
async fn a_fixed_name_in_a_loop_is_a_problem_until_both_are_kept() {
    let mut editor = Editor::shrinking().await;
    editor.fill("save_image", "path", "small.png").await;
    assert_eq!(editor.view.problems.len(), 1);
    assert_eq!(json!(editor.view.problems[0].key), input("path"));
    editor.fill("save_image", "if_exists", "keep_both").await;
    assert_eq!(editor.run().await.report.unwrap().changes.len(), 2);
}

#[tokio::test]
async fn columns_are_those_of_the_real_table_at_that_step_and_nothing_is_written() {
    let mut editor = filtering().await;
    assert_eq!(columns(&editor, "filter_table").await, ["item", "price"]);
    editor.add_at("save_table", &["table.compute", "table.sort"]).await;
    assert_eq!(columns(&editor, "sort_table").await, [""; 0], "the step before it is unfinished");
    editor.fill("compute_table", "name", "twice").await;
    editor.fill("compute_table", "expression", "price * 2").await;
    assert_eq!(columns(&editor, "sort_table").await, ["item", "price", "twice"]);
    assert!(!editor.fixture.env.folder().join("out.csv").exists());

    let mut editor = Editor::new().await;
    editor.fixture.env.write("in/一月.csv", "品名,数量\n纸,3\n");
    editor.edit(watch("in")).await;
    editor.add(&["table.sort"]).await;
    assert_eq!(columns(&editor, "sort_table").await, ["品名", "数量"]);
    editor.add_at("end", &["for_each", "table.top"]).await;
    assert_eq!(columns(&editor, "top_table").await, ["品名", "数量"]);
}

#[tokio::test]
async fn tables_in_a_list_are_named_by_their_steps() {
    let editor = Editor::new().await;
    let read = |id| step(id, "table.read", json!({ "path": "a.csv" }));
    let both = json!({ "tables": { "expression": "[a.table, b.table]" } });
    let steps = json!([read("a"), read("b"), step("c", "table.stack", both)]);
    let id =
        register_plan(&editor.fixture, &editor.app, None, json!({ "name": "Two", "steps": steps }));
    let diagram = editor.app.workflows.get(id.await, None).await.unwrap().diagram;
    let chip = &diagram.boxes[3].figure.chips[0];
    assert_eq!(chip.value.get(Language::En), "from Read a table + Read a table");
}
