//! Weighs whether a row is a total. No word makes it one by itself, since a supplier may be called
//! Total, and no small sum does, since 100, 200 and 300 are ordinary sales.

use std::sync::LazyLock;

use regex::Regex;
use tenon_engine::{Cell, Row, RowKind};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Word {
    #[default]
    None,
    /// As in `North total`.
    Within,
    /// As in `Grand total:`.
    Alone,
    Average,
    /// As in `Minimum` or `Count`.
    Statistic,
}

const TOTAL: &str = r"(?-u:\b)(?:(?:sub-?|grand )?total[se]?|sum|summe|gesamt(?:summe)?|totaal|suma|somme|overall)(?-u:\b)|[合总總小共累]\s*[计計]|汇总|总和|总额|итого|всего|합계";

static WITHIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"{TOTAL}|(?-u:\b)(?:average|mean)(?-u:\b)|平均|{ALL}|{STATISTIC}"))
});
static ALONE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^\W*(?:{TOTAL})\W*$")));
static AVERAGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\W*(?:average|mean|平均[值数分]?)\W*$"));

/// A pivot table's margin. It is a total only if it adds up.
const ALL: &str = r"^\W*(?:all|全部|全体)\W*$";
const STATISTIC: &str = r"^\W*(?:m(?:in|ax)imum|min|max|highest|lowest|median|count|最[大小高低][值分]?|中位数|计数|人数)\W*$";
static STATISTICS: LazyLock<Regex> = LazyLock::new(|| pattern(STATISTIC));

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i){source}")).expect("the pattern is valid")
}

/// Whether `text` is nothing but a word such as `Total`.
pub fn is_label(text: &str) -> bool {
    ALONE.is_match(text)
}

impl Word {
    /// A label stands first in its row, or after the name of its group.
    pub fn in_row(row: &Row) -> Self {
        const LONGEST_LABEL: usize = 60;
        let labels = row.iter().filter(|cell| **cell != Cell::Empty).take(2);
        let mut texts = labels.filter_map(|cell| match cell {
            Cell::Text(text) if text.len() <= LONGEST_LABEL => Some(text),
            _ => None,
        });
        match texts.find(|text| WITHIN.is_match(text)) {
            None => Self::None,
            Some(text) if is_label(text) => Self::Alone,
            Some(text) if AVERAGE.is_match(text) => Self::Average,
            Some(text) if STATISTICS.is_match(text) => Self::Statistic,
            Some(_) => Self::Within,
        }
    }
}

#[derive(Default)]
pub struct Evidence {
    pub word: Word,
    pub is_first: bool,
    pub is_last: bool,
    /// Its first cell, where a name would stand, is empty.
    pub starts_blank: bool,
    pub follows_total: bool,
    /// Its empty cells in columns that the rows above it fill.
    pub blanks: usize,
    /// Its filled cells that are no numbers.
    pub texts: usize,
    /// Its numbers, other than zero.
    pub numbers: usize,
    /// Those that are the sum of a run of rows above or below.
    pub sums: Vec<Sum>,
    /// One of its numbers is at least half of its column's sum so far.
    pub is_large: bool,
}

pub struct Sum {
    pub value: f64,
    /// How many numbers add up to it.
    pub terms: usize,
}

impl Evidence {
    pub fn verdict(&self) -> RowKind {
        let adds_up = self.sums.len() * 2 > self.numbers;
        let digits = self.sums.iter().map(|sum| significant_digits(sum.value)).max().unwrap_or(0);
        let terms = self.sums.iter().map(|sum| sum.terms).max().unwrap_or(0);
        // Roughly, the zeros in the odds against a coincidence.
        let strength = digits
            + self.blanks
            + usize::from(terms > 3)
            + usize::from(terms > 2 && self.sums.len() > 1);
        let largest = self.sums.iter().map(|sum| sum.value.abs()).fold(0.0, f64::max);
        let is_sizeable = terms > 2 && largest >= 100.0;
        match (self.word, self.texts) {
            (Word::Alone, _) if adds_up || digits > 1 || largest >= 10.0 => RowKind::Total,
            (Word::Alone, 1) if self.numbers == 0 && self.is_last && self.blanks > 0 => {
                RowKind::Total
            }
            (Word::Alone, _) if self.is_large && (self.is_last || self.blanks > 0) => {
                RowKind::Unsure
            }
            // Max and Min are also people, who may well have the highest or the lowest number.
            (Word::Statistic, _) if adds_up && (self.follows_total || self.blanks > 0) => {
                RowKind::Total
            }
            (Word::Statistic, _) if adds_up && self.texts == 1 => RowKind::Unsure,
            (Word::Statistic, _) => RowKind::Data,
            (Word::Within | Word::Average, _) if adds_up => RowKind::Total,
            (Word::Within, _) if terms > 1 && strength > 3 => RowKind::Total,
            _ if !adds_up || terms < 2 => RowKind::Data,
            // Without a label, a total is rarer on top than at the end, and needs more proof.
            (_, 0 | 1) if self.is_first && terms > 2 && strength > 4 => RowKind::Total,
            (_, 0 | 1) if self.is_first && strength > 2 => RowKind::Unsure,
            (_, 0) if self.blanks > 0 && strength > 2 => RowKind::Total,
            (_, 0) if self.blanks > 0 && self.is_last && self.starts_blank => RowKind::Total,
            (_, 0) if self.blanks > 0 && self.is_last => RowKind::Unsure,
            (_, 1) if self.blanks > 0 && strength > 4 => RowKind::Total,
            (_, 0 | 1) if self.is_last && strength > 3 => RowKind::Total,
            (_, 1) if self.is_last && (strength > 2 || is_sizeable) => RowKind::Unsure,
            _ => RowKind::Data,
        }
    }
}

fn significant_digits(number: f64) -> usize {
    let text = format!("{:.6}", number.abs()).replace('.', "");
    text.trim_matches('0').len()
}
