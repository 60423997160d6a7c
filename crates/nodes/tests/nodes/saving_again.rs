//! Files that a run reads and then saves over, by whatever way their content comes back.

use serde_json::{Value as Json, json};

use crate::test_env::{TestEnv, gbk};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn marked(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").into_bytes()
}

#[test]
fn a_text_file_keeps_its_encoding() {
    for encode in [gbk, utf16, marked] {
        let env = TestEnv::new().with("a.txt", encode("会议在星期一举行\r\n"));
        for path in ["b.txt", "a.txt"] {
            let read = ("file.read", json!({ "file": "a.txt" }));
            let replace = ("text.replace", json!({ "find": "一", "with": "二" }));
            env.chain(&[read, replace, ("file.write", json!({ "path": path }))]).unwrap();
        }
        assert_eq!(env.bytes("a.txt"), encode("会议在星期二举行\r\n"));
        assert_eq!(env.text("b.txt"), "会议在星期二举行\r\n");
    }
}

#[test]
fn a_csv_file_keeps_its_form_when_its_rows_come_from_elsewhere() {
    let text = "姓名;所在城市\n王小明;北京市朝阳区\n";
    let env = TestEnv::new().with("a.csv", gbk(text)).with("new.csv", "姓名,所在城市\n李红,上海\n");
    let save = || ("table.save", json!({ "path": "a.csv" }));
    let rows = ("table.rows", json!({ "table": "a.csv" }));
    env.chain(&[rows, ("table.from_rows", json!({})), save()]).unwrap();
    assert_eq!(env.bytes("a.csv"), gbk(text));
    env.chain(&[("table.stack", json!({ "tables": ["new.csv", "a.csv"] })), save()]).unwrap();
    assert_eq!(env.bytes("a.csv"), gbk(&text.replacen('\n', "\n李红;上海\n", 1)));
}

#[test]
fn a_note_under_a_csv_table_stays_apart_from_it() {
    let env = TestEnv::new().with("a.csv", "k,n\nb,2\na,1\n\nSource: the ledger\n");
    let sort = ("table.sort", json!({ "table": "a.csv", "column": "k" }));
    env.chain(&[sort, ("table.save", json!({ "path": "a.csv" }))]).unwrap();
    assert_eq!(env.text("a.csv"), "k,n\na,1\nb,2\n,\nSource: the ledger,\n");
}

#[test]
fn a_json_table_keeps_its_nested_values_and_what_stands_around_it() {
    let row = json!({ "id": 1, "tags": ["a"], "owner": { "name": "Ada" }, "text": "[1]" });
    let deduped = |text: String| {
        let env = TestEnv::new().with("a.json", text);
        let dedupe = ("table.dedupe", json!({ "table": "a.json" }));
        env.chain(&[dedupe, ("table.save", json!({ "path": "a.json" }))]).unwrap();
        env.text("a.json")
    };
    let parsed = |text: &str| serde_json::from_str::<Json>(text).unwrap();
    let wrapped = deduped(json!({ "version": 2, "data": [row, row], "next": null }).to_string());
    assert_eq!(parsed(&wrapped), json!({ "version": 2, "data": [row], "next": null }));
    let on_lines = deduped(format!("{row}\n{row}\n"));
    assert_eq!(Vec::from_iter(on_lines.lines().map(parsed)), [row]);
}
