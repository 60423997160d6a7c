//! Quotation marks that are part of a cell's text. Many programs write `36" screen` or
//! `"Heroes" remastered` without quoting the cell, and a CSV parser would drop the marks, or take
//! all lines up to the next one for one cell.

use std::borrow::Cow;

use tenon_engine::Cell;

use crate::table::spelling::has_digit;

pub enum Reading<'t> {
    Usual,
    /// Only this line is the row, and its odd quotes are text.
    Literal(&'t str),
    Unclosed,
}

pub struct Quotes {
    separator: char,
    /// The cells in the header.
    pub width: usize,
    /// The columns in which every row of one line has a digit.
    with_digits: Vec<usize>,
}

impl Quotes {
    /// `sample` is the header and the first rows.
    pub fn new(separator: u8, sample: &[Vec<Cell>]) -> Self {
        let width = sample.first().map_or(0, Vec::len);
        let is_one_line = |row: &&Vec<Cell>| !row.iter().any(|it| it.text().contains(['\r', '\n']));
        let rows: Vec<_> = sample.iter().skip(1).filter(is_one_line).collect();
        let has_digits = |&place: &usize| {
            !rows.is_empty() && rows.iter().all(|row| row.get(place).is_some_and(has_digit))
        };
        Self {
            separator: separator.into(),
            width,
            with_digits: (0..width).filter(has_digits).collect(),
        }
    }

    /// How to read the text that a parser took for one record.
    pub fn judge<'t>(&self, record: &'t str) -> Reading<'t> {
        if !record.contains('"') {
            return Reading::Usual;
        }
        let first_line = record.split(['\r', '\n']).next().unwrap_or_default();
        let is_one_line = first_line.len() == record.len();
        let mut rest = Some(record);
        while let Some(text) = rest {
            let end = match text.starts_with('"').then(|| quoted_length(text)) {
                None => text.find(self.separator).unwrap_or(text.len()),
                Some(None) if !is_one_line && self.separator != '\t' => return Reading::Unclosed,
                Some(length) => match length.and_then(|length| self.cell_end(text, length)) {
                    Some(end) => end,
                    None => return Reading::Literal(first_line),
                },
            };
            rest = text.get(end + 1..);
        }
        if !is_one_line && self.are_rows(record) {
            Reading::Literal(first_line)
        } else {
            Reading::Usual
        }
    }

    /// The cells of one line.
    pub fn split<'t>(&self, line: &'t str) -> Vec<Cow<'t, str>> {
        let (mut cells, mut rest) = (Vec::new(), Some(line));
        while let Some(text) = rest {
            let length = text.starts_with('"').then(|| quoted_length(text)).flatten();
            let end = match length.and_then(|length| Some((length, self.cell_end(text, length)?))) {
                Some((length, end)) => {
                    cells.push(text[1..length - 1].replace("\"\"", "\"").into());
                    end
                }
                None => {
                    let cell = text.split(self.separator).next().unwrap_or_default();
                    // In `"36" screen"` the outer marks do quote the cell.
                    let inner = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
                    cells.push(inner.unwrap_or(cell).into());
                    cell.len()
                }
            };
            rest = text.get(end + 1..);
        }
        cells
    }

    /// Where the cell ends, if only spaces follow its first `length` bytes.
    fn cell_end(&self, text: &str, length: usize) -> Option<usize> {
        let after = text[length..].trim_start_matches(' ');
        (after.is_empty() || after.starts_with(self.separator)).then(|| text.len() - after.len())
    }

    /// Whether each line is a whole row by itself. An address of two lines may have the right
    /// number of commas by chance, so commas need more than that.
    fn are_rows(&self, record: &str) -> bool {
        let (mut count, mut with_digits) = (0, self.with_digits.clone());
        for line in record.split(['\r', '\n']).filter(|line| !line.is_empty()) {
            let cells = self.split(line);
            if cells.len() != self.width {
                return false;
            }
            with_digits.retain(|&place| cells[place].starts_with(|c: char| c.is_ascii_digit()));
            count += 1;
        }
        self.width > 1
            && (self.separator == '\t' || !with_digits.is_empty() || (count > 2 && self.width > 2))
    }
}

/// The bytes from the opening quote to the closing one, both included.
fn quoted_length(text: &str) -> Option<usize> {
    let mut length = 1;
    loop {
        length += text[length..].find('"')? + 1;
        if !text[length..].starts_with('"') {
            return Some(length);
        }
        length += 1;
    }
}
