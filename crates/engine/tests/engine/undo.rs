use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, SystemTime};

use tenon_engine::{Clash, Fault, SkipReason, UNDO_TIME, UndoState};
use tenon_workflow::Label;

use crate::tree::{RUN, Tree, other_disk, write};

#[test]
fn a_file_edited_since_is_left_alone_and_its_earlier_version_is_named() {
    let tree = Tree::of(&[("replaced", "old"), ("a", "A"), ("b", "B"), ("c", "C"), ("d", "D")]);
    let files = tree.run(RUN);
    for path in ["replaced", "new/created", "untouched"] {
        write(&files, path, Clash::Replace, "run").unwrap();
    }
    for (from, to) in [("a", "edited"), ("b", "gone"), ("c", "blocked"), ("d", "free")] {
        files.rename(from.as_ref(), to.as_ref(), Clash::KeepBoth).unwrap();
    }
    drop(files);
    // As a tag editor does it: the size and the date stay.
    let date = fs::metadata(tree.path("replaced")).unwrap().modified().unwrap();
    tree.put("replaced", "own");
    File::open(tree.path("replaced")).unwrap().set_modified(date).unwrap();
    tree.put("new/created", "mine");
    tree.put("edited", "A, and more");
    tree.put("c", "another");
    fs::remove_file(tree.path("gone")).unwrap();

    let undone = tree.undo(RUN);
    let name = |path: &str| Path::new(path).file_name().unwrap().to_str().unwrap().to_owned();
    let left: Vec<_> = undone.left.iter().map(|it| (name(&it.path), &it.because)).collect();
    let place = tree.path("c").canonicalize().unwrap().display().to_string();
    assert_eq!(
        left,
        [
            ("blocked".into(), &SkipReason::PlaceTaken { place }),
            ("gone".into(), &SkipReason::Gone),
            ("edited".into(), &SkipReason::Edited),
            ("created".into(), &SkipReason::Edited),
            ("replaced".into(), &SkipReason::Edited),
        ]
    );
    assert_eq!(undone.restored.iter().map(|it| name(it)).collect::<Vec<_>>(), ["untouched", "d"]);
    let earlier = undone.left[4].earlier_version.as_ref().unwrap();
    assert_eq!(fs::read_to_string(earlier).unwrap(), "old");
    let texts = ["replaced", "new/created", "edited", "c", "blocked", "d"].map(|it| tree.text(it));
    assert_eq!(texts, ["own", "mine", "A, and more", "another", "C", "D"]);
    assert_eq!(tree.journals.state(RUN), UndoState::Partly);

    fs::remove_file(tree.path("c")).unwrap();
    assert_eq!((tree.undo(RUN).restored.len(), tree.text("c")), (1, "C".into()));
}

#[test]
fn runs_are_undone_one_after_another() {
    let tree = Tree::of(&[("a", "0")]);
    let before = tree.snapshot();
    for run in ["1", "2"] {
        write(&tree.run(run), "a", Clash::Replace, run).unwrap();
    }
    assert_eq!(tree.undo("1").left.len(), 1);
    assert_eq!((tree.undo("2").left, tree.text("a")), (vec![], "1".into()));
    assert_eq!((tree.undo("1").left, tree.snapshot()), (vec![], before));
}

#[test]
fn a_move_to_another_disk_is_undone() {
    let (tree, stick) = (Tree::of(&[("a", "mine")]), other_disk());
    let (before, target) = (tree.snapshot(), stick.path().join("a"));
    fs::write(&target, "theirs").unwrap();
    tree.run(RUN).rename("a".as_ref(), &target, Clash::Replace).unwrap();
    assert!(!tree.path("a").exists() && fs::read(&target).unwrap() == b"mine");
    assert_eq!(tree.undo(RUN).left, []);
    assert_eq!((tree.snapshot(), fs::read(&target).unwrap()), (before, b"theirs".into()));
}

#[test]
fn a_file_written_again_and_again_is_one_change_and_is_kept_once() {
    let tree = Tree::of(&[("log", "start")]);
    let files = tree.run(RUN);
    for length in 6..=55 {
        write(&files, "log", Clash::Replace, &"+".repeat(length)).unwrap();
    }
    let changes = files.into_changes();
    assert_eq!((changes.len(), changes[0].before, changes[0].after), (1, Some(5), Some(55)));
    assert_eq!(tree.home.path().join(RUN).join("kept").read_dir().unwrap().count(), 1);
    tree.undo(RUN);
    assert_eq!(tree.text("log"), "start");
}

