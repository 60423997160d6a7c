//! A small input that stands for a huge job is refused by name, in far less memory than the job's.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::process::Stdio;

use serde_json::{Value as Json, json};
use tenon_scripted::{Answer, Scripted};
use tenon_tests::{Ran, TestEnv, binary};
use tokio::process::Command;

use crate::{bombs, samples};

/// Memory caps, in MB. The larger is for a limit that is itself some hundreds of MB.
const SMALL: u64 = 250;
const LARGE: u64 = 1200;

async fn capped(env: &TestEnv, megabytes: u64, arguments: &[&str]) -> Ran {
    let mut command = Command::new("/usr/bin/prlimit");
    command.arg(format!("--data={}", megabytes * 1_000_000)).arg(binary("tenon")).args(arguments);
    command.current_dir(env.folder()).env_clear().envs(&env.variables).kill_on_drop(true);
    // Each thread's stack counts as memory, and there is one a core.
    command.env("TOKIO_WORKER_THREADS", "2");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ran::finish(command.spawn().unwrap(), &[]).await
}

async fn run(env: &TestEnv, megabytes: u64, steps: &[Json]) -> Ran {
    env.write("plan.json", json!({ "name": "Limit", "steps": steps }).to_string());
    env.tenon(&["compile", "plan.json", "--out", "flow.json"]).await.exits(0);
    capped(env, megabytes, &["run", "flow.json", "--yes"]).await
}

fn node(node: &str, arguments: Json) -> Json {
    json!({ "id": node.replace('.', "_"), "kind": "node", "node": node, "arguments": arguments })
}

/// `said` is the error's code, and then the limit as the message names it.
async fn refuses(env: &TestEnv, megabytes: u64, step: Json, said: [&str; 2]) {
    run(env, megabytes, &[step]).await.exits(1).says(&said);
}

fn repeat(start: Json, next: &str, max_passes: u32) -> Json {
    json!({
        "id": "again", "kind": "while", "condition": "true", "max_passes": max_passes,
        "state": { "kept": start }, "next": { "kept": { "expression": next } },
        "body": [node("list.range", json!({ "to": 1 }))],
    })
}

#[tokio::test]
async fn the_size_and_nesting_of_a_canvas() {
    let env = TestEnv::default();
    File::create(env.folder().join("huge.json")).unwrap().set_len(2 << 30).unwrap();
    capped(&env, SMALL, &["run", "huge.json", "--yes"]).await.exits(1).says(&["8 MB"]);

    let wait = node("system.wait", json!({ "seconds": 0 }));
    let around =
        |inner, level| json!({ "id": format!("t{level}"), "kind": "try", "body": [inner] });
    let with_id = |place| json!({ "id": format!("s{place}"), "kind": "node", "node": "date.now" });
    for (steps, limit) in [
        (vec![(0..17).fold(wait, around)], "more than 16 deep"),
        ((0..2001).map(with_id).collect(), "the limit is 2000"),
        (vec![repeat(json!(0), "0", 1_000_001)], "to 1000000"),
    ] {
        env.write("plan.json", json!({ "name": "Limit", "steps": steps }).to_string());
        capped(&env, SMALL, &["compile", "plan.json"]).await.exits(1).says(&[limit]);
    }
}

#[tokio::test]
async fn the_pixels_of_a_picture_that_is_read_or_made() {
    let env = TestEnv::default();
    env.photo("a.png", 20, 20);
    env.write("huge.bmp", bombs::bitmap(30_000));
    let both = ["a.png", "a.png"];
    for step in [
        node("image.grayscale", json!({ "image": "huge.bmp" })),
        node("image.resize", json!({ "image": "a.png", "width": 30_000 })),
        node(
            "image.resize",
            json!({ "image": "a.png", "width": 9, "height": 1 << 30, "fit": "pad" }),
        ),
        node("image.border", json!({ "image": "a.png", "thickness": 15_000 })),
        node("image.stitch", json!({ "images": both, "gap": 50_000_000 })),
    ] {
        refuses(&env, SMALL, step, ["image.too_large", "250 megapixels"]).await;
    }
    let code = node("qr.create", json!({ "text": "a", "size": { "expression": "10 ** 5" } }));
    refuses(&env, SMALL, code, ["run.bad_value", "8000"]).await;
}

#[tokio::test]
async fn what_an_archive_or_a_document_unpacks_to() {
    let env = TestEnv::default();
    let six = ["a", "b", "c", "d", "e", "f"].map(|name| (name, "some text"));
    env.write("a.zip", bombs::stating(samples::zip(&six), 4_000_000_000));
    let step = node("zip.extract", json!({ "file": "a.zip" }));
    refuses(&env, SMALL, step, ["zip.too_large", "20 GB"]).await;
    assert!(!env.folder().join("a").exists());

    let word = samples::zip(&[("word/document.xml", "<w:document/>")]);
    env.write("a.docx", bombs::stating(word, 2_000_000_000));
    let step = node("word.text", json!({ "file": "a.docx" }));
    refuses(&env, SMALL, step, ["word.too_large", "100 MB"]).await;

    env.write("a.pdf", bombs::pdf());
    let step = node("pdf.text", json!({ "pdf": "a.pdf" }));
    refuses(&env, 2 * SMALL, step, ["pdf.too_large", "100 MB"]).await;
}

