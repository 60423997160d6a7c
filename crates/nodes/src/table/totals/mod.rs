//! Total and subtotal rows. They stay in a table, marked, until a step would count them twice or
//! make them untrue.

mod evidence;
mod finder;

use tenon_engine::{Cell, Context, Fault, Row, RowKind, Table, excerpt};
use tenon_workflow::Label;

pub use self::evidence::is_label;
pub use self::finder::marked;

/// The table's rows of data, for a step that adds up. Stops at a row that may be a total.
pub fn left_out(table: &Table, context: &Context) -> Result<Table, Fault> {
    let Some(place) = table.rows.iter().position(|row| row.kind() == RowKind::Unsure) else {
        return Ok(data(table, context));
    };
    let (number, label) = (place + 1, label(&table.rows[place]));
    let message =
        format!("row {number} (\"{label}\") may be a total of the rows above it, or data");
    let hint = "Set \"totals\" in the step that reads the table, or filter the row out.";
    Err(Fault::new("table.unsure_total", message, hint))
}

/// The table without the rows that are known to be totals.
pub fn data(table: &Table, context: &Context) -> Table {
    if !table.rows.iter().any(Row::is_total) {
        return table.clone();
    }
    note_left_out(table.rows.iter().filter(|row| row.is_total()), context);
    table.with_rows(table.rows.iter().filter(|row| !row.is_total()).cloned())
}

pub fn note_left_out<'r>(rows: impl Iterator<Item = &'r Row>, context: &Context) {
    const NAMED: usize = 3;
    let labels: Vec<_> = rows.map(label).collect();
    let count = labels.len();
    let mut named = labels[..count.min(NAMED)].join(", ");
    if count > NAMED {
        named.push_str(", …");
    }
    let english = match count {
        0 => return,
        1 => format!("Left out the total row ({named})."),
        _ => format!("Left out {count} total rows ({named})."),
    };
    context.note(
        "table.total_row",
        Label::new(english, format!("未计入 {count} 个合计行（{named}）。")),
    );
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
