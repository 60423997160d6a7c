use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::json;
use tenon_engine::{CalledWorkflows, ChangeKind, Clash, Fault, Files, Grant, Inputs};
use tenon_workflow::Label;

use crate::test_env::*;

#[test]
fn a_target_that_exists_is_replaced_kept_or_skipped() {
    for (clash, text, names, changes) in [
        ("replace", "new", &["a.txt"][..], &[ChangeKind::Replaced][..]),
        ("keep_both", "old", &["a (2).txt", "a.txt"], &[ChangeKind::Created]),
        ("skip", "old", &["a.txt"], &[]),
    ] {
        let env = TestEnv::new();
        fs::write(env.folder.path().join("a.txt"), "old").unwrap();
        let report = env.run(json!([node(
            "s",
            "store",
            json!({ "text": "new", "path": "a.txt", "clash": clash })
        )]));
        assert_eq!(env.text("a.txt"), text);
        assert_eq!(env.names(), names);
        assert_eq!(report.changes.iter().map(|change| change.kind).collect::<Vec<_>>(), changes);
    }
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_and_no_other() {
    let env = TestEnv::new();
    fs::write(env.folder.path().join("a.txt"), "old").unwrap();
    let files = Files::new(env.folder.path());
    let written = files.write(Path::new("a.txt"), Clash::Replace, |out| {
        out.write_all(&[b'x'; 100_000]).unwrap();
        Err(Fault::new("test.failed", Label::default(), Label::default()))
    });
    assert!(written.is_err() && files.into_changes().is_empty());
    assert_eq!((env.text("a.txt"), env.names()), ("old".to_owned(), vec!["a.txt".to_owned()]));
}

#[test]
fn a_file_in_the_way_of_a_folder_and_a_missing_file_are_named() {
    let env = TestEnv::new();
    assert_eq!(
        code(&env.run(json!([store("s", "a", ""), store("t", "a/b", "")]))),
        "file.not_folder"
    );
    let report = env.run(json!([node("l", "load", json!({ "path": "nope.txt" }))]));
    assert_eq!(report.failure.unwrap().fault.message, "\"nope.txt\" doesn't exist");
}

#[test]
fn a_name_that_was_taken_means_the_numbered_file_unless_the_run_has_read_the_old_one() {
    let beside =
        |id| node(id, "store", json!({ "text": id, "path": "a.txt", "clash": "keep_both" }));
    let (load, edit) = (node("l", "load", json!({ "path": "a.txt" })), store("e", "a.txt", "edit"));
    for (steps, texts, notes) in [
        (json!([beside("x"), edit]), &["old", "edit"][..], 1),
        (json!([beside("x"), beside("y"), edit]), &["old", "x", "edit"], 1),
        (json!([load, beside("x"), edit]), &["edit", "x"], 0),
    ] {
        let env = TestEnv::new();
        fs::write(env.folder.path().join("a.txt"), "old").unwrap();
        let report = env.run(steps);
        let names = &["a.txt", "a (2).txt", "a (3).txt"][..env.names().len()];
        assert_eq!(Vec::from_iter(names.iter().map(|name| env.text(name))), texts);
        assert_eq!(report.notes.iter().filter(|it| it.code == "file.numbered").count(), notes);
    }
}

#[test]
fn a_web_address_is_no_path() {
    let address = "https://example.com/a.txt";
    for step in [node("l", "load", json!({ "path": address })), store("s", address, "")] {
        let (env, workflow) = (TestEnv::new(), compile(json!({ "name": "test", "steps": [step] })));
        assert_eq!(code(&env.run(json!([step]))), "file.is_address");
        let inputs = Inputs::check(&[], &Default::default()).unwrap();
        let grant = Grant::derive(
            &workflow,
            &inputs,
            env.folder.path(),
            &registry(),
            &CalledWorkflows::new(),
        );
        let mut folders = grant.read.iter().chain(&grant.write);
        assert!(folders.all(|area| !area.folder.ends_with("example.com")), "{grant:?}");
    }
}

#[test]
fn a_read_only_file_stays_and_the_runs_own_copy_of_it_can_be_changed() {
    let env = TestEnv::new();
    let (form, copy) = (Path::new("form.txt"), Path::new("copy.txt"));
    let original = env.folder.path().join(form);
    fs::write(&original, "blank").unwrap();
    let mut permissions = fs::metadata(&original).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&original, permissions).unwrap();
    let fill = |files: &Files, path| {
        files.write(path, Clash::Replace, |out| {
            out.write_all(b"filled").unwrap();
            Ok(())
        })
    };

    let files = Files::new(env.folder.path());
    files.copy(form, copy, Clash::Replace).unwrap();
    assert!(fill(&files, copy).is_ok() && fill(&files, form).is_err());
    assert_eq!([env.text("form.txt"), env.text("copy.txt")], ["blank", "filled"]);
    assert!(fill(&Files::new(env.folder.path()), copy).is_err());
}
