//! Random sequences of file operations: the preview tells the truth, and undo takes all back.

use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tempfile::TempDir;
use tenon_engine::{Clash, Fault, Files, Overlay, UndoState};

use crate::names::assert_ignores_case;
use crate::tree::{RUN, Tree, other_disk, write};

const CASES: u32 = 300;
/// Few, so that operations meet. Several name one place, or are a file here and a folder there.
const PATHS: [&str; 12] = [
    "a",
    "b.txt",
    "b (2).txt",
    "d",
    "d/a",
    "d/e",
    "d/e/照片.jpg",
    "d/../a",
    "n/m/x",
    "n",
    "a/x",
    "shortcut/a",
];
/// Of one size, so that only their bytes tell them apart.
const START: [(&str, &str); 4] = [("a", "1"), ("b.txt", "2"), ("d/a", "3"), ("d/e/照片.jpg", "4")];

#[derive(Debug, Clone)]
enum Operation {
    Write(&'static str, Clash, String),
    Append(&'static str, String),
    Copy(&'static str, &'static str, Clash),
    Move(&'static str, &'static str, Clash),
    MakeFolder(&'static str),
    Trash(&'static str),
}

fn operation(paths: &'static [&'static str]) -> impl Strategy<Value = Operation> {
    let path = move || select(paths);
    let clash = || select(&[Clash::Replace, Clash::KeepBoth, Clash::Skip][..]);
    prop_oneof![
        3 => (path(), clash(), "[a-z]{0,2}").prop_map(|(p, c, text)| Operation::Write(p, c, text)),
        1 => (path(), "[a-z]{1,2}").prop_map(|(path, text)| Operation::Append(path, text)),
        2 => (path(), path(), clash()).prop_map(|(from, to, c)| Operation::Copy(from, to, c)),
        4 => (path(), path(), clash()).prop_map(|(from, to, c)| Operation::Move(from, to, c)),
        1 => path().prop_map(Operation::MakeFolder),
        1 => path().prop_map(Operation::Trash),
    ]
}

/// Each operation's result, and then every file as the next step would see it.
fn play(files: &Files, operations: &[Operation]) -> Vec<String> {
    let result = |operation: &Operation| -> Result<_, Fault> {
        match operation.clone() {
            Operation::Write(path, clash, text) => write(files, path, clash, &text),
            Operation::Append(path, text) => files.append(path.as_ref(), |_| Ok(text.into())),
            Operation::Copy(from, to, clash) => files.copy(from.as_ref(), to.as_ref(), clash),
            Operation::Move(from, to, clash) => files.rename(from.as_ref(), to.as_ref(), clash),
            Operation::MakeFolder(path) => files.create_folder(path.as_ref()).map(|()| path.into()),
            Operation::Trash(path) => files.trash(path.as_ref()).map(|()| path.into()),
        }
    };
    let mut seen: Vec<_> = operations.iter().map(|it| format!("{:?}", result(it))).collect();
    for entry in files.list(Path::new("."), true).unwrap() {
        let mut text = String::new();
        if !entry.is_folder {
            files.open(&entry.path).unwrap().read_to_string(&mut text).unwrap();
        }
        seen.push(format!("{} {} {text}", entry.path.display(), entry.is_folder));
    }
    seen
}

fn runner() -> TestRunner {
    TestRunner::new(Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    })
}

/// Runs again in a process whose trash is a temporary folder, which only Linux allows.
#[cfg(target_os = "linux")]
#[test]
fn the_preview_lists_what_the_run_does_and_undo_restores_the_tree() {
    const OWN_TRASH: &str = "TENON_TEST_OWN_TRASH";
    if std::env::var_os(OWN_TRASH).is_none() {
        let home = TempDir::new().unwrap();
        let again = Command::new(std::env::current_exe().unwrap())
            .args(["sequences::the_preview", "--nocapture"])
            .envs([OWN_TRASH, "HOME", "XDG_DATA_HOME", "TMPDIR"].map(|name| (name, home.path())))
            .status();
        assert!(again.unwrap().success());
        return assert!(home.path().join("Trash/files").read_dir().unwrap().count() > 20);
    }
    // From another disk than the journal's, the trash alone keeps what was deleted.
    let tree = Tree::with_home(other_disk(), &START);
    let before = tree.snapshot();
    tree.run(RUN).trash("d".as_ref()).unwrap();
    assert!(!tree.path("d").exists() && !tree.home.path().join(RUN).join("kept").exists());
    assert_eq!((tree.undo(RUN).left, tree.snapshot()), (vec![], before));

    let cases = (prop::collection::vec(operation(&PATHS), 1..25), any::<bool>());
    let outcome = runner().run(&cases, |(operations, is_journal_elsewhere)| {
        let home = if is_journal_elsewhere { other_disk() } else { TempDir::new().unwrap() };
        let tree = Tree::with_home(home, &START);
        std::os::unix::fs::symlink("d", tree.path("shortcut")).unwrap();
        std::os::unix::fs::symlink("../../b.txt", tree.path("d/e/link")).unwrap();
        let before = tree.snapshot();

        let preview = Files::previewed(tree.root.path(), Arc::new(Overlay::new().unwrap()));
        let previewed = (play(&preview, &operations), preview.into_changes());
        prop_assert_eq!(&tree.snapshot(), &before);

        let run = tree.run(RUN);
        prop_assert_eq!((play(&run, &operations), run.into_changes()), previewed);

        prop_assert_eq!(tree.undo(RUN).left, []);
        prop_assert_eq!(&tree.snapshot(), &before);
        prop_assert!(matches!(tree.journals.state(RUN), UndoState::Done | UndoState::Unavailable));
        prop_assert_eq!(tree.undo(RUN), Default::default());
        prop_assert_eq!(&tree.snapshot(), &before);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
#[ignore = "needs a disk that ignores letter case: make check-platforms"]
fn any_spelling_of_a_path_gives_the_same_preview_run_and_undo() {
    const SPELLINGS: [&str; 10] =
        ["a", "A", "b.txt", "B.TXT", "B (2).txt", "d/a", "D/A", "n", "N/x", "n/X"];
    // The trash is left out, since it would be the user's own.
    let is_kept = |operation: &Operation| !matches!(operation, Operation::Trash(_));
    let cases = prop::collection::vec(operation(&SPELLINGS).prop_filter("trash", is_kept), 1..25);
    let outcome = runner().run(&cases, |operations| {
        let tree = Tree::with_home(other_disk(), &START);
        assert_ignores_case(tree.root.path());
        // Some drivers list every name in lower case.
        let outcome = |files: Files| {
            let mut seen: Vec<_> =
                play(&files, &operations).iter().map(|line| line.to_lowercase()).collect();
            seen[operations.len()..].sort();
            (seen, files.into_changes())
        };
        let contents = || play(&Files::new(tree.root.path()), &[]);
        let before = contents();

        let overlay = Arc::new(Overlay::new().unwrap());
        let previewed = outcome(Files::previewed(tree.root.path(), overlay));
        prop_assert_eq!(outcome(tree.run(RUN)), previewed);
        prop_assert_eq!(tree.undo(RUN).left, []);
        prop_assert_eq!(contents(), before);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
