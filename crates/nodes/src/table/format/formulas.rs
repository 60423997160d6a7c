//! What a sheet's formulas tell: which rows are totals, which cells are links, and which have no
//! result yet.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use calamine::{Data, DataRef, Range, Reader, Sheets, XlsxFormulaMetadata};
use regex::Regex;
use tenon_engine::{Context, Fault};

use super::unreadable;
use super::workbook::Workbook;
use crate::table::columns::place_of_letters;

/// `SUM(B2:B9)`, `AVERAGE(B2:B4,B7)`, `B5+B9` or `SUBTOTAL(109,Sales[amount])`, rounded or not, as
/// any of the formats writes it.
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    let cell = r"\.?\$?[A-Z]{1,3}\$?\d+";
    let area = format!(r"\[?{cell}(?::{cell})?\]?");
    let functions = "SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|SUBTOTAL|AGGREGATE";
    let call = format!(r"({functions})\((?:(\d+)[,;])?(?:\d[,;])?{area}(?:[,;]{area})*\)");
    let of_table = r"SUBTOTAL\(1\d\d,[^\[\](),]*\[[^\[\].@]+\]\)";
    let whole = format!(r"{call}|{area}(?:\+{area})+|{of_table}");
    pattern(&format!(r"^(?:of:)?[=+]*(?:ROUND\()?(?:{whole})(?:[,;]\d\))?$"))
});
static COLUMN: LazyLock<Regex> = LazyLock::new(|| pattern(r"([A-Z]+)\$?\d"));
static LINK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^(?:of:)?=?HYPERLINK\("([^"]+)"\s*[,;)]"#));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

#[derive(Default)]
pub struct Formulas {
    /// The cells that sum up their own column, each with its function unless that adds.
    summaries: HashMap<(u32, u32), Option<String>>,
    pub links: Vec<((u32, u32), Arc<str>)>,
    pub without_result: Vec<(u32, u32)>,
    count: usize,
    zeros: usize,
}

impl Formulas {
    pub fn of(
        workbook: &mut Workbook,
        sheet: &str,
        values: &Range<Data>,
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
                let (mut blank, mut has_results) = (Vec::new(), false);
                for (row, column, formula) in formulas.used_cells() {
                    let at = (top + row as u32, left + column as u32);
                    found.look_at(formula, at);
                    match values.get_value(at) {
                        Some(value) if !value.to_string().is_empty() => has_results = true,
                        // Only a formula with a text in it is meant to give an empty one.
                        _ => blank.extend((!formula.contains('"')).then_some(at)),
                    }
                }
                found.without_result = if has_results { Vec::new() } else { blank };
            }
            Sheets::Xlsb(workbook) => {
                let mut cells =
                    workbook.worksheet_cells_reader(sheet).map_err(|e| unreadable(path, e))?;
                // A formula that the library can't spell is no reason to refuse the values.
                while let Ok(Some(cell)) = cells.next_formula() {
                    context.checkpoint()?;
                    found.look_at(cell.get_value(), cell.get_position());
                }
            }
        }
        Ok(found)
    }

    /// A program that writes formulas without working them out leaves no result, or 0 for each.
    pub fn may_lack_results(&self) -> bool {
        !self.without_result.is_empty() || (self.count > 0 && self.zeros == self.count)
    }

    /// The rows in which a cell sums up other cells of its own column. A count in row after row
    /// only numbers them.
    pub fn total_rows(&self) -> HashSet<u32> {
        let is_total = |(&(row, column), function): (&(u32, u32), &Option<String>)| {
            let is_alike = |other: u32| self.summaries.get(&(other, column)) == Some(function);
            let repeats = is_alike(row + 1) || row.checked_sub(1).is_some_and(is_alike);
            (function.is_none() || !repeats).then_some(row)
        };
        self.summaries.iter().filter_map(is_total).collect()
    }

    fn look_at(&mut self, formula: &str, at: (u32, u32)) {
        let formula = formula.trim();
        self.links.extend(LINK.captures(formula).map(|link| (at, link[1].into())));
        // An Excel table's name may look like a cell's address.
        let is_table = formula.starts_with("SUBTOTAL(1") && formula.ends_with("])");
        let is_own = |column: regex::Captures| place_of_letters(&column[1]) == Some(at.1);
        if !is_table && !COLUMN.captures_iter(formula).all(is_own) {
            return;
        }
        let Some(parts) = SUMMARY.captures(formula) else { return };
        let [name, number] = [1, 2].map(|group| parts.get(group).map_or("", |it| it.as_str()));
        let adds = matches!(name, "" | "SUM") || matches!(number, "9" | "109");
        self.summaries.insert(at, (!adds).then(|| format!("{name}{number}")));
    }
}
