use std::io::{Error, ErrorKind};

use serde::{Deserialize, Serialize};
use serde_json::json;
use tenon_messages::{Label, Translation, explain, impl_explanation, msg};

#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub code: String,
    pub message: String,
    pub hint: String,
    pub zh: Option<Box<Translation>>,
}

impl_explanation!(Failure);

#[test]
fn an_argument_stays_text() {
    let path = "$1 {path} {{ \u{2068}";
    let message = msg!("file.not_found", path);
    assert_eq!(message, Label::new(format!("\"{path}\" doesn't exist"), format!("“{path}”不存在")));
}

#[test]
fn a_message_inside_another_is_in_the_same_language() {
    let list = msg!("type.list", item = msg!("type.image"));
    assert_eq!(list, Label::new("list of image", "图片列表"));
}

#[test]
fn a_doubled_brace_stands_for_one() {
    assert_eq!(msg!("pdf.bad_numbering.hint").en, "Write it like Page {page} of {pages}.");
}

#[test]
fn the_code_is_the_start_of_the_id() {
    let (code, message, hint) = explain!("zip.empty");
    assert_eq!(
        (code, &*message.zh, hint),
        ("zip.empty", "没有可打包的文件", msg!("zip.empty.hint"))
    );
    assert_eq!(tenon_messages::code_of("zip.too_large.files"), "zip.too_large");
}

#[test]
fn an_error_that_was_stored_without_chinese_shows_its_english() {
    let stored = json!({ "code": "file.failed", "message": "it broke", "hint": "Wait." });
    let failure: Failure = serde_json::from_value(stored).unwrap();
    assert_eq!(failure.message(), Label::verbatim("it broke"));

    let failure = failure.with_hint(Label::new("Retry.", "请重试。"));
    assert_eq!(failure.explanation(), Label::new("it broke. Retry.", "it broke。请重试。"));
    let failure = failure.with_message(Label::new("it stopped", "已停止"));
    assert_eq!(json!(failure)["zh"], json!({ "message": "已停止", "hint": "请重试。" }));
}

#[test]
fn a_common_system_error_is_explained_in_chinese() {
    let refused = Label::of_error(&Error::new(ErrorKind::ConnectionRefused, "refused"));
    assert_eq!(refused, Label::new("refused", "连接被拒绝：refused"));
    assert_eq!(Label::of_error(&Error::other("odd")), Label::verbatim("odd"));
}

#[test]
fn a_message_keeps_both_languages_inside_another_error() {
    let message = msg!("zip.empty");
    let boxed: Box<dyn std::error::Error> = message.clone().into();
    assert_eq!(boxed.to_string(), message.en);
    assert_eq!(Label::of_error(&*boxed), message);
    assert_eq!(Label::of_error(&Error::other(message.clone())), message);
}
