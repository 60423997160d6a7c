//! A cell or a range as a formula writes it.

use std::fmt::{self, Display, Formatter};

use crate::address::{Area, Letters, MAX_COLUMNS, MAX_ROWS, parse_column, parse_row};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Coordinate {
    pub index: u32,
    /// Whether it has a `$`.
    pub is_absolute: bool,
}

/// The ends are in order. `A:C` has no rows, and `1:3` no columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference {
    pub rows: Option<[Coordinate; 2]>,
    pub columns: Option<[Coordinate; 2]>,
    /// Whether it is written with a colon.
    pub is_range: bool,
}

impl Reference {
    pub fn parse(text: &str) -> Option<Self> {
        let ends = text.split_once(':');
        let (first, last) = ends.unwrap_or((text, text));
        let (first, last) = (corner(first)?, corner(last)?);
        let pair = |a: Option<Coordinate>, b: Option<Coordinate>| match (a, b) {
            (Some(a), Some(b)) => Some(Some(if a.index <= b.index { [a, b] } else { [b, a] })),
            (None, None) if ends.is_some() => Some(None),
            _ => None,
        };
        let (rows, columns) = (pair(first.0, last.0)?, pair(first.1, last.1)?);
        Some(Self { rows, columns, is_range: ends.is_some() })
    }

    pub fn area(&self) -> Area {
        let span = |ends: Option<[Coordinate; 2]>, count: u32| {
            ends.map_or((0, count - 1), |[first, last]| (first.index, last.index))
        };
        Area::new(span(self.rows, MAX_ROWS), span(self.columns, MAX_COLUMNS))
    }

    /// A reference to `area` with the same `$` signs.
    pub fn moved_to(mut self, area: Area) -> Self {
        for (ends, span) in [(&mut self.rows, area.rows()), (&mut self.columns, area.columns())] {
            if let Some([first, last]) = ends {
                (first.index, last.index) = span;
            }
        }
        self
    }

    /// The reference after its formula is copied by this many rows and columns. `None` if it leaves
    /// the sheet.
    pub fn offset(mut self, rows: i64, columns: i64) -> Option<Self> {
        for (ends, by, count) in
            [(&mut self.rows, rows, MAX_ROWS), (&mut self.columns, columns, MAX_COLUMNS)]
        {
            let Some(ends) = ends else { continue };
            for end in ends.iter_mut().filter(|end| !end.is_absolute) {
                let index = u32::try_from(i64::from(end.index) + by).ok();
                end.index = index.filter(|&index| index < count)?;
            }
            ends.sort_by_key(|end| end.index);
        }
        Some(self)
    }
}

/// The row and the column of `$B2`, `B` or `2`.
fn corner(text: &str) -> Option<(Option<Coordinate>, Option<Coordinate>)> {
    let coordinate = |text: &str, parse: fn(&str) -> Option<u32>| {
        if text.is_empty() {
            return Some(None);
        }
        let bare = text.strip_prefix('$');
        Some(Some(Coordinate { index: parse(bare.unwrap_or(text))?, is_absolute: bare.is_some() }))
    };
    let end = text.bytes().rposition(|byte| byte.is_ascii_alphabetic()).map_or(0, |last| last + 1);
    let (letters, digits) = text.split_at(end);
    let found = (coordinate(digits, parse_row)?, coordinate(letters, parse_column)?);
    (!text.is_empty()).then_some(found)
}

impl Display for Reference {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mark = |end: Coordinate| if end.is_absolute { "$" } else { "" };
        for end in 0..=usize::from(self.is_range) {
            out.write_str(if end == 1 { ":" } else { "" })?;
            if let Some(column) = self.columns.map(|ends| ends[end]) {
                write!(out, "{}{}", mark(column), Letters(column.index))?;
            }
            if let Some(row) = self.rows.map(|ends| ends[end]) {
                write!(out, "{}{}", mark(row), row.index + 1)?;
            }
        }
        Ok(())
    }
}
