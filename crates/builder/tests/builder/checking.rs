//! Grounding, coverage and the trial: what goes back to the model, and what is left on the card.

use serde_json::json;
use tenon_builder::*;

use crate::bench::*;
use crate::script::{Answer, text};

#[tokio::test]
async fn a_result_that_covers_the_request_costs_one_call_a_stage() {
    let mut desk = Desk::new();
    desk.build(&format!("Hi! {CHEAP} in UTF-8. Thanks"), [filter("price", "40")]).await;
    assert!(desk.session.stages().iter().all(|it| it.findings.is_empty() && it.repairs == 0));
    assert_eq!(desk.card().trial.as_ref().unwrap().end, TrialEnd::Passed);
}

#[tokio::test]
async fn a_wrong_column_goes_back_with_the_nearest_name() {
    let mut desk = Desk::new();
    desk.build(CHEAP, [filter("prices", "40"), filter("Price", "40")]).await;
    let told = "The table of step a1 has no column “prices”. The nearest is “price”.";
    assert!(desk.last_input().starts_with(told));
    assert_eq!((&desk.card().findings[..], desk.card().repairs), (&[][..], 1));
}

#[tokio::test]
async fn a_missing_source_is_shown_with_the_nearest_name() {
    let mut desk = Desk::new();
    desk.files = Names(vec!["shops.csv"]);
    let [requirement, _] = cheap();
    desk.play(say(&CHEAP.replace("shops", "shop")), [requirement]).await.unwrap();
    assert!(desk.last_input().contains(r#""shop.csv": new file; a similar name is "shops.csv""#));
    let missing =
        Finding::MissingPath { path: "shop.csv".into(), nearest: Some("shops.csv".into()) };
    assert_eq!(desk.card().findings, [missing]);
}

#[tokio::test]
async fn a_source_that_is_nowhere_costs_no_repair() {
    let mut desk = Desk::new();
    let gone =
        TrialFailure { message: "there is no shops.csv".into(), ..failure("file.not_found") };
    let preview = Preview { failure: Some(gone), ..Preview::default() };
    desk.previews.0.lock().unwrap().push_back(Some(preview));
    desk.turn(say(CHEAP), true, cheap().into_iter().chain([filter("price", "40")])).await.unwrap();
    assert_eq!(
        desk.card().findings,
        [Finding::MissingPath { path: "shops.csv".into(), nearest: None }]
    );
    assert_eq!(desk.card().repairs, 0);
}

#[tokio::test]
async fn a_clause_or_a_file_that_no_action_has_goes_back_once_and_is_then_shown() {
    let mut desk = Desk::new();
    desk.files = Names(vec!["shops.csv", "closed.csv"]);
    let request = format!("{CHEAP}; then sort them by city; skip those in closed.csv");
    let script = [cheap(), cheap()].map(|[requirement, _]| requirement);
    desk.play(say(&request), script).await.unwrap();
    assert!(desk.last_input().contains("No step stands for “sort them by city”."));
    assert_eq!(
        desk.card().findings[..2],
        [
            Finding::UnusedPath { path: "closed.csv".into() },
            Finding::UnusedWords { words: "sort them by city".into() },
        ]
    );
}

#[tokio::test]
async fn a_folder_s_name_in_quotes_is_no_value() {
    let mut desk = Desk { files: Names(vec!["scans"]), ..Desk::new() };
    let script = [
        text("title: Pack\nfrom: scans\nto: all.zip\n- zip files: zip “scans” as all.zip"),
        text("1"),
        text("# zip files\nzip.create('scans', 'all.zip')"),
    ];
    desk.turn(say("zip “scans” as all.zip"), true, script).await.unwrap();
    assert_eq!(desk.card().findings, []);
}

#[tokio::test]
async fn unused_values_paths_and_actions_and_unasked_steps_are_found_and_asked_about() {
    let mut desk = Desk::new();
    let astray = || text("t = table.trim('shops.csv')\n# filter rows\ntable.dedupe(t)");
    desk.build(CHEAP, [astray(), astray()]).await;
    let found = json!(desk.card().findings);
    let expected = json!([
        { "code": "unused_words", "words": "save as cheap.csv" },
        { "code": "unused_path", "path": "cheap.csv" },
        { "code": "unused_value", "value": "40" },
    ]);
    assert_eq!(found.as_array().unwrap()[..3], expected.as_array().unwrap()[..]);
    assert_eq!(
        (&found[3]["code"], &found[3]["step"]),
        (&json!("unasked_step"), &json!("trim_table"))
    );
    assert!(desk.session.doubt().unwrap().question.en.starts_with("No step uses “cheap.csv”."));
    assert!(!desk.session.is_finished());
}

#[tokio::test]
async fn a_value_in_an_example_or_in_background_is_not_missed() {
    let mut desk = Desk::new();
    desk.files = Names(vec!["shops.csv"]);
    let wanted = text(format!("{CHEAP_LINES}\nnote: 800000 rows, such as \"Oslo 12\""));
    let request = format!("{CHEAP}. It has 800000 rows, such as \"Oslo 12\"");
    desk.turn(say(&request), true, [wanted, skeleton(), filter("price", "40")]).await.unwrap();
    assert!(desk.session.stages().iter().all(|card| card.findings.is_empty()));
}

#[tokio::test]
async fn a_trial_with_the_wrong_effect_is_asked_about_once() {
    let empty = Preview {
        samples: [("a1".into(), json!({ "row_count": 0 }))].into(),
        ..created("cheap.csv")
    };
    for (preview, finding) in [
        (Preview::default(), Finding::NothingChanged),
        (created("other.csv"), Finding::UnwrittenTarget { path: "cheap.csv".into() }),
        (empty, Finding::NoRows),
    ] {
        let mut desk = Desk::new();
        desk.previews.0.lock().unwrap().extend(vec![Some(preview); 4]);
        desk.build(CHEAP, [filter("price", "40"), filter("price", "40")]).await;
        assert_eq!(desk.card().findings, [finding]);
        assert!(desk.session.doubt().is_some() && !desk.session.is_finished());

        let again = |_| filter("price", "40");
        let calls =
            if matches!(desk.card().findings[0], Finding::UnwrittenTarget { .. }) { 1 } else { 2 };
        desk.turn(adjust(Stage::Selection, "it is right"), true, (0..calls).map(again))
            .await
            .unwrap();
        assert!(desk.session.is_finished());
    }
}

#[tokio::test]
async fn a_failed_trial_goes_back_and_the_card_lists_what_a_run_would_change() {
    let mut desk = Desk::new();
    desk.will_fail(&["table.bad_cell"]);
    let change = FileChange { kind: "created".into(), path: "cheap.csv".into(), from: None };
    let passing = Preview { changes: vec![change; 30], ..Preview::default() };
    desk.previews.0.lock().unwrap().push_back(Some(passing));
    desk.build(CHEAP, [filter("city", "40"), filter("price", "40")]).await;

    let messages = desk.script.sent().pop().unwrap();
    let [.., attempt, told] = &messages[..] else { panic!() };
    assert!(
        attempt.contains("row['city']") && told.contains("it fails: it broke. Mend it."),
        "{told}"
    );
    let trial = desk.card().trial.clone().unwrap();
    assert_eq!((trial.end, trial.changes.len(), trial.change_count), (TrialEnd::Passed, 20, 30));
    assert_eq!(desk.card().cost.usage.calls, 2);
}

#[tokio::test]
async fn a_repair_that_never_converges_stops_and_says_what_is_left() {
    let mut desk = Desk::new();
    desk.will_fail(&["first", "second", "third", "never tried"]);
    desk.build(CHEAP, ["40", "40.0", "40.00"].map(|value| filter("price", value))).await;
    assert_eq!((desk.card().failure(), desk.card().repairs), (Some(&failure("third")), 2));
}

#[tokio::test]
async fn a_costly_repair_is_the_last() {
    let mut desk = Desk::new();
    desk.will_fail(&["first", "second"]);
    let mut costly = filter("price", "40.0");
    if let Answer::Reply(reply) = &mut costly {
        reply.usage.input_tokens = 30_000;
    }
    desk.build(CHEAP, [filter("price", "40"), costly]).await;
    assert_eq!((desk.card().failure(), desk.card().repairs), (Some(&failure("second")), 1));
}

#[tokio::test]
async fn a_repair_that_breaks_down_leaves_the_first_result() {
    let mut desk = Desk::new();
    desk.will_fail(&["first"]);
    desk.build(CHEAP, [filter("price", "40"), Answer::Fail]).await;
    assert_eq!(desk.card().failure(), Some(&failure("first")));
}

#[tokio::test]
async fn a_trial_that_needs_a_grant_time_or_inputs_is_no_failure() {
    let end = |desk: &Desk| desk.card().trial.clone().unwrap().end;
    let mut refused = Desk::new();
    refused.will_fail(&["grant.refused"]);
    refused.build(CHEAP, [filter("price", "40")]).await;
    assert_eq!(end(&refused), TrialEnd::NeedsGrant { step: Some("a1".into()) });

    let mut slow = Desk::new();
    slow.previews.0.lock().unwrap().push_back(None);
    slow.build(CHEAP, [filter("price", "40")]).await;
    assert_eq!(end(&slow), TrialEnd::TookTooLong);

    assert_eq!(end(&Desk::at(Stage::Selection).await), TrialEnd::NeedsInputs);
}

#[tokio::test]
async fn a_target_that_only_another_branch_writes_is_not_missed() {
    let mut desk = Desk::new();
    desk.files = Names(vec!["shops.csv"]);
    desk.previews.0.lock().unwrap().push_back(Some(created("big/shops.csv")));
    let wanted =
        "title: Sort\nfrom: shops.csv\nto: big\nto: small\n- to big: big\n- to small: small";
    let plan = "if file.facts('shops.csv').size > 1:\n  # to big\n  file.move('shops.csv', 'big')\n\
                else:\n  # to small\n  file.move('shops.csv', 'small')";
    let script = [wanted, "if large:\n  1\nelse:\n  2", plan].map(text);
    desk.turn(say("shops.csv to big or small"), true, script).await.unwrap();
    assert!(desk.session.is_finished() && desk.card().findings.is_empty());
}

#[tokio::test]
async fn a_requirement_that_comes_back_with_fewer_actions_is_not_taken() {
    let mut desk = Desk::new();
    let request = format!("{CHEAP}. Prices are whole euros");
    let shorter = text(format!("title: Cheap\n- filter rows: {request}"));
    desk.play(say(&request), [text(CHEAP_LINES), shorter]).await.unwrap();
    assert_eq!(desk.session.requirement().unwrap().actions.len(), 2);
}
