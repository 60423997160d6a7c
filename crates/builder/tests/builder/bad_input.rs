use tenon_builder::*;

use crate::bench::*;
use crate::script::{Answer, text};

#[tokio::test]
async fn an_empty_or_huge_message_is_refused_before_any_call() {
    let mut desk = Desk::new();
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
    let nonsense = ["", "I love pie", "3"].map(text);
    assert_eq!(
        desk.play(confirm(Stage::Requirement), nonsense).await.unwrap_err().code(),
        "agent.no_fit"
    );
    let refused = desk.play(Move::Resume, [Answer::Fail]).await.unwrap_err();
    let Some(TranscriptEntry::Failure { code, hint, .. }) = desk.session.transcript().last() else {
        panic!()
    };
    assert_eq!((code.as_str(), hint.as_str()), (refused.code(), refused.hint().en.as_str()));

    desk.play(Move::Resume, [skeleton()]).await.unwrap();
    assert_eq!(desk.session.latest(), Some(Stage::Skeleton));
}

#[tokio::test]
async fn invented_words_and_paths_go_back_to_the_model() {
    let mut desk = Desk::new();
    desk.play(say(REQUEST), [requirement("模糊"), requirement("裁剪")]).await.unwrap();
    assert!(desk.last_input().contains("didn't say \"模糊\""));

    let invented = text("title: t\nfrom: photo.png\n- crop picture: 裁剪");
    desk.play(adjust(Stage::Requirement, "again"), [invented, requirement("裁剪")]).await.unwrap();
    assert!(desk.last_input().contains("no path \"photo.png\""));
}

#[tokio::test]
async fn a_skeleton_must_place_each_action() {
    for (blocks, reason) in [
        ("1", "a2 has no place"),
        ("1\n2\n9", "no action 9"),
        ("until x:\n  1\n  2", "neither an action's number nor a block"),
    ] {
        let mut desk = Desk::at(Stage::Requirement).await;
        let script = [text(blocks), skeleton()];
        desk.play(confirm(Stage::Requirement), script).await.unwrap();
        assert!(desk.last_input().contains(reason), "{}", desk.last_input());
    }
}

#[tokio::test]
async fn an_invented_node_field_or_value_goes_back_with_the_validators_hint() {
    for (wrong, reason) in [
        (
            selection("image.crob(img)"),
            "in `image.crob(img)`, there is no node image.crob; the nearest is image.crop",
        ),
        (selection("image.crop(img, widht=3)"), "Did you mean \"width\"?"),
        (selection("image.crop(img, -3)"), "must be at least 1"),
        (text("image.crop()"), "each step's comment"),
    ] {
        let mut desk = Desk::at(Stage::Skeleton).await;
        desk.play(confirm(Stage::Skeleton), [wrong, selection("image.crop(img)")]).await.unwrap();
        assert!(desk.last_input().contains(reason), "{}", desk.last_input());
    }
}
