//! AI steps on whole documents, and on texts that the model can't hold at once.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use tenon_engine::Question;

use crate::pdfs::{latin, saved};
use crate::test_env::TestEnv;
use crate::world::World;

/// With a model that holds 3,000 bytes.
fn env(model: impl Fn(&Question) -> String + Send + Sync + 'static) -> TestEnv {
    let model = Some(Arc::new(model) as _);
    TestEnv::new().within(World { model, model_holds: Some(3000), ..World::default() })
}

/// About 20,000 bytes, with each of `facts` in a paragraph far from the others.
fn long_text(facts: [&str; 3]) -> String {
    let filler = "Nothing happened that day. 那天无事。\n\n".repeat(150);
    facts.map(|fact| format!("{filler}{fact}")).join("\n\n")
}

fn lines_with(text: &str, word: &str) -> String {
    format!("- {}", Vec::from_iter(text.lines().filter(|line| line.contains(word))).join(" "))
}

fn written(env: &TestEnv, node: &str, arguments: Json) -> String {
    env.chain(&[(node, arguments), ("file.write", json!({ "path": "out.txt" }))]).unwrap();
    env.text("out.txt")
}

#[test]
fn a_long_text_is_rewritten_whole_with_its_paragraphs() {
    let text = long_text(["one", "two", "three"]);
    let env = env(|asked| match asked.schema {
        Some(_) => r#"{"label": "each part"}"#.to_owned(),
        None => asked.input.to_uppercase(),
    });
    for (node, arguments) in [
        ("ai.translate", json!({ "text": text, "language": "capitals" })),
        ("ai.prompt", json!({ "text": text, "instruction": "Use capitals." })),
    ] {
        assert!(written(&env, node, arguments).trim_end() == text.to_uppercase(), "{node}");
    }
}

#[test]
fn a_summary_or_a_label_draws_on_every_part() {
    let text = long_text(["fact A", "fact B", "fact C"]);
    let env = env(|asked| match asked.schema {
        Some(_) => json!({ "label": asked.input.matches("fact").count().to_string() }).to_string(),
        None => lines_with(&asked.input, "fact"),
    });
    let summary = written(&env, "ai.summarize", json!({ "text": text }));
    assert!(["fact A", "fact B", "fact C"].iter().all(|fact| summary.contains(fact)), "{summary}");
    let label = env.run("ai.classify", json!({ "text": text, "labels": ["1", "2", "3"] }));
    assert_eq!(label.unwrap()["label"], "3");
}

#[test]
fn notes_that_get_no_shorter_end_the_step() {
    let arguments = json!({ "text": long_text(["a", "b", "c"]) });
    let refused = env(|asked| asked.input.clone()).run("ai.summarize", arguments);
    assert_eq!(refused.unwrap_err().code, "ai.too_long");
}

#[test]
fn the_model_settles_values_that_the_parts_disagree_on() {
    let text = long_text(["Buyer: Ash", "Sum so far: 40", "Sum in all: 95"]);
    let env = env(|asked| {
        let after = |label| asked.input.lines().find_map(|line| line.strip_prefix(label));
        let sum = after("Sum in all: ").or(after("Sum so far: "));
        json!({ "buyer": after("Buyer: "), "sum": sum }).to_string()
    });
    let found = env.run("ai.extract", json!({ "text": text, "fields": ["buyer", "sum"] }));
    assert_eq!(found.unwrap()["data"], json!({ "buyer": "Ash", "sum": "95" }));
}

#[test]
fn a_value_counts_only_if_the_text_has_it_in_some_spelling() {
    let text = "HOLT  Timber, no. 00417, 2024年3月5日, due 01/02/2024, ￥1,120.50";
    for (value, is_kept) in [
        ("Holt Timber", true),
        ("1120.5", true),
        ("2024-03-05", true),
        ("00417", true),
        ("Holt Lumber", false),
        ("120.50", false),
        ("-1120.5", false),
        ("0417", false),
        ("2024-05-03", false),
        ("2024-01-02", false),
    ] {
        let env = env(move |_| json!({ "it": value }).to_string());
        let found = env.run("ai.extract", json!({ "text": text, "fields": ["it"] })).unwrap();
        assert_eq!(found["data"]["it"].as_str(), is_kept.then_some(value), "{value}");
    }
}

#[test]
fn doubtful_documents_stay_out_of_the_table_each_with_its_reason() {
    let env = env(|asked| {
        let (who, sum) = match asked.input.split_whitespace().next().unwrap() {
            "Ash" => ("Ash", "12.50"),
            "Closed" => ("Monday", "Closed"),
            "Elm" => ("Elm", "99"),
            _ => ("Oak", ""),
        };
        json!({ "who": who, "sum": sum }).to_string()
    });
    let env = crate::scans::samples(env)
        .with("ash.pdf", saved(latin(&["Ash 12.50"])))
        .with("again.pdf", saved(latin(&["Ash 12.50"])))
        .with("elm.txt", "Elm 19")
        .with("oak.txt", "Oak")
        .with("torn.pdf", "%PDF");
    let files = ["ash.pdf", "sign.png", "again.pdf", "elm.txt", "oak.txt", "torn.pdf"];
    let found = env.run("ai.extract_table", json!({ "files": files, "fields": ["who", "sum"] }));
    let found = found.unwrap();
    let sure = json!([["Ash", "12.50", "ash.pdf"], ["Monday", "Closed", "sign.png"]]);
    assert_eq!(found["table"]["first_rows"], sure);
    let unsure = found["needs_a_look"]["first_rows"].as_array().unwrap();
    let reasons = ["a copy of ash.pdf", "isn't in the document", "wasn't found", "as a PDF"];
    assert_eq!(unsure.len(), reasons.len());
    for ((row, file), reason) in unsure.iter().zip(&files[2..]).zip(reasons) {
        assert!(row[0] == *file && row[1].as_str().unwrap().contains(reason), "{row}");
    }

    let lenient = json!({ "files": ["oak.txt"], "fields": ["who", "sum"], "optional": ["sum"] });
    assert_eq!(env.run("ai.extract_table", lenient).unwrap()["table"]["row_count"], 1);
}

#[test]
fn the_letterhead_of_a_word_document_is_searched_too() {
    use crate::word::{docx, paragraph};
    let letter = docx(&paragraph(&["Please pay."]), &paragraph(&["Holt Timber"]));
    let env = env(|asked| json!({ "who": asked.input.lines().next() }).to_string());
    let arguments = json!({ "files": ["a.docx"], "fields": ["who"] });
    let found = env.with("a.docx", letter).run("ai.extract_table", arguments).unwrap();
    assert_eq!(found["table"]["first_rows"], json!([["Holt Timber", "a.docx"]]));
}

#[test]
fn punctuation_alone_is_no_value() {
    let env = env(|_| json!({ "who": ", Ash", "sum": ",", "day": "...", "unit": "€" }).to_string());
    let arguments = json!({ "text": "Ash, 12 €...", "fields": ["who", "sum", "day", "unit"] });
    let found = env.run("ai.extract", arguments).unwrap();
    assert_eq!(found["data"], json!({ "who": "Ash", "sum": null, "day": null, "unit": "€" }));
}
