use tenon_scripted::{Answer, Scripted};
use tenon_tests::{TestEnv, chores};

/// Its hub refuses every download.
async fn env() -> (TestEnv, Scripted) {
    let hub = Scripted::start(vec![Answer::status(403, ""); 10]).await;
    let mut env = TestEnv::default();
    env.set("HF_ENDPOINT", hub.base_url());
    (env, hub)
}

#[tokio::test]
async fn choosing_an_api_explains_the_variables_and_keeps_the_request() {
    let (mut env, hub) = env().await;
    let left = env.typing(&["build", chores::SHRINK, "--json"], &["9", "2"]).await.exits(1);
    let left = left.says(&["On this computer", "Use an API", "TENON_BASE_URL=", "TENON_API_KEY="]);
    assert!(hub.received().is_empty());

    let server = Scripted::start(chores::shrink()).await;
    env.set("TENON_BASE_URL", server.base_url());
    env.set("TENON_MODEL", "scripted");
    env.tenon(&["build", "--resume", &left.text("/conversation_id"), "--yes"]).await.exits(0);
}

#[tokio::test]
async fn nothing_is_downloaded_without_consent() {
    let (mut env, hub) = env().await;
    env.typing(&["build", chores::SHRINK], &["1"]).await.exits(1).says(&["GB to download"]);
    env.set("TENON_MODEL", "smollm2-1.7b");
    for lines in [&["n"][..], &[]] {
        let ran = env.typing(&["build", chores::SHRINK], lines).await.exits(1);
        ran.says(&["Download it (3.90 GB)?", "tenon models pull smollm2-1.7b"]);
    }
    assert!(hub.received().is_empty());
}

#[tokio::test]
async fn a_refused_download_says_why_and_offers_the_others() {
    let (env, hub) = env().await;
    let ran = env.typing(&["build", chores::SHRINK], &["", "2", "3"]).await.exits(1);
    ran.says(&["2. qwen3-4b", "unmeasured", "status 403", "2. smollm2-1.7b", "3. smollm2-135m"]);
    let paths: Vec<_> = hub.received().into_iter().map(|request| request.path).collect();
    assert!(matches!(&paths[..], [a, b] if a.contains("Qwen3") && b.contains("135M")), "{paths:?}");
}

#[tokio::test]
async fn yes_consents_to_the_one_model_only() {
    let (env, hub) = env().await;
    let ran = env.tenon(&["build", chores::SHRINK, "--yes", "--json"]).await.exits(1);
    assert_eq!(ran.text("/error/code"), "library.refused");
    assert!(ran.text("/error/hint").contains("smollm2-1.7b"));
    let paths: Vec<_> = hub.received().into_iter().map(|request| request.path).collect();
    assert!(paths.len() == 2 && paths.iter().all(|path| path.contains("SmolLM3")), "{paths:?}");
}

#[tokio::test]
async fn an_installed_model_is_used_through_the_binarys_own_worker() {
    let (env, _hub) = env().await;
    std::fs::create_dir(env.models()).unwrap();
    std::fs::write(env.models().join("smollm2-1.7b.gguf"), "no model").unwrap();
    let listed = env.tenon(&["models", "list", "--json"]).await.exits(0).json();
    assert_eq!((&listed[0]["installed"], &listed[2]["installed"]), (&false.into(), &true.into()));
    let ran = env.tenon(&["build", chores::SHRINK, "--yes", "--json"]).await.exits(1);
    assert_eq!(ran.text("/error/code"), "model.unusable");
    env.tenon(&["models", "pull", "gpt-9"]).await.exits(1).says(&["unknown_model", "qwen3-4b"]);
}
