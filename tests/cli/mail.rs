//! Reading and sending over TLS, and the mail trigger, against Dovecot.

use std::time::{Duration, SystemTime};

use serde_json::json;
use tenon_tests::dovecot::{ADDRESS, Dovecot, Maildir, PASSWORD, email};
use tenon_tests::{DeadEndpoint, Ran, TestEnv};

use crate::triggers::{Server, arm, import, node, note, notes};

async fn connect(env: &TestEnv, mailbox: &Maildir, imap: &str, smtp: &str) -> Ran {
    let servers = ["--imap", imap, "--smtp", smtp];
    let login = ["--user", &mailbox.user, "--secret", "mail", "--json"];
    env.tenon(&[&["mail", "connect", ADDRESS][..], &servers, &login].concat()).await
}

fn local(security: &str, port: u16) -> String {
    format!("{security}://127.0.0.1:{port}")
}

/// Gives the test environment a new mailbox, over TLS.
pub async fn connected(env: &mut TestEnv) -> Maildir {
    let (server, mailbox) = (Dovecot::shared(), Dovecot::shared().mailbox());
    env.set("SSL_CERT_FILE", server.certificate());
    env.set("TENON_SECRET_MAIL", PASSWORD);
    let (imap, smtp) = (local("tls", server.imaps), local("tls", server.submissions));
    connect(env, &mailbox, &imap, &smtp).await.exits(0);
    mailbox
}

fn sent_by(mailbox: &Maildir) -> Vec<String> {
    let heard = Dovecot::shared().relay.heard().into_iter();
    heard.filter(|it| it.line.contains(&mailbox.user)).map(|it| it.body).collect()
}

#[tokio::test]
async fn mail_is_previewed_and_then_read_and_sent_over_tls_and_starttls() {
    let (mut env, server) = (TestEnv::default(), Dovecot::shared());
    let mailbox = connected(&mut env).await;
    mailbox.deliver(&email("jo@example.com", "Prices", "", &[("list.csv", b"kale,2".to_vec())]));
    let found = json!({ "expression": "find.emails" });
    let forward = json!({ "text": "Dear Kit,\nsee this.", "to": "kit@example.com", "subject": "List",
        "attachments": { "expression": "save.files" } });
    let steps = [
        node("find", "mailbox.search", json!({})),
        node(
            "save",
            "mailbox.save_attachments",
            json!({ "emails": found, "folder": "in", "if_exists": "replace" }),
        ),
        node("send", "mail.send", forward),
        node("mark", "mailbox.mark", json!({ "emails": found })),
    ];
    let id = import(&env, json!({ "steps": steps })).await;

    env.typing(&["run", &id, "--preview"], &["n"]).await.exits(1).says(&[
        "Read the mail of me@example.com\n",
        "Mark and move the mail of me@example.com (can't be undone)",
        "Send mail from me@example.com (can't be undone)",
    ]);
    let shown = env.tenon(&["run", &id, "--preview", "--yes"]).await.exits(0).stdout;
    let mail = "to kit@example.com\n  > Dear Kit,\n  > see this.\n  Attached: list.csv\n";
    assert!(shown.contains(mail) && shown.contains("Would mark as read: \"Prices\""), "{shown}");
    assert!(sent_by(&mailbox).is_empty() && !env.folder().join("in").exists());
    assert_eq!(mailbox.flags(""), [""]);

    env.tenon(&["run", &id]).await.exits(0);
    let (imap, smtp) = (local("starttls", server.imap), local("starttls", server.submission));
    connect(&env, &mailbox, &imap, &smtp).await.exits(0);
    env.tenon(&["run", &id]).await.exits(0);
    let sent = sent_by(&mailbox);
    // Dovecot notes in a header whether a mail came to it encrypted.
    let is_whole = |it: &String| ["with ESMTPSA", "kale,2"].iter().all(|part| it.contains(part));
    assert!(sent.len() == 2 && sent.iter().all(is_whole), "{sent:?}");
    assert_eq!(mailbox.flags(""), ["S"]);
    assert!(!env.home_holds(PASSWORD));
}

