//! The nodes that work on a connected mailbox, against Dovecot.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use serde_json::{Value as Json, json};
use tenon_tests::dovecot::{Dovecot, Maildir, email};

use crate::test_env::TestEnv;
use crate::world::World;

pub fn sample() -> Maildir {
    let mailbox = Dovecot::shared().mailbox();
    mailbox.deliver(&crate::saved_mail::seeds());
    mailbox
}

fn three_emails() -> Maildir {
    let mailbox = Dovecot::shared().mailbox();
    let bill = |content: &str| [("发票.pdf", content.as_bytes().to_vec())];
    let old = SystemTime::UNIX_EPOCH + Duration::from_secs(1_600_000_000);
    mailbox.deliver_at(&email("Mill <pay@mill.example>", "八月发票", "Old.", &bill("one")), old);
    mailbox.deliver(&email("jo@example.com", "Lunch \"today\"", "The MILL café?", &[]));
    mailbox.deliver(&email("pay@mill.example", "九月发票", "请查收", &bill("two")));
    mailbox
}

fn env() -> (TestEnv, Arc<LazyLock<Maildir>>) {
    let mailbox: Arc<LazyLock<Maildir>> = Arc::new(LazyLock::new(three_emails));
    (TestEnv::new().within(World { mailbox: Some(mailbox.clone()), ..World::default() }), mailbox)
}

fn found() -> Json {
    json!({ "expression": "s0.emails" })
}

#[test]
fn a_search_finds_what_a_person_would_and_leaves_all_unread() {
    let (env, mailbox) = env();
    for (search, numbers) in [
        (json!({}), "123"),
        (json!({ "sender": "@MILL.example" }), "13"),
        (json!({ "sender": "o@example.com" }), ""),
        (json!({ "sender": "jo@example.com，nobody" }), "2"),
        (json!({ "subject": "月发" }), "13"),
        (json!({ "subject": "\"TODAY\"" }), "2"),
        (json!({ "contains": "mill café" }), "2"),
        (json!({ "attachment": "PDF", "limit": 1 }), "3"),
        (json!({ "days": 1 }), "23"),
        (json!({ "since": "2020-09-12", "before": "2020-09-15" }), "1"),
        (json!({ "unread": false }), ""),
        (json!({ "folder": "草稿箱" }), ""),
    ] {
        let outputs = env.run("mailbox.search", search.clone()).unwrap();
        let emails = outputs["emails"].as_array().unwrap().iter();
        let ends: String = emails.filter_map(|it| it["id"].as_str()?.chars().last()).collect();
        assert_eq!(ends, numbers, "{search}");
    }
    assert_eq!(mailbox.flags(""), ["", "", ""]);
    let fault = env.run("mailbox.search", json!({ "folder": "Bills" })).unwrap_err();
    assert!(fault.code == "mail.no_folder" && fault.hint.contains("Unsent"), "{fault:?}");
}

#[test]
fn attachments_of_one_name_are_all_kept() {
    let (env, mailbox) = env();
    let save = json!({ "emails": found(), "folder": "in", "if_exists": "replace" });
    let saved = env.chain(&[("mailbox.search", json!({})), ("mailbox.save_attachments", save)]);
    let saved = saved.unwrap();
    let files = saved["files"].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(files.map(|it| env.text(it.as_str().unwrap()))), ["one", "two"]);
    assert_eq!(mailbox.flags(""), ["", "", ""]);
}

#[test]
fn only_the_found_emails_are_moved_and_later_steps_follow_them() {
    let (env, mailbox) = env();
    env.chain(&[
        ("mailbox.search", json!({ "subject": "发票" })),
        ("mailbox.move", json!({ "emails": found(), "to": "发票" })),
        ("mailbox.mark", json!({ "emails": found() })),
        ("mailbox.save", json!({ "emails": found(), "folder": "kept" })),
    ])
    .unwrap();
    assert_eq!(mailbox.flags(""), [""]);
    assert_eq!(mailbox.flags("&U9F5aA-"), ["S", "S"]);
    assert!(env.text("kept/九月发票.eml").starts_with("From: pay@mill.example"));
    assert_eq!(env.run("mailbox.search", json!({ "folder": "发票" })).unwrap()["count"], 2);
    for (emails, code) in [
        ("me@example.com/INBOX/7/1", "mail.gone"),
        ("me@example.com/INBOX/6/2", "mail.gone"),
        ("boss@example.com/INBOX/7/2", "grant.mailbox"),
        ("Lunch", "mail.not_an_email"),
    ] {
        assert_eq!(env.run("mailbox.mark", json!({ "emails": emails })).unwrap_err().code, code);
    }
    assert_eq!(mailbox.flags(""), [""]);
}

#[test]
fn a_draft_or_a_trial_reaches_no_recipient() {
    let (env, mailbox) = env();
    let mut mail = json!({ "text": "Hi", "to": "kit@example.com", "bcc": "mo@example.com", "subject": "Trial" });
    env.run("mail.draft", mail.clone()).unwrap();
    let (flags, draft) = mailbox.emails("Unsent").remove(0);
    assert!(flags == "DS" && draft.contains("Bcc: mo@example.com"), "{flags}: {draft}");

    mail["to_me"] = true.into();
    env.run("mail.send", mail).unwrap();
    let mut sent = Dovecot::shared().relay.heard();
    sent.retain(|heard| heard.line.contains(&mailbox.user));
    let [sent] = &sent[..] else { panic!("{sent:?}") };
    let recipients = sent.line.lines().filter(|line| line.starts_with("RCPT"));
    assert_eq!(Vec::from_iter(recipients), ["RCPT TO:<me@example.com>"]);
    assert!(sent.body.contains("kit@example.com"), "{}", sent.body);
}

#[test]
fn each_sent_mail_has_a_copy_in_sent() {
    let (env, mailbox) = env();
    let send = |subject| {
        ("mail.send", json!({ "text": "Hi", "to": "kit@example.com", "subject": subject }))
    };
    env.chain(&[send("First"), send("Second")]).unwrap();
    assert_eq!(mailbox.flags("Sent"), ["S", "S"]);
    let found = env.run("mailbox.search", json!({ "folder": "已发送", "subject": "Second" }));
    assert_eq!(found.unwrap()["count"], 1);
}
