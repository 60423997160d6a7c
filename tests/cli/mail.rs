//! Reading and sending over TLS, and the mail trigger, against Dovecot.

use std::time::{Duration, SystemTime};

use serde_json::json;
use tenon_tests::dovecot::{ADDRESS, Dovecot, Maildir, PASSWORD, email};
use tenon_tests::{DeadEndpoint, Desk, Ran};

use crate::triggers::{Server, arm, import, node, note, notes};

async fn connect(desk: &Desk, mailbox: &Maildir, imap: &str, smtp: &str) -> Ran {
    let servers = ["--imap", imap, "--smtp", smtp];
    let login = ["--user", &mailbox.user, "--secret", "mail", "--json"];
    desk.tenon(&[&["mail", "connect", ADDRESS][..], &servers, &login].concat()).await
}

fn local(security: &str, port: u16) -> String {
    format!("{security}://127.0.0.1:{port}")
}

/// Gives the desk a new mailbox, over TLS.
pub async fn connected(desk: &mut Desk) -> Maildir {
    let (server, mailbox) = (Dovecot::shared(), Dovecot::shared().mailbox());
    desk.set("SSL_CERT_FILE", server.certificate());
    desk.set("TENON_SECRET_MAIL", PASSWORD);
    let (imap, smtp) = (local("tls", server.imaps), local("tls", server.submissions));
    connect(desk, &mailbox, &imap, &smtp).await.exits(0);
    mailbox
}

fn sent_by(mailbox: &Maildir) -> Vec<String> {
    let heard = Dovecot::shared().relay.heard().into_iter();
    heard.filter(|it| it.line.contains(&mailbox.user)).map(|it| it.body).collect()
}

#[tokio::test]
async fn mail_is_previewed_and_then_read_and_sent_over_tls_and_starttls() {
    let (mut desk, server) = (Desk::default(), Dovecot::shared());
    let mailbox = connected(&mut desk).await;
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
    let id = import(&desk, json!({ "steps": steps })).await;

    desk.typing(&["run", &id, "--preview"], &["n"]).await.exits(1).says(&[
        "Read the mail of me@example.com\n",
        "Mark and move the mail of me@example.com (can't be undone)",
        "Send mail from me@example.com (can't be undone)",
    ]);
    let shown = desk.tenon(&["run", &id, "--preview", "--yes"]).await.exits(0).stdout;
    let mail = "to kit@example.com\n  > Dear Kit,\n  > see this.\n  Attached: list.csv\n";
    assert!(shown.contains(mail) && shown.contains("Would mark as read: \"Prices\""), "{shown}");
    assert!(sent_by(&mailbox).is_empty() && !desk.folder().join("in").exists());
    assert_eq!(mailbox.flags(""), [""]);

    desk.tenon(&["run", &id]).await.exits(0);
    let (imap, smtp) = (local("starttls", server.imap), local("starttls", server.submission));
    connect(&desk, &mailbox, &imap, &smtp).await.exits(0);
    desk.tenon(&["run", &id]).await.exits(0);
    let sent = sent_by(&mailbox);
    // Dovecot notes in a header whether a mail came to it encrypted.
    let is_whole = |it: &String| ["with ESMTPSA", "kale,2"].iter().all(|part| it.contains(part));
    assert!(sent.len() == 2 && sent.iter().all(is_whole), "{sent:?}");
    assert_eq!(mailbox.flags(""), ["S"]);
    assert!(!desk.home_holds(PASSWORD));
}

