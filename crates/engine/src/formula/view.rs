//! Converts between Tenon's values and minijinja's.

use std::ffi::OsStr;
use std::fmt;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{ErrorKind, Value as Jinja};

use crate::value::{date_text, whole};
use crate::{Value, path_text};

pub(super) fn to_jinja(value: &Value) -> Jinja {
    match value {
        Value::Null => ().into(),
        Value::Boolean(value) => (*value).into(),
        Value::Number(number) => whole(*number).map_or_else(|| (*number).into(), Jinja::from),
        Value::Text(text) => text.clone().into(),
        Value::Date(date) => date_text(*date).into(),
        Value::Formatted(formatted) => to_jinja(&formatted.value),
        shared => Jinja::from_object(View(shared.clone())),
    }
}

pub(super) fn from_jinja(value: &Jinja) -> Result<Value, minijinja::Error> {
    if let Some(View(original)) = value.downcast_object_ref() {
        return Ok(original.clone());
    }
    Ok(match value.kind() {
        ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
        ValueKind::None => Value::Null,
        ValueKind::Bool => Value::Boolean(value.is_true()),
        ValueKind::Number => Value::Number(f64::try_from(value.clone())?),
        ValueKind::Seq | ValueKind::Iterable => {
            Value::List(value.try_iter()?.map(|item| from_jinja(&item)).collect::<Result<_, _>>()?)
        }
        ValueKind::Map => {
            let entry = |key: Jinja| Ok((key.to_string(), from_jinja(&value.get_item(&key)?)?));
            Value::Record(Arc::new(
                value.try_iter()?.map(entry).collect::<Result<_, minijinja::Error>>()?,
            ))
        }
        _ => Value::Text(value.to_string().into()),
    })
}

/// `value[key]` with its number format, if it is a cell that has one. In a path, a date's format is
/// ignored, since it may contain slashes.
pub(super) fn formatted(value: &Jinja, key: &Jinja, makes_path: bool) -> Option<Jinja> {
    let inner = match value.downcast_object_ref()? {
        View(Value::Record(record)) => record.get(key.as_str()?)?,
        View(Value::List(items)) => items.get(key.as_usize()?)?,
        _ => return None,
    };
    let Value::Formatted(cell) = inner else { return None };
    let suits_path =
        || matches!(cell.value, Value::Number(_)) && !cell.text().contains(['/', '\\', '.']);
    (!makes_path || suits_path()).then(|| Jinja::from_object(View(inner.clone())))
}

/// A value as a formula sees it, without a copy. The attributes are those of
/// [`tenon_workflow::Type::attributes`].
#[derive(Debug)]
pub(super) struct View(pub Value);

impl Object for View {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        match self.0 {
            Value::List(_) => ObjectRepr::Seq,
            Value::Record(_) => ObjectRepr::Map,
            _ => ObjectRepr::Plain,
        }
    }

    fn get_value(self: &Arc<Self>, key: &Jinja) -> Option<Jinja> {
        let text = |part: Option<&OsStr>| Jinja::from(path_text(part.unwrap_or_default()));
        Some(match (&self.0, key.as_str().unwrap_or_default()) {
            (Value::List(items), _) => to_jinja(items.get(key.as_usize()?)?),
            (Value::Record(record), name) => to_jinja(record.get(name)?),
            (Value::Path(path), "name") => text(path.file_name()),
            (Value::Path(path), "stem") => text(path.file_stem()),
            // In lower case, so that `== "jpg"` holds for a camera's IMG_1.JPG too.
            (Value::Path(path), "extension") => {
                text(path.extension().map(OsStr::to_ascii_lowercase).as_deref())
            }
            (Value::Path(path), "folder") => {
                let parent = path.parent().map(|parent| parent.as_os_str());
                let folder =
                    text(parent.filter(|parent| !parent.is_empty()).or(Some(".".as_ref())));
                // Marked as safe because it comes from a path, so it may be absolute or contain
                // `..`.
                Jinja::from_safe_string(folder.to_string())
            }
            (Value::Image(image), "width") => image.width().into(),
            (Value::Image(image), "height") => image.height().into(),
            (Value::Pdf(pdf), "page_count") => pdf.page_count.into(),
            (Value::Table(table), "row_count") => table.row_count().into(),
            (Value::Table(table), "columns") => table.columns.iter().map(String::as_str).collect(),
            _ => return None,
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match &self.0 {
            Value::List(items) => Enumerator::Seq(items.len()),
            Value::Record(record) => {
                Enumerator::Values(record.keys().map(|key| key.as_str().into()).collect())
            }
            _ => Enumerator::NonEnumerable,
        }
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::Path(path) => f.write_str(&path_text(path)),
            Value::Formatted(formatted) => f.write_str(&formatted.text()),
            Value::Table(table) => f.write_str(&table.text()),
            other => write!(f, "{}", other.to_json()),
        }
    }
}
