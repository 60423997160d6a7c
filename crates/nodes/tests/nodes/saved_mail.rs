use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::test_env::{TestEnv, gbk};

pub fn samples(env: TestEnv) -> TestEnv {
    env.with("seeds.eml", seeds())
}

pub fn seeds() -> String {
    let parts = [
        "\nThe list is attached.".to_owned(),
        attached("text/csv", "list.csv", b"kale"),
        attached("application/pdf", "bill.pdf", b"%PDF"),
    ];
    mail("Seeds", &parts)
}

fn mail(subject: &str, parts: &[String]) -> String {
    let parts: String = parts.iter().flat_map(|part| ["--cut\n", part, "\n"]).collect();
    let head = "From: Shop <shop@example.com>\nTo: a@example.com, Bo <b@example.com>\nDate: Fri, 15 Mar 2024 12:00:00 +0000";
    format!("{head}\nSubject: {subject}\nContent-Type: multipart/mixed; boundary=cut\n\n{parts}--cut--\n").replace('\n', "\r\n")
}

fn attached(kind: &str, name: &str, bytes: &[u8]) -> String {
    let head =
        format!("Content-Type: {kind}\nContent-Disposition: attachment; filename=\"{name}\"");
    format!("{head}\nContent-Transfer-Encoding: base64\n\n{}", BASE64_STANDARD.encode(bytes))
}

fn in_gbk(text: &str) -> String {
    format!("=?gb2312?B?{}?=", BASE64_STANDARD.encode(gbk(text)))
}

#[test]
fn a_chinese_html_mail_is_read_as_plain_text() {
    let body = BASE64_STANDARD.encode(gbk("<style>p{}</style><p>发票已寄出</p>"));
    let part = format!(
        "Content-Type: text/html; charset=gb2312\nContent-Transfer-Encoding: base64\n\n{body}"
    );
    let env = TestEnv::new()
        .with("a.eml", mail(&in_gbk("三月发票"), &[part]))
        .with("b.eml", "just a note");
    let found = env.run("mail.read", json!({ "file": "a.eml" })).unwrap();
    assert_eq!(
        [&found["subject"], &found["text"], &found["sender_name"]],
        ["三月发票", "发票已寄出", "Shop"]
    );
    assert_eq!(found["to"], json!(["a@example.com", "b@example.com"]));
    assert!(found["date"].as_str().unwrap().starts_with("2024-03-1"));
    assert_eq!(
        env.run("mail.read", json!({ "file": "b.eml" })).unwrap_err().code,
        "mail.unreadable"
    );
}

#[test]
fn every_attachment_is_saved_as_it_was_sent_and_inside_the_folder() {
    let parts = [
        "\nHello".to_owned(),
        attached("text/csv; charset=gbk", &in_gbk("名单.csv"), &gbk("王芳")),
        attached("application/pdf", "../a.pdf", b"one"),
        attached("application/pdf", "a.pdf", b"two"),
        "Content-Type: text/plain\nContent-Disposition: inline; filename=note.txt\n\ninline"
            .to_owned(),
        "Content-Type: message/rfc822\n\nSubject: Earlier\n\nforwarded".to_owned(),
    ];
    let env = TestEnv::new().with("a.eml", mail("Files", &parts));
    let arguments = json!({ "file": "a.eml", "folder": "out", "if_exists": "replace" });
    env.run("mail.save_attachments", arguments).unwrap();
    assert_eq!(env.bytes("out/名单.csv"), gbk("王芳"));
    assert_eq!(
        ["a.pdf", "a (2).pdf", "note.txt"].map(|it| env.text(&format!("out/{it}"))),
        ["one", "two", "inline"]
    );
    assert_eq!(env.text("out/Earlier.eml"), "Subject: Earlier\r\n\r\nforwarded");
    assert_eq!(env.path("out").read_dir().unwrap().count(), 5);
}

#[test]
fn headers_that_name_no_encoding_are_read() {
    let file =
        gbk(&mail("报价", &["\nHello".to_owned(), attached("text/csv", "报价单.csv", b"1")]));
    let western = b"From: a@example.com\r\nSubject: Gr\xF6\xDFe der Bestellung\r\n\r\nHallo";
    let env = TestEnv::new().with("a.eml", file).with("b.eml", western);
    let found = env.run("mail.read", json!({ "file": "a.eml" })).unwrap();
    assert_eq!([&found["subject"], &found["attachments"][0]], ["报价", "报价单.csv"]);
    let found = env.run("mail.read", json!({ "file": "b.eml" })).unwrap();
    assert_eq!(found["subject"], "Größe der Bestellung");
}
