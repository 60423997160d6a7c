use serde_json::json;
use tenon_app::{Event, Source, TurnEnd};
use tenon_builder::{Move, Notice, Stage, Task, TranscriptEntry};
use tenon_scripted::Answer;
use tenon_tests::chores;

use crate::fixture::{Fixture, build, choose, ending, play, say};

#[tokio::test]
async fn closing_in_the_middle_of_a_stage_loses_nothing() {
    let [requirement, skeleton, selection] = chores::shrink();
    let (fixture, app, id) =
        Fixture::ready([requirement, Answer::hang(), skeleton, selection]).await;
    tokio::select! {
        _ = app.conversations.turn(id, say(chores::SHRINK), true) => panic!("the model never answers"),
        () = fixture.server.wait_for_requests(2) => {}
    }
    drop(app);

    let app = fixture.open().await;
    let view = app.conversations.get(id).await.unwrap();
    assert_eq!((view.title.as_str(), view.busy), ("Blog photos", false));
    assert_eq!(
        view.session.pending(),
        Some(&Task::Run { stage: Stage::Skeleton, adjustment: None })
    );
    let finished = play(&app, id, Move::Resume, true).await;
    assert!(finished.definition.is_some());
    assert_eq!(fixture.open().await.conversations.get(id).await.unwrap(), finished);
    let row = fixture.store().await.conversation(id).await.unwrap();
    assert_eq!((row.messages.len(), row.stages.len(), &row.state["format"]), (4, 3, &json!(1)));
}

#[tokio::test]
async fn one_turn_runs_at_a_time_and_can_be_cancelled() {
    let (fixture, app, id) =
        Fixture::ready([Answer::hang()].into_iter().chain(chores::crop())).await;
    let (outcome, ()) = tokio::join!(app.conversations.turn(id, say(chores::CROP), false), async {
        fixture.server.wait_for_requests(1).await;
        assert!(app.conversations.get(id).await.unwrap().busy);
        assert_eq!(
            app.conversations.turn(id, say("hello"), false).await.unwrap_err().code,
            "conversation.busy"
        );
        app.conversations.cancel_turn(id).await.unwrap();
    });
    assert_eq!(ending(&outcome.unwrap()), "cancelled");
    fixture.server.wait_for_hangups(1).await;
    let session = app.conversations.get(id).await.unwrap().session;
    assert_eq!(
        session.transcript().last(),
        Some(&TranscriptEntry::Notice { notice: Notice::Cancelled })
    );
    assert!(play(&app, id, Move::Resume, true).await.definition.is_some());
}

#[tokio::test]
async fn the_diagram_grows_stage_by_stage_under_accept_all() {
    let (fixture, app, id) = Fixture::ready(chores::shrink()).await;
    build(&app, id, chores::SHRINK).await;
    let mut views = fixture.heard(|event| match event {
        Event::Conversation { view } => Some((view.diagram.boxes.len(), view.busy)),
        _ => None,
    });
    views.dedup();
    assert_eq!(views, [(0, true), (4, true), (5, true), (7, true), (7, false)]);
    assert!(
        !fixture.heard(|event| matches!(event, Event::Activity { .. }).then_some(())).is_empty()
    );
}

#[tokio::test]
async fn a_change_gives_a_new_version_of_the_same_definition() {
    let script = chores::shrink().into_iter().chain([chores::shrink_selection(30)]);
    let (_fixture, app, id) = Fixture::ready(script).await;
    let first = play(&app, id, say(chores::SHRINK), true).await.definition.unwrap();
    let adjust = Move::Adjust { stage: Stage::Selection, text: "make it 30".into() };
    assert_eq!(play(&app, id, adjust, false).await.definition, None);
    let confirm = Move::Confirm { stage: Stage::Selection };
    let second = play(&app, id, confirm, false).await.definition.unwrap();
    assert_eq!((second.id, first.version, second.version), (first.id, 1, 2));

    for (version, is_changed) in [(Some(1), false), (None, true)] {
        let canvas =
            app.workflows.canvas(Source::Definition { id: first.id, version }).await.unwrap();
        assert_eq!(canvas.contains("make it 30"), is_changed);
    }
    assert_eq!(app.workflows.list().await.unwrap().len(), 1);
}

#[tokio::test]
async fn moves_that_need_no_model_work_without_one() {
    let (_fixture, app, id) = Fixture::ready(chores::shrink()).await;
    build(&app, id, chores::SHRINK).await;
    choose(&app, None).await;
    assert_eq!(
        play(&app, id, Move::GoBack { stage: Stage::Selection }, false).await.definition,
        None
    );
    let confirmed = play(&app, id, Move::Confirm { stage: Stage::Selection }, false).await;
    assert_eq!(confirmed.definition.unwrap().version, 1);

    play(&app, id, Move::GoBack { stage: Stage::Requirement }, false).await;
    let outcome = app
        .conversations
        .turn(id, Move::Confirm { stage: Stage::Requirement }, false)
        .await
        .unwrap();
    assert_eq!(ending(&outcome), "model.not_chosen");
    assert!(matches!(outcome.end, TurnEnd::NeedsModel { .. }));
    let transcript = outcome.conversation.session.transcript();
    assert!(!transcript.iter().any(|entry| matches!(entry, TranscriptEntry::Failure { .. })));
    assert!(outcome.conversation.session.pending().is_some());
}

