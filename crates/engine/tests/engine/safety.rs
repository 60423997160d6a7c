//! What must survive: other programs' files, a file's attributes, and a loop's other items.

use std::fs::{self, File};
use std::io::{Read, Write};

use serde_json::json;
use tenon_engine::{
    Clash, Fault, Files, RunOutcome, SkipReason, path_text, split_extension, text_path,
};

use crate::test_env::*;
use crate::tree::{RUN, Tree, write};

#[test]
fn a_name_that_another_program_takes_during_the_write_is_not_overwritten() {
    for (clash, texts) in [(Clash::KeepBoth, &["theirs", "ours"][..]), (Clash::Skip, &["theirs"])] {
        let tree = Tree::of(&[]);
        let written = tree.run(RUN).write("a".as_ref(), clash, |out| {
            tree.put("a", "theirs");
            out.write_all(b"ours").map_err(|error| Fault::io("a".as_ref(), &error))
        });
        written.unwrap();
        let found = ["a", "a (2)"].map(|name| fs::read_to_string(tree.path(name)).ok());
        assert_eq!(found.into_iter().flatten().collect::<Vec<_>>(), texts);
        assert_eq!((tree.undo(RUN).left, tree.text("a")), (vec![], "theirs".into()));
    }
}

/// The other program takes each name as soon as the run has filled the one before.
#[test]
fn moves_that_race_with_another_program_replace_nothing_and_are_undone() {
    const FILES: usize = 300;
    let tree = Tree::of(&[("to/.keep", "")]);
    (0..FILES).for_each(|n| tree.put(&format!("from/{n}"), "ours"));
    let (files, before) = (tree.run(RUN), tree.snapshot());
    let theirs: Vec<usize> = std::thread::scope(|threads| {
        let other = threads.spawn(|| {
            let take = |n: &usize| {
                while *n > 0 && tree.path(&format!("from/{}", n - 1)).exists() {
                    std::thread::yield_now();
                }
                (0..n % 40).for_each(|_| drop(fs::metadata(tree.path("to"))));
                let file = File::create_new(tree.path(&format!("to/{n}")));
                file.map(|mut file| file.write_all(b"them").unwrap()).is_ok()
            };
            (0..FILES).filter(take).collect()
        });
        for n in 0..FILES {
            let (from, to) = (format!("from/{n}"), format!("to/{n}"));
            files.rename(from.as_ref(), to.as_ref(), Clash::KeepBoth).unwrap();
        }
        other.join().unwrap()
    });
    drop(files);
    assert_eq!(tree.path("to").read_dir().unwrap().count(), 1 + FILES + theirs.len());
    assert_eq!(tree.undo(RUN).left, []);
    for name in theirs.iter().map(|n| format!("to/{n}")) {
        assert_eq!(tree.text(&name), "them");
        fs::remove_file(tree.path(&name)).unwrap();
    }
    assert_eq!(tree.snapshot(), before);
}

#[test]
fn updates_from_several_runs_all_count() {
    let tree = Tree::of(&[("count", "0")]);
    let add_one = |files: &Files| {
        files.update("count".as_ref(), |old, out| {
            let mut text = String::new();
            old.unwrap().read_to_string(&mut text).unwrap();
            write!(out, "{}", text.parse::<u32>().unwrap() + 1).unwrap();
            Ok(())
        })
    };
    std::thread::scope(|threads| {
        for files in ["1", "2", "3", "4"].map(|run| tree.run(run)) {
            threads.spawn(move || (0..25).for_each(|_| drop(add_one(&files).unwrap())));
        }
    });
    assert_eq!(tree.text("count"), "100");
}

