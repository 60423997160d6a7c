use serde_json::{Value as Json, json};
use tenon_app::{App, Dependents, RunInputs, Source};
use tenon_builder::DifferenceKind;
use tenon_engine::UndoState;
use tenon_store::{DefinitionId, RunUndone};
use tenon_workflow::Canvas;

use crate::fixture::{Fixture, latest, register_plan, run, step};

fn note(text: &str) -> Json {
    let write = step("a", "file.write", json!({ "text": text, "path": "note.txt" }));
    json!({ "name": "Note", "trigger": { "kind": "schedule", "cron": "0 8 * * *" }, "steps": [write] })
}

async fn with_note() -> (Fixture, App, DefinitionId) {
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    let id = register_plan(&fixture, &app, None, note("one")).await;
    (fixture, app, id)
}

async fn arm(fixture: &Fixture, app: &App, id: DefinitionId) {
    let review = app.triggers.review(id, None, fixture.env.folder(), RunInputs::new()).await;
    app.grants.grant(review.unwrap().fingerprint).await.unwrap();
    app.triggers.arm(id, None, fixture.env.folder(), RunInputs::new(), None).await.unwrap();
}

async fn names(app: &App) -> Vec<String> {
    app.workflows.list().await.unwrap().into_iter().map(|it| it.name).collect()
}

#[tokio::test]
async fn a_new_name_holds_everywhere_and_costs_no_version_or_grant() {
    let (fixture, app, id) = with_note().await;
    let earlier = run(&fixture, &app, latest(id)).await.summary;
    app.workflows.rename(id, " 每日\n 便条 ".into()).await.unwrap();

    let renamed = app.workflows.get(id, None).await.unwrap();
    assert_eq!((renamed.name.as_str(), renamed.version), ("每日 便条", 1));
    assert!(app.workflows.canvas(latest(id)).await.unwrap().contains("每日 便条"));
    let later =
        app.runs.run(latest(id), fixture.env.folder(), RunInputs::new()).await.unwrap().summary;
    assert_eq!(later.name, "每日 便条");
    assert_eq!(app.history.find("便条".into(), None).await.unwrap(), [later, earlier.clone()]);
    assert_eq!(app.history.find("NOTE".into(), Some(id)).await.unwrap(), [earlier]);
    assert_eq!(app.history.find("%".into(), None).await.unwrap(), []);

    // The conversation that made it still knows it by its first name.
    register_plan(&fixture, &app, Some(id), note("two")).await;
    for bad in [" \t".to_owned(), "长".repeat(201)] {
        assert_eq!(app.workflows.rename(id, bad).await.unwrap_err().code, "workflow.bad_name");
    }
    assert_eq!(names(&app).await, ["每日 便条"]);
}

#[tokio::test]
async fn a_duplicate_has_the_latest_steps_and_no_arming_or_runs() {
    let (fixture, app, id) = with_note().await;
    register_plan(&fixture, &app, Some(id), note("two")).await;
    arm(&fixture, &app, id).await;
    run(&fixture, &app, latest(id)).await;
    let copy = app.workflows.duplicate(id, "Copy".into()).await.unwrap();

    assert_eq!((copy.version, names(&app).await), (1, vec!["Copy".into(), "Note".into()]));
    assert_eq!(copy.diagram, app.workflows.get(id, None).await.unwrap().diagram);
    assert!(app.triggers.get(copy.id).await.unwrap().unwrap().armed.is_none());
    assert_eq!(app.history.find(String::new(), Some(copy.id)).await.unwrap(), []);
}

#[tokio::test]
async fn a_deleted_workflow_is_disarmed_stops_its_callers_keeps_its_runs_and_comes_back() {
    let (fixture, app, id) = with_note().await;
    let call = step("a", "workflow.call", json!({ "workflow": id }));
    let caller =
        register_plan(&fixture, &app, None, json!({ "name": "Boss", "steps": [call] })).await;
    arm(&fixture, &app, id).await;
    let ran = run(&fixture, &app, latest(id)).await.summary.id;
    let expected = Dependents { workflows: vec!["Boss".into()], teams: vec![], is_armed: true };
    assert_eq!(app.dependents(id).await.unwrap(), expected);
    assert_eq!(app.dependents(caller).await.unwrap().workflows, [""; 0]);

    app.workflows.delete(id).await.unwrap();
    assert_eq!(names(&app).await, ["Boss"]);
    assert_eq!(app.workflows.deleted().await.unwrap()[0].id, id);
    assert!(!app.triggers.any_armed().await.unwrap());
    for source in [latest(id), latest(caller)] {
        let error = app.runs.run(source, fixture.env.folder(), RunInputs::new()).await.unwrap_err();
        assert_eq!(
            (error.code.as_str(), error.message.contains("Note")),
            ("workflow.deleted", true)
        );
    }
    assert_eq!(app.history.workflow(ran).await.unwrap().name, "Note");
    app.history.undo(ran).await.unwrap();
    assert!(!fixture.env.folder().join("note.txt").exists());

    app.workflows.bring_back(id).await.unwrap();
    assert_eq!(app.workflows.deleted().await.unwrap(), []);
    assert!(!app.triggers.any_armed().await.unwrap());
    run(&fixture, &app, latest(caller)).await;
    assert_eq!(fixture.env.read("note.txt"), "one");
}

