//! Grounding, coverage and the trial: what goes back to the model, and what is left on the card.

use serde_json::json;
use tenon_builder::*;
use tenon_llm::Tier;
use tenon_scripted::Answer;

use crate::bench::*;

async fn desk() -> Desk {
    Desk::new(Tier::Capable).await
}

#[tokio::test]
async fn a_result_that_covers_the_request_costs_one_call_a_stage() {
    let mut desk = desk().await;
    desk.build(&format!("Hi! {CHEAP} in UTF-8. Thank you"), [filter("price", "40")]).await;
    assert!(desk.session.stages().iter().all(|it| it.findings.is_empty() && it.repairs == 0));
    assert_eq!(desk.card().trial.as_ref().unwrap().end, TrialEnd::Passed);
}

#[tokio::test]
async fn a_wrong_column_goes_back_with_the_nearest_name() {
    let mut desk = desk().await;
    desk.build(CHEAP, [filter("prices", "40"), filter("Price", "40")]).await;
    let told = "The table of step a1 has no column “prices”. The nearest is “price”.";
    assert_eq!(desk.last_input()["findings"], json!([told]));
    assert_eq!((&desk.card().findings[..], desk.card().repairs), (&[][..], 1));
}

#[tokio::test]
async fn a_missing_source_is_shown_with_the_nearest_name() {
    let mut desk = desk().await;
    desk.files = Names(vec!["shops.csv"]);
    let [requirement, _] = cheap();
    desk.play(say(&CHEAP.replace("shops", "shop")), [requirement]).await.unwrap();
    assert_eq!(desk.last_input()["files"]["shop.csv"]["nearest"], "shops.csv");
    let missing =
        Finding::MissingPath { path: "shop.csv".into(), nearest: Some("shops.csv".into()) };
    assert_eq!(desk.card().findings, [missing]);
}

#[tokio::test]
async fn a_source_that_is_nowhere_costs_no_repair() {
    let mut desk = desk().await;
    let gone = Failure { message: "there is no shops.csv".into(), ..failure("file.not_found") };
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
    let mut desk = desk().await;
    desk.files = Names(vec!["shops.csv", "closed.csv"]);
    let request = format!("{CHEAP}; sort them by city; skip those in closed.csv");
    let script = [cheap(), cheap()].map(|[requirement, _]| requirement);
    desk.play(say(&request), script).await.unwrap();
    assert_eq!(desk.last_input()["findings"][1], "No step stands for “sort them by city”.");
    assert_eq!(
        desk.card().findings[..2],
        [
            Finding::UnusedPath { path: "closed.csv".into() },
            Finding::UnusedWords { words: "sort them by city".into() },
        ]
    );
}

#[tokio::test]
async fn unused_values_paths_and_actions_and_unasked_steps_are_found() {
    let mut desk = desk().await;
    let astray = || {
        steps(json!([
            { "id": "a1", "node": "table.dedupe", "arguments": { "table": "shops.csv" } },
            { "id": "tidy", "node": "table.trim", "words": "never said" },
        ]))
    };
    desk.build(&format!("{CHEAP} for \"Bergen\""), [astray(), astray()]).await;
    let found = json!(desk.card().findings);
    let expected = json!([
        { "code": "unused_words", "words": "save as cheap.csv" },
        { "code": "unused_path", "path": "cheap.csv" },
        { "code": "unused_value", "value": "Bergen" },
        { "code": "unused_value", "value": "40" },
    ]);
    assert_eq!(found.as_array().unwrap()[..4], expected.as_array().unwrap()[..]);
    assert_eq!((&found[4]["code"], &found[4]["step"]), (&json!("unasked_step"), &json!("tidy")));
}

#[tokio::test]
async fn a_failed_trial_goes_back_and_the_card_lists_what_a_run_would_change() {
    let mut desk = desk().await;
    desk.will_fail(&["table.bad_cell"]);
    let change = FileChange { kind: "created".into(), path: "cheap.csv".into(), from: None };
    let passing = Preview { changes: vec![change; 30], ..Preview::default() };
    desk.previews.0.lock().unwrap().push_back(Some(passing));
    desk.build(CHEAP, [filter("city", "40"), filter("price", "40")]).await;

    let input = desk.last_input();
    assert_eq!(input["failure"], json!(failure("table.bad_cell")));
    assert_eq!(input["previous"]["steps"][0]["arguments"]["conditions"][0]["column"], "city");
    let trial = desk.card().trial.clone().unwrap();
    assert_eq!((trial.end, trial.changes.len(), trial.change_count), (TrialEnd::Passed, 20, 30));
    assert_eq!(desk.card().cost.usage.calls, 2);
}

