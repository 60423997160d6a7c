//! Lists. Items keep their type; a step that needs a number or a date reads text as tables do.

mod formula;
mod only_new;
mod sets;
mod shape;
mod sort;
mod summarize;

use std::ops::Range;

use tenon_engine::{
    Cell, DecimalMark, Fault, Notation, Registry, Row, RowBuilder, RowKind, Table, Value, fault,
    fields,
};

use super::Key;
use crate::help::Help;
use crate::text::text_of;

const MAX_ITEMS: usize = 2_000_000;
const KEY_HELP: Help = (
    "For a list of records: the name of the value to go by.",
    "列表里是一条条记录时，填写按其中哪一项来处理。",
);

fields! {
    pub struct Items {
        items: Vec<Value> => ("Items", "列表"),
        count: u64 => ("Count", "数量"),
    }
}

impl FromIterator<Value> for Items {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        Self { count: items.len() as u64, items }
    }
}

pub fn register(registry: &mut Registry) {
    registry.add::<shape::Range>();
    registry.add::<formula::Filter>();
    registry.add::<formula::Map>();
    registry.add::<sort::Sort>();
    registry.add::<sets::Unique>();
    registry.add::<only_new::OnlyNew>();
    registry.add::<shape::Slice>();
    registry.add::<shape::Flatten>();
    registry.add::<sets::Compare>();
    registry.add::<sets::Group>();
    registry.add::<summarize::Summarize>();
}

pub fn check_length(items: usize) -> Result<(), Fault> {
    if items > MAX_ITEMS {
        return Err(fault!("list.too_long", limit = MAX_ITEMS));
    }
    Ok(())
}

/// The places `from` and `to` and those between, as people count: from 1, or back from -1.
pub fn span(from: i64, to: i64, length: usize) -> Result<Range<usize>, Fault> {
    if from == 0 {
        return Err(fault!("list.bad_position"));
    }
    let length = length as i64;
    let start = if from < 0 { length + from } else { from - 1 }.clamp(0, length);
    let end = if to < 0 { length + to + 1 } else { to }.clamp(start, length);
    Ok(start as usize..end as usize)
}

/// What each item is judged by: itself, or its value under `key`. Some items may lack the key,
/// but if all do, it is misspelt.
fn keys<'v>(items: &'v [Value], key: Option<&str>) -> Result<Vec<&'v Value>, Fault> {
    let Some(key) = key.map(Key::parse).transpose()? else {
        return Ok(items.iter().collect());
    };
    let found: Vec<_> = items.iter().map(|item| key.find(item)).collect();
    if let Some(first) = items.first().filter(|_| found.iter().all(Option::is_none)) {
        key.get(first)?;
    }
    Ok(found.into_iter().map(|value| value.unwrap_or(&Value::Null)).collect())
}

/// The values as a table's only column, where spellings are read.
fn column(values: &[&Value]) -> Table {
    let mut builder = RowBuilder::default();
    let row = |value: &&Value| match value {
        Value::Number(number) => Row::from([Cell::Number(*number)]),
        Value::Date(date) => Row::from([Cell::Date(*date)]),
        Value::Formatted(it) if let Value::Number(number) = it.value => {
            builder.push_styled(Cell::Number(number), &it.style).finish(RowKind::Data)
        }
        Value::Formatted(it) => {
            builder.push_styled(it.cell.clone(), &it.style).finish(RowKind::Data)
        }
        other => Row::from([Cell::from(text_of(other).as_str())]),
    };
    let is_ambiguous =
        |value: &&Value| matches!(value, Value::Formatted(it) if it.style.is_ambiguous);
    let decimal_mark = (!values.iter().any(is_ambiguous)).then_some(DecimalMark::Point);
    Table {
        columns: ["items".to_owned()].into(),
        rows: values.iter().map(row).collect(),
        notation: Notation { decimal_mark, ..Notation::default() },
        ..Table::default()
    }
}
