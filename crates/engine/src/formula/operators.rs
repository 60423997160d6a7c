//! Operators for text that holds a number, a date or a duration, and for empty cells. minijinja
//! alone would make `"12" * 2` into `"1212"`, and treat any text as greater than any number.

use std::cmp::Ordering;

use minijinja::value::ValueKind;
use minijinja::{Environment, Error, ErrorKind, State, Value as Jinja, filters};
use tenon_messages::msg;
use unicode_normalization::UnicodeNormalization;

use super::view::{formatted, to_jinja};
use super::{dates, decimal, invalid, makes_path};
use crate::{SECONDS_A_DAY, Value, duration_seconds, duration_text, excerpt};

// Internal names, which no formula can refer to.
pub const ITEM: &str = "(item)";
pub const ITEM_AS_SHOWN: &str = "(shown)";
pub const IS_NONE: &str = "(none)";
pub const SLICED: &str = "(sliced)";

#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    Values,
    /// For table cells: letter case is ignored, and arithmetic on an empty cell gives no value.
    Cells,
}

enum Outcome {
    Result(Jinja),
    /// The converted operands, on which minijinja's own operator is to run.
    Operands(Jinja, Jinja),
}

impl Outcome {
    /// The list that the detour in [`super::program`] expects.
    fn packed(self, right: Jinja) -> Jinja {
        Jinja::from(match self {
            Self::Result(result) => vec![true.into(), result, right],
            Self::Operands(left, right) => vec![false.into(), right, left],
        })
    }
}

pub fn register(environment: &mut Environment<'static>, rules: Rules) {
    for sign in ["+", "-", "*", "/", "//", "%", "**"] {
        environment.add_filter(sign, move |a: Jinja, b: Jinja| -> Result<Jinja, Error> {
            let outcome = match calculate(sign, a, b, rules)? {
                Outcome::Operands(a, b) => decimal::calculate(sign, &a, &b)
                    .map_or(Outcome::Operands(a, b), Outcome::Result),
                result => result,
            };
            Ok(outcome.packed(().into()))
        });
    }
    for sign in ["==", "!=", "<", "<=", ">", ">="] {
        environment.add_filter(sign, move |a: Jinja, b: Jinja| -> Result<Jinja, Error> {
            Ok(compare(sign, a, b.clone(), rules)?.packed(b))
        });
    }
    environment.add_filter("(in)", move |state: &State, a: Jinja, b: Jinja| {
        contains(state, b, a, rules).map(|outcome| outcome.packed(().into()))
    });
    environment.add_filter(IS_NONE, move |value: Jinja| {
        value.is_none() || (rules == Rules::Cells && is_blank(&value))
    });
    environment.add_filter("length", |value: Jinja| filters::length(&as_digits(value)));
    // The operands of a slice, as `super::program` unpacks them.
    environment.add_filter(SLICED, |value: Jinja, start: Jinja, stop: Jinja, step: Jinja| {
        Jinja::from(vec![step, stop, start, as_digits(value)])
    });
    environment.add_filter(ITEM, item);
    environment.add_filter(ITEM_AS_SHOWN, |state: &State, value: Jinja, key: Jinja| {
        formatted(&value, &key, makes_path(state)).map_or_else(|| item(value, key), Ok)
    });
}

fn item(value: Jinja, key: Jinja) -> Result<Jinja, Error> {
    if key.is_undefined() {
        return Err(ErrorKind::UndefinedError.into());
    }
    key.as_str().and_then(|name| dates::part(&value, name)).map_or_else(|| value.get_item(&key), Ok)
}

/// An id or a postcode is a number as soon as its column spells one, and is still text to its user.
pub fn as_digits(value: Jinja) -> Jinja {
    if value.is_number() { value.to_string().into() } else { value }
}

fn is_blank(value: &Jinja) -> bool {
    value.is_none() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// The value as a number, parsing text if need be.
pub fn number(value: &Jinja) -> Option<f64> {
    match value.as_str() {
        Some(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        None => f64::try_from(value.clone()).ok().filter(|_| value.is_number()),
    }
}

pub fn from_number(number: f64) -> Jinja {
    to_jinja(&Value::Number(number))
}

fn seconds(value: &Jinja) -> Option<f64> {
    duration_seconds(value.as_str()?)
}

/// A number, or a duration in days as a spreadsheet has it.
fn amount(value: &Jinja) -> Option<f64> {
    number(value).or_else(|| Some(seconds(value)? / SECONDS_A_DAY))
}

/// Normalizes text for comparing cells.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.nfkc().collect::<String>().to_lowercase()
    }
}