#[tokio::test]
async fn what_a_workbook_stands_for() {
    let env = TestEnv::default();
    let cell = |name: &str| format!(r#"<row><c r="{name}" t="s"><v>0</v></c></row>"#);
    let corners = cell("A1") + &cell("CA1000000");
    let column: String = (1..2000).map(|row| cell(&format!("A{row}"))).collect();
    let long = "x".repeat(1_000_000);
    for (workbook, limit) in [
        (bombs::stating(bombs::workbook("x", &cell("A1"), "A1:A1"), 2_000_000_000), "1000 MB"),
        (bombs::workbook("x", &corners, "A1:A1"), "20 million cells"),
        (bombs::workbook(&long, &column, "A1:A1"), "1000 MB"),
        (bombs::workbook(&long, &(cell("A1") + &cell("B2000")), "A1:A2000"), "1000 MB"),
    ] {
        env.write("a.xlsx", workbook);
        let step = node("table.read", json!({ "path": "a.xlsx" }));
        refuses(&env, SMALL, step, ["table.too_large", limit]).await;
    }
}

#[tokio::test]
async fn a_file_that_is_read_whole() {
    let env = TestEnv::default();
    File::create(env.folder().join("a.txt")).unwrap().set_len(2 << 30).unwrap();
    let step = node("file.read", json!({ "file": "a.txt" }));
    refuses(&env, SMALL, step, ["file.too_large", "500 MB"]).await;
}

#[tokio::test]
async fn a_web_answer_and_a_programs_output_that_never_end() {
    let endless = Answer::chunks("text/plain", vec![vec![b'x'; 1_000_000]; 51]).then_stall();
    let (env, site) = (TestEnv::default(), Scripted::start([endless]).await);
    let step = node("http.request", json!({ "url": site.base_url() }));
    refuses(&env, SMALL, step, ["http.too_large", "50 MB"]).await;
    let step = node("system.command", json!({ "program": "yes" }));
    refuses(&env, SMALL, step, ["command.too_much_output", "10 MB"]).await;
}

#[tokio::test]
async fn the_passes_of_a_loop_and_what_it_builds_up() {
    let env = TestEnv::default();
    refuses(&env, SMALL, repeat(json!(0), "0", 1000), ["run.too_many_passes", "1000 passes"]).await;
    let range = node("list.range", json!({ "to": 1_000_000_000 }));
    refuses(&env, SMALL, range, ["list.too_long", "2000000 items"]).await;
    for (cap, next, limit) in [
        (LARGE, "again.kept ~ again.kept", "200 MB"),
        (SMALL, "[again.kept, again.kept]", "200 MB"),
        (SMALL, "[again.kept]", "128 levels"),
    ] {
        refuses(&env, cap, repeat(json!("x".repeat(1000)), next, 1000), ["run.formula", limit])
            .await;
    }
    let wrapping = repeat(json!(0), "again", 1000);
    refuses(&env, SMALL, wrapping, ["run.state_too_large", "128 levels"]).await;
}

#[tokio::test]
async fn what_one_formula_makes() {
    let env = TestEnv::default();
    let endless = "{% for a in range(9999) %}{{ 'x' | indent(10 ** 9, true) }}{% endfor %}";
    for (formula, limit) in [
        (json!({ "expression": "'x' * 10 ** 9" }), "10 million instructions"),
        (json!({ "template": endless }), "10 million instructions"),
        (json!({ "expression": "range(10 ** 9)" }), "too many elements"),
        (json!({ "expression": "['x' * 1000] * 10 ** 8" }), "200 MB"),
        (json!({ "template": "{{ ['x' * 1000] * 10 ** 8 }}" }), "200 MB"),
    ] {
        let step = node("json.stringify", json!({ "data": formula }));
        refuses(&env, SMALL, step, ["run.formula", limit]).await;
    }
}

#[tokio::test]
async fn the_time_and_memory_of_a_script_or_a_query() {
    let env = TestEnv::default();
    let script = |code, seconds| {
        node("code.javascript", json!({ "input": 1, "code": code, "seconds": seconds }))
    };
    refuses(&env, SMALL, script("for (;;) {}", 0.2), ["code.timeout", "0.2"]).await;
    let hoard = script("const all = []; for (;;) all.push(new Uint8Array(1e7))", 600.0);
    refuses(&env, LARGE, hoard, ["code.out_of_memory", "256 MB"]).await;

    for (query, seconds, limit) in [
        ("last(repeat(1))", 0.2, "0.2 s"),
        (r#"[repeat(. as $n | "x" * 1000000)]"#, 60.0, "500 MB"),
        (r#"reduce range(60) as $n ("x"; . + .)"#, 60.0, "500 MB"),
        (r#""x" * 10000000000"#, 60.0, "500 MB"),
    ] {
        let step = node("json.query", json!({ "data": 1, "query": query, "seconds": seconds }));
        refuses(&env, LARGE + SMALL, step, ["json.query_limit", limit]).await;
    }
}

#[tokio::test]
async fn the_nesting_and_the_aliases_of_data_and_pages() {
    let env = TestEnv::default();
    let level = |level| format!("a{}: &a{0} [{}]\n", level + 1, format!("*a{level},").repeat(10));
    let aliases =
        format!("a0: &a0 {}\n", "x".repeat(1000)) + &(0..12).map(level).collect::<String>();
    let deep = |opening: &str| opening.repeat(500_000);
    for (id, text, said) in [
        ("yaml.parse", aliases, ["yaml.too_large", "64 MiB"]),
        ("yaml.parse", deep("- "), ["yaml.too_large", "64 levels"]),
        ("json.parse", deep("["), ["json.invalid", "recursion limit"]),
        ("xml.parse", deep("<a>"), ["xml.invalid", "128"]),
        ("html.to_text", deep("<div>"), ["html.too_large", "2000 levels"]),
        ("html.links", deep("<div>"), ["html.too_large", "2000 levels"]),
    ] {
        env.write("a.txt", text);
        let steps = [node("file.read", json!({ "file": "a.txt" })), node(id, json!({}))];
        run(&env, SMALL, &steps).await.exits(1).says(&said);
    }
}
