//! Evaluates formulas with IronCalc, on a copy of the cells that they read.

use std::collections::HashMap;

use ironcalc_base::Model;
use ironcalc_base::expressions::parser::static_analysis::add_implicit_intersection;
use ironcalc_base::expressions::parser::stringify::to_rc_format;
use ironcalc_base::expressions::parser::{Node, Parser, new_parser_english};
use ironcalc_base::expressions::token::{Error, get_error_by_english_name};
use ironcalc_base::expressions::types::CellReferenceRC;
use ironcalc_base::language::get_default_language;
use ironcalc_base::types::{self, ArrayKind, Cell, FormulaValue, SpillValue};

use super::Calculation;
use crate::address::{Area, Position};
use crate::book::Workbook;
use crate::error::Result;
use crate::formula::{self, Kind};
use crate::sheet::{FormulaKind, Sheet, Stored};
use crate::value::Epoch;

/// A formula's results, row by row.
pub type Outcome = Vec<Stored>;

/// Evaluation can't be interrupted, so none starts that would read more cells than this.
const MAX_READS: u64 = 2_000_000_000;
const STACK_BYTES: usize = 256 << 20;
/// Excel's limits.
pub const MAX_LENGTH: usize = 8192;
const MAX_NESTING: i32 = 64;

/// These need more of a cell than its value.
const UNSUPPORTED: [&str; 7] =
    ["CELL", "INFO", "ISFORMULA", "FORMULATEXT", "SHEET", "SHEETS", "ANCHORARRAY"];

/// Functions whose results don't depend on the workbook's date system.
const WITHOUT_DATES: [&str; 20] = [
    "SUM",
    "SUBTOTAL",
    "SUMPRODUCT",
    "AVERAGE",
    "COUNT",
    "COUNTA",
    "MIN",
    "MAX",
    "IF",
    "IFERROR",
    "AND",
    "OR",
    "NOT",
    "ABS",
    "ROUND",
    "INDEX",
    "MATCH",
    "VLOOKUP",
    "HLOOKUP",
    "XLOOKUP",
];

/// IronCalc's parser recurses and may panic on odd input. `None` if it did.
pub fn isolated<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.ok()?.join().ok()
    })
}

pub fn parse(parser: &mut Parser, text: &str, sheet: &str, at: Position) -> Option<Node> {
    let (mut depth, mut is_quoted) = (0, false);
    for byte in text.bytes() {
        is_quoted ^= byte == b'"';
        depth += if is_quoted { 0 } else { i32::from(byte == b'(') - i32::from(byte == b')') };
        if !(0..=MAX_NESTING).contains(&depth) {
            return None;
        }
    }
    let (row, column) = place(at);
    // The parser stops at the end of the first expression, unless that is in brackets.
    let node = parser
        .parse(&format!("({text})"), &CellReferenceRC { sheet: sheet.to_owned(), row, column });
    Some(node).filter(|node| !matches!(node, Node::ParseErrorKind { .. }))
}

fn place(at: Position) -> (i32, i32) {
    (at.row.cast_signed() + 1, at.column.cast_signed() + 1)
}

impl Workbook {
    /// For each formula its results, or `None` if they can't be trusted.
    pub(super) fn evaluate(&mut self, formulas: &[&Calculation]) -> Result<Vec<Option<Outcome>>> {
        for table in self.tables()? {
            self.sheets[table.sheet].has_filtered_table |= table.is_filtered;
        }
        let is_all_read = formulas.iter().any(|formula| formula.is_indirect);
        let mut is_read = vec![is_all_read; self.sheets.len()];
        formulas.iter().flat_map(|it| &it.inputs).for_each(|&(sheet, _)| is_read[sheet] = true);
        for (sheet, is_read) in is_read.into_iter().enumerate() {
            if is_read && self.sheets[sheet].has_cells {
                self.load(sheet)?;
            }
        }
        let outcomes = isolated(|| self.evaluate_loaded(formulas, is_all_read)).flatten();
        Ok(outcomes.unwrap_or_else(|| vec![None; formulas.len()]))
    }

