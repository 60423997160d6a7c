//! Adds rows under a table.

use tenon_messages::msg;

use crate::address::{Area, MAX_ROWS, Position};
use crate::block::TableRegion;
use crate::book::{FormulaLocation, Workbook};
use crate::error::{Error, Result};
use crate::formula::{self, Kind, Reference, Token};
use crate::rearrange::{Movement, edit_areas};
use crate::sheet::{AFTER_MERGES, Formula, FormulaKind, Sheet, Stored};

impl Workbook {
    /// Adds empty rows under the data, with its formats and formulas. Ranges over the data grow.
    pub fn add_rows(&mut self, block: &mut TableRegion, count: usize) -> Result<()> {
        let (sheet, start) = (block.sheet, block.end());
        let Some(end) = u32::try_from(start as usize + count).ok().filter(|&end| end <= MAX_ROWS)
        else {
            return Err(Error::TooLarge(msg!("workbook.too_many_rows", limit = MAX_ROWS)));
        };
        if count == 0 {
            return Ok(());
        }
        let new = Area::new((start, end - 1), block.span());
        if self.is_taken(block, new)? {
            let count = new.height();
            self.apply(sheet, &Movement::Insert { before: start, count }, block.body())?;
            block.totals.iter_mut().filter(|row| **row >= start).for_each(|row| *row += count);
        }
        self.extend_ranges(block, new)?;
        self.fill_down(block, new)?;
        block.rows.extend(start..end);
        Ok(())
    }

    /// Whether something other than empty rows, or rows prepared with formulas, is in the way.
    fn is_taken(&mut self, block: &TableRegion, area: Area) -> Result<bool> {
        self.load(block.sheet)?;
        let content = self.loaded(block.sheet);
        let rows =
            content.rows_from(area.first.row).iter().take_while(|row| row.index <= area.last.row);
        let mut cells = rows
            .flat_map(|row| row.between(area.columns()).iter().map(move |cell| (row.index, cell)));
        let is_prepared = |row: u32, column: u32, text: &str| {
            let is_like = |other: u32| {
                let found = content.formula(Position::new(other, column));
                found.is_some_and(|it| formula::filled(&it.text, other, row) == text)
            };
            is_like(row.saturating_sub(1)) || is_like(row + 1) || row == block.header.end
        };
        Ok(block.totals.iter().any(|row| (area.first.row..=area.last.row).contains(row))
            || content.merged_areas().any(|it| it.height() > 1 && it.intersects(area))
            || cells.any(|(row, cell)| match &cell.formula {
                Some(formula) => !is_prepared(row, cell.column, &formula.text),
                None => !cell.value.is_blank(&self.strings),
            }))
    }

    fn extend_ranges(&mut self, block: &TableRegion, new: Area) -> Result<()> {
        let (sheet, start) = (block.sheet, new.first.row);
        // A range over the data may leave out its first row, which can hold units or a total.
        let first = match block.rows[..] {
            [_, second, _, ..] => second,
            _ => block.rows.first().copied().unwrap_or(start),
        };
        // A range that reaches the last row grows if it starts no lower than `top`.
        let extend = |area: Area, top: u32| {
            let is_beside =
                area.last.column < new.first.column || area.first.column > new.last.column;
            let ends_there =
                (first.max(start.saturating_sub(1))..new.last.row).contains(&area.last.row);
            match ends_there && area.first.row <= top && !is_beside {
                true => Area::new((area.first.row, new.last.row), area.columns()),
                false => area,
            }
        };
        let name = self.sheets[sheet].name.clone();
        self.rewrite_formulas(&|text, site: FormulaLocation| {
            let is_local = site.sheet == Some(sheet);
            let own = site.cell.filter(|_| is_local).map(|at| at.row);
            let extended = |token: &Token| {
                let Kind::Reference(
                    reference @ Reference { rows: Some([_, end]), is_range: true, .. },
                ) = token.kind
                else {
                    return None;
                };
                let is_running = !end.is_absolute
                    && own.is_some_and(|row| row == end.index || (row < start && row > end.index));
                // A subtotal right under the data takes the new rows in, wherever it starts.
                let is_subtotal =
                    own.is_some() && own == block.totals.iter().copied().find(|&row| row >= start);
                let area = extend(reference.area(), if is_subtotal { start } else { first });
                let is_changed =
                    area != reference.area() && !is_running && token.is_on(&name, is_local);
                is_changed.then(|| format!("{}{}", token.prefix, reference.moved_to(area)))
            };
            formula::rewrite(text, extended).into_owned()
        })?;
        self.load(sheet)?.frame.walk(&mut |element| {
            if matches!(element.name(), "conditionalFormatting" | "dataValidation" | "autoFilter") {
                edit_areas(element, |area| Some(extend(area, start)));
            }
        });
        for table in self.tables()?.into_iter().filter(|table| table.sheet == sheet) {
            self.package.edit(&table.part, |root| {
                root.walk(&mut |element| {
                    edit_areas(element, |area| Some(extend(area, first)));
                });
            })?;
        }
        self.edit_pivot_sources(sheet, |area| extend(area, first))
    }

