//! What accounts and cards say, in both languages.

use serde_json::{Value as Json, json};
use tenon_app::{Account, App, RunInputs, Source};
use tenon_workflow::Label;

use crate::fixture::{Fixture, latest, register_plan, run, step};

async fn with_steps(steps: Json) -> (Fixture, App, Source) {
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    let id = register_plan(&fixture, &app, None, json!({ "name": "Chore", "steps": steps })).await;
    (fixture, app, latest(id))
}

fn lines(account: Account) -> Label {
    Label::join(account.lines.into_iter().map(|line| line.text), " ")
}

/// The values of the step's settings that have these titles.
async fn shown<const N: usize>(steps: Json, step: &str, titles: [&str; N]) -> [Label; N] {
    let (_fixture, app, source) = with_steps(steps).await;
    let boxes = app.workflows.check(source).await.unwrap().diagram.boxes;
    let chips = &boxes.iter().find(|it| it.figure.id == step).unwrap().figure.chips;
    titles.map(|title| chips.iter().find(|chip| chip.name.en == title).unwrap().value.clone())
}

#[tokio::test]
async fn a_run_without_a_loop_says_what_it_read_and_saved() {
    let (fixture, app, source) = with_steps(json!([
        step("a", "table.filter", json!({ "table": "pets.csv", "formula": "age > 5" })),
        step("b", "table.save", json!({ "path": "old.csv" })),
    ]))
    .await;
    fixture.env.write("pets.csv", "name,age\nRex,9\nTom,2\nBo,3\n");
    let preview = app.runs.preview(source.clone(), fixture.env.folder(), RunInputs::new()).await;
    assert_eq!(lines(preview.unwrap().account).en, "3 rows read. 1 row would be saved in old.csv.");
    assert_eq!(
        lines(run(&fixture, &app, source.clone()).await.account),
        Label::new("3 rows read. 1 row saved in old.csv.", "已读取 3 行。 已把 1 行存入 old.csv。")
    );

    fixture.env.write("pets.csv", "name,age\nTom,2\n");
    assert_eq!(
        lines(run(&fixture, &app, source).await.account).en,
        "1 row read. “Filter rows” left nothing of 1 row. 0 rows saved in old.csv."
    );
}

#[tokio::test]
async fn other_changes_are_counted_and_a_skipped_save_is_not() {
    let skipped = json!({ "table": "a.csv", "path": "b.csv", "if_exists": "skip" });
    let (fixture, app, source) = with_steps(json!([
        step("a", "table.save", skipped),
        step("b", "file.write", json!({ "text": "Hi", "path": "c.txt" })),
        step("c", "file.move", json!({ "file": "a.csv", "folder": "done" })),
    ]))
    .await;
    fixture.env.write("a.csv", "n\n1\n");
    fixture.env.write("b.csv", "n\n2\n");
    let told = lines(run(&fixture, &app, source).await.account);
    assert_eq!(told.en, "1 row read. 1 file created. 1 file moved.");
}

#[tokio::test]
async fn a_field_of_a_row_is_named_in_plain_words() {
    let letter = json!({
        "text": { "expression": "item['地址']" },
        "path": { "template": "out/{{ item.Name }} {{ item['地址'] }}.txt" },
    });
    let steps = json!([
        step("rows", "table.rows", json!({ "table": "people.csv" })),
        { "id": "each", "kind": "for_each", "over": { "expression": "rows.items" },
          "body": [step("write", "file.write", letter)] },
    ]);
    assert_eq!(
        shown(steps, "write", ["Text", "Save as"]).await,
        [
            Label::new("[地址]", "【地址】"),
            Label::new("out/[Name] [地址].txt", "out/【Name】 【地址】.txt"),
        ]
    );
}

#[tokio::test]
async fn a_colour_is_named_in_both_languages_and_any_other_text_is_left_alone() {
    let mark = json!({ "image": "a.png", "text": "white" });
    let steps = json!([step("mark", "image.watermark", mark)]);
    let expected = [Label::new("white", "白色"), Label::verbatim("white")];
    assert_eq!(shown(steps, "mark", ["Color", "Text"]).await, expected);
}
