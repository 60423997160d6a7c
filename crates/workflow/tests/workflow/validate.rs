use serde_json::json;
use tenon_workflow::*;

use crate::catalog::*;

fn codes(workflow: &Workflow) -> Vec<Code> {
    validate(workflow, &catalog()).unwrap_err().0.iter().map(|problem| problem.code).collect()
}

fn problem_of(steps: serde_json::Value) -> Problem {
    try_enrich(steps).unwrap_err().0.remove(0)
}

#[test]
fn deleting_a_step_flags_the_one_that_used_it() {
    let mut workflow = enriched(json!([node("a1", "image.compress", json!({ "image": "a.png" }))]));
    workflow.steps.remove(0);
    let problems = validate(&workflow, &catalog()).unwrap_err().0;
    assert_eq!(problems.len(), 1);
    let Problem { code, step, field, .. } = &problems[0];
    assert_eq!(
        (*code, step.as_deref(), field.as_deref()),
        (Code::BadReference, Some("a1"), Some("image"))
    );
}

#[test]
fn a_step_inside_a_block_is_not_seen_from_outside() {
    let inner = each("each1", json!("trip"), json!([node("a1", "file.exists", json!({}))]));
    let outer = when("if1", "a1.exists", json!([node("a2", "file.move", json!({}))]), json!([]));
    assert_eq!(problem_of(json!([inner, outer])).code, Code::BadReference);
}

#[test]
fn a_link_must_have_the_right_type() {
    let exists = node("a1", "file.exists", json!({ "path": "a" }));
    let crop = node("a2", "image.compress", json!({ "image": { "expression": "a1.exists" } }));
    assert_eq!(problem_of(json!([exists, crop])).message, "it takes image, and is given boolean");
}

#[test]
fn ids_must_be_names_and_differ() {
    let step = |id| node(id, "file.exists", json!({ "path": "a" }));
    for id in ["1st", "a.b", "", "not", "名字"] {
        assert_eq!(problem_of(json!([step(id)])).code, Code::BadId, "{id}");
    }
    assert_eq!(problem_of(json!([step("a"), step("a")])).code, Code::DuplicateId);
    assert_eq!(problem_of(json!([step("start")])).code, Code::DuplicateId);
}

#[test]
fn a_formula_that_cannot_be_read_or_is_endless_is_refused() {
    for condition in ["1 +".to_owned(), String::new(), "1+".repeat(200_000) + "1"] {
        let block = when("if1", &condition, json!([node("a1", "file.move", json!({}))]), json!([]));
        assert_eq!(problem_of(json!([block])).code, Code::BadFormula);
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert_eq!(problem_of(json!([])).code, Code::Empty);

    let mut workflow = enriched(json!([node("a1", "file.exists", json!({ "path": "a" }))]));
    let step = workflow.steps[0].clone();
    workflow.steps.extend((0..MAX_STEPS).map(|n| Step { id: format!("s{n}"), ..step.clone() }));
    assert_eq!(codes(&workflow), [Code::TooLarge]);

    let nested = |depth| {
        let innermost = node("a1", "file.exists", json!({ "path": "a" }));
        json!([(0..depth).fold(innermost, |inner, n| when(
            &format!("if{n}"),
            "true",
            json!([inner]),
            json!([])
        ))])
    };
    let deepest = Canvas { workflow: enriched(nested(MAX_DEPTH)), history: None };
    assert_eq!(Canvas::read(deepest.write(&catalog()).as_bytes(), &catalog()).unwrap(), deepest);
    assert_eq!(problem_of(nested(MAX_DEPTH + 1)).code, Code::TooLarge);
}

#[test]
fn a_formula_that_could_only_be_wrong_is_refused() {
    let check = |condition: &str| {
        let read = node("a1", "image.read", json!({ "path": "a.png" }));
        let save = node("a2", "image.save", json!({}));
        let body = json!([node("a3", "file.exists", json!({ "path": "a" }))]);
        try_enrich(json!([read, save, when("if1", condition, body, json!([]))])).map(drop)
    };
    for (condition, message) in [
        ("a2.path.name > 5", "the formula compares text with a number"),
        ("a1.image.width == '600'", "the formula compares text with a number"),
        ("1 < a1.image.width * 2 < 'wide'", "the formula compares text with a number"),
        ("true and a2.path.stem[:4] in [2023, 2024]", "the formula compares text with a number"),
        ("a2.path.name | lowr == 'a'", "there is no filter \"lowr\""),
        ("a1.image.width is huge", "there is no test \"huge\""),
    ] {
        assert_eq!(check(condition).unwrap_err().0[0].message, message, "{condition}");
    }
    for condition in
        ["a2.path.stem | int > 5", "a2.path.stem.zfill(3).lower() == '007'", "year(today()) > 2000"]
    {
        assert_eq!(check(condition), Ok(()), "{condition}");
    }
}
