//! Cells as they leave their table. Outside it, nothing tells that `1.234` is over a thousand.

use std::sync::Arc;

use tenon_engine::{Cell, DecimalMark, Formatted, Style, Table, Value};

use super::spelling::{Number, Parsed, Spelled};

/// The values of the column at `place`.
pub fn of(table: &Table, place: usize) -> impl Iterator<Item = Value> + '_ {
    let mark = decimal_mark(table, place);
    table.rows.iter().map(move |row| {
        let (cell, style) = (&row[place], row.style(place));
        let twofold = match cell {
            Cell::Text(text) if mark != Some(DecimalMark::Point) => with_comma(text),
            _ => None,
        };
        let Some(number) = twofold else { return row.value(place) };
        let value = mark.map_or_else(|| cell.to_value(), |_| Value::Number(number.amount()));
        let style = Style { is_ambiguous: mark.is_none(), ..style.clone() };
        Value::Formatted(Arc::new(Formatted { value, cell: cell.clone(), style }))
    })
}

/// The decimal mark that the column's cells show, or else the one of its file.
pub fn decimal_mark(table: &Table, place: usize) -> Option<DecimalMark> {
    let known = table.notation_of(place).decimal_mark;
    // Only a comma or a second point speaks against a decimal point.
    let is_odd = |text: &str| text.contains(',') || text.matches('.').nth(1).is_some();
    let is_plain =
        || !table.rows.iter().any(|row| matches!(&row[place], Cell::Text(it) if is_odd(it)));
    if known == Some(DecimalMark::Point) && is_plain() {
        return known;
    }
    Parsed::<Number>::of(table, place).reading
}

/// The number that `text` is with a decimal comma, if it is another one with a point.
fn with_comma(text: &str) -> Option<Number> {
    let [point, comma] = Number::READINGS.map(|mark| Number::parse(text, mark));
    comma.filter(|_| point.is_some() && point != comma)
}
