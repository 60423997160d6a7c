//! Text. What is found, filled in or replaced is never evaluated.

mod case;
mod code;
mod contains;
mod count;
mod diff;
mod extract;
pub mod fill;
mod filter_lines;
pub mod from_html;
mod markdown;
pub mod markdown_source;
pub mod pattern;
mod pieces;
pub mod replace;
mod slice;
mod template;
mod transcode;
mod trim;

use serde_json::Value as Json;
use tenon_engine::{Fault, Registry, Value, fault, fields};

const MAX_MEGABYTES: usize = 500;

fields! {
    pub struct Text {
        text: String => ("Text", "文本"),
    }
}

pub fn register(registry: &mut Registry) {
    registry.add::<template::Template>();
    registry.add::<fill::Fill>();
    registry.add::<replace::Replace>();
    registry.add::<extract::Extract>();
    registry.add::<contains::Contains>();
    registry.add::<pieces::Lines>();
    registry.add::<filter_lines::FilterLines>();
    registry.add::<pieces::Split>();
    registry.add::<pieces::Join>();
    registry.add::<count::Count>();
    registry.add::<case::Case>();
    registry.add::<trim::Trim>();
    registry.add::<slice::Slice>();
    registry.add::<diff::Diff>();
    registry.add::<transcode::Transcode>();
    registry.add::<code::Encode>();
    registry.add::<code::Decode>();
    registry.add::<markdown::Markdown>();
    registry.add::<from_html::ToText>();
}

/// A value as it reads inside a text. A list or a record is written as JSON.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::Formatted(formatted) => return formatted.text(),
        Value::Table(table) => return table.text(),
        _ => {}
    }
    match crate::plain::to_json(value) {
        Json::Null => String::new(),
        Json::String(text) => text,
        other => other.to_string(),
    }
}

/// For the steps whose result can be many times the size of what they are given.
fn check_size(bytes: usize) -> Result<(), Fault> {
    if bytes > MAX_MEGABYTES * 1_000_000 {
        return Err(fault!("text.too_large.result", limit = MAX_MEGABYTES));
    }
    Ok(())
}

/// The lines of a text, each with its line break, if it has one, apart.
fn lines_of(text: &str) -> impl Iterator<Item = (&str, &str)> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (line, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let ending;
        (ending, rest) =
            after.split_at(if after.starts_with("\r\n") { 2 } else { after.len().min(1) });
        Some((line, ending))
    })
}
