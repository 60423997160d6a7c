use std::sync::Arc;

use serde_json::{Value as Json, json};
use tenon_builder::{Disclosure, FileSummary, Workspace};
use tenon_engine::{Files, Inputs};
use tenon_inspect::FolderWorkspace;
use tenon_tests::TestEnv;
use tenon_workflow::enrich;

fn folder(env: &TestEnv) -> FolderWorkspace {
    FolderWorkspace::new(&env.folder(), Arc::new(tenon_nodes::registry()))
}

/// As a model with consent is told of it.
fn look(env: &TestEnv, path: &str) -> String {
    let told = Disclosure::Samples { values: 12, said: "" }.describe(path, &folder(env).look(path));
    told.split_once(": ").unwrap().1.to_owned()
}

#[test]
fn a_folder_shows_its_extensions_and_some_names() {
    let env = TestEnv::default();
    let files = ["a.JPG", "b.jpg", "c.jpg", "d.jpg", "e.jpg", "z.txt", "inner/a"];
    files.iter().for_each(|name| env.write(&format!("trip/{name}"), ""));
    assert_eq!(folder(&env).names(), ["trip"]);
    assert_eq!(
        look(&env, "trip"),
        r#"folder of jpg, txt; files such as "a.JPG", "z.txt", "b.jpg", "c.jpg"; subfolders "inner""#
    );
    assert_eq!(folder(&env).look("out/new.xlsx"), FileSummary::default());
}

#[test]
fn a_table_shows_its_columns_and_a_few_short_values() {
    let env = TestEnv::default();
    let note = "long ".repeat(20);
    let row =
        |n| format!("{};{};{note};31.01.2024;007\n", n % 20, if n < 250 { "Oslo" } else { "Rome" });
    let rows: String = (1..=299).map(row).collect();
    env.write("sales/a.csv", format!("\u{feff}id;city;note;day;code\n{rows}"));
    let columns = r#"columns "id" (number, "1"), "city" ("Oslo", "Rome"), "note", "day" (date, "31.01.2024"), "code" ("007")"#;
    assert_eq!(look(&env, "sales/a.csv"), columns);
    assert!(look(&env, "sales").ends_with(columns));
}

#[test]
fn a_huge_wide_or_damaged_table_gives_a_bounded_answer() {
    let env = TestEnv::default();
    env.write("huge.csv", format!("item,price\n{}", "tea,4\n".repeat(2 << 20)));
    assert_eq!(look(&env, "huge.csv"), r#"columns "item" ("tea"), "price" (number, "4")"#);

    let line = |cell: &str| (0..500).map(|n| format!("{cell}{n}")).collect::<Vec<_>>().join(",");
    env.write("wide.csv", format!("{}\n{}\n", line("c"), line("")));
    assert_eq!(folder(&env).look("wide.csv").columns.len(), 60);

    env.write("bad.xlsx", b"PK\x03\x04 cut short");
    assert_eq!(look(&env, "bad.xlsx"), "file");
}

#[test]
fn a_path_that_is_not_there_has_its_nearest() {
    let env = TestEnv::default();
    env.write("Reports/summary.csv", "");
    assert_eq!(folder(&env).look("report/sumary.csv").nearest.unwrap(), "Reports/summary.csv");
    assert_eq!(folder(&env).look("Reports/other.csv").nearest, None);
}

#[test]
fn json_shows_its_keys_and_text_its_first_lines() {
    let env = TestEnv::default();
    env.write("a.json", r#"{ "owner": { "token": "hush" }, "pets": [{ "age": 3 }] }"#);
    assert_eq!(look(&env, "a.json"), r#"keys "owner.token", "pets[0].age""#);
    env.write("a.log", format!("{}\n", "x".repeat(999)).repeat(9_000));
    assert_eq!(folder(&env).look("a.log").first_lines, vec!["x".repeat(160); 5]);
    env.write("keys.env", "TOKEN=hush");
    assert_eq!(look(&env, "keys.env"), "file");
}

/// Has one node make a file.
fn make(env: &TestEnv, node: &str, arguments: Json) {
    let step = json!({ "id": "make", "kind": "node", "node": node, "arguments": arguments });
    let plan = serde_json::from_value(json!({ "name": "Make", "steps": [step] })).unwrap();
    let (registry, files) = (tenon_nodes::registry(), Files::new(env.folder()));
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
    let env = TestEnv::default();
    env.write("cats.csv", "cat\nTom\n");
    env.write("dogs.csv", "dog,age\nRex,9\n");
    make(
        &env,
        "table.save_sheets",
        json!({ "tables": ["cats.csv", "dogs.csv"], "path": "pets.xlsx" }),
    );
    assert_eq!(
        look(&env, "pets.xlsx"),
        r#"sheet "cats" with columns A "cat" ("Tom"); sheet "dogs" with columns A "dog" ("Rex"), B "age" (number, "9")"#
    );

    let office = "http://schemas.openxmlformats.org";
    let text =
        "<w:p><w:r><w:t>Dear {na</w:t></w:r><w:r><w:t>me}, {{ day }}, {name}</w:t></w:r></w:p>";
    env.write("word/document.xml", format!(r#"<w:document xmlns:w="{office}/wordprocessingml/2006/main"><w:body>{text}</w:body></w:document>"#));
    make(&env, "zip.create", json!({ "files": ["word", "cats.csv"], "path": "letter.zip" }));
    std::fs::rename(env.folder().join("letter.zip"), env.folder().join("letter.docx")).unwrap();
    assert_eq!(look(&env, "letter.docx"), r#"placeholders "name", "day""#);
}
