//! Corrections that lose nothing, and steps that can be undone.

use serde_json::{Value as Json, json};
use tenon_builder::*;
use tenon_workflow::{Canvas, Origin};

use crate::bench::*;
use crate::script::{Answer, text};

const REQUEST: &str = "shrink every photo in trip to 60 wide, into blog";
const WANTED: &str = "title: Photos\nfrom: trip\nto: blog\n\
    - resize picture: shrink every photo … to 60 wide\n- save picture: into blog";
const FLOW: &str = "for each photo:\n  1\n  2";

fn plan(width: u32, folder: &str) -> Answer {
    text(format!(
        "for f in file.list('trip'):\n  img = image.read(f)\n  # resize picture\n  \
         img = image.resize(img, width={width})\n  # save picture\n  image.save(img, folder='{folder}')"
    ))
}

fn set(step: &str, input: &str, value: Json) -> Move {
    Move::SetValue { step: step.into(), input: input.into(), value }
}

async fn at_the_last_gate() -> Desk {
    let mut desk = Desk::new();
    desk.files = Names(vec!["trip"]);
    desk.play(say(REQUEST), [text(WANTED)]).await.unwrap();
    desk.play(confirm(Stage::Requirement), [text(FLOW)]).await.unwrap();
    desk.play(confirm(Stage::Skeleton), [plan(60, "blog")]).await.unwrap();
    desk
}

/// With the width set to 500 on the card.
async fn edited() -> Desk {
    let mut desk = at_the_last_gate().await;
    desk.play(set("a1", "width", json!(500)), []).await.unwrap();
    desk
}

fn values(desk: &Desk) -> Json {
    json!([desk.constant("image.resize", "width"), desk.constant("image.save", "folder")])
}

fn outputs(desk: &Desk) -> Vec<Output> {
    desk.session.stages().iter().map(|record| record.output.clone()).collect()
}

/// The notices about values, in short.
fn told(desk: &Desk) -> Vec<String> {
    let line = |entry: &TranscriptEntry| match entry {
        TranscriptEntry::Notice { notice: Notice::ValueKept { value, .. } } => {
            Some(format!("kept {}", value.en))
        }
        TranscriptEntry::Notice { notice: Notice::ValueReplaced { value, now, .. } } => {
            Some(format!("{} > {}", value.en, now.en))
        }
        TranscriptEntry::Notice { notice: Notice::ValueChanged { value, now, .. } } => {
            Some(format!("changed {} to {}", value.en, now.en))
        }
        TranscriptEntry::Notice { notice: Notice::ValueDropped { value, .. } } => {
            Some(format!("dropped {}", value.en))
        }
        _ => None,
    };
    desk.session.transcript().iter().filter_map(line).collect()
}

fn words(desk: &Desk) -> Vec<&str> {
    desk.session.requirement().unwrap().actions.iter().map(|it| it.words.as_str()).collect()
}

#[tokio::test]
async fn a_value_from_the_card_outlasts_a_change_at_any_stage() {
    for stage in Stage::ALL {
        let mut desk = edited().await;
        let wanted = WANTED.replace("blog", "web");
        let answers = [text(wanted), text(FLOW), plan(60, "web")];
        let script = answers.into_iter().skip(stage as usize);
        desk.turn(adjust(stage, "into web instead"), true, script).await.unwrap();
        assert_eq!(values(&desk), json!([500, "web"]), "{stage}");
        assert_eq!(told(&desk), ["kept 500"]);
        assert!(desk.last_input().contains("Use width=500 in image.resize instead."));

        assert_eq!(words(&desk), ["shrink every photo … to 500 wide", "into web"]);
        let wanted = desk.session.requirement().unwrap();
        assert_eq!(Vec::from_iter(wanted.paths(ThingRole::Target)), ["web"]);
    }
}

#[tokio::test]
async fn a_value_that_the_user_asks_to_change_gives_no_warning() {
    for (said, width, lines) in
        [("60 after all", 60, vec![]), ("a bit narrower", 400, vec!["changed 500 to 400"])]
    {
        let mut desk = edited().await;
        desk.play(adjust(Stage::Selection, said), [plan(width, "blog")]).await.unwrap();
        assert_eq!(values(&desk), json!([width, "blog"]));
        assert_eq!(told(&desk), lines);
    }
}

