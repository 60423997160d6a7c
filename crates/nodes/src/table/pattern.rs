//! Numbers and dates written after a pattern, as spreadsheets have them.

use jiff::civil::DateTime;
use jiff::fmt::strtime;
use tenon_engine::{DateOrder, Fault, fault};

use super::spelling::{as_shown, with_commas};
use crate::date_pattern::{Translated, translate};

fn refused(pattern: &str) -> Fault {
    fault!("table.bad_pattern", pattern)
}

/// Such as `0.00`, `$#,##0`, `00000` or `0.0%`.
pub struct NumberPattern<'p> {
    prefix: &'p str,
    suffix: &'p str,
    least_digits: usize,
    is_grouped: bool,
    decimals: usize,
}

impl<'p> NumberPattern<'p> {
    pub fn new(pattern: &'p str) -> Result<Self, Fault> {
        const MAX_LENGTH: usize = 30;
        let ends = pattern.find(['0', '#']).zip(pattern.rfind(['0', '#']));
        let (start, end) = ends.ok_or_else(|| refused(pattern))?;
        let digits = &pattern[start..=end];
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let is_valid = whole.chars().all(|c| "0#,".contains(c))
            && whole.rsplit_once(',').is_none_or(|(_, group)| group.len() == 3)
            && fraction.chars().all(|c| c == '0');
        if !is_valid || digits.len() > MAX_LENGTH {
            return Err(refused(pattern));
        }
        Ok(Self {
            prefix: &pattern[..start],
            suffix: &pattern[end + 1..],
            least_digits: whole.matches('0').count(),
            is_grouped: whole.contains(','),
            decimals: fraction.len(),
        })
    }

    /// A half is rounded away from zero, as it is on paper.
    pub fn write(&self, number: f64) -> String {
        let Self { prefix, suffix, decimals, .. } = *self;
        let shift = decimals + if suffix.contains('%') { 2 } else { 0 };
        let units = as_shown(number.abs() * 10f64.powi(shift as i32)).round();
        let digits = format!("{units:0width$}", width = decimals + self.least_digits.max(1));
        let (whole, fraction) = digits.split_at(digits.len() - decimals);
        let whole = if self.is_grouped { with_commas(whole) } else { whole.to_owned() };
        let sign = if number < 0.0 && units != 0.0 { "-" } else { "" };
        let point = if decimals > 0 { "." } else { "" };
        format!("{sign}{prefix}{whole}{point}{fraction}{suffix}")
    }
}

/// One that has a part of a date in it, and no letter that stands for nothing.
pub struct DatePattern<'p> {
    given: &'p str,
    strftime: String,
}

impl<'p> DatePattern<'p> {
    pub fn new(given: &'p str) -> Result<Self, Fault> {
        let Translated { strftime, has_strays } = translate(given);
        if has_strays || !strftime.contains('%') {
            return Err(refused(given));
        }
        Ok(Self { given, strftime })
    }

    pub fn write(&self, date: DateTime) -> Result<String, Fault> {
        strtime::format(&self.strftime, date).map_err(|_| refused(self.given))
    }

    /// How to read what it writes.
    pub fn order(&self) -> Option<DateOrder> {
        let (day, month) = (self.strftime.find('d')?, self.strftime.find('m')?);
        Some(if day < month { DateOrder::DayFirst } else { DateOrder::MonthFirst })
    }
}
