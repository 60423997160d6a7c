use std::fs;

use serde_json::json;
use tenon_app::{ModelChoice, Settings};
use tenon_builder::Move;
use tenon_scripted::{Answer, Scripted};
use tenon_tests::{DeadEndpoint, chores};

use crate::fixture::{Fixture, build, choose, ending, endpoint, play, say};

#[tokio::test]
async fn the_status_says_what_is_missing() {
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    let problem = async || app.status().await.unwrap().model.problem.map(|problem| problem.code);
    assert_eq!(problem().await.unwrap(), "model.not_chosen");

    fs::create_dir(fixture.env.models()).unwrap();
    for name in ["smollm2-135m", "smollm2-1.7b"] {
        fs::write(fixture.env.models().join(format!("{name}.gguf")), "").unwrap();
        let model = app.status().await.unwrap().model;
        assert_eq!((model.ready, model.name.as_deref()), (true, Some(name)));
    }
    choose(&app, Some(ModelChoice::Embedded { name: "qwen3-4b".into() })).await;
    assert_eq!(problem().await.unwrap(), "library.not_downloaded");
}

#[tokio::test]
async fn damaged_settings_can_be_replaced_and_newer_ones_cant() {
    let (fixture, app, _) = Fixture::ready([]).await;
    let set = |key: &str, value| fixture.memory.settings.lock().unwrap().insert(key.into(), value);
    set("model", json!(7));
    assert_eq!(app.status().await.unwrap().model.problem.unwrap().code, "settings.damaged");
    choose(&app, None).await;
    assert_eq!(app.settings.get().await.unwrap(), Settings::default());
    assert_eq!(set("version", json!(2)), Some(json!(1)));
    assert_eq!(app.set_settings(Settings::default()).await.unwrap_err().code, "settings.newer");
}

#[tokio::test]
async fn an_agent_can_have_a_model_of_its_own() {
    let [requirement, skeleton, selection] = chores::shrink();
    let (fixture, app, id) = Fixture::ready([requirement, selection]).await;
    let own = Scripted::start([skeleton]).await;
    let mut settings = app.settings.get().await.unwrap();
    settings
        .agent_models
        .insert("skeleton".into(), ModelChoice::Endpoint(endpoint(&own.base_url())));
    app.set_settings(settings).await.unwrap();
    build(&app, id, chores::SHRINK).await;
    assert_eq!((fixture.server.requests().len(), own.requests().len()), (2, 1));
}

#[tokio::test]
async fn the_conversation_survives_a_dead_endpoint() {
    let (fixture, app, id) = Fixture::ready(chores::crop()).await;
    let dead = DeadEndpoint::default();
    choose(&app, Some(ModelChoice::Endpoint(endpoint(&dead.base_url())))).await;
    assert_eq!(
        ending(&app.conversations.turn(id, say(chores::CROP), true).await.unwrap()),
        "model.unreachable"
    );
    choose(&app, Some(ModelChoice::Endpoint(endpoint(&fixture.server.base_url())))).await;
    assert!(play(&app, id, Move::Resume, true).await.definition.is_some());
}

#[tokio::test]
async fn a_download_can_be_cancelled() {
    let mut fixture =
        Fixture::new([Answer::chunks("application/octet-stream", ["GGUF"]).then_stall()]).await;
    fixture.env.set("HF_ENDPOINT", fixture.server.base_url());
    let (app, name) = (fixture.open().await, || "smollm3-3b".to_owned());
    let (pulled, ()) = tokio::join!(app.models.pull(name()), async {
        fixture.server.wait_for_requests(1).await;
        assert_eq!(app.models.pull(name()).await.unwrap_err().code, "library.busy");
        assert_eq!(app.models.remove(name()).await.unwrap_err().code, "library.not_removed");
        app.models.cancel_pull(name()).await.unwrap();
    });
    assert_eq!(pulled.unwrap_err().code, "library.cancelled");
    assert!(!app.models.list().await.unwrap()[0].installed);
}