#[tokio::test]
async fn a_crash_before_the_registering_heals_on_opening() {
    let (fixture, app, id) = Fixture::ready(chores::crop()).await;
    build(&app, id, chores::CROP).await;
    let store = fixture.store().await;
    let mut crashed = store.conversation(id).await.unwrap();
    crashed.id = fixture.conversation(&app).await;
    (crashed.definition_id, crashed.state["registered"]) = (None, json!(null));
    store.save_conversation(&crashed).await.unwrap();

    let healed = app.conversations.get(crashed.id).await.unwrap();
    assert_eq!(healed.definition.as_ref().unwrap().inputs[0].name, "path");
    assert_eq!(app.conversations.get(crashed.id).await.unwrap(), healed);
    assert_eq!(app.workflows.list().await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_newer_or_damaged_conversation_is_refused_and_left_alone() {
    let (fixture, app, id) = Fixture::ready([]).await;
    let store = fixture.store().await;
    for (format, code) in [(2, "conversation.newer"), (1, "conversation.damaged")] {
        let mut row = store.conversation(id).await.unwrap();
        row.state = json!({ "format": format });
        store.save_conversation(&row).await.unwrap();
        assert_eq!(app.conversations.turn(id, say("hello"), false).await.unwrap_err().code, code);
        assert_eq!(store.conversation(id).await.unwrap().state, row.state);
    }
}

#[tokio::test]
async fn a_refused_move_or_folder_changes_nothing() {
    let (fixture, app, id) = Fixture::ready([]).await;
    let before = app.conversations.get(id).await.unwrap();
    assert_eq!(
        app.conversations.turn(id, say("  "), false).await.unwrap_err().code,
        "request.empty"
    );
    let gone = fixture.env.folder().join("gone");
    assert_eq!(app.conversations.set_folder(id, gone).await.unwrap_err().code, "folder.not_found");
    assert_eq!(app.conversations.get(id).await.unwrap(), before);
    assert_eq!(app.conversations.list().await.unwrap(), []);

    app.conversations.set_folder(id, fixture.env.home()).await.unwrap();
    assert_eq!(app.conversations.get(id).await.unwrap().folder, fixture.env.home());
}

#[tokio::test]
async fn the_window_calls_commands_by_name() {
    let (_fixture, app, id) = Fixture::ready(chores::crop()).await;
    let played = json!({ "kind": "say", "text": chores::CROP });
    let arguments = json!({ "conversation": id, "played": played, "accept_all": true });
    let outcome = app.dispatch("turn", arguments).await.unwrap();
    assert_eq!(outcome["conversation"]["definition"]["version"], 1);
    assert_eq!(app.dispatch("conversations", json!({})).await.unwrap()[0]["title"], "裁剪图片");
    for (name, arguments) in [("dance", json!({})), ("turn", json!({ "conversation": 7 }))] {
        assert_eq!(app.dispatch(name, arguments).await.unwrap_err().code, "app.bad_call");
    }
}

#[tokio::test]
async fn a_file_is_registered_only_once_a_change_to_it_is_confirmed() {
    let (fixture, app, id) = Fixture::ready(chores::shrink()).await;
    let path = fixture.env.folder().join("a.json");
    fixture.env.write(
        "a.json",
        app.workflows.canvas(build(&app, id, chores::SHRINK).await).await.unwrap(),
    );
    let id = app
        .conversations
        .revise(Source::File { path }, Some(fixture.env.folder()))
        .await
        .unwrap()
        .id;
    fixture.server.push(Answer::text("say Into blog."));
    play(&app, id, say("where do they go?"), true).await;
    assert_eq!(app.conversations.get(id).await.unwrap().definition, None);
    assert_eq!(app.workflows.list().await.unwrap().len(), 1);

    // A change on the card needs no model.
    choose(&app, None).await;
    let wider = Move::SetValue { step: "a1".into(), input: "width".into(), value: json!(80) };
    assert_eq!(play(&app, id, wider, true).await.definition.unwrap().version, 1);
    assert_eq!(app.workflows.list().await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_deleted_conversation_leaves_its_workflow() {
    let (_fixture, app, id) = Fixture::ready(chores::shrink()).await;
    let source = build(&app, id, chores::SHRINK).await;
    app.conversations.delete(id).await.unwrap();
    assert_eq!(app.conversations.list().await.unwrap(), []);
    assert_eq!(app.conversations.get(id).await.unwrap_err().code, "store.not_found");
    assert_eq!(app.workflows.check(source).await.unwrap().name, "Blog photos");
}
