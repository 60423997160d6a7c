use serde_json::{Value as Json, json};
use tenon_scripted::Answer;
use tenon_tests::{API_KEY, Ran, TestEnv};
use tenon_workflow::{Canvas, enrich};

use crate::env;

async fn run(env: &TestEnv, node: &str, arguments: Json) -> Ran {
    let step = json!({ "kind": "node", "id": "a", "node": node, "arguments": arguments });
    let plan = serde_json::from_value(json!({ "name": node, "steps": [step] })).unwrap();
    let registry = tenon_nodes::registry();
    let canvas = Canvas { workflow: enrich(&plan, &registry).unwrap(), history: None };
    env.write("step.json", canvas.write(&registry));
    env.tenon(&["run", "step.json", "--yes", "--json"]).await
}

#[tokio::test]
async fn a_secret_in_the_environment_reaches_its_server_and_no_program() {
    const TOKEN: &str = "token-of-the-test";
    let (mut env, server) = env([Answer::status(401, format!("bad {TOKEN}"))]).await;
    env.set("TENON_SECRET_SHOP_KEY", TOKEN);
    env.set("DEEPSEEK_API_KEY", TOKEN);
    let url = format!("{}/chat/completions", server.base_url());
    let request = json!({ "url": url, "body": { "a": 1 }, "secret": "shop-key" });
    assert!(run(&env, "http.request", request).await.exits(1).stdout.contains("bad [secret]"));

    if cfg!(unix) {
        let listed = run(&env, "system.command", json!({ "program": "env" })).await.exits(0).stdout;
        assert!(
            listed.contains("TENON_HOME=") && !listed.contains(TOKEN) && !listed.contains(API_KEY)
        );
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn without_a_desktop_a_notification_passes_and_a_secret_cant_be_stored() {
    let env = TestEnv::default();
    run(&env, "system.notify", json!({ "text": "Done" })).await.exits(0);
    let set = ["secrets", "set", "shop-key"];
    env.typing(&set, &["value"]).await.exits(1).says(&["TENON_SECRET_SHOP_KEY"]);
    env.typing(&set, &[""]).await.exits(1).says(&["is empty"]);
}
