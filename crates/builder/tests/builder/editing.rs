//! Values and nodes that are changed on the card. No script has an answer left for these moves,
//! so a model call would fail them.

use serde_json::{Value as Json, json};
use tenon_builder::*;
use tenon_workflow::{Canvas, Field};

use crate::bench::*;
use crate::script::text;

const SHRINK: &str = "shrink every photo in trip to 60 wide, into blog";

fn set(step: &str, input: &str, value: Json) -> Move {
    Move::SetValue { step: step.into(), input: input.into(), value }
}

fn swap(step: &str, node: &str) -> Move {
    Move::Swap { step: step.into(), node: node.into() }
}

/// [`SHRINK`] at the last gate.
async fn shrinking() -> Desk {
    let mut desk = Desk::new();
    desk.files = Names(vec!["trip", "garden"]);
    let wanted =
        "title: Blog\nfrom: trip\n- resize picture: shrink every photo\n- save picture: into blog";
    let plan = "for f in file.list('trip'):\n  img = image.read(f)\n  # resize picture\n  \
                img = image.resize(img, width=60)\n  # save picture\n  image.save(img, folder='blog')";
    desk.play(say(SHRINK), [text(wanted)]).await.unwrap();
    desk.play(confirm(Stage::Requirement), [text("for each photo:\n  1\n  2")]).await.unwrap();
    desk.play(confirm(Stage::Skeleton), [text(plan)]).await.unwrap();
    desk
}

fn asked(desk: &Desk) -> Vec<String> {
    desk.workflow().inputs.into_iter().filter(Field::is_required).map(|it| it.name).collect()
}

#[tokio::test]
async fn a_value_is_changed_and_tried_again_and_the_one_it_replaces_is_not_missed() {
    let mut desk = shrinking().await;
    let transcript = desk.session.transcript().to_vec();
    desk.will_fail(&["image.too_large"]);
    desk.play(set("a1", "width", json!(" 80")), []).await.unwrap();

    assert_eq!(desk.constant("image.resize", "width"), 80);
    assert_eq!(desk.card().failure(), Some(&failure("image.too_large")));
    assert_eq!((&desk.card().findings[..], desk.card().edits), (&[][..], 1));
    assert_eq!((desk.session.pending(), desk.session.transcript()), (None, &transcript[..]));
    assert!(!desk.session.is_finished());
    assert_eq!(*desk.saved.0.lock().unwrap(), json!(desk.session));
}

#[tokio::test]
async fn a_value_that_is_taken_away_is_the_default_again_or_is_asked_for() {
    let mut desk = shrinking().await;
    desk.play(set("a2", "if_exists", json!("skip")), []).await.unwrap();
    assert_eq!(desk.constant("image.save", "if_exists"), "skip");
    desk.play(set("a2", "if_exists", Json::Null), []).await.unwrap();
    assert_eq!(desk.constant("image.save", "if_exists"), "replace");

    desk.play(set("list_file", "folder", Json::Null), []).await.unwrap();
    assert_eq!(asked(&desk), ["folder"]);
    assert_eq!(desk.card().trial.as_ref().unwrap().end, TrialEnd::NeedsInputs);
}

#[tokio::test]
async fn a_step_that_code_added_takes_values_too_and_they_are_checked() {
    let mut desk = shrinking().await;
    desk.play(set("list_file", "recursive", json!(true)), []).await.unwrap();
    desk.play(set("list_file", "folder", json!("gardn")), []).await.unwrap();
    assert_eq!(desk.constant("file.list", "recursive"), true);
    let missing = Finding::MissingPath { path: "gardn".into(), nearest: Some("garden".into()) };
    assert_eq!(desk.card().findings, [missing]);

    let mut desk = Desk::new();
    desk.files.0.push("malls.csv");
    desk.build(CHEAP, [filter("price", "40")]).await;
    desk.play(set("read_table", "path", json!("malls.csv")), []).await.unwrap();
    assert_eq!(desk.constant("table.read", "path"), "malls.csv");
    assert_eq!(desk.workflow().nodes(), ["table.read", "table.filter", "table.save"]);
}

