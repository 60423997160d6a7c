use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};
use tenon_engine::Fault;
use tenon_tests::site::{Site, reply};

use crate::test_env::TestEnv;
use crate::world::World;

fn mail(site: &Site, changes: Json) -> Result<Json, Fault> {
    let mut arguments = json!({
        "text": "one\n.\ntwo", "to": "a@example.com", "subject": "Hi", "from": "me@example.com",
        "server": "127.0.0.1", "port": site.port, "security": "none", "secret": "mail",
    });
    arguments.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let world = World::of(&[site]).with_secret("mail", "open sesame");
    TestEnv::new().within(world).with("in/单.pdf", [0xff, 0, 1]).run("mail.send", arguments)
}

#[test]
fn a_mail_goes_to_its_recipients_alone_with_its_attachment() {
    let site = Site::mail("235 in");
    let changes = json!({
        "to": "a@example.com；Bo <b@example.com>, c@example.com", "bcc": "d@example.com",
        "subject": "Hi\r\nCc: e@example.com", "attachments": ["in/单.pdf"],
    });
    mail(&site, changes).unwrap();
    let heard = site.heard().remove(0);
    let recipients = heard.line.lines().filter_map(|line| line.strip_prefix("RCPT TO:<")?.get(..1));
    assert_eq!(recipients.collect::<String>(), "abcd");
    assert!(heard.line.contains(&BASE64_STANDARD.encode("\0me@example.com\0open sesame")));
    for part in ["Subject: Hi  Cc: e@", "one\n..\ntwo", "application/pdf", "%E5%8D%95.pdf", "/wAB"]
    {
        assert!(heard.body.contains(part), "{part} in {}", heard.body);
    }
    assert!(!heard.body.contains("d@example.com"));
}

#[test]
fn a_mail_that_cant_go_says_why() {
    let site = Site::mail("535 open sesame is wrong");
    for (changes, code) in [
        (json!({}), "mail.login_failed"),
        (json!({ "security": "starttls" }), "mail.no_connection"),
        (json!({ "security": "tls" }), "mail.no_connection"),
        (json!({ "to": "a@example.com\r\nBcc: b@example.com" }), "mail.bad_address"),
        (json!({ "to": " " }), "mail.bad_address"),
        (json!({ "attachments": ["gone.pdf"] }), "file.not_found"),
    ] {
        let fault = mail(&site, changes).unwrap_err();
        assert!(fault.code == code && !fault.message.contains("sesame"), "{fault:?}");
    }
    assert!(site.heard().is_empty());
}

