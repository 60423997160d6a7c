//! Each grammar is run by llama.cpp's own parser.

use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::sampling::LlamaSampler;
use llama_cpp_2::token::data::LlamaTokenData;
use llama_cpp_2::token::data_array::LlamaTokenDataArray;
use serde_json::{Value as Json, json};
use tenon_local::grammar::{OutputForm, SchemaError, compile};
use tokio::sync::OnceCell;

static VOCABULARY: OnceCell<LlamaModel> = OnceCell::const_new();

pub async fn accepts(grammar: &str, text: &str) -> bool {
    let load = async || {
        let gguf = crate::installed("smollm2-135m").await;
        let mut backend = LlamaBackend::init().unwrap();
        backend.void_logs();
        let params = LlamaModelParams::default().with_vocab_only(true);
        LlamaModel::load_from_file(&backend, gguf, &params).unwrap()
    };
    let model = VOCABULARY.get_or_init(load).await;
    let mut sampler = LlamaSampler::grammar(model, grammar, "root").expect(grammar);
    let tokens = model.vocab().tokenize(text.as_bytes(), false, false);
    tokens.into_iter().chain([model.vocab().eos()]).all(|token| {
        let mut next = LlamaTokenDataArray::new(vec![LlamaTokenData::new(token, 0.0, 0.0)], false);
        sampler.apply(&mut next);
        let is_allowed = next.data[0].logit().is_finite();
        if is_allowed {
            sampler.accept(token);
        }
        is_allowed
    })
}

async fn check(schema: Json, good: &[&str], bad: &[&str]) {
    let grammar = compile(&[OutputForm::bare(&schema)]).unwrap();
    for text in good {
        assert!(accepts(&grammar, text).await, "{schema} should allow {text}");
    }
    for text in bad {
        assert!(!accepts(&grammar, text).await, "{schema} should refuse {text}");
    }
}

#[tokio::test]
async fn scalars() {
    check(json!({ "type": "integer" }), &["0", "-12"], &["01", "1.5", "", "-"]).await;
    check(json!({ "type": "integer", "minimum": 0 }), &["600"], &["-1"]).await;
    check(json!({ "type": "number" }), &["3", "-0.25", "1e-7"], &["1.", ".5"]).await;
    check(json!({ "type": ["boolean", "null"] }), &["true", "false", "null"], &["0"]).await;
}

