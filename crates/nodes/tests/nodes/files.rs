use std::fs::File;
use std::time::SystemTime;

use jiff::civil::date;
use jiff::tz::TimeZone;
use serde_json::{Value as Json, json};

use crate::test_env::{TestEnv, gbk};

fn folder_of(names: &[&str]) -> TestEnv {
    names.iter().fold(TestEnv::new(), |env, name| env.with(&format!("in/{name}"), name))
}

fn listed(env: &TestEnv, mut arguments: Json) -> Vec<String> {
    arguments["folder"] = "in".into();
    let files = env.run("file.list", arguments).unwrap()["files"].take();
    let name = |path: &Json| path.as_str().unwrap()["in/".len()..].replace('\\', "/");
    files.as_array().unwrap().iter().map(name).collect()
}

#[test]
fn lists_in_natural_order_without_litter() {
    let litter = [".DS_Store", "THUMBS.DB", "~$plan.xlsx", "._b2.txt", ".git/x", "__MACOSX/b2.txt"];
    let env = folder_of(&[&["b10.txt", "B9.txt", "b2.txt", "sub/a.txt"], &litter[..]].concat());
    assert_eq!(listed(&env, json!({})), ["b2.txt", "B9.txt", "b10.txt"]);
    let all = listed(&env, json!({ "recursive": true }));
    assert_eq!(all, ["b2.txt", "B9.txt", "b10.txt", "sub/a.txt"]);
}

#[test]
fn lists_a_hidden_folder_that_is_named() {
    let listed =
        TestEnv::new().with(".keep/a.txt", "").run("file.list", json!({ "folder": ".keep" }));
    assert_eq!(listed.unwrap()["files"].as_array().unwrap().len(), 1);
}

#[test]
fn kinds_and_patterns_ignore_letter_case() {
    let env = folder_of(&["a.JPG", "b.jpeg", "c.png", "IMG_1.pdf", "pdf-notes.txt"]);
    assert_eq!(listed(&env, json!({ "kind": "image" })), ["a.JPG", "b.jpeg", "c.png"]);
    for (pattern, expected) in [
        ("jpg", &["a.JPG", "b.jpeg"][..]),
        (".PDF", &["IMG_1.pdf"]),
        ("img_*", &["IMG_1.pdf"]),
        ("*.png, txt", &["c.png", "pdf-notes.txt"]),
        ("*.{png,pdf}", &["c.png", "IMG_1.pdf"]),
        ("c.png", &["c.png"]),
        ("gif", &[]),
    ] {
        assert_eq!(listed(&env, json!({ "pattern": pattern })), expected, "{pattern}");
    }
    for pattern in ["[a", "sub/*.png"] {
        let fault =
            env.run("file.list", json!({ "folder": "in", "pattern": pattern })).unwrap_err();
        assert_eq!(fault.code, "file.bad_pattern");
    }
}

#[test]
fn a_path_that_is_a_folder_means_into_it() {
    let env = TestEnv::new().with("a.txt", "A").with("there/b.txt", "B");
    for (arguments, copy) in [
        (json!({ "file": "a.txt", "path": "there" }), "there/a.txt"),
        (json!({ "file": "a.txt", "path": "new/" }), "new/a.txt"),
        (json!({ "file": "a.txt", "path": "c.txt", "folder": "both" }), "both/c.txt"),
        (json!({ "file": "a.txt", "path": "both/d.txt", "folder": "both" }), "both/d.txt"),
    ] {
        env.run("file.copy", arguments).unwrap();
        assert_eq!(env.text(copy), "A");
    }
}

#[test]
fn a_target_that_exists_is_kept_replaced_or_left() {
    let moved = |if_exists: Json| {
        let env = TestEnv::new().with("a.txt", "new").with("to/a.txt", "old");
        env.run("file.move", json!({ "file": "a.txt", "folder": "to", "if_exists": if_exists }))
            .unwrap();
        ["a.txt", "to/a.txt", "to/a (2).txt"]
            .map(|name| std::fs::read_to_string(env.path(name)).unwrap_or_default())
    };
    assert_eq!(moved(Json::Null), ["", "old", "new"]);
    assert_eq!(moved("replace".into()), ["", "new", ""]);
    assert_eq!(moved("skip".into()), ["new", "old", ""]);
}

