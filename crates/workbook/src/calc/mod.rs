//! Keeps the stored results of formulas true.
//!
//! Only formulas that depend on a change are evaluated, so all others keep the result that their
//! own program gave. One that can't be evaluated loses its result: a reader then sees that there
//! is none, and a spreadsheet program computes it on opening.

mod evaluate;
mod typed;

use std::io::Cursor;

use self::evaluate::Outcome;
pub use self::typed::as_stored;
use crate::address::{Area, CellSet, Position};
use crate::book::Workbook;
use crate::error::Result;
use crate::formula::{self, Kind, Scope};
use crate::report::CellChange;
use crate::sheet::{Formula, FormulaKind, Stored};
use crate::value::CellValue;

/// What follows `calcPr` in a workbook's XML.
pub const AFTER_CALCULATION: [&str; 9] = [
    "oleSize",
    "customWorkbookViews",
    "pivotCaches",
    "smartTagPr",
    "smartTagTypes",
    "webPublishing",
    "fileRecoveryPr",
    "webPublishObjects",
    "extLst",
];

/// The workbook with a result stored for each formula that lacks one and can be evaluated. `None`
/// if there is no such formula.
pub fn with_results(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let mut workbook = Workbook::open(bytes.to_vec())?;
    workbook.compute_missing_results()?;
    if !workbook.sheets.iter().any(|tab| tab.is_edited()) {
        return Ok(None);
    }
    let mut out = Cursor::new(Vec::new());
    workbook.write(&mut out)?;
    Ok(Some(out.into_inner()))
}

/// A formula in a cell, with what it reads.
struct Calculation {
    sheet: usize,
    /// The cells that get its results.
    cells: Area,
    /// With plain references in place of names.
    text: String,
    inputs: Vec<(usize, Area)>,
    /// Whether it may read cells that it doesn't name.
    is_indirect: bool,
    is_stale: bool,
    lacks_result: bool,
}

impl Calculation {
    fn new(scope: &Scope, sheet: usize, at: Position, formula: &Formula) -> Self {
        let text = scope.resolve(&formula.text, sheet, at).into_owned();
        let mut inputs = Vec::new();
        let mut is_indirect = matches!(formula.kind, FormulaKind::DataTable(..));
        for token in formula::tokens(&text) {
            match token.kind {
                _ if token.is_external() => {}
                Kind::Reference(reference) => {
                    let target = token.sheet().map_or(Some(sheet), |name| scope.sheet(&name));
                    inputs.extend(target.map(|target| (target, reference.area())));
                }
                Kind::Function(name) => {
                    // A name that the workbook defines can be a custom function.
                    is_indirect |= formula::is_among(name, &["INDIRECT", "OFFSET", "ANCHORARRAY"])
                        || scope.definition(name, Some(sheet)).is_some();
                }
                Kind::Name(name) => is_indirect |= scope.definition(name, Some(sheet)).is_some(),
                Kind::Structured { .. } | Kind::Operator => is_indirect = true,
            }
        }
        let cells = formula.area().unwrap_or(at.into());
        Self {
            sheet,
            cells,
            text,
            inputs,
            is_indirect,
            is_stale: formula.is_stale,
            lacks_result: false,
        }
    }
}

/// Marks each of `formulas` that reads a `changed` cell, or the result of a marked one.
fn mark_dependents(formulas: &[&Calculation], marks: &mut [bool], mut changed: Vec<CellSet>) {
    // Each pass follows a dependency chain of any length, as long as it runs in the pass's
    // direction.
    const MAX_PASSES: usize = 64;
    let add = |changed: &mut [CellSet], formula: &Calculation| {
        formula.cells.positions().for_each(|at| changed[formula.sheet].insert(at));
    };
    formulas.iter().zip(&*marks).filter(|it| *it.1).for_each(|it| add(&mut changed, it.0));
    if changed.iter().all(CellSet::is_empty) {
        return;
    }
    let mut waiting: Vec<usize> = (0..marks.len()).filter(|&index| !marks[index]).collect();
    for _ in 0..MAX_PASSES {
        let before = waiting.len();
        waiting.retain(|&index| {
            let formula = formulas[index];
            let is_changed = |&(sheet, area): &(usize, Area)| changed[sheet].intersects(area);
            marks[index] = formula.is_indirect || formula.inputs.iter().any(is_changed);
            if marks[index] {
                add(&mut changed, formula);
            }
            !marks[index]
        });
        if waiting.len() == before {
            return;
        }
        waiting.reverse();
    }
    marks.fill(true);
}

fn is_same(a: &CellValue, b: &CellValue) -> bool {
    a.to_string() == b.to_string()
}

impl Workbook {
    pub(crate) fn compute_missing_results(&mut self) -> Result<()> {
        self.recalculate(true)
    }

