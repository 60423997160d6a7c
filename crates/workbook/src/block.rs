//! Finds where a table's rows lie on a sheet, and what its columns hold.

use std::ops::Range;

use crate::address::{Area, Position};
use crate::book::Workbook;
use crate::error::Result;
use crate::formula;
use crate::sheet::{Cell, Row, Sheet, Stored};
use crate::styles::FormatKind;

/// A table on a sheet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TableRegion {
    pub sheet: usize,
    /// The rows of its header. Its data starts at their end, even if there are none.
    pub header: Range<u32>,
    /// In order.
    pub columns: Vec<u32>,
    /// The rows of data, in order, without those of totals.
    pub rows: Vec<u32>,
    /// The rows of totals and subtotals, in order.
    pub totals: Vec<u32>,
}

/// What a column holds, judging by its last cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnContent {
    Unknown,
    Text,
    Number,
    Date,
}

impl TableRegion {
    /// The row under the last row of data.
    pub fn end(&self) -> u32 {
        self.rows.last().map_or(self.header.end, |row| row + 1)
    }

    /// Its first and its last column.
    pub(crate) fn span(&self) -> (u32, u32) {
        (self.columns.first().copied().unwrap_or(0), self.columns.last().copied().unwrap_or(0))
    }

    /// The cells from its first row of data to its last.
    pub(crate) fn body(&self) -> Area {
        Area::new((self.header.end, self.end().max(self.header.end + 1) - 1), self.span())
    }
}

/// The first row of the range that a formula in `row` sums above itself. `None` for a running sum.
fn summed_from(sheet: &Sheet, row: &Row, span: (u32, u32)) -> Option<u32> {
    let start = |cell: &Cell| {
        let text = &cell.formula.as_ref()?.text;
        let is_above = |it: &formula::Reference| it.is_range && it.area().last.row < row.index;
        let is_own = |area: &Area| (area.first.column..=area.last.column).contains(&cell.column);
        let area =
            formula::local_references(text).filter(is_above).map(|it| it.area()).find(is_own)?;
        let above = sheet.formula(Position::new(row.index - 1, cell.column));
        let is_filled =
            above.is_some_and(|it| formula::filled(&it.text, row.index - 1, row.index) == **text);
        (!is_filled).then_some(area.first.row)
    };
    row.between(span).iter().filter_map(start).min()
}

/// Whether `row` has text where `model` has text, and numbers where it has numbers, for the most part.
fn is_alike(model: &Row, row: &Row, span: (u32, u32)) -> bool {
    let is_text = |cell: &Cell| match cell.value {
        Stored::Empty if cell.formula.is_none() => None,
        Stored::Shared(_) | Stored::Inline(_) => Some(true),
        _ => Some(false),
    };
    let filled = || model.between(span).iter().filter(|cell| is_text(cell).is_some());
    let alike = filled().filter(|cell| row.cell(cell.column).and_then(is_text) == is_text(cell));
    alike.count() * 2 > filled().count()
}

impl Workbook {
    /// The text of the filled cells in the first rows of a sheet, each with its place.
    pub fn top_rows(&mut self, sheet: usize, count: usize) -> Result<Vec<Vec<(Position, String)>>> {
        self.load(sheet)?;
        let texts = |row: &Row| -> Vec<_> {
            let filled = row.cells.iter().filter(|cell| !cell.value.is_blank(&self.strings));
            filled
                .map(|it| (Position::new(row.index, it.column), self.value_of(it).to_string()))
                .collect()
        };
        Ok(self
            .loaded(sheet)
            .rows
            .iter()
            .map(texts)
            .filter(|row| !row.is_empty())
            .take(count)
            .collect())
    }

    /// The rows that are hidden, by hand or by a filter.
    pub fn hidden_rows(&mut self, sheet: usize) -> Result<Vec<u32>> {
        self.load(sheet)?;
        Ok(self
            .loaded(sheet)
            .rows
            .iter()
            .filter(|row| row.is_hidden)
            .map(|row| row.index)
            .collect())
    }

    pub fn is_empty(&mut self, sheet: usize) -> Result<bool> {
        Ok(self.top_rows(sheet, 1)?.is_empty() && self.loaded(sheet).formulas().next().is_none())
    }