#[test]
fn two_files_renamed_to_one_name_both_survive() {
    let env = folder_of(&["a.txt", "b.txt"]);
    let rename = json!({ "kind": "node", "id": "r", "node": "file.rename", "arguments": { "name": "v1.2" } });
    env.steps(json!([{ "kind": "for_each", "id": "each", "over": "in", "body": [rename] }]), "r")
        .unwrap();
    assert_eq!([env.text("in/v1.2.txt"), env.text("in/v1.2 (2).txt")], ["a.txt", "b.txt"]);
}

#[test]
fn a_new_name_cannot_leave_the_folder() {
    let env = TestEnv::new().with("in/a.txt", "A");
    for name in ["../a.txt", "x/y.txt", "x\\y.txt", "..", ".", " "] {
        let fault =
            env.run("file.rename", json!({ "file": "in/a.txt", "name": name })).unwrap_err();
        assert_eq!(fault.code, "file.bad_name", "{name}");
    }
    assert_eq!(env.text("in/a.txt"), "A");
}

#[test]
fn facts_give_the_local_time() {
    let env = TestEnv::new().with("a.txt", "four");
    let time = TimeZone::system().to_timestamp(date(2021, 3, 4).at(15, 6, 7, 0)).unwrap();
    let file = File::options().write(true).open(env.path("a.txt")).unwrap();
    file.set_modified(SystemTime::try_from(time).unwrap()).unwrap();
    let facts = env.run("file.facts", json!({ "file": "a.txt" })).unwrap();
    assert_eq!((&facts["size"], &facts["modified"]), (&json!(4), &json!("2021-03-04 15:06:07")));
    let created = file.metadata().unwrap().created().ok().map(|time| {
        let time = jiff::ZonedDateTime::try_from(time).unwrap().datetime();
        time.strftime("%Y-%m-%d %H:%M:%S").to_string()
    });
    assert_eq!(facts["created"], json!(created));
}

#[test]
fn text_is_read_in_its_own_encoding_and_written_as_utf8() {
    let text = "会议改到星期三下午，请通知大家。";
    let env = TestEnv::new().with("old.txt", gbk(text));
    env.chain(&[
        ("file.read", json!({ "file": "old.txt" })),
        ("file.write", json!({ "path": "new.txt" })),
    ])
    .unwrap();
    assert_eq!(env.text("new.txt"), text);
}

#[test]
fn what_is_no_text_is_refused() {
    let env = TestEnv::new()
        .with("a.bin", [1, 0, 2, 0xFF])
        .with("gbk.txt", gbk("你好"))
        .with("huge.txt", "");
    File::create(env.path("huge.txt")).unwrap().set_len(500_000_001).unwrap();
    let code = |arguments| env.run("file.read", arguments).unwrap_err().code;
    assert_eq!(code(json!({ "file": "a.bin" })), "file.not_text");
    assert_eq!(code(json!({ "file": "gbk.txt", "encoding": "utf-8" })), "file.not_text");
    assert_eq!(code(json!({ "file": "gbk.txt", "encoding": "klingon" })), "file.unknown_encoding");
    assert_eq!(code(json!({ "file": "huge.txt" })), "file.too_large");
    assert_eq!(code(json!({ "file": "none.txt" })), "file.not_found");
}

#[test]
fn two_results_of_one_run_in_one_folder_both_survive() {
    let env = TestEnv::new().with("a/x.txt", "one").with("b/x.txt", "two").with("a/x.md", "three");
    let transcode = |file| ("text.transcode", json!({ "file": file, "folder": "out" }));
    let pack = |file| ("zip.create", json!({ "files": [file], "folder": "a" }));
    env.chain(&[transcode("a/x.txt"), transcode("b/x.txt"), pack("a/x.txt"), pack("a/x.md")])
        .unwrap();
    assert_eq!([env.text("out/x.txt"), env.text("out/x (2).txt")], ["one", "two"]);
    assert_eq!(crate::archives::member(env.bytes("a/x.zip"), "x.txt"), "one");
    assert_eq!(crate::archives::member(env.bytes("a/x (2).zip"), "x.md"), "three");
}