#[tokio::test]
async fn a_restored_version_is_the_next_one_and_its_differences_are_real() {
    let (fixture, app, id) = with_note().await;
    register_plan(&fixture, &app, Some(id), note("two")).await;
    let changes = app.workflows.version_changes(id, 1, 2).await.unwrap();
    let [difference] = &changes.differences[..] else { panic!("{changes:?}") };
    let values = [&difference.settings[0].before, &difference.settings[0].after];
    assert_eq!(difference.kind, DifferenceKind::Changed);
    assert_eq!(values.map(|it| it.clone().unwrap().en), ["one", "two"]);

    assert_eq!(app.workflows.restore_version(id, 1).await.unwrap().version, 3);
    let versions: Vec<_> =
        app.workflows.versions(id).await.unwrap().iter().map(|it| it.version).collect();
    assert_eq!(versions, [3, 2, 1]);
    assert!(app.workflows.version_changes(id, 1, 3).await.unwrap().is_same && !changes.is_same);
    for (version, text) in [(None, "one"), (Some(2), "two")] {
        run(&fixture, &app, Source::Definition { id, version }).await;
        assert_eq!(fixture.env.read("note.txt"), text);
    }
    assert_eq!(
        app.workflows.restore_version(id, 9).await.unwrap_err().code,
        "store.no_such_version"
    );
}

#[tokio::test]
async fn a_step_that_was_switched_off_is_a_difference() {
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    let steps = ["a", "b"].map(|id| step(id, "system.wait", json!({ "seconds": 1 })));
    let id = register_plan(
        &fixture,
        &app,
        None,
        json!({ "name": "Idle", "steps": steps, "outputs": {} }),
    )
    .await;
    let (text, nodes) = (app.workflows.canvas(latest(id)).await.unwrap(), tenon_nodes::registry());
    let mut canvas = Canvas::read(text.as_bytes(), &nodes).unwrap();
    canvas.workflow.steps[0].disabled = true;
    fixture.store().await.register(Some(id), "Idle", &canvas.write(&nodes)).await.unwrap();

    let differences = app.workflows.version_changes(id, 1, 2).await.unwrap().differences;
    let [difference] = &differences[..] else { panic!("{differences:?}") };
    assert_eq!(difference.step, "a");
    assert_eq!(difference.settings[0].after.clone().unwrap().en, "switched off");
}

#[tokio::test]
async fn an_undone_run_is_listed_as_such_even_once_its_journal_is_cleared() {
    let (fixture, app, id) = with_note().await;
    let ran = run(&fixture, &app, latest(id)).await.summary;
    let listed = async || app.history.list().await.unwrap().pop().unwrap().undone;
    assert_eq!(listed().await, None);
    app.history.undo(ran.id).await.unwrap();
    std::fs::remove_dir_all(fixture.env.home().join("journal")).unwrap();
    assert_eq!(listed().await, Some(RunUndone::Wholly));
    assert_eq!(app.history.get(ran.id).await.unwrap().undo, UndoState::Done);

    let edited = run(&fixture, &app, latest(id)).await.summary.id;
    fixture.env.write("note.txt", "edited since");
    app.history.undo(edited).await.unwrap();
    assert_eq!(app.history.list().await.unwrap()[0].undone, Some(RunUndone::Partly));
}

#[tokio::test]
async fn a_workflow_that_is_added_or_brought_back_repeats_no_name() {
    let (fixture, app, id) = with_note().await;
    let (folder, bundle) = (fixture.env.folder(), fixture.env.folder().join("note.zip"));
    app.workflows
        .export_bundle(latest(id), folder.clone(), Vec::new(), bundle.clone())
        .await
        .unwrap();
    fixture.env.write("note.json", app.workflows.canvas(latest(id)).await.unwrap());
    let imported = app.workflows.import(bundle).await.unwrap();
    assert_eq!(imported.name, "Note (2)");
    assert_eq!(app.workflows.import(folder.join("note.json")).await.unwrap().name, "Note (3)");
    assert_eq!(
        app.workflows.register_plan(note("two"), Some(imported.id)).await.unwrap().name,
        "Note (2)"
    );

    app.workflows.delete(id).await.unwrap();
    assert_eq!(app.workflows.register_plan(note("three"), None).await.unwrap().name, "Note");
    app.workflows.bring_back(id).await.unwrap();
    assert_eq!(app.workflows.get(id, None).await.unwrap().name, "Note (4)");
}
