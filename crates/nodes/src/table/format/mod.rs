//! Between a file and a table.

mod delimited;
mod formulas;
pub mod grid;
mod header;
mod json;
mod ods;
mod ods_dates;
mod quotes;
mod sheet;
mod text;
mod typing;
mod workbook;
mod xls;
mod xls_links;
mod xlsb;

use std::path::Path;

use tenon_engine::{Context, Fault, Table, choices, fault};
use tenon_messages::{MessageArgument, msg};

use self::delimited::Decoded;
pub use self::grid::{MAX_CELLS, names};
pub use self::header::Header;
pub use self::json::LARGEST_EXACT;
pub use self::text::save as save_text;
pub use self::typing::{Stored, Typed};
pub use self::workbook::{is_workbook, read as read_sheet, sheet_names, unread_sheets};
use crate::content;
use crate::destination::{FileFormat, extension};

choices! {
    pub enum Format {
        Csv = ("csv", "CSV", "CSV"),
        Xlsx = ("xlsx", "Excel", "Excel"),
        Json = ("json", "JSON", "JSON"),
        Tsv = ("tsv", "TSV", "TSV"),
    }

    pub enum Delimiter {
        Comma = ("comma", "Comma", "逗号"),
        Semicolon = ("semicolon", "Semicolon", "分号"),
        Tab = ("tab", "Tab", "制表符"),
        Pipe = ("pipe", "Vertical bar", "竖线"),
    }
}

impl FileFormat for Format {
    const ALL: &[Self] = &[Self::Csv, Self::Xlsx, Self::Json, Self::Tsv];

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Csv => &["csv"],
            Self::Xlsx => &["xlsx"],
            Self::Json => &["json"],
            Self::Tsv => &["tsv"],
        }
    }
}

impl Format {
    /// The format of `source`, or the most like it that can be written.
    pub fn nearest_to(source: &Path) -> Self {
        Self::of(source).unwrap_or(match extension(source).as_deref() {
            Some("xls" | "xlsm" | "xlsb" | "ods") => Self::Xlsx,
            Some("jsonl" | "ndjson") => Self::Json,
            _ => Self::Csv,
        })
    }
}

impl Delimiter {
    fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Pipe => b'|',
        }
    }
}

/// The table in `bytes`. Content counts for more than the name: many an `.xls` export is text.
pub fn read(
    bytes: &[u8],
    path: &Path,
    sheet: Option<&str>,
    encoding: Option<&str>,
    header_row: Option<u32>,
    context: &Context,
) -> Result<Table, Fault> {
    if is_workbook(bytes) {
        return workbook::read_and_tell(bytes, path, sheet, header_row, context);
    }
    let encoding = content::encoding_of(bytes, encoding)?;
    content::note_encoding(context.files, path, bytes, encoding);
    read_text(bytes, encoding, path, header_row, context)
}

/// The table in CSV, TSV or JSON text.
pub fn read_text(
    bytes: &[u8],
    encoding: &'static encoding_rs::Encoding,
    path: &Path,
    header_row: Option<u32>,
    context: &Context,
) -> Result<Table, Fault> {
    let text = &*content::decode_from(encoding, bytes, path)?;
    let is_named_delimited = matches!(Format::of(path), Some(Format::Csv | Format::Tsv));
    match text.trim_start().chars().next() {
        None => Err(empty(path)),
        Some('<') if !is_named_delimited => Err(unreadable(path, msg!("table.is_markup"))),
        Some('[' | '{') if !is_named_delimited => json::read(text, path),
        _ if Format::of(path) == Some(Format::Json) => json::read(text, path),
        _ => {
            let file = Decoded { text, bytes, encoding };
            delimited::read(&file, path, Header::in_row(header_row), context)
        }
    }
}

fn unreadable(path: &Path, cause: impl MessageArgument) -> Fault {
    fault!("table.unreadable.file", path = path.display(), cause)
}

fn no_header(path: &Path, rows_above: usize) -> Fault {
    fault!("table.no_header", rows_above = rows_above + 1, path = path.display())
}

fn empty(path: &Path) -> Fault {
    fault!("table.empty", path = path.display())
}
