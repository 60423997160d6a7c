//! A formula over each row of a table, which reads columns by their names.

use std::sync::{Arc, LazyLock};

use jiff::civil::DateTime;
use regex::Regex;
use tenon_engine::{
    Cell, Column, Compiled, Fault, Row, Style, Table, Value, currency_in, duration_seconds,
};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::operand::operands;
use super::spelling::{
    DURATION_FORMAT, Number, Unit, as_shown, currency_named, format_like, is_error,
};
use super::{columns, layout};

/// The variable that has the columns whose names are no single word.
const ROW: &str = "row";

/// The name in `row["name"]`, `row.get("name")` or `row.name`.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"row(?:(?:\[|\.get\()\s*(?:"([^"]*)"|'([^']*)')|\.(\w+))"#)
        .expect("the pattern is valid")
});

pub struct RowFormula<'a> {
    source: &'a str,
    table: &'a Table,
    compiled: Compiled,
    operands: Vec<Operand>,
    uses_row: bool,
    /// The place of the column whose currency the result is in.
    money: Option<usize>,
}

/// A column that the formula reads.
struct Operand {
    /// As the formula spells it.
    name: String,
    place: usize,
    cells: Vec<Cell>,
    /// Its empty cells are empty text, and not nothing.
    is_text: bool,
}

impl<'a> RowFormula<'a> {
    pub fn new(source: &'a str, table: &'a Table) -> Result<Self, Fault> {
        let compiled = Compiled::for_cells(source)?;
        let uses_row = source.contains("row[") || columns::position(&table.columns, ROW).is_none();
        let find = |name: &str| columns::find(table, &Column(name.to_owned()));
        let mut names: Vec<&str> = compiled.names().iter().map(String::as_str).collect();
        if uses_row && names.contains(&ROW) {
            names.retain(|name| *name != ROW);
            // A name with a backslash or an escaped character in it is not read by the pattern.
            let quoted = table
                .columns
                .iter()
                .map(String::as_str)
                .filter(|name| source.contains(&serde_json::Value::from(*name).to_string()));
            names.extend(keys(source).filter(|name| find(name).is_ok()).chain(quoted));
            names.sort_unstable();
            names.dedup();
        }
        let operand = |name: &str| {
            let place = find(name)?;
            let cells = operands(table, place, source.contains(['<', '>']))?;
            let is_text = cells.iter().all(|cell| matches!(cell, Cell::Text(_) | Cell::Empty));
            Ok(Operand { name: name.to_owned(), place, cells, is_text })
        };
        let operands: Vec<_> = names.into_iter().map(operand).collect::<Result<_, Fault>>()?;
        let money = money_column(source, table, &operands);
        Ok(Self { source, table, compiled, operands, uses_row, money })
    }

    pub fn holds(&self, row: usize) -> Result<bool, Fault> {
        self.value(row).map(|value| value.is_true())
    }

    /// A date, a duration or money that is made of others looks like them.
    pub fn cell(&self, row: usize) -> Result<(Cell, Style), Fault> {
        let cells = || self.operands.iter().map(|operand| &operand.cells[row]);
        let read = &self.table.rows[row];
        let cell = match self.value(row)? {
            Value::Number(number) if !number.is_finite() => {
                let hint = msg!("table.guard_division");
                return Err(failed(row, msg!("table.formula_divides_zero"), hint));
            }
            Value::Number(number) => {
                let style = Style::with_format(self.money.and_then(|it| money_format(read, it)));
                return Ok((Cell::Number(without_noise(number, cells())), style));
            }
            Value::Text(text)
                if self.source.contains('*') && cells().any(|it| repeats(&text, it)) =>
            {
                let hint = msg!("table.format_as_numbers");
                return Err(failed(row, msg!("table.formula_multiplies_text"), hint));
            }
            Value::Text(text) if let Some(date) = iso_date(&text) => {
                let first = self.operands.iter().find(|it| matches!(it.cells[row], Cell::Date(_)));
                let format = first.and_then(|operand| read.style(operand.place).format.clone());
                return Ok((Cell::Date(date), Style::with_format(format)));
            }
            Value::Text(text) if duration_seconds(&text).is_some() && cells().any(is_duration) => {
                return Ok((Cell::from(&*text), Style::with_format(Some(DURATION_FORMAT.into()))));
            }
            // An error such as `#DIV/0!` spreads, so that a later sum doesn't pass over it.
            Value::Null => {
                let mut originals = self.operands.iter().map(|operand| &read[operand.place]);
                originals.find(|cell| is_error(cell)).cloned().unwrap_or_default()
            }
            value => layout::cell_of(&value),
        };
        Ok((cell, Style::PLAIN))
    }