    fn fill_down(&mut self, block: &TableRegion, new: Area) -> Result<()> {
        let sheet = block.sheet;
        let content = self.load(sheet)?;
        content.make_rows(new.first.row..=new.last.row);
        // Under a bare header, the first row may have been prepared.
        let last = block.rows.last().copied().unwrap_or(new.first.row);
        let attributes = content.row(last).map(|row| row.attributes.clone()).unwrap_or_default();
        for row in new.first.row..=new.last.row {
            let row = content.row_mut(row);
            row.is_hidden = false;
            if row.attributes.is_empty() {
                row.attributes.clone_from(&attributes);
            }
        }
        repeat_merges(content, last, new);
        for column in new.first.column..=new.last.column {
            let content = self.load(sheet)?;
            let style = usual(block, last, |row| content.style(Position::new(row, column))).1;
            let as_last = |row| {
                Some(
                    formula::filled(&content.formula(Position::new(row, column))?.text, row, last)
                        .into_owned(),
                )
            };
            let (model, text) = usual(block, last, as_last);
            let array = content.formula(Position::new(model, column)).and_then(Formula::area);
            let text = text.filter(|_| array.is_none_or(|area| area.size() == 1));
            for at in Area::new(new.rows(), (column, column)).positions() {
                let content = self.load(sheet)?;
                if content.cell(at).is_none_or(|cell| cell.style == 0) && content.style(at) != style
                {
                    content.cell_mut(at).style = style;
                }
                if let Some(text) = text.as_ref().filter(|_| content.formula(at).is_none()) {
                    let mut formula = Formula::new(formula::filled(text, last, at.row));
                    if array.is_some() {
                        formula.kind = FormulaKind::Array(at.into());
                    }
                    self.change(sheet, at, Stored::Empty, Some(formula))?;
                }
            }
        }
        Ok(())
    }
}

/// The value to continue a column with, and the row that it comes from. That is the `last` row's,
/// unless the two rows above it agree, so that a one-off such as a highlight isn't repeated.
fn usual<T: PartialEq>(block: &TableRegion, last: u32, of: impl Fn(u32) -> T) -> (u32, T) {
    match block.rows[..] {
        [.., a, b, _] if of(a) == of(b) => (b, of(b)),
        _ => (last, of(last)),
    }
}

fn repeat_merges(sheet: &mut Sheet, from: u32, new: Area) {
    let merged: Vec<Area> = sheet.merged_areas().collect();
    if merged.iter().any(|area| area.intersects(new)) {
        return;
    }
    let span = Area::new((from, from), new.columns());
    for area in merged.into_iter().filter(|&area| area.intersection(span) == Some(area)) {
        let list = sheet.frame.ensure("mergeCells", &AFTER_MERGES);
        for row in new.first.row..=new.last.row {
            list.push(list.make("mergeCell").with("ref", Area::new((row, row), area.columns())));
        }
        list.recount();
    }
}
