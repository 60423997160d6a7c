use serde_json::{Value as Json, json};
use tenon_scripted::{Answer, Scripted};
use tenon_tests::{DeadEndpoint, TestEnv};
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};

async fn samples(env: &TestEnv, choice: &[&str]) -> Json {
    let ran = env.tenon(&[&["models", "samples", "--json"], choice].concat()).await;
    ran.exits(0).says(&["a few rows or lines"]).json()["allowed"].clone()
}

#[tokio::test]
async fn consent_to_samples_is_for_one_endpoint_and_can_be_taken_back() {
    let (one, other) = (DeadEndpoint::default(), DeadEndpoint::default());
    let mut env = TestEnv::with_endpoint(&one.base_url());
    assert_eq!(samples(&env, &[]).await, Json::Null);
    assert_eq!(samples(&env, &["allow"]).await, true);
    env.set("TENON_BASE_URL", other.base_url());
    assert_eq!(samples(&env, &[]).await, Json::Null);
    env.set("TENON_BASE_URL", one.base_url() + "/chat/completions");
    assert_eq!(samples(&env, &[]).await, true);
    assert_eq!(samples(&env, &["deny"]).await, false);

    env.set("TENON_SAMPLES", "allow");
    assert_eq!(samples(&env, &[]).await, true);
    env.set("TENON_SAMPLES", "maybe");
    env.tenon(&["models", "samples"]).await.exits(1).says(&["allow or deny"]);
    TestEnv::default().tenon(&["models", "samples"]).await.exits(1).says(&["model.no_endpoint"]);
}

#[tokio::test]
async fn the_models_on_offer_are_listed_before_one_is_named() {
    let list = json!({ "data": [{ "id": "oak" }, { "id": "elm" }] });
    let server = Scripted::start([Answer::status(200, list.to_string())]).await;
    let mut env = TestEnv::default();
    env.set("TENON_BASE_URL", server.base_url());
    assert_eq!(env.tenon(&["models", "offered"]).await.exits(0).stdout, "elm\noak\n");
}

#[tokio::test]
async fn an_endpoint_is_reached_through_a_socks_proxy() {
    const HOST: &str = "model.invalid";
    let server = Scripted::start([Answer::text("ready")]).await;
    let proxy = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut env = TestEnv::with_endpoint(&format!("http://{HOST}/v1"));
    env.set("ALL_PROXY", format!("socks5h://{}", proxy.local_addr().unwrap()));

    let address = server.base_url().replace("http://", "").replace("/v1", "");
    tokio::spawn(async move {
        let (mut client, _) = proxy.accept().await.unwrap();
        let (mut greeting, mut connect) = ([0; 3], [0; 7 + HOST.len()]);
        client.read_exact(&mut greeting).await.unwrap();
        assert_eq!(greeting, [5, 1, 0]);
        client.write_all(&[5, 0]).await.unwrap();
        client.read_exact(&mut connect).await.unwrap();
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await.unwrap();
        copy_bidirectional(&mut client, &mut TcpStream::connect(address).await.unwrap()).await
    });
    env.tenon(&["models", "test"]).await.exits(0);
    assert_eq!(server.received()[0].headers["host"], HOST);
}
