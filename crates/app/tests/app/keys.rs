use serde_json::json;
use tenon_app::{ApiKey, KeySource, Service};
use tenon_builder::Move;
use tenon_llm::Provider;
use tenon_scripted::{Answer, Scripted};
use tenon_tests::{API_KEY, chores};

use crate::fixture::{Fixture, ending, endpoint, play, say};

fn custom(base_url: &str) -> Service {
    Service { provider: Provider::Custom, base_url: base_url.to_owned() }
}

fn key(text: &str) -> ApiKey {
    text.to_owned().into()
}

#[tokio::test]
async fn a_wrong_key_can_be_replaced_and_is_kept_nowhere() {
    let script = [chores::wrong_key(API_KEY)].into_iter().chain(chores::crop());
    let (fixture, app, id) = Fixture::ready(script).await;
    let service = custom(&fixture.server.base_url());
    app.secrets.set_api_key(service.clone(), key(&format!(" {API_KEY}\n"))).await.unwrap();
    let failed = app.conversations.turn(id, say(chores::CROP), true).await.unwrap();
    assert_eq!(ending(&failed), "model.unauthorized");

    app.secrets.set_api_key(service, key("sk-right")).await.unwrap();
    play(&app, id, Move::Resume, true).await;
    let sent = fixture.server.received();
    assert_eq!(sent[0].headers["authorization"], format!("Bearer {API_KEY}"));
    assert_eq!(sent[1].headers["authorization"], "Bearer sk-right");

    let (status, Fixture { events, memory, env, .. }) = (app.status().await, &fixture);
    let shown =
        format!("{failed:?} {status:?} {events:?} {:?} {:?}", memory.settings, key(API_KEY));
    assert!(shown.contains("Incorrect API key") && !shown.contains(API_KEY));
    assert!(env.home_holds("Incorrect API key") && !env.home_holds(API_KEY));
}

#[tokio::test]
async fn a_key_goes_only_to_the_address_that_it_was_given_for() {
    let (fixture, app, _) = Fixture::ready([Answer::text("ready"), Answer::text("ready")]).await;
    let (own, other) = (fixture.server.base_url(), Scripted::start([Answer::text("ready")]).await);
    app.secrets.set_api_key(custom(&format!("{own}/")), key(API_KEY)).await.unwrap();
    app.endpoints.test(endpoint(&own), None).await.unwrap();
    app.endpoints.test(endpoint(&own), Some(key("sk-typed"))).await.unwrap();
    app.endpoints.test(endpoint(&other.base_url()), None).await.unwrap();
    assert!(fixture.server.received()[0].headers["authorization"].ends_with(API_KEY));
    assert!(fixture.server.received()[1].headers["authorization"].ends_with("sk-typed"));
    assert!(!other.received()[0].headers.contains_key("authorization"));

    assert_eq!(app.secrets.api_key_source(custom(&own)).await.unwrap(), Some(KeySource::Keychain));
    app.secrets.clear_api_key(custom(&own)).await.unwrap();
    assert_eq!(app.secrets.api_key_source(custom(&own)).await.unwrap(), None);
    let empty = json!({ "service": { "provider": "custom", "base_url": own }, "key": " " });
    assert_eq!(app.dispatch("set_api_key", empty).await.unwrap_err().code, "key.empty");
}

#[tokio::test]
async fn the_environment_comes_first_for_the_service_that_it_names() {
    let mut fixture = Fixture::new([]).await;
    let own = fixture.server.base_url();
    fixture.env.set("TENON_BASE_URL", &own);
    fixture.env.set("TENON_API_KEY", API_KEY);
    fixture.env.set("DEEPSEEK_API_KEY", API_KEY);
    let app = fixture.open().await;
    app.secrets.set_api_key(custom(&own), key("sk-saved")).await.unwrap();
    let cases = [
        (Provider::Custom, own.as_str(), Some(KeySource::Environment)),
        (Provider::DeepSeek, "", Some(KeySource::Environment)),
        (Provider::DeepSeek, &format!("{own}/other"), None),
        (Provider::OpenAi, "", None),
    ];
    for (provider, base_url, source) in cases {
        let service = Service { provider, base_url: base_url.to_owned() };
        assert_eq!(
            app.secrets.api_key_source(service).await.unwrap(),
            source,
            "{provider:?} {base_url}"
        );
    }
}
