//! A key and a secret are used for real, against servers that repeat them, and turn up nowhere.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};
use tenon_scripted::{Answer, Scripted};
use tenon_tests::{API_KEY, Ran, TestEnv, chores};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

const SECRET: &str = "planted/5e+c7&q9z41w=b0aa";
const HOOK_TOKEN: &str = "planted0hook0c41d77e2";
/// `ann:SECRET` and `\0ann\0SECRET`, in Base64.
const BASIC: &str = "YW5uOnBsYW50ZWQvNWUrYzcmcTl6NDF3PWIwYWE=";
const LOGIN: &str = "AGFubgBwbGFudGVkLzVlK2M3JnE5ejQxdz1iMGFh";

/// Every spelling of the three has one of these in it.
const TRACES: [&str; 5] = [API_KEY, "q9z41w", HOOK_TOKEN, BASIC, LOGIN];

struct Scene {
    env: TestEnv,
    model: Scripted,
    site: Scripted,
}

impl Scene {
    async fn new(script: impl IntoIterator<Item = Answer>) -> Self {
        let (mut env, model) = crate::env(script).await;
        let site = Scripted::start([]).await;
        env.set("TENON_LOG", "trace");
        env.set("TENON_SECRET_SHOP", SECRET);
        env.set("TENON_SECRET_CHAT", format!("{}/hook/{HOOK_TOKEN}", site.base_url()));
        Self { env, model, site }
    }

    /// Also searches what it printed, and all that is kept or was sent to the model by then.
    async fn tenon(&self, arguments: &[&str]) -> Ran {
        let ran = self.env.tenon(arguments).await;
        assert_clean("stdout", ran.stdout.as_bytes());
        assert_clean("stderr", ran.stderr.as_bytes());
        assert_clean("a prompt", json!(self.model.requests()).to_string().as_bytes());
        assert!(search(&self.env.home()) > 0);
        search(&self.env.folder());
        ran
    }

    async fn run(&self, nodes: &[(&str, Json)]) -> Ran {
        let step = |(place, (node, arguments)): (usize, &(&str, Json))| json!({ "id": format!("s{place}"), "kind": "node", "node": node, "arguments": arguments });
        let steps: Json = nodes.iter().enumerate().map(step).collect();
        self.env.write("plan.json", json!({ "name": "Planted", "steps": steps }).to_string());
        self.env.tenon(&["compile", "plan.json", "--out", "flow.json"]).await.exits(0);
        self.tenon(&["run", "flow.json", "--yes", "--json"]).await
    }

    fn request(&self, auth: &str) -> (&'static str, Json) {
        let url = self.site.base_url();
        ("http.request", json!({ "url": url, "secret": "shop", "auth": auth, "auth_name": "ann" }))
    }
}

#[track_caller]
fn assert_clean(place: &str, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for trace in TRACES {
        let line = text.lines().find(|line| line.contains(trace));
        assert!(line.is_none(), "{place} holds {trace}: {line:?}");
    }
}

/// How many files it searched.
fn search(path: &Path) -> usize {
    assert_clean("a name", path.as_os_str().as_encoded_bytes());
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| search(&entry.unwrap().path())).sum();
    }
    assert_clean(&path.display().to_string(), &fs::read(path).unwrap());
    1
}

#[tokio::test]
async fn the_key_reaches_only_the_header_of_its_endpoint() {
    let scene = Scene::new([chores::wrong_key(API_KEY)].into_iter().chain(chores::shrink())).await;
    let build = ["build", chores::SHRINK, "--yes", "--json", "--out", "built.json"];
    scene.env.photo("trip/a.png", 80, 80);
    scene.tenon(&build).await.exits(1).says(&["Incorrect API key"]);
    let built = scene.tenon(&build).await.exits(0).says(&["TRACE"]);
    let id = built.text("/definition_id");
    scene.tenon(&["run", &id, "--yes"]).await.exits(0);
    scene.tenon(&["export", &id, "--to", "canvas"]).await.exits(0);
    assert_eq!(scene.model.received()[1].headers["authorization"], format!("Bearer {API_KEY}"));
}