#[tokio::test]
async fn a_value_that_is_replaced_unasked_is_told_of() {
    let mut desk = edited().await;
    desk.play(adjust(Stage::Selection, "into web"), [plan(99, "web")]).await.unwrap();
    assert_eq!(told(&desk), ["500 > 99"]);

    // The request's own values are the user's too.
    let mut desk = at_the_last_gate().await;
    desk.play(adjust(Stage::Selection, "into web"), [plan(99, "web")]).await.unwrap();
    assert_eq!(told(&desk), ["60 > 99"]);

    let mut desk = edited().await;
    desk.play(Move::GoBack { stage: Stage::Skeleton }, []).await.unwrap();
    assert_eq!(told(&desk), ["dropped 500"]);
    assert_eq!(desk.session.requirement(), at_the_last_gate().await.session.requirement());
}

#[tokio::test]
async fn a_swapped_node_keeps_the_users_value_or_tells_of_it() {
    let mut desk = edited().await;
    for node in ["image.crop", "image.compress"] {
        assert!(told(&desk).is_empty());
        desk.play(Move::Swap { step: "a1".into(), node: node.into() }, []).await.unwrap();
    }
    assert_eq!(told(&desk), ["dropped 500"]);
}

#[tokio::test]
async fn a_correction_that_is_declined_fails_or_is_stopped_leaves_every_card() {
    let mut desk = edited().await;
    let before = desk.session.stages().to_vec();
    let fax = || adjust(Stage::Requirement, "and fax them");

    desk.play(fax(), [text("decline: No fax.")]).await.unwrap();
    assert_eq!(desk.session.obstacle(), Some(&Obstacle::Declined("No fax.".into())));
    assert_eq!(desk.session.stages(), before);
    desk.play(fax(), [Answer::Fail]).await.unwrap_err();
    assert_eq!(desk.session.stages(), before);
    let hanging = desk.play(fax(), [Answer::Hang]);
    tokio::time::timeout(std::time::Duration::ZERO, hanging).await.unwrap_err();
    assert_eq!(desk.session.stages(), before);

    desk.play(say("go back"), [text("back")]).await.unwrap();
    assert_eq!((desk.session.request(), desk.session.pending()), (REQUEST, None));
    assert_eq!(desk.session.stages(), before);
}

#[tokio::test]
async fn a_correction_that_fails_at_a_later_stage_is_tried_again_or_undone_whole() {
    let mut desk = edited().await;
    let before = outputs(&desk);
    let script = [text(WANTED.replace("blog", "web")), Answer::Fail];
    desk.turn(adjust(Stage::Requirement, "into web"), true, script).await.unwrap_err();
    let failed = desk.session.clone();
    desk.play(Move::Undo, []).await.unwrap();
    assert_eq!(outputs(&desk), before);

    desk.session = failed;
    let script = [text("retry"), text(FLOW), plan(60, "web")];
    desk.turn(say("try again"), true, script).await.unwrap();
    assert_eq!(values(&desk), json!([500, "web"]));
    assert_eq!(desk.session.messages(), [REQUEST, "into web"]);
}

#[tokio::test]
async fn a_question_about_a_correction_is_answered_beside_the_cards() {
    let mut desk = edited().await;
    let before = outputs(&desk);
    desk.play(adjust(Stage::Requirement, "somewhere else"), [text("ask: Where?")]).await.unwrap();
    assert_eq!(outputs(&desk), before);
    let script = [text("adjust requirement"), text(WANTED.replace("blog", "web"))];
    desk.play(say("into web"), script).await.unwrap();
    assert!(desk.last_input().contains("You asked: Where?"));
    assert_eq!(desk.card().adjustments, ["somewhere else", "into web"]);
}

