//! How a spreadsheet shows a cell.

use std::sync::Arc;

use jiff::civil::{DateTime, date};
use ssfmt::NumberFormat;

use super::{Cell, chinese_formats};
use crate::Value;
use crate::value::{SECONDS_A_DAY, duration_seconds};

/// A cell's format, link and other details besides its value.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Style {
    /// Excel's code for its number format, such as `0.0%`.
    pub format: Option<Arc<str>>,
    /// A URL, or a place in the workbook such as `#Sheet2!A1`.
    pub link: Option<Arc<str>>,
    /// It repeats the first cell of a merged area, so a sum must not count it again.
    pub is_merged_copy: bool,
    /// Its text stands for a list or an object of a JSON file.
    pub is_json: bool,
    /// Its text, such as `1.234`, has two readings as a number, and its column doesn't settle which.
    pub is_ambiguous: bool,
}

impl Style {
    pub const PLAIN: Self = Self {
        format: None,
        link: None,
        is_merged_copy: false,
        is_json: false,
        is_ambiguous: false,
    };

    pub fn with_format(format: Option<Arc<str>>) -> Self {
        Self { format, ..Self::PLAIN }
    }

    /// The text that Excel shows for `cell`. None if the format doesn't apply to it.
    pub fn show(&self, cell: &Cell) -> Option<String> {
        let code = self.format.as_deref()?;
        let format = NumberFormat::parse(&chinese_formats::prepare(code, cell)).ok()?;
        let is_date = format.is_date_format() || chinese_formats::has_weekday(code);
        let number = match (cell, is_date) {
            (Cell::Number(number), false) => *number,
            (Cell::Date(date), true) => serial(*date)?,
            (Cell::Text(text), true) => duration_seconds(text)? / SECONDS_A_DAY,
            _ => return None,
        };
        let text = format.try_format(number, &Default::default()).ok()?;
        let text = chinese_formats::finish(text, code, cell);
        // Accounting formats pad with spaces to line a column up.
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }
}

/// Excel's serial number for a date. `None` before March 1900, since Excel wrongly counts a 29
/// February 1900.
fn serial(moment: DateTime) -> Option<f64> {
    const EPOCH: DateTime = date(1899, 12, 30).at(0, 0, 0, 0);
    const FIRST_OF_MARCH_1900: f64 = 61.0;
    let days = moment.duration_since(EPOCH).as_secs_f64() / SECONDS_A_DAY;
    (days >= FIRST_OF_MARCH_1900).then_some(days)
}

/// A cell with its format, outside its table. It is a number in arithmetic, and `$4,250.50` in
/// text.
#[derive(Debug)]
pub struct Formatted {
    pub value: Value,
    pub cell: Cell,
    pub style: Style,
}

impl Formatted {
    pub fn text(&self) -> String {
        self.style.show(&self.cell).unwrap_or_else(|| self.cell.text().into_owned())
    }
}
