//! From a table's cells to what a workbook stores.

use std::cell::OnceCell;
use std::sync::Arc;

use tenon_engine::{Cell, Fault, Table};
use tenon_workbook::{CellValue, ColumnContent, Content, NewSheet, TableRegion};

use super::file::{Open, Result};
use crate::table::format::Stored;
use crate::table::spelling::{Moment, Number, Parsed, has_digit, is_code};

pub struct Contents<'t> {
    pub table: &'t Table,
    stored: Stored<'t>,
    /// For each column, the format that shows the decimals that all its texts have.
    decimals: Vec<Option<Arc<str>>>,
    /// For each column, its texts as the values that a sheet's column asks for.
    converted: Vec<OnceCell<Result<Vec<Option<CellValue>>, Fault>>>,
}

pub fn value(cell: &Cell) -> CellValue {
    match cell {
        Cell::Empty => CellValue::Empty,
        Cell::Text(text) => CellValue::Text(text.to_string()),
        &Cell::Number(number) => CellValue::Number(number),
        &Cell::Boolean(value) => CellValue::Boolean(value),
        &Cell::Date(date) => CellValue::Date(date),
    }
}

/// `0.00` for a column of texts such as `12.50`, which would otherwise be shown as 12.5.
fn decimals(table: &Table, place: usize) -> Option<Arc<str>> {
    let count = |cell: &Cell| {
        let Cell::Text(text) = cell else { return None };
        let (_, digits) = text.trim().rsplit_once(['.', ','])?;
        digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(digits.len())
    };
    let mut counts =
        table.rows.iter().map(|row| &row[place]).filter(|cell| has_digit(cell)).map(count);
    // Three digits may as well follow a thousands separator.
    let first = counts.next()?.filter(|count| matches!(count, 1 | 2 | 4))?;
    counts.all(|count| count == Some(first)).then(|| format!("0.{}", "0".repeat(first)).into())
}

impl<'t> Contents<'t> {
    pub fn of(table: &'t Table) -> Self {
        Self {
            table,
            stored: Stored::of(table),
            decimals: (0..table.columns.len()).map(|place| decimals(table, place)).collect(),
            converted: vec![OnceCell::new(); table.columns.len()],
        }
    }

    /// A cell for a column that holds that `kind` of values already.
    pub fn fitted(&self, row: usize, place: usize, kind: ColumnContent) -> Result<Content> {
        let (cell, content) = (&self.table.rows[row][place], self.content(row, place));
        let is_text = matches!(content.value, CellValue::Text(_));
        Ok(match (cell, kind) {
            (Cell::Text(_), ColumnContent::Text) => {
                Content { value: value(cell), number_format: None, ..content }
            }
            (Cell::Text(text), ColumnContent::Number | ColumnContent::Date)
                if is_text && has_digit(cell) && !is_code(text) =>
            {
                let converted = self.converted[place].get_or_init(|| self.convert(place, kind));
                let converted = converted.as_ref().map_err(Fault::clone)?[row].clone();
                Content { value: converted.unwrap_or(content.value), ..content }
            }
            _ => content,
        })
    }

    /// Text that has two readings is an error here, since the sheet's sums would leave it out.
    fn convert(&self, place: usize, kind: ColumnContent) -> Result<Vec<Option<CellValue>>, Fault> {
        Ok(if kind == ColumnContent::Date {
            let dates = Parsed::<Moment>::of(self.table, place).certain()?.into_iter();
            dates.map(|date| Some(CellValue::Date(date.filter(Moment::is_bare)?.civil))).collect()
        } else {
            let numbers = Parsed::<Number>::of(self.table, place).certain()?.into_iter();
            numbers.map(|number| Some(CellValue::Number(number?.amount()))).collect()
        })
    }
}

impl NewSheet for Contents<'_> {
    fn columns(&self) -> &[String] {
        &self.table.columns
    }

    fn row_count(&self) -> usize {
        self.table.row_count()
    }

    fn content(&self, row: usize, place: usize) -> Content {
        let (cell, style) = self.stored.cell(row, place);
        let spelled = || self.decimals[place].clone().filter(|_| matches!(cell, Cell::Number(_)));
        Content {
            value: value(&cell),
            number_format: style.format.or_else(spelled),
            link: style.link,
        }
    }
}

impl Open<'_> {
    pub fn kinds(&mut self, block: &TableRegion) -> Result<Vec<ColumnContent>> {
        block.columns.iter().map(|&column| Ok(self.book.column_kind(block, column)?)).collect()
    }

    /// Writes the name of the table's column at `place` as the header of the sheet's `column`.
    pub fn name_column(
        &mut self,
        block: &TableRegion,
        column: u32,
        contents: &Contents,
        place: usize,
    ) -> Result<()> {
        let name = Content::from(CellValue::Text(contents.table.columns[place].clone()));
        if let Some(row) = block.header.clone().last() {
            self.book
                .put(block.sheet, &[(tenon_workbook::Position::new(row, column), name.clone())])?;
        }
        let cells = (0..contents.row_count()).map(|row| contents.content(row, place));
        Ok(self.book.fit_column(block.sheet, column, cells.chain([name]))?)
    }
}