#[tokio::test]
async fn strings() {
    let escaped = json!("a\"\\\n\u{1}中🙂").to_string();
    let bad = ["\"a\nb\"", r#""\x""#, r#""\ud800""#, r#""a"#];
    check(json!({ "type": "string" }), &[r#""""#, &escaped], &bad).await;
    let short = json!({ "type": "string", "minLength": 1, "maxLength": 2 });
    check(short, &[r#""中\n""#], &[r#""""#, r#""中文字""#]).await;
    for max in [2000, 2001, u64::MAX] {
        check(json!({ "type": "string", "maxLength": max }), &[r#""abc""#], &["1"]).await;
    }
}

#[tokio::test]
async fn literals_stay_text() {
    let values = json!(["订单\"三月\".csv", "C:\\new\\x41", "a\" | \"b", "#\n[x]*\0", 1.5, null]);
    let good: Vec<_> = values.as_array().unwrap().iter().map(Json::to_string).collect();
    let good: Vec<_> = good.iter().map(String::as_str).collect();
    check(json!({ "enum": values }), &good, &[r#""订单""#, r#""a""#, "1"]).await;
    let constant = json!({ "const": { "b": [1], "a": null } });
    check(constant, &[r#"{"b":[1],"a":null}"#], &[r#"{"b":[1]}"#]).await;
    check(json!({ "const": null }), &["null"], &["1"]).await;
    let key = json!({ "properties": { "列\"\\": { "const": 1 } }, "required": ["列\"\\"] });
    check(key, &[r#"{"列\"\\":1}"#], &["{}"]).await;
}

#[tokio::test]
async fn objects_keep_their_order_with_any_mix_of_optional_properties() {
    let subset = |mask: u8| {
        ["z", "a", "m"].into_iter().enumerate().filter(move |(bit, _)| mask >> bit & 1 == 1)
    };
    for required in 0..8 {
        let names: Vec<_> = subset(required).map(|(_, name)| name).collect();
        let one = json!({ "const": 1 });
        let schema = json!({ "properties": { "z": one, "a": one, "m": one }, "required": names });
        let grammar = compile(&[OutputForm::bare(&schema)]).unwrap();
        for given in 0..8 {
            let text = Json::from_iter(subset(given).map(|(_, name)| (name, 1))).to_string();
            let is_valid = given & required == required;
            assert_eq!(accepts(&grammar, &text).await, is_valid, "{schema} {text}");
        }
        for text in
            [r#"{"a":1,"z":1,"m":1}"#, r#"{"z":1, "a":1,"m":1}"#, r#"{,"a":1}"#, r#"{"z":1,}"#]
        {
            assert!(!accepts(&grammar, text).await, "{schema} {text}");
        }
    }
}

#[tokio::test]
async fn maps_and_any_json() {
    let map = json!({ "type": "object", "additionalProperties": { "type": "integer" } });
    check(map, &["{}", r#"{"a":1,"名":2}"#], &[r#"{"a":"1"}"#]).await;
    check(json!({ "type": "object" }), &[r#"{"a":[]}"#], &["[]"]).await;
    check(json!({ "type": "object", "properties": {} }), &["{}"], &[r#"{"a":1}"#]).await;
    check(json!({ "additionalProperties": false }), &["{}"], &[r#"{"a":1}"#]).await;
    for any in [json!(true), json!({})] {
        check(any, &[r#"{"a":[1,-2.5,"x",null,{}]}"#, "7"], &["[1,]", "{a:1}", "[1, 2]"]).await;
    }
}

#[tokio::test]
async fn arrays_keep_to_their_bounds() {
    for (prefix, min, max) in (0..3).flat_map(|prefix| {
        (0..4).flat_map(move |min| {
            (min..4).map(Some).chain([None]).map(move |max| (prefix, min, max))
        })
    }) {
        let schema = json!({
            "type": "array",
            "prefixItems": vec![json!({ "const": 1 }); prefix],
            "items": { "const": 2 },
            "minItems": min,
            "maxItems": max,
        });
        let grammar = compile(&[OutputForm::bare(&schema)]).unwrap();
        for length in 0..6 {
            let items = (0..length).map(|index| if index < prefix { 1 } else { 2 });
            let text = Json::from_iter(items).to_string();
            let is_valid = length >= min && max.is_none_or(|max| length <= max);
            assert_eq!(accepts(&grammar, &text).await, is_valid, "{schema} {text}");
        }
    }
    let pair = json!({ "prefixItems": [{ "const": 1 }, { "type": "string" }], "items": false });
    check(pair, &[r#"[1,"a"]"#], &[r#"[1,"a",1]"#, r#"["a",1]"#]).await;
}

#[tokio::test]
async fn alternatives_and_references() {
    let schema = json!({
        "$ref": "#/$defs/Tree",
        "$defs": { "Tree": { "oneOf": [
            { "type": "integer" },
            { "properties": { "all": { "items": { "$ref": "#/$defs/Tree" } } }, "required": ["all"] },
        ] } },
    });
    check(schema, &["1", r#"{"all":[1,{"all":[]}]}"#], &[r#"{"all":["1"]}"#]).await;
}

#[tokio::test]
async fn a_part_that_nothing_fits_is_left_out() {
    let none = json!({ "enum": [] });
    let needs_one = json!({ "properties": { "a": none }, "required": ["a"] });
    check(json!({ "anyOf": [needs_one, { "const": 1 }] }), &["1"], &["{}"]).await;
    check(json!({ "properties": { "a": none } }), &["{}"], &[r#"{"a":1}"#]).await;
    check(json!({ "items": none }), &["[]"], &["[1]"]).await;
    assert_eq!(compile(&[OutputForm::bare(&needs_one)]), Err(SchemaError::Impossible));
}

#[test]
fn says_what_it_cannot_enforce() {
    let error = |schema| compile(&[OutputForm::bare(&schema)]).unwrap_err().to_string();
    assert!(error(json!({ "$ref": "#/$defs/Gone" })).contains("#/$defs/Gone"));
    assert!(error(json!({ "allOf": [{}, {}] })).contains("allOf"));
    assert!(error(json!({ "anyOf": [{}], "properties": {} })).contains("beside properties"));
    assert!(error(json!({ "type": "date" })).contains("date"));
}
