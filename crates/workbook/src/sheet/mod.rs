//! One worksheet: its rows, and the XML around them.

pub mod columns;
pub mod links;
mod read;
pub mod write;

use std::borrow::Cow;
use std::ops::Range;

use crate::address::{Area, Position};
use crate::strings::{self, SharedStrings};
use crate::xml::Element;

/// What follows the merged cells in a sheet's XML, in the schema's order.
pub const AFTER_MERGES: [&str; 24] = [
    "phoneticPr",
    "conditionalFormatting",
    "dataValidations",
    "hyperlinks",
    "printOptions",
    "pageMargins",
    "pageSetup",
    "headerFooter",
    "rowBreaks",
    "colBreaks",
    "customProperties",
    "cellWatches",
    "ignoredErrors",
    "smartTags",
    "drawing",
    "legacyDrawing",
    "legacyDrawingHF",
    "picture",
    "oleObjects",
    "controls",
    "AlternateContent",
    "webPublishItems",
    "tableParts",
    "extLst",
];

#[derive(Clone)]
pub struct Sheet {
    xml: String,
    /// The sheet without its rows: widths, merged cells, validation and the like.
    pub frame: Element,
    original_frame: Element,
    /// In order. Rows that hold nothing may be missing.
    pub rows: Vec<Row>,
    pub has_edited_rows: bool,
    /// Whether a cell has lost its formula or moved, which outdates Excel's calculation chain.
    pub has_lost_formulas: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    pub index: u32,
    /// Its height and style, as written in its tag.
    pub attributes: String,
    pub is_hidden: bool,
    /// In order.
    pub cells: Vec<Cell>,
    /// Its byte range in the sheet's XML, as long as it is unchanged and can be copied from there.
    pub source: Option<Range<usize>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cell {
    pub column: u32,
    pub style: u32,
    pub value: Stored,
    pub formula: Option<Box<Formula>>,
    /// The attributes that mark a spilling formula or a picture, as written.
    pub metadata: Option<Box<str>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Stored {
    #[default]
    Empty,
    Number(f64),
    Boolean(bool),
    Error(Box<str>),
    /// An index into the shared strings.
    Shared(u32),
    /// The XML of a string item.
    Inline(Box<str>),
    /// Text that a formula gave.
    Computed(Box<str>),
    IsoDate(Box<str>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Formula {
    /// Without `=`, and in full even where it is shared.
    pub text: String,
    pub kind: FormulaKind,
    /// Whether its stored result is outdated.
    pub is_stale: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum FormulaKind {
    Plain,
    /// One of a group that is stored once, in the cell that has the group's area.
    Shared(u32, Option<Area>),
    Array(Area),
    /// A what-if table, with its other attributes as written.
    DataTable(Area, String),
}

impl Formula {
    pub fn new(text: impl Into<String>) -> Box<Self> {
        Box::new(Self { text: text.into(), kind: FormulaKind::Plain, is_stale: true })
    }

    /// Detaches a shared formula that no longer matches its group.
    pub fn unshare(&mut self) {
        if let FormulaKind::Shared(..) = self.kind {
            self.kind = FormulaKind::Plain;
        }
    }

    /// The cells that get its results, if it is an array formula or a what-if table.
    pub fn area(&self) -> Option<Area> {
        match self.kind {
            FormulaKind::Array(area) | FormulaKind::DataTable(area, _) => Some(area),
            _ => None,
        }
    }
}

impl Stored {
    pub fn text<'a>(&'a self, shared: &'a SharedStrings) -> Option<Cow<'a, str>> {
        match self {
            Self::Shared(index) => Some(shared.get(*index)),
            Self::Inline(xml) => Some(strings::plain_text(xml)),
            Self::Computed(text) => Some(Cow::Borrowed(text)),
            _ => None,
        }
    }

    /// The same value in a cell that has no formula.
    pub fn as_constant(&self, prefix: &str) -> Self {
        match self {
            Self::Computed(text) => Self::Inline(strings::item(text, prefix).into()),
            value => value.clone(),
        }
    }

    pub fn is_blank(&self, shared: &SharedStrings) -> bool {
        *self == Self::Empty || self.text(shared).is_some_and(|text| text.trim().is_empty())
    }
}

impl Row {
    pub fn cell(&self, column: u32) -> Option<&Cell> {
        let place = self.cells.binary_search_by_key(&column, |cell| cell.column).ok()?;
        Some(&self.cells[place])
    }

    /// Its cells from the first of `columns` to the last.
    pub fn between(&self, columns: (u32, u32)) -> &[Cell] {
        let start = self.cells.partition_point(|cell| cell.column < columns.0);
        &self.cells[start..self.cells.partition_point(|cell| cell.column <= columns.1)]
    }
}

impl Sheet {
    pub fn is_edited(&self) -> bool {
        self.has_edited_rows || self.frame != self.original_frame
    }

    pub fn row(&self, index: u32) -> Option<&Row> {
        Some(&self.rows[self.rows.binary_search_by_key(&index, |row| row.index).ok()?])
    }

    pub fn rows_from(&self, index: u32) -> &[Row] {
        &self.rows[self.rows.partition_point(|row| row.index < index)..]
    }

    pub fn cell(&self, at: Position) -> Option<&Cell> {
        self.row(at.row)?.cell(at.column)
    }

    pub fn formula(&self, at: Position) -> Option<&Formula> {
        self.cell(at)?.formula.as_deref()
    }

    pub fn cells(&self) -> impl Iterator<Item = (Position, &Cell)> {
        self.rows.iter().flat_map(|row| {
            row.cells.iter().map(|cell| (Position::new(row.index, cell.column), cell))
        })
    }

    pub fn formulas(&self) -> impl Iterator<Item = (Position, &Formula)> {
        self.cells().filter_map(|(at, cell)| Some((at, cell.formula.as_deref()?)))
    }

    /// Creates the missing rows in one go. Adding them one by one would shift the rows below each
    /// time.
    pub fn make_rows(&mut self, indexes: impl IntoIterator<Item = u32>) {
        let missing = indexes.into_iter().filter(|&index| self.row(index).is_none());
        let missing: std::collections::BTreeSet<u32> = missing.collect();
        self.rows.extend(missing.into_iter().map(|index| Row { index, ..Row::default() }));
        self.rows.sort_by_key(|row| row.index);
    }

    pub fn row_mut(&mut self, index: u32) -> &mut Row {
        let found = self.rows.binary_search_by_key(&index, |row| row.index);
        let place = found.unwrap_or_else(|place| {
            self.rows.insert(place, Row { index, ..Row::default() });
            place
        });
        self.has_edited_rows = true;
        self.rows[place].source = None;
        &mut self.rows[place]
    }

    /// A missing cell is made, with the style of its column.
    pub fn cell_mut(&mut self, at: Position) -> &mut Cell {
        let style = self.style(at);
        let cells = &mut self.row_mut(at.row).cells;
        let found = cells.binary_search_by_key(&at.column, |cell| cell.column);
        let place = found.unwrap_or_else(|place| {
            cells.insert(place, Cell { column: at.column, style, ..Cell::default() });
            place
        });
        &mut cells[place]
    }

    pub fn style(&self, at: Position) -> u32 {
        let of_column = || self.column(at.column)?.number("style");
        self.cell(at).map(|cell| cell.style).or_else(of_column).unwrap_or(0)
    }

    pub fn merged_areas(&self) -> impl Iterator<Item = Area> {
        self.frame.items("mergeCells").filter_map(|item| Area::parse(item.get("ref")?))
    }

    /// Rewrites the text of formulas, and keeps their results.
    pub fn rewrite_all(&mut self, mut change: impl FnMut(&str, Position) -> String) {
        self.edit_formulas(|at, formula| {
            let text = change(&formula.text, at);
            let is_changed = text != formula.text;
            if is_changed {
                formula.text = text;
                formula.unshare();
            }
            is_changed
        });
    }

    /// `edit` says whether it changed what is stored of the formula.
    pub fn edit_formulas(&mut self, mut edit: impl FnMut(Position, &mut Formula) -> bool) {
        for row in &mut self.rows {
            for cell in &mut row.cells {
                if let Some(formula) = &mut cell.formula
                    && edit(Position::new(row.index, cell.column), formula)
                {
                    row.source = None;
                    self.has_edited_rows = true;
                }
            }
        }
    }
}

/// Rewrites the formulas in rules, charts and tables at or below `root`.
pub fn rewrite_formulas_in(root: &mut Element, change: &mut impl FnMut(&str) -> String) {
    const HOLDERS: [&str; 6] =
        ["f", "formula", "formula1", "formula2", "calculatedColumnFormula", "totalsRowFormula"];
    root.walk(&mut |element| {
        if HOLDERS.contains(&element.name()) && element.children().next().is_none() {
            element.set_text(&change(&element.text()));
        }
    });
}
