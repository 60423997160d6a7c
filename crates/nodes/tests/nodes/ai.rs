use std::sync::{Arc, Mutex};

use serde_json::{Value as Json, json};
use tenon_engine::{Fault, Question};

use crate::test_env::TestEnv;
use crate::world::World;

fn run(
    node: &str,
    arguments: Json,
    answers: &'static [&str],
) -> (Result<Json, Fault>, Vec<Question>) {
    let answers = Mutex::new(answers.iter());
    let model = move |_: &Question| answers.lock().unwrap().next().unwrap().to_string();
    let world = World { model: Some(Arc::new(model)), ..World::default() };
    let outcome = TestEnv::new().within(world.clone()).run(node, arguments);
    (outcome, world.asked.lock().unwrap().clone())
}

#[test]
fn a_label_is_always_one_of_those_given() {
    let arguments = json!({ "text": "Say maybe.", "labels": "Yes，No" });
    let (outcome, asked) = run("ai.classify", arguments.clone(), &[r#"{"label":"maybe"}"#, "no"]);
    assert_eq!(outcome.unwrap()["label"], "No");
    assert_eq!(
        asked[0].schema.as_ref().unwrap()["properties"]["label"]["enum"],
        json!(["Yes", "No"])
    );
    assert!(asked[0].input == "Say maybe." && !asked[0].instructions.contains("maybe"));
    assert!(asked[1].instructions.ends_with(r#"was refused: it is none of ["Yes","No"]."#));

    let (outcome, asked) = run("ai.classify", arguments, &["a", "", "c"]);
    assert_eq!((&*outcome.unwrap_err().code, asked.len()), ("ai.bad_answer", 3));
}

#[test]
fn a_record_has_exactly_the_fields_asked_for() {
    let answers = &[r#"{"房号":"007"}"#, r#"{"电话":"","房号":"007","other":1}"#];
    let (outcome, asked) =
        run("ai.extract", json!({ "text": "住 007", "fields": ["房号", "电话"] }), answers);
    assert_eq!(outcome.unwrap()["data"].to_string(), r#"{"房号":"007","电话":null}"#);
    assert!(asked[1].instructions.contains("it lacks \"电话\""));
}

#[test]
fn a_summary_keeps_to_its_length() {
    let arguments = json!({ "text": "泳池周一起维修三天。", "max_words": 4 });
    let (outcome, asked) = run("ai.summarize", arguments, &["泳池维修三天", "泳池维修。"]);
    assert_eq!(outcome.unwrap()["text"], "泳池维修。");
    assert!(asked[1].instructions.contains("it has 6 words"));
}

#[test]
fn a_blank_or_overlong_text_asks_nothing() {
    let translate =
        |text: String| run("ai.translate", json!({ "text": text, "language": "日语" }), &["茶"]);
    assert_eq!(translate(" ".into()), (Ok(json!({ "text": "" })), vec![]));
    let extracted = run("ai.extract", json!({ "text": " ", "fields": ["a"] }), &[r#"{"a":"x"}"#]);
    assert_eq!(extracted, (Ok(json!({ "data": { "a": null } })), vec![]));
    assert!(translate("茶".into()).1[0].instructions.contains("into 日语"));
    let (outcome, asked) = translate("茶".repeat(1_000_001));
    assert_eq!((&*outcome.unwrap_err().code, asked.len()), ("ai.too_long", 0));
}
