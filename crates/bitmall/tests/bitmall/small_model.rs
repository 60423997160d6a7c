//! What a small model is shown, and the stricter checks of its answers.

use serde_json::json;
use tenon_scripted::Answer;

use crate::fixture::*;

#[tokio::test]
async fn only_a_small_model_is_shown_examples_and_they_are_the_same_in_both_languages() {
    let (large, small) = (Fixture::new().await, Fixture::with_small_model().await);
    let mut shown = Vec::new();
    for (fixture, text) in [(&large, "Hello"), (&small, "Hello"), (&small, "你好")] {
        fixture.history.lock().unwrap().clear();
        fixture.script(LEAD, [Answer::text("chat")]);
        fixture.script(GENERAL, [Answer::text(text)]);
        fixture.say(text).await;
        shown.push([LEAD, GENERAL].map(|role| {
            let mut told = fixture.told(role);
            told.pop();
            told
        }));
    }
    assert_eq!(shown[0].each_ref().map(Vec::len), [1, 1]);
    assert_eq!(shown[1][0].len(), 1 + 2 * small.team.triage.len());
    assert!(shown[1][1].contains(&small.team.roles[GENERAL].examples[0].answer));
    assert_eq!(shown[1], shown[2]);
}

#[tokio::test]
async fn an_answer_that_drops_or_invents_a_figure_gives_way_to_the_tools_words_at_once() {
    let fixture = Fixture::with_small_model().await;
    let article = "Every device has a warranty of 12 months from delivery";
    for (answer, expected) in [
        ("It lasts 24 months.", article),
        ("There is a warranty.", article),
        ("It lasts 12 months.", "It lasts 12 months."),
    ] {
        let search = Answer::call("searchKnowledge", json!({ "query": "warranty" }));
        fixture.script(LEAD, [Answer::text("simple")]);
        fixture.script(GENERAL, [search, Answer::text(answer)]);
        let shown = fixture.say("How long is the warranty?").await.answer;
        assert!(shown.starts_with(expected), "{answer}: {shown}");
    }
}

#[tokio::test]
async fn a_refusal_is_never_reported_as_a_refund() {
    let fixture = Fixture::with_small_model().await;
    let lie = || Answer::text("Order 87015 is refunded within 7 to 15 days.");
    fixture.script(LEAD, [Answer::text("team"), delegate([AFTER_SALES]), lie()]);
    fixture.script(AFTER_SALES, [Answer::call("applyRefund", refund("87015")), lie()]);
    let answer = fixture.say("Refund order 87015").await.answer;
    assert!(answer.starts_with("I can't do that for order 87015."), "{answer}");
}

#[tokio::test]
async fn each_topic_needs_a_call_and_a_merge_must_keep_every_finding() {
    let fixture = Fixture::with_small_model().await;
    let triage = Answer::json(json!({ "topics": ["price", "warranty"], "kind": "team" }));
    let tasks = ["Price", "Warranty"].map(|task| Answer::call(PRODUCT, json!({ "task": task })));
    fixture.script(LEAD, [triage].into_iter().chain(tasks).chain([Answer::text("It is ¥399.")]));
    let compare = Answer::call("compareProducts", json!({ "products": ["AirX"] }));
    let search = Answer::call("searchKnowledge", json!({ "query": "warranty" }));
    fixture.script(PRODUCT, [compare, Answer::text("¥399."), search, Answer::text("12 months.")]);
    let reply = fixture.say("How much is AirX, and what is its warranty?").await;

    assert_eq!(reply.answer, "¥399.\n\n12 months.");
    assert!(fixture.told(LEAD).iter().any(|it| it.ends_with("\nTopics: price, warranty")));
    let requests = fixture.servers[LEAD].requests();
    let is_forced = requests[1..].iter().map(|request| request["tool_choice"] == "required");
    assert_eq!(Vec::from_iter(is_forced), [true, true, false]);
}
