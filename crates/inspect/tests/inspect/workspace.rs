use std::sync::Arc;

use serde_json::{Value as Json, json};
use tenon_builder::{Disclosure, FileSummary, Workspace};
use tenon_engine::{Files, Inputs};
use tenon_inspect::FolderWorkspace;
use tenon_tests::Desk;
use tenon_workflow::enrich;

fn folder(desk: &Desk) -> FolderWorkspace {
    FolderWorkspace::new(&desk.folder(), Arc::new(tenon_nodes::registry()))
}

/// As a model with consent is told of it.
fn look(desk: &Desk, path: &str) -> String {
    let told =
        Disclosure::Samples { values: 12, said: "" }.describe(path, &folder(desk).look(path));
    told.split_once(": ").unwrap().1.to_owned()
}

#[test]
fn a_folder_shows_its_extensions_and_some_names() {
    let desk = Desk::default();
    let files = ["a.JPG", "b.jpg", "c.jpg", "d.jpg", "e.jpg", "z.txt", "inner/a"];
    files.iter().for_each(|name| desk.write(&format!("trip/{name}"), ""));
    assert_eq!(folder(&desk).names(), ["trip"]);
    assert_eq!(
        look(&desk, "trip"),
        r#"folder of jpg, txt; files such as "a.JPG", "z.txt", "b.jpg", "c.jpg"; subfolders "inner""#
    );
    assert_eq!(folder(&desk).look("out/new.xlsx"), FileSummary::default());
}

#[test]
fn a_table_shows_its_columns_and_a_few_short_values() {
    let desk = Desk::default();
    let note = "long ".repeat(20);
    let row =
        |n| format!("{};{};{note};31.01.2024;007\n", n % 20, if n < 250 { "Oslo" } else { "Rome" });
    let rows: String = (1..=299).map(row).collect();
    desk.write("sales/a.csv", format!("\u{feff}id;city;note;day;code\n{rows}"));
    let columns = r#"columns "id" (number, "1"), "city" ("Oslo", "Rome"), "note", "day" (date, "31.01.2024"), "code" ("007")"#;
    assert_eq!(look(&desk, "sales/a.csv"), columns);
    assert!(look(&desk, "sales").ends_with(columns));
}

#[test]
fn a_huge_wide_or_damaged_table_gives_a_bounded_answer() {
    let desk = Desk::default();
    desk.write("huge.csv", format!("item,price\n{}", "tea,4\n".repeat(2 << 20)));
    assert_eq!(look(&desk, "huge.csv"), r#"columns "item" ("tea"), "price" (number, "4")"#);

    let line = |cell: &str| (0..500).map(|n| format!("{cell}{n}")).collect::<Vec<_>>().join(",");
    desk.write("wide.csv", format!("{}\n{}\n", line("c"), line("")));
    assert_eq!(folder(&desk).look("wide.csv").columns.len(), 60);

    desk.write("bad.xlsx", b"PK\x03\x04 cut short");
    assert_eq!(look(&desk, "bad.xlsx"), "file");
}

#[test]
fn a_path_that_is_not_there_has_its_nearest() {
    let desk = Desk::default();
    desk.write("Reports/summary.csv", "");
    assert_eq!(folder(&desk).look("report/sumary.csv").nearest.unwrap(), "Reports/summary.csv");
    assert_eq!(folder(&desk).look("Reports/other.csv").nearest, None);
}

#[test]
fn json_shows_its_keys_and_text_its_first_lines() {
    let desk = Desk::default();
    desk.write("a.json", r#"{ "owner": { "token": "hush" }, "pets": [{ "age": 3 }] }"#);
    assert_eq!(look(&desk, "a.json"), r#"keys "owner.token", "pets[0].age""#);
    desk.write("a.log", format!("{}\n", "x".repeat(999)).repeat(9_000));
    assert_eq!(folder(&desk).look("a.log").first_lines, vec!["x".repeat(160); 5]);
    desk.write("keys.env", "TOKEN=hush");
    assert_eq!(look(&desk, "keys.env"), "file");
}

/// Has one node make a file.
fn make(desk: &Desk, node: &str, arguments: Json) {
    let step = json!({ "id": "make", "kind": "node", "node": node, "arguments": arguments });
    let plan = serde_json::from_value(json!({ "name": "Make", "steps": [step] })).unwrap();
    let (registry, files) = (tenon_nodes::registry(), Files::new(desk.folder()));
    let workflow = enrich(&plan, &registry).unwrap();
    let report = tenon_engine::run(
        &workflow,
        &registry,
        Inputs::default(),
        files,
        &Default::default(),
        &drop,
    );
    assert_eq!(report.failure, None);
}

#[test]
fn a_workbook_shows_its_sheets_and_a_word_file_its_placeholders() {
    let desk = Desk::default();
    desk.write("cats.csv", "cat\nTom\n");
    desk.write("dogs.csv", "dog,age\nRex,9\n");
    make(
        &desk,
        "table.save_sheets",
        json!({ "tables": ["cats.csv", "dogs.csv"], "path": "pets.xlsx" }),
    );
    assert_eq!(
        look(&desk, "pets.xlsx"),
        r#"sheet "cats" with columns A "cat" ("Tom"); sheet "dogs" with columns A "dog" ("Rex"), B "age" (number, "9")"#
    );

    let office = "http://schemas.openxmlformats.org";
    let text =
        "<w:p><w:r><w:t>Dear {na</w:t></w:r><w:r><w:t>me}, {{ day }}, {name}</w:t></w:r></w:p>";
    desk.write("word/document.xml", format!(r#"<w:document xmlns:w="{office}/wordprocessingml/2006/main"><w:body>{text}</w:body></w:document>"#));
    make(&desk, "zip.create", json!({ "files": ["word", "cats.csv"], "path": "letter.zip" }));
    std::fs::rename(desk.folder().join("letter.zip"), desk.folder().join("letter.docx")).unwrap();
    assert_eq!(look(&desk, "letter.docx"), r#"placeholders "name", "day""#);
}
