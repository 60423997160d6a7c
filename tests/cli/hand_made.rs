//! Workflows written as plans, and what a folder holds.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};
use tenon_tests::TestEnv;

/// Lies outside the user's folder, which tests compare byte for byte.
pub const CANVAS: &str = "../canvas.json";

pub fn step(id: &str, node: &str, arguments: Json) -> Json {
    json!({ "id": id, "kind": "node", "node": node, "arguments": arguments })
}

pub fn each(over: Json, body: Json) -> Json {
    json!({ "id": "each", "kind": "for_each", "over": over, "body": body })
}

pub fn formula(source: &str) -> Json {
    json!({ "expression": source })
}

/// `body` for each row of `rows.csv`.
pub fn each_row(body: Json) -> Json {
    json!([
        step("rows", "table.rows", json!({ "table": "rows.csv" })),
        each(formula("rows.items"), json!([body]))
    ])
}

pub async fn compile(env: &TestEnv, steps: Json) {
    env.write("../plan.json", json!({ "name": "By hand", "steps": steps }).to_string());
    env.tenon(&["compile", "../plan.json", "--out", CANVAS]).await.exits(0);
}

/// Every file's bytes, by its path. A folder has none.
pub fn contents(folder: &Path) -> BTreeMap<String, Option<Vec<u8>>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if entry.file_type().unwrap().is_dir() {
            found.extend(contents(&path).into_iter().map(|it| (format!("{name}/{}", it.0), it.1)));
        }
        found.insert(name, fs::read(path).ok());
    }
    found
}
