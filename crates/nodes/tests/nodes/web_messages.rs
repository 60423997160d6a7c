use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};
use tenon_engine::Fault;
use tenon_tests::site::{Site, reply};

use crate::desk::Desk;
use crate::world::World;

fn mail(site: &Site, changes: Json) -> Result<Json, Fault> {
    let mut arguments = json!({
        "text": "one\n.\ntwo", "to": "a@example.com", "subject": "Hi", "from": "me@example.com",
        "server": "127.0.0.1", "port": site.port, "security": "none", "secret": "mail",
    });
    arguments.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let world = World::of(&[site]).with_secret("mail", "open sesame");
    Desk::new().within(world).with("in/单.pdf", [0xff, 0, 1]).run("mail.send", arguments)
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
        let desk = Desk::new().within(world);
        let send =
            || desk.run("chat.send", json!({ "text": text, "service": service, "secret": "hook" }));
        send().unwrap();
        let payload: Json = serde_json::from_str(&site.heard()[0].body).unwrap();
        assert_eq!(payload.pointer(place).unwrap(), sent);
        assert_eq!(send().unwrap_err().code, "chat.refused");
        let message =
            "the address in the secret \"hook\" answered with status 404: no hook [secret]";
        assert_eq!(send().unwrap_err().message, message);
    }
}