    /// Finds the table under a header. `is_total_label` recognizes a text such as `Total`.
    pub fn block(
        &mut self,
        sheet: usize,
        header: Range<u32>,
        columns: Vec<u32>,
        is_total_label: impl Fn(&str) -> bool,
    ) -> Result<TableRegion> {
        let mut block =
            TableRegion { sheet, header, columns, rows: Vec::new(), totals: Vec::new() };
        let (first, span) = (block.header.end, block.span());
        let is_own = |area: Area| {
            area.first.row + 1 == first && area.first.column <= span.1 && span.0 <= area.last.column
        };
        let table = self
            .tables()?
            .into_iter()
            .find(|it| it.sheet == sheet && it.has_totals && is_own(it.area));
        self.load(sheet)?;
        let content = self.loaded(sheet);
        let typed = |row: &Row| {
            let is_typed = |it: &&Cell| it.formula.is_none() && !it.value.is_blank(&self.strings);
            row.between(span).iter().filter(is_typed).count()
        };
        let is_labelled = |row: &Row| {
            let mut texts = row
                .between(span)
                .iter()
                .filter_map(|it| it.value.text(&self.strings))
                .filter(|it| !it.trim().is_empty());
            texts.next().is_some_and(|text| is_total_label(&text)) && texts.next().is_none()
        };
        let is_total = |row: &Row| summed_from(content, row, span).is_some() || is_labelled(row);
        let has_formula = |row: &Row| row.between(span).iter().any(|cell| cell.formula.is_some());
        let mut rows: Vec<&Row> = content
            .rows_from(first)
            .iter()
            .filter(|row| typed(row) > 0 || has_formula(row))
            .collect();
        // Under the grand total there are only notes.
        let grand_total = table.map(|table| table.area.last.row).or_else(|| {
            let is_grand =
                |row: &&&Row| summed_from(content, row, span).is_some_and(|start| start <= first);
            let found = rows.iter().rfind(is_grand)?.index;
            let is_data =
                |row: &&&Row| row.index > found && !is_total(row) && is_alike(rows[0], row, span);
            rows.iter().find(is_data).is_none().then_some(found)
        });
        rows.retain(|row| grand_total.is_none_or(|total| row.index < total));
        // Sparse rows at the bottom count as data only if they follow the other rows without a gap.
        let is_sparse =
            |row: &Row| is_total(row) || typed(row) <= usize::from(block.columns.len() > 1);
        let tail = rows.iter().rposition(|row| !is_sparse(row)).map_or(0, |place| place + 1);
        let mut next = rows[..tail].last().map_or(first, |row| row.index + 1);
        let mut is_break = |row: &Row| {
            let is_apart = std::mem::replace(&mut next, row.index + 1) != row.index;
            is_apart || is_total(row) || typed(row) == 0
        };
        let end =
            tail + rows[tail..].iter().position(|row| is_break(row)).unwrap_or(rows.len() - tail);
        // A table that is made of formulas alone has rows too.
        let end = if end == 0 {
            rows.iter().take_while(|row| !is_total(row) && self.shows_values(row, span)).count()
        } else {
            end
        };
        block.totals = rows[end..]
            .iter()
            .filter(|row| is_total(row))
            .map(|row| row.index)
            .chain(grand_total)
            .collect();
        block.rows = rows[..end].iter().map(|row| row.index).collect();
        Ok(block)
    }

    /// Whether its formulas show real values, and not the blanks and zeros of a row that is still
    /// to be filled in.
    fn shows_values(&self, row: &Row, span: (u32, u32)) -> bool {
        let is_shown =
            |cell: &Cell| !cell.value.is_blank(&self.strings) && cell.value != Stored::Number(0.0);
        row.between(span).iter().all(is_shown)
            && row.between(span).len() > (span.1 - span.0) as usize
    }

    /// Whether rows that are added get a formula in this column.
    pub fn is_computed(&mut self, block: &TableRegion, column: u32) -> Result<bool> {
        let content = self.load(block.sheet)?;
        let mut rows = block
            .rows
            .iter()
            .rev()
            .take(2)
            .copied()
            .chain(block.rows.is_empty().then(|| block.end()));
        Ok(rows.any(|row| content.formula(Position::new(row, column)).is_some()))
    }

    /// Whether the cell has the number format that keeps all that is typed as text.
    pub fn holds_text(&mut self, sheet: usize, at: Position) -> Result<bool> {
        let style = self.load(sheet)?.style(at);
        Ok(self.styles.kind(style) == FormatKind::Text)
    }

    pub fn column_kind(&mut self, block: &TableRegion, column: u32) -> Result<ColumnContent> {
        const SAMPLE: usize = 20;
        self.load(block.sheet)?;
        let content = self.loaded(block.sheet);
        let cells = block
            .rows
            .iter()
            .rev()
            .take(SAMPLE)
            .filter_map(|&row| content.cell(Position::new(row, column)));
        let cells: Vec<_> = cells.filter(|cell| !cell.value.is_blank(&self.strings)).collect();
        let number =
            cells.iter().find(|cell| matches!(cell.value, Stored::Number(_) | Stored::IsoDate(_)));
        let style = number
            .map_or_else(|| content.style(Position::new(block.end(), column)), |cell| cell.style);
        // Words such as "none" say nothing about how the column stores its numbers.
        let has_digit = |text: std::borrow::Cow<str>| text.bytes().any(|it| it.is_ascii_digit());
        let is_text = |cell: &&Cell| {
            cell.formula.is_none() && cell.value.text(&self.strings).is_some_and(has_digit)
        };
        Ok(match self.styles.kind(style) {
            FormatKind::Text => ColumnContent::Text,
            _ if number.is_none() && cells.iter().any(is_text) => ColumnContent::Text,
            FormatKind::Date => ColumnContent::Date,
            FormatKind::General if number.is_none() => ColumnContent::Unknown,
            _ => ColumnContent::Number,
        })
    }
}
