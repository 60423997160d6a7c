//! What a capable model is told, and what it can write.

use serde_json::{Value as Json, json};
use tenon_builder::coding::Verdict;
use tenon_builder::*;
use tenon_llm::Tier;
use tenon_scripted::Answer;
use tenon_workflow::{FigureKind, StepKind, Trigger};

use crate::bench::*;

/// A requirement of `count` actions that all quote `words`.
fn actions(count: usize, words: &str) -> Answer {
    let action = json!({ "verb": "text.template", "name": "Say", "words": words });
    Answer::json(json!({ "title": "Words", "actions": vec![action; count] }))
}

fn saying(id: &str) -> Json {
    json!({ "id": id, "node": "text.template", "arguments": { "text": id } })
}

#[tokio::test]
async fn the_selector_is_handed_the_signatures_of_its_actions_nodes() {
    let mut desk = Desk::new(Tier::Capable).await;
    desk.build(CHEAP, [filter("price", "40")]).await;
    let request = desk.last_request();
    let instructions = request["messages"][0]["content"].as_str().unwrap();
    for part in [
        "conditions: [{column: column, operator: equals|",
        "\ntable.read(path: path",
        "/*It can use item, index (from 0) and other*/",
        "\nmail: send",
    ] {
        assert!(instructions.contains(part), "no {part} in {instructions}");
    }
    assert!(!instructions.contains("Oslo"), "a file's content is no instruction");
    let city = json!({ "name": "city", "kind": "text", "values": ["Oslo"] });
    assert_eq!(desk.last_input()["files"]["shops.csv"]["columns"][0], city);

    let characters: usize = desk.server.requests().iter().map(|it| it.to_string().len()).sum();
    assert!(characters / 4 < 7_000, "{characters} characters");
}

#[tokio::test]
async fn every_block_policy_and_input_of_a_plan_can_be_written() {
    let mut desk = Desk::new(Tier::Capable).await;
    let blocks = json!([
        { "if": "x", "then": ["a1"], "else": [{ "if": "y", "then": ["a2"], "else": ["a3"] }] },
        { "while": "w", "do": ["a4"] },
        { "try": "t", "do": ["a5"], "catch": ["a6"] },
        { "parallel": "p", "lanes": [["a7"], [{ "for_each": "e", "do": ["a8"] }]] },
    ]);
    desk.play(say("talk"), [actions(8, "talk")]).await.unwrap();
    desk.play(confirm(Stage::Requirement), [Answer::json(json!({ "blocks": blocks }))])
        .await
        .unwrap();
    let figures = desk.session.figures(&*desk.catalog);
    let kinds: Vec<_> = figures[1..5].iter().map(|it| (it.kind, it.children.len())).collect();
    use FigureKind::{If, Parallel, Try, While};
    assert_eq!(kinds, [(If, 3), (While, 1), (Try, 2), (Parallel, 2)]);

    let branch = |condition, id| json!({ "condition": condition, "steps": [saying(id)] });
    let answer = json!({
        "inputs": { "properties": { "limit": { "type": "number" } }, "required": ["limit"] },
        "steps": [
            { "id": "if1", "kind": "if", "otherwise": [saying("a3")],
              "branches": [branch("start.limit > 9", "a1"), branch("start.limit > 3", "a2")] },
            { "id": "while1", "kind": "while", "state": { "n": 1 }, "condition": "while1.n < 9",
              "body": [saying("a4")], "next": { "n": { "expression": "while1.n * 2" } },
              "collect": { "seen": { "expression": "while1.n" } } },
            { "id": "try1", "kind": "try", "body": [saying("a5")], "catch": [saying("a6")],
              "policy": { "retries": 2, "timeout_seconds": 30 } },
            { "id": "parallel1", "kind": "parallel", "lanes": [[saying("a7")], [
                { "id": "each1", "kind": "for_each", "over": { "expression": "while1.seen" },
                  "batch": 2, "keep_going": true, "body": [saying("a8")] },
            ]] },
        ],
    });
    desk.play(confirm(Stage::Skeleton), [Answer::json(answer)]).await.unwrap();
    assert_eq!(desk.session.selection().unwrap().flow, None);
    let workflow = desk.workflow();
    assert_eq!(workflow.inputs[0].name, "limit");
    let steps = &workflow.steps;
    assert!(matches!(&steps[0].kind, StepKind::If { branches, .. } if branches.len() == 2));
    assert!(
        matches!(&steps[1].kind, StepKind::While { max_passes: 100, next, .. } if next.len() == 1)
    );
    assert_eq!((steps[2].policy.retries, steps[2].policy.timeout_seconds), (2, Some(30.0)));
    let each = &steps[3].bodies()[1][0].kind;
    assert!(matches!(each, StepKind::ForEach { batch: Some(2), keep_going: true, .. }));
}

