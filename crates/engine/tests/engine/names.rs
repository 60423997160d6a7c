//! The rules of Windows and macOS for names. A preview simulates them on any disk, and
//! `make check-platforms` runs the ignored tests on a real one.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use tenon_engine::{ChangeKind, Clash, Files, Overlay, UndoState};
use tenon_platform::System;

use crate::test_env::{TestEnv, each, store};
use crate::tree::{RUN, Tree, other_disk, write};

/// Gives the files of a folder, as some disk has them.
type Disk<'a> = &'a dyn Fn(&Path) -> Files;

fn simulated(system: System, folder: &Path) -> Files {
    Files::previewed(folder, Arc::new(Overlay::simulating(system).unwrap()))
}

pub fn assert_ignores_case(folder: &Path) {
    let other = folder.with_file_name(folder.file_name().unwrap().to_ascii_uppercase());
    assert!(other.exists(), "TMPDIR must be on a disk that ignores letter case");
}

/// Each file with its text, in lower case.
fn contents(files: &Files) -> Vec<String> {
    let entries = files.list(Path::new(""), true).unwrap();
    let described = entries.iter().filter(|entry| !entry.is_folder).map(|entry| {
        let mut text = String::new();
        files.open(&entry.path).unwrap().read_to_string(&mut text).unwrap();
        format!("{}={text}", entry.path.display()).to_lowercase()
    });
    let mut described: Vec<_> = described.collect();
    described.sort();
    described
}

fn a_name_in_another_case_is_taken(disk: Disk) {
    for (clash, expected) in [
        (Clash::Replace, &["out/é.txt=new"][..]),
        (Clash::KeepBoth, &["out/é (2).txt=new", "out/é.txt=old"]),
        (Clash::Skip, &["out/é.txt=old"]),
    ] {
        let tree = Tree::of(&[]);
        let files = disk(tree.root.path());
        write(&files, "Out/É.txt", clash, "old").unwrap();
        write(&files, "out/é.TXT", clash, "new").unwrap();
        assert_eq!(contents(&files), expected);
        assert!(files.has_changed("OUT/é.txt".as_ref()));
        assert!(files.is_same_file("Out/É.txt".as_ref(), "out/é.TXT".as_ref()));
        let kinds: Vec<_> = files.into_changes().iter().map(|change| change.kind).collect();
        assert_eq!(kinds, vec![ChangeKind::Created; expected.len()]);
    }
}

fn a_loop_keeps_the_result_of_each_item(disk: Disk) {
    let env = TestEnv::new();
    let files = disk(env.folder.path());
    let body = json!([store("s", "{{ each.item }}.txt", "{{ each.item }}")]);
    let report = env.run_on(files.clone(), json!([each("each", "['Ann', 'ann', 'ANN']", body)]));
    assert_eq!(report.failure, None);
    assert_eq!(contents(&files), ["ann (2).txt=ann", "ann (3).txt=ann", "ann.txt=ann"]);
}

fn a_loop_keeps_an_item_that_is_spelled_otherwise(disk: Disk) {
    let env = TestEnv::new();
    let files = disk(env.folder.path());
    write(&files, "b.txt", Clash::Skip, "mine").unwrap();
    let items = "[['a.txt', 'b'], ['B.TXT', 'c']]";
    let body = json!([store("s", "{{ each.item[1] }}.txt", "new")]);
    assert_eq!(env.run_on(files.clone(), json!([each("each", items, body)])).failure, None);
    assert_eq!(contents(&files), ["b (2).txt=new", "b.txt=mine", "c.txt=new"]);
}

fn a_file_that_changes_case_stays_one_file(disk: Disk) {
    for clash in [Clash::Replace, Clash::KeepBoth, Clash::Skip] {
        let tree = Tree::of(&[("a.txt", "mine")]);
        let files = disk(tree.root.path());
        let moved = files.rename("a.txt".as_ref(), "A.TXT".as_ref(), clash).unwrap();
        assert_eq!(moved, Path::new("A.TXT"));
        assert_eq!(contents(&files), ["a.txt=mine"]);
        files.rename("A.txt".as_ref(), "b.txt".as_ref(), clash).unwrap();
        assert_eq!(files.find("A.TXT".as_ref()), Ok(None));
        assert_eq!(contents(&files), ["b.txt=mine"]);
    }
}

fn letter_case_is_ignored(disk: Disk) {
    a_name_in_another_case_is_taken(disk);
    a_loop_keeps_the_result_of_each_item(disk);
    a_loop_keeps_an_item_that_is_spelled_otherwise(disk);
    a_file_that_changes_case_stays_one_file(disk);
}

