//! A conversation beside its workflow's other versions, its folder and other conversations.

use serde_json::json;
use tenon_app::{App, ConversationView, Source};
use tenon_builder::{Move, Notice, Stage, TranscriptEntry, TrialEnd};
use tenon_store::{ConversationId, DefinitionId};
use tenon_tests::chores;

use crate::fixture::{Fixture, edit_by_hand, latest, play, say};
use crate::forgetful;

const CONFIRM: Move = Move::Confirm { stage: Stage::Selection };

async fn built() -> (Fixture, App, ConversationId, DefinitionId) {
    let (fixture, app, id) = Fixture::ready([]).await;
    fixture.server.respond_with(forgetful::answer);
    fixture.env.photo("trip/a.png", 120, 80);
    let definition = play(&app, id, say(chores::SHRINK), true).await.definition.unwrap();
    (fixture, app, id, definition.id)
}

fn set_width(width: u32) -> Move {
    Move::SetValue { step: "a1".into(), input: "width".into(), value: json!(width) }
}

fn difference(view: &ConversationView) -> Vec<String> {
    let settings = view.session.stages()[2].difference.iter().flatten().flat_map(|it| &it.settings);
    settings
        .cloned()
        .map(|it| format!("{} > {}", it.before.unwrap().en, it.after.unwrap().en))
        .collect()
}

#[tokio::test]
async fn a_change_goes_on_from_a_hand_edit_and_from_a_restore() {
    let (fixture, app, id, workflow) = built().await;
    edit_by_hand(&app, workflow, "a2", "folder", json!("web")).await;
    let view = play(&app, id, say("make the width 30"), true).await;
    let followed = TranscriptEntry::Notice { notice: Notice::NewerVersion { version: 2 } };
    assert!(view.session.transcript().contains(&followed));
    assert_eq!(difference(&view), ["60 > 30"]);
    crate::fixture::run(&fixture, &app, latest(workflow)).await;
    assert_eq!(fixture.env.size_of("web/a.png"), (30, 20));

    app.workflows.restore_version(workflow, 1).await.unwrap();
    assert_eq!(app.conversations.get(id).await.unwrap().definition.unwrap().version, 4);
    assert_eq!(difference(&play(&app, id, set_width(45), false).await), ["60 > 45"]);
}

#[tokio::test]
async fn values_that_are_carried_to_a_newer_version_are_tried_there() {
    let (_fixture, app, id, workflow) = built().await;
    play(&app, id, set_width(45), false).await;
    edit_by_hand(&app, workflow, "a2", "folder", json!("web")).await;
    let view = app.conversations.get(id).await.unwrap();
    assert_eq!(difference(&view), ["60 > 45"]);
    assert_eq!(view.session.stages()[2].trial.as_ref().unwrap().end, TrialEnd::Passed);
}

#[tokio::test]
async fn cards_that_have_fallen_behind_are_not_confirmed_unseen() {
    let (_fixture, app, id, workflow) = built().await;
    play(&app, id, set_width(45), false).await;
    edit_by_hand(&app, workflow, "a2", "folder", json!("web")).await;
    assert_eq!(
        app.conversations.turn(id, CONFIRM, false).await.unwrap_err().code,
        "conversation.outdated"
    );

    assert_eq!(difference(&app.conversations.get(id).await.unwrap()), ["60 > 45"]);
    assert_eq!(play(&app, id, CONFIRM, false).await.definition.unwrap().version, 3);
    assert!(app.workflows.canvas(latest(workflow)).await.unwrap().contains("\"web\""));
}

#[tokio::test]
async fn a_change_that_the_first_release_left_open_stays_open() {
    let (fixture, app, id, _) = built().await;
    play(&app, id, set_width(45), false).await;
    let store = fixture.store().await;
    let mut row = store.conversation(id).await.unwrap();
    row.state.as_object_mut().unwrap().remove("known_version").unwrap();
    for field in ["saved", "history", "proposal"] {
        row.state["session"].as_object_mut().unwrap().remove(field).unwrap();
    }
    store.save_conversation(&row).await.unwrap();

    assert_eq!(difference(&app.conversations.get(id).await.unwrap()), ["60 > 45"]);
    assert_eq!(play(&app, id, CONFIRM, false).await.definition.unwrap().version, 2);
}

#[tokio::test]
async fn an_undone_change_makes_no_version() {
    let (_fixture, app, _, workflow) = built().await;
    app.workflows.rename(workflow, "Mine".into()).await.unwrap();
    let opened = app.conversations.revise(latest(workflow), None).await.unwrap();
    assert_eq!(opened.session.request(), chores::SHRINK, "a new name keeps the history");
    play(&app, opened.id, set_width(45), false).await;
    assert_eq!(play(&app, opened.id, Move::Undo, false).await.definition.unwrap().version, 1);
}

#[tokio::test]
async fn another_folder_gets_another_trial() {
    let (fixture, app, id, _) = built().await;
    let end = |view: ConversationView| view.session.stages()[2].trial.clone().unwrap().end;
    let elsewhere = app.conversations.set_folder(id, fixture.env.home()).await.unwrap();
    assert!(matches!(end(elsewhere), TrialEnd::Failed { .. }));
    assert_eq!(
        end(app.conversations.set_folder(id, fixture.env.folder()).await.unwrap()),
        TrialEnd::Passed
    );
}

#[tokio::test]
async fn conversations_and_workflows_of_one_kind_get_different_names() {
    let (fixture, app, _, first) = built().await;
    for _ in 0..2 {
        let id = fixture.conversation(&app).await;
        play(&app, id, say(chores::SHRINK), true).await;
        play(&app, id, set_width(45), true).await;
    }
    let names = ["Blog photos (2)", "Blog photos (trip → blog)", "Blog photos"];
    let workflows = app.workflows.list().await.unwrap();
    assert_eq!(Vec::from_iter(workflows.into_iter().map(|it| it.name)), names);

    let source = Source::Definition { id: first, version: None };
    let id = app.conversations.revise(source, Some(fixture.env.folder())).await.unwrap().id;
    play(&app, id, say("make the width 30"), false).await;
    let titles =
        Vec::from_iter(app.conversations.list().await.unwrap().into_iter().map(|it| it.title));
    assert_eq!(titles[0], "Blog photos (make the width 30)");
    assert_eq!(titles[1..], names);
}
