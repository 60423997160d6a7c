//! A table with a row for each file: which fact goes under which heading.

use serde_json::json;

use super::Draft;
use super::columns::new_names;
use crate::narrowing::kind::Kind;
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::Said;

/// The headings, the steps of `slot` that find the facts, and a formula for one row.
pub fn facts(said: &Said, slot: &str) -> Option<(Vec<String>, Vec<Draft>, String)> {
    let (headings, kind) = (new_names(said), said.chore.source_kind());
    let mut steps: Vec<Draft> = Vec::new();
    let mut output = |node: &str, arguments, output: &str| {
        let step = Draft::new(node, arguments);
        let place = steps.iter().position(|it| *it == step).unwrap_or_else(|| {
            steps.push(step);
            steps.len() - 1
        });
        if place == 0 {
            format!("{slot}.{output}")
        } else {
            format!("{slot}_{}.{output}", place + 1)
        }
    };
    let reader = [(Kind::Pdf, "pdf.text"), (Kind::Word, "word.text")]
        .into_iter()
        .find(|it| it.0 == kind)
        .map_or("file.read", |it| it.1);
    let quotes = said.hits(pattern!("<quote>"));
    let mut cells = Vec::new();
    for heading in &headings {
        let is = |pattern: &crate::narrowing::pattern::Pattern| {
            pattern.is_in(&heading.replace('_', " "))
        };
        let label = quotes.iter().find(|hit| {
            hit.literal(0)
                .is_some_and(|it| it.value.to_lowercase().contains(&heading.to_lowercase()))
        });
        let counted = [
            ("words", pattern!("words?|.*[字词]数")),
            ("lines", pattern!("lines?|.*行数")),
            ("characters", pattern!("char~")),
        ];
        cells.push(match (label, counted.into_iter().find(|it| is(it.1))) {
            (Some(label), _) => {
                let (label, text) = (label.take(0), output(reader, json!({}), "text"));
                let after = label.split_inclusive([':', '：']).next().unwrap_or(&label);
                output(
                    "text.extract",
                    json!({ "text": { "expression": text }, "after": after }),
                    "first",
                )
            }
            _ if is(pattern!("width|.*宽")) => output("image.facts", json!({}), "width"),
            _ if is(pattern!("height|.*高")) => output("image.facts", json!({}), "height"),
            _ if is(pattern!("pages?|.*页")) => output("pdf.facts", json!({}), "page_count"),
            _ if is(pattern!("size|bytes|.*(大小|字节)")) => {
                output("file.facts", json!({}), "size")
            }
            _ if is(pattern!("ext~|type|.*(扩展名|后缀|类型)")) => {
                "item.extension".to_owned()
            }
            (_, Some((unit, _))) => {
                let text = output(reader, json!({}), "text");
                output(
                    "text.count",
                    json!({ "text": { "expression": text }, "unit": unit }),
                    "count",
                )
            }
            _ if is(pattern!("file~|name|.*(文件|名)"))
                || cells.is_empty() && quotes.is_empty() =>
            {
                let is_bare = said.has(pattern!("<no_extension>"));
                if is_bare { "item.stem" } else { "item.name" }.to_owned()
            }
            _ => return None,
        });
    }
    if steps.is_empty() {
        steps.push(Draft::new("file.facts", json!({})));
    }
    (!cells.is_empty()).then(|| (headings, steps, format!("[{}]", cells.join(", "))))
}