    fn evaluate_loaded(
        &self,
        formulas: &[&Calculation],
        is_all_read: bool,
    ) -> Option<Vec<Option<Outcome>>> {
        let mut copy = self.copy_inputs(formulas, is_all_read)?;
        let mut parser = new_parser_english(self.sheet_names(), Vec::new(), HashMap::new());
        let (mut indexes, mut supported) = (HashMap::new(), HashMap::new());
        let mut is_parsed = Vec::new();
        for formula in formulas {
            let text = self.as_evaluated(formula, &mut supported);
            let (name, at) = (&self.sheets[formula.sheet].name, formula.cells.first);
            let node = text.and_then(|text| parse(&mut parser, &text, name, at));
            let kind = array_kind(self.loaded(formula.sheet), at);
            is_parsed.push(node.is_some());
            let Some(mut node) = node else { continue };
            if kind.is_none() {
                add_implicit_intersection(&mut node, true);
            }
            let sheet = &mut copy.worksheets[formula.sheet];
            let key = (formula.sheet, to_rc_format(&node));
            let index = *indexes.entry(key).or_insert_with_key(|(_, text)| {
                sheet.shared_formulas.push(text.clone());
                sheet.shared_formulas.len() as i32 - 1
            });
            put_formula(sheet, formula.cells, index, kind);
        }
        let mut model = Model::from_workbook(copy, "en").ok()?;
        model.evaluate();
        let outcome = |(formula, is_parsed): (&&Calculation, bool)| {
            results(&model.workbook.worksheets[formula.sheet], formula).filter(|_| is_parsed)
        };
        Some(formulas.iter().zip(is_parsed).map(outcome).collect())
    }

    /// The text for IronCalc, or `None` if it would not compute what Excel does.
    fn as_evaluated(
        &self,
        formula: &Calculation,
        supported: &mut HashMap<String, bool>,
    ) -> Option<String> {
        let mut is_supported = |name: &str| {
            *supported.entry(name.to_owned()).or_insert_with(|| {
                get_default_language().functions.lookup(name).is_some()
                    && !formula::is_among(name, &UNSUPPORTED)
                    && (self.epoch == Epoch::Year1900 || formula::is_among(name, &WITHOUT_DATES))
            })
        };
        let is_known = formula::tokens(&formula.text).all(|token| match token.kind {
            _ if token.is_external() => false,
            Kind::Function(name) => name == "SINGLE" || is_supported(name),
            Kind::Name(name) => {
                name.starts_with("_xlpm.") || formula::is_among(name, &["TRUE", "FALSE"])
            }
            Kind::Structured { .. } => false,
            Kind::Reference(_) | Kind::Operator => true,
        });
        if !is_known || formula.text.is_empty() || formula.text.len() > 4 * MAX_LENGTH {
            return None;
        }
        // Under a filter, Excel leaves hidden rows out of every kind of subtotal.
        let mut text = formula.text.clone();
        if text.contains("SUBTOTAL(") && formula.inputs.iter().any(|it| self.is_filtered(it.0)) {
            for kind in 1..=11 {
                text = text
                    .replace(&format!("SUBTOTAL({kind},"), &format!("SUBTOTAL({},", kind + 100));
            }
        }
        Some(text)
    }

    fn is_filtered(&self, sheet: usize) -> bool {
        let has_filter = |content: &Sheet| {
            content.frame.items("autoFilter").any(|item| item.name() == "filterColumn")
                || content.frame.child("sheetPr").is_some_and(|it| it.is_on("filterMode"))
        };
        self.sheets[sheet].has_filtered_table
            || self.sheets[sheet].content.as_ref().is_some_and(has_filter)
    }

    /// The values that `formulas` read. `None` if reading them would take too long.
    fn copy_inputs(&self, formulas: &[&Calculation], is_all_read: bool) -> Option<types::Workbook> {
        let zone = jiff::tz::TimeZone::system();
        let model = Model::new_empty("", "en", zone.iana_name().unwrap_or("UTC"), "en");
        let mut copy = model.or_else(|_| Model::new_empty("", "en", "UTC", "en")).ok()?.workbook;
        let blank = copy.worksheets.pop()?;
        let mut inputs = vec![Vec::new(); self.sheets.len()];
        formulas
            .iter()
            .flat_map(|it| &it.inputs)
            .for_each(|&(sheet, area)| inputs[sheet].push(area));
        let mut reads = 0;
        for ((tab, inputs), sheet_id) in self.sheets.iter().zip(inputs).zip(1..) {
            let mut sheet = types::Worksheet { name: tab.name.clone(), sheet_id, ..blank.clone() };
            if let Some(content) = &tab.content
                && let Some(used) = content.used_area()
            {
                // For each column, the first and the last row that is read.
                let none = if is_all_read { used.rows() } else { (u32::MAX, 0) };
                let mut spans = vec![none; used.last.column as usize + 1];
                for area in inputs.into_iter().filter_map(|area| area.intersection(used)) {
                    reads += area.size();
                    if reads > MAX_READS {
                        return None;
                    }
                    for span in &mut spans[area.first.column as usize..=area.last.column as usize] {
                        *span = (span.0.min(area.first.row), span.1.max(area.last.row));
                    }
                }
                for (at, cell) in content.cells() {
                    let (first, last) = spans[at.column as usize];
                    if (first..=last).contains(&at.row)
                        && let Some(cell) = self.constant(&cell.value, &mut copy.shared_strings)
                    {
                        sheet.sheet_data.set_cell(place(at).0, place(at).1, cell);
                    }
                }
                sheet.rows = content
                    .rows
                    .iter()
                    .filter(|row| row.is_hidden)
                    .map(|row| hidden(row.index))
                    .collect();
            }
            copy.worksheets.push(sheet);
        }
        Some(copy)
    }

