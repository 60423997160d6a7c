use std::path::Path;

use serde_json::json;
use tenon_store::{RunId, RunSource, RunStatus, Store, StoreError};

use crate::{AWKWARD, Home, UNKNOWN_ID};

async fn start(store: &Store, source: RunSource<'_>) -> Result<RunId, StoreError> {
    let id = RunId::generate();
    store
        .start_run(id, source, AWKWARD, Path::new("相册"), &json!({"width": 600}), None)
        .await
        .map(|summary| summary.id)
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

#[tokio::test]
async fn pruning_deletes_only_old_runs_that_have_ended() {
    let home = Home::new();
    let store = home.open().await;
    let canvas = RunSource::Canvas("{}");
    let (old, running) =
        (start(&store, canvas).await.unwrap(), start(&store, canvas).await.unwrap());
    home.execute("UPDATE runs SET started_at = '2020-01-01T00:00:00.000000Z'").await.unwrap();
    let new = start(&store, canvas).await.unwrap();
    for id in [old, new] {
        store.finish_run(id, RunStatus::Succeeded, None).await.unwrap();
    }
    store.prune_runs("2020-01-02T00:00:00Z".parse().unwrap()).await.unwrap();
    let left = store.find_runs("", None, 9).await.unwrap();
    assert_eq!(left.iter().map(|run| run.id).collect::<Vec<_>>(), [new, running]);
}

#[cfg(unix)]
#[tokio::test]
async fn only_its_owner_can_read_the_database() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    for _ in ["new", "from an earlier release"] {
        let store = home.open().await;
        start(&store, RunSource::Canvas("{}")).await.unwrap();
        let files = home.folder.path().read_dir().unwrap().map(Result::unwrap);
        let modes: Vec<_> =
            files.map(|it| it.metadata().unwrap().permissions().mode() & 0o777).collect();
        assert_eq!(modes, [0o600; 3]);
        store.close().await;
        std::fs::set_permissions(home.file(), PermissionsExt::from_mode(0o644)).unwrap();
    }
}
