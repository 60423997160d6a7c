//! Total and subtotal rows. They stay in a table, marked, until a step would count them twice or
//! make them untrue.

mod evidence;
mod finder;
mod remarks;

use tenon_engine::{Cell, Context, Fault, Row, RowKind, Table, excerpt, fault};
use tenon_messages::msg;

pub use self::evidence::is_label;
pub use self::finder::marked;

/// The table's rows of data, for a step that adds up. Stops at a row that may be a total.
pub fn left_out(table: &Table, context: &Context) -> Result<Table, Fault> {
    let Some(place) = table.rows.iter().position(|row| row.kind() == RowKind::Unsure) else {
        return Ok(data(table, context));
    };
    let (number, label) = (place + 1, label(&table.rows[place]));
    Err(fault!("table.unsure_total", number, label))
}

/// The table without the rows that are known to be totals or remarks.
pub fn data(table: &Table, context: &Context) -> Table {
    if table.rows.iter().all(Row::is_data) {
        return table.clone();
    }
    note_left_out(&table.rows, context);
    table.with_rows(table.rows.iter().filter(|row| row.is_data()).cloned())
}

/// Notes the totals and the remarks among `rows`.
pub fn note_left_out(rows: &[Row], context: &Context) {
    if let Some((count, named)) = named(rows, RowKind::Total) {
        let message = match count {
            1 => msg!("table.left_out_total", named),
            _ => msg!("table.left_out_total_rows", count, named),
        };
        context.note("table.total_row", message);
    }
    if let Some((_, named)) = named(rows, RowKind::Remark) {
        context.note("table.remark_row", msg!("table.remark_row", named));
    }
}

/// How many rows are of that kind, and the labels of the first.
fn named(rows: &[Row], kind: RowKind) -> Option<(usize, String)> {
    const NAMED: usize = 3;
    let found: Vec<_> = rows.iter().filter(|row| row.kind() == kind).collect();
    let labels = found.iter().take(NAMED).map(|row| label(row));
    let labels: Vec<_> = labels.chain((found.len() > NAMED).then(|| "…".to_owned())).collect();
    (!found.is_empty()).then(|| (found.len(), labels.join(", ")))
}

/// The table with its rows' kinds as `kind` gives them by place.
pub fn with_kinds(table: Table, kind: impl Fn(usize) -> RowKind) -> Table {
    if table.rows.iter().enumerate().all(|(place, row)| row.kind() == kind(place)) {
        return table;
    }
    let mut rows = table.rows.to_vec();
    for (place, row) in
        rows.iter_mut().enumerate().filter(|(place, row)| row.kind() != kind(*place))
    {
        row.set_kind(kind(place));
    }
    Table { rows: rows.into(), ..table }
}

fn label(row: &Row) -> String {
    excerpt(&row.iter().find(|cell| !cell.is_blank()).map(Cell::text).unwrap_or_default())
}
