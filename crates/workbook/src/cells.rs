//! Reads and writes cells: their values, formulas, formats and links.

use std::collections::{HashMap, HashSet};

use tenon_messages::msg;

use crate::address::{Area, CellSet, Position};
use crate::book::Workbook;
use crate::error::{Error, Result};
use crate::formula::{self, Kind};
use crate::report::CellChange;
use crate::sheet::{Cell, Formula, FormulaKind, Stored, links};
use crate::styles::{self, FormatKind, Restyle};
use crate::value::{CellValue, Content};

const MAX_AREA: u64 = 5_000_000;

/// A value that was put in a formula's cell. The formula stays if it gives that value.
#[derive(Clone)]
pub struct Expected {
    pub sheet: usize,
    pub at: Position,
    pub value: CellValue,
}

impl Workbook {
    /// The cells that `address` stands for: `B2`, `Totals!B2:B9` or a defined name.
    pub fn locate(&mut self, address: &str, sheet: usize) -> Result<(usize, Area)> {
        let (scope, address) = (self.scope()?, address.trim());
        let parse = |text: &str| {
            let (name, cells) = text.rsplit_once('!').unwrap_or(("", text));
            let name = name.trim_matches('\'').replace("''", "'");
            Some((if name.is_empty() { sheet } else { scope.sheet(&name)? }, Area::parse(cells)?))
        };
        let found = parse(address).or_else(|| parse(scope.definition(address, Some(sheet))?));
        let (sheet, area) = found.ok_or_else(|| Error::BadAddress(address.to_owned()))?;
        if area.size() > MAX_AREA {
            let limit = MAX_AREA / 1_000_000;
            return Err(Error::TooLarge(msg!("workbook.range_too_large", address, limit)));
        }
        Ok((sheet, area))
    }

    pub fn value(&mut self, sheet: usize, at: Position) -> Result<CellValue> {
        self.load(sheet)?;
        Ok(self.loaded(sheet).cell(at).map(|cell| self.value_of(cell)).unwrap_or_default())
    }

    pub(crate) fn value_of(&self, cell: &Cell) -> CellValue {
        match &cell.value {
            Stored::Empty => CellValue::Empty,
            &Stored::Number(number) => {
                let is_date = self.styles.kind(cell.style) == FormatKind::Date;
                let date = self.epoch.date(number).filter(|_| is_date);
                date.map_or(CellValue::Number(number), CellValue::Date)
            }
            &Stored::Boolean(value) => CellValue::Boolean(value),
            Stored::Error(error) => CellValue::Error(error.to_string()),
            Stored::IsoDate(text) => {
                text.parse().map_or(CellValue::Text(text.to_string()), CellValue::Date)
            }
            text => CellValue::Text(text.text(&self.strings).unwrap_or_default().into_owned()),
        }
    }

    /// A cell as the formula bar shows it.
    fn describe(&self, sheet: usize, at: Position) -> String {
        let text = |cell: &Cell| match &cell.formula {
            Some(formula) => format!("={}", formula.text),
            None => self.value_of(cell).to_string(),
        };
        self.loaded(sheet).cell(at).map(text).unwrap_or_default()
    }

    /// Changes a cell of a loaded sheet, and records that for the report and for recalculation.
    pub(crate) fn change(
        &mut self,
        sheet: usize,
        at: Position,
        value: Stored,
        formula: Option<Box<Formula>>,
    ) -> Result<()> {
        self.change_from(self.describe(sheet, at), (sheet, at), value, formula)
    }

    /// `before` is what the cell showed.
    fn change_from(
        &mut self,
        before: String,
        place @ (sheet, at): (usize, Position),
        value: Stored,
        formula: Option<Box<Formula>>,
    ) -> Result<()> {
        let content = self.load(sheet)?;
        content.has_lost_formulas |= content.formula(at).is_some();
        let cell = content.cell_mut(at);
        (cell.value, cell.formula, cell.metadata) = (value, formula, None);
        self.sheets[sheet].changed.insert(at);
        let after = self.describe(sheet, at);
        if before != after {
            let name = &self.sheets[sheet].name;
            let change = || CellChange { place, cell: format!("{name}!{at}"), before, after };
            self.report.changed.add_in_order(place, change);
        }
        Ok(())
    }

    /// Writes one cell. It keeps its number format, unless that would misrepresent the value.
    pub(crate) fn set(&mut self, sheet: usize, at: Position, content: &Content) -> Result<()> {
        let prefix = self.load(sheet)?.frame.prefix().to_owned();
        let stored = content.value.stored(self.epoch, &prefix)?;
        let before = self.describe(sheet, at);
        let kind = self.styles.kind(self.loaded(sheet).style(at));
        let format = match (&content.value, kind) {
            (CellValue::Date(_), FormatKind::Date) => None,
            (CellValue::Date(_), _) | (CellValue::Number(_), FormatKind::General) => {
                content.format()
            }
            _ => None,
        };
        if let Some(format) = format {
            self.restyle(sheet, at, &Restyle::NumberFormat(format.to_owned()))?;
        }
        self.change_from(before, (sheet, at), stored, None)?;
        // A date or a formatted number that doesn't fit would be shown as ####.
        if format.is_some() {
            self.load(sheet)?.fit_column(at.column, content.width());
        }
        Ok(())
    }

