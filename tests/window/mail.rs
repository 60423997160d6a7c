//! Mailboxes in Settings, and mail in a preview.

use serde_json::json;
use tenon_scripted::Scripted;
use tenon_tests::dovecot::{ADDRESS, Dovecot, PASSWORD, email};

use crate::running::{RUN, env_for, open_plan, step};

#[tokio::test]
async fn a_preview_shows_a_draft_whole_and_settings_list_and_try_mailboxes() {
    let (model, server) = (Scripted::start([]).await, Dovecot::shared());
    let (mut env, mailbox) = (env_for(&model), server.mailbox());
    env.set("SSL_CERT_FILE", server.certificate());
    env.set("TENON_SECRET_MAIL", PASSWORD);
    let [imap, smtp] = [server.imaps, server.submissions].map(|port| format!("127.0.0.1:{port}"));
    // The test environment has no keychain for the window to put a password in.
    let connect = ["mail", "connect", ADDRESS, "--secret", "mail", "--user", &mailbox.user];
    env.tenon(&[&connect[..], &["--imap", &imap, "--smtp", &smtp]].concat()).await.exits(0);
    mailbox.deliver(&email("jo@example.com", "Prices", "", &[]));
    env.write("list.csv", "kale,2");
    let draft = json!({ "text": "Dear Kit, here it is.", "to": "kit@example.com",
        "subject": "List", "attachments": ["list.csv"] });
    let file = json!({ "emails": { "expression": "find.emails" }, "to": "Done" });
    let steps = [
        step("find", "mailbox.search", json!({})),
        step("draft", "mail.draft", draft),
        step("file", "mailbox.move", file),
    ];
    let window = open_plan(&env, json!({ "trigger": { "kind": "mail" }, "steps": steps })).await;

    window.shows("mail arrives").await;
    window.click("Run").await;
    window.part_click(RUN, "Preview").await;
    window.shows("Add drafts to me@example.com").await;
    window.click("Allow").await;
    for text in ["Save a draft to kit@", "Dear Kit, here it is.", "list.csv", "an email to Done"] {
        window.part_shows(RUN, text).await;
    }
    assert_eq!((mailbox.flags("").len(), mailbox.flags("Unsent").len()), (1, 0));

    window.click("Settings").await;
    window.fill("Email address", "other@example.com").await;
    window.fill("Incoming server (IMAP)", &imap).await;
    window.fill("Outgoing server (SMTP)", &smtp).await;
    window.fill("Mail password", "not-the-password").await;
    window.click("Connect the mailbox").await;
    window.shows("refused the login").await;
    window.click("Remove me@example.com").await;
    window.click_at("//dialog//button[. = 'Remove']").await;
    window.has("//body[not(.//li[contains(., 'me@example.com')])]").await;
}
