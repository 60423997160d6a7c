use std::fs;
use std::sync::Mutex;
use std::time::Duration;

use tenon_local::catalog::{CatalogModel, ModelSource};
use tenon_local::{Library, PullPhase, PullProgress, RECOMMENDED};

use crate::hub::{Fault, Hub};

const SIZE: u64 = 300_000;

fn weights() -> Vec<u8> {
    (0..SIZE).map(|index| (index % 251) as u8).collect()
}

async fn hub(faults: &[Fault]) -> Hub {
    Hub::serve(vec![("tiny.gguf", weights())], faults).await
}

async fn assert_installs(hub: &Hub) {
    assert!(fs::read(hub.pull().await.unwrap()).unwrap() == weights());
    assert!(!hub.staging().exists());
}

#[tokio::test]
async fn pulls_once_with_progress() {
    let hub = hub(&[]).await;
    let error = hub.library.find("tiny").unwrap_err();
    assert_eq!(error.code(), "library.not_downloaded");
    assert!(error.hint().en.contains("tenon models pull tiny") && !hub.library.list()[0].installed);

    let reports = Mutex::new(Vec::new());
    let path = hub.library.pull("tiny", &|report| reports.lock().unwrap().push(report)).await;
    let reports = reports.into_inner().unwrap();
    let report = |phase, done| PullProgress { phase, done, total: SIZE };
    assert_eq!(reports[0], report(PullPhase::Downloading, 0));
    assert!(reports.contains(&report(PullPhase::Downloading, SIZE)));
    assert_eq!(reports.last(), Some(&report(PullPhase::Checking, SIZE)));

    assert_eq!(hub.library.find("Tiny"), Ok(path.unwrap()));
    assert!(hub.library.list()[0].installed);
    assert_installs(&hub).await;
    assert_eq!(hub.offsets(), [0]);
}

#[test]
fn finds_by_name_or_path() {
    let folder = tempfile::tempdir().unwrap();
    let library = Library::new(folder.path());
    let recommended = library.list().into_iter().filter(|model| model.recommended);
    assert_eq!(Vec::from_iter(recommended.map(|model| model.name)), [RECOMMENDED]);

    let unknown = library.find("gpt-9").unwrap_err();
    assert_eq!(unknown.code(), "library.unknown_model");
    assert!(unknown.hint().en.contains("qwen3-4b, smollm2-1.7b, smollm2-135m"));
    let own = folder.path().join("我的.GGUF");
    assert_eq!(library.find(own.to_str().unwrap()).unwrap_err().code(), "library.no_file");
    fs::write(&own, "").unwrap();
    assert_eq!(library.find(own.to_str().unwrap()), Ok(own));
}

#[tokio::test]
async fn resumes_after_a_break_even_if_the_server_ignores_range() {
    let hub = hub(&[Fault::Cut(1000), Fault::Cut(500), Fault::IgnoreRange]).await;
    assert_installs(&hub).await;
    assert_eq!(hub.offsets(), [0, 1000, 1500]);
}

