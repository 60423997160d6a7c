//! Moves cells, and updates everything that refers to them.

mod attached;
mod movement;

use std::collections::HashSet;

use tenon_messages::msg;

pub use self::attached::edit_areas;
pub use self::movement::Movement;
use crate::address::{Area, MAX_COLUMNS, MAX_ROWS, Position};
use crate::book::Workbook;
use crate::error::{Error, Result};
use crate::formula::{self, Kind};
use crate::sheet::{FormulaKind, Sheet};

impl Workbook {
    /// Applies a movement. A formula that would lose its inputs is replaced by its result if it is
    /// in the table's `body`, and is an error anywhere else.
    pub(crate) fn apply(&mut self, sheet: usize, movement: &Movement, body: Area) -> Result<()> {
        self.refuse_arrays(sheet, |area| movement.disturbs(area))?;
        self.refuse_pivots(sheet, |area| movement.disturbs(area))?;
        self.prepare_merged(sheet, movement, body)?;
        self.check_formulas(sheet, movement, body)?;
        self.move_attached(sheet, movement)?;
        let name = self.sheets[sheet].name.clone();
        self.rewrite_formulas(&|text, site| {
            let is_local = site.sheet == Some(sheet);
            movement.formula(text, &name, is_local, site.cell.filter(|_| is_local).map(|at| at.row))
        })?;
        self.load(sheet)?.move_cells(movement)?;
        let tab = &mut self.sheets[sheet];
        tab.changed = tab.changed.iter().filter_map(|at| movement.position(at)).collect();
        Ok(())
    }

    /// Splits the merged cells that would be torn apart. One that only shrinks keeps its value.
    fn prepare_merged(&mut self, sheet: usize, movement: &Movement, body: Area) -> Result<()> {
        let is_torn = |area: Area| match movement {
            Movement::Columns { .. } => area.width() > 1 && movement.disturbs(area),
            Movement::Sort(_) => {
                area.height() > 1 && area.intersects(body) && movement.disturbs(area)
            }
            _ => false,
        };
        for area in self.load(sheet)?.merged_areas().collect::<Vec<_>>() {
            // A merged number can't be split: an order number belongs in every row, but an amount
            // in only one.
            if is_torn(area)
                && matches!(self.value(sheet, area.first)?, crate::CellValue::Number(_))
            {
                let cited = self.cite(sheet, area);
                return Err(Error::Layout(msg!("workbook.tears_merged_number", cited)));
            }
            if let Movement::Delete { .. } = movement
                && let Some(heir) = movement.next_first(area).filter(|&it| it != area.first)
            {
                let content = self.load(sheet)?;
                let mut first = content.cell_mut(area.first).clone();
                first.formula.iter_mut().for_each(|formula| formula.unshare());
                *content.cell_mut(heir) = first;
            }
        }
        self.unmerge(sheet, is_torn)
    }

    /// Finds the formulas that will break, and marks those whose results may change.
    fn check_formulas(&mut self, moved: usize, movement: &Movement, body: Area) -> Result<()> {
        const POSITIONAL: [&str; 4] = ["ROW", "COLUMN", "OFFSET", "INDIRECT"];
        let (scope, name) = (self.scope()?, self.sheets[moved].name.clone());
        let (mut broken, mut outdated) = (Vec::new(), HashSet::new());
        for sheet in self.load_formulas()? {
            let is_local = sheet == moved;
            for (at, formula) in self.loaded(sheet).formulas() {
                if is_local && movement.position(at).is_none() {
                    continue;
                }
                let text = scope.resolve(&formula.text, sheet, at);
                let own = is_local.then_some(at.row);
                let (mut is_broken, mut is_outdated) = (false, false);
                for token in formula::tokens(&text) {
                    match token.kind {
                        Kind::Reference(reference) if token.is_on(&name, is_local) => {
                            let area = reference.area();
                            let is_disturbed = movement.disturbs(area);
                            // A lookup counts the columns of its range.
                            is_broken |= is_disturbed
                                && reference.columns.is_some()
                                && matches!(movement, Movement::Columns { .. });
                            is_broken |= movement.reference(area, own).is_none();
                            is_outdated |=
                                is_disturbed && area.rows() != (own.unwrap_or(MAX_ROWS), at.row);
                        }
                        Kind::Function(name) => is_outdated |= formula::is_among(name, &POSITIONAL),
                        _ => {}
                    }
                }
                if is_broken && !(is_local && body.contains(at)) {
                    return Err(Error::BrokenReference(self.cite(sheet, at)));
                } else if is_broken {
                    broken.push(at);
                } else if is_outdated {
                    outdated.insert((sheet, at));
                }
            }
        }
        if !broken.is_empty() {
            self.compute_missing_results()?;
        }
        broken.into_iter().try_for_each(|at| self.freeze(moved, at))?;
        for sheet in self.load_formulas()? {
            self.load(sheet)?.edit_formulas(|at, formula| {
                formula.is_stale |= outdated.contains(&(sheet, at));
                false
            });
        }
        Ok(())
    }
}

impl Sheet {
    fn move_cells(&mut self, movement: &Movement) -> Result<()> {
        (self.has_edited_rows, self.has_lost_formulas) = (true, true);
        for mut row in std::mem::take(&mut self.rows) {
            let index = row.index;
            if let Movement::Columns { rows, .. } = movement {
                if (rows.0..=rows.1).contains(&index) {
                    row.cells.retain_mut(|cell| {
                        let new = movement.position(Position::new(index, cell.column));
                        cell.column = new.map_or(MAX_COLUMNS, |at| at.column);
                        new.is_some()
                    });
                    row.cells.sort_by_key(|cell| cell.column);
                    row.source = None;
                }
            } else if let Some(new) = movement.position(Position::new(index, 0)) {
                row.index = new.row;
                row.source = row.source.filter(|_| new.row == index);
            } else if matches!(movement, Movement::Insert { .. }) && !row.cells.is_empty() {
                return Err(Error::TooLarge(msg!("workbook.too_many_rows", limit = MAX_ROWS)));
            } else {
                continue;
            }
            if row.source.is_none() {
                for formula in row.cells.iter_mut().filter_map(|cell| cell.formula.as_mut()) {
                    formula.unshare();
                    if let FormulaKind::Array(area) | FormulaKind::DataTable(area, _) =
                        &mut formula.kind
                    {
                        *area = movement.area(*area).unwrap_or(*area);
                    }
                }
            }
            self.rows.push(row);
        }
        self.rows.sort_by_key(|row| row.index);
        if let Movement::Columns { destinations, .. } = movement {
            self.move_columns(|column| destinations[column as usize]);
        }
        Ok(())
    }
}
