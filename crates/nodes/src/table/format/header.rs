//! Finds a table's header among its first rows.

use std::collections::HashSet;
use std::ops::Range;

use tenon_engine::{Cell, Row, SheetArea};

use crate::table::spelling::{Moment, Number, Spelled};

/// Where a table's header is.
#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    Detected,
    /// In the row that has this many above it, empty ones included.
    After(usize),
    Missing,
}

impl Header {
    /// From the `header_row` that a user gave.
    pub fn in_row(number: Option<u32>) -> Self {
        match number {
            None => Self::Detected,
            Some(0) => Self::Missing,
            Some(row) => Self::After(row as usize - 1),
        }
    }

    /// What finds the header of `area` again.
    pub fn of(area: &SheetArea) -> Self {
        match area.header.len() {
            0 => Self::Missing,
            1 => Self::After(area.header.start as usize),
            _ => Self::Detected,
        }
    }
}

/// The rows of the header: two where names such as `Q1` each stand over several columns, and none
/// where the file begins with its data.
pub fn header_rows(rows: &[Vec<Cell>]) -> Range<usize> {
    let place = header_place(rows);
    if let [first, second, ..] = rows
        && place == 0
        && is_data(first, second)
    {
        return 0..0;
    }
    let is_upper = |&upper: &usize| match &rows[upper.min(rows.len())..] {
        [upper, lower, first, ..] => is_two_rows(upper, lower, first),
        _ => false,
    };
    let mut uppers = place.checked_sub(1).into_iter().chain([place]);
    uppers.find(is_upper).map_or(place..place + 1, |upper| upper..upper + 2)
}

/// Whether the `first` row has numbers and dates just where the `second` has, and one that could
/// not name its column as a year or a size can.
fn is_data(first: &[Cell], second: &[Cell]) -> bool {
    let is_date = |cell: &Cell| {
        Moment::READINGS.iter().any(|&order| Moment::parse(&cell.text(), order).is_some())
    };
    let kind = |cell: &Cell| (is_date(cell), Number::typed(&cell.text()).is_some());
    let pairs = || first.iter().zip(second).filter(|(a, b)| !a.is_blank() && !b.is_blank());
    let is_amount =
        |cell: &Cell| Number::typed(&cell.text()).is_some_and(|it| it.value.fract() != 0.0);
    // Sizes such as 0.5 and 1.5 may head the columns of a price list, but they rise from left to right.
    let amounts: Vec<f64> =
        first.iter().filter_map(|it| Some(Number::typed(&it.text())?.value)).collect();
    let is_scale = amounts.len() > 2 && amounts.is_sorted();
    pairs().all(|(a, b)| kind(a) == kind(b))
        && pairs().any(|(cell, _)| is_date(cell) || (is_amount(cell) && !is_scale))
}

/// Whether each name in `upper` stands alone, or over several names in `lower`, and the values
/// begin only in the row after them.
fn is_two_rows(upper: &[Cell], lower: &[Cell], first: &[Cell]) -> bool {
    let has = |row: &[Cell], place: usize| row.get(place).is_some_and(|cell| !cell.is_blank());
    let places = || 0..upper.len().max(lower.len());
    let groups: Vec<_> = places().filter(|&place| has(upper, place) && has(lower, place)).collect();
    let is_wide = |&place: &usize| !has(upper, place + 1) && has(lower, place + 1);
    let has_values_below = |&place: &usize| {
        first.get(place..).is_some_and(|cells| has_value(&cells[..cells.len().min(2)]))
    };
    let has_lone_name = places().any(|place| has(upper, place) && !has(lower, place));
    let mut seen = HashSet::new();
    let repeats = lower.iter().any(|cell| !cell.is_blank() && !seen.insert(cell.text()));
    let is_title = filled(upper) == 1 && groups.first() == Some(&0);
    groups.iter().all(is_wide)
        && groups.iter().any(has_values_below)
        && (has_lone_name || repeats)
        && !is_title
        && !has_value(lower)
}

/// The name of the column at `place`, such as `Q1 units`.
pub fn name(header: &[Row], place: usize) -> String {
    let text = |row: &Row, place: usize| {
        row.get(place).filter(|cell| !cell.is_blank()).map(|cell| cell.text().trim().to_owned())
    };
    let Some((lowest, above)) = header.split_last() else { return String::new() };
    let own = text(lowest, place);
    // Without merged cells, a group's name stands over its first column only.
    let first = if own.is_some() { 0 } else { place };
    let group = |row: &Row| (first..=place).rev().find_map(|place| text(row, place));
    let mut parts: Vec<_> = above.iter().filter_map(group).chain(own).collect();
    parts.dedup();
    parts.join(" ")
}

/// Which of the first rows is the header. What stands above it is left out, so in doubt it is the
/// first: a wrong header is plain to see, and a missing row is not.
pub fn header_place(rows: &[Vec<Cell>]) -> usize {
    // The last that fits, since a title may be followed by pairs.
    let fits = |&place: &usize| is_header(&rows[..place], &rows[place], &rows[place + 1..]);
    // Nothing under a row of three cells can be the header.
    let end = rows.iter().position(|row| filled(row) > 2).map_or(rows.len(), |place| place + 1);
    (1..end).rfind(fits).unwrap_or(0)
}

/// Whether all that is `above` is titles, or pairs such as `Exported:, Monday`, over a wider table.
fn is_header(above: &[Vec<Cell>], row: &[Cell], below: &[Vec<Cell>]) -> bool {
    let width = above.iter().map(Vec::len).max().unwrap_or(0);
    let is_wider = |row: &[Cell]| row.len() > width || filled(row) > 2;
    let has_body = match below.len() {
        0 => above.len() == 1 && filled(row) > 2,
        rows => below.iter().filter(|row| is_wider(row)).count() * 2 >= rows,
    };
    let is_labelled = |row: &Vec<Cell>| {
        let label = row[0].text();
        filled(row) == 1 || label.starts_with('#') || label.trim_end().ends_with([':', '：'])
    };
    has_body
        && match above.iter().map(|row| filled(row)).max() {
            Some(1) => filled(row) > 2 || (filled(row) == 2 && is_wider(row) && !has_value(row)),
            Some(2) => {
                let stands_out =
                    below.iter().any(|row| has_value(row)) || above.iter().all(is_labelled);
                filled(row) > 2 && !has_value(row) && stands_out
            }
            _ => false,
        }
}

fn filled(row: &[Cell]) -> usize {
    row.iter().filter(|cell| !cell.is_blank()).count()
}

/// Whether there is a number or a date in it, as there seldom is in a header.
fn has_value(row: &[Cell]) -> bool {
    row.iter().any(|cell| matches!(cell, Cell::Date(_)) || Number::typed(&cell.text()).is_some())
}
