use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::json;
use tenon_engine::{ChangeKind, Clash, Fault, Files};
use tenon_workflow::Label;

use crate::bench::*;

#[test]
fn a_target_that_exists_is_replaced_kept_or_skipped() {
    for (clash, text, names, changes) in [
        ("replace", "new", &["a.txt"][..], &[ChangeKind::Replaced][..]),
        ("keep_both", "old", &["a (2).txt", "a.txt"], &[ChangeKind::Created]),
        ("skip", "old", &["a.txt"], &[]),
    ] {
        let bench = Bench::new();
        fs::write(bench.folder.path().join("a.txt"), "old").unwrap();
        let report = bench.run(json!([node(
            "s",
            "store",
            json!({ "text": "new", "path": "a.txt", "clash": clash })
        )]));
        assert_eq!(bench.text("a.txt"), text);
        assert_eq!(bench.names(), names);
        assert_eq!(report.changes.iter().map(|change| change.kind).collect::<Vec<_>>(), changes);
    }
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_and_no_other() {
    let bench = Bench::new();
    fs::write(bench.folder.path().join("a.txt"), "old").unwrap();
    let files = Files::new(bench.folder.path());
    let written = files.write(Path::new("a.txt"), Clash::Replace, |out| {
        out.write_all(&[b'x'; 100_000]).unwrap();
        Err(Fault::new("test.failed", Label::default(), Label::default()))
    });
    assert!(written.is_err() && files.into_changes().is_empty());
    assert_eq!((bench.text("a.txt"), bench.names()), ("old".to_owned(), vec!["a.txt".to_owned()]));
}

#[test]
fn a_file_in_the_way_of_a_folder_and_a_missing_file_are_named() {
    let bench = Bench::new();
    assert_eq!(
        code(&bench.run(json!([store("s", "a", ""), store("t", "a/b", "")]))),
        "file.not_folder"
    );
    let report = bench.run(json!([node("l", "load", json!({ "path": "nope.txt" }))]));
    assert_eq!(report.failure.unwrap().fault.message, "\"nope.txt\" doesn't exist");
}