    fn constant(&self, value: &Stored, texts: &mut Vec<String>) -> Option<Cell> {
        Some(match value {
            Stored::Empty => return None,
            &Stored::Number(number) => Cell::new_number(number, 0),
            &Stored::Boolean(value) => Cell::new_boolean(value, 0),
            Stored::Error(name) => {
                Cell::new_error(get_error_by_english_name(name).unwrap_or(Error::ERROR), 0)
            }
            Stored::IsoDate(text) => {
                match text.parse().ok().and_then(|date| self.epoch.serial(date)) {
                    Some(serial) => Cell::new_number(serial, 0),
                    None => Cell::new_error(Error::ERROR, 0),
                }
            }
            text => {
                texts.push(text.text(&self.strings)?.into_owned());
                Cell::new_string(texts.len() as i32 - 1, 0)
            }
        })
    }
}

fn hidden(row: u32) -> types::Row {
    let r = row.cast_signed() + 1;
    types::Row { r, height: 0.0, custom_format: false, custom_height: false, s: 0, hidden: true }
}

fn array_kind(sheet: &Sheet, at: Position) -> Option<ArrayKind> {
    let cell = sheet.cell(at)?;
    let FormulaKind::Array(_) = cell.formula.as_ref()?.kind else { return None };
    let spills = cell.metadata.as_ref().is_some_and(|attributes| attributes.contains(" cm="));
    Some(if spills { ArrayKind::Dynamic } else { ArrayKind::Cse })
}

fn size(area: Area) -> (i32, i32) {
    (area.width().cast_signed(), area.height().cast_signed())
}

fn put_formula(sheet: &mut types::Worksheet, cells: Area, f: i32, kind: Option<ArrayKind>) {
    let first = place(cells.first);
    for (row, column) in cells.positions().skip(1).map(place) {
        let cell = Cell::SpillCell { s: 0, a: first, v: SpillValue::Number(0.0) };
        sheet.sheet_data.set_cell(row, column, cell);
    }
    let cell = match kind {
        Some(kind) => {
            Cell::ArrayFormula { f, s: 0, r: size(cells), kind, v: FormulaValue::Unevaluated }
        }
        None => Cell::new_formula(f, 0),
    };
    sheet.sheet_data.set_cell(first.0, first.1, cell);
}

fn results(sheet: &types::Worksheet, formula: &Calculation) -> Option<Outcome> {
    // Any other error may well be IronCalc's own.
    let error = |error: &Error| {
        matches!(error, Error::DIV | Error::NA).then(|| Stored::Error(error.to_string().into()))
    };
    let number = |number: f64| number.is_finite().then_some(Stored::Number(number + 0.0));
    let result = |(row, column)| match &*sheet.cell(row, column)? {
        // A formula that now spills over other cells is left to a spreadsheet program.
        Cell::ArrayFormula { r, .. } if *r != size(formula.cells) => None,
        Cell::CellFormula { v, .. } | Cell::ArrayFormula { v, .. } => match v {
            FormulaValue::Unevaluated => None,
            FormulaValue::Boolean(value) => Some(Stored::Boolean(*value)),
            FormulaValue::Number(value) => number(*value),
            FormulaValue::Text(text) => Some(Stored::Computed(text.as_str().into())),
            FormulaValue::Error { ei, .. } => error(ei),
        },
        Cell::SpillCell { v, .. } => match v {
            SpillValue::Boolean(value) => Some(Stored::Boolean(*value)),
            SpillValue::Number(value) => number(*value),
            SpillValue::Text(text) => Some(Stored::Computed(text.as_str().into())),
            SpillValue::Error(ei) => error(ei),
        },
        _ => None,
    };
    formula.cells.positions().map(place).map(result).collect()
}