    pub(crate) fn restyle(&mut self, sheet: usize, at: Position, change: &Restyle) -> Result<()> {
        let old = self.load(sheet)?.style(at);
        let new = self.styles.derive(old, change.clone());
        if new != old {
            self.load(sheet)?.cell_mut(at).style = new;
        }
        Ok(())
    }

    /// Writes cells of a table. A formula stays if it gives the value that is put in its cell.
    pub fn put(&mut self, sheet: usize, cells: &[(Position, Content)]) -> Result<()> {
        let targets: CellSet = cells.iter().map(|(at, _)| *at).collect();
        self.load(sheet)?.make_rows(cells.iter().map(|(at, _)| at.row));
        self.refuse_arrays(sheet, |area| targets.intersects(area))?;
        self.refuse_pivots(sheet, |area| targets.intersects(area))?;
        // A merged cell stays one if only its first cell is set, or all get the same value.
        let mut merged: Vec<Area> = self.loaded(sheet).merged_areas().collect();
        merged.retain(|&area| area.size() <= MAX_AREA && targets.intersects(area));
        let values: HashMap<_, _> =
            cells.iter().filter(|_| !merged.is_empty()).map(|(at, it)| (*at, &it.value)).collect();
        let (mut split, mut covered) = (HashSet::new(), HashSet::new());
        for area in merged {
            let is_alike = |at: Position| match values.get(&at) {
                None => at.row == area.first.row && at != area.first,
                value => value == values.get(&area.first),
            };
            if area.positions().all(is_alike) {
                covered.extend(area.positions().skip(1));
            } else {
                split.insert(area.first);
            }
        }
        self.unmerge(sheet, |area| split.contains(&area.first))?;
        let has_links = self.loaded(sheet).frame.child("hyperlinks").is_some();
        for (at, content) in cells.iter().filter(|(at, _)| !covered.contains(at)) {
            let link = content.safe_link();
            if has_links || link.is_some() {
                self.sheets[sheet].links.insert(*at, link.map(str::to_owned));
            }
            if self.loaded(sheet).formula(*at).is_some() {
                self.expected.push(Expected { sheet, at: *at, value: content.value.clone() });
                continue;
            }
            // A plain number in a date's cell would be read as a date.
            let is_date = self.styles.kind(self.loaded(sheet).style(*at)) == FormatKind::Date;
            let is_time =
                content.format().is_some_and(|it| styles::kind_of(it) == FormatKind::Date);
            if is_date && !is_time && matches!(content.value, CellValue::Number(_)) {
                self.restyle(sheet, *at, &Restyle::NumberFormat("General".into()))?;
            }
            self.set(sheet, *at, content)?;
        }
        Ok(())
    }

    /// Gives each cell of `area` the value, as typing it there would.
    pub fn set_value(&mut self, sheet: usize, area: Area, content: &Content) -> Result<()> {
        self.writable(sheet, area)?.into_iter().try_for_each(|at| self.set(sheet, at, content))
    }

    /// Gives the first cell of `area` the formula, and fills it into the others.
    pub fn set_formula(&mut self, sheet: usize, area: Area, typed: &str) -> Result<()> {
        let (text, is_array) = crate::calc::as_stored(typed, &self.scope()?, sheet, area.first)?;
        for at in self.writable(sheet, area)? {
            let (rows, columns) = (at.row - area.first.row, at.column - area.first.column);
            let text = formula::offset(&text, rows.into(), columns.into());
            let is_circular = formula::tokens(&text).any(|token| {
                matches!(token.kind, Kind::Reference(it) if it.area().contains(at))
                    && token.is_on(&self.sheets[sheet].name, true)
            });
            if is_circular && !formula::calls(&text, &["ROW", "ROWS", "COLUMN", "COLUMNS"]) {
                let cause = msg!("workbook.uses_own_cell", at);
                return Err(Error::BadFormula { formula: typed.to_owned(), cause });
            }
            let mut formula = Formula::new(text);
            if is_array {
                formula.kind = FormulaKind::Array(at.into());
            }
            self.change(sheet, at, Stored::Empty, Some(formula))?;
        }
        Ok(())
    }

    pub fn set_number_format(&mut self, sheet: usize, area: Area, code: &str) -> Result<()> {
        styles::check_format(code)?;
        self.load(sheet)?.make_rows(area.first.row..=area.last.row);
        let change = Restyle::NumberFormat(code.to_owned());
        for at in area.positions() {
            self.restyle(sheet, at, &change)?;
            if let value @ (CellValue::Number(_) | CellValue::Date(_)) = self.value(sheet, at)? {
                let width = Content { value, number_format: Some(code.into()), link: None }.width();
                self.load(sheet)?.fit_column(at.column, width);
            }
        }
        Ok(())
    }