#[tokio::test]
async fn a_mailbox_that_cant_be_used_says_why_and_is_not_kept() {
    let (mut env, server) = (TestEnv::default(), Dovecot::shared());
    let (mailbox, smtp) = (server.mailbox(), local("tls", server.submissions));
    let imap = local("tls", server.imaps);
    env.set("TENON_SECRET_MAIL", "not-the-password");
    for untrusted in [&imap, &local("starttls", server.imap)] {
        let ran = connect(&env, &mailbox, untrusted, &smtp).await;
        ran.exits(1).says(&["mail.no_connection", "certificate"]);
    }
    env.set("SSL_CERT_FILE", server.certificate());
    connect(&env, &mailbox, &imap, &smtp).await.exits(1).says(&["mail.login_failed"]);
    connect(&env, &mailbox, "imap server", &smtp).await.exits(1).says(&["mail.bad_server"]);
    env.tenon(&["mail", "connect", ADDRESS]).await.exits(1).says(&["--imap and --smtp"]);
    env.tenon(&["mail", "connect", "me"]).await.exits(1).says(&["mail.bad_address"]);
    assert_eq!(env.tenon(&["mail", "list", "--json"]).await.exits(0).json(), json!([]));

    env.set("TENON_SECRET_MAIL", PASSWORD);
    let dead = DeadEndpoint::default();
    let smtp = dead.base_url().replace("http", "tls").replace("/v1", "");
    let read_only = connect(&env, &mailbox, &imap, &smtp).await.exits(0);
    assert_eq!(read_only.text("/sending_problem/code"), "mail.no_connection");
    env.tenon(&["mail", "remove", ADDRESS]).await.exits(0);
    env.tenon(&["mail", "remove", ADDRESS]).await.exits(1).says(&["mail.not_connected"]);
}

#[tokio::test]
async fn the_trigger_fires_once_for_each_email_that_arrives_and_marks_none() {
    let mut env = TestEnv::default();
    let mailbox = connected(&mut env).await;
    let from_mill = |subject| email("pay@mill.example", subject, "", &[]);
    let each = json!({ "id": "each", "kind": "for_each", "over": { "expression": "find.emails" },
        "body": [note(json!({ "template": "{{ item.subject }}" }))] });
    let steps = [
        node("find", "mailbox.search", json!({ "sender": "@mill.example, me@example.com" })),
        each,
    ];
    let id = import(&env, json!({ "trigger": { "kind": "mail" }, "steps": steps })).await;
    mailbox.deliver(&from_mill("there before"));
    arm(&env, &id).await;

    let mut server = Server::start(&env);
    server.says("ready").await;
    mailbox.deliver(&email("jo@example.com", "from another", "", &[]));
    mailbox.deliver(&format!("X-Mailer: Tenon\r\n{}", email(ADDRESS, "own", "", &[])));
    mailbox.deliver(&from_mill("while serving"));
    server.says("Chore: done").await;
    server.stop("TERM").await;

    mailbox.deliver(&from_mill("while off"));
    let mut server = Server::start(&env);
    server.says("Chore: done").await;
    server.stop("TERM").await;

    mailbox.renumber();
    mailbox.deliver_at(&from_mill("renumbered"), SystemTime::now() + Duration::from_secs(5));
    let mut server = Server::start(&env);
    server.says("Chore: done").await;
    server.stop("TERM").await;

    assert_eq!(notes(&env), ["while serving", "while off", "renumbered"]);
    assert_eq!(env.tenon(&["runs", "--json"]).await.json().as_array().unwrap().len(), 3);
    assert_eq!(mailbox.flags(""), [""; 6]);
}

#[tokio::test]
async fn an_email_that_has_been_read_is_the_same_one_to_a_retry_and_to_the_next_run() {
    let mut env = TestEnv::default();
    let mailbox = connected(&mut env).await;
    let deliver = |subject| mailbox.deliver(&email("jo@example.com", subject, "", &[]));
    let subject = json!({ "template": "{{ item.subject }}" });
    let body = [
        node("mark", "mailbox.mark", json!({ "emails": { "expression": "item" } })),
        node("read", "file.read", json!({ "file": subject })),
        note(subject),
    ];
    let steps = [
        node("find", "mailbox.search", json!({})),
        node("fresh", "list.only_new", json!({ "items": { "expression": "find.emails" } })),
        json!({ "id": "each", "kind": "for_each", "over": { "expression": "fresh.items" },
            "keep_going": true, "body": body }),
    ];
    let id = import(&env, json!({ "steps": steps })).await;
    ["first", "second"].into_iter().for_each(deliver);
    env.write("first", "there");
    let failed = env.tenon(&["run", &id, "--yes", "--json"]).await.exits(1).text("/run_id");

    deliver("third");
    ["second", "third"].into_iter().for_each(|name| env.write(name, "there"));
    env.tenon(&["retry", &failed]).await.exits(0);
    assert_eq!(notes(&env), ["first", "second"]);
    env.tenon(&["run", &id]).await.exits(0);
    assert_eq!(notes(&env), ["first", "second", "third"]);
}
