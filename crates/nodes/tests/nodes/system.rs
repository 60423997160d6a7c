use serde_json::{Value as Json, json};
use tenon_engine::Fault;

use crate::test_env::TestEnv;
use crate::world::World;

fn script(code: &str, seconds: f64) -> Result<Json, Fault> {
    TestEnv::new().run("code.javascript", json!({ "input": 1, "code": code, "seconds": seconds }))
}

#[test]
fn a_script_gets_a_table_as_records() {
    let code = json!({ "code": "return input // all" });
    let steps = [
        ("table.read", json!({ "path": "a.csv" })),
        ("table.rows", json!({})),
        ("code.javascript", code),
    ];
    let returned = TestEnv::new().with("a.csv", "id,名\n01,\"');茶\"\n").chain(&steps).unwrap();
    assert_eq!(returned["result"], json!([{ "id": "01", "名": "');茶" }]));
}

#[test]
fn a_script_has_no_way_out() {
    let names =
        "return [typeof require, typeof fetch, typeof std, typeof os, typeof process].join()";
    assert_eq!(script(names, 60.0).unwrap()["result"], ["undefined"; 5].join(","));
    assert_eq!(script("return import('os')", 60.0).unwrap_err().code, "code.failed");
}

#[test]
fn a_scripts_limits_hold() {
    for code in [
        "for (;;) try { for (;;); } catch {}",
        "return /(a+)+b/.test('a'.repeat(99))",
        "return new Promise(() => (function again() { Promise.resolve().then(again) })())",
    ] {
        assert_eq!(script(code, 0.1).unwrap_err().code, "code.timeout", "{code}");
    }
    for piece in ["new ArrayBuffer(1e7)", "{ all, text: 'x'.repeat(200) }"] {
        let greedy = format!("let all = new ArrayBuffer(2.4e8); for (;;) all = [all, {piece}]");
        assert_eq!(script(&greedy, 60.0).unwrap_err().code, "code.out_of_memory");
    }
    for code in ["(function down() { down() })()", "JSON.parse('['.repeat(1e6))"] {
        assert!(script(code, 60.0).unwrap_err().message.contains("stack"), "{code}");
    }
}

#[test]
fn a_scripts_mistake_is_named() {
    let fault = script("let a = 1\nreturn b", 60.0).unwrap_err();
    assert_eq!(fault.message, "the script failed: b is not defined (line 2)");
    assert_eq!(script("input + 1", 60.0).unwrap_err().code, "code.no_result");
}

#[cfg(unix)]
#[test]
fn a_program_gets_its_arguments_as_they_are_in_the_runs_folder() {
    let env = TestEnv::new().with("$HOME; *.txt", "茶\n");
    let cat = |arguments| env.run("system.command", arguments);
    assert_eq!(
        cat(json!({ "program": "cat", "arguments": ["$HOME; *.txt"] })).unwrap()["text"],
        "茶"
    );
    let piped = cat(json!({ "program": "cat", "input": "x".repeat(1_000_000) })).unwrap();
    assert_eq!(piped["ok"], true);
    let failed = cat(json!({ "program": "cat", "arguments": ["gone"], "on_error": "continue" }));
    assert_eq!(failed.unwrap()["exit_code"], 1);
    for (arguments, code) in [
        (json!({ "program": "cat", "arguments": ["gone"] }), "command.failed"),
        (json!({ "program": "cat gone" }), "command.not_found"),
        (json!({ "program": "yes" }), "command.too_much_output"),
    ] {
        assert_eq!(cat(arguments).unwrap_err().code, code);
    }
}

#[cfg(unix)]
#[test]
fn a_timeout_ends_a_program_and_those_that_it_started() {
    use std::io::Read;
    let env = TestEnv::new();
    env.run("system.command", json!({ "program": "mkfifo", "arguments": ["pipe"] })).unwrap();
    let pipe = env.path("pipe");
    // The pipe ends when its last writer is gone.
    let written = std::thread::spawn(move || {
        let mut text = String::new();
        std::fs::File::open(pipe).unwrap().read_to_string(&mut text).unwrap();
        text
    });
    let code = "(echo began; sleep 30; echo survived) > pipe & wait";
    let arguments = json!({ "program": "sh", "arguments": ["-c", code] });
    let step = json!({ "kind": "node", "id": "a", "node": "system.command", "arguments": arguments, "policy": { "timeout_seconds": 2 } });
    assert_eq!(env.steps(json!([step]), "a").unwrap_err().code, "run.timeout");
    assert_eq!(written.join().unwrap(), "began\n");
}

#[test]
fn a_workflow_that_calls_itself_is_stopped() {
    let step = json!({ "kind": "node", "id": "a", "node": "workflow.call", "arguments": { "workflow": "me" } });
    let world = World {
        plans: [("me", json!({ "name": "me", "steps": [step] }))].into(),
        ..World::default()
    };
    assert_eq!(
        TestEnv::new().within(world).steps(json!([step]), "a").unwrap_err().code,
        "run.too_deep"
    );
}

#[test]
fn a_notification_shows_the_text_before_it() {
    let world = World::default();
    let steps = [("file.read", json!({ "file": "a.txt" })), ("system.notify", json!({}))];
    TestEnv::new().within(world.clone()).with("a.txt", "好了").chain(&steps).unwrap();
    assert_eq!(*world.notified.lock().unwrap(), [("Tenon".to_owned(), "好了".to_owned())]);
}
