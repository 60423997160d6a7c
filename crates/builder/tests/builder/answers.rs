//! What a model is told, and what it can write.

use serde_json::json;
use tenon_builder::coding::Verdict;
use tenon_builder::*;
use tenon_workflow::{FigureKind, StepKind};

use crate::bench::*;
use crate::script::{Answer, text};

/// A requirement whose actions are `say 1`, `say 2` and so on, and all quote `words`.
fn actions(count: usize, words: &str) -> Answer {
    let lines: String = (1..=count).map(|number| format!("\n- say {number}: {words}")).collect();
    text(format!("title: Words{lines}"))
}

#[tokio::test]
async fn the_selector_is_handed_the_signatures_of_its_actions_nodes() {
    let mut desk = Desk::new();
    desk.build(CHEAP, [filter("price", "40")]).await;
    let input = desk.last_input();
    for part in [
        "\ntable.filter(table, conditions",
        "\ntable.read(path, sheet=None",
        "Steps:\n# filter rows\n# save table",
    ] {
        assert!(input.contains(part), "no {part} in {input}");
    }
    let characters = desk.script.sent().concat().concat().len();
    assert!(characters / 4 < 5_000, "{characters} characters");
}

#[tokio::test]
async fn every_block_policy_and_input_of_a_plan_can_be_written() {
    let mut desk = Desk::new();
    let flow = "if x:\n  1\nelif y:\n  2\nelse:\n  3\nwhile w:\n  4\ntry:\n  5\nexcept:\n  6\n\
                parallel:\n  lane:\n    7\n  lane:\n    for each e:\n      8";
    desk.play(say("talk"), [actions(8, "talk")]).await.unwrap();
    desk.play(confirm(Stage::Requirement), [text(flow)]).await.unwrap();
    let figures = desk.session.figures(&*desk.catalog);
    let kinds: Vec<_> = figures[1..5].iter().map(|it| (it.kind, it.children.len())).collect();
    use FigureKind::{If, Parallel, Try, While};
    assert_eq!(kinds, [(If, 3), (While, 1), (Try, 2), (Parallel, 2)]);

    let mut plan = "limit = input('Limit', type='number')\nif limit > 9:\n  <1>\nelif limit > 3:\n  <2>\n\
        else:\n  <3>\nn = 1\nseen = []\nwhile n < 9:\n  <4>\n  seen.append(n)\n  n *= 2\n\
        @step(retries=2, timeout_seconds=30)\ntry:\n  <5>\nexcept Exception:\n  <6>\n\
        with parallel():\n  with lane():\n    <7>\n  with lane():\n    @step(batch=2, keep_going=True)\n    \
        for x in seen:\n      <8>"
        .to_owned();
    for number in 1..=8 {
        let margin = " ".repeat([2, 2, 2, 2, 2, 2, 4, 6][number - 1]);
        plan = plan.replace(
            &format!("<{number}>"),
            &format!("# say {number}\n{margin}system.notify('hi')"),
        );
    }
    desk.play(confirm(Stage::Skeleton), [text(plan)]).await.unwrap();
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
    let mut desk = Desk::new();
    let script =
        [actions(2, "talk"), text("for each x:\n  1\n  2"), text("# say 1\nsystem.notify('hi')")];
    desk.turn(say("talk"), true, script).await.unwrap();
    assert_eq!(desk.workflow().all_steps().len(), 1);
    assert_eq!(desk.card().findings, [Finding::FlowMended]);
}

#[tokio::test]
async fn what_no_node_covers_is_declined_at_either_stage() {
    let declined = || text("decline: No node edits video.");
    for script in [vec![declined()], vec![actions(2, "cut"), skeleton(), declined()]] {
        let mut desk = Desk::new();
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
    let mut desk = Desk::new();
    desk.play(say("talk"), [text("ask: Shout or whisper?")]).await.unwrap();
    desk.play(say("shout"), [actions(1, "talk … shout")]).await.unwrap();
    assert_eq!(desk.last_input(), "Request: talk\nYou asked: Shout or whisper?\nThen: shout");
}

#[tokio::test]
async fn where_no_node_fits_the_coder_writes_the_step_on_real_data_and_it_is_reviewed() {
    let mut desk = Desk::new();
    for name in ["coder", "reviewer"] {
        desk.models.by_agent.insert(name.into(), desk.script.model(name, true));
    }
    let samples = [("a2".to_owned(), json!("REAL DATA"))].into();
    desk.previews.0.lock().unwrap().push_back(Some(Preview { samples, ..Preview::default() }));
    let plan = |word: &str| {
        text(format!(
            "# say 1\nx = text.template('{word}')\n# say 2\ncode.javascript(x, 'return 1', task='rhyme the text')"
        ))
    };
    let code = text(json!({ "code": "return input + input;" }).to_string());
    desk.turn(
        say("rhyme"),
        true,
        [actions(2, "rhyme"), skeleton(), plan("sun"), code, text("no issues")],
    )
    .await
    .unwrap();

    let models: Vec<_> =
        desk.script.requests.lock().unwrap().iter().map(|it| it.0.clone()).collect();
    assert_eq!(models[3..], ["coder", "reviewer"]);
    let assignment = &desk.script.inputs()[3];
    assert!(assignment.contains("rhyme the text") && assignment.contains("REAL DATA"));
    assert_eq!(desk.constant("code.javascript", "code"), "return input + input;");
    assert_eq!(desk.card().cost.usage.calls, 3);

    desk.play(adjust(Stage::Selection, "say moon"), [plan("moon")]).await.unwrap();
    assert_eq!(desk.constant("code.javascript", "code"), "return input + input;");
    let [review] = &desk.card().reviews[..] else { panic!("{:?}", desk.card()) };
    assert_eq!((review.step.as_str(), review.declaration.verdict), ("a2", Verdict::Passed));
}

#[tokio::test]
async fn an_action_that_ends_both_branches_goes_after_the_if() {
    let skeleton = async |flow| {
        let mut desk = Desk::new();
        desk.play(say("talk"), [actions(3, "talk")]).await.unwrap();
        desk.play(confirm(Stage::Requirement), [text(flow)]).await.unwrap();
        desk.session.skeleton().cloned()
    };
    let repeating = skeleton("if x:\n  1\n  2\n  3\nelse:\n  2\n  3\nfor each y:\n  1").await;
    assert_eq!(repeating, skeleton("if x:\n  1\n2\n3").await);
}

#[tokio::test]
async fn an_action_may_be_a_formula_alone() {
    let mut desk = Desk::new();
    let plan = text("files = file.list()\n# say 1\nprint(len(files))");
    desk.turn(say("count"), true, [actions(1, "count"), text("1"), plan]).await.unwrap();
    assert_eq!((desk.session.is_finished(), &desk.card().findings[..]), (true, &[][..]));
}

#[tokio::test]
async fn a_quotation_that_skips_words_gets_its_gaps_marked() {
    let mut desk = Desk::new();
    desk.play(say("Weigh the parcels in grams"), [actions(1, "weigh parcels in grams")])
        .await
        .unwrap();
    assert_eq!(desk.session.requirement().unwrap().actions[0].words, "weigh … parcels in grams");
}
