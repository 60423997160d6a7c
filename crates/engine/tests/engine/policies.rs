use serde_json::json;

use crate::test_env::*;

#[test]
fn a_block_is_tried_again_until_it_succeeds_or_the_retries_run_out() {
    for (retries, attempts, succeeds) in [(1, "xx", false), (2, "xxx", true), (9, "xxx", true)] {
        let env = TestEnv::new();
        let body = json!([
            node("l", "load", json!({ "path": "count" })),
            store("s", "count", "{{ l.value }}x"),
            fail("f", "l.value != 'xx'"),
        ]);
        let flaky = with(each("e", "[1]", body), "policy", json!({ "retries": retries }));
        let report = env.run(json!([store("first", "count", ""), flaky]));
        assert_eq!((env.text("count").as_str(), report.failure.is_none()), (attempts, succeeds));
    }
}

#[test]
fn a_timeout_ends_a_wait_and_can_be_caught_from_outside() {
    let timed = with(hang("h"), "policy", json!({ "timeout_seconds": 0.01, "retries": 1 }));
    let caught =
        json!({ "kind": "try", "id": "t", "body": [timed], "catch": [echo("c", "error.code")] });
    assert_eq!(TestEnv::new().value(json!([caught]), "t.result"), "run.timeout");
}

#[test]
fn nothing_inside_a_block_gets_past_the_blocks_timeout() {
    let env = TestEnv::new();
    let caught =
        json!({ "kind": "try", "id": "t", "body": [hang("h")], "catch": [store("s", "late", "")] });
    let report = env.run(json!([with(caught, "policy", json!({ "timeout_seconds": 0.01 }))]));
    assert_eq!(code(&report), "run.timeout");
    assert!(env.names().is_empty());
}

#[test]
fn a_step_that_cannot_be_interrupted_still_fails_when_it_is_late() {
    let slow = with(
        node("w", "work", json!({ "milliseconds": 20 })),
        "policy",
        json!({ "timeout_seconds": 0.001 }),
    );
    assert_eq!(code(&TestEnv::new().run(json!([slow]))), "run.timeout");
}

#[test]
fn an_output_lasts_until_its_last_reader_has_had_every_try() {
    let again = json!({ "retries": 1, "retry_delay_seconds": 0 });
    let steps = json!([
        echo("a", "true"),
        echo("first", "a.value"),
        each("both", "[1, 2]", json!([echo("inner", "a.value")])),
        with(fail("last", "a.value"), "policy", again),
    ]);
    assert_eq!(code(&TestEnv::new().run(steps)), "test.failed");
}