#[test]
fn a_preview_ignores_letter_case_as_windows_and_macos_do() {
    letter_case_is_ignored(&|folder| simulated(System::Windows, folder));
    letter_case_is_ignored(&|folder| simulated(System::MacOs, folder));
}

#[test]
#[ignore = "needs a disk that ignores letter case: make check-platforms"]
fn a_run_and_its_preview_find_out_that_the_disk_takes_any_spelling() {
    assert_ignores_case(Tree::of(&[]).root.path());
    letter_case_is_ignored(&|folder| Files::new(folder));
    letter_case_is_ignored(&|folder| Files::previewed(folder, Arc::new(Overlay::new().unwrap())));
}

#[test]
#[ignore = "needs a disk that ignores letter case: make check-platforms"]
fn undoing_a_new_spelling_keeps_the_file() {
    let tree = Tree::with_home(other_disk(), &[("a.txt", "mine")]);
    assert_ignores_case(tree.root.path());
    tree.run(RUN).rename("a.txt".as_ref(), "A.txt".as_ref(), Clash::Replace).unwrap();
    assert_eq!(tree.undo(RUN).left, []);
    assert_eq!(contents(&Files::new(tree.root.path())), ["a.txt=mine"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_heeds_letter_case_has_two_files() {
    let tree = Tree::of(&[("a.txt", "1"), ("A.TXT", "2")]);
    let preview = Files::previewed(tree.root.path(), Arc::new(Overlay::new().unwrap()));
    for files in [preview, tree.run(RUN)] {
        assert!(!files.is_same_file("a.txt".as_ref(), "A.TXT".as_ref()));
        write(&files, "new/b", Clash::Replace, "3").unwrap();
        write(&files, "new/B", Clash::Replace, "4").unwrap();
        files.rename("a.txt".as_ref(), "A.TXT".as_ref(), Clash::KeepBoth).unwrap();
        assert_eq!(contents(&files), ["a (2).txt=1", "a.txt=2", "new/b=3", "new/b=4"]);
    }
}

#[test]
fn only_macos_takes_both_ways_to_write_an_accent_for_one() {
    for (system, count) in [(System::MacOs, 1), (System::Windows, 2), (System::Linux, 2)] {
        let tree = Tree::of(&[]);
        let files = simulated(system, tree.root.path());
        write(&files, "caf\u{e9}", Clash::Replace, "").unwrap();
        write(&files, "cafe\u{301}", Clash::Replace, "").unwrap();
        assert_eq!(contents(&files).len(), count, "{system:?}");
    }
}

#[test]
fn what_windows_would_refuse_or_put_elsewhere_is_refused_before_any_change() {
    let tree = Tree::of(&[("a.txt", "mine")]);
    let (files, source) = (simulated(System::Windows, tree.root.path()), Path::new("a.txt"));
    for name in ["NUL", "out/con.txt", "aux/b", "at 10:30.txt", "C:b.txt", "a.txt.", "b /c", "b?"] {
        let path = Path::new(name);
        for outcome in [
            write(&files, name, Clash::Replace, "").map(drop),
            files.append(path, |_| Ok(vec![1])).map(drop),
            files.copy(source, path, Clash::Replace).map(drop),
            files.rename(source, path, Clash::Replace).map(drop),
            files.create_folder(path),
        ] {
            assert_eq!(outcome.unwrap_err().code, "file.name_not_allowed", "{name}");
        }
    }
    assert_eq!(contents(&files), ["a.txt=mine"]);
    write(&files, "./out/../console.txt", Clash::Replace, "").unwrap();
    write(&simulated(System::MacOs, tree.root.path()), "NUL", Clash::Replace, "").unwrap();
}

/// Linux holds only a running program as Windows holds an open document.
#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_held_open_is_named_and_left_alone() {
    use std::process::{Command, Stdio};
    let tree = Tree::of(&[]);
    // A copy made by this process could still be open in another test's child.
    assert!(Command::new("cp").arg("/bin/cat").arg(tree.path("cat")).status().unwrap().success());
    let before = tree.snapshot();
    let mut holder = Command::new(tree.path("cat")).stdin(Stdio::piped()).spawn().unwrap();
    let refused = tree.run(RUN).append("cat".as_ref(), |_| Ok(vec![1]));
    holder.wait().unwrap();
    assert_eq!(refused.unwrap_err().code, "file.in_use");
    assert_eq!((tree.snapshot(), tree.journals.state(RUN)), (before, UndoState::Unavailable));
}
