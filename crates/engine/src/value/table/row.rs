use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use super::{Cell, Formatted, Style};
use crate::Value;

/// A row's cells. They are shared, so that filtering copies none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    cells: Arc<[Cell]>,
    /// The row's kind and styles. Most rows have none, and neighbours that look alike share them.
    details: Option<Arc<Details>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Details {
    /// The cells' styles, up to the last cell that has one.
    styles: Vec<Style>,
    kind: RowKind,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum RowKind {
    #[default]
    Data,
    /// A total or a subtotal of other rows.
    Total,
    /// It may be a total or data, and only the user can tell.
    Unsure,
    /// A note under the table, or its header again.
    Remark,
}

impl Row {
    pub fn style(&self, place: usize) -> &Style {
        static PLAIN: Style = Style::PLAIN;
        self.details.as_ref().and_then(|details| details.styles.get(place)).unwrap_or(&PLAIN)
    }

    pub fn kind(&self) -> RowKind {
        self.details.as_ref().map_or(RowKind::Data, |details| details.kind)
    }

    pub fn is_total(&self) -> bool {
        self.kind() == RowKind::Total
    }

    /// Whether it is a row of data, as far as is known, and not a total or a note.
    pub fn is_data(&self) -> bool {
        matches!(self.kind(), RowKind::Data | RowKind::Unsure)
    }

    pub fn set_kind(&mut self, kind: RowKind) {
        Arc::make_mut(self.details.get_or_insert_default()).kind = kind;
    }

    /// Changes a cell's value, and keeps its style.
    pub fn set(&mut self, place: usize, cell: Cell) {
        Arc::make_mut(&mut self.cells)[place] = cell;
    }

    /// A deep copy, which shares no memory with this row.
    pub fn unshared(&self) -> Self {
        Self { cells: self.cells[..].into(), details: self.details.clone() }
    }

    /// The cell as a spreadsheet shows it.
    pub fn shown(&self, place: usize) -> Cow<'_, str> {
        self.style(place).show(&self[place]).map_or_else(|| self[place].text(), Cow::Owned)
    }

    /// The cell as a data file holds it: its whole value, with the zeros of a code such as `00042`.
    pub fn written(&self, place: usize) -> Cow<'_, str> {
        let is_padding = |format: &Arc<str>| format.bytes().all(|byte| byte == b'0');
        match (&self[place], &self.style(place).format) {
            (Cell::Number(number), Some(format)) if number.fract() == 0.0 && is_padding(format) => {
                format!("{number:0width$}", width = format.len()).into()
            }
            (cell, _) => cell.text(),
        }
    }

    pub fn value(&self, place: usize) -> Value {
        let (cell, style) = (&self[place], self.style(place));
        let value = cell.to_value();
        let has_style = match cell {
            Cell::Number(_) | Cell::Date(_) => *style != Style::PLAIN,
            Cell::Text(text) => {
                let is_duration = style.format.is_some() && crate::duration_seconds(text).is_some();
                is_duration || style.link.is_some() || style.is_merged_copy || style.is_json
            }
            Cell::Empty | Cell::Boolean(_) => false,
        };
        if !has_style {
            return value;
        }
        Value::Formatted(Arc::new(Formatted { value, cell: cell.clone(), style: style.clone() }))
    }
}

impl Deref for Row {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.cells
    }
}

impl FromIterator<Cell> for Row {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        Self { cells: cells.into_iter().collect(), details: None }
    }
}

impl From<Vec<Cell>> for Row {
    fn from(cells: Vec<Cell>) -> Self {
        Self { cells: cells.into(), details: None }
    }
}

impl<const N: usize> From<[Cell; N]> for Row {
    fn from(cells: [Cell; N]) -> Self {
        Self { cells: cells.into(), details: None }
    }
}

/// Makes one row after another out of cells with their styles.
#[derive(Default)]
pub struct RowBuilder {
    cells: Vec<Cell>,
    details: Details,
    previous: Option<Arc<Details>>,
}

impl RowBuilder {
    pub fn push(&mut self, cell: Cell) -> &mut Self {
        self.cells.push(cell);
        self
    }

    pub fn push_styled(&mut self, cell: Cell, style: &Style) -> &mut Self {
        if *style != Style::PLAIN {
            self.details.styles.resize(self.cells.len(), Style::PLAIN);
            self.details.styles.push(style.clone());
        }
        self.push(cell)
    }

    /// Adds the cells of `row` at `places`. A place past its end gives an empty cell.
    pub fn copy(&mut self, row: &Row, places: impl IntoIterator<Item = usize>) -> &mut Self {
        for place in places {
            self.push_styled(row.get(place).cloned().unwrap_or_default(), row.style(place));
        }
        self
    }

    pub fn finish(&mut self, kind: RowKind) -> Row {
        let cells = self.cells.drain(..).collect();
        if kind == RowKind::Data && self.details.styles.is_empty() {
            return Row { cells, details: None };
        }
        self.details.kind = kind;
        if self.previous.as_deref() != Some(&self.details) {
            self.previous = Some(Arc::new(self.details.clone()));
        }
        self.details.styles.clear();
        Row { cells, details: self.previous.clone() }
    }
}
