//! For a format that has types: which of a table's texts are numbers and dates.

use jiff::civil::DateTime;
use tenon_engine::{Cell, SECONDS_A_DAY, Style, Table, duration_seconds};

use crate::table::spelling::{
    Moment, Number, Parsed, Spelled, format_like, has_digit, is_code, is_gap,
};

/// The values of one column's cells. A cell that has none is written as it is.
pub enum Typed {
    Numbers(Vec<Option<Number>>),
    Dates(Vec<Option<Moment>>),
    AsItIs,
}

/// What a look at each cell tells of a column, without parsing any.
#[derive(Clone, Default)]
struct ColumnProfile {
    filled: usize,
    with_digits: usize,
    like_numbers: usize,
    has_codes: bool,
    has_values: bool,
}

impl ColumnProfile {
    /// One pass for all columns.
    fn of(table: &Table) -> Vec<Self> {
        let mut columns = vec![Self::default(); table.columns.len()];
        for row in table.rows.iter() {
            columns.iter_mut().zip(row.iter()).for_each(|(column, cell)| column.count(cell));
        }
        columns
    }

    fn count(&mut self, cell: &Cell) {
        self.filled += usize::from(!is_gap(cell));
        if !has_digit(cell) {
            return;
        }
        self.with_digits += 1;
        if let Cell::Text(text) = cell {
            self.like_numbers += usize::from(Number::may_be(text));
            self.has_codes |= is_code(text);
        } else {
            self.like_numbers += usize::from(matches!(cell, Cell::Number(_)));
            self.has_values = true;
        }
    }

    /// The column's values, if at least half of its cells have one. No more than `at_most` do.
    fn values<T: Spelled>(
        &self,
        table: &Table,
        place: usize,
        at_most: usize,
    ) -> Option<Vec<Option<T>>> {
        let half = self.filled.div_ceil(2).max(1);
        // Where the source has types, text is meant as text, unless it stands among values.
        let is_open = table.notation_of(place).untyped || self.has_values;
        if !is_open || self.has_codes || at_most < half {
            return None;
        }
        Some(Parsed::of(table, place)).filter(|column| column.count() >= half)?.certain().ok()
    }
}

impl Typed {
    /// A column stays text if it is in doubt, or if one of its cells is a code such as `007`.
    pub fn columns(table: &Table) -> Vec<Self> {
        Self::find(table, true)
    }

    /// As [`Typed::columns`], for a format that has no dates.
    pub fn numbers(table: &Table) -> Vec<Self> {
        Self::find(table, false)
    }

    fn find(table: &Table, with_dates: bool) -> Vec<Self> {
        let column = |(place, census): (usize, ColumnProfile)| {
            let dates = || with_dates.then(|| census.values(table, place, census.with_digits))?;
            let numbers = census.values(table, place, census.like_numbers).map(Self::Numbers);
            numbers.or_else(|| dates().map(Self::Dates)).unwrap_or(Self::AsItIs)
        };
        ColumnProfile::of(table).into_iter().enumerate().map(column).collect()
    }

    /// The number or date that the cell in `row` spells.
    pub fn cell(&self, row: usize) -> Option<Cell> {
        self.number(row).map(Cell::Number).or_else(|| self.date(row).map(Cell::Date))
    }

    pub fn number(&self, row: usize) -> Option<f64> {
        let Self::Numbers(numbers) = self else { return None };
        numbers[row].filter(Number::is_bare).map(|number| number.value)
    }

    fn date(&self, row: usize) -> Option<DateTime> {
        let Self::Dates(dates) = self else { return None };
        dates[row].filter(Moment::is_bare).map(|moment| moment.civil)
    }
}

/// A table's cells as a workbook stores them: `$10.00` and `8:30` are numbers with a format.
pub struct Stored<'t> {
    table: &'t Table,
    types: Vec<Typed>,
}

impl<'t> Stored<'t> {
    pub fn of(table: &'t Table) -> Self {
        Self { table, types: Typed::columns(table) }
    }

    pub fn cell(&self, row: usize, place: usize) -> (Cell, Style) {
        let (cell, style) =
            (&self.table.rows[row][place], self.table.rows[row].style(place).clone());
        let Cell::Text(text) = cell else { return (cell.clone(), style) };
        let typed = &self.types[place];
        let number = if let Typed::Numbers(numbers) = typed { numbers[row] } else { None };
        let is_time = style.format.as_ref().is_some_and(|format| format.contains([':', 'h']));
        let amount = match duration_seconds(text) {
            // Excel shows no negative time.
            Some(seconds) if seconds < 0.0 => None,
            Some(seconds) if is_time => Some(seconds / SECONDS_A_DAY),
            _ => number.filter(|number| !number.is_bare()).map(|number| number.amount()),
        };
        match amount {
            Some(amount) => {
                let format = style.format.or_else(|| format_like(text, amount).map(Into::into));
                (Cell::Number(amount), Style { format, ..style })
            }
            None => (typed.cell(row).unwrap_or_else(|| cell.clone()), style),
        }
    }
}