#[tokio::test]
async fn removing_a_model_frees_its_disk_and_no_other_s() {
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    for (file, bytes) in [
        ("qwen3-4b.gguf", 5),
        ("smollm2-1.7b.download/config.json", 3),
        ("smollm2-135m.gguf", 2),
        ("prompt-cache/a.prefix", 7),
    ] {
        let path = fixture.env.models().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, vec![0; bytes]).unwrap();
    }
    let used = async || {
        let models = app.models.list().await.unwrap().into_iter().map(|model| model.used_bytes);
        (Vec::from_iter(models), app.models.folder().await.unwrap().cache_bytes)
    };
    assert_eq!(used().await, (vec![0, 5, 3, 2], 7));
    for name in ["qwen3-4b", "smollm2-1.7b", "qwen3-4b"] {
        app.models.remove(name.into()).await.unwrap();
    }
    assert_eq!(used().await, (vec![0, 0, 0, 2], 0));

    let own = fixture.env.folder().join("own.gguf");
    fs::write(&own, "").unwrap();
    let refusal = app.models.remove(own.display().to_string()).await.unwrap_err();
    assert_eq!((refusal.code.as_str(), own.exists()), ("library.unknown_model", true));
}

#[cfg(unix)]
#[tokio::test]
async fn one_worker_serves_every_turn_and_the_app_outlives_it() {
    let (fixture, app, id) = Fixture::ready(chores::crop()).await;
    let gguf = fixture.env.folder().join("model.gguf");
    fs::write(&gguf, "").unwrap();
    choose(&app, Some(ModelChoice::Embedded { name: gguf.display().to_string() })).await;
    let (first, pid) = tokio::join!(app.conversations.turn(id, say(chores::CROP), true), async {
        while fs::read(&gguf).unwrap().is_empty() {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
        app.conversations.cancel_turn(id).await.unwrap();
        fixture.env.read("model.gguf")
    });
    assert_eq!(ending(&first.unwrap()), "cancelled");

    fixture.events.lock().unwrap().clear();
    let (second, ()) = tokio::join!(app.conversations.turn(id, Move::Resume, true), async {
        while !format!("{:?}", fixture.events).contains("kind: Model") {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
        let kill =
            std::process::Command::new("sh").args(["-c", &format!("kill -9 {pid}")]).status();
        assert!(kill.unwrap().success());
    });
    assert_eq!(ending(&second.unwrap()), "model.worker_died");
    assert_eq!(fixture.env.read("model.gguf"), pid);

    choose(&app, Some(ModelChoice::Endpoint(endpoint(&fixture.server.base_url())))).await;
    assert!(play(&app, id, Move::Resume, true).await.definition.is_some());
}

#[tokio::test]
async fn an_invalid_address_is_not_saved_over_a_working_one() {
    let (_fixture, app, _) = Fixture::ready([]).await;
    let working = app.settings.get().await.unwrap();
    let model = Some(ModelChoice::Endpoint(endpoint("localhost:8080")));
    let error = app.set_settings(Settings { model, ..working.clone() }).await.unwrap_err();
    assert_eq!(
        (error.code.as_str(), app.settings.get().await.unwrap()),
        ("model.misconfigured", working)
    );
}

#[tokio::test]
async fn a_server_on_this_computer_is_found_without_being_sent_a_key() {
    let list = json!({ "data": [{ "id": "oak" }] });
    let mut fixture = Fixture::new([Answer::status(200, list.to_string())]).await;
    let (dead, live) = (DeadEndpoint::default(), fixture.server.base_url());
    fixture.env.set("TENON_LOCAL_SERVERS", format!("{}, {live}", dead.base_url()));
    fixture.env.set("TENON_API_KEY", tenon_tests::API_KEY);
    let found = fixture.open().await.endpoints.local_servers().await.unwrap();
    assert_eq!(
        json!(found),
        json!([{ "provider": "custom", "base_url": live, "models": ["oak"] }])
    );
    assert!(!fixture.server.received()[0].headers.contains_key("authorization"));
}

#[tokio::test]
async fn an_endpoint_may_see_samples_only_with_consent() {
    let (fixture, app, _) = Fixture::ready([]).await;
    let own = endpoint(&fixture.server.base_url());
    let may_see = async |choice| {
        let model = app.models.open(Some(&ModelChoice::Endpoint(choice))).await.unwrap();
        model.profile().may_see_samples
    };
    assert!(!may_see(own.clone()).await);
    app.endpoints.set_sample_consent(own.service(), true).await.unwrap();
    assert!(may_see(own.clone()).await);
    assert!(!may_see(endpoint(&format!("{}/other", own.base_url))).await);
    app.endpoints.set_sample_consent(own.service(), false).await.unwrap();
    assert!(!may_see(own).await);
}
