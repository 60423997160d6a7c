//! Tells an earlier result of stacking from its sources. It often lies in their folder, where it
//! would make each row count twice.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use tenon_engine::{Context, Fault, Table, fault};

use super::columns;
use super::format::Stored;
use super::spelling::fold;

/// How much of a table the others have too.
#[derive(Clone, Copy, PartialEq)]
pub enum Overlap {
    Little,
    Most,
    /// It is two or more of them put together, and nothing else.
    Exact,
}

/// An earlier result has the `source_column`, if one is asked for, and its sources don't.
pub fn overlaps(tables: &[Table], source_column: Option<&str>) -> Vec<Overlap> {
    if tables.len() < 2 {
        return Vec::new();
    }
    let source = |table: &Table| columns::position(&table.columns, source_column?);
    let rows: Vec<_> = tables.iter().map(|table| row_hashes(table, source(table))).collect();
    let counts: Vec<_> = rows.iter().map(|rows| counted(rows)).collect();
    let in_all = counted(&rows.concat());
    let overlap = |(place, table): (usize, &Table)| {
        let (own, own_counts) = (&rows[place], &counts[place]);
        let repeated = own.iter().filter(|&row| in_all[row] > own_counts[row]).count();
        if repeated * 2 <= own.len() {
            return Overlap::Little;
        }
        // Lists of names, such as who came on each day, may add up by chance.
        if table.columns.len() < 2 || source(table).is_some() != source_column.is_some() {
            return Overlap::Most;
        }
        let (mut left, mut parts) = (own_counts.clone(), 0);
        for (other, counts) in rows.iter().zip(&counts) {
            if (1..own.len()).contains(&other.len())
                && counts.iter().all(|(row, count)| left.get(row) >= Some(count))
            {
                other.iter().for_each(|row| *left.entry(*row).or_default() -= 1);
                parts += 1;
            }
        }
        let is_exact = parts > 1 && left.values().all(|&count| count == 0);
        if is_exact { Overlap::Exact } else { Overlap::Most }
    };
    tables.iter().enumerate().map(overlap).collect()
}

/// Stops a stack from being saved over an earlier result that went into it.
pub fn refuse_as_target(table: &Table, path: &Path, context: &Context) -> Result<(), Fault> {
    let is_target = |source: &PathBuf| context.files.is_same_file(source, path);
    if !table.repeated_sources.iter().any(is_target) {
        return Ok(());
    }
    Err(fault!("table.stacked_twice", path = path.display()))
}

/// Of each row of data, as it would be in any kind of file and any order of columns.
fn row_hashes(table: &Table, ignored: Option<usize>) -> Vec<u64> {
    let stored = Stored::of(table);
    let names: Vec<_> = table.columns.iter().map(|name| fold(name)).collect();
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let hash = |row: usize| {
        let counts = |&place: &usize| Some(place) != ignored && !table.rows[row][place].is_blank();
        let cell = |place: usize| (&names[place], fold(&stored.cell(row, place).0.text()));
        let hashes = (0..names.len()).filter(counts).map(|place| hasher.hash_one(cell(place)));
        hashes.fold(0, u64::wrapping_add)
    };
    (0..table.row_count()).filter(|&row| table.rows[row].is_data()).map(hash).collect()
}

fn counted(rows: &[u64]) -> HashMap<u64, usize> {
    let mut counts = HashMap::new();
    rows.iter().for_each(|&row| *counts.entry(row).or_default() += 1);
    counts
}