#[tokio::test]
async fn the_selector_mends_a_skeleton_that_does_not_fit_and_the_card_says_so() {
    let mut desk = Desk::new(Tier::Capable).await;
    let looped = Answer::json(json!({ "blocks": [{ "for_each": "x", "do": ["a1", "a2"] }] }));
    let mut both = saying("a1");
    both["also"] = json!(["a2"]);
    let script = [actions(2, "talk"), looped, steps(json!([both]))];
    desk.turn(say("talk"), true, script).await.unwrap();
    assert_eq!(desk.workflow().all_steps().len(), 1);
    assert_eq!(desk.card().findings, [Finding::FlowMended]);
}

#[tokio::test]
async fn what_no_node_covers_is_declined_at_either_stage() {
    let declined = || Answer::json(json!({ "declined": "No node edits video." }));
    for script in [vec![declined()], vec![actions(2, "cut"), skeleton(), declined()]] {
        let mut desk = Desk::new(Tier::Capable).await;
        desk.turn(say("cut"), true, script).await.unwrap();
        assert_eq!(
            desk.session.obstacle(),
            Some(&Obstacle::Declined("No node edits video.".into()))
        );
        assert!(!desk.session.is_finished());
    }
}

#[tokio::test]
async fn an_answer_reaches_the_analyst_with_its_question() {
    let mut desk = Desk::new(Tier::Capable).await;
    let question = Answer::json(json!({ "question": "Shout or whisper?" }));
    desk.play(say("talk"), [question]).await.unwrap();
    desk.play(say("shout"), [actions(1, "talk … shout")]).await.unwrap();
    let input =
        json!({ "request": "talk", "your_question": "Shout or whisper?", "changes": ["shout"] });
    assert_eq!(desk.last_input(), input);
}

#[tokio::test]
async fn code_finds_a_schedule_and_the_user_is_told_to_arm_it() {
    let mut desk = Desk::new(Tier::Capable).await;
    desk.build(&format!("every Monday at 9, {CHEAP}"), [filter("price", "40")]).await;
    assert!(
        matches!(desk.workflow().trigger, Some(Trigger::Schedule(it)) if it.cron == "0 9 * * 1")
    );
    assert!(desk.session.transcript().contains(&Entry::Notice { notice: Notice::NeedsArming }));
}

#[tokio::test]
async fn a_schedule_that_the_model_gets_wrong_goes_back() {
    let mut desk = Desk::new(Tier::Capable).await;
    let scheduled = |cron: &str| {
        Answer::json(json!({
            "title": "Words",
            "actions": [{ "verb": "say", "name": "Say", "words": "talk" }],
            "trigger": { "kind": "schedule", "cron": cron },
        }))
    };
    desk.play(say("talk"), [scheduled("at dawn"), scheduled("0 5 * * *")]).await.unwrap();
    assert!(desk.last_request().to_string().contains("can't be read"));
    assert!(desk.session.requirement().unwrap().trigger.is_some());
}

#[tokio::test]
async fn where_no_node_fits_the_coder_writes_the_step_on_real_data_and_it_is_reviewed() {
    let mut desk = Desk::new(Tier::Capable).await;
    for name in ["coder", "reviewer"] {
        desk.models.by_agent.insert(name.into(), model(&desk.server, name, Tier::Capable));
    }
    let samples = [("a2".to_owned(), json!("REAL DATA"))].into();
    desk.previews.0.lock().unwrap().push_back(Some(Preview { samples, ..Preview::default() }));
    let own_code =
        json!({ "id": "a2", "node": "code.javascript", "arguments": { "code": "return 1" } });
    let task = json!({ "id": "a2", "node": "code.javascript", "task": "rhyme the text" });
    let script = [
        actions(2, "rhyme"),
        skeleton(),
        steps(json!([saying("a1"), own_code])),
        steps(json!([saying("a1"), task])),
        Answer::json(json!({ "code": "return input + input;" })),
        Answer::text("no issues"),
    ];
    desk.turn(say("rhyme"), true, script).await.unwrap();

    let requests = desk.server.requests();
    assert!(requests[3].to_string().contains("a2: write no code"));
    assert_eq!([&requests[4]["model"], &requests[5]["model"]], ["coder", "reviewer"]);
    let assignment = requests[4]["messages"][1]["content"].as_str().unwrap();
    assert!(assignment.contains("rhyme the text") && assignment.contains("REAL DATA"));
    assert_eq!(desk.constant("code.javascript", "code"), "return input + input;");
    assert_eq!(desk.card().cost.usage.calls, 4);

    let mut changed = saying("a1");
    changed["arguments"]["text"] = json!("moon");
    desk.play(adjust(Stage::Selection, "say moon"), [steps(json!([changed, "a2"]))]).await.unwrap();
    assert_eq!(desk.constant("code.javascript", "code"), "return input + input;");
    let [review] = &desk.card().reviews[..] else { panic!("{:?}", desk.card()) };
    assert_eq!((review.step.as_str(), review.declaration.verdict), ("a2", Verdict::Passed));
}
