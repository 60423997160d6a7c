//! The servers, secrets, model and workflow that the examples speak of.

use std::sync::{Arc, LazyLock};

use serde_json::json;
use tenon_engine::{McpAnswer, McpCall, Question};
use tenon_tests::site::{Heard, Site, ok, reply};

use crate::test_env::TestEnv;
use crate::world::World;

const FEED: &str = "<rss version=\"2.0\"><channel><title>Allotment</title>
<item><title>First frost</title><pubDate>Mon, 06 Nov 2023 08:00:00 GMT</pubDate></item>
<item><title>Seed swap</title><pubDate>Sat, 03 Feb 2024 08:00:00 GMT</pubDate></item>
</channel></rss>";

pub fn samples(env: TestEnv) -> TestEnv {
    static SITES: LazyLock<(Site, Site)> =
        LazyLock::new(|| (Site::web(page), Site::mail("235 in")));
    let (web, mail) = &*SITES;
    let read =
        json!({ "name": "read", "steps": [{ "kind": "node", "id": "a", "node": "file.read" }] });
    let world = World {
        example: Some(SITES.clone()),
        mailbox: Some(Arc::new(LazyLock::new(crate::mailboxes::sample as fn() -> _))),
        model: Some(Arc::new(answer)),
        tools: Some(almanac),
        plans: [("0198c0de-0000-7000-8000-000000000001", read)].into(),
        ..World::of(&[web, mail])
    };
    let world = world.with_secret("garden_key", "key").with_secret("mail_password", "password");
    env.within(world.with_secret("club_hook", &web.url("/slack")))
}

fn page(heard: &Heard) -> Vec<u8> {
    match heard.line.as_str() {
        "GET /tides" => ok(json!({ "high": "06:40" })),
        "POST /log" if heard.headers["authorization"] == "Bearer key" => reply(201, &[], ""),
        "GET /birds" => reply(200, &[("link", "</birds/2>; rel=next")], r#"["wren", "robin"]"#),
        "GET /birds/2" => ok(json!(["swift"])),
        "GET /trees" | "GET /trees?p=1" => ok(json!({ "trees": ["oak"] })),
        "GET /trees?p=2" => ok(json!({ "trees": ["elm"] })),
        "GET /map.pdf" => reply(200, &[], "a map"),
        "GET /feed.xml" => reply(200, &[], FEED),
        "POST /slack" => reply(200, &[], "ok"),
        "POST /hook" => ok(json!({ "errcode": 0 })),
        _ => reply(404, &[], ""),
    }
}

fn answer(question: &Question) -> String {
    let script = [
        ("rhymes", "Spoon."),
        ("polite", "Please shut the gate."),
        ("Summarize", "Pool shut Monday to Wednesday."),
        ("Deutsch", "Guten Morgen"),
        ("谢谢", "Thank you"),
        ("soup", r#"{"label": "complaint"}"#),
        ("饺子", r#"{"label": "food"}"#),
        ("Choir", r#"{"place": "the old chapel", "day": "Friday", "fee": ""}"#),
    ];
    let asked = format!("{} {}", question.instructions, question.input);
    script.iter().find(|(cue, _)| asked.contains(cue)).unwrap().1.to_owned()
}

fn almanac(call: McpCall) -> McpAnswer {
    assert_eq!(call.server, "almanac");
    let (text, data) = match call.tool.as_str() {
        "high_tide" => {
            let port = call.arguments["port"].as_str().unwrap();
            (format!("High tide at {port} is at 06:40."), json!({ "time": "06:40" }))
        }
        _ => ("Waxing".to_owned(), json!(null)),
    };
    McpAnswer { text, data, attachments: Vec::new() }
}