#[tokio::test]
async fn words_after_a_failed_request_replace_it_only_if_they_are_another() {
    let mut desk = Desk::new();
    desk.files = Names(vec!["trip"]);
    desk.play(say(REQUEST), [Answer::Fail]).await.unwrap_err();
    desk.play(say("go back"), [text("back")]).await.unwrap();
    let failed = desk.session.clone();
    desk.play(say("try again"), [text("retry"), text(WANTED)]).await.unwrap();
    assert_eq!(desk.session.messages(), [REQUEST]);

    desk.session = failed.clone();
    desk.play(say("and quickly"), [text("adjust requirement"), text(WANTED)]).await.unwrap();
    assert_eq!(desk.session.messages(), [REQUEST, "and quickly"]);

    desk.session = failed;
    desk.play(say(crate::bench::REQUEST), [text("new"), requirement("裁剪")]).await.unwrap();
    assert_eq!(desk.session.messages(), [crate::bench::REQUEST]);
}

#[tokio::test]
async fn nonsense_is_not_shown_as_an_answer() {
    let mut desk = edited().await;
    let nonsense = ["I love pie", "say {\"action\": 1}", "say TEXT"].map(text);
    desk.play(say("what now?"), nonsense).await.unwrap();
    let last = desk.session.transcript().last();
    assert_eq!(last, Some(&TranscriptEntry::Notice { notice: Notice::NotUnderstood }));
}

#[tokio::test]
async fn back_is_one_stage_back() {
    let mut desk = edited().await;
    desk.play(say("回到上一步"), [text("back requirement"), text("back")]).await.unwrap();
    assert_eq!(desk.session.latest(), Some(Stage::Skeleton));
}

#[tokio::test]
async fn every_step_is_undone_and_redone() {
    let mut desk = Desk::new();
    desk.files = Names(vec!["trip"]);
    let mut states = Vec::new();
    for (played, script) in [
        (say(REQUEST), vec![text(WANTED)]),
        (confirm(Stage::Requirement), vec![text(FLOW)]),
        (confirm(Stage::Skeleton), vec![plan(60, "blog")]),
        (set("a1", "width", json!(500)), vec![]),
        (adjust(Stage::Selection, "into web"), vec![plan(500, "web")]),
        (Move::Remove { step: "a1".into() }, vec![]),
        (Move::GoBack { stage: Stage::Requirement }, vec![]),
    ] {
        desk.play(played, script).await.unwrap();
        states.push(outputs(&desk));
    }
    for state in states.iter().rev().skip(1) {
        desk.play(Move::Undo, []).await.unwrap();
        assert_eq!(outputs(&desk), *state);
    }
    assert_eq!(desk.play(Move::Undo, []).await.unwrap_err().code(), "build.nothing_to_undo");
    for state in &states[1..] {
        desk.play(say("redo that"), [text("redo")]).await.unwrap();
        assert_eq!(outputs(&desk), *state);
    }
}

#[tokio::test]
async fn a_removed_step_leaves_the_earlier_cards_too_and_a_needed_one_stays() {
    let mut desk = at_the_last_gate().await;
    let before = desk.session.clone();
    for step in ["list_file", "read_image", "a9"] {
        let refusal = desk.play(Move::Remove { step: step.into() }, []).await.unwrap_err();
        assert_eq!((refusal.code(), &desk.session), ("build.step_needed", &before));
    }
    // What the card offers can be done.
    for controls in before.controls(&*desk.catalog) {
        let outcome = desk.play(Move::Remove { step: controls.step.clone() }, []).await;
        assert_eq!(outcome.is_ok(), controls.can_remove, "{}", controls.step);
        desk.session = before.clone();
    }
    desk.play(Move::Remove { step: "a1".into() }, []).await.unwrap();
    assert_eq!(desk.workflow().nodes(), ["file.list", "image.read", "image.save"]);
    assert_eq!(words(&desk), ["into blog"]);
    assert_eq!(desk.card().findings, []);
}

/// Copies the photos in `folder` for which `condition` holds, and those named cv.
fn sorting(folder: &str, condition: &str) -> String {
    format!(
        "for f in file.list('{folder}', kind='image'):\n  img = image.read(f)\n  if {condition}:\n    \
         # copy wide\n    file.copy(f, folder='big')\n  elif f.stem == 'cv':\n    \
         # copy mine\n    file.copy(f, folder='mine')"
    )
}

