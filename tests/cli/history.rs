//! What stays of a run: its undo, its record, and who can read them.

use std::fs;

use serde_json::json;
use tenon_tests::{Ran, TestEnv, binary};

use crate::hand_made::{CANVAS, compile, contents, each, formula, step};

async fn run(env: &TestEnv) -> String {
    env.tenon(&["run", CANVAS, "--yes", "--json"]).await.exits(0).text("/run_id")
}

#[tokio::test]
async fn undo_fails_if_it_leaves_a_file() {
    let env = TestEnv::default();
    compile(&env, json!([step("w", "file.write", json!({ "text": "a", "path": "a.txt" }))])).await;
    let id = run(&env).await;
    env.write("a.txt", "edited");
    let undone = env.tenon(&["undo", &id, "--json"]).await.exits(1).json();
    assert_eq!(
        (&undone["error"]["code"], &undone["restored"]),
        (&json!("undo.incomplete"), &json!([]))
    );
    assert_eq!(undone["left"][0]["because"]["kind"], "edited");
}

#[tokio::test]
async fn erasing_leaves_nothing_of_a_run_and_needs_a_yes() {
    let env = TestEnv::default();
    let steps = json!([
        step("r", "file.read", json!({ "file": "a.txt" })),
        step("w", "file.write", json!({ "text": "new", "path": "a.txt" }))
    ]);
    compile(&env, steps).await;
    let mut ids = Vec::new();
    for secret in ["first-diagnosis", "second-diagnosis"] {
        env.write("a.txt", secret);
        ids.push(run(&env).await);
    }
    env.tenon(&["erase", &ids[0]]).await.exits(1).says(&["erase.unconfirmed"]);
    assert!(env.home_holds("first-diagnosis"));

    env.typing(&["erase", &ids[0]], &["y"]).await.exits(0);
    assert!(!env.home_holds("first-diagnosis") && env.home_holds("second-diagnosis"));
    env.tenon(&["undo", &ids[0]]).await.exits(1).says(&["store.not_found"]);

    let erased = env.tenon(&["erase", "--all", "--yes", "--json"]).await.exits(0);
    assert_eq!(erased.json(), json!({ "erased_runs": 1 }));
    assert!(!env.home_holds("second-diagnosis"));
    assert_eq!(
        (env.tenon(&["runs", "--json"]).await.json(), env.read("a.txt")),
        (json!([]), "new".into())
    );
}

#[tokio::test]
async fn notes_show_in_the_preview_the_result_and_json() {
    let env = TestEnv::default();
    let save = step("w", "file.write", json!({ "text": formula("item"), "path": "a.txt" }));
    compile(&env, json!([each(formula("['one', 'two']"), json!([save]))])).await;
    let said = "Saved as \"a (2).txt\", since \"a.txt\" belongs to another item.";
    let preview = env.tenon(&["run", CANVAS, "--preview"]).await.exits(0);
    assert!(preview.stdout.contains(&format!("Note: two: {said}")), "{}", preview.stdout);
    let ran = env.tenon(&["run", CANVAS, "--yes", "--json"]).await.exits(0);
    assert_eq!(
        [ran.text("/notes/0/code"), ran.text("/notes/0/message/en")],
        ["file.kept_both", said]
    );
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_name_that_is_not_unicode_keeps_its_bytes() {
    use std::os::unix::ffi::OsStrExt;
    let env = TestEnv::default();
    let path = |bytes: &[u8]| env.folder().join(std::ffi::OsStr::from_bytes(bytes));
    fs::create_dir(path(b"in")).unwrap();
    fs::write(path(b"in/caf\xe9.txt"), "menu").unwrap();
    let copy = json!({ "file": formula("item"), "path": { "template": "out/{{ item.stem }}.md" } });
    let steps = json!([
        step("list", "file.list", json!({ "folder": "in" })),
        each(formula("list.files"), json!([step("copy", "file.copy", copy)])),
        step(
            "all",
            "file.rename_all",
            json!({ "files": formula("list.files"), "name": "{n} {name}" })
        ),
    ]);
    compile(&env, steps).await;
    run(&env).await;
    for name in [&b"out/caf\xe9.md"[..], b"in/1 caf\xe9.txt"] {
        assert_eq!(fs::read(path(name)).unwrap(), b"menu");
    }
    let zip = ["run", "template:zip-folder", "--input=source=in", "--input=target=in.zip", "--yes"];
    env.tenon(&zip).await.exits(1).says(&["zip.bad_name"]);
}

/// A limit on the size of files stands in for a full disk: the journal fits, and the report doesn't.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_run_whose_end_cant_be_stored_still_tells_its_id_and_its_changes() {
    let env = TestEnv::default();
    env.write("in/a.txt", "a");
    env.write("large.txt", "x".repeat(3_000_000));
    let steps = json!([
        step("move", "file.move", json!({ "file": "in/a.txt", "folder": "out" })),
        step("read", "file.read", json!({ "file": "large.txt" }))
    ]);
    compile(&env, steps).await;
    let before = contents(&env.folder());
    let mut limited = tokio::process::Command::new("/bin/sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 2000; exec \"$@\"", "sh"]).arg(binary("tenon"));
    limited.args(["run", CANVAS, "--yes", "--json"]).current_dir(env.folder());
    let output = limited.env_clear().envs(&env.variables).output().await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let ran = Ran {
        status: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    };
    assert_eq!(
        [ran.text("/changes/0/path"), ran.text("/notes/0/code")],
        ["out/a.txt", "run.unrecorded"]
    );
    env.tenon(&["undo", &ran.text("/run_id")]).await.exits(0);
    assert!(contents(&env.folder()) == before);
}

