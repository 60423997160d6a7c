//! Where cells go when rows or columns are removed, inserted or reordered.

use std::collections::BTreeMap;

use crate::address::{Area, MAX_COLUMNS, MAX_ROWS, Position};
use crate::formula::{self, BROKEN, Kind, Token};

pub enum Movement {
    /// Deletes these sorted `rows` of a table whose data starts in the row `first`.
    Delete {
        rows: Vec<u32>,
        first: u32,
    },
    Insert {
        before: u32,
        count: u32,
    },
    /// Maps old rows to new ones, for those that move. As in Excel, a reference from another row
    /// doesn't follow.
    Sort(BTreeMap<u32, u32>),
    /// The new place of each of the sheet's columns, from the first of `rows` to the last.
    Columns {
        rows: (u32, u32),
        destinations: Vec<Option<u32>>,
    },
}

impl Movement {
    /// `None` for a cell that is removed.
    pub fn position(&self, at: Position) -> Option<Position> {
        let row = match self {
            Self::Delete { rows, .. } => at.row - rows.binary_search(&at.row).err()? as u32,
            &Self::Insert { before, count } if at.row >= before => {
                Some(at.row + count).filter(|&row| row < MAX_ROWS)?
            }
            Self::Sort(rows) => rows.get(&at.row).copied().unwrap_or(at.row),
            Self::Columns { rows, destinations } if (rows.0..=rows.1).contains(&at.row) => {
                return Some(Position::new(at.row, destinations[at.column as usize]?));
            }
            _ => at.row,
        };
        Some(Position::new(row, at.column))
    }

    /// `None` for an area that is removed whole.
    pub fn area(&self, area: Area) -> Option<Area> {
        let (top, bottom) = area.rows();
        let rows = match self {
            Self::Columns { rows, destinations } => {
                if bottom < rows.0 || top > rows.1 || area.width() == MAX_COLUMNS {
                    return Some(area);
                }
                let new = || {
                    destinations[area.first.column as usize..=area.last.column as usize]
                        .iter()
                        .flatten()
                };
                return Some(Area::new(area.rows(), (*new().min()?, *new().max()?)));
            }
            _ if area.height() == MAX_ROWS => area.rows(),
            Self::Delete { rows, .. } => {
                let above = |row: u32| rows.partition_point(|&deleted| deleted < row) as u32;
                let (top, end) = (top - above(top), bottom + 1 - above(bottom + 1));
                (top, end.checked_sub(1).filter(|&bottom| bottom >= top)?)
            }
            &Self::Insert { before, count } => {
                let moved =
                    |row: u32| if row >= before { (row + count).min(MAX_ROWS - 1) } else { row };
                (moved(top), moved(bottom))
            }
            Self::Sort(_) if top == bottom => {
                (self.position(area.first)?.row, self.position(area.first)?.row)
            }
            Self::Sort(_) => area.rows(),
        };
        Some(Area::new(rows, area.columns()))
    }

    /// Whether the area will hold other cells, or the same in another order.
    pub fn disturbs(&self, area: Area) -> bool {
        let (top, bottom) = area.rows();
        match self {
            Self::Delete { rows, .. } => {
                rows.get(rows.partition_point(|&row| row < top)).is_some_and(|&row| row <= bottom)
            }
            &Self::Insert { before, .. } => top < before && before <= bottom,
            Self::Sort(rows) => rows.range(top..=bottom).next().is_some(),
            Self::Columns { rows, destinations } => {
                let new = &destinations[area.first.column as usize..=area.last.column as usize];
                let is_whole = new[0].is_some()
                    && new.windows(2).all(|pair| pair[0].map(|it| it + 1) == pair[1]);
                bottom >= rows.0 && top <= rows.1 && !is_whole
            }
        }
    }

    /// The cell of `area` that will be its top left after the movement.
    pub fn next_first(&self, area: Area) -> Option<Position> {
        let first = self.area(area)?.first;
        let candidates = match self {
            Self::Delete { .. } => Area::new(area.rows(), (area.first.column, area.first.column)),
            Self::Columns { .. } => Area::new((area.first.row, area.first.row), area.columns()),
            _ => return Some(area.first),
        };
        candidates.positions().find(|&at| self.position(at) == Some(first))
    }

    /// Where a reference to `area` points after the movement, or `None` if it breaks. `own` is the
    /// formula's row, if it is on this sheet.
    pub fn reference(&self, area: Area, own: Option<u32>) -> Option<Area> {
        let is_row = |row: Option<u32>| row.is_some_and(|row| area.rows() == (row, row));
        match self {
            Self::Sort(_) if !is_row(own) => Some(area),
            // A running balance goes on from the row that is above it now.
            Self::Delete { first, .. }
                if is_row(own.and_then(|row| row.checked_sub(1))) && self.disturbs(area) =>
            {
                let above = self.position(Position::new(own?, 0))?.row.checked_sub(1)?;
                (above >= *first).then(|| Area::new((above, above), area.columns()))
            }
            _ => self.area(area),
        }
    }

    /// Rewrites the formula `text` for the movement. `is_local` says whether it is on the moved
    /// sheet.
    pub fn formula(&self, text: &str, sheet: &str, is_local: bool, own: Option<u32>) -> String {
        let moved = |token: &Token| {
            let Kind::Reference(reference) = token.kind else { return None };
            if !token.is_on(sheet, is_local) {
                return None;
            }
            match self.reference(reference.area(), own) {
                Some(area) if area == reference.area() => None,
                Some(area) => Some(format!("{}{}", token.prefix, reference.moved_to(area))),
                None => Some(format!("{}{BROKEN}", token.prefix)),
            }
        };
        formula::rewrite(text, moved).into_owned()
    }
}