    /// Recalculates, and replaces each formula that doesn't give the value that was put in its cell.
    pub(crate) fn recalculate_as_expected(&mut self) -> Result<()> {
        // Replacing one formula can change the result of another.
        const MAX_ROUNDS: usize = 4;
        let is_needed = |tab: &crate::book::Tab| tab.is_edited() || !tab.changed.is_empty();
        if !self.sheets.iter().any(is_needed) && self.expected.is_empty() {
            return Ok(());
        }
        for round in 1.. {
            self.recalculate(false)?;
            let mut is_settled = true;
            for expected in std::mem::take(&mut self.expected) {
                let (sheet, at) = (expected.sheet, expected.at);
                if round < MAX_ROUNDS && is_same(&self.value(sheet, at)?, &expected.value) {
                    self.expected.push(expected);
                } else {
                    self.set(sheet, at, &expected.value.into())?;
                    is_settled = false;
                }
            }
            if is_settled {
                break;
            }
        }
        Ok(())
    }

    fn calculations(&mut self) -> Result<Vec<Calculation>> {
        let (sheets, scope) = (self.load_formulas()?, self.scope()?);
        // Some libraries store 0 for every result, and ask for all to be computed on opening.
        let doubts_zero = self.root.child("calcPr").is_some_and(|it| it.is_on("fullCalcOnLoad"));
        let mut calculations = Vec::new();
        for sheet in sheets {
            for (at, cell) in self.loaded(sheet).cells() {
                let Some(formula) = &cell.formula else { continue };
                let lacks_result = cell.value == Stored::Empty
                    || (doubts_zero && cell.value == Stored::Number(0.0));
                calculations.push(Calculation {
                    lacks_result,
                    ..Calculation::new(&scope, sheet, at, formula)
                });
            }
        }
        Ok(calculations)
    }

    /// Missing results are filled in on the sheets that were edited, or with `everywhere` on all
    /// sheets.
    fn recalculate(&mut self, everywhere: bool) -> Result<()> {
        let all = self.calculations()?;
        let is_edited: Vec<bool> = self.sheets.iter().map(|tab| tab.is_edited()).collect();
        let mut is_due: Vec<bool> = all.iter().map(|it| it.is_stale).collect();
        let changed = self.sheets.iter_mut().map(|tab| std::mem::take(&mut tab.changed)).collect();
        mark_dependents(&Vec::from_iter(&all), &mut is_due, changed);
        for (is_due, formula) in is_due.iter_mut().zip(&all) {
            *is_due |= formula.lacks_result && (everywhere || is_edited[formula.sheet]);
        }
        if !is_due.contains(&true) {
            return Ok(());
        }
        // A subtotal leaves out the cells of other subtotals, so it has to see their formulas.
        let is_subtotal = |it: &Calculation| formula::calls(&it.text, &["SUBTOTAL", "AGGREGATE"]);
        let needed = all
            .iter()
            .zip(is_due)
            .filter(|(it, is_due)| *is_due || it.lacks_result || is_subtotal(it));
        let (formulas, is_due): (Vec<&Calculation>, Vec<bool>) = needed.unzip();
        let outcomes = self.evaluate(&formulas)?;
        let mut is_unknown: Vec<bool> = outcomes.iter().map(Option::is_none).collect();
        mark_dependents(&formulas, &mut is_unknown, vec![CellSet::default(); self.sheets.len()]);
        for (index, outcome) in outcomes.into_iter().enumerate().filter(|it| is_due[it.0]) {
            self.store(formulas[index], outcome.filter(|_| !is_unknown[index]))?;
        }
        Ok(())
    }

    fn store(&mut self, formula: &Calculation, outcome: Option<Outcome>) -> Result<()> {
        let sheet = formula.sheet;
        if outcome.is_none() {
            self.root.ensure("calcPr", &AFTER_CALCULATION).set("fullCalcOnLoad", 1);
            let cited = self.cite(sheet, formula.cells);
            if !self.report.unevaluated.first.contains(&cited) {
                self.report.unevaluated.add(|| cited);
            }
        }
        let mut results = outcome.into_iter().flatten();
        for at in formula.cells.positions() {
            let result = results.next().unwrap_or_default();
            let old = self.loaded(sheet).cell(at).map(|cell| &cell.value).unwrap_or(&Stored::Empty);
            let is_unchanged = match (old, &result) {
                (&Stored::Number(old), &Stored::Number(new)) => {
                    is_same(&CellValue::Number(old), &CellValue::Number(new))
                }
                (old, new) => old == new,
            };
            if is_unchanged && !formula.is_stale {
                continue;
            }
            let before = self.value(sheet, at)?;
            let cell = self.load(sheet)?.cell_mut(at);
            cell.value = result;
            cell.formula.iter_mut().for_each(|formula| formula.is_stale = false);
            let after = self.value(sheet, at)?;
            if !is_unchanged && !formula.lacks_result && after != CellValue::Empty {
                let (cell, before, after) =
                    (self.cite(sheet, at), before.to_string(), after.to_string());
                self.report.recalculated.add(|| CellChange {
                    place: (sheet, at),
                    cell,
                    before,
                    after,
                });
            }
        }
        Ok(())
    }
}
