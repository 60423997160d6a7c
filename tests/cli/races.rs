//! Several processes at work in one folder.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value as Json, json};
use tenon_tests::{Ran, TestEnv};

use crate::hand_made::{CANVAS, compile, contents, each, formula, step};

const PROCESSES: usize = 4;
const FILES: usize = 150;
const SEED: u64 = 7;

async fn run_together(env: &TestEnv, canvases: &[String]) -> Vec<Ran> {
    let start = |canvas: &String| env.command(&["run", canvas, "--yes", "--json"]).spawn().unwrap();
    let children: Vec<_> = canvases.iter().map(start).collect();
    let waiting: Vec<_> =
        children.into_iter().map(|it| tokio::spawn(Ran::finish(it, &[]))).collect();
    let mut ended = Vec::new();
    for child in waiting {
        ended.push(child.await.unwrap());
    }
    ended
}

async fn canvas(env: &TestEnv, number: usize, steps: Json) -> String {
    let name = format!("../canvas-{number}.json");
    compile(env, steps).await;
    fs::rename(env.folder().join(CANVAS), env.folder().join(&name)).unwrap();
    name
}

#[tokio::test]
async fn processes_that_move_copy_and_append_in_one_folder_lose_nothing() {
    let env = TestEnv::default();
    let mut state = SEED;
    let mut random = |below: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) % below
    };
    let (mut canvases, mut texts) = (Vec::new(), Vec::new());
    for process in 0..PROCESSES {
        for file in 0..FILES {
            // Few names, so that the processes keep wanting the same one.
            let text = format!("{process}-{file}");
            env.write(&format!("in{process}/{file}/{}.txt", random(3)), &text);
            texts.push(text);
        }
        let transfer = if process == 0 { "file.copy" } else { "file.move" };
        let body = json!([
            step("read", "file.read", json!({ "file": formula("item") })),
            step("put", transfer, json!({ "file": formula("item"), "folder": "out" })),
            step("log", "file.append", json!({ "text": formula("read.text"), "path": "out/log" })),
        ]);
        let list = json!({ "folder": format!("in{process}"), "recursive": true });
        let steps = json!([step("list", "file.list", list), each(formula("list.files"), body)]);
        canvases.push(canvas(&env, process, steps).await);
    }
    texts.sort();
    let before = contents(&env.folder());

    let runs = run_together(&env, &canvases).await;
    let runs: Vec<_> = runs.into_iter().map(|ran| ran.exits(0).text("/run_id")).collect();
    let mut out = contents(&env.folder().join("out"));
    let log = String::from_utf8(out.remove("log").unwrap().unwrap()).unwrap();
    let mut lines: Vec<_> = log.lines().collect();
    let mut arrived: Vec<_> =
        out.into_values().map(|it| String::from_utf8(it.unwrap()).unwrap()).collect();
    lines.sort_unstable();
    arrived.sort();
    assert_eq!(lines, texts);
    assert_eq!(arrived, texts);

    // The lines are interleaved, so undo leaves the log. Every file goes back.
    for run in runs {
        env.tenon(&["undo", &run]).await;
    }
    let is_file = |(name, _): &(String, _)| name.ends_with(".txt");
    let files =
        |all: BTreeMap<String, Option<Vec<u8>>>| Vec::from_iter(all.into_iter().filter(is_file));
    assert_eq!(files(contents(&env.folder())), files(before));
}

#[tokio::test]
async fn a_process_that_reads_and_then_saves_never_drops_anothers_change() {
    let env = TestEnv::default();
    env.write("tally.txt", "");
    let longer = json!({ "text": { "template": "{{ read.text }}x" }, "path": "tally.txt" });
    let body = json!([
        step("read", "file.read", json!({ "file": "tally.txt" })),
        step("save", "file.write", longer)
    ]);
    let mut looped = each(formula("range(40)"), body);
    looped["keep_going"] = true.into();
    let failed =
        step("n", "number.calculate", json!({ "number": formula("each.failures | length") }));
    let canvases = vec![canvas(&env, 0, json!([looped, failed])).await; PROCESSES];

    let mut saved = 0;
    for ran in run_together(&env, &canvases).await {
        let report = ran.exits(0).json();
        saved += 40 - report["outputs"]["number"].as_u64().unwrap() as usize;
        let mut notes = report["notes"].as_array().unwrap().iter();
        assert!(notes.all(|note| note.to_string().contains("changed by another program")));
    }
    assert_eq!(env.read("tally.txt").len(), saved);
}
