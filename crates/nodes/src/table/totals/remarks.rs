//! Finds the rows that are no entries and no totals: notes under the table, and its header where a
//! report repeats it for each page.

use tenon_engine::{Cell, Row, RowKind, Table};

use crate::table::spelling::Number;

/// How many of the last rows are notes such as `Source: the ledger`, under an empty row.
pub fn trailing_notes(table: &Table) -> usize {
    let Some(places) = table.origin.as_ref().map(|origin| origin.rows()) else { return 0 };
    let is_note = |row: &&Row| match own_cells(row)[..] {
        [Cell::Text(text)] if !row.is_total() => {
            text.starts_with(['*', '#'])
                || text.contains(['：', '。'])
                || text.contains(": ")
                || text.split_whitespace().count() > 3
        }
        _ => false,
    };
    let end = table.row_count();
    let notes = table.rows.iter().rev().take_while(is_note).count();
    if table.columns.len() < 2 || notes == end || places.len() != end {
        return 0;
    }
    let follows_gap = |&row: &usize| places[row] > places[row - 1] + 1;
    (end - notes..end).find(follows_gap).map_or(0, |first| end - first)
}

/// Marks the remarks among `kinds`, in which the totals are marked already.
pub fn mark(table: &Table, kinds: &mut [RowKind]) {
    let last_total = kinds.iter().rposition(|kind| *kind == RowKind::Total);
    if let Some(total) = last_total.filter(|&total| total > 0) {
        let sums = || (0..table.columns.len()).filter(|&it| is_number(&table.rows[total][it]));
        let has_amount = |row: &Row| sums().any(|place| is_number(&row[place]));
        if sums().next().is_some() && !table.rows[total + 1..].iter().any(has_amount) {
            kinds[total + 1..].fill(RowKind::Remark);
        }
    }
    for (row, kind) in table.rows.iter().zip(kinds).filter(|_| table.columns.len() > 1) {
        let is_name =
            |(cell, name): (&Cell, &String)| matches!(cell, Cell::Text(it) if it.trim() == name);
        if row.iter().zip(table.columns.iter()).all(is_name) {
            *kind = RowKind::Remark;
        }
    }
}

fn own_cells(row: &Row) -> Vec<&Cell> {
    let is_own = |&place: &usize| !row[place].is_blank() && !row.style(place).is_merged_copy;
    (0..row.len()).filter(is_own).map(|place| &row[place]).collect()
}

fn is_number(cell: &Cell) -> bool {
    Number::typed(&cell.text()).is_some()
}
