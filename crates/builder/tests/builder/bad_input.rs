use serde_json::json;
use tenon_builder::*;
use tenon_llm::Tier;
use tenon_scripted::Answer;

use crate::bench::*;

fn objection(desk: &Desk) -> String {
    let request = desk.last_request();
    request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn an_empty_or_huge_message_is_refused_before_any_call() {
    let mut desk = Desk::new(Tier::Capable).await;
    for (text, code) in [
        (" \n".to_owned(), "request.empty"),
        ("字".repeat(MAX_MESSAGE_CHARS + 1), "request.too_long"),
    ] {
        assert_eq!(desk.play(say(&text), []).await.unwrap_err().code(), code);
        assert_eq!(desk.session, Session::default());
    }
}

#[tokio::test]
async fn the_conversation_survives_nonsense_and_a_wrong_key() {
    let mut desk = Desk::at(Stage::Requirement).await;
    let nonsense = ["", "I love pie", "{\"blocks\": 3}"].map(Answer::text);
    assert_eq!(
        desk.play(confirm(Stage::Requirement), nonsense).await.unwrap_err().code(),
        "agent.no_fit"
    );
    let refused = desk.play(Move::Resume, [Answer::status(401, "no")]).await.unwrap_err();
    let Some(Entry::Failure { code, hint, .. }) = desk.session.transcript().last() else {
        panic!()
    };
    assert_eq!((code.as_str(), hint.as_str()), (refused.code(), refused.hint()));

    desk.play(Move::Resume, [skeleton()]).await.unwrap();
    assert_eq!(desk.session.latest(), Some(Stage::Skeleton));
}

#[tokio::test]
async fn invented_words_and_paths_go_back_to_the_model() {
    let mut desk = Desk::new(Tier::Capable).await;
    desk.play(say(REQUEST), [requirement("模糊"), requirement("裁剪")]).await.unwrap();
    assert!(objection(&desk).contains("didn't say \"模糊\""));

    let invented = Answer::json(json!({
        "title": "t",
        "objects": [{ "name": "n", "role": "source", "path": "photo.png" }],
        "actions": [{ "verb": "v", "name": "n", "words": "裁剪" }],
    }));
    desk.play(adjust(Stage::Requirement, "again"), [invented, requirement("裁剪")]).await.unwrap();
    assert!(objection(&desk).contains("no path \"photo.png\""));
}

#[tokio::test]
async fn a_skeleton_must_place_each_action_once() {
    for (blocks, reason) in [
        (json!(["a1"]), "a2 has no place"),
        (json!(["a1", "a2", "a1"]), "a1 stands twice"),
        (json!(["a1", "a2", "a9"]), "no action \"a9\""),
        (json!(["a1", "a2", { "for_each": "x", "do": [] }]), "empty"),
        (json!([{ "until": "x" }]), "a block is"),
    ] {
        let mut desk = Desk::at(Stage::Requirement).await;
        let script = [Answer::json(json!({ "blocks": blocks })), skeleton()];
        desk.play(confirm(Stage::Requirement), script).await.unwrap();
        assert!(objection(&desk).contains(reason), "{}", objection(&desk));
    }
}

#[tokio::test]
async fn an_invented_node_field_or_value_goes_back_with_the_validators_hint() {
    for (wrong, reason) in [
        (selection("image.crob", json!({})), "Did you mean \"image.crop\"?"),
        (selection("image.crop", json!({ "widht": 3 })), "Did you mean \"width\"?"),
        (selection("image.crop", json!({ "width": -3 })), "must be at least 1"),
        (Answer::json(json!({ "steps": [] })), "there are no steps"),
    ] {
        let mut desk = Desk::at(Stage::Skeleton).await;
        desk.play(confirm(Stage::Skeleton), [wrong, selection("image.crop", json!({}))])
            .await
            .unwrap();
        assert!(objection(&desk).contains(reason), "{}", objection(&desk));
    }
}
