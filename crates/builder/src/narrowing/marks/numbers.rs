//! Numbers in digits and in words, and file sizes.

use std::sync::LazyLock;

use regex::Regex;

use super::{Class, Finder};
use crate::literals::regex;

const CARDINALS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const ORDINALS: [&str; 9] =
    ["second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

impl Finder<'_> {
    pub(super) fn numbers(&mut self) {
        static DIGITS: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"(?i)([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(\.[0-9]+)?(?: ?([kmg]b(?-u:\b)|兆)|(k(?-u:\b)|万|千))?",
            )
        });
        for parts in DIGITS.captures_iter(self.text) {
            let place = parts.get_match().range();
            let before = &self.text[..place.start];
            // A4 and UTF-8 are names, but 200x100 is two numbers.
            let mut letters =
                before.trim_end_matches('-').chars().rev().take_while(char::is_ascii_alphabetic);
            if letters
                .next()
                .is_some_and(|last| !last.eq_ignore_ascii_case(&'x') || letters.next().is_some())
                && !before.to_lowercase().ends_with("top")
            {
                continue;
            }
            let digits = format!(
                "{}{}",
                parts[1].replace(',', ""),
                parts.get(2).map_or("", |it| it.as_str())
            );
            let factor = parts.get(4).map(|it| if it.as_str() == "万" { 1e4 } else { 1e3 });
            let is_negative = before.strip_suffix('-').is_some_and(|it| {
                it.ends_with([' ', '于', '为'])
                    && !it.trim_end().ends_with(|c: char| c.is_ascii_digit())
            });
            // Data is always indented so.
            let is_usual_indent = digits == "2"
                && [" space", "-space", "个空格", " 个空格"]
                    .iter()
                    .any(|it| self.text[place.end..].starts_with(it));
            let added = match (parts.get(3), factor.zip(digits.parse::<f64>().ok())) {
                (Some(unit), _) => {
                    let unit = unit.as_str().replace('兆', "MB").to_uppercase();
                    self.add(place, Class::Size, &format!("{digits} {unit}"))
                }
                (_, Some((factor, number))) => {
                    self.add(place, Class::Number, &(number * factor).to_string())
                }
                _ if is_negative => {
                    self.add(place.start - 1..place.end, Class::Number, &format!("-{digits}"))
                }
                _ => self.add(place, Class::Number, &digits),
            };
            added.into_iter().for_each(|it| it.is_soft = is_usual_indent);
        }
        self.number_words();
    }

    fn number_words(&mut self) {
        static WORD: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"([A-Za-z]+)|[前后第每]([一二两三四五六七八九十]+)|([二两三四五六七八九十][一二三四五六七八九十]*)[个名条页行位天倍列份张笔折]|(一)位小数",
            )
        });
        for parts in WORD.captures_iter(self.text) {
            let Some(word) = parts.iter().skip(1).flatten().next() else { continue };
            let (lower, before) = (word.as_str().to_lowercase(), &self.text[..word.start()]);
            let place_in =
                |words: &[&str]| words.iter().position(|it| *it == lower).map(|place| place + 2);
            let is_precision =
                [" decimal", "位小数"].iter().any(|it| self.text[word.end()..].starts_with(it));
            let (number, end) = match (place_in(&CARDINALS), place_in(&ORDINALS)) {
                (Some(number), _) => (Some(number), word.end()),
                (_, Some(number)) => (Some(number), word.end()),
                _ if lower == "zero" => (Some(0), word.end()),
                _ if lower == "one"
                    && (before.to_lowercase().ends_with("page ") || is_precision) =>
                {
                    (Some(1), word.end())
                }
                // 每一页 and 最后一页 count nothing.
                _ if lower == "一" && !before.ends_with('第') && !is_precision => continue,
                _ => (chinese(&lower), word.end()),
            };
            let is_ordinal = place_in(&ORDINALS).is_some();
            if let Some(literal) =
                number.and_then(|it| self.add(word.start()..end, Class::Number, &it.to_string()))
            {
                literal.is_soft = true;
                literal.more.extend(is_ordinal.then(|| "th".to_owned()));
            }
        }
    }
}

/// Up to 99.
fn chinese(word: &str) -> Option<usize> {
    let digit = |text: &str| {
        "一二三四五六七八九"
            .chars()
            .position(|c| c.to_string() == text.replace('两', "二"))
            .map(|place| place + 1)
    };
    match word.split_once('十') {
        Some((tens, ones)) => Some(digit(tens).unwrap_or(1) * 10 + digit(ones).unwrap_or(0)),
        None => digit(word),
    }
}