#[tokio::test]
async fn a_secret_that_a_server_repeats_reaches_no_file_and_no_model() {
    let scene = Scene::new([Answer::text("A greeting.")]).await;
    let in_url = "planted%2F5e%2Bc7%26q9z41w%3Db0aa";
    let echo = json!({ "key": SECRET, "link": in_url, "pair": BASIC }).to_string();
    scene.site.push(Answer::status(302, "").header("location", &format!("/next?key={in_url}")));
    scene.site.push(Answer::status(200, echo).header("x-key", SECRET));
    let text = json!({ "expression": "s0.text" });
    let steps = [
        scene.request("basic"),
        ("file.write", json!({ "text": text, "path": "answer.txt" })),
        ("ai.prompt", json!({ "text": text })),
    ];
    scene.run(&steps).await.exits(0);
    assert_eq!(scene.site.received()[0].headers["authorization"], format!("Basic {BASIC}"));
    assert!(scene.env.read("answer.txt").contains("[secret]"));
    assert!(scene.model.requests()[0].to_string().contains("[secret]"));
}

#[tokio::test]
async fn a_failure_does_not_repeat_the_secret() {
    let scene = Scene::new([]).await;
    for answer in [
        Answer::status(401, format!("{SECRET} is wrong")),
        Answer::status(302, "").header("location", &format!("ftp://127.0.0.1/{SECRET}")),
    ] {
        scene.site.push(answer);
        scene.run(&[scene.request("bearer")]).await.exits(1);
    }
    assert_eq!(scene.site.received()[1].headers["authorization"], format!("Bearer {SECRET}"));

    let chat = json!({ "text": "Hi", "service": "slack", "secret": "chat" });
    for status in [200, 404] {
        scene.site.push(Answer::status(status, format!("no hook {HOOK_TOKEN}")));
        scene.run(&[("chat.send", chat.clone())]).await.exits(1).says(&["no hook [secret]"]);
    }
    assert!(scene.site.received()[2].path.ends_with(HOOK_TOKEN));
}

#[tokio::test]
async fn a_mail_server_that_repeats_the_login_does_not_get_it_shown() {
    let scene = Scene::new([]).await;
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    let server = tokio::spawn(async move {
        let (from, mut to) = listener.accept().await.unwrap().0.into_split();
        let mut lines = BufReader::new(from).lines();
        let mut heard = String::new();
        for answer in ["220 ready\r\n", "250-hello\r\n250 AUTH PLAIN\r\n"] {
            to.write_all(answer.as_bytes()).await.unwrap();
            heard = lines.next_line().await.unwrap().unwrap();
        }
        to.write_all(format!("535 {heard} gives {SECRET}\r\n").as_bytes()).await.unwrap();
        heard
    });
    let mail = json!({
        "text": "Hi", "to": "bo@example.com", "subject": "Hi", "from": "ann@example.com",
        "server": "127.0.0.1", "port": port, "security": "none", "user": "ann", "secret": "shop",
    });
    scene.run(&[("mail.send", mail)]).await.exits(1).says(&["mail.login_failed"]);
    assert_eq!(server.await.unwrap(), format!("AUTH PLAIN {LOGIN}"));
}

#[cfg(unix)]
#[tokio::test]
async fn a_program_that_prints_its_environment_has_none_of_them() {
    let scene = Scene::new([]).await;
    let write = json!({ "text": { "expression": "s0.text" }, "path": "env.txt" });
    let steps = [("system.command", json!({ "program": "env" })), ("file.write", write)];
    scene.run(&steps).await.exits(0);
    assert!(scene.env.read("env.txt").contains("TENON_HOME="));
}

#[tokio::test]
async fn one_that_is_pasted_is_refused_before_it_is_stored_or_sent() {
    let scene = Scene::new([]).await;
    let webhook = format!("https://hooks.slack.com/services/T0/B0/{HOOK_TOKEN}");
    scene.run(&[("text.trim", json!({}))]).await.exits(1).says(&["text"]);
    for pasted in [API_KEY, SECRET, &webhook] {
        let (request, input) = (format!("log in with {pasted}"), format!("text={pasted}"));
        let run = ["run", "flow.json", "--yes", "--input", &input];
        for arguments in [&["build", &request, "--yes"][..], &run] {
            scene.tenon(arguments).await.exits(1).says(&["secret.pasted", "tenon secrets set"]);
        }
    }
    assert!(scene.model.received().is_empty());
}
