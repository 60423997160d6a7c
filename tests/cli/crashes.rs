//! Runs that fail or are killed, and several programs on one database.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use tenon_tests::{Ran, TestEnv};

use crate::hand_made::{CANVAS, compile, contents, each, step};

const FILES: usize = 500;
const KILLS: usize = 20;

fn move_all(more: Json) -> Json {
    let arguments = json!({ "folder": "out/deep", "if_exists": "replace" });
    json!([each(json!("in"), json!([step("move", "file.move", arguments)])), more])
}

async fn last_run(env: &TestEnv) -> (String, Json) {
    let runs = env.tenon(&["runs", "--json"]).await.exits(0);
    (runs.text("/0/id"), runs.json()[0]["status"].take())
}

#[tokio::test]
async fn a_move_of_500_files_that_is_killed_at_20_points_loses_nothing() {
    let env = TestEnv::default();
    let name = |number: usize| format!("{number:03}.txt");
    for number in 0..FILES {
        env.write(&format!("in/{}", name(number)), format!("file {number}").repeat(50));
        if number % 7 == 6 {
            env.write(&format!("out/deep/{}", name(number)), format!("in the way of {number}"));
        }
    }
    // The wait keeps a run that outpaces its killer from ending.
    compile(&env, move_all(step("wait", "system.wait", json!({ "seconds": 600 })))).await;
    let before = contents(&env.folder());
    let mut moved_by_kill = Vec::new();
    for kill in 0..KILLS {
        let mut child = env.command(&["run", CANVAS, "--yes"]).spawn().unwrap();
        let signal = env.folder().join("in").join(name(kill * FILES / KILLS));
        while signal.exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        child.kill().await.unwrap();

        let killed = contents(&env.folder());
        let places =
            |file: &str| ["in", "out/deep"].map(|folder| killed.get(&format!("{folder}/{file}")));
        for file in (0..FILES).map(name) {
            let whole =
                places(&file).into_iter().filter(|it| *it == before.get(&format!("in/{file}")));
            assert_eq!(whole.count(), 1, "{file} after kill {kill}");
        }
        moved_by_kill.push((0..FILES).filter(|n| places(&name(*n))[0].is_none()).count());

        let (id, status) = last_run(&env).await;
        assert_eq!(status, "interrupted");
        let undone = env.tenon(&["undo", &id, "--json"]).await.exits(0);
        assert_eq!(undone.json()["left"], json!([]));
        assert!(contents(&env.folder()) == before, "after kill {kill}");
    }
    let midway: BTreeMap<_, _> = moved_by_kill.iter().filter(|n| **n < FILES).zip(0..).collect();
    assert!(midway.len() >= KILLS / 2, "too few kills came midway: {moved_by_kill:?}");
}

#[tokio::test]
async fn a_failed_run_is_undone_and_a_running_one_is_not() {
    let env = TestEnv::default();
    env.write("in/a.txt", "a");
    let before = contents(&env.folder());
    compile(&env, move_all(step("read", "file.read", json!({ "file": "gone.txt" })))).await;
    let failed = env.tenon(&["run", CANVAS, "--yes", "--json"]).await.exits(1);
    assert_eq!(env.read("out/deep/a.txt"), "a");
    env.tenon(&["undo", &failed.text("/run_id")]).await.exits(0);
    assert_eq!(contents(&env.folder()), before);
    env.tenon(&["undo", &failed.text("/run_id")]).await.exits(1).says(&["undo.nothing"]);

    compile(&env, move_all(step("wait", "system.wait", json!({ "seconds": 600 })))).await;
    let _running = env.command(&["run", CANVAS, "--yes"]).spawn().unwrap();
    while env.folder().join("in/a.txt").exists() {
        std::thread::yield_now();
    }
    let (id, status) = last_run(&env).await;
    assert_eq!(status, Json::Null);
    env.tenon(&["undo", &id]).await.exits(1).says(&["undo.running"]);
    env.tenon(&["undo", "yesterday"]).await.exits(1).says(&["yesterday"]);
}

#[tokio::test]
async fn a_run_whose_journal_was_cleared_says_so() {
    let env = TestEnv::default();
    compile(&env, json!([step("w", "file.write", json!({ "text": "a", "path": "a.txt" }))])).await;
    let id = env.tenon(&["run", CANVAS, "--yes", "--json"]).await.exits(0).text("/run_id");
    std::fs::remove_dir_all(env.home().join("journal").join(&id)).unwrap();
    env.tenon(&["undo", &id]).await.exits(1).says(&["undo.expired"]);
}

#[tokio::test]
async fn several_programs_share_a_new_database() {
    let env = TestEnv::default();
    compile(&env, json!([step("w", "file.write", json!({ "text": "a" }))])).await;
    std::fs::remove_dir_all(env.home()).unwrap();
    let start = |number: usize| {
        let path = format!("path={number}.txt");
        env.command(&["run", CANVAS, "--yes", "--input", &path]).spawn().unwrap()
    };
    for child in (0..8).map(start).collect::<Vec<_>>() {
        Ran::finish(child, &[]).await.exits(0);
    }
    let runs = env.tenon(&["runs", "--json"]).await.json();
    let statuses: Vec<_> = runs.as_array().unwrap().iter().map(|run| &run["status"]).collect();
    assert_eq!(statuses, ["succeeded"; 8]);
    assert_eq!(contents(&env.folder()).len(), 8);
}
