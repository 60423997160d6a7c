use std::sync::Arc;

use serde_json::{Value as Json, json};
use tenon_app::Folder;
use tenon_builder::Workspace;
use tenon_engine::{Files, Inputs};
use tenon_tests::Desk;
use tenon_workflow::enrich;

fn folder(desk: &Desk) -> Folder {
    Folder::new(&desk.folder(), Arc::new(tenon_nodes::registry()))
}

fn look(desk: &Desk, path: &str) -> Json {
    json!(folder(desk).look(path))
}

#[test]
fn files_and_folders_have_the_family_that_reads_them() {
    let desk = Desk::default();
    for path in ["trip/a.JPG", "trip/b.png", "trip/c.txt", "mixed/a.png", "mixed/b.pdf", "mixed/c"]
    {
        desk.write(path, "");
    }
    assert_eq!(folder(&desk).names(), ["mixed", "trip"]);
    assert_eq!(
        look(&desk, "trip"),
        json!({ "exists": true, "is_folder": true, "family": "image", "extensions": ["jpg", "png", "txt"] })
    );
    desk.write("mixed/inner/a", "");
    desk.write("mixed/z.pdf", "");
    desk.write("mixed/d", "");
    let mixed = folder(&desk).look("mixed");
    assert_eq!((mixed.family, mixed.has_subfolders), (None, true));
    assert_eq!(mixed.extensions, ["pdf", "png"]);
    let unwritten = json!({ "exists": false, "is_folder": false, "family": "table" });
    assert_eq!(look(&desk, "out/new.xlsx"), unwritten);
    assert_eq!(look(&desk, "nowhere"), json!({ "exists": false, "is_folder": false }));
}

#[test]
fn a_table_shows_its_columns_and_a_few_short_values() {
    let desk = Desk::default();
    let note = "long ".repeat(20);
    let row =
        |n| format!("{};{};{note};31.01.2024;007\n", n % 20, if n < 250 { "Oslo" } else { "Rome" });
    let rows: String = (1..=299).map(row).collect();
    desk.write("sales/a.csv", format!("\u{feff}id;city;note;day;code\n{rows}"));
    let twelve: Vec<_> = (1..=12).map(|n| n.to_string()).collect();
    let columns = json!([
        { "name": "id", "kind": "number", "values": twelve },
        { "name": "city", "kind": "text", "values": ["Oslo", "Rome"] },
        { "name": "note", "kind": "text" },
        { "name": "day", "kind": "date", "values": ["31.01.2024"] },
        { "name": "code", "kind": "text", "values": ["007"] },
    ]);
    assert_eq!(look(&desk, "sales/a.csv")["columns"], columns);
    assert_eq!(look(&desk, "sales")["columns"], columns);
}

#[test]
fn a_huge_wide_or_damaged_table_gives_a_bounded_answer() {
    let desk = Desk::default();
    desk.write("huge.csv", format!("item,price\n{}", "tea,4\n".repeat(2 << 20)));
    assert_eq!(
        look(&desk, "huge.csv")["columns"][1],
        json!({ "name": "price", "kind": "number", "values": ["4"] })
    );

    let line = |cell: &str| (0..500).map(|n| format!("{cell}{n}")).collect::<Vec<_>>().join(",");
    desk.write("wide.csv", format!("{}\n{}\n", line("c"), line("")));
    assert_eq!(folder(&desk).look("wide.csv").columns.len(), 60);

    desk.write("bad.xlsx", b"PK\x03\x04 cut short");
    assert_eq!(
        look(&desk, "bad.xlsx"),
        json!({ "exists": true, "is_folder": false, "family": "table" })
    );
}

#[test]
fn a_path_that_is_not_there_has_its_nearest() {
    let desk = Desk::default();
    desk.write("Reports/summary.csv", "");
    assert_eq!(look(&desk, "report/sumary.csv")["nearest"], "Reports/summary.csv");
    assert_eq!(look(&desk, "Reports/other.csv")["nearest"], Json::Null);
}

#[test]
fn json_shows_its_keys_and_text_its_first_lines() {
    let desk = Desk::default();
    desk.write("a.json", r#"{ "owner": { "token": "hush" }, "pets": [{ "age": 3 }] }"#);
    let keys =
        json!({ "exists": true, "is_folder": false, "keys": ["owner.token", "pets[0].age"] });
    assert_eq!(look(&desk, "a.json"), keys);
    desk.write("a.log", format!("{}\n", "x".repeat(999)).repeat(9_000));
    assert_eq!(look(&desk, "a.log")["first_lines"], json!(vec!["x".repeat(160); 5]));
    desk.write("keys.env", "TOKEN=hush");
    assert_eq!(look(&desk, "keys.env"), json!({ "exists": true, "is_folder": false }));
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
    let sheets = look(&desk, "pets.xlsx")["sheets"].take();
    assert_eq!([&sheets[0]["name"], &sheets[1]["name"]], ["cats", "dogs"]);
    assert_eq!(
        sheets[1]["columns"][1],
        json!({ "name": "age", "kind": "number", "values": ["9"] })
    );

    let office = "http://schemas.openxmlformats.org";
    let text =
        "<w:p><w:r><w:t>Dear {na</w:t></w:r><w:r><w:t>me}, {{ day }}, {name}</w:t></w:r></w:p>";
    desk.write("word/document.xml", format!(r#"<w:document xmlns:w="{office}/wordprocessingml/2006/main"><w:body>{text}</w:body></w:document>"#));
    make(&desk, "zip.create", json!({ "files": ["word", "cats.csv"], "path": "letter.zip" }));
    std::fs::rename(desk.folder().join("letter.zip"), desk.folder().join("letter.docx")).unwrap();
    assert_eq!(look(&desk, "letter.docx")["placeholders"], json!(["name", "day"]));
}