#[test]
fn each_chat_gets_its_payload_and_its_refusal_fails_the_step() {
    const TOKEN: &str = "0123456789abcdef";
    let card = "/attachments/0/content/body/0/inlines/0/text";
    let (text, done, failed) = ("<!here> <at> <@all>", r#"{"errcode":0}"#, r#"{"errcode":93000}"#);
    for (service, place, sent, success, refusal) in [
        ("slack", "/text", "&lt;!here&gt; &lt;at&gt; &lt;@all&gt;", "ok", r#"{"ok":false}"#),
        ("discord", "/content", text, "", r#"{"code":10015}"#),
        ("teams", card, text, "1", "Webhook message delivery failed"),
        (
            "feishu",
            "/content/text",
            "<!here> <\u{200b}at> <@all>",
            r#"{"code":0}"#,
            r#"{"code":19021}"#,
        ),
        ("dingtalk", "/text/content", text, done, failed),
        ("wecom", "/text/content", "<!here> <at> <\u{200b}@all>", done, failed),
    ] {
        let gone = reply(404, &[], format!("no hook {TOKEN}"));
        let site = Site::replying([reply(200, &[], success), reply(200, &[], refusal), gone]);
        let world = World::of(&[&site]).with_secret("hook", &site.url(&format!("/?key={TOKEN}")));
        let env = TestEnv::new().within(world);
        let send =
            || env.run("chat.send", json!({ "text": text, "service": service, "secret": "hook" }));
        send().unwrap();
        let payload: Json = serde_json::from_str(&site.heard()[0].body).unwrap();
        assert_eq!(payload.pointer(place).unwrap(), sent);
        assert_eq!(send().unwrap_err().code, "chat.refused");
        let message =
            "the address in the secret \"hook\" answered with status 404: no hook [secret]";
        assert_eq!(send().unwrap_err().message, message);
    }
}

fn bodies(site: &Site) -> Vec<Json> {
    site.heard().iter().map(|heard| serde_json::from_str(&heard.body).unwrap()).collect()
}

#[test]
fn a_long_text_goes_whole_in_parts_that_the_service_takes() {
    let text = "每行十个汉字加上换行\n".repeat(300);
    for (service, place, success, count) in
        [("discord", "/content", "", 2), ("wecom", "/text/content", r#"{"errcode":0}"#, 5)]
    {
        let site =
            Site::replying([reply(429, &[("retry-after", "0.01")], ""), reply(200, &[], success)]);
        let env = TestEnv::new().within(World::of(&[&site]));
        let send = |text: &str| {
            env.run("chat.send", json!({ "text": text, "service": service, "url": site.url("/") }))
        };
        send(&text).unwrap();
        assert_eq!(send(&text.repeat(20)).unwrap_err().code, "chat.too_many_parts");
        let bodies = bodies(&site);
        let parts: Vec<_> =
            bodies[1..].iter().map(|body| body.pointer(place).unwrap().as_str().unwrap()).collect();
        let fits = |part: &str| {
            if service == "wecom" { part.len() <= 2048 } else { part.chars().count() <= 2000 }
        };
        assert!(parts.iter().all(|part| fits(part) && part.ends_with('\n')));
        assert_eq!((parts.len(), parts.concat()), (count, text.clone()));
    }
}

#[test]
fn dingtalk_gets_no_more_than_twenty_messages_a_minute() {
    let site = Site::replying([reply(200, &[], r#"{"errcode":0}"#)]);
    let env = TestEnv::new().within(World::of(&[&site]));
    let arguments = json!({ "text": "Hi", "service": "dingtalk", "url": site.url("/busy") });
    (0..20).for_each(|_| drop(env.run("chat.send", arguments.clone()).unwrap()));
    let step = json!({ "kind": "node", "id": "a", "node": "chat.send", "arguments": arguments, "policy": { "timeout_seconds": 1 } });
    assert_eq!(
        (&*env.steps(json!([step]), "a").unwrap_err().code, site.heard().len()),
        ("run.timeout", 20)
    );
}

#[test]
fn bots_get_a_signature_of_the_time_and_never_the_key() {
    const KEY: &str = "SEC-sign-me";
    let site = Site::replying([reply(200, &[], r#"{"errcode":0,"code":0}"#)]);
    let world = World::of(&[&site])
        .with_secret("signed", &site.url("/?access_token=t"))
        .with_secret("key", KEY);
    let env = TestEnv::new().within(world);
    for service in ["dingtalk", "feishu"] {
        let arguments = json!({ "text": "Hi", "service": service, "secret": "signed", "signing_secret": "key" });
        env.run("chat.send", arguments).unwrap();
    }
    let sign = |text: &str, key: &str| BASE64_STANDARD.encode(hmac_sha256::HMAC::mac(text, key));
    let now = jiff::Timestamp::now();
    let heard = site.heard();
    let query: Vec<_> =
        url::form_urlencoded::parse(heard[0].line.as_bytes()).map(|(_, value)| value).collect();
    assert!((now.as_millisecond() - query[1].parse::<i64>().unwrap()).abs() < 600_000);
    assert_eq!(query[2], sign(&format!("{}\n{KEY}", query[1]), KEY));
    let body = bodies(&site).remove(1);
    let time = body["timestamp"].as_str().unwrap();
    assert!((now.as_second() - time.parse::<i64>().unwrap()).abs() < 600);
    assert_eq!(body["sign"], sign("", &format!("{time}\n{KEY}")));
    assert!(!format!("{heard:?}").contains(KEY));
}

#[test]
fn microsoft_gets_starttls_and_its_refusal_of_passwords_is_explained() {
    use tenon_mail::MailSecurity::{StartTls, Tls};
    let usual = |host| {
        let server = tenon_mail::MailServer::new(tenon_mail::Protocol::Smtp, host, None, None);
        (server.security, server.port)
    };
    assert_eq!([usual("SMTP.office365.com"), usual("smtp-mail.outlook.com")], [(StartTls, 587); 2]);
    assert_eq!(usual("smtp.example.com"), (Tls, 465));
    let site =
        Site::mail("535 5.7.139 Authentication unsuccessful, basic authentication is disabled");
    assert_eq!(mail(&site, json!({})).unwrap_err().code, "mail.passwords_off");
}
