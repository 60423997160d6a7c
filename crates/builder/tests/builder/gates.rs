use tenon_builder::*;
use tenon_workflow::FigureKind;

use crate::bench::*;
use crate::script::{Answer, text};

#[tokio::test]
async fn each_stage_waits_at_its_gate_and_the_canvas_grows() {
    let kinds = |desk: &Desk| {
        desk.session.figures(&*desk.catalog).iter().map(|f| f.kind).collect::<Vec<_>>()
    };
    use FigureKind::{End, ForEach, Slot, Start, Step};

    let mut desk = Desk::at(Stage::Requirement).await;
    assert_eq!(kinds(&desk), [Start, Slot, Slot, End]);
    let looped = text("for each 图片:\n    1\n    2");
    desk.play(confirm(Stage::Requirement), [looped]).await.unwrap();
    assert_eq!(kinds(&desk), [Start, ForEach, End]);
    let plan = "for f in file.list():\n  # read picture\n  img = image.read(f)\n  # edit picture\n  image.crop(img)";
    desk.play(confirm(Stage::Skeleton), [text(plan)]).await.unwrap();
    assert_eq!(kinds(&desk), [Start, Step, ForEach, End]);
    assert!(!desk.session.is_finished());

    desk.play(confirm(Stage::Selection), []).await.unwrap();
    assert!(desk.session.is_finished());
    assert_eq!(desk.script.sent().len(), 3, "a button costs the lead no model call");
}

#[tokio::test]
async fn accept_all_skips_the_gates_but_not_a_question() {
    let mut desk = Desk::new();
    let question = text("ask: 要怎么处理？");
    desk.turn(say("读取图片，处理一下"), true, [question]).await.unwrap();
    assert_eq!(desk.session.obstacle(), Some(&Obstacle::Question("要怎么处理？".into())));
    assert!(matches!(
        desk.play(confirm(Stage::Requirement), []).await,
        Err(BuildError::OpenQuestion)
    ));

    let script = [requirement("裁剪"), skeleton(), selection("image.crop(img)")];
    desk.turn(say("裁剪"), true, script).await.unwrap();
    assert_eq!(
        desk.session.transcript()[1],
        TranscriptEntry::Answer { text: "要怎么处理？".into() }
    );
    assert!(desk.session.is_finished());
}

#[tokio::test]
async fn typed_words_confirm_adjust_and_go_back() {
    let mut desk = Desk::at(Stage::Requirement).await;
    let script = [text("adjust requirement"), requirement("压缩")];
    desk.play(say("调整：不是裁剪，是压缩"), script).await.unwrap();
    assert!(desk.last_input().ends_with("Change: 调整：不是裁剪，是压缩"));
    assert_eq!(desk.session.requirement().unwrap().title, "压缩");

    desk.play(say("合理"), [text("confirm"), skeleton()]).await.unwrap();
    assert_eq!(desk.session.latest(), Some(Stage::Skeleton));

    desk.play(say("需求理解错了，回到上一步"), [text("back")]).await.unwrap();
    assert_eq!(desk.session.latest(), Some(Stage::Requirement));
    assert_eq!(desk.session.requirement().unwrap().title, "压缩");
}

#[tokio::test]
async fn nothing_stale_reaches_a_model_after_a_rollback() {
    let mut desk = Desk::at(Stage::Selection).await;
    let crop = selection("image.crop(img, 4321)");
    desk.play(adjust(Stage::Selection, "STALE, 4321 wide"), [crop]).await.unwrap();
    desk.play(confirm(Stage::Selection), []).await.unwrap();

    desk.play(Move::GoBack { stage: Stage::Requirement }, []).await.unwrap();
    assert!(!desk.session.is_finished() && desk.session.skeleton().is_none());
    let cards = desk
        .session
        .transcript()
        .iter()
        .filter(|entry| matches!(entry, TranscriptEntry::Card { .. }));
    assert_eq!(cards.count(), 1);

    let before = desk.script.sent().len();
    let script = [
        text("adjust requirement"),
        requirement("压缩"),
        skeleton(),
        selection("image.compress(img)"),
    ];
    desk.turn(say("不是裁剪，是压缩"), true, script).await.unwrap();
    for input in &desk.script.inputs()[before..] {
        assert!(
            !["STALE", "4321", "image.crop(img"].iter().any(|old| input.contains(old)),
            "{input}"
        );
    }
    assert_eq!(desk.workflow().nodes(), ["image.read", "image.compress", "image.save"]);
    assert!(!desk.session.canvas(&*desk.catalog).unwrap().write(&*desk.catalog).contains("STALE"));
}

#[tokio::test]
async fn no_model_output_and_no_double_click_skips_a_gate() {
    let mut desk = Desk::at(Stage::Requirement).await;
    desk.play(say("go on"), [text("adjust selection"), requirement("裁剪")]).await.unwrap();
    assert_eq!(desk.session.latest(), Some(Stage::Requirement));
    assert!(desk.session.transcript().contains(&TranscriptEntry::Notice {
        notice: Notice::Unchanged { stage: Stage::Requirement }
    }));

    desk.play(say("ok ok"), [text("confirm\nconfirm"), text("confirm"), skeleton()]).await.unwrap();
    let before = desk.session.clone();
    assert_eq!(before.latest(), Some(Stage::Skeleton));
    for played in
        [confirm(Stage::Requirement), confirm(Stage::Selection), adjust(Stage::Selection, "x")]
    {
        assert!(matches!(desk.play(played, []).await, Err(BuildError::NotReached(_))));
        assert_eq!(desk.session, before);
    }
}

#[tokio::test]
async fn a_question_changes_nothing() {
    let mut desk = Desk::at(Stage::Selection).await;
    let before = desk.session.stages().to_vec();
    desk.play(say("what does it do?"), [text("say It crops.")]).await.unwrap();
    assert_eq!(desk.session.stages(), before);
    assert_eq!(
        desk.session.transcript().last(),
        Some(&TranscriptEntry::Answer { text: "It crops.".into() })
    );
}

#[tokio::test]
async fn a_call_that_is_cut_short_resumes_from_what_was_saved() {
    let mut desk = Desk::at(Stage::Requirement).await;
    let hanging = desk.play(adjust(Stage::Requirement, "压缩"), [Answer::Hang]);
    tokio::time::timeout(std::time::Duration::ZERO, hanging).await.unwrap_err();
    desk.session = serde_json::from_value(desk.saved.0.lock().unwrap().clone()).unwrap();
    assert_eq!(desk.session.requirement().unwrap().title, "裁剪", "the old result is kept");

    desk.play(Move::Resume, [requirement("压缩")]).await.unwrap();
    assert_eq!(desk.session.stages()[0].adjustments, ["压缩"]);
}