#[tokio::test]
async fn a_repair_that_never_converges_stops_and_says_what_is_left() {
    let mut desk = desk().await;
    desk.will_fail(&["first", "second", "third", "never tried"]);
    desk.build(CHEAP, ["40", "40.0", "40.00"].map(|value| filter("price", value))).await;
    assert_eq!((desk.card().failure(), desk.card().repairs), (Some(&failure("third")), 2));
}

#[tokio::test]
async fn a_costly_repair_is_the_last() {
    let mut desk = desk().await;
    desk.will_fail(&["first", "second"]);
    let conditions = json!([{ "column": "price", "operator": "at_most", "value": "40" }]);
    let keep = json!({ "id": "a1", "node": "table.filter", "arguments": { "table": "shops.csv", "conditions": conditions } });
    let delta = json!({ "content": json!({ "steps": [keep, "a2"] }).to_string() });
    let costly = Answer::events([json!({
        "choices": [{ "index": 0, "delta": delta, "finish_reason": "stop" }],
        "usage": { "prompt_tokens": 30_000, "completion_tokens": 50 },
    })]);
    desk.build(CHEAP, [filter("price", "40"), costly]).await;
    assert_eq!((desk.card().failure(), desk.card().repairs), (Some(&failure("second")), 1));
}

#[tokio::test]
async fn a_repair_that_breaks_down_leaves_the_first_result() {
    let mut desk = desk().await;
    desk.will_fail(&["first"]);
    desk.build(CHEAP, [filter("price", "40"), Answer::status(401, "no")]).await;
    assert_eq!(desk.card().failure(), Some(&failure("first")));
}

#[tokio::test]
async fn a_trial_that_needs_a_grant_time_or_inputs_is_no_failure() {
    let end = |desk: &Desk| desk.card().trial.clone().unwrap().end;
    let mut refused = desk().await;
    refused.will_fail(&["grant.refused"]);
    refused.build(CHEAP, [filter("price", "40")]).await;
    assert_eq!(end(&refused), TrialEnd::NeedsGrant { step: Some("a1".into()) });

    let mut slow = desk().await;
    slow.previews.0.lock().unwrap().push_back(None);
    slow.build(CHEAP, [filter("price", "40")]).await;
    assert_eq!(end(&slow), TrialEnd::TookTooLong);

    assert_eq!(end(&Desk::at(Stage::Selection).await), TrialEnd::NeedsInputs);
}

/// Picks the same wrong column whatever it is told, and notes what that was.
struct Stubborn(std::sync::mpsc::Sender<Brief>);

#[async_trait::async_trait]
impl SubAgent for Stubborn {
    fn card(&self) -> Card {
        Card { name: "selection", description: "" }
    }

    async fn run(&self, brief: &Brief, _: &Bench<'_>) -> Result<Report, tenon_agent::AgentError> {
        self.0.send(brief.clone()).unwrap();
        let selection = json!({ "steps": [
            { "slot": "a1", "node": "table.sort", "arguments": { "table": "shops.csv", "column": "cty" } },
            { "slot": "a2", "node": "table.save", "arguments": { "path": "cheap.csv" } },
        ] });
        Ok(Report::Stage(Box::new(Output::Selection(serde_json::from_value(selection).unwrap()))))
    }
}

#[tokio::test]
async fn a_small_model_is_asked_again_only_once_and_only_after_a_failure() {
    for (failures, dispatches) in [(&[][..], 1), (&["first", "second"][..], 2)] {
        let mut desk = desk().await;
        let (sender, briefs) = std::sync::mpsc::channel();
        desk.subagents.add(Stubborn(sender));
        desk.models.by_agent.insert("selection".into(), model(&desk.server, "small", Tier::Small));
        desk.will_fail(failures);
        desk.build(CHEAP, []).await;
        let briefs: Vec<Brief> = briefs.try_iter().collect();
        assert_eq!(briefs.len(), dispatches);
        assert!(
            briefs[1..]
                .iter()
                .all(|it| it.failure.is_some() && it.findings == desk.card().findings)
        );
        assert!(matches!(desk.card().findings[0], Finding::UnknownColumn { .. }));
    }
}