#[test]
fn an_append_keeps_no_copy() {
    let tree = Tree::of(&[("log", "start")]);
    let (before, files) = (tree.snapshot(), tree.run(RUN));
    for _ in 0..50 {
        files.append("log".as_ref(), |_| Ok(b"+".into())).unwrap();
    }
    let changes = files.into_changes();
    assert_eq!((changes.len(), changes[0].before, changes[0].after), (1, Some(5), Some(55)));
    assert!(!tree.home.path().join(RUN).join("kept").exists());
    assert_eq!((tree.undo(RUN).restored.len(), tree.snapshot()), (1, before));
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_unicode_is_undone() {
    use std::os::unix::ffi::OsStrExt;
    let (tree, gbk) = (Tree::of(&[]), Path::new(std::ffi::OsStr::from_bytes(b"\xd5\xd5.txt")));
    fs::write(tree.root.path().join(gbk), "photo").unwrap();
    let before = tree.snapshot();
    tree.run(RUN).rename(gbk, "b.txt".as_ref(), Clash::Skip).unwrap();
    assert_ne!(tree.snapshot(), before);
    tree.undo(RUN);
    assert_eq!(tree.snapshot(), before);
}

#[test]
fn a_run_that_dies_in_a_write_leaves_the_old_file_and_its_draft_is_swept() {
    let tree = Tree::of(&[("a", "old")]);
    let (before, files) = (tree.snapshot(), tree.run(RUN));
    write(&files, "b", Clash::Replace, "new").unwrap();
    let died = files.write("a".as_ref(), Clash::Replace, |out| {
        out.write_all(&[b'x'; 100_000]).unwrap();
        assert!(tree.journals.is_alive(RUN));
        assert_eq!(tree.snapshot().len(), before.len() + 2);
        // What the next start does after a kill at this point, which cut a line short as well.
        let log = tree.home.path().join(RUN).join("log.jsonl");
        File::options().append(true).open(log).unwrap().write_all(b"\n{\"entry\":\"pu").unwrap();
        tree.journals.sweep(RUN);
        assert_eq!((tree.snapshot().len(), tree.text("a")), (before.len() + 1, "old".into()));
        Err(Fault::new("test.killed", Label::default(), Label::default()))
    });
    drop(files);
    assert!(died.is_err() && !tree.journals.is_alive(RUN));
    tree.undo(RUN);
    assert_eq!(tree.snapshot(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_a_read_only_folder_and_a_vanished_file_fail_with_their_cause() {
    use std::os::unix::fs::PermissionsExt;
    let tree = Tree::of(&[("a", "old"), ("locked/b", "old")]);
    let mode = |mode| fs::set_permissions(tree.path("locked"), PermissionsExt::from_mode(mode));
    mode(0o555).unwrap();
    let (before, files) = (tree.snapshot(), tree.run(RUN));
    let full = files.write("a".as_ref(), Clash::Replace, |_| {
        fs::write("/dev/full", "new").map_err(|error| Fault::io("a".as_ref(), &error))
    });
    let faults = [
        full,
        write(&files, "locked/new/c", Clash::Replace, ""),
        files.rename("locked/b".as_ref(), "b".as_ref(), Clash::Skip),
        files.rename("vanished".as_ref(), "b".as_ref(), Clash::Skip),
    ];
    assert_eq!(
        faults.map(|fault| fault.unwrap_err().message),
        [
            "\"a\" doesn't fit on the disk",
            "\"locked/new/c\" is protected",
            "\"locked/b\" is protected",
            "\"vanished\" doesn't exist",
        ]
    );
    assert_eq!(tree.snapshot(), before);
    mode(0o755).unwrap();
}

#[test]
fn a_change_that_cant_be_journalled_is_not_made() {
    let tree = Tree::of(&[("a", "old")]);
    let (before, files) = (tree.snapshot(), tree.run(RUN));
    fs::write(tree.home.path().join(RUN).join("kept"), "no folder").unwrap();
    assert!(write(&files, "a", Clash::Replace, "new").is_err());
    assert_eq!(tree.snapshot(), before);
}

#[test]
fn only_its_age_ends_a_runs_undo_and_never_a_live_ones() {
    let tree = Tree::of(&[]);
    let replace = |run: &str| {
        // A file of holes takes no room.
        File::create(tree.path(run)).unwrap().set_len(6_000_000_000).unwrap();
        let files = tree.run(run);
        write(&files, run, Clash::Replace, "").unwrap();
        files
    };
    let _live = replace("0");
    ["1", "2", "3"].into_iter().for_each(|run| drop(replace(run)));
    for run in (0..1_100).map(|number| format!("9-{number}")) {
        write(&tree.run(&run), &run, Clash::Replace, "").unwrap();
    }
    let kept = || {
        tree.journals.prune();
        let is_kept = |run: &char| tree.journals.state(&run.to_string()) == UndoState::Ready;
        ('0'..='3').filter(is_kept).collect::<String>()
    };
    assert_eq!(kept(), "0123");
    let long_ago = SystemTime::now() - UNDO_TIME - Duration::from_secs(60);
    for lock in ["0/lock", "1/lock"] {
        File::open(tree.home.path().join(lock)).unwrap().set_modified(long_ago).unwrap();
    }
    assert_eq!(kept(), "023");
}

#[test]
fn a_journal_from_a_newer_release_is_refused() {
    let tree = Tree::of(&[]);
    write(&tree.run(RUN), "a", Clash::Replace, "new").unwrap();
    let log = tree.home.path().join(RUN).join("log.jsonl");
    let newer = fs::read_to_string(&log).unwrap().replace("\"version\":2", "\"version\":3");
    fs::write(log, newer).unwrap();
    assert_eq!(tree.journals.undo(RUN).unwrap_err().code, "undo.newer");
    assert_eq!(tree.text("a"), "new");
}
