use std::collections::HashSet;

use serde_json::{Value as Json, json};

use crate::test_env::*;

/// Long enough for the loop to spread over the cores, and longer for earlier passes.
fn work() -> Json {
    node("w", "work", json!({ "milliseconds": formula("3 + (index + 1) % 2 * 8") }))
}

#[test]
fn a_loop_of_two_in_a_loop_of_two_makes_four_passes() {
    let inner = each("inner", "['x', 'y']", json!([echo("a", "outer.item ~ item")]));
    let results =
        TestEnv::new().value(json!([each("outer", "[1, 2]", json!([inner]))]), "outer.results");
    assert_eq!(results, json!([["1x", "1y"], ["2x", "2y"]]));
}

#[test]
fn batches_hold_the_items_in_order_and_the_last_the_rest() {
    let batches = with(each("e", "range(5)", json!([echo("a", "item")])), "batch", json!(2));
    assert_eq!(TestEnv::new().value(json!([batches]), "e.results"), json!([[0, 1], [2, 3], [4]]));
}

#[test]
fn one_bad_item_stops_the_loop_or_is_listed() {
    let looped =
        each("e", "[10, 20, 30, 40]", json!([work(), fail("f", "item == 20"), echo("a", "item")]));
    let failure = TestEnv::new().run(json!([looped])).failure.unwrap();
    assert_eq!((failure.step.as_deref(), failure.item.as_deref()), (Some("f"), Some("20")));

    let outcome = TestEnv::new()
        .value(json!([with(looped, "keep_going", json!(true))]), "[e.results, e.failures]");
    let listed = json!({ "item": 20, "step": "f", "code": "test.failed", "message": "it failed" });
    assert_eq!(outcome, json!([[10, 30, 40], [listed]]));
}

#[test]
fn a_loop_that_keeps_going_fails_if_every_pass_does_and_no_step_reads_that() {
    let looped = |over| {
        with(each("e", over, json!([work(), fail("f", "item < 9")])), "keep_going", json!(true))
    };
    let report = TestEnv::new().run(json!([looped("[1, 2, 3, 4]"), echo("after", "1")]));
    assert_eq!(
        (code(&report), passes(&report, "f"), passes(&report, "after")),
        ("test.failed", 4, 0)
    );
    assert_eq!(report.failure.unwrap().item.as_deref(), Some("1"));

    for over in ["[9]", "[]"] {
        assert_eq!(TestEnv::new().run(json!([looped(over)])).failure, None, "{over}");
    }
    assert_eq!(TestEnv::new().value(json!([looped("[1, 2]")]), "e.failures | length"), 2);
}

#[test]
fn slow_passes_use_several_cores_and_keep_their_order() {
    let looped = each("e", "range(12)", json!([work(), echo("a", "[item, w.value]")]));
    let results = TestEnv::new().value(json!([looped]), "e.results");
    let (items, threads): (Vec<_>, HashSet<_>) = results
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (it[0].as_u64().unwrap(), it[1].as_str()))
        .unzip();
    assert_eq!(items, Vec::from_iter(0..12));
    assert_eq!(threads.len() > 1, std::thread::available_parallelism().unwrap().get() > 1);
}

#[test]
fn a_pass_sees_what_the_one_before_it_wrote() {
    let env = TestEnv::new();
    let add = json!([
        node("l", "load", json!({ "path": "log" })),
        work(),
        store("s", "./log", "{{ l.value }}{{ item }}")
    ]);
    let report = env.run(json!([store("first", "log", ""), each("e", "range(10)", add)]));
    assert_eq!(env.text("log"), "0123456789");
    assert_eq!(passes(&report, "l"), 10, "a pass that started again counts once");

    let relay = json!([
        node("l", "load", json!({ "path": { "template": "{{ item }}" } })),
        work(),
        store("s", "{{ item + 1 }}", "{{ l.value }}+")
    ]);
    env.run(json!([store("first", "0", ""), each("e", "range(6)", relay)]));
    assert_eq!(env.text("6"), "++++++");
}

#[test]
fn no_pass_after_a_failed_one_has_any_effect() {
    let env = TestEnv::new();
    let body = json!([work(), fail("f", "item == 4"), store("s", "{{ item }}", "")]);
    let report = env.run(json!([each("e", "range(9)", body)]));
    assert_eq!(env.names(), ["0", "1", "2", "3"]);
    assert_eq!(
        report.changes.iter().map(|change| &change.path).collect::<Vec<_>>(),
        ["0", "1", "2", "3"]
    );
}

#[test]
fn progress_counts_every_item_and_the_history_stays_short() {
    let env = TestEnv::new();
    let looped = each("e", "range(500)", json!([fail("f", "item >= 100")]));
    let report = env.run(json!([with(looped, "keep_going", json!(true))]));

    let done: Vec<_> = env.progress.lock().unwrap().iter().filter_map(|it| it.items).collect();
    assert_eq!(done, (1..=500).map(|n| (n, 500)).collect::<Vec<_>>());
    let history = report.steps[1].history.iter().map(|pass| (pass.number, pass.fault.is_some()));
    let expected = (1..=5).map(|n| (n, false)).chain((101..=105).map(|n| (n, true)));
    assert_eq!(history.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    assert_eq!(passes(&report, "f"), 500);
}
