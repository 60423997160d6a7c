use std::path::Path;

use serde_json::json;
use tenon_store::{RunId, RunSource, RunStatus, Store, StoreError};

use crate::{AWKWARD, Home, UNKNOWN_ID};

async fn start(store: &Store, source: RunSource<'_>) -> Result<RunId, StoreError> {
    let id = RunId::generate();
    store
        .start_run(id, source, AWKWARD, Path::new("相册"), &json!({"width": 600}))
        .await
        .map(|()| id)
}

#[tokio::test]
async fn a_run_keeps_the_version_that_it_ran() {
    let home = Home::new();
    let store = home.open().await;
    let definition = store.register(None, "crop", "old").await.unwrap().id;
    let id = start(&store, RunSource::Definition(definition, 1)).await.unwrap();
    store.register(Some(definition), "crop", "new").await.unwrap();

    let run = store.run(id).await.unwrap();
    assert_eq!((run.summary.definition_id, run.summary.version), (Some(definition), Some(1)));
    assert_eq!((run.canvas.as_str(), run.inputs), ("old", json!({"width": 600})));
    assert_eq!((run.summary.status, run.summary.finished_at, run.report), (None, None, None));
}

#[tokio::test]
async fn a_run_finishes_once_and_survives_reopening() {
    let home = Home::new();
    let store = home.open().await;
    let id = start(&store, RunSource::Canvas(AWKWARD)).await.unwrap();
    store.finish_run(id, RunStatus::Failed, Some(&json!([AWKWARD]))).await.unwrap();
    let again = store.finish_run(id, RunStatus::Succeeded, Some(&json!({}))).await.unwrap_err();
    assert_eq!(again.code(), "store.already_finished");
    store.close().await;

    let run = home.open().await.run(id).await.unwrap();
    assert_eq!((run.summary.status, run.report), (Some(RunStatus::Failed), Some(json!([AWKWARD]))));
    assert_eq!((run.canvas.as_str(), run.summary.name.as_str()), (AWKWARD, AWKWARD));
    assert_eq!(run.summary.folder, Path::new("相册"));
    assert!(run.summary.finished_at.unwrap() >= run.summary.started_at);
}

#[tokio::test]
async fn the_list_starts_with_the_newest() {
    let home = Home::new();
    let store = home.open().await;
    for status in [RunStatus::Failed, RunStatus::Succeeded, RunStatus::Cancelled] {
        let id = start(&store, RunSource::Canvas("{}")).await.unwrap();
        store.finish_run(id, status, Some(&json!({}))).await.unwrap();
    }
    let statuses: Vec<_> =
        store.find_runs("", None, 2).await.unwrap().iter().map(|run| run.status).collect();
    assert_eq!(statuses, [Some(RunStatus::Cancelled), Some(RunStatus::Succeeded)]);
}

#[tokio::test]
async fn what_does_not_exist_can_be_neither_run_nor_finished() {
    let home = Home::new();
    let store = home.open().await;
    let definition = store.register(None, "crop", "{}").await.unwrap().id;
    let error = start(&store, RunSource::Definition(definition, 2)).await.unwrap_err();
    assert_eq!(error.code(), "store.no_such_version");
    let id = UNKNOWN_ID.parse().unwrap();
    assert_eq!(store.run(id).await.unwrap_err().code(), "store.not_found");
    let error = store.finish_run(id, RunStatus::Failed, Some(&json!({}))).await.unwrap_err();
    assert_eq!(error.code(), "store.not_found");
    assert_eq!(store.find_runs("", None, 10).await.unwrap(), []);
}
