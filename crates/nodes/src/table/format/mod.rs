//! Between a file and a table.

mod delimited;
pub mod grid;
mod json;
mod merged;
mod sheet;
mod typing;
mod workbook;
mod xlsx;

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use tenon_engine::{Context, Fault, Table, choices};

pub use self::grid::{Header, MAX_CELLS, names};
pub use self::json::LARGEST_EXACT;
pub use self::typing::Typed;
pub use self::workbook::sheet_names;
pub use self::xlsx::encode as encode_sheets;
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

    pub fn write(
        self,
        table: &Table,
        delimiter: Option<Delimiter>,
        path: &Path,
        out: &mut impl Write,
    ) -> Result<(), Fault> {
        let separator = |usual| match delimiter.unwrap_or(usual) {
            Delimiter::Comma => b',',
            Delimiter::Semicolon => b';',
            Delimiter::Tab => b'\t',
            Delimiter::Pipe => b'|',
        };
        let written = match self {
            Self::Csv => delimited::write(table, separator(Delimiter::Comma), out),
            Self::Tsv => delimited::write(table, separator(Delimiter::Tab), out),
            Self::Json => json::write(table, out),
            Self::Xlsx => out.write_all(&xlsx::encode(&[("Sheet1", table)])?),
        };
        written.map_err(|error| Fault::io(path, &error))
    }
}

/// The table in `bytes`. Content counts for more than the name: many an `.xls` export is text.
pub fn read(
    bytes: &[u8],
    path: &Path,
    sheet: Option<&str>,
    encoding: Option<&str>,
    header: Header,
    context: &Context,
) -> Result<Table, Fault> {
    if workbook::is_workbook(bytes) {
        return workbook::read(bytes, path, sheet, header, context);
    }
    let text = content::decode(bytes, encoding, path)?;
    let is_named_delimited = matches!(Format::of(path), Some(Format::Csv | Format::Tsv));
    match text.trim_start().chars().next() {
        None => Err(empty(path)),
        Some('<') if !is_named_delimited => Err(unreadable(path, "it is a web page or XML")),
        Some('[' | '{') if !is_named_delimited => json::read(&text, path),
        _ if Format::of(path) == Some(Format::Json) => json::read(&text, path),
        _ => delimited::read(&text, path, header, context),
    }
}

fn unreadable(path: &Path, cause: impl Display) -> Fault {
    let message = format!("\"{}\" can't be read as a table: {cause}", path.display());
    let hint = "Open it in a spreadsheet program, and save it as xlsx or CSV without a password.";
    Fault::new("table.unreadable", message, hint)
}

fn no_header(path: &Path, rows_above: usize) -> Fault {
    let message = format!("row {} of \"{}\" is empty", rows_above + 1, path.display());
    Fault::new(
        "table.no_header",
        message,
        "Set \"header_row\" to the row that has the column names.",
    )
}

fn empty(path: &Path) -> Fault {
    let message = format!("\"{}\" has no header and no rows", path.display());
    Fault::new("table.empty", message, "Check that it is the right file and sheet.")
}
