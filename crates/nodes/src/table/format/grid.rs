//! From the cells of a sheet or a text file to a table: finds the header, and squares the rows.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use tenon_engine::{Cell, Fault, Row, RowBuilder, Table, fault};

use super::header;
use crate::table::totals;

pub const MAX_CELLS: usize = 20_000_000;

/// How many rows tell where the header is, and what separates the cells.
pub const SAMPLE_ROWS: usize = 50;

/// The rows that have something in them, each up to its last filled cell.
pub struct Grid<'p> {
    path: &'p Path,
    rows: Vec<Row>,
    width: usize,
}

impl<'p> Grid<'p> {
    pub fn new(path: &'p Path) -> Self {
        Self { path, rows: Vec::new(), width: 0 }
    }

    pub fn push(&mut self, mut row: Vec<Cell>) -> Result<(), Fault> {
        self.take(&mut row)
    }

    /// Takes the cells out of `row`, which can then be filled again.
    pub fn take(&mut self, row: &mut Vec<Cell>) -> Result<(), Fault> {
        if row.iter().all(Cell::is_blank) {
            row.clear();
            return Ok(());
        }
        while row.pop_if(|cell| matches!(cell, Cell::Empty)).is_some() {}
        self.add(row.drain(..).collect())
    }

    /// Adds a row that has something in it.
    pub fn add(&mut self, row: Row) -> Result<(), Fault> {
        self.width = self.width.max(row.len());
        self.rows.push(row);
        check_size(self.path, self.rows.len(), self.width)
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn header_rows(&self) -> Range<usize> {
        let sample: Vec<_> = self.rows.iter().take(SAMPLE_ROWS).map(|row| row.to_vec()).collect();
        header::header_rows(&sample)
    }

    /// The table, with its header and its total rows found.
    pub fn into_table(self) -> Result<Table, Fault> {
        let header = self.header_rows();
        Ok(totals::marked(self.into_table_under(header)?.0))
    }

    /// The table under the rows `header`, and the places of its columns in the grid.
    pub fn into_table_under(mut self, header: Range<usize>) -> Result<(Table, Vec<u32>), Fault> {
        self.rows.drain(..header.start);
        // A margin, or a separator at the end of each line, is no column.
        let is_used = |&place: &usize| {
            self.rows.iter().any(|row| row.get(place).is_some_and(|cell| !cell.is_blank()))
        };
        let used: Vec<usize> = (0..self.width).filter(is_used).collect();
        if used.is_empty() {
            return Err(super::empty(self.path));
        }
        let header: Vec<Row> = self.rows.drain(..header.len()).collect();
        let given = used.iter().map(|&place| header::name(&header, place)).collect();
        let mut builder = RowBuilder::default();
        for row in &mut self.rows {
            if row.len() != self.width || used.len() != self.width {
                *row = builder.copy(row, used.iter().copied()).finish(row.kind());
            }
        }
        let table =
            Table { columns: names(given).into(), rows: self.rows.into(), ..Table::default() };
        Ok((table, used.into_iter().map(|place| place as u32).collect()))
    }
}

pub fn check_size(path: &Path, rows: usize, columns: usize) -> Result<(), Fault> {
    if rows.saturating_mul(columns) <= MAX_CELLS {
        return Ok(());
    }
    let millions = MAX_CELLS / 1_000_000;
    Err(fault!("table.too_large.over_limit", path = path.display(), millions))
}

/// A name for each column: `column_3` for one that has none, and `price_2` for a second `price`.
pub fn names(given: Vec<String>) -> Vec<String> {
    let mut taken: HashSet<String> = given.iter().cloned().collect();
    let mut seen = HashMap::new();
    let unique = |(place, name): (usize, String)| {
        let (stem, first) = if name.is_empty() { ("column", place + 1) } else { (&*name, 2) };
        let last_number: &mut usize = seen.entry(name.clone()).or_default();
        if *last_number == 0 && !name.is_empty() {
            *last_number = 1;
            return name;
        }
        *last_number = first.max(*last_number + 1);
        while !taken.insert(format!("{stem}_{last_number}")) {
            *last_number += 1;
        }
        format!("{stem}_{last_number}")
    };
    given.into_iter().enumerate().map(unique).collect()
}
