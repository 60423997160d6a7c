//! Days, months, quarters and years, each as its first day and the day after its last.

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::Date;
use regex::{Captures, Regex};

use super::{Class, Finder, Vocabulary};
use crate::ColumnKind;
use crate::literals::regex;

const MONTHS: &str = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";

/// The fullest spellings first.
static SPELLINGS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let (year, day) = ("(?<year>(?:19|20)[0-9]{2})", "(?<day>[0-9]{1,2})(?:st|nd|rd|th)?");
    let (month, name) = ("(?<month>[0-9]{1,2})", format!(r"(?-u:\b)(?<name>{MONTHS})(?-u:\b)"));
    [
        format!("{year} ?[-/.年] ?{month} ?[-/.月] ?{day}(?: ?[日号])?"),
        format!("{day}[/.]{month}[/.]{year}"),
        format!(r"(?-u:\b){day} (?:of )?{name},? {year}"),
        format!("{name} {day},? {year}"),
        format!("{name},? (?:of )?{year}"),
        format!(r"{year} ?(?:年 ?{month} ?月份?)"),
        format!(r"{year}-{month}(?-u:\b)"),
        format!("q(?<quarter>[1-4]) (?:of )?{year}"),
        format!("{year} ?年"),
        format!("{month} ?月 ?{day} ?[日号]"),
        format!(r"{name} {day}(?-u:\b)"),
        format!(r"(?-u:\b){day} (?:of )?{name}"),
        format!("{month} ?月份?"),
        name,
        format!(r"(?-u:\b){year}(?-u:\b)"),
    ]
    .map(|source| regex(&format!("(?i){source}")))
    .into()
});

impl Finder<'_> {
    pub(super) fn dates(&mut self, words: &Vocabulary) {
        let dated = words.columns.iter().filter(|column| column.kind == ColumnKind::Date);
        let mut years: Vec<i16> =
            dated.flat_map(|it| &it.values).filter_map(|it| it.get(..4)?.parse().ok()).collect();
        years.dedup();
        let only_year = years.first().copied().filter(|_| years.len() == 1);
        for spelling in SPELLINGS.iter() {
            for parts in spelling.captures_iter(self.text) {
                let (whole, before) = (parts.get_match(), &self.text[..parts.get_match().start()]);
                // "May" is a verb too, and 2000 a number.
                let is_bare = whole.len() <= 4 && whole.as_str().is_ascii();
                let follows_cue =
                    ["in ", "from ", "since ", "before ", "after ", "during ", "for "]
                        .iter()
                        .any(|it| before.ends_with(it));
                let has_year_column = words
                    .columns
                    .iter()
                    .any(|it| it.values.iter().any(|cell| cell == whole.as_str()));
                if is_bare && (!follows_cue || years.is_empty() || has_year_column) {
                    continue;
                }
                let Some((first, after)) = period(&parts, only_year) else { continue };
                if let Some(literal) = self.add(whole.range(), Class::Date, &first.to_string()) {
                    literal.more.push(after.to_string());
                }
            }
        }
    }
}

fn period(parts: &Captures, only_year: Option<i16>) -> Option<(Date, Date)> {
    let number = |name| parts.name(name).and_then(|it| it.as_str().parse::<i8>().ok());
    let year = parts.name("year").map_or(only_year, |it| it.as_str().parse().ok())?;
    let named = parts.name("name").and_then(|name| {
        let start = name.as_str().get(..3)?.to_lowercase();
        (1..).zip(MONTHS.split('|')).find(|(_, month)| month.starts_with(&start)).map(|it| it.0)
    });
    let (month, day, length) = match (number("month").or(named), number("day"), number("quarter")) {
        // 12/31/2024 can be read only one way.
        (Some(month), Some(day), _) if month > 12 => (day, month, 1.day()),
        (Some(month), Some(day), _) => (month, day, 1.day()),
        (Some(month), None, _) => (month, 1, 1.month()),
        (_, _, Some(quarter)) => (quarter * 3 - 2, 1, 3.months()),
        _ => (1, 1, 1.year()),
    };
    let first = Date::new(year, month, day).ok()?;
    Some((first, first.checked_add(length).ok()?))
}
