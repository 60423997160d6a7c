//! A column as a formula or a query sees it: what spells a number or a date is one.

use tenon_engine::{Cell, Fault, Table};

use super::spelling::{Kind, Moment, Number, Unit, is_code, is_gap};

/// A column that has a code such as `007` stays text, and so do dates that are in doubt, and durations.
pub fn operands(table: &Table, place: usize) -> Result<Vec<Cell>, Fault> {
    let cells = || table.rows.iter().map(|row| &row[place]);
    let has_codes = cells().any(|cell| matches!(cell, Cell::Text(text) if is_code(text)));
    let values: Vec<Option<Cell>> =
        match if has_codes { Kind::Text } else { Kind::of(table, place) } {
            Kind::Numbers(column) => {
                let is_amount = |number: &Number| number.unit != Some(Unit::Duration);
                let numbers = column.certain()?.into_iter();
                numbers.map(|it| Some(Cell::Number(it.filter(is_amount)?.amount()))).collect()
            }
            Kind::Dates(column) => {
                let dates = column.certain().unwrap_or_default().into_iter();
                dates.map(|date| Some(Cell::Date(date.filter(Moment::is_bare)?.civil))).collect()
            }
            Kind::Text => Vec::new(),
        };
    let operand = |(row, cell): (usize, &Cell)| match values.get(row) {
        Some(Some(value)) => value.clone(),
        Some(None) if is_gap(cell) => Cell::Empty,
        _ if cell.is_blank() => Cell::Empty,
        _ => cell.clone(),
    };
    Ok(cells().enumerate().map(operand).collect())
}