    fn value(&self, row: usize) -> Result<Value, Fault> {
        let value = |operand: &Operand| match &operand.cells[row] {
            // Joined to other text, nothing would be spelled out as "none".
            Cell::Empty if operand.is_text || self.source.contains('~') => Value::Text("".into()),
            cell => cell.to_value(),
        };
        let result = self.compiled.evaluate(|wanted| {
            let mut operands = self.operands.iter();
            if self.uses_row && wanted == ROW {
                let record = operands.map(|operand| (operand.name.clone(), value(operand)));
                return Some(Value::Record(Arc::new(record.collect())));
            }
            operands.find(|operand| operand.name == wanted).map(value)
        });
        match result {
            Err(_) if self.operands.iter().any(|it| it.cells[row].is_blank()) => Ok(Value::Null),
            result => result.map_err(|fault| failed(row, fault.message(), fault.hint())),
        }
    }
}

/// The columns that a formula names, before there is a table to look them up in.
pub fn column_names(source: &str) -> Result<Vec<String>, Fault> {
    let compiled = Compiled::for_cells(source)?;
    let bare = compiled.names().iter().map(String::as_str).filter(|name| *name != ROW);
    Ok(bare.chain(keys(source)).map(str::to_owned).collect())
}

fn keys(source: &str) -> impl Iterator<Item = &str> {
    KEY.captures_iter(source).filter_map(|key| Some(key.iter().skip(1).flatten().next()?.as_str()))
}

/// Sums and whole multiples of money are in its currency. Any other factor may be an exchange rate.
fn money_column(source: &str, table: &Table, operands: &[Operand]) -> Option<usize> {
    static OTHER_THAN_SUM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[/<>=|%]|\d\.\d|\w\(").expect("the pattern is valid"));
    static RATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)rate|fx|汇率").expect("the pattern is valid"));
    let is_money = |operand: &&Operand| {
        let first = operand.cells.iter().position(|cell| matches!(cell, Cell::Number(_)));
        first.is_some_and(|row| money_format(&table.rows[row], operand.place).is_some())
    };
    let is_count = |operand: &Operand| {
        let is_whole = |cell: &Cell| !matches!(cell, Cell::Number(it) if it.fract() != 0.0);
        operand.cells.iter().all(is_whole) && !RATE.is_match(&operand.name)
    };
    let money = operands.iter().find(is_money).filter(|_| !OTHER_THAN_SUM.is_match(source))?;
    operands.iter().all(|it| is_money(&it) || is_count(it)).then_some(money.place)
}

fn money_format(row: &Row, place: usize) -> Option<Arc<str>> {
    let spelled = || {
        let text = row[place].text();
        let number = Number::typed(&text).filter(|it| matches!(it.unit, Some(Unit::Money(_))))?;
        format_like(&text, number.value).map(Arc::from)
    };
    let is_money =
        |format: &Arc<str>| currency_in(format).is_some_and(|unit| currency_named(&unit).is_some());
    row.style(place).format.clone().filter(is_money).or_else(spelled)
}

fn failed(row: usize, message: Label, hint: Label) -> Fault {
    Fault::new("table.formula", msg!("table.in_row", row = row + 1, message), hint)
}

/// The date that is written exactly so.
pub fn iso_date(text: &str) -> Option<DateTime> {
    let date = text.get(4..5).filter(|&dash| dash == "-").and_then(|_| text.parse().ok())?;
    (Cell::Date(date).text() == text).then_some(date)
}

fn is_duration(cell: &Cell) -> bool {
    matches!(cell, Cell::Text(text) if duration_seconds(text).is_some())
}

/// Whether `text` is the cell's text several times over, which is what `*` makes of text.
fn repeats(text: &str, cell: &Cell) -> bool {
    let Cell::Text(part) = cell else { return false };
    text.len() > part.len()
        && text.as_bytes().chunks(part.len().max(1)).all(|chunk| chunk == part.as_bytes())
}

/// 0.1 for 100.1 - 100. The error of a difference is as large as that of its largest operand, so
/// 15 digits of the result would still show it.
fn without_noise<'c>(number: f64, operands: impl Iterator<Item = &'c Cell>) -> f64 {
    const SURE_DIGITS: i32 = 13;
    let size = |cell: &Cell| if let Cell::Number(number) = cell { number.abs() } else { 0.0 };
    let largest = operands.map(size).fold(number.abs().max(1.0), f64::max);
    let scale = 10f64.powi((SURE_DIGITS - largest.log10().ceil() as i32).max(0));
    let short = (number * scale).round() / scale;
    let is_noise = (short - number).abs() <= 4.0 * f64::EPSILON * largest;
    // A quotient can be tiny for good reason, but a sum of several terms that cancel is zero.
    let is_close = (short - number).abs() <= number.abs() * 1e-5 || (short == 0.0 && largest < 1e4);
    // Adding zero turns -0 into 0.
    (if is_noise && is_close { short } else { as_shown(number) }) + 0.0
}