#[tokio::test]
async fn a_mailbox_that_cant_be_used_says_why_and_is_not_kept() {
    let (mut desk, server) = (Desk::default(), Dovecot::shared());
    let (mailbox, smtp) = (server.mailbox(), local("tls", server.submissions));
    let imap = local("tls", server.imaps);
    desk.set("TENON_SECRET_MAIL", "not-the-password");
    for untrusted in [&imap, &local("starttls", server.imap)] {
        let ran = connect(&desk, &mailbox, untrusted, &smtp).await;
        ran.exits(1).says(&["mail.no_connection", "certificate"]);
    }
    desk.set("SSL_CERT_FILE", server.certificate());
    connect(&desk, &mailbox, &imap, &smtp).await.exits(1).says(&["mail.login_failed"]);
    connect(&desk, &mailbox, "imap server", &smtp).await.exits(1).says(&["mail.bad_server"]);
    desk.tenon(&["mail", "connect", ADDRESS]).await.exits(1).says(&["--imap and --smtp"]);
    desk.tenon(&["mail", "connect", "me"]).await.exits(1).says(&["mail.bad_address"]);
    assert_eq!(desk.tenon(&["mail", "list", "--json"]).await.exits(0).json(), json!([]));

    desk.set("TENON_SECRET_MAIL", PASSWORD);
    let dead = DeadEndpoint::default();
    let smtp = dead.base_url().replace("http", "tls").replace("/v1", "");
    let read_only = connect(&desk, &mailbox, &imap, &smtp).await.exits(0);
    assert_eq!(read_only.text("/sending_problem/code"), "mail.no_connection");
    desk.tenon(&["mail", "remove", ADDRESS]).await.exits(0);
    desk.tenon(&["mail", "remove", ADDRESS]).await.exits(1).says(&["mail.not_connected"]);
}

#[tokio::test]
async fn the_trigger_fires_once_for_each_email_that_arrives_and_marks_none() {
    let mut desk = Desk::default();
    let mailbox = connected(&mut desk).await;
    let from_mill = |subject| email("pay@mill.example", subject, "", &[]);
    let each = json!({ "id": "each", "kind": "for_each", "over": { "expression": "find.emails" },
        "body": [note(json!({ "template": "{{ item.subject }}" }))] });
    let steps = [
        node("find", "mailbox.search", json!({ "sender": "@mill.example, me@example.com" })),
        each,
    ];
    let id = import(&desk, json!({ "trigger": { "kind": "mail" }, "steps": steps })).await;
    mailbox.deliver(&from_mill("there before"));
    arm(&desk, &id).await;

    let mut server = Server::start(&desk);
    server.says("ready").await;
    mailbox.deliver(&email("jo@example.com", "from another", "", &[]));
    mailbox.deliver(&format!("X-Mailer: Tenon\r\n{}", email(ADDRESS, "own", "", &[])));
    mailbox.deliver(&from_mill("while serving"));
    server.says("Chore: done").await;
    server.stop("TERM").await;

    mailbox.deliver(&from_mill("while off"));
    let mut server = Server::start(&desk);
    server.says("Chore: done").await;
    server.stop("TERM").await;

    mailbox.renumber();
    mailbox.deliver_at(&from_mill("renumbered"), SystemTime::now() + Duration::from_secs(5));
    let mut server = Server::start(&desk);
    server.says("Chore: done").await;
    server.stop("TERM").await;

    assert_eq!(notes(&desk), ["while serving", "while off", "renumbered"]);
    assert_eq!(desk.tenon(&["runs", "--json"]).await.json().as_array().unwrap().len(), 3);
    assert_eq!(mailbox.flags(""), [""; 6]);
}

#[tokio::test]
async fn an_email_that_has_been_read_is_the_same_one_to_a_retry_and_to_the_next_run() {
    let mut desk = Desk::default();
    let mailbox = connected(&mut desk).await;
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
    let id = import(&desk, json!({ "steps": steps })).await;
    ["first", "second"].into_iter().for_each(deliver);
    desk.write("first", "there");
    let failed = desk.tenon(&["run", &id, "--yes", "--json"]).await.exits(1).text("/run_id");

    deliver("third");
    ["second", "third"].into_iter().for_each(|name| desk.write(name, "there"));
    desk.tenon(&["retry", &failed]).await.exits(0);
    assert_eq!(notes(&desk), ["first", "second"]);
    desk.tenon(&["run", &id]).await.exits(0);
    assert_eq!(notes(&desk), ["first", "second", "third"]);
}
