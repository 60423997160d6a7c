use serde_json::json;
use tenon_workflow::{Catalog, Label, Language, Shape, as_schema};

use crate::catalog::*;

#[test]
fn text_that_spells_a_value_is_taken() {
    let record = Shape::Record {
        fields: vec![
            field("n", Shape::Integer),
            field("way", choice(&["up", "down"])).default("up"),
        ],
    };
    for (shape, given, exact) in [
        (Shape::Integer, json!(" 20 "), json!(20)),
        (Shape::Integer, json!(20.0), json!(20)),
        (Shape::Number, json!("0.5"), json!(0.5)),
        (Shape::Text, json!(7), json!("7")),
        (Shape::Boolean, json!("TRUE"), json!(true)),
        (Shape::Date, json!("2024-03-05"), json!("2024-03-05")),
        (choice(&["up"]), json!("Up"), json!("up")),
        (list(Shape::Text), json!("a, b"), json!(["a, b"])),
        (list(Shape::Integer), json!("[1, 2]"), json!([1, 2])),
        (record, json!({ "n": "1" }), json!({ "n": 1, "way": "up" })),
    ] {
        assert_eq!(field("f", shape).coerce(&given), Ok(exact));
    }
}

#[test]
fn a_value_that_does_not_fit_gets_the_reason() {
    for (field, given, why) in [
        (field("f", Shape::Integer), json!(1.5), "must be a whole number, not 1.5"),
        (field("f", Shape::Number), json!("NaN"), "must be a number, not \"NaN\""),
        (field("f", Shape::Integer).min(1), json!(0), "must be at least 1, not 0"),
        (field("f", choice(&["a", "b"])), json!("c"), "must be one of a, b, not \"c\""),
        (
            field("f", Shape::Date),
            json!("2024-02-30"),
            "must be a date written like 2024-03-05, not \"2024-02-30\"",
        ),
        (
            field("f", list(Shape::Integer)),
            json!([1, "x"]),
            "item 2 must be a whole number, not \"x\"",
        ),
        (field("f", Shape::Text), json!(null), "needs a value"),
    ] {
        assert_eq!(field.coerce(&given).unwrap_err().en, why);
    }
}

#[test]
fn form_json_has_json_schema_with_defaults_and_tenons_types() {
    let form = catalog().form("image.compress").unwrap().to_json();
    assert_eq!(form["inputs"]["required"], json!(["image"]));
    assert_eq!(form["inputs"]["properties"]["quality"]["default"], 70);
    assert_eq!(form["outputs"]["properties"]["image"]["x-type"], "image");
}

#[test]
fn help_is_saved_in_both_languages_and_one_is_enough_to_read_it() {
    let fields = [field("x", Shape::Integer).help(("In pixels.", "单位是像素。"))];
    let schema = as_schema::serialize(&fields, serde_json::value::Serializer).unwrap();
    assert_eq!(schema["properties"]["x"]["description"], "In pixels.");
    assert_eq!(as_schema::deserialize(schema).unwrap(), fields);

    let plain = json!({ "properties": { "x": { "description": "Any word." } } });
    assert_eq!(as_schema::deserialize(plain).unwrap()[0].help, Label::verbatim("Any word."));
}

#[test]
fn latin_file_names_do_not_make_a_request_english() {
    assert_eq!(Language::of("把 photo.png 裁剪一下"), Language::Zh);
    assert_eq!(Language::of("Sort the rows of the sheet by the column 名"), Language::En);
}
