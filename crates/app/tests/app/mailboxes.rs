use std::collections::HashMap;
use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};
use tenon_app::{App, Event, Host, MailLogin, MailSetup, RunInputs};
use tenon_mail::oauth::OAuthClient;
use tenon_mail::{MailProvider, MailSecurity, MailServer, PROVIDERS, Protocol};
use tenon_tests::dovecot::{Dovecot, Maildir, PASSWORD, TOKEN_PREFIX, email};
use tenon_tests::site::{Site, ok};
use tokio::sync::mpsc;
use url::Url;

use crate::fixture::{Fixture, latest, register_plan, run, step};

fn setup(mailbox: &Maildir, address: &str, login: MailLogin) -> MailSetup {
    let server = Dovecot::shared();
    MailSetup {
        address: address.to_owned(),
        user: Some(mailbox.user.clone()),
        imap: format!("none://127.0.0.1:{}", server.imap),
        smtp: format!("none://127.0.0.1:{}", server.submission),
        login,
    }
}

fn password(text: &str) -> MailLogin {
    MailLogin::Password { password: text.to_owned().into() }
}

fn fields(query: &str) -> HashMap<String, String> {
    url::form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

#[test]
fn every_preset_is_encrypted_and_microsoft_signs_in() {
    for MailProvider { id, imap, smtp, .. } in PROVIDERS {
        let (imap, smtp) =
            (MailServer::parse(Protocol::Imap, imap), MailServer::parse(Protocol::Smtp, smtp));
        let [imap, smtp] = [imap.unwrap(), smtp.unwrap()].map(|it| (it.security, it.port));
        assert_eq!(imap, (MailSecurity::Tls, 993), "{id}");
        let only_587 = ["outlook", "microsoft365", "icloud"].contains(id);
        assert_eq!(
            smtp,
            if only_587 { (MailSecurity::StartTls, 587) } else { (MailSecurity::Tls, 465) }
        );
    }
    assert!(MailProvider::of_address("Jo@Hotmail.com").unwrap().oauth.is_some());
    assert_eq!(MailProvider::of_address("jo@foxmail.com").unwrap().imap, "imap.qq.com");
    assert!(
        MailServer::parse(Protocol::Imap, "none://example.com").unwrap().ensure_private().is_err()
    );
}

#[tokio::test]
async fn a_grant_holds_for_the_mailbox_that_was_shown_and_removing_one_forgets_its_password() {
    let (fixture, mailbox) = (Fixture::new([]).await, Dovecot::shared().mailbox());
    let app = fixture.open().await;
    let plan = json!({ "name": "Look", "steps": [step("a", "mailbox.search", json!({}))] });
    let source = latest(register_plan(&fixture, &app, None, plan).await);
    let review = || app.grants.review(source.clone(), fixture.env.folder(), RunInputs::new());

    let refused = app.mailboxes.connect(setup(&mailbox, "a@example.com", password("wrong"))).await;
    assert_eq!(refused.unwrap_err().code, "mail.login_failed");
    assert_eq!(review().await.unwrap_err().code, "mail.not_connected");
    for address in ["B@example.com", "a@example.com"] {
        app.mailboxes.connect(setup(&mailbox, address, password(PASSWORD))).await.unwrap();
    }
    assert_eq!(review().await.unwrap().permissions[0].text.en, "Read the mail of b@example.com");
    assert_eq!(run(&fixture, &app, source.clone()).await.report.unwrap().failure, None);
    assert!(!fixture.env.home_holds(PASSWORD));

    app.mailboxes.remove("b@example.com".into()).await.unwrap();
    assert_eq!(app.secrets.names().await.unwrap().len(), 1);
    assert!(!review().await.unwrap().granted);
}

#[tokio::test]
async fn a_sign_in_through_the_browser_reads_and_sends_and_keeps_the_newest_refresh_token() {
    let (fixture, mailbox) = (Fixture::new([]).await, Dovecot::shared().mailbox());
    mailbox.deliver(&email("jo@example.com", "Hi", "", &[]));
    let access = format!("{TOKEN_PREFIX}{}", mailbox.user);
    let provider = Site::web(move |heard| {
        let last = fields(&heard.body).remove("refresh_token").unwrap_or("refresh".into());
        ok(json!({ "access_token": access, "refresh_token": last + "+" }))
    });
    let (sender, mut pages) = mpsc::unbounded_channel();
    let listener = Arc::new(move |event| {
        if let Event::MailSignIn { url } = event {
            sender.send(url).unwrap();
        }
    });
    let app = App::open(Host { listener, ..fixture.host() }).await.unwrap();
    let client = OAuthClient {
        client_id: "tenon".into(),
        authorize_url: provider.url("/authorize"),
        token_url: provider.url("/token"),
        scope: "mail".into(),
    };
    let setup = setup(&mailbox, "me@example.com", MailLogin::SignIn { client });

    let give_up = async {
        pages.recv().await.unwrap();
        app.mailboxes.cancel_sign_in().await.unwrap();
    };
    let (stopped, ()) = tokio::join!(app.mailboxes.connect(setup.clone()), give_up);
    assert_eq!(stopped.unwrap_err().code, "mail.cancelled");

    let browse = async {
        let asked = fields(Url::parse(&pages.recv().await.unwrap()).unwrap().query().unwrap());
        let browser = reqwest::Client::builder().no_proxy().build().unwrap();
        for (state, status) in [("other", 400), (asked["state"].as_str(), 200)] {
            let back = format!("{}/?code=c{status}&state={state}", asked["redirect_uri"]);
            assert_eq!(browser.get(back).send().await.unwrap().status(), status);
        }
        asked
    };
    let (connected, asked) = tokio::join!(app.mailboxes.connect(setup), browse);
    assert!(connected.unwrap().sending_problem.is_none());
    let redeemed = fields(&provider.heard()[0].body);
    assert_eq!(redeemed["code"], "c200");
    let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&redeemed["code_verifier"]));
    assert_eq!(asked["code_challenge"], challenge);

    let subject = json!({ "expression": "a.emails[0].subject" });
    let reply = json!({ "text": "Hello", "to": "jo@example.com", "subject": subject });
    let steps = [step("a", "mailbox.search", json!({})), step("b", "mail.send", reply)];
    let id = register_plan(&fixture, &app, None, json!({ "name": "Reply", "steps": steps })).await;
    for _ in 0..2 {
        assert_eq!(run(&fixture, &app, latest(id)).await.report.unwrap().failure, None);
    }
    let heard = provider.heard();
    let used = heard[1..].iter().map(|it| fields(&it.body)["refresh_token"].clone());
    assert_eq!(Vec::from_iter(used), ["refresh+", "refresh++"]);
    let sent = Dovecot::shared().relay.heard();
    assert_eq!(sent.iter().filter(|it| it.line.contains(&mailbox.user)).count(), 2);
    assert!(!fixture.env.home_holds("refresh+"));
}
