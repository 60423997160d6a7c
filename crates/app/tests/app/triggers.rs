use serde_json::json;
use tenon_app::{App, Event, RunInputs};
use tenon_store::{DefinitionId, RunStatus};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::fixture::{Fixture, register_plan};

/// Each second it reads `file`, which doesn't exist.
async fn register(
    fixture: &Fixture,
    app: &App,
    id: Option<DefinitionId>,
    file: &str,
) -> DefinitionId {
    let step = json!({ "id": "a", "kind": "node", "node": "file.copy", "arguments": { "file": file, "folder": "out" } });
    let trigger = json!({ "kind": "schedule", "cron": "* * * * * *" });
    let plan = json!({ "name": "Chore", "trigger": trigger, "steps": [step] });
    register_plan(fixture, app, id, plan).await
}

#[tokio::test]
async fn the_version_that_was_granted_and_armed_runs_and_its_failure_is_told() {
    let fixture = Fixture::new([]).await;
    let (sender, mut events) = mpsc::unbounded_channel();
    let listener = std::sync::Arc::new(move |event| drop(sender.send(event)));
    let app = App::open(tenon_app::Host { listener, ..fixture.host() }).await.unwrap();
    let id = register(&fixture, &app, None, "first.txt").await;
    let arm = || app.triggers.arm(id, None, fixture.env.folder(), RunInputs::new(), None);
    assert_eq!(arm().await.err().unwrap().code, "grant.needed");
    assert!(!app.triggers.any_armed().await.unwrap());

    let review = app.triggers.review(id, None, fixture.env.folder(), RunInputs::new()).await;
    app.grants.grant(review.unwrap().fingerprint).await.unwrap();
    arm().await.unwrap();
    register(&fixture, &app, Some(id), "second.txt").await;

    let stop = CancellationToken::new();
    let first_failure = async {
        let _stop = stop.clone().drop_guard();
        loop {
            if let Event::Triggered { error, .. } = events.recv().await.unwrap() {
                return error.unwrap();
            }
        }
    };
    let (served, error) = tokio::join!(app.triggers.serve(&stop), first_failure);
    served.unwrap();
    assert!(error.message.contains("first.txt"), "{error}");

    let view = app.triggers.get(id).await.unwrap().unwrap();
    assert_eq!((view.version, view.latest_version), (1, 2));
    let armed = view.armed.unwrap();
    assert_eq!(armed.problem.unwrap().code, "file.not_found");
    assert_eq!(armed.last_run.unwrap().status, Some(RunStatus::Failed));
    assert_eq!(arm().await.err().unwrap().code, "grant.needed");
}
