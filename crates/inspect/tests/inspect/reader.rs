use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use tenon_inspect::{FileExcerpt, Reader};
use tenon_tests::Desk;
use tenon_workflow::WatchedFolder;

fn reader(desk: &Desk) -> Reader {
    Reader::new(Arc::new(tenon_nodes::registry()), desk.folder())
}

#[test]
fn a_table_is_read_with_a_steps_settings_and_a_bad_one_is_refused() {
    let desk = Desk::default();
    desk.write("a.csv", "x,y\nitem,price\ntea,4\n");
    let reader = reader(&desk);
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
    let desk = Desk::default();
    ["in/a.csv", "in/b.csv", "in/a.txt"].iter().for_each(|name| desk.write(name, ""));
    let (file_kind, pattern) = (Some("table".into()), Some("a*".into()));
    let watched = WatchedFolder { folder: "in".into(), file_kind, pattern };
    assert_eq!(reader(&desk).list_watched(&watched).unwrap(), [Path::new("in/a.csv")]);
}

#[test]
fn a_web_page_gives_its_words() {
    let desk = Desk::default();
    desk.write("a.HTML", "<p>Open <b>daily</b></p><script>hidden()</script>");
    assert_eq!(reader(&desk).document_text(Path::new("a.HTML")).unwrap().trim(), "Open daily");
}

#[test]
fn each_kind_of_file_is_shown_as_what_it_is() {
    let desk = Desk::default();
    desk.photo("a.png", 640, 40);
    desk.write("a.csv", format!("item\n{}", "tea\n".repeat(30)));
    desk.write("a.txt", "x".repeat(5_000));
    desk.write("bad.pdf", "no PDF");
    let shown = |name: &str| json!(FileExcerpt::of(&reader(&desk), Path::new(name)));
    assert_eq!((&shown("a.png")["width"], &shown("a.png")["height"]), (&json!(640), &json!(40)));
    let table = json!({ "kind": "table", "columns": ["item"], "row_count": 30, "first_rows": vec![["tea"]; 10] });
    assert_eq!(shown("a.csv"), table);
    assert_eq!(shown("a.txt")["text"], "x".repeat(2_000));
    assert_eq!(shown("bad.pdf"), json!(null));
}