    /// `color` is six hexadecimal digits.
    pub fn set_fill(
        &mut self,
        sheet: usize,
        cells: impl IntoIterator<Item = Position>,
        color: &str,
    ) -> Result<()> {
        let change = Restyle::Fill(color.to_owned());
        cells.into_iter().try_for_each(|at| self.restyle(sheet, at, &change))
    }

    /// The cells of `area` that no merged cell covers. There has to be one.
    fn writable(&mut self, sheet: usize, area: Area) -> Result<Vec<Position>> {
        self.refuse_arrays(sheet, |array| array.intersects(area))?;
        self.refuse_pivots(sheet, |pivot| pivot.intersects(area))?;
        let content = self.load(sheet)?;
        content.make_rows(area.first.row..=area.last.row);
        let mut covered = HashSet::new();
        for merged in content.merged_areas() {
            let shared = merged.intersection(area).into_iter().flat_map(Area::positions);
            covered.extend(shared.filter(|&at| at != merged.first));
        }
        let cells: Vec<_> = area.positions().filter(|at| !covered.contains(at)).collect();
        if cells.is_empty() { Err(Error::Merged(self.cite(sheet, area))) } else { Ok(cells) }
    }

    /// The cells of a pivot table are written anew whenever it is refreshed.
    pub(crate) fn refuse_pivots(
        &mut self,
        sheet: usize,
        is_touched: impl Fn(Area) -> bool,
    ) -> Result<()> {
        for part in self.package.related(&self.sheets[sheet].part, "pivotTable")? {
            let root = self.package.tree(&part)?;
            let area = root.child("location").and_then(|it| Area::parse(it.get("ref")?));
            if let Some(area) = area.filter(|&area| is_touched(area)) {
                return Err(Error::Layout(msg!(
                    "workbook.pivot_table",
                    cite = self.cite(sheet, area)
                )));
            }
        }
        Ok(())
    }

    /// A formula that fills several cells can only be changed as a whole.
    pub(crate) fn refuse_arrays(
        &mut self,
        sheet: usize,
        is_touched: impl Fn(Area) -> bool,
    ) -> Result<()> {
        let found = self
            .load(sheet)?
            .formulas()
            .filter_map(|(_, formula)| formula.area())
            .find(|&area| area.size() > 1 && is_touched(area));
        found.map_or(Ok(()), |area| Err(Error::InArray(self.cite(sheet, area))))
    }

    /// Splits merged cells, and copies the value into each of their cells.
    pub(crate) fn unmerge(&mut self, sheet: usize, is_split: impl Fn(Area) -> bool) -> Result<()> {
        let mut areas = Vec::new();
        let content = self.load(sheet)?;
        content.frame.retain_items("mergeCells", |item| {
            let area = item.get("ref").and_then(Area::parse).filter(|&area| is_split(area));
            areas.extend(area);
            area.is_none()
        });
        if areas.iter().map(|area| area.size()).sum::<u64>() > MAX_AREA {
            return Err(Error::TooLarge(msg!("workbook.merged_area_too_large")));
        }
        for area in areas {
            let first = self.loaded(sheet).cell(area.first).cloned().unwrap_or_default();
            for at in area.positions().skip(1) {
                let value = first.value.as_constant(self.loaded(sheet).frame.prefix());
                let cell = self.load(sheet)?.cell_mut(at);
                (cell.value, cell.style) = (value, first.style);
                self.sheets[sheet].changed.insert(at);
            }
            let cited = self.cite(sheet, area);
            self.report.unmerged.add(|| cited);
        }
        Ok(())
    }

    /// Replaces a formula by its result.
    pub(crate) fn freeze(&mut self, sheet: usize, at: Position) -> Result<()> {
        let cited = self.cite(sheet, at);
        let content = self.load(sheet)?;
        let value = content.cell(at).map(|cell| cell.value.as_constant(content.frame.prefix()));
        let Some(value) = value.filter(|value| *value != Stored::Empty) else {
            return Err(Error::NoResult(cited));
        };
        content.has_lost_formulas = true;
        let cell = content.cell_mut(at);
        (cell.value, cell.formula, cell.metadata) = (value, None, None);
        self.report.frozen.add(|| cited);
        Ok(())
    }

    pub(crate) fn write_links(&mut self, sheet: usize) -> Result<()> {
        let tab = &mut self.sheets[sheet];
        let changes = std::mem::take(&mut tab.links);
        let Some(content) = &mut tab.content else { return Ok(()) };
        links::change(&mut content.frame, &changes, &mut self.package, &tab.part)?;
        self.package.unrelate(&tab.part, &content.unused_link_ids())
    }
}
