use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use tenon_inspect::{FileExcerpt, Reader};
use tenon_tests::TestEnv;
use tenon_workflow::WatchedFolder;

fn reader(env: &TestEnv) -> Reader {
    Reader::new(Arc::new(tenon_nodes::registry()), env.folder())
}

#[test]
fn a_table_is_read_with_a_steps_settings_and_a_bad_one_is_refused() {
    let env = TestEnv::default();
    env.write("a.csv", "x,y\nitem,price\ntea,4\n");
    let reader = reader(&env);
    let read = |settings: serde_json::Value| {
        reader.table_with(Path::new("a.csv"), settings.as_object().unwrap())
    };
    let table = read(json!({ "path": "other.csv", "header_row": 2 })).unwrap();
    assert_eq!(reader.records(table).unwrap()[0]["item"], "tea");
    assert_eq!(read(json!({ "header_row": "top" })).unwrap_err().code, "run.bad_value");
    assert_eq!(reader.table(Path::new("gone.csv"), None).unwrap_err().code, "file.not_found");
}

#[test]
fn a_watched_folder_lists_only_the_files_of_its_kind_and_pattern() {
    let env = TestEnv::default();
    ["in/a.csv", "in/b.csv", "in/a.txt"].iter().for_each(|name| env.write(name, ""));
    let (file_kind, pattern) = (Some("table".into()), Some("a*".into()));
    let watched = WatchedFolder { folder: "in".into(), file_kind, pattern };
    assert_eq!(reader(&env).list_watched(&watched).unwrap(), [Path::new("in/a.csv")]);
}

#[test]
fn a_web_page_gives_its_words() {
    let env = TestEnv::default();
    env.write("a.HTML", "<p>Open <b>daily</b></p><script>hidden()</script>");
    assert_eq!(reader(&env).document_text(Path::new("a.HTML")).unwrap().trim(), "Open daily");
}

#[test]
fn each_kind_of_file_is_shown_as_what_it_is() {
    let env = TestEnv::default();
    env.photo("a.png", 640, 40);
    env.write("a.csv", format!("item\n{}", "tea\n".repeat(30)));
    env.write("a.txt", "x".repeat(5_000));
    env.write("bad.pdf", "no PDF");
    let shown = |name: &str| json!(FileExcerpt::of(&reader(&env), Path::new(name)));
    assert_eq!((&shown("a.png")["width"], &shown("a.png")["height"]), (&json!(640), &json!(40)));
    let table = json!({ "kind": "table", "columns": ["item"], "row_count": 30, "first_rows": vec![["tea"]; 10] });
    assert_eq!(shown("a.csv"), table);
    assert_eq!(shown("a.txt")["text"], "x".repeat(2_000));
    assert_eq!(shown("bad.pdf"), json!(null));
}