fn calculate(sign: &str, a: Jinja, b: Jinja, rules: Rules) -> Result<Outcome, Error> {
    if (a.is_number() && b.is_number()) || a.is_undefined() || b.is_undefined() {
        return Ok(Outcome::Operands(a, b));
    }
    let joins_text = sign == "+" && a.as_str().is_some() && b.as_str().is_some();
    if rules == Rules::Cells && !joins_text && (is_blank(&a) || is_blank(&b)) {
        return Ok(Outcome::Result(().into()));
    }
    let duration = |seconds: f64| Outcome::Result(duration_text(seconds).into());
    let days = |value: &Jinja| amount(value).filter(|_| !joins_text || seconds(value).is_some());
    match (sign, dates::parse(&a), dates::parse(&b)) {
        ("-", Some(a), Some(b)) => return Ok(Outcome::Result(dates::days_between(b, a))),
        ("+", Some(date), None) if let Some(days) = days(&b) => {
            return dates::add_days(date, days).map(Outcome::Result);
        }
        ("+", None, Some(date)) if let Some(days) = days(&a) => {
            return dates::add_days(date, days).map(Outcome::Result);
        }
        ("-", Some(date), None) if let Some(days) = days(&b) => {
            return dates::add_days(date, -days).map(Outcome::Result);
        }
        _ => {}
    }
    Ok(match (sign, seconds(&a), seconds(&b), amount(&a).zip(amount(&b))) {
        ("+", Some(a), Some(b), _) => duration(a + b),
        ("-", Some(a), Some(b), _) => duration(a - b),
        ("/", Some(a), None, Some((_, parts))) if parts != 0.0 => duration(a / parts),
        (.., Some((a, b))) if !joins_text => Outcome::Operands(from_number(a), from_number(b)),
        // `"$10" * 2` is not meant to be `$10$10`.
        ("*", ..) if let Some(text) = [&a, &b].into_iter().find_map(with_digits) => {
            return Err(invalid(msg!("formula.no_number_to_multiply", text = excerpt(text))));
        }
        _ => Outcome::Operands(a, b),
    })
}

/// The value's text, if that contains digits but isn't a number.
fn with_digits(value: &Jinja) -> Option<&str> {
    let has_digit = |text: &&str| text.contains(|character: char| character.is_ascii_digit());
    value.as_str().filter(has_digit).filter(|_| amount(value).is_none())
}

fn compare(sign: &str, a: Jinja, b: Jinja, rules: Rules) -> Result<Outcome, Error> {
    if a.is_undefined() || b.is_undefined() {
        return Ok(Outcome::Operands(a, b));
    }
    if let "==" | "!=" = sign {
        return Ok(match equals(&a, &b, rules)? {
            Some(is_equal) => Outcome::Result((is_equal == (sign == "==")).into()),
            None => Outcome::Operands(a, b),
        });
    }
    let is_valued = |value: &Jinja| amount(value).is_some() || dates::parse(value).is_some();
    let lacks = |one: &Jinja, other| one.is_none() || (is_blank(one) && is_valued(other));
    // An empty value is neither more nor less than another.
    if lacks(&a, &b) || lacks(&b, &a) {
        return Ok(Outcome::Result(false.into()));
    }
    check_dates(&a, &b)?;
    Ok(match (amount(&a).zip(amount(&b)), a.as_str(), b.as_str()) {
        (_, None, None) => Outcome::Operands(a, b),
        // Two long ids can be equal as floats and still differ as text.
        (Some((x, y)), Some(_), Some(_)) if x == y && seconds(&a).is_none() => {
            Outcome::Operands(a, b)
        }
        (Some((x, y)), ..) => Outcome::Operands(from_number(x), from_number(y)),
        (_, Some(x), Some(y)) if rules == Rules::Cells => {
            Outcome::Operands(fold(x.trim()).into(), fold(y.trim()).into())
        }
        (_, Some(text), None) | (_, None, Some(text)) if a.is_number() || b.is_number() => {
            return Err(invalid(msg!("formula.no_number_to_compare", text = excerpt(text))));
        }
        _ => Outcome::Operands(a, b),
    })
}

/// `None` leaves the comparison to minijinja.
fn equals(a: &Jinja, b: &Jinja, rules: Rules) -> Result<Option<bool>, Error> {
    if rules == Rules::Cells && (is_blank(a) || is_blank(b)) {
        return Ok(Some(is_blank(a) && is_blank(b)));
    }
    check_dates(a, b)?;
    let are_equal = |(a, b): (f64, f64)| a.partial_cmp(&b) == Some(Ordering::Equal);
    Ok(match (a.as_str(), b.as_str()) {
        (None, None) => None,
        (Some(x), Some(y)) => (seconds(a).zip(seconds(b)).map(are_equal))
            .or_else(|| (rules == Rules::Cells).then(|| fold(x.trim()) == fold(y.trim()))),
        _ => number(a).zip(number(b)).map(are_equal),
    })
}

/// Fails on a date such as `01/02/2024`, which would be compared with `2024-03-05` letter by
/// letter.
fn check_dates(a: &Jinja, b: &Jinja) -> Result<(), Error> {
    for (date, other) in [(a, b), (b, a)] {
        let Some(text) = other.as_str().filter(|_| dates::parse(date).is_some()) else { continue };
        let parts = text.split(['/', '.', '-', '年', '月']);
        let is_dated =
            parts.take_while(|it| it.starts_with(|c: char| c.is_ascii_digit())).count() > 2;
        if is_dated && dates::parse(other).is_none() && !dates::starts_like_one(text) {
            return Err(dates::no_date(other));
        }
    }
    Ok(())
}

fn contains(state: &State, whole: Jinja, part: Jinja, rules: Rules) -> Result<Outcome, Error> {
    let is_scalar =
        |value: &Jinja| value.is_number() || value.as_str().is_some() || value.is_none();
    let text =
        |value: &Jinja| if value.is_none() { String::new() } else { fold(&value.to_string()) };
    if !is_scalar(&part) {
        return Ok(Outcome::Operands(part, whole));
    }
    if rules == Rules::Cells && is_scalar(&whole) {
        return Ok(Outcome::Operands(text(&part).into(), text(&whole).into()));
    }
    if whole.kind() != ValueKind::Seq {
        return Ok(Outcome::Operands(part, whole));
    }
    for item in whole.try_iter()? {
        state.consume_fuel(1)?;
        if equals(&part, &item, rules)?.unwrap_or_else(|| part == item) {
            return Ok(Outcome::Result(true.into()));
        }
    }
    Ok(Outcome::Result(false.into()))
}
