//! Asks an SQLite database in memory one question that can change nothing.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{Value as Sql, ValueRef};
use rusqlite::{Connection, params_from_iter};
use tenon_engine::{Cell, Context, Fault, Row, Table, Value, fault};

use super::format::LARGEST_EXACT;
use super::layout::{self, COMPUTED, Head};
use super::row_formula::iso_date;
use super::spelling::{as_shown, has_digit};

const MAX_VALUE_BYTES: i32 = 50_000_000;
const MAX_RESULT_MEGABYTES: usize = 500;
const STEPS_BETWEEN_CHECKS: i32 = 10_000;

pub fn failed(error: rusqlite::Error) -> Fault {
    fault!("table.bad_query.failed", error)
}

pub fn to_sql(cell: &Cell) -> Sql {
    match cell {
        Cell::Empty => Sql::Null,
        Cell::Boolean(value) => Sql::Integer((*value).into()),
        Cell::Number(number) if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT => {
            Sql::Integer(*number as i64)
        }
        Cell::Number(number) => Sql::Real(*number),
        Cell::Text(_) | Cell::Date(_) => Sql::Text(cell.text().into_owned()),
    }
}

fn to_cell(value: ValueRef) -> Cell {
    match value {
        ValueRef::Null => Cell::Empty,
        ValueRef::Integer(whole) if (whole as f64).abs() <= LARGEST_EXACT => {
            Cell::Number(whole as f64)
        }
        ValueRef::Integer(id) => id.to_string().as_str().into(),
        ValueRef::Real(number) => Cell::Number(as_shown(number)),
        ValueRef::Text(text) => Cell::from(&*String::from_utf8_lossy(text)),
        ValueRef::Blob(bytes) => BASE64_STANDARD.encode(bytes).as_str().into(),
    }
}

pub fn select(
    mut database: Connection,
    sql: &str,
    parameters: &[Value],
    context: &Context,
) -> Result<Table, Fault> {
    confine(&mut database, context).map_err(failed)?;
    // An interrupted query fails like any other, so the checkpoint has the first word.
    let failed = |error| context.checkpoint().err().unwrap_or_else(|| failed(error));
    let mut statement = database.prepare(sql).map_err(failed)?;
    if !statement.readonly() || statement.column_count() == 0 {
        return Err(fault!("table.bad_query.not_select"));
    }
    let heads: Vec<_> = statement.column_names().map(|name| Head::new(name, COMPUTED)).collect();
    let bound = parameters.iter().map(|value| to_sql(&layout::cell_of(value)));
    let mut found = statement.query(params_from_iter(bound)).map_err(failed)?;
    let (mut rows, mut bytes) = (Vec::<Row>::new(), 0);
    while let Some(row) = found.next().map_err(failed)? {
        let mut cells = Vec::with_capacity(heads.len());
        for place in 0..heads.len() {
            let value = row.get_ref(place).map_err(failed)?;
            bytes += value.as_bytes().map_or(0, <[u8]>::len);
            if bytes > MAX_RESULT_MEGABYTES * 1_000_000 {
                return Err(fault!("table.too_large.result_bytes", limit = MAX_RESULT_MEGABYTES));
            }
            cells.push(to_cell(value));
        }
        rows.push(cells.into());
        layout::check_size(rows.len(), heads.len())?;
    }
    (0..heads.len()).for_each(|place| restore_dates(&mut rows, place));
    Ok(layout::build(&Table::default(), heads, rows))
}

/// SQLite has no type for dates, and holds them as text.
fn restore_dates(rows: &mut [Row], place: usize) {
    let date = |row: &Row| match &row[place] {
        Cell::Text(text) => iso_date(text.strip_suffix(" 00:00:00").unwrap_or(text)),
        _ => None,
    };
    let is_date_or_word = |row: &Row| !has_digit(&row[place]) || date(row).is_some();
    if rows.iter().all(is_date_or_word) {
        for row in rows {
            if let Some(date) = date(row) {
                row.set(place, Cell::Date(date));
            }
        }
    }
}

fn confine(database: &mut Connection, context: &Context) -> rusqlite::Result<()> {
    // Full-text tables ask for the first themselves.
    const HARMLESS_PRAGMAS: [&str; 3] = ["data_version", "table_info", "table_list"];
    database.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
    // Otherwise a misspelt "column" is taken for text.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    database.progress_handler(STEPS_BETWEEN_CHECKS, Some(context.stop_signal()))?;
    database.authorizer(Some(|asked: AuthContext| match asked.action {
        AuthAction::Pragma { pragma_name, .. } if HARMLESS_PRAGMAS.contains(&pragma_name) => {
            Authorization::Allow
        }
        AuthAction::Attach { .. } | AuthAction::Pragma { .. } => Authorization::Deny,
        _ => Authorization::Allow,
    }))
}
