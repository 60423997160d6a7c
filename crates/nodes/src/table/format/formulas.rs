//! What a sheet's formulas tell: which rows are totals, and which cells have no result yet.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use calamine::{DataRef, Reader, Sheets, XlsxFormulaMetadata};
use regex::Regex;
use tenon_engine::{Context, Fault};

use super::unreadable;
use super::workbook::Workbook;
use crate::table::columns::place_of_letters;

/// `SUM(B2:B9)`, as any of the formats writes it, or `SUBTOTAL(109,Sales[amount])`.
static SUM: LazyLock<Regex> = LazyLock::new(|| {
    let cell = r"\.?\$?([A-Z]+)\$?(\d+)";
    let range = format!(r"\[?{cell}:{cell}\]?");
    let table = r"[^\[\](),]*\[[^\[\].@]+\]";
    let pattern =
        format!(r"^(?:of:)?[=+]*(?:(?:SUM\(|SUBTOTAL\(\d+[,;]){range}|SUBTOTAL\(1\d\d,{table})\)$");
    Regex::new(&pattern).expect("the pattern is valid")
});

#[derive(Default)]
pub struct Formulas {
    pub total_rows: HashSet<u32>,
    pub without_result: Vec<(u32, u32)>,
    count: usize,
    zeros: usize,
}

impl Formulas {
    pub fn of(
        workbook: &mut Workbook,
        sheet: &str,
        path: &Path,
        context: &Context,
    ) -> Result<Self, Fault> {
        let mut found = Self::default();
        match workbook {
            Sheets::Xlsx(workbook) => {
                let mut cells =
                    workbook.worksheet_cells_reader(sheet).map_err(|e| unreadable(path, e))?;
                while let Some(cell) =
                    cells.next_cell_with_formula_metadata().map_err(|e| unreadable(path, e))?
                {
                    context.checkpoint()?;
                    match &cell.formula {
                        None => continue,
                        Some(
                            XlsxFormulaMetadata::Normal { formula }
                            | XlsxFormulaMetadata::Shared { formula, .. },
                        ) => found.look_at(formula, cell.pos),
                        Some(_) => {}
                    }
                    found.count += 1;
                    found.zeros += usize::from(cell.value == DataRef::Float(0.0));
                    found.without_result.extend((cell.value == DataRef::Empty).then_some(cell.pos));
                }
            }
            Sheets::Xls(_) | Sheets::Ods(_) => {
                let formulas =
                    workbook.worksheet_formula(sheet).map_err(|e| unreadable(path, e))?;
                let (top, left) = formulas.start().unwrap_or_default();
                for (row, column, formula) in formulas.used_cells() {
                    found.look_at(formula, (top + row as u32, left + column as u32));
                }
            }
            Sheets::Xlsb(_) => {}
        }
        Ok(found)
    }

    /// A program that writes formulas without working them out leaves no result, or 0 for each.
    pub fn may_lack_results(&self) -> bool {
        !self.without_result.is_empty() || (self.count > 0 && self.zeros == self.count)
    }

    /// A row is a total if a cell of it adds up other cells of its own column.
    fn look_at(&mut self, formula: &str, (row, column): (u32, u32)) {
        let Some(parts) = SUM.captures(formula.trim()) else { return };
        let is_own =
            |group| parts.get(group).is_none_or(|it| place_of_letters(it.as_str()) == Some(column));
        if is_own(1) && is_own(3) {
            self.total_rows.insert(row);
        }
    }
}
