//! Holds a value that the model gave against the text that it is said to come from.

use std::sync::LazyLock;

use regex::Regex;

use crate::table::spelling::{Moment, Number, Spelled, fold, is_code};

/// Whether `text` has `value`, or the same number or date in another spelling.
pub fn is_in(text: &str, value: &str) -> bool {
    let (text, value) = (fold(text), fold(value));
    has_words(&text, &value) || has_number(&text, &value) || has_date(&text, &value)
}

/// Spaces and line breaks don't count, but `120` is not in `1,120.50`.
fn has_words(text: &str, value: &str) -> bool {
    let letters = value.chars().filter(|it| !it.is_whitespace());
    let letters = Vec::from_iter(letters.map(|it| regex::escape(it.encode_utf8(&mut [0; 4]))));
    let is_digit = |it: char| it.is_ascii_digit();
    let before = if value.starts_with(is_digit) { r"(?:^|[^0-9.,]|(?:^|[^0-9])[.,])" } else { "" };
    let after = if value.ends_with(is_digit) { r"(?:$|[^0-9.,]|[.,](?:$|[^0-9]))" } else { "" };
    Regex::new(&format!("{before}{}{after}", letters.join(r"\s*")))
        .is_ok_and(|it| it.is_match(text))
}

fn has_number(text: &str, value: &str) -> bool {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[0-9]{1,3}(?: [0-9]{3})+[.,][0-9]+|[0-9]+(?:[.,][0-9]+)*")
            .expect("the pattern is valid")
    });
    // The zeros of a code matter, and so do all digits of a long one.
    let wanted = Number::typed(value).filter(|_| !is_code(value));
    let Some(wanted) = wanted else { return false };
    let is_signed = |start: usize, end: usize| {
        let before = text[..start].chars().rev().take(2);
        before.chain(text[end..].chars().take(1)).any(|it| matches!(it, '-' | '−' | '('))
    };
    NUMBER.find_iter(text).any(|found| {
        let size = Number::typed(found.as_str()).map(|it| it.value);
        size == Some(wanted.value.abs())
            && (wanted.value >= 0.0 || is_signed(found.start(), found.end()))
    })
}

/// A date that the text leaves open, such as `01/02/2024`, backs neither of its readings.
fn has_date(text: &str, value: &str) -> bool {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?x)
            [0-9]{1,4} \s? [-/.年] \s? [0-9]{1,2} \s? [-/.月] \s? [0-9]{1,4} (?:\s?日)?
            | [0-9]{1,2} [\s-] [a-z]{3,9} ,? [\s-] [0-9]{4}
            | [a-z]{3,9} \s [0-9]{1,2} ,? \s [0-9]{4}";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let day =
        |text: &str| match Moment::READINGS.map(|order| Some(Moment::parse(text, order)?.civil)) {
            [Some(one), Some(other)] if one != other => None,
            [one, other] => one.or(other),
        };
    day(value)
        .is_some_and(|wanted| DATE.find_iter(text).any(|found| day(found.as_str()) == Some(wanted)))
}

/// The words around `value`, or only `value` if `text` spells it in another way.
pub fn passage<'t>(text: &'t str, value: &'t str) -> &'t str {
    const REACH: usize = 120;
    let Some(start) = text.find(value) else { return value };
    let end = text.floor_char_boundary(start + value.len() + REACH / 2);
    &text[text.floor_char_boundary(start.saturating_sub(REACH))..end]
}
