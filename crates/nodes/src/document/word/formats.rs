//! A number or a date as a placeholder's format asks for it, such as `{total:#,##0.00}`.

use std::sync::LazyLock;

use jiff::fmt::strtime;
use regex::Regex;
use serde_json::Value as Json;
use tenon_engine::{Context, Fault, Node, Value, excerpt, fault};

use crate::data::number::Format;
use crate::date_pattern::translate;
use crate::table::spelling::{Moment, Number, Spelled, as_shown};

/// What stands before the digits, the whole part, the decimals, and what stands after them.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([^#0-9]*)([#,]*0[0,]*)((?:\.0{1,15})?)([^#0-9]*)$")
        .expect("the pattern is valid")
});

pub fn formatted(
    value: &Value,
    format: &str,
    placeholder: &str,
    context: &Context,
) -> Result<String, Fault> {
    let json = value.to_json();
    let text = match &json {
        Json::Null => String::new(),
        Json::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    };
    if text.is_empty() {
        return Ok(text);
    }
    let refused = || fault!("word.bad_format", text = excerpt(&text), placeholder);
    let Some(parts) = NUMBER.captures(format) else {
        let pattern = translate(format);
        let date = certain::<Moment>(&text).filter(|_| !pattern.has_strays).ok_or_else(refused)?;
        return strtime::format(pattern.strftime, date.civil).map_err(|_| refused());
    };
    let (_, [before, whole, decimals, after]) = parts.extract();
    let number =
        json.as_f64().or_else(|| Some(certain::<Number>(&text)?.amount())).ok_or_else(refused)?;
    let digits = Format {
        number: if after.contains('%') { as_shown(number * 100.0) } else { number },
        decimals: Some(decimals.matches('0').count() as u32),
        thousands: whole.contains(','),
        digits: whole.matches('0').count() as u32,
    };
    let digits = digits.run(context)?.text;
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
    Ok([sign, before, digits, after].concat())
}

/// What `text` spells, unless it has two readings, as `01/02/2024` has.
fn certain<T: Spelled>(text: &str) -> Option<T> {
    match T::READINGS.map(|reading| T::parse(text, reading)) {
        [Some(a), Some(b)] if a != b => None,
        [a, b] => a.or(b),
    }
}
