//! A column as a formula or a query sees it: what spells a number or a date is one.

use tenon_engine::{Cell, Fault, Table, fault};

use super::spelling::{Kind, Moment, Number, Unit, cite, is_code, is_gap};

/// A column that has a code such as `007` stays text, and so do durations. So do dates that are in
/// doubt, or have a short year, unless the column `is_compared`: text has another order. A date
/// with an offset always stays text.
pub fn operands(table: &Table, place: usize, is_compared: bool) -> Result<Vec<Cell>, Fault> {
    let cells = || table.rows.iter().map(|row| &row[place]);
    let has_codes = cells().any(|cell| matches!(cell, Cell::Text(text) if is_code(text)));
    let values: Vec<Option<Cell>> =
        match if has_codes { Kind::Text } else { Kind::of(table, place) } {
            Kind::Numbers(column) => {
                let is_amount = |number: &Number| number.unit != Some(Unit::Duration);
                let numbers = column.certain()?.into_iter();
                numbers.map(|it| Some(Cell::Number(it.filter(is_amount)?.amount()))).collect()
            }
            Kind::Dates(column) if is_compared => {
                let dates = column.certain()?;
                check_offsets(table, place, &dates)?;
                let date = |date: Option<Moment>| date.filter(|it| !it.has_offset());
                dates.into_iter().map(|it| Some(Cell::Date(date(it)?.civil))).collect()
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

/// Stops if the text of dates with offsets is in another order than their times.
fn check_offsets(table: &Table, place: usize, dates: &[Option<Moment>]) -> Result<(), Fault> {
    let with_offset = |(row, date): (usize, &Option<Moment>)| {
        Some((table.rows[row][place].text(), date.filter(Moment::has_offset)?, row))
    };
    let mut dates: Vec<_> = dates.iter().enumerate().filter_map(with_offset).collect();
    dates.sort_by(|a, b| a.0.cmp(&b.0));
    let Some(pair) = dates.windows(2).find(|pair| pair[0].1.order(&pair[1].1).is_gt()) else {
        return Ok(());
    };
    Err(fault!("table.not_comparable.time_zone", cell = cite(table, pair[0].2, place)))
}
