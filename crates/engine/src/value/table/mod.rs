mod chinese_formats;
mod currency;
mod origin;
mod row;
mod style;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use compact_str::CompactString;
use jiff::civil::DateTime;
use serde_json::{Value as Json, json};

pub use self::currency::{currency, currency_in};
pub use self::origin::{
    Container, SheetArea, TableOrigin, TextLayout, UnreadSheets, column_letters,
};
pub use self::row::{Row, RowBuilder, RowKind};
pub use self::style::{Formatted, Style};
use super::{Value, date_text};

/// Rows under named columns. Every row has one cell for each column.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub columns: Arc<[String]>,
    pub rows: Arc<[Row]>,
    /// The file that it was read from, which names the file that it is saved to.
    pub source: Option<PathBuf>,
    pub origin: Option<Arc<TableOrigin>>,
    /// The workbook's other sheets. Any step that changes the table clears this.
    pub unread: Option<Arc<UnreadSheets>>,
    /// The workbook that it was read from, if that has several sheets. It is kept as long as steps
    /// only tidy the table.
    pub workbook: Option<Arc<[u8]>>,
    /// Whether a step has tidied it.
    pub is_revised: bool,
    /// Files that were stacked into it although most of their rows were already in other files.
    pub repeated_sources: Arc<[PathBuf]>,
    pub notation: Notation,
    /// The columns that have a notation of their own, because they were computed or came from
    /// another table.
    pub column_notations: Arc<BTreeMap<String, Notation>>,
}

/// What is known of how a table's text spells numbers and dates. Text is kept as it was written,
/// and read as a number or a date only by a step that needs one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Notation {
    /// The source has only text, as CSV does, so a cell with `12` may be a number.
    pub untyped: bool,
    /// The text came from a CSV file, so writing it back to one can't introduce a formula.
    pub from_csv: bool,
    /// How to read `1.234` if the column's other cells don't settle it.
    pub decimal_mark: Option<DecimalMark>,
    /// How to read `01/02/2024` if the column's other cells don't settle it.
    pub date_order: Option<DateOrder>,
}

crate::choices! {
    pub enum DecimalMark {
        Point = ("point", "Point: 1,234.5", "点：1,234.5"),
        Comma = ("comma", "Comma: 1.234,5", "逗号：1.234,5"),
    }

    pub enum DateOrder {
        DayFirst = ("day_first", "Day first: 31/12/2024", "日在前：31/12/2024"),
        MonthFirst = ("month_first", "Month first: 12/31/2024", "月在前：12/31/2024"),
    }
}

/// A time or a duration is text such as `37:30:00`.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Cell {
    #[default]
    Empty,
    Text(CompactString),
    Number(f64),
    Boolean(bool),
    Date(DateTime),
}

impl Table {
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn notation_of(&self, place: usize) -> Notation {
        self.column_notations.get(&self.columns[place]).copied().unwrap_or(self.notation)
    }

    /// This table with other rows under the same columns.
    pub fn with_rows(&self, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { rows: rows.into_iter().collect(), unread: None, workbook: None, ..self.clone() }
    }

    /// Marks this table as a tidied version of `original`, so that it keeps the workbook's other
    /// sheets.
    pub fn revising(self, original: &Self) -> Self {
        Self { workbook: original.workbook.clone(), is_revised: true, ..self }
    }

    /// Its position in the sheet, if it was read from a workbook.
    pub fn sheet(&self) -> Option<&SheetArea> {
        match &self.origin.as_ref()?.container {
            Container::Sheet(area) => Some(area),
            Container::Text(_) => None,
        }
    }

    /// The table as tab-separated text, as a spreadsheet copies it.
    pub fn text(&self) -> String {
        let line = |row: &Row| Vec::from_iter((0..row.len()).map(|it| row.shown(it))).join("\t");
        let lines = [self.columns.join("\t")].into_iter().chain(self.rows.iter().map(line));
        Vec::from_iter(lines).join("\n")
    }

    pub(crate) fn summary(&self) -> Json {
        const ROWS: usize = 10;
        let cells = |row: &Row| row.iter().map(|cell| cell.to_value().summary()).collect::<Json>();
        let first_rows: Json = self.rows.iter().take(ROWS).map(cells).collect();
        let mut summary = json!({
            "type": "table",
            "columns": self.columns,
            "row_count": self.row_count(),
            "first_rows": first_rows,
        });
        if let Some(area) = self.sheet().filter(|area| area.names == self.columns) {
            summary["letters"] = area.columns.iter().copied().map(column_letters).collect();
        }
        summary
    }
}

impl Cell {
    /// Whether there is nothing to see in it.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Empty => true,
            Self::Text(text) => text.trim().is_empty(),
            _ => false,
        }
    }

    /// The cell as a text file holds it.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) => text.as_str().into(),
            Self::Number(number) => number.to_string().into(),
            Self::Boolean(value) => value.to_string().into(),
            Self::Date(date) => date_text(*date).into(),
        }
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::Empty => Value::Null,
            Self::Text(text) => Value::Text(text.as_str().into()),
            Self::Number(number) => Value::Number(*number),
            Self::Boolean(value) => Value::Boolean(*value),
            Self::Date(date) => Value::Date(*date),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text.into()) }
    }
}
