//! Checks and converts a plain value for a field. Values from models, files and people all pass
//! through here.

use serde_json::{Map, Value as Json};
use tenon_messages::msg;

use super::{Choice, Field, Shape};
use crate::Label;

impl Field {
    /// Converts `value` to the field's type, or says why it doesn't fit. Null means no value.
    ///
    /// Forms and command lines give everything as text, so text is parsed.
    pub fn coerce(&self, value: &Json) -> Result<Json, Label> {
        if value.is_null() {
            return match &self.default {
                Some(default) => Ok(default.clone()),
                None if self.optional => Ok(Json::Null),
                None => Err(msg!("value.needs_value")),
            };
        }
        let value = self.shape.coerce(value)?;
        if let Some(number) = value.as_f64() {
            if let Some(minimum) = self.minimum.filter(|&minimum| number < minimum) {
                return Err(msg!("value.too_small", minimum, value));
            }
            if let Some(maximum) = self.maximum.filter(|&maximum| number > maximum) {
                return Err(msg!("value.too_great", maximum, value));
            }
        }
        Ok(value)
    }
}

impl Shape {
    fn coerce(&self, value: &Json) -> Result<Json, Label> {
        let text = value.as_str();
        let must_be = |wanted: Label| msg!("value.must_be", wanted, value = excerpt(value));
        match self {
            Self::Json => Ok(value.clone()),
            Self::List { item } => list(item, value),
            Self::Record { fields } => record(fields, value),
            Self::Choice { options } => choice(options, value),
            Self::Text | Self::Column => {
                scalar_text(value).ok_or_else(|| must_be(msg!("value.text")))
            }
            Self::Integer => number(value)
                .filter(Json::is_i64)
                .ok_or_else(|| must_be(msg!("value.whole_number"))),
            Self::Number => number(value).ok_or_else(|| must_be(msg!("value.number"))),
            Self::Boolean => boolean(value).ok_or_else(|| must_be(msg!("value.boolean"))),
            Self::Date => text.and_then(date).ok_or_else(|| must_be(msg!("value.date"))),
            Self::File { .. } | Self::Folder { .. } => {
                let path = text.filter(|path| !path.trim().is_empty());
                path.map(Json::from).ok_or_else(|| must_be(msg!("value.path")))
            }
            Self::Image => Err(must_be(msg!("value.image"))),
            Self::Table => Err(must_be(msg!("value.table"))),
            Self::Pdf => Err(must_be(msg!("value.pdf"))),
        }
    }
}

fn scalar_text(value: &Json) -> Option<Json> {
    match value {
        Json::String(_) => Some(value.clone()),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string().into()),
        _ => None,
    }
}

fn number(value: &Json) -> Option<Json> {
    const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    let whole = number.fract() == 0.0 && number.abs() <= LARGEST_EXACT;
    number.is_finite().then(|| if whole { (number as i64).into() } else { number.into() })
}

fn boolean(value: &Json) -> Option<Json> {
    let spelled = || value.as_str()?.trim().to_ascii_lowercase().parse().ok();
    value.as_bool().or_else(spelled).map(Json::from)
}

fn date(text: &str) -> Option<Json> {
    let text = text.trim();
    text.parse::<jiff::civil::DateTime>().is_ok().then(|| text.into())
}

fn choice(options: &[Choice], value: &Json) -> Result<Json, Label> {
    let text = value.as_str().unwrap_or_default().trim();
    let found = options.iter().find(|option| option.value.eq_ignore_ascii_case(text));
    found.map(|option| option.value.as_str().into()).ok_or_else(|| {
        let values: Vec<_> = options.iter().map(|option| option.value.as_str()).collect();
        msg!("value.must_be_one_of", values = values.join(", "), value = excerpt(value))
    })
}

/// JSON that was typed as text, or else the value itself.
fn spelled_out(value: &Json) -> Json {
    let parsed = value.as_str().and_then(|text| serde_json::from_str::<Json>(text).ok());
    parsed.filter(|json| json.is_array() || json.is_object()).unwrap_or_else(|| value.clone())
}

fn list(item: &Shape, value: &Json) -> Result<Json, Label> {
    let items = match spelled_out(value) {
        Json::Array(items) => items,
        single => vec![single],
    };
    let numbered = (1..).zip(&items);
    numbered
        .map(|(n, value)| item.coerce(value).map_err(|why| msg!("value.bad_item", n, why)))
        .collect()
}

fn record(fields: &[Field], value: &Json) -> Result<Json, Label> {
    let names = || fields.iter().map(|field| field.name.as_str()).collect::<Vec<_>>().join(", ");
    let Json::Object(given) = spelled_out(value) else {
        return Err(msg!("value.must_be_object", names = names(), value = excerpt(value)));
    };
    if let Some(extra) = given.keys().find(|key| fields.iter().all(|field| field.name != **key)) {
        return Err(msg!("value.unknown_entry", extra, names = names()));
    }
    let mut exact = Map::new();
    for field in fields {
        let value = field.coerce(given.get(&field.name).unwrap_or(&Json::Null));
        let value = value.map_err(|why| msg!("value.bad_entry", name = field.name, why))?;
        if !value.is_null() {
            exact.insert(field.name.clone(), value);
        }
    }
    Ok(exact.into())
}

fn excerpt(value: &Json) -> String {
    const SHOWN: usize = 60;
    let text = value.to_string();
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
