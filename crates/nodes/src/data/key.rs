//! The way to a value inside data: `user.name`, `tags[0]`, `tags.-1`, `hosts["example.org"]`.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use tenon_engine::{Fault, Value, excerpt, fault};
use tenon_messages::msg;

use super::{MAX_DEPTH, Record, noun};

static PART: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\.?(?:\["([^"]*)"\]|\[(-?[0-9]+)\]|([^.\[]+))"#).expect("the pattern is valid")
});

pub struct Key<'k> {
    source: &'k str,
    parts: Vec<&'k str>,
}

impl<'k> Key<'k> {
    pub fn parse(source: &'k str) -> Result<Self, Fault> {
        let mut rest = source.trim();
        rest = rest.strip_prefix("$.").unwrap_or(rest);
        let mut parts = Vec::new();
        while let Some(found) = PART.captures(rest).filter(|_| parts.len() < MAX_DEPTH) {
            let (whole, [part]) = found.extract();
            parts.push(part);
            rest = &rest[whole.len()..];
        }
        if parts.is_empty() || !rest.is_empty() {
            return Err(fault!("data.bad_key", source = excerpt(source)));
        }
        Ok(Self { source, parts })
    }

    pub fn find<'v>(&self, data: &'v Value) -> Option<&'v Value> {
        self.parts_in(data).iter().try_fold(data, |value, part| child(value, part))
    }

    /// As [`Key::find`], with an error that says what there is instead.
    pub fn get<'v>(&self, data: &'v Value) -> Result<&'v Value, Fault> {
        let step = |value, part: &&str| child(value, part).ok_or_else(|| self.missing(value, part));
        self.parts_in(data).iter().try_fold(data, step)
    }

    /// Records that are missing on the way are made. A list grows by at most one item, at its end.
    pub fn set(&self, data: &Value, value: Value) -> Result<Value, Fault> {
        self.set_at(data, self.parts_in(data), value)
    }

    fn set_at(&self, data: &Value, parts: &[&str], value: Value) -> Result<Value, Fault> {
        let [part, rest @ ..] = parts else {
            return Ok(value);
        };
        let inner = self.set_at(child(data, part).unwrap_or(&Value::Null), rest, value)?;
        let mut record = match data {
            Value::Null if *part == "0" => return Ok(Value::List([inner].into())),
            Value::Null => Record::new(),
            Value::Record(record) => Record::clone(record),
            Value::List(items) => {
                let mut items = items.to_vec();
                match position(part, items.len()) {
                    Some(place) if place < items.len() => items[place] = inner,
                    Some(place) if place == items.len() => items.push(inner),
                    _ => return Err(self.missing(data, part)),
                }
                return Ok(Value::List(items.into()));
            }
            _ => return Err(self.missing(data, part)),
        };
        record.insert((*part).to_owned(), inner);
        Ok(Value::Record(Arc::new(record)))
    }

    /// Settings files and flattened records have names with dots in them.
    fn parts_in(&self, data: &Value) -> &[&'k str] {
        match data {
            Value::Record(record) if record.contains_key(self.source) => {
                std::slice::from_ref(&self.source)
            }
            _ => &self.parts,
        }
    }

    fn missing(&self, parent: &Value, part: &str) -> Fault {
        let hint = match parent {
            Value::Record(record) => {
                let names: Vec<_> = record.keys().take(20).map(String::as_str).collect();
                msg!("data.use_one_names", names = names.join(", "))
            }
            Value::List(items) => msg!("data.use_position_list", count = items.len()),
            Value::Text(_) => msg!("data.place_holds_text"),
            other => msg!("data.shorten_key", noun = noun(other)),
        };
        Fault::new("data.not_found", msg!("data.no_such_key", part, source = self.source), hint)
    }
}

fn child<'v>(parent: &'v Value, part: &str) -> Option<&'v Value> {
    match parent {
        Value::Record(record) => record.get(part),
        Value::List(items) => items.get(position(part, items.len())?),
        _ => None,
    }
}

fn position(part: &str, length: usize) -> Option<usize> {
    let number: isize = part.parse().ok()?;
    if number < 0 { length.checked_add_signed(number) } else { Some(number.unsigned_abs()) }
}
