//! A value that is stored for a later run. Unlike JSON, it tells a path or a date from text.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::Value;
use crate::{Values, path_text, text_path};

pub(crate) type SavedValues = IndexMap<String, Saved>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Saved {
    Null,
    Boolean(bool),
    Number(f64),
    Text(Arc<str>),
    Date(DateTime),
    Path(String),
    List(Vec<Saved>),
    Record(SavedValues),
    /// A picture, a table, a PDF or a formatted cell. It isn't stored, and is read back as no
    /// value.
    Omitted,
}

impl Saved {
    pub fn all(values: &Values) -> SavedValues {
        values.iter().map(|(name, value)| (name.clone(), Self::of(value))).collect()
    }

    pub fn restore_all(saved: &SavedValues) -> Values {
        saved.iter().map(|(name, value)| (name.clone(), value.restore())).collect()
    }

    pub fn is_complete(&self) -> bool {
        match self {
            Self::Omitted => false,
            Self::List(items) => items.iter().all(Self::is_complete),
            Self::Record(record) => record.values().all(Self::is_complete),
            _ => true,
        }
    }

    fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Boolean(value) => Self::Boolean(*value),
            Value::Number(number) if number.is_finite() => Self::Number(*number),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Date(date) => Self::Date(*date),
            Value::Path(path) => Self::Path(path_text(path).into()),
            Value::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Value::Record(record) => Self::Record(Self::all(record)),
            _ => Self::Omitted,
        }
    }

    fn restore(&self) -> Value {
        match self {
            Self::Null | Self::Omitted => Value::Null,
            Self::Boolean(value) => Value::Boolean(*value),
            Self::Number(number) => Value::Number(*number),
            Self::Text(text) => Value::Text(text.clone()),
            Self::Date(date) => Value::Date(*date),
            Self::Path(path) => Value::Path(text_path(path)),
            Self::List(items) => Value::List(items.iter().map(Self::restore).collect()),
            Self::Record(record) => Value::Record(Self::restore_all(record).into()),
        }
    }
}
