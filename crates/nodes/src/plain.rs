//! Values as plain JSON, for servers, scripts and other workflows.

use serde_json::{Map, Value as Json};
use tenon_engine::{Context, Fault, Row, Value, fault};

use crate::data::{LARGEST_EXACT, LongNumbers};
use crate::table::totals;

/// A table becomes a list of records.
pub fn to_json(value: &Value) -> Json {
    match value {
        Value::Table(table) => {
            let record = |row: &Row| -> Json {
                let cells = row.iter().map(|cell| cell.to_value().to_json());
                table.columns.iter().cloned().zip(cells).collect()
            };
            table.rows.iter().map(record).collect()
        }
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Record(record) => record.iter().map(|(key, it)| (key, to_json(it))).collect(),
        other => other.to_json(),
    }
}

/// For a step that calculates: a table without its totals, and any other value as it is.
pub fn without_totals(value: &Value, context: &Context) -> Result<Value, Fault> {
    match value {
        Value::Table(table) => totals::left_out(table, context).map(Value::Table),
        other => Ok(other.clone()),
    }
}

/// Parses a server's answer. A number that is too long to be held exactly becomes text.
pub fn parse(text: &str) -> serde_json::Result<Json> {
    serde_json::from_str(&LongNumbers::Text.quote_in(text).unwrap_or(text.into()))
}

/// A whole number that is too long to be held exactly, such as an id, becomes text.
pub fn from_json(json: &Json) -> Value {
    match json {
        Json::Number(n) if n.as_i128().is_some_and(|n| n.unsigned_abs() > LARGEST_EXACT.into()) => {
            Value::Text(n.to_string().into())
        }
        Json::Array(items) => Value::List(items.iter().map(from_json).collect()),
        Json::Object(entries) => {
            let entries = entries.iter().map(|(key, json)| (key.clone(), from_json(json)));
            Value::Record(std::sync::Arc::new(entries.collect()))
        }
        other => Value::from_json(other),
    }
}

/// The entries of an input that takes names with values, which a form gives as JSON text.
pub fn record(field: &str, value: Option<&Value>) -> Result<Map<String, Json>, Fault> {
    let json = match value {
        None => return Ok(Map::new()),
        Some(Value::Text(text)) if text.trim().is_empty() => return Ok(Map::new()),
        Some(Value::Text(text)) => serde_json::from_str(text).unwrap_or_default(),
        Some(value) => to_json(value),
    };
    let Json::Object(entries) = json else {
        return Err(fault!("run.bad_value.not_pairs", field));
    };
    Ok(entries)
}