#[tokio::test]
async fn a_dropped_pull_keeps_its_part() {
    let hub = hub(&[Fault::Stall(1000)]).await;
    let arrived = async {
        while !hub.staging().join("tiny.gguf").metadata().is_ok_and(|part| part.len() == 1000) {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::select! {
        outcome = hub.pull() => panic!("the pull ended: {outcome:?}"),
        () = arrived => {}
    }
    assert!(hub.library.find("tiny").is_err());
    assert_installs(&hub).await;
    assert_eq!(hub.offsets(), [0, 1000]);
}

#[tokio::test]
async fn gives_up_on_a_server_that_stalls() {
    let hub = hub(&[Fault::Stall(0)]).await;
    let library = hub.library.clone().with_stall_timeout(Duration::from_millis(200));
    let error = library.pull("tiny", &|_| {}).await.unwrap_err();
    assert!(error.to_string().ends_with("the server stopped answering"), "{error}");
}

#[tokio::test]
async fn a_refusal_says_why_offers_other_models_and_loses_nothing() {
    for (fault, code, reason) in [
        (Fault::Status(401), "library.refused", "401"),
        (Fault::Status(403), "library.refused", "403"),
        (Fault::Status(404), "library.not_found", "404"),
        (Fault::Status(503), "library.network", "503"),
        (Fault::SignInPage, "library.network", "something else"),
        (Fault::OtherFile, "library.network", "something else"),
    ] {
        let hub = hub(&[Fault::Cut(1000), fault]).await;
        let error = hub.pull().await.unwrap_err();
        assert_eq!(error.code(), code);
        assert!(error.to_string().contains(reason), "{error}");
        assert!(error.hint().en.ends_with("another model: smollm3-3b."), "{}", error.hint().en);
        assert_installs(&hub).await;
        assert_eq!(hub.offsets(), [0, 1000, 1000]);
    }
}

#[tokio::test]
async fn a_wrong_file_is_never_installed() {
    let hub = hub(&[Fault::WrongBytes]).await;
    assert_eq!(hub.pull().await.unwrap_err().code(), "library.wrong_hash");
    assert!(hub.library.find("tiny").is_err());
    assert_installs(&hub).await;
    assert_eq!(hub.offsets(), [0, 0]);
}

#[tokio::test]
async fn says_when_there_is_no_connection() {
    // Bound but not listening, so that the port stays this test's and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let mut hub = hub(&[]).await;
    hub.library = hub.library.with_endpoint(format!("http://{}", socket.local_addr().unwrap()));
    let error = hub.pull().await.unwrap_err();
    assert_eq!(error.code(), "library.network");
    assert!(error.to_string().contains("refused"), "{error}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn says_when_the_disk_is_full() {
    let hub = hub(&[]).await;
    fs::create_dir(hub.staging()).unwrap();
    std::os::unix::fs::symlink("/dev/full", hub.staging().join("tiny.gguf")).unwrap();
    let error = hub.pull().await.unwrap_err();
    assert_eq!(error.code(), "library.disk_full");
    assert!(error.hint().en.contains("TENON_MODELS_DIR"));
}

#[tokio::test]
async fn two_pulls_at_once_download_once() {
    let hub = hub(&[]).await;
    let (first, second) = tokio::join!(hub.pull(), hub.pull());
    assert_eq!(first.unwrap(), second.unwrap());
    assert_eq!(hub.offsets(), [0]);
}

#[tokio::test]
async fn takes_the_next_source_only_if_the_server_lacks_the_first() {
    for (status, outcome) in [(403, Ok(())), (404, Ok(())), (503, Err("library.network"))] {
        let hub = hub(&[Fault::Status(status)]).await;
        let sources: &[ModelSource] = vec![hub.tiny.sources[0]; 2].leak();
        let library = hub.library.clone().with_catalog(vec![CatalogModel { sources, ..hub.tiny }]);
        assert_eq!(library.pull("tiny", &|_| {}).await.map(drop).map_err(|it| it.code()), outcome);
    }
}

#[tokio::test]
async fn the_embedder_comes_with_the_first_model_and_goes_with_the_last() {
    let hub = hub(&[]).await;
    let embedder = Some(&*Box::leak(Box::new(CatalogModel { name: "meaning", ..hub.tiny })));
    let catalog = ["one", "two"].map(|name| CatalogModel { name, embedder, ..hub.tiny });
    let library = hub.library.clone().with_catalog(catalog.into());
    assert_eq!(library.list()[0].download_bytes, 2 * SIZE);
    for name in ["one", "two"] {
        library.pull(name, &|_| {}).await.unwrap();
    }
    assert_eq!(hub.offsets().len(), 3);
    for (name, stays) in [("one", true), ("two", false)] {
        library.remove(name).unwrap();
        assert_eq!(hub.folder.path().join("meaning.gguf").exists(), stays);
    }
}
