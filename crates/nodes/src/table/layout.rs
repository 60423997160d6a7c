//! Makes tables with other columns out of tables. A column takes its notation along.

use std::sync::Arc;

use tenon_engine::{
    Cell, DecimalMark, Fault, Notation, Row, RowBuilder, Style, Table, Value, fault, path_text,
};

use super::columns;
use super::format::{self, MAX_CELLS};

/// Of cells that a step made: text is text, and has a decimal point if it is read as a number.
pub const COMPUTED: Notation = Notation {
    untyped: false,
    from_csv: false,
    decimal_mark: Some(DecimalMark::Point),
    date_order: None,
};

/// A column, apart from its cells.
#[derive(Clone)]
pub struct Head {
    pub name: String,
    pub notation: Notation,
}

impl Head {
    pub fn new(name: &str, notation: Notation) -> Self {
        Self { name: name.trim().to_owned(), notation }
    }

    pub fn of(table: &Table, place: usize) -> Self {
        Self { name: table.columns[place].clone(), notation: table.notation_of(place) }
    }

    pub fn at(table: &Table, places: &[usize]) -> Vec<Self> {
        places.iter().map(|&place| Self::of(table, place)).collect()
    }

    pub fn all(table: &Table) -> Vec<Self> {
        (0..table.columns.len()).map(|place| Self::of(table, place)).collect()
    }
}

/// A table that is saved under the name of `origin`. Column names that repeat get a number.
pub fn build(origin: &Table, heads: Vec<Head>, rows: impl Into<Arc<[Row]>>) -> Table {
    let names = format::names(heads.iter().map(|head| head.name.clone()).collect());
    let notations = names.iter().cloned().zip(heads.iter().map(|head| head.notation));
    let own = notations.filter(|(_, notation)| *notation != origin.notation).collect();
    Table {
        columns: names.into(),
        rows: rows.into(),
        column_notations: Arc::new(own),
        unread: None,
        workbook: None,
        ..origin.clone()
    }
}

/// The table with only the columns at `places`.
pub fn narrow(table: &Table, places: &[usize]) -> Table {
    let mut builder = RowBuilder::default();
    let narrowed = |row: &Row| builder.copy(row, places.iter().copied()).finish(row.kind());
    build(table, Head::at(table, places), table.rows.iter().map(narrowed).collect::<Vec<_>>())
}

/// The table with `cells` in the column that has the name of `head`, or else in a new last one.
pub fn with_column(
    table: &Table,
    head: Head,
    cells: impl IntoIterator<Item = (Cell, Style)>,
) -> Table {
    let mut heads = Head::all(table);
    let place = columns::position(&table.columns, &head.name).unwrap_or(heads.len());
    match heads.get_mut(place) {
        Some(known) => known.notation = head.notation,
        None => heads.push(head),
    }
    let mut builder = RowBuilder::default();
    let with_cell = |(row, (cell, style)): (&Row, (Cell, Style))| {
        builder.copy(row, 0..place).push_styled(cell, &style);
        builder.copy(row, place + 1..row.len()).finish(row.kind())
    };
    build(table, heads, table.rows.iter().zip(cells).map(with_cell).collect::<Vec<_>>())
        .revising(table)
}

/// The table with each cell at `places` that `change` has another for replaced, row by row.
pub fn edit(
    table: &Table,
    places: &[usize],
    mut change: impl FnMut(usize, &Cell) -> Option<Cell>,
) -> Table {
    let mut heads = Head::all(table);
    let mut rows = table.rows.to_vec();
    for row in &mut rows {
        for &place in places {
            if let Some(cell) = change(place, &row[place]).filter(|cell| *cell != row[place]) {
                row.set(place, cell);
                heads[place].notation.from_csv = false;
            }
        }
    }
    build(table, heads, rows).revising(table)
}

/// The notation of a column that has cells of each of `notations`: what they agree on.
pub fn shared(notations: impl Iterator<Item = Notation>) -> Notation {
    let both = |a: Notation, b: Notation| Notation {
        untyped: a.untyped && b.untyped,
        from_csv: a.from_csv && b.from_csv,
        decimal_mark: a.decimal_mark.filter(|_| a.decimal_mark == b.decimal_mark),
        date_order: a.date_order.filter(|_| a.date_order == b.date_order),
    };
    notations.reduce(both).unwrap_or_default()
}

/// Refuses a result before it is made.
pub fn check_size(rows: usize, columns: usize) -> Result<(), Fault> {
    if rows.saturating_mul(columns) <= MAX_CELLS {
        return Ok(());
    }
    Err(fault!("table.too_large.result_cells", limit = MAX_CELLS / 1_000_000))
}

/// What the user typed for a cell: a number if it would be written the same way again.
pub fn typed_cell(text: &str) -> Cell {
    let is_exact =
        |number: &f64| number.abs() <= format::LARGEST_EXACT && number.to_string() == text;
    text.parse().ok().filter(is_exact).map_or_else(|| text.into(), Cell::Number)
}

/// A list or a record becomes its JSON.
pub fn cell_of(value: &Value) -> Cell {
    match value {
        Value::Null => Cell::Empty,
        Value::Boolean(value) => Cell::Boolean(*value),
        Value::Number(number) => Cell::Number(*number),
        Value::Date(date) => Cell::Date(*date),
        Value::Text(text) => Cell::from(&**text),
        Value::Formatted(formatted) => formatted.cell.clone(),
        Value::Path(path) => Cell::from(&*path_text(path)),
        other => Cell::from(&*other.to_json().to_string()),
    }
}
