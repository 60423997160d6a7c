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
use tenon_engine::{Fault, Registry, Value, fault, fields};
use tenon_messages::msg;
use tenon_workflow::Label;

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
        return Err(fault!("data.not_record", input, noun = noun(value)));
    };
    Ok(record)
}

fn noun(value: &Value) -> Label {
    match value {
        Value::Null => msg!("data.empty"),
        Value::Boolean(_) => msg!("data.true_false"),
        Value::Number(_) => msg!("data.number"),
        Value::Text(_) => msg!("data.text"),
        Value::Date(_) => msg!("data.date"),
        Value::Formatted(formatted) => noun(&formatted.value),
        Value::Path(_) => msg!("data.path"),
        Value::List(_) => msg!("data.list"),
        Value::Record(_) => msg!("data.record"),
        Value::Image(_) | Value::Table(_) | Value::Pdf(_) => msg!("data.file_content"),
    }
}
