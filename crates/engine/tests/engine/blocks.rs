use serde_json::{Value as Json, json};
use tenon_engine::RunOutcome;

use crate::test_env::*;

fn attempt(body: Json, catch: Json) -> Json {
    json!({ "kind": "try", "id": "t", "body": body, "catch": catch })
}

fn count_up(limit: u32, max_passes: u32) -> Json {
    json!({
        "kind": "while", "id": "w", "max_passes": max_passes,
        "state": { "n": 1, "fixed": "x" },
        "condition": format!("w.n < {limit}"),
        "body": [echo("a", "w.n * 2")],
        "next": { "n": formula("a.value") },
        "collect": { "seen": formula("index") },
    })
}

#[test]
fn the_first_branch_that_holds_runs_and_no_other() {
    let branch =
        |condition, id, value| json!({ "condition": condition, "steps": [echo(id, value)] });
    let branches = [branch("item > 2", "a", "'big'"), branch("item > 1", "b", "'middle'")];
    let choose = json!({ "kind": "if", "id": "c", "branches": branches, "otherwise": [echo("d", "'small'")] });
    let results =
        TestEnv::new().value(json!([each("e", "[1, 2, 3]", json!([choose]))]), "e.results");
    assert_eq!(results, json!(["small", "middle", "big"]));
}

#[test]
fn later_steps_run_after_an_empty_list_or_an_empty_branch() {
    let branches = [json!({ "condition": "false", "steps": [echo("b", "1")] })];
    let steps = json!([each("e", "[]", json!([echo("a", "item")])), { "kind": "if", "id": "c", "branches": branches }]);
    assert_eq!(TestEnv::new().value(steps, "[e.results, c.result]"), json!([[], null]));
}

#[test]
fn a_while_carries_its_state_until_the_condition_ends() {
    let summary = "[w.n, w.fixed, w.passes, w.seen]";
    assert_eq!(
        TestEnv::new().value(json!([count_up(8, 3)]), summary),
        json!([8, "x", 3, [0, 1, 2]])
    );
    assert_eq!(TestEnv::new().value(json!([count_up(0, 3)]), summary), json!([1, "x", 0, []]));
}

#[test]
fn a_while_fails_at_its_cap() {
    let report = TestEnv::new().run(json!([count_up(9, 3)]));
    assert_eq!((code(&report), passes(&report, "a")), ("run.too_many_passes", 3));
}

#[test]
fn a_catch_sees_what_failed_and_the_run_goes_on() {
    let catch = || json!([echo("c", "error.step ~ ': ' ~ error.message")]);
    let body = |fails| json!([fail("f", fails), echo("b", "'fine'")]);
    assert_eq!(
        TestEnv::new().value(json!([attempt(body("true"), catch())]), "t.result"),
        "f: it failed"
    );
    assert_eq!(TestEnv::new().value(json!([attempt(body("false"), catch())]), "t.result"), "fine");
}

#[test]
fn a_panicking_node_fails_its_step_with_the_cause() {
    let report = TestEnv::new().run(json!([node("p", "panic", json!({ "why": "odd input" }))]));
    assert_eq!(report.failure.unwrap().fault.message, "the step crashed: odd input");
}

#[test]
fn lanes_run_at_the_same_time_and_later_steps_see_them_all() {
    // The first lane can only end once the second has run.
    let waiting = with(
        node("a", "load", json!({ "path": "flag" })),
        "policy",
        json!({ "retries": 100, "retry_delay_seconds": 0.1 }),
    );
    let lanes = json!({ "kind": "parallel", "id": "p", "lanes": [[waiting], [store("s", "flag", "up"), echo("b", "2")]] });
    assert_eq!(TestEnv::new().value(json!([lanes]), "[a.value, b.value]"), json!(["up", 2]));
}

#[test]
fn a_failing_lane_stops_the_others_and_can_be_caught() {
    let lanes =
        json!({ "kind": "parallel", "id": "p", "lanes": [[hang("h")], [fail("f", "true")]] });
    let steps = json!([attempt(json!([lanes]), json!([echo("c", "error.code")]))]);
    assert_eq!(TestEnv::new().value(steps, "t.result"), "test.failed");
}

#[test]
fn nothing_catches_a_cancellation_and_what_was_written_is_reported() {
    let env = TestEnv { cancel_at: Some("h"), ..TestEnv::new() };
    let stubborn = with(hang("h"), "policy", json!({ "retries": 3 }));
    let looped = with(
        each("e", "[1, 2]", json!([store("s", "{{ item }}", ""), stubborn])),
        "keep_going",
        json!(true),
    );
    let report = env.run(json!([attempt(json!([looped]), json!([store("c", "caught", "")]))]));
    assert_eq!((report.status, report.changes.len()), (RunOutcome::Cancelled, 1));
    assert_eq!(env.names(), ["1"]);
}

#[test]
fn a_workflow_can_call_another_but_not_without_end() {
    let call = |name| json!([node("c", "call", json!({ "workflow": name, "n": 21 }))]);
    assert_eq!(TestEnv::new().value(call("double"), "c.value"), 42);
    assert_eq!(code(&TestEnv::new().run(call("endless"))), "run.too_deep");
}
