use std::collections::BTreeMap;
use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::{Value as Json, json};

use crate::test_env::{TestEnv, gbk};

pub fn samples(env: TestEnv) -> TestEnv {
    env.with("attic/key.txt", "brass").with("attic/box/tin/spare.txt", "brass")
}

/// Files that each hold their own name.
fn named(names: &[&str]) -> TestEnv {
    names.iter().fold(TestEnv::new(), |env, name| env.with(name, name))
}

/// Each file's name and content.
fn state(env: &TestEnv) -> Json {
    let names = fs::read_dir(env.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    json!(names.map(|name| (name.clone(), env.text(&name))).collect::<BTreeMap<_, _>>())
}

fn date(env: &TestEnv, name: &str, time: SystemTime) {
    File::options().write(true).open(env.path(name)).unwrap().set_modified(time).unwrap();
}

/// Noon on 15 June 2020, in UTC.
fn june() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_592_222_400)
}

fn slashed(paths: &Json) -> Json {
    paths.as_array().unwrap().iter().map(|path| path.as_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn lists_by_size_and_date_and_in_any_order() {
    let env = TestEnv::new().with("in/a", [0; 1000]).with("in/b", [0; 1001]).with("in/c", [0; 9]);
    let env = env.with("in/skip/d", "").with("in/e.BAK", "");
    date(&env, "in/b", june());
    date(&env, "in/c", SystemTime::now() - Duration::from_secs(3 * 86_400));
    for (mut arguments, expected) in [
        (json!({ "larger_than": "1 KB" }), "b"),
        (json!({ "smaller_than": "1kb" }), "c"),
        (json!({ "larger_than": "1,000 bytes" }), "b"),
        (json!({ "larger_than": "１ ＫＢ" }), "b"),
        (json!({ "modified_before": "2020-07-01", "modified_after": "2020-06-01" }), "b"),
        (json!({ "older_than_days": 2 }), "bc"),
        (json!({ "newer_than_days": 4 }), "ac"),
        (json!({ "order": "largest" }), "bac"),
        (json!({ "order": "smallest" }), "cab"),
        (json!({ "order": "newest" }), "acb"),
        (json!({ "order": "oldest" }), "bca"),
    ] {
        (arguments["folder"], arguments["exclude"]) = ("in".into(), "skip, bak".into());
        arguments["recursive"] = true.into();
        let files = env.run("file.list", arguments.clone()).unwrap()["files"].take();
        let expected: Json = expected.chars().map(|name| format!("in/{name}")).collect();
        assert_eq!(slashed(&files), expected, "{arguments}");
    }
    let refused = env.run("file.list", json!({ "folder": "in", "larger_than": "huge" }));
    assert_eq!(refused.unwrap_err().code, "file.bad_size");
}

#[test]
fn numbering_in_any_order_loses_no_file() {
    // With these four places, every swap, circle and chain occurs.
    let names = ["1", "2", "3", "4"];
    for code in 0..256 {
        let order = [0, 2, 4, 6].map(|shift| names[code >> shift & 3]);
        if !names.iter().all(|name| order.contains(name)) {
            continue;
        }
        for start in [1, 2] {
            let env = named(&names);
            let arguments =
                json!({ "files": order, "name": "{n}", "start": start, "if_exists": "replace" });
            env.run("file.rename_all", arguments).unwrap();
            let expected: BTreeMap<_, _> = (start..).zip(order).collect();
            assert_eq!(state(&env), json!(expected));
        }
    }
}

#[test]
fn two_files_with_one_new_name_are_both_kept() {
    let env = named(&["a_.txt", "_a.txt", "b_.txt", "b.txt"]);
    let files = ["a_.txt", "_a.txt", "./a_.txt", "b_.txt"];
    env.run("file.rename_all", json!({ "files": files, "find": "_", "if_exists": "replace" }))
        .unwrap();
    assert_eq!(state(&env), json!({ "a.txt": "a_.txt", "a (2).txt": "_a.txt", "b.txt": "b_.txt" }));
}

#[test]
fn new_names_keep_the_extension_unless_told() {
    for (mut arguments, expected) in [
        (json!({ "name": "{date} {name}" }), "2020-06-15 p.v.JPEG"),
        (json!({ "name": "图.png", "digits": 3 }), "图001.png"),
        (json!({ "find": ".", "replace": "_" }), "p_v.JPEG"),
        (json!({ "find": ".jpeg", "replace": ".jpg" }), "p.v.jpg"),
        (json!({ "find": ".jpeg", "replace": "jpg" }), "p.v.jpg"),
        (json!({ "find": ".jpeg" }), "p.v"),
        (json!({ "case": "lower" }), "p.v.jpeg"),
    ] {
        let env = named(&["p.v.JPEG"]);
        let noon = jiff::civil::date(2020, 6, 15).at(12, 0, 0, 0);
        date(
            &env,
            "p.v.JPEG",
            noon.to_zoned_datetime(jiff::tz::TimeZone::system()).unwrap().try_into().unwrap(),
        );
        arguments["files"] = "p.v.JPEG".into();
        env.run("file.rename_all", arguments).unwrap();
        assert_eq!(state(&env), json!({ expected: "p.v.JPEG" }));
    }
}

#[test]
fn one_bad_name_stops_all_renaming() {
    let env = named(&["ab.txt", "b.txt"]);
    for mut arguments in
        [json!({ "find": "b" }), json!({ "name": "../{n}" }), json!({ "name": "{x}" })]
    {
        arguments["files"] = json!(["ab.txt", "b.txt"]);
        assert_eq!(env.run("file.rename_all", arguments).unwrap_err().code, "file.bad_name");
        assert_eq!(state(&env), json!({ "ab.txt": "ab.txt", "b.txt": "b.txt" }));
    }
}

#[test]
fn appends_lines_in_the_way_of_the_file() {
    let long = "长".repeat(30_000);
    let env = TestEnv::new().with("dos", "a\r\nb").with("long", &long).with("gbk", gbk("你好"));
    for (path, expected) in [
        ("new", "新\n"),
        ("new", "新\n新\n"),
        ("dos", "a\r\nb\r\n新\r\n"),
        ("long", &(long + "\n新\n")),
    ] {
        env.run("file.append", json!({ "text": "新", "path": path })).unwrap();
        assert_eq!(env.text(path), expected);
    }
    let refused = env.run("file.append", json!({ "text": "新", "path": "gbk" }));
    assert_eq!(refused.unwrap_err().code, "file.not_utf8");
    assert_eq!(env.bytes("gbk"), gbk("你好"));
}

#[test]
fn a_loop_appends_in_its_own_order() {
    let lines: Vec<_> = (0..40).map(|number| format!("{number}\n")).collect();
    let arguments = json!({ "text": { "expression": "item" }, "path": "log" });
    let append =
        json!({ "kind": "node", "id": "add", "node": "file.append", "arguments": arguments });
    let env = TestEnv::new();
    let steps = json!([{ "kind": "for_each", "id": "each", "over": lines, "body": [append] }]);
    env.steps(steps, "add").unwrap();
    assert_eq!(env.text("log"), lines.concat());
}

#[test]
fn duplicates_are_equal_to_the_last_byte_and_never_the_same_file() {
    let big = |last: &str| "x".repeat(70_000) + last;
    let env =
        TestEnv::new().with("in/b10", big("a")).with("in/B9", big("a")).with("in/c", big("b"));
    let env = env.with("in/empty", "").with("in/void", "");
    let found = env.run("file.duplicates", json!({ "files": ["in", "in/../in/c"] })).unwrap();
    assert_eq!(slashed(&found["copies"]), json!(["in/b10"]));
    assert_eq!(slashed(&found["groups"][0]), json!(["in/B9", "in/b10"]));
}

#[test]
fn makes_a_folder_unless_a_file_is_in_the_way() {
    let env = named(&["taken"]);
    env.run("file.create_folder", json!({ "folder": "a/b" })).unwrap();
    assert!(env.path("a/b").is_dir());
    let refused = env.run("file.create_folder", json!({ "folder": "taken" }));
    assert_eq!(refused.unwrap_err().code, "file.not_folder");
}

#[test]
fn a_folder_is_copied_whole_and_a_copy_inside_it_is_not_copied_again() {
    let env = named(&["kit/.hidden", "kit/forms/a.txt"]);
    fs::create_dir(env.path("kit/empty")).unwrap();
    for _ in 0..2 {
        let arguments = json!({ "folder": "kit", "to": "kit/spare", "if_exists": "replace" });
        env.run("file.copy_folder", arguments).unwrap();
    }
    assert_eq!(env.text("kit/spare/.hidden"), "kit/.hidden");
    assert_eq!(env.text("kit/spare/forms/a.txt"), "kit/forms/a.txt");
    assert!(env.path("kit/spare/empty").is_dir() && !env.path("kit/spare/spare").exists());
}

/// Runs again in a process whose trash is a temporary folder, which only Linux allows.
#[cfg(target_os = "linux")]
#[test]
fn the_trash_examples_move_files_to_the_trash() {
    use tenon_workflow::Catalog;

    const OWN_HOME: &str = "TENON_TEST_OWN_HOME";
    let Some(home) = std::env::var_os(OWN_HOME) else {
        let home = TestEnv::new();
        let child = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "file_upkeep::the_trash_examples_move_files_to_the_trash"])
            .envs([OWN_HOME, "HOME", "XDG_DATA_HOME", "TMPDIR"].map(|name| (name, home.path(""))))
            .output()
            .unwrap();
        assert!(child.status.success(), "{}", String::from_utf8_lossy(&child.stdout));
        assert_eq!(home.text("Trash/files/notes.txt"), "Buy milk.");
        assert_eq!(home.text("Trash/files/attic/key.txt"), "brass");
        return;
    };
    let env = samples(TestEnv::new()).with("notes.txt", "Buy milk.");
    assert!(env.path("").starts_with(home));
    assert_eq!(
        env.run("file.trash", json!({ "file": "." })).unwrap_err().code,
        "file.cannot_trash"
    );
    let registry = tenon_nodes::registry();
    for example in &registry.forms().iter().find(|form| form.id == "file.trash").unwrap().examples {
        assert_eq!(env.run("file.trash", example.arguments.clone().into()).unwrap(), example.gives);
    }
    assert_eq!(state(&env), json!({}));
}
