//! What an edit did, for the user to see.

use crate::address::Position;

/// A count, with the first few examples.
#[derive(Debug, Clone, PartialEq)]
pub struct Tally<T> {
    pub count: usize,
    pub first: Vec<T>,
}

impl<T> Default for Tally<T> {
    fn default() -> Self {
        Self { count: 0, first: Vec::new() }
    }
}

impl<T> Tally<T> {
    const LISTED: usize = 12;

    pub fn add(&mut self, item: impl FnOnce() -> T) {
        self.count += 1;
        if self.first.len() < Self::LISTED {
            self.first.push(item());
        }
    }
}

impl Tally<CellChange> {
    /// Lists the first in reading order, so that a new row shows whole, whatever was written first.
    pub(crate) fn add_in_order(
        &mut self,
        place: (usize, Position),
        change: impl FnOnce() -> CellChange,
    ) {
        self.count += 1;
        let index = self.first.partition_point(|listed| listed.place <= place);
        if index < Self::LISTED {
            self.first.insert(index, change());
            self.first.truncate(Self::LISTED);
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct CellChange {
    /// The sheet, and the cell on it.
    pub place: (usize, Position),
    /// Such as `Orders!B2`.
    pub cell: String,
    pub before: String,
    pub after: String,
}

/// Cells and ranges are named as in `Orders!B2`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct EditReport {
    pub changed: Tally<CellChange>,
    /// Formulas whose result changed.
    pub recalculated: Tally<CellChange>,
    /// Formulas that are left without a result, since theirs can't be computed here.
    pub unevaluated: Tally<String>,
    /// Formulas that were replaced by their results, since the cells that they used are gone.
    pub frozen: Tally<String>,
    pub unmerged: Tally<String>,
    pub removed_rows: Tally<String>,
    pub removed_columns: Tally<String>,
    pub sorted: Tally<String>,
}
