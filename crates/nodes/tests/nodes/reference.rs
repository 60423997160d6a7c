//! docs/node-reference.md is generated from the catalog.

use std::fs;

use serde_json::Value as Json;
use tenon_workflow::{Catalog, Field, Form, Shape};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/node-reference.md");
const START: &str = "\
<!-- Generated: TENON_UPDATE_DOCS=1 cargo test --workspace --test nodes -->
# Node reference

The rules that nodes share are in [Nodes](nodes.md).

| Node | Title | 名称 |
|---|---|---|
";

#[test]
fn the_reference_matches_the_catalog() {
    let expected = reference(tenon_nodes::registry().forms());
    if std::env::var_os("TENON_UPDATE_DOCS").is_some() {
        fs::write(PAGE, expected).unwrap();
    } else {
        let page = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
        assert!(page == expected, "docs/node-reference.md is stale; run with TENON_UPDATE_DOCS=1");
    }
}

fn reference(forms: &[Form]) -> String {
    let mut page = START.to_owned();
    for Form { id, title, .. } in forms {
        page += &format!("| [`{id}`](#{}) | {} | {} |\n", id.replace('.', ""), title.en, title.zh);
    }
    page + &forms.iter().map(section).collect::<String>()
}

fn section(form: &Form) -> String {
    let mut text =
        format!("\n## {}\n\n{} {}\n\n", form.id, form.description.en, form.description.zh);
    text += "| Input | Takes | Default | Meaning |\n|---|---|---|---|\n";
    text.extend(form.inputs.iter().map(|field| rows("", field)));
    if !form.needs_one_of.is_empty() {
        text += &format!("\nNeeds one of {}.\n", codes(&form.needs_one_of));
    }
    let outputs = form.outputs.iter().map(|field| {
        format!("`{}` ({}). {}", field.name, field.ty(), field.help.en).trim_end().to_owned()
    });
    text += &format!("\nGives {}\n\n", outputs.collect::<Vec<_>>().join(" Also "));
    for example in &form.examples {
        let arguments = Json::from(example.arguments.clone());
        text += &format!("- {} · {}<br>`{arguments}`\n", example.request.en, example.request.zh);
    }
    text
}

fn rows(prefix: &str, field: &Field) -> String {
    let name = format!("{prefix}{}", field.name);
    let default = match &field.default {
        Some(default) => format!("`{}`", default.to_string().trim_matches('"')),
        None if field.optional => "none".to_owned(),
        None => "required".to_owned(),
    };
    let range = match (field.minimum, field.maximum) {
        (Some(minimum), Some(maximum)) => format!(", {minimum} to {maximum}"),
        (Some(minimum), None) => format!(", from {minimum}"),
        (None, Some(maximum)) => format!(", up to {maximum}"),
        (None, None) => String::new(),
    };
    let meaning = format!("{}. {}", field.title.en, field.help.en).replace('|', "\\|");
    let takes = takes(&field.shape);
    let mut text = format!("| `{name}` | {takes}{range} | {default} | {} |\n", meaning.trim_end());
    if let Shape::List { item } = &field.shape
        && let Shape::Record { fields } = &**item
    {
        text.extend(fields.iter().map(|field| rows(&format!("{name}[]."), field)));
    }
    text
}

fn takes(shape: &Shape) -> String {
    match shape {
        Shape::Choice { options } => codes(options.iter().map(|option| &option.value)),
        Shape::List { item } => format!("list of {}s", takes(item)),
        Shape::Record { .. } => "record".to_owned(),
        Shape::Column => "column name".to_owned(),
        Shape::Integer => "whole number".to_owned(),
        Shape::File { .. } => "file".to_owned(),
        Shape::Folder { .. } => "folder".to_owned(),
        other => other.ty().to_string(),
    }
}

fn codes<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
