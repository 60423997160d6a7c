use std::sync::Arc;

use serde_json::json;
use tenon_engine::{About, Cell, Context, DecimalMark, Fault, Node, Table, UnreadSheets, fields};

use super::Rows;
use super::layout::{self, Head};
use super::spelling::{Kind, Moment, Number, Parsed, Spelled, fold, has_digit, is_code};

fields! {
    pub struct Standardize {
        table: Table => ("Table", "表格"),
    }
}

impl Node for Standardize {
    type Output = Rows;

    fn about() -> About {
        About::new("table.standardize", "Standardize numbers and dates", "统一数字和日期的写法")
            .description(
                "Writes each column of numbers like 1234.5 and each of dates like 2024-03-05. Codes such as 007 and amounts with a unit stay.",
                "把数字列统一写成 1234.5，日期列统一写成 2024-03-05。007 这样的编号和带单位的金额不变。",
            )
            .keywords(
                "decimal comma, thousands separator, numbers stored as text, iso dates, locale, \
                 consistent, inconsistent, uniform",
                "千分位, 小数点, 文本型数字, 日期写法, 规范化, 标准化, 不统一, 混乱",
            )
            .example(
                ("make its numbers and dates uniform", "统一表里数字和日期的写法"),
                json!({ "table": "harvest.csv" }),
                json!({ "table": { "first_rows": [["rye", "1250.50", "2023-08-21"]] } }),
            )
            .example(
                ("turn the decimal commas into points", "把小数逗号换成小数点"),
                json!({ "table": "harvest.csv" }),
                json!({ "table": { "first_rows": [["rye", "1250.50"]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        // The table still stands for its whole workbook, whose other sheets get the same treatment.
        let unread = self.table.unread.as_deref().cloned();
        let unread =
            unread.map(|unread| Arc::new(UnreadSheets { is_standardized: true, ..unread }));
        Ok(Rows { table: Table { unread, ..apply(self.table, context)? } })
    }
}

/// Cells are rewritten in place, unless the rows are shared with another table.
pub fn apply(mut table: Table, context: &Context) -> Result<Table, Fault> {
    let mut kinds = Vec::new();
    for place in 0..table.columns.len() {
        context.checkpoint()?;
        kinds.push(kind(&table, place));
    }
    // One file has one convention, so a column that shows it decides those that don't.
    let (mut marks, mut orders) = (Vec::new(), Vec::new());
    for kind in &kinds {
        match kind {
            Kind::Numbers(numbers) => marks.extend(numbers.reading),
            Kind::Dates(dates) => orders.extend(dates.reading),
            Kind::Text => {}
        }
    }
    let (mut heads, given) = (Head::all(&table), table.notation);
    table.notation.decimal_mark = given.decimal_mark.or(unanimous(&marks));
    table.notation.date_order = given.date_order.or(unanimous(&orders));
    for (place, kind) in kinds.into_iter().enumerate() {
        context.checkpoint()?;
        match kind {
            Kind::Numbers(_) => {
                rewrite(&mut table, place, plain)?;
                heads[place].notation.untyped = true;
                heads[place].notation.decimal_mark = Some(DecimalMark::Point);
            }
            Kind::Dates(_) => {
                rewrite(&mut table, place, |_, date: Moment| Cell::Date(date.civil))?;
            }
            Kind::Text => {}
        }
    }
    table.notation = given;
    Ok(layout::build(&table, heads, table.rows.clone()))
}

/// Text, unless every cell with a digit can be written anew with nothing lost.
fn kind(table: &Table, place: usize) -> Kind {
    let cells = || table.rows.iter().map(|row| &row[place]);
    let is_fragile = |cell: &Cell| match cell {
        Cell::Text(text) => is_code(text) || text.trim_start().starts_with('+'),
        _ => false,
    };
    let kind = Kind::of(table, place);
    let is_whole = match &kind {
        Kind::Numbers(numbers) => cells().zip(&numbers.values).all(|(cell, number)| {
            number.map_or(!has_digit(cell), |number| number.is_bare() && !is_fragile(cell))
        }),
        Kind::Dates(dates) => (cells().zip(&dates.values))
            .all(|(cell, date)| date.map_or(!has_digit(cell), |date| date.is_bare())),
        Kind::Text => false,
    };
    if is_whole { kind } else { Kind::Text }
}

fn unanimous<T: Copy + PartialEq>(votes: &[T]) -> Option<T> {
    votes.first().copied().filter(|first| votes.iter().all(|vote| vote == first))
}

fn rewrite<T: Spelled>(
    table: &mut Table,
    place: usize,
    write: impl Fn(&str, T) -> Cell,
) -> Result<(), Fault> {
    let values = Parsed::<T>::of(table, place).certain()?;
    for (row, value) in Arc::make_mut(&mut table.rows).iter_mut().zip(values) {
        let (Cell::Text(text), Some(value)) = (&row[place], value) else { continue };
        let cell = write(text, value);
        if cell != row[place] {
            row.set(place, cell);
        }
    }
    Ok(())
}

/// It stays text and keeps its digits, so that `12,50` gives what `12.50` does.
fn plain(text: &str, number: Number) -> Cell {
    let value = number.value;
    if text.trim().parse() == Ok(value) {
        return text.trim().into();
    }
    let text = fold(text);
    if text.contains('e') {
        return Cell::Number(value);
    }
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let sign = if value < 0.0 { "-" } else { "" };
    let has_fraction = value == 0.0 || digits(&text).parse() != Ok(value.abs());
    let written = match text.rsplit_once(['.', ',']).filter(|_| has_fraction) {
        Some((whole, fraction)) => format!("{sign}{:0>1}.{}", digits(whole), digits(fraction)),
        None => format!("{sign}{}", digits(&text)),
    };
    written.as_str().into()
}
