use serde_json::json;
use tenon_tests::TestEnv;
use tenon_tests::site::{Site, reply};

use crate::hand_made::{CANVAS, compile, contents, each, formula, step};

#[tokio::test]
async fn a_preview_lists_the_changes_of_the_run_and_makes_none() {
    let env = TestEnv::default();
    env.photo("in/a.png", 200, 100);
    env.photo("in/b.png", 300, 100);
    env.write("in/notes.txt", "old");
    env.write("count.txt", "none yet");
    let shrink = json!([
        step("small", "image.resize", json!({ "width": 50 })),
        step("save", "image.save", json!({ "folder": "out" })),
    ]);
    let count = json!({ "text": formula("made.files | length"), "path": "count.txt" });
    let steps = json!([
        each(json!("in"), shrink),
        step("made", "file.list", json!({ "folder": "out" })),
        step("count", "file.write", count),
        step("move", "file.move", json!({ "file": "out/a.png", "folder": "best" })),
        step("size", "image.facts", json!({ "image": "best/a.png" })),
        step("trash", "file.trash", json!({ "file": "in/notes.txt" })),
    ]);
    compile(&env, steps).await;
    let before = contents(&env.folder());

    let lines = env.tenon(&["run", CANVAS, "--preview"]).await.exits(0).stdout;
    for line in ["Would replace count.txt (8 B → 1 B)", "Would move out/a.png → best/a.png"] {
        assert!(lines.contains(line), "{lines}");
    }
    let preview = env.tenon(&["run", CANVAS, "--preview", "--json"]).await.exits(0).json();
    assert_eq!(contents(&env.folder()), before);
    assert_eq!(env.tenon(&["runs", "--json"]).await.json(), json!([]));

    let run = env.tenon(&["run", CANVAS, "--yes", "--json"]).await.exits(0);
    let kinds: Vec<_> = preview["changes"].as_array().unwrap().iter().map(|c| &c["kind"]).collect();
    assert_eq!(kinds, ["created", "created", "replaced", "moved", "deleted"]);
    assert_eq!(preview["changes"], run.json()["changes"]);
    assert_eq!((&preview["outputs"], env.read("count.txt")), (&run.json()["outputs"], "2".into()));

    env.tenon(&["undo", &run.text("/run_id")]).await.exits(0);
    assert_eq!(contents(&env.folder()), before);
}

#[tokio::test]
async fn a_preview_lists_mail_commands_and_posts_and_performs_only_a_granted_get() {
    let (env, mailbox) = (TestEnv::default(), Site::mail("235 fine"));
    let site = Site::replying([reply(200, &[], "42")]);
    let mail = json!({ "text": "Hi", "to": ["a@example.com"], "subject": "周报", "security": "none",
        "from": "b@example.com", "server": "127.0.0.1", "port": mailbox.port });
    let chat = json!({ "text": "Hi", "service": "slack", "url": site.url("/hook") });
    let steps = json!([
        step("get", "http.request", json!({ "url": site.url("/in") })),
        step(
            "post",
            "http.request",
            json!({ "url": site.url("/out"), "body": formula("get.text") })
        ),
        step("chat", "chat.send", chat),
        step("mail", "mail.send", mail),
        step(
            "run",
            "system.command",
            json!({ "program": "/bin/sh", "arguments": ["-c", ": > ran"] })
        ),
    ]);
    compile(&env, steps).await;
    env.tenon(&["run", CANVAS, "--preview"]).await.exits(1).says(&["grant.needed"]);
    assert!(site.heard().is_empty());

    let preview = env.tenon(&["run", CANVAS, "--preview", "--yes", "--json"]).await.exits(0).json();
    let hello = r#"{"text":"Hi","mrkdwn":false}"#;
    assert_eq!(
        preview["withheld"],
        json!([
            { "kind": "request", "method": "POST", "address": site.url("/out"), "body": "42" },
            { "kind": "request", "method": "POST", "address": site.url("/hook"), "body": hello },
            { "kind": "mail", "to": ["a@example.com"], "subject": "周报", "body": "Hi",
              "attachments": [], "is_draft": false },
            { "kind": "command", "program": "/bin/sh", "arguments": ["-c", ": > ran"] },
        ])
    );
    assert_eq!(site.heard().iter().map(|it| it.line.as_str()).collect::<Vec<_>>(), ["GET /in"]);
    assert!(mailbox.heard().is_empty() && contents(&env.folder()).is_empty());
}
