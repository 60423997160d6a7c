//! JSON: a list of objects, one for each row.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use indexmap::IndexSet;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value as Json};
use tenon_engine::{
    Cell, DecimalMark, Fault, Notation, Row, RowBuilder, RowKind, Style, Table, fault,
};
use tenon_messages::{Label, msg};

use super::grid::check_size;
use super::typing::Typed;
use crate::data::LongNumbers;

/// The largest whole number that a cell is sure to hold exactly, here and in Excel.
pub const LARGEST_EXACT: f64 = 999_999_999_999_999.0;

pub fn read(text: &str, path: &Path) -> Result<Table, Fault> {
    let refused = |cause: Label| fault!("table.unreadable.json", path = path.display(), cause);
    let text = LongNumbers::Text.quote_in(text)?;
    let values: Result<Vec<Json>, _> = Deserializer::from_str(&text).into_iter().collect();
    let values = values.map_err(|error| refused(Label::of_error(&error)))?;
    let items = items(&values);
    let mut objects = Vec::with_capacity(items.len());
    let mut columns = IndexSet::new();
    for (number, item) in (1..).zip(items) {
        let object =
            item.as_object().ok_or_else(|| refused(msg!("table.item_not_object", number)))?;
        columns.extend(object.keys());
        objects.push(object);
    }
    check_size(path, objects.len(), columns.len())?;
    let mut builder = RowBuilder::default();
    let rows = objects.iter().map(|object| -> Row {
        for value in columns.iter().map(|&name| object.get(name).unwrap_or(&Json::Null)) {
            let is_json = value.is_array() || value.is_object();
            builder.push_styled(cell(value), &Style { is_json, ..Style::PLAIN });
        }
        builder.finish(RowKind::Data)
    });
    Ok(Table {
        rows: rows.collect(),
        columns: columns.into_iter().cloned().collect(),
        notation: Notation { decimal_mark: Some(DecimalMark::Point), ..Notation::default() },
        ..Table::default()
    })
}

/// The rows: a list, the one list of objects in `{"data": [...]}`, or an object on each line.
fn items(values: &[Json]) -> &[Json] {
    match values {
        [Json::Array(items)] => items,
        [Json::Object(wrapper)] => {
            let lists = wrapper.values().filter_map(Json::as_array);
            let lists: Vec<_> =
                lists.filter(|list| list.first().is_some_and(Json::is_object)).collect();
            match lists[..] {
                [items] => items,
                [] if wrapper.values().all(|value| value.as_array().is_some_and(Vec::is_empty)) => {
                    &[]
                }
                _ => values,
            }
        }
        _ => values,
    }
}

fn cell(value: &Json) -> Cell {
    match (value, value.as_f64()) {
        (Json::Null, _) => Cell::Empty,
        (Json::Bool(value), _) => Cell::Boolean(*value),
        (Json::String(text), _) => Cell::Text(text.into()),
        (_, Some(number)) if value.is_f64() || number.abs() <= LARGEST_EXACT => {
            Cell::Number(number)
        }
        _ => value.to_string().as_str().into(),
    }
}

/// One row on each line.
pub fn write(table: &Table, out: &mut impl Write) -> io::Result<()> {
    write_list(table, out)?;
    out.write_all(b"\n")
}

/// Writes the `old` text of a file with other rows. What stands around them stays as it is.
pub fn write_within(old: &str, table: &Table, out: &mut impl Write) -> io::Result<()> {
    if Deserializer::from_str(old).into_iter::<IgnoredAny>().map_while(Result::ok).count() > 1 {
        write_objects(table, "\n", out)?;
        return out.write_all(b"\n");
    }
    let wrapper: HashMap<String, &RawValue> = serde_json::from_str(old).unwrap_or_default();
    let has_objects =
        |text: &&str| text.strip_prefix('[').is_some_and(|it| it.trim_start().starts_with('{'));
    let lists: Vec<_> = wrapper.values().map(|value| value.get()).filter(has_objects).collect();
    let [list] = lists[..] else { return write(table, out) };
    // The raw value is a slice of `old`.
    let start = list.as_ptr().addr() - old.as_ptr().addr();
    out.write_all(&old.as_bytes()[..start])?;
    write_list(table, out)?;
    out.write_all(&old.as_bytes()[start + list.len()..])
}

fn write_list(table: &Table, out: &mut impl Write) -> io::Result<()> {
    if table.rows.is_empty() {
        return out.write_all(b"[]");
    }
    out.write_all(b"[\n  ")?;
    write_objects(table, ",\n  ", out)?;
    out.write_all(b"\n]")
}

fn write_objects(table: &Table, separator: &str, out: &mut impl Write) -> io::Result<()> {
    let keys: Vec<_> =
        table.columns.iter().map(|name| format!("{}: ", Json::from(&**name))).collect();
    let types = Typed::numbers(table);
    // A step may have edited the text.
    let is_valid = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
    for (place, row) in table.rows.iter().enumerate() {
        write!(out, "{}{{", if place == 0 { "" } else { separator })?;
        for (column, cell) in row.iter().enumerate() {
            if column > 0 {
                out.write_all(b", ")?;
            }
            out.write_all(keys[column].as_bytes())?;
            match types[column].number(place).map(Cell::Number).as_ref().unwrap_or(cell) {
                Cell::Empty => out.write_all(b"null")?,
                Cell::Boolean(value) => write!(out, "{value}")?,
                Cell::Number(number) if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT => {
                    serde_json::to_writer(&mut *out, &(*number as i64))?;
                }
                Cell::Number(number) if number.is_finite() => write!(out, "{number}")?,
                Cell::Text(text) if row.style(column).is_json && is_valid(text) => {
                    out.write_all(text.as_bytes())?;
                }
                cell => serde_json::to_writer(&mut *out, &*cell.text())?,
            }
        }
        out.write_all(b"}")?;
    }
    Ok(())
}
