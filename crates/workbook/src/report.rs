//! What an edit did, for the user to see.

/// How many there are of something, and the first few.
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

#[derive(Debug, Clone, PartialEq)]
pub struct CellChange {
    /// Such as `Orders!B2`.
    pub cell: String,
    pub before: String,
    pub after: String,
}

/// Cells and ranges are named as in `Orders!B2`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    pub changed: Tally<CellChange>,
    /// Formulas that have another result.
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
