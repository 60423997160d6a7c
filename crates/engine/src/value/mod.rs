//! The values that steps pass to each other.

mod duration;
mod image;
mod pdf;
mod saved;
mod size_budget;
mod table;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use jiff::civil::{DateTime, Time};
use serde_json::Value as Json;
use tenon_mail::MailId;
use tenon_workflow::{Field, Label, Shape};

pub use self::duration::{SECONDS_A_DAY, duration_seconds, duration_text};
pub use self::image::{Frame, Image, ImageContent, Original};
pub use self::pdf::Pdf;
pub(crate) use self::saved::{Saved, SavedValues};
pub(crate) use self::size_budget::SizeBudget;
pub use self::table::{
    Cell, Container, DateOrder, DecimalMark, Formatted, Notation, Row, RowBuilder, RowKind,
    SheetArea, Style, Table, TableOrigin, TextLayout, UnreadSheets, column_letters, currency,
    currency_in,
};
use crate::{path_text, text_path};

/// Cheap to clone: whatever can be big is shared.
#[derive(Debug, Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Number(f64),
    Text(Arc<str>),
    Date(DateTime),
    /// A cell with its format. It occurs only inside a list or a record: a step's input is plain.
    Formatted(Arc<Formatted>),
    Path(PathBuf),
    Image(Image),
    Table(Table),
    Pdf(Pdf),
    List(Arc<[Value]>),
    Record(Arc<IndexMap<String, Value>>),
}

impl Value {
    /// The value without its format.
    pub fn plain(&self) -> &Self {
        if let Self::Formatted(formatted) = self { &formatted.value } else { self }
    }

    /// The id of an email that a search has found. Unlike its other fields, that stays as it is
    /// when the email is read.
    pub(crate) fn email_id(&self) -> Option<&str> {
        let Self::Record(record) = self else { return None };
        let Self::Text(id) = record.get("id")? else { return None };
        MailId::parse(id).filter(|it| it.account.contains('@')).map(|_| &**id)
    }

    /// All of the value, except that an image, a table or a PDF is only described.
    pub fn to_json(&self) -> Json {
        self.json(usize::MAX)
    }

    /// As [`Value::to_json`], with long lists and texts cut short.
    pub fn summary(&self) -> Json {
        const ITEMS: usize = 20;
        self.json(ITEMS)
    }

    fn json(&self, items: usize) -> Json {
        const CHARACTERS_PER_ITEM: usize = 50;
        match self {
            Self::Null => Json::Null,
            Self::Boolean(value) => (*value).into(),
            Self::Number(number) => whole(*number).map_or_else(|| (*number).into(), Json::from),
            Self::Text(text) => text
                .chars()
                .take(items.saturating_mul(CHARACTERS_PER_ITEM))
                .collect::<String>()
                .into(),
            Self::Date(date) => date_text(*date).into(),
            Self::Formatted(formatted) => formatted.value.json(items),
            Self::Path(path) => path_text(path).into(),
            Self::Image(image) => image.summary(),
            Self::Table(table) => table.summary(),
            Self::Pdf(pdf) => pdf.summary(),
            Self::List(list) => list.iter().take(items).map(|item| item.json(items)).collect(),
            Self::Record(record) => record
                .iter()
                .take(items)
                .map(|(key, value)| (key.as_str(), value.json(items)))
                .collect(),
        }
    }

    pub fn from_json(json: &Json) -> Self {
        Self::shaped(json, &Shape::Json)
    }

    /// Whether it counts as true in a condition: all but nothing, false, zero and what is empty.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Boolean(value) => *value,
            Self::Number(number) => *number != 0.0,
            Self::Formatted(formatted) => formatted.value.is_true(),
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            Self::Record(record) => !record.is_empty(),
            Self::Table(table) => table.row_count() > 0,
            Self::Date(_) | Self::Path(_) | Self::Image(_) | Self::Pdf(_) => true,
        }
    }

    /// Converts this value to the type of `field`, or says why it doesn't fit.
    pub(crate) fn conform(self, field: &Field) -> Result<Self, Label> {
        if let Self::Formatted(formatted) = &self {
            return match (&formatted.cell, &field.shape) {
                (Cell::Text(_), Shape::Text) => Ok(formatted.cell.to_value()),
                _ => formatted.value.clone().conform(field),
            };
        }
        if self.is_exactly(&field.shape) {
            return Ok(self);
        }
        field.coerce(&self.to_json()).map(|json| Self::shaped(&json, &field.shape))
    }

    /// Whether it already has this shape. Handles and paths can't be checked by converting them to
    /// JSON.
    fn is_exactly(&self, shape: &Shape) -> bool {
        match (self, shape) {
            (Self::List(items), Shape::List { item }) => {
                **item == Shape::Json || items.iter().all(|value| value.is_exactly(item))
            }
            (Self::Null, _) => false,
            (Self::Image(_), Shape::Image)
            | (Self::Table(_), Shape::Table)
            | (Self::Pdf(_), Shape::Pdf)
            | (Self::Path(_), Shape::File { .. } | Shape::Folder { .. })
            | (Self::Text(_), Shape::Text)
            | (_, Shape::Json) => true,
            _ => false,
        }
    }

    fn shaped(json: &Json, shape: &Shape) -> Self {
        match (json, shape) {
            (Json::Null, _) => Self::Null,
            (Json::Bool(value), _) => Self::Boolean(*value),
            (Json::Number(number), _) => number.as_f64().map_or(Self::Null, Self::Number),
            (Json::String(text), Shape::File { .. } | Shape::Folder { .. }) => {
                Self::Path(text_path(text))
            }
            (Json::String(text), Shape::Date) => text.parse().map_or(Self::Null, Self::Date),
            (Json::String(text), _) => Self::Text(text.as_str().into()),
            (Json::Array(items), Shape::List { item }) => {
                Self::List(items.iter().map(|json| Self::shaped(json, item)).collect())
            }
            (Json::Array(items), _) => Self::List(items.iter().map(Self::from_json).collect()),
            (Json::Object(entries), _) => {
                let fields = if let Shape::Record { fields } = shape { &fields[..] } else { &[] };
                let entry = |(key, json): (&String, &Json)| {
                    let field = fields.iter().find(|field| field.name == *key);
                    (key.clone(), Self::shaped(json, field.map_or(&Shape::Json, |f| &f.shape)))
                };
                Self::Record(Arc::new(entries.iter().map(entry).collect()))
            }
        }
    }
}

/// The number as an integer, if it is one exactly, so that it shows as `3` and not `3.0`.
pub(crate) fn whole(number: f64) -> Option<i64> {
    const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    (number.fract() == 0.0 && number.abs() <= LARGEST_EXACT).then_some(number as i64)
}

/// `2024-03-05`, and the time unless it is midnight.
pub(crate) fn date_text(date: DateTime) -> String {
    if date.time() == Time::midnight() {
        date.date().to_string()
    } else {
        date.strftime("%Y-%m-%d %H:%M:%S").to_string()
    }
}