#[tokio::test]
async fn a_refused_change_changes_nothing() {
    let mut desk = shrinking().await;
    let before = desk.session.clone();
    for (played, code) in [
        (set("a1", "width", json!("wide")), "build.bad_value"),
        (set("a1", "width", json!(0)), "build.bad_value"),
        (set("a2", "folder", json!({ "expression": "item.folder" })), "build.bad_value"),
        (set("a1", "image", json!("a.png")), "build.not_editable"),
        (set("read_image", "path", json!("a.png")), "build.not_editable"),
        (set("a9", "width", json!(5)), "build.not_editable"),
        (swap("a1", "table.sort"), "build.misfit"),
        (swap("a1", "image.sparkle"), "build.misfit"),
        (swap("list_file", "file.folders"), "build.not_editable"),
    ] {
        assert_eq!(desk.play(played.clone(), []).await.unwrap_err().code(), code, "{played:?}");
        assert_eq!(desk.session, before);
    }
    let mut early = Desk::at(Stage::Skeleton).await;
    let refusal = early.play(set("a2", "width", json!(5)), []).await.unwrap_err();
    assert_eq!(refusal.code(), "build.not_reached");
}

#[tokio::test]
async fn a_swapped_node_keeps_the_values_that_it_shares_and_asks_for_the_rest() {
    let mut desk = shrinking().await;
    desk.play(swap("a1", "image.crop"), []).await.unwrap();
    assert_eq!(desk.workflow().nodes(), ["file.list", "image.read", "image.crop", "image.save"]);
    assert_eq!(
        (desk.constant("image.crop", "width"), asked(&desk)),
        (json!(60), vec!["height".into()])
    );

    desk.play(swap("a1", "image.compress"), []).await.unwrap();
    assert_eq!(desk.constant("image.compress", "quality"), 70);
    assert_eq!(desk.card().trial.as_ref().unwrap().end, TrialEnd::Passed);
    assert_eq!(desk.card().findings, []);
}

#[tokio::test]
async fn the_alternatives_all_fit_and_those_that_the_words_suggest_come_first() {
    let mut desk = shrinking().await;
    let catalog = tenon_nodes::registry();
    let found = desk.session.alternatives("a1", &catalog, &NodeSearch::new(&catalog)).unwrap();
    let ids: Vec<&str> = found.iter().map(|form| form.id.as_str()).collect();
    assert!(ids[..2].contains(&"image.compress") && !ids.contains(&"image.resize"), "{ids:?}");
    let before = desk.session.clone();
    for id in ids {
        desk.session = before.clone();
        desk.play(swap("a1", id), []).await.expect(id);
        assert_eq!(desk.workflow().nodes()[2..], [id, "image.save"]);
    }
}

#[tokio::test]
async fn a_change_to_a_built_workflow_waits_at_the_gate_with_its_difference() {
    let mut desk = shrinking().await;
    desk.play(confirm(Stage::Selection), []).await.unwrap();
    desk.play(set("a1", "width", json!(80)), []).await.unwrap();
    assert!(!desk.session.is_finished());
    let [changed] = &desk.card().difference.as_deref().unwrap() else { panic!() };
    let SettingChange { before, after, .. } = changed.settings[0].clone();
    assert_eq!((&*before.unwrap().en, &*after.unwrap().en), ("60", "80"));
}

#[tokio::test]
async fn a_value_for_an_input_of_a_hand_made_workflow_removes_that_input() {
    let mut desk = Desk::at(Stage::Selection).await;
    let canvas = Canvas { workflow: desk.workflow(), history: None };
    desk.session = Session::of(&canvas, &*desk.catalog).unwrap();
    desk.play(set("a2", "width", json!(30)), []).await.unwrap();
    assert_eq!(asked(&desk), ["path", "height"]);
}

#[tokio::test]
async fn a_later_change_in_words_starts_from_what_was_changed_on_the_card() {
    let mut desk = shrinking().await;
    desk.play(set("list_file", "folder", json!("garden")), []).await.unwrap();
    desk.play(set("a2", "if_exists", json!("skip")), []).await.unwrap();
    let current = r#"list_file = file.list("garden", kind="image")
for item in list_file:
    read_image = image.read(item)
    # resize picture
    a1 = image.resize(read_image, width=60)
    # save picture
    a2 = image.save(a1, folder="blog", if_exists="skip")
"#;
    desk.play(adjust(Stage::Selection, "90 wide"), [text(current.replace("60", "90"))])
        .await
        .unwrap();
    assert!(desk.last_input().contains(current), "{}", desk.last_input());
    assert_eq!(desk.constant("image.resize", "width"), 90);
    let kept = [("file.list", "folder"), ("image.save", "if_exists")];
    assert_eq!(kept.map(|(node, input)| desk.constant(node, input)), ["garden", "skip"]);
}
