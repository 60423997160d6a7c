//! Structured data, lists, numbers and dates.

mod date;
mod json;
mod key;
mod list;
mod long_numbers;
pub mod number;
mod xml;
mod yaml;

use indexmap::IndexMap;
use tenon_engine::{Fault, Registry, Value, fields};

pub use self::key::Key;
pub use self::list::{check_length, span};
pub use self::long_numbers::{LARGEST_EXACT, LongNumbers};

/// As deep as serde_json reads. Values are walked by recursion.
const MAX_DEPTH: usize = 128;

type Record = IndexMap<String, Value>;

fields! {
    pub struct Data {
        data: Value => ("Data", "数据"),
    }
}

pub fn register(registry: &mut Registry) {
    json::register(registry);
    registry.add::<yaml::Parse>();
    registry.add::<yaml::Stringify>();
    registry.add::<xml::Parse>();
    registry.add::<xml::Stringify>();
    list::register(registry);
    registry.add::<number::Parse>();
    registry.add::<number::Calculate>();
    registry.add::<number::Format>();
    date::register(registry);
}

/// The record in the input named `input`.
pub fn record_of<'v>(value: &'v Value, input: &str) -> Result<&'v Record, Fault> {
    let Value::Record(record) = value else {
        let message = format!("\"{input}\" is {}, not a record with named values", noun(value));
        let hint = "Parse JSON text first, and take a list's records one by one in a loop.";
        return Err(Fault::new("data.not_record", message, hint));
    };
    Ok(record)
}

fn noun(value: &Value) -> &'static str {
    match value {
        Value::Null => "empty",
        Value::Boolean(_) => "true or false",
        Value::Number(_) => "a number",
        Value::Text(_) => "text",
        Value::Date(_) => "a date",
        Value::Formatted(formatted) => noun(&formatted.value),
        Value::Path(_) => "a path",
        Value::List(_) => "a list",
        Value::Record(_) => "a record",
        Value::Image(_) | Value::Table(_) | Value::Pdf(_) => "a file's content",
    }
}