async fn sorted_by(plan: String) -> Desk {
    let mut desk = Desk { files: Names(vec!["trip", "home"]), ..Desk::new() };
    let wanted = "title: Sort\nfrom: trip\n- copy wide: wide ones to big\n- copy mine: cv to mine";
    let flow = "for each photo in trip:\n  if wider than 300:\n    1\n  elif it is my cv:\n    2";
    desk.play(say("in trip, wide ones to big, cv to mine"), [text(wanted)]).await.unwrap();
    desk.play(confirm(Stage::Requirement), [text(flow)]).await.unwrap();
    desk.play(confirm(Stage::Skeleton), [text(plan)]).await.unwrap();
    desk
}

/// The words of the loop and of the if. The skeleton and the workflow must agree on them.
fn block_words(desk: &Desk) -> Vec<String> {
    let blocks = desk.session.skeleton().unwrap().walk().into_iter().map(|(_, block)| block);
    let workflow = desk.workflow();
    let words = blocks.filter_map(|block| {
        let words = block.words()?.to_owned();
        let step = workflow.all_steps().into_iter().find(|it| it.id == block.id()).unwrap();
        let origin = (!words.is_empty()).then(|| Origin::Asked { words: words.clone() });
        assert_eq!(step.origin, origin);
        Some(words)
    });
    words.collect()
}

fn later_branch(desk: &Desk) -> String {
    let blocks = desk.session.skeleton().unwrap().walk();
    let words = blocks.into_iter().find_map(|(_, block)| match block {
        SkeletonBlock::If { else_if, .. } => Some(else_if[0].words.clone()),
        _ => None,
    });
    words.unwrap()
}

#[tokio::test]
async fn a_loops_words_follow_its_folder_until_the_user_goes_back() {
    // A step before the first action's makes the selection keep a flow of its own.
    let mut desk = sorted_by(sorting("trip", "img.width > 300")).await;
    assert!(desk.session.selection().unwrap().flow.is_some());
    let lister = desk.workflow().steps[0].id.clone();
    desk.play(set(&lister, "folder", json!("trip/day 1")), []).await.unwrap();
    assert_eq!(block_words(&desk), ["photo in trip/day 1", "wider than 300"]);
    let plan = text(sorting("home", "img.width > 300"));
    desk.play(adjust(Stage::Selection, "from home"), [plan]).await.unwrap();
    assert_eq!(block_words(&desk), ["photo in home", "wider than 300"]);

    for (input, value) in [("folder", Json::Null), ("kind", json!("any"))] {
        desk.play(set(&lister, input, value), []).await.unwrap();
        assert_eq!(block_words(&desk), ["", "wider than 300"], "{input}");
        desk.play(Move::Undo, []).await.unwrap();
    }
    desk.play(Move::GoBack { stage: Stage::Skeleton }, []).await.unwrap();
    assert_eq!(desk.session.skeleton().unwrap().blocks[0].words(), Some("photo in trip"));
}

#[tokio::test]
async fn a_conditions_words_follow_its_value_or_give_way_to_the_condition() {
    for (said, condition, words) in [
        ("500", "img.width > 500", "wider than 500"),
        ("the narrow ones", "img.width < 300", "Image's width is less than 300"),
    ] {
        let mut desk = sorted_by(sorting("trip", "img.width > 300")).await;
        let plan = sorting("trip", condition).replace("'cv'", "'resume'");
        desk.play(adjust(Stage::Selection, said), [text(plan)]).await.unwrap();
        assert_eq!(block_words(&desk), ["photo in trip", words]);
        assert_eq!(later_branch(&desk), "it is my resume");
    }
}

#[tokio::test]
async fn a_reopened_workflow_and_its_difference_have_conditions_in_words() {
    let mut desk = sorted_by(sorting("trip", "img.width > 300")).await;
    let canvas = Canvas { workflow: desk.workflow(), history: None };
    desk.session = Session::of(&canvas, &*desk.catalog).unwrap();
    assert_eq!(later_branch(&desk), "this file's name without extension is “cv”");

    let after = sorted_by(sorting("trip", "img.width > 500")).await.workflow();
    let found = difference(&canvas.workflow, &after, &*desk.catalog);
    assert_eq!(found[0].settings[0].after.as_ref().unwrap().en, "Image's width is more than 500");
}