/// No test can cut the power, so this checks the order of the system calls.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_file_is_replaced_only_once_both_versions_and_the_journal_are_on_the_disk() {
    let env = TestEnv::default();
    env.write("old.txt", "old");
    let new = json!({ "text": "new", "path": { "template": "new/{{ item }}.txt" } });
    let steps = json!([
        step("replace", "file.write", json!({ "text": "new", "path": "old.txt" })),
        each(formula("range(100)"), json!([step("create", "file.write", new)]))
    ]);
    compile(&env, steps).await;
    let mut traced = tokio::process::Command::new("/usr/bin/strace");
    traced.args(["-f", "-y", "-o", "../calls", "-e", "trace=/sync$|^rename"]).arg(binary("tenon"));
    traced.args(["run", CANVAS, "--yes"]).current_dir(env.folder());
    assert!(traced.env_clear().envs(&env.variables).output().await.unwrap().status.success());

    let calls = env.read("../calls");
    let calls: Vec<_> = calls.lines().filter(|call| !call.contains("sqlite")).collect();
    let replaced = calls.iter().position(|call| call.contains("/old.txt\"")).unwrap();
    let syncs = |calls: &[&str], of: &str| {
        calls.iter().filter(|call| call.contains("sync(") && call.contains(of)).count()
    };
    for file in [".tenon-draft-", "/kept>", "/journal>", "/log.jsonl>"] {
        assert_eq!(syncs(&calls[..replaced], file), 1, "{file}");
    }
    assert_eq!((syncs(&calls[replaced..], "/work>"), syncs(&calls, "/new/")), (1, 0));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn what_is_saved_while_a_run_waits_for_the_disk_is_not_replaced() {
    let env = TestEnv::default();
    env.write("a.txt", "old");
    compile(&env, json!([step("w", "file.write", json!({ "text": "new", "path": "a.txt" }))]))
        .await;
    let mut slowed = tokio::process::Command::new("/usr/bin/strace");
    // The journal's log is the one file that is synced in this way, just before the rename.
    slowed.args(["-f", "-y", "-o", "../calls", "-e", "trace=fdatasync"]);
    slowed.args(["-e", "inject=fdatasync:delay_enter=2s:when=1"]).arg(binary("tenon"));
    slowed.args(["run", CANVAS, "--yes", "--json"]).current_dir(env.folder());
    let save = async {
        let calls = || fs::read_to_string(env.folder().join("../calls")).unwrap_or_default();
        while !calls().contains("/log.jsonl>") {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
        env.write("saved.txt", "theirs");
        fs::rename(env.folder().join("saved.txt"), env.folder().join("a.txt")).unwrap();
    };
    let save = tokio::time::timeout(std::time::Duration::from_secs(60), save);
    let (ran, saved) = tokio::join!(slowed.env_clear().envs(&env.variables).output(), save);
    saved.unwrap();
    assert!(String::from_utf8(ran.unwrap().stdout).unwrap().contains("file.changed"));
    assert_eq!(env.read("a.txt"), "theirs");
}
