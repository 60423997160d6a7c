//! Sample files for the examples of the table nodes, and what their tests share.

use std::sync::LazyLock;

use rusqlite::{Connection, MAIN_DB};
use rust_xlsxwriter::{Workbook, Worksheet};
use serde_json::{Value as Json, json};
use tenon_engine::Fault;

use crate::test_env::TestEnv;

pub fn samples(env: TestEnv) -> TestEnv {
    static BIRDS: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut database = Connection::open_in_memory().unwrap();
        let script =
            "CREATE TABLE birds (name, seen); INSERT INTO birds VALUES ('wren', 3), ('jay', 5)";
        database.execute_batch(script).unwrap();
        database.serialize(MAIN_DB).unwrap().to_vec()
    });
    let authors =
        "author,name,born\nAusten,Jane Austen,1775-12-16\nWoolf,Virginia  Woolf ,1882-01-25\n";
    env.with("authors.csv", authors)
        .with("rainfall.csv", "town,March,April\nBergen,170.1,110.2\nCairo,4,\n")
        .with("harvest.csv", "crop;kg;day\nrye;1.250,50;21.08.2023\n")
        .with("birds.db", &*BIRDS)
}

/// The lines of the CSV file that `nodes` make of the test environment's `a.csv`.
pub fn saved(env: &TestEnv, nodes: &[(&str, Json)]) -> Result<Vec<String>, Fault> {
    let read = [("table.read", json!({ "path": "a.csv" }))];
    env.chain(&[&read[..], nodes, &[("table.save", json!({ "path": "out.csv" }))]].concat())?;
    Ok(lines(env, "out.csv"))
}

/// The lines of the CSV file that one node makes of `csv`.
pub fn through(csv: &str, node: &str, arguments: Json) -> Result<Vec<String>, Fault> {
    saved(&TestEnv::new().with("a.csv", csv), &[(node, arguments)])
}

pub fn lines(env: &TestEnv, name: &str) -> Vec<String> {
    env.text(name).trim_start_matches('\u{FEFF}').lines().map(str::to_owned).collect()
}

/// An xlsx file of one sheet.
pub fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet());
    workbook.save_to_buffer().unwrap()
}

/// The XML that has the addresses of the links in a workbook's first sheet.
pub fn links(env: &TestEnv, workbook: &str) -> String {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(env.bytes(workbook))).unwrap();
    let links = archive.by_name("xl/worksheets/_rels/sheet1.xml.rels").unwrap();
    std::io::read_to_string(links).unwrap()
}
