//! A table's position and layout in its file, so that saving it back changes as little as possible.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq)]
pub struct TableOrigin {
    pub path: PathBuf,
    pub container: Container,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Container {
    Text(TextLayout),
    Sheet(SheetArea),
}

/// How a CSV or TSV file is written.
#[derive(Debug, Clone, PartialEq)]
pub struct TextLayout {
    /// None for a file of one column.
    pub separator: Option<u8>,
    /// None for plain ASCII, which is the same in most encodings.
    pub encoding: Option<&'static str>,
    pub has_byte_order_mark: bool,
    pub has_crlf: bool,
    pub has_decimal_comma: bool,
    /// The text above the header, such as a title.
    pub preamble: String,
    /// The header's own text. Empty if there is none.
    pub header: String,
    /// The spreadsheet row of each row that was read, from 0.
    pub rows: Vec<u32>,
    /// The position in a line of each column that was read.
    pub columns: Vec<u32>,
    pub names: Arc<[String]>,
}

/// A table's position in a sheet. Rows and columns count from 0.
#[derive(Debug, Clone, PartialEq)]
pub struct SheetArea {
    pub name: String,
    /// Empty if there is no header.
    pub header: Range<u32>,
    /// The sheet row of each row that was read.
    pub rows: Vec<u32>,
    /// The sheet column of each column that was read.
    pub columns: Vec<u32>,
    pub names: Arc<[String]>,
}

impl TableOrigin {
    /// The names of the columns as they were read.
    pub fn names(&self) -> &[String] {
        let (Container::Text(TextLayout { names, .. }) | Container::Sheet(SheetArea { names, .. })) =
            &self.container;
        names
    }

    /// The sheet row of each row that was read, from 0.
    pub fn rows(&self) -> &[u32] {
        let (Container::Text(TextLayout { rows, .. }) | Container::Sheet(SheetArea { rows, .. })) =
            &self.container;
        rows
    }

    /// The name of the column that a spreadsheet shows at `place`, where A is 0.
    pub fn column_at(&self, place: u32) -> Option<&str> {
        let (Container::Text(TextLayout { columns, .. })
        | Container::Sheet(SheetArea { columns, .. })) = &self.container;
        columns.iter().position(|&column| column == place).map(|index| self.names()[index].as_str())
    }
}

/// The other sheets of a workbook that was read without naming one.
#[derive(Debug, Clone, PartialEq)]
pub struct UnreadSheets {
    pub workbook: Arc<[u8]>,
    pub names: Vec<String>,
    /// The setting that the first sheet was read with.
    pub header_row: Option<u32>,
    /// The first sheet's numbers and dates have been rewritten in the standard way.
    pub is_standardized: bool,
}

/// `A` for 0, and `AA` for 26.
pub fn column_letters(place: u32) -> String {
    let leading = (place / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{leading}{}", char::from(b'A' + (place % 26) as u8))
}
