use std::fmt;

use serde_json::Value as Json;
use tenon_messages::msg;

use crate::Label;

/// The type of a value, which decides whether an output can be linked to an input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    Text,
    Number,
    Boolean,
    Date,
    Path,
    Image,
    Table,
    Pdf,
    /// Any plain data. Whether it fits is known only during the run.
    Json,
    List(Box<Type>),
}

impl Type {
    /// What a message calls it.
    pub(crate) fn label(&self) -> Label {
        match self {
            Self::Text => msg!("type.text"),
            Self::Number => msg!("type.number"),
            Self::Boolean => msg!("type.boolean"),
            Self::Date => msg!("type.date"),
            Self::Path => msg!("type.path"),
            Self::Image => msg!("type.image"),
            Self::Table => msg!("type.table"),
            Self::Pdf => msg!("type.pdf"),
            Self::Json => msg!("type.json"),
            Self::List(item) => msg!("type.list", item = item.label()),
        }
    }

    /// The types whose values are too big to copy, and are passed as shared handles.
    pub const HANDLES: [Type; 3] = [Type::Image, Type::Table, Type::Pdf];

    pub fn list_of(item: Type) -> Self {
        Self::List(Box::new(item))
    }

    pub fn of_constant(value: &Json) -> Self {
        match value {
            Json::String(_) => Self::Text,
            Json::Number(_) => Self::Number,
            Json::Bool(_) => Self::Boolean,
            Json::Array(_) => Self::list_of(Self::Json),
            Json::Null | Json::Object(_) => Self::Json,
        }
    }

    pub fn is_handle(&self) -> bool {
        Self::HANDLES.contains(self)
    }

    pub fn holds_handles(&self) -> bool {
        match self {
            Self::List(item) => item.holds_handles(),
            other => other.is_handle(),
        }
    }

    /// Whether an input of this type can take a value of type `given`.
    pub fn accepts(&self, given: &Type) -> bool {
        match (self, given) {
            (Self::List(wanted), Self::List(given)) => wanted.accepts(given),
            (Self::Json, other) | (other, Self::Json) => !other.holds_handles(),
            (Self::List(wanted), Self::Path) => **wanted == Self::Path,
            (Self::Text, Self::Number | Self::Path | Self::Date) => true,
            (Self::Path | Self::Date, Self::Text) => true,
            _ => self == given,
        }
    }

    /// What a formula can read after a dot. `None` if that is known only during the run.
    pub fn attributes(&self) -> Option<&'static [(&'static str, Type)]> {
        use Type::{Number, Text};
        Some(match self {
            Self::Path => &[("name", Text), ("stem", Text), ("extension", Text), ("folder", Text)],
            Self::Image => &[("width", Number), ("height", Number)],
            Self::Table => &[("row_count", Number), ("columns", Self::Json)],
            Self::Pdf => &[("page_count", Number)],
            Self::Date => &[("year", Number), ("month", Number), ("day", Number)],
            Self::Json => return None,
            Self::Text | Self::Number | Self::Boolean | Self::List(_) => &[],
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "text",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Date => "date",
            Self::Path => "path",
            Self::Image => "image",
            Self::Table => "table",
            Self::Pdf => "pdf",
            Self::Json => "json",
            Self::List(item) => return write!(f, "list of {item}"),
        })
    }
}