#[test]
fn what_another_program_saved_after_the_run_read_it_is_not_overwritten() {
    let tree = Tree::of(&[("a", "old")]);
    let files = tree.run(RUN);
    let updated = files.update("a".as_ref(), |_, _| {
        tree.put("a", "saved meanwhile");
        Ok(())
    });
    assert_eq!(updated.unwrap_err().code, "file.changed");

    files.open("a".as_ref()).unwrap();
    tree.put("a", "saved again");
    assert_eq!(write(&files, "a", Clash::Replace, "from old").unwrap_err().code, "file.changed");
    assert_eq!(tree.text("a"), "saved again");

    files.open("a".as_ref()).unwrap();
    write(&files, "a", Clash::Replace, "from new").unwrap();
}

#[test]
fn undoing_an_append_cuts_off_only_what_the_run_added() {
    let tree = Tree::of(&[("log", "start")]);
    let before = tree.snapshot();
    for run in ["1", "2"] {
        tree.run(run).append("log".as_ref(), |_| Ok(run.into())).unwrap();
    }
    assert_eq!(tree.undo("1").left[0].because, SkipReason::Edited);
    assert_eq!(tree.text("log"), "start12");
    assert_eq!((tree.undo("2").left, tree.undo("1").left), (vec![], vec![]));
    assert_eq!(tree.snapshot(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn copying_replacing_and_undoing_keep_permissions_owner_and_attributes() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let tree =
        Tree::with_home(crate::tree::other_disk(), &[("key", "k"), ("tool", "t"), ("open", "")]);
    for (name, mode) in [("key", 0o600), ("tool", 0o755), ("open", 0o644)] {
        fs::set_permissions(tree.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    // Only root can give a file away, and not every disk has attributes.
    chown(tree.path("key"), Some(1234), Some(5678)).ok();
    xattr::set(tree.path("key"), "user.tag", b"red").ok();
    let facts = |name: &str| fs::metadata(tree.path(name)).unwrap();
    let tag = |name: &str| xattr::get(tree.path(name), "user.tag").ok().flatten();
    let access = |name: &str| (facts(name).mode() & 0o7777, facts(name).uid(), facts(name).gid());
    let (own_access, own_tag) = (access("key"), tag("key"));

    let files = tree.run(RUN);
    for (from, to, mode) in
        [("key", "key2", 0o600), ("tool", "tool2", 0o755), ("key", "open", 0o600)]
    {
        files.copy(from.as_ref(), to.as_ref(), Clash::Replace).unwrap();
        assert_eq!((access(to).0, tag(to)), (mode, tag(from)), "{to}");
    }
    write(&files, "key", Clash::Replace, "new").unwrap();
    assert_eq!((access("key"), tag("key")), (own_access, own_tag));
    drop(files);
    assert_eq!(tree.undo(RUN).left, []);
    assert_eq!(
        (tree.text("key"), access("key"), access("open").0),
        ("k".into(), own_access, 0o644)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_too_large_to_keep_is_refused_before_the_run_and_before_its_step() {
    use std::sync::Arc;

    use tenon_engine::{Grant, GrantedFolder, Overlay};
    let tree = Tree::with_home(crate::tree::other_disk(), &[("small", "s")]);
    let mut grant = Grant::default();
    grant.write.insert(GrantedFolder { folder: tree.root.path().into(), with_subfolders: false });
    assert_eq!(tree.journals.may_lack_room(&grant), Ok(false));

    // A file of holes takes no room until it is copied.
    File::create(tree.path("huge")).unwrap().set_len(4_000_000_000_000).unwrap();
    assert_eq!(tree.journals.may_lack_room(&grant), Ok(true));
    let overlay = Arc::new(Overlay::new().unwrap());
    let preview = Files::previewed(tree.root.path(), overlay.clone());
    write(&preview, "small", Clash::Replace, "").unwrap();
    assert_eq!(tree.journals.ensure_room_for(&overlay), Ok(()));
    write(&preview, "huge", Clash::Replace, "").unwrap();
    assert_eq!(tree.journals.ensure_room_for(&overlay).unwrap_err().code, "undo.no_room");

    assert_eq!(write(&tree.run(RUN), "huge", Clash::Replace, "").unwrap_err().code, "undo.no_room");
    assert_eq!(fs::metadata(tree.path("huge")).unwrap().len(), 4_000_000_000_000);
}

#[test]
fn a_pass_replaces_neither_another_item_nor_another_items_result() {
    let env = TestEnv::new();
    for name in ["a.in", "a.out", "a.x"] {
        fs::write(env.folder.path().join(name), name).unwrap();
    }
    let body = json!([
        node("l", "load", json!({ "path": formula("item") })),
        store("s", "a.out", "from {{ l.value }}"),
        node("again", "load", json!({ "path": "a.out" })),
    ]);
    let report = env.run(json!([each("e", "['a.in', 'a.out', 'a.x']", body)]));
    let texts = ["a (2).out", "a.out", "a (3).out"].map(|name| env.text(name));
    assert_eq!(texts, ["from a.in", "from a.out", "from a.x"]);
    let again = report.steps.iter().find(|record| record.step == "again").unwrap();
    let read_back: Vec<_> = again.history.iter().map(|pass| &pass.outputs["value"]).collect();
    assert_eq!(json!(read_back), json!(texts));
    let notes: Vec<_> = report.notes.iter().map(|it| (&*it.code, it.item.as_deref())).collect();
    assert_eq!(notes, [("file.kept_both", Some("a.in")), ("file.kept_both", Some("a.x"))]);
}

#[test]
fn a_later_loop_replaces_only_the_results_of_the_same_item() {
    let env = TestEnv::new();
    let save = |id: &str, over: &str| each(id, over, json!([store(&format!("{id}s"), "r", id)]));
    env.run(json!([save("one", "['a']"), save("two", "['a']"), save("three", "['b']")]));
    assert_eq!([env.text("r"), env.text("r (2)")], ["two", "three"]);
}

#[test]
fn passes_may_build_on_one_file() {
    let env = TestEnv::new();
    let body = json!([
        node("l", "load", json!({ "path": "all" })),
        store("s", "all", "{{ l.value }}{{ item }}")
    ]);
    env.run(json!([store("first", "all", ""), each("e", "['a', 'b', 'c']", body)]));
    assert_eq!((env.text("all"), env.names().len()), ("abc".into(), 1));
}

#[test]
fn a_run_that_went_on_after_failed_items_ends_as_failed_with_all_its_results() {
    let env = TestEnv::new();
    let body = json!([fail("f", "item % 2 == 0"), store("s", "{{ item }}", "")]);
    let looped = with(each("e", "[1, 2, 3, 4, 5]", body), "keep_going", json!(true));
    let report = env.run(json!([looped, store("after", "end", "")]));
    assert_eq!((report.status, code(&report)), (RunOutcome::Failed, "run.items_failed"));
    assert_eq!(env.names(), ["1", "3", "5", "end"]);
    assert!(!report.outputs.is_empty());
    assert_eq!(report.notes.iter().flat_map(|it| &it.item).collect::<Vec<_>>(), ["2", "4"]);
    let message = report.failure.unwrap().fault.message;
    assert_eq!(message, "2 of 5 items failed, the first because it failed");
}

#[test]
fn an_extension_may_have_two_parts() {
    for (name, extension) in [
        ("site.tar.gz", ".tar.gz"),
        ("rows.2024.CSV.XZ", ".CSV.XZ"),
        ("v1.2.gz", ".gz"),
        ("my.photo.jpg", ".jpg"),
        (".bashrc", ""),
        ("report v1.2", ""),
    ] {
        assert_eq!(split_extension(name).1, extension, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn any_name_comes_back_from_its_text() {
    use std::os::unix::ffi::OsStrExt;
    for bytes in [&b"caf\xe9.txt"[..], b"\xd5\xd5\xc6\xac/\xff", "照片".as_bytes()] {
        let name = std::ffi::OsStr::from_bytes(bytes);
        assert_eq!(text_path(&path_text(name)), name);
    }
    assert_eq!(text_path("a\u{10FE2F}b").components().count(), 1);
}
