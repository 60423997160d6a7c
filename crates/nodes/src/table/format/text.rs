//! Writes CSV, TSV and JSON. A file that is saved over itself keeps the way that it is written.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use csv::{Terminator, WriterBuilder};
use encoding_rs::UTF_8;
use tenon_engine::{
    Cell, Clash, Container, Context, Fault, Row, RowKind, Table, TableOrigin, TextLayout,
};

use super::{Delimiter, Format, json};
use crate::content::{self, BYTE_ORDER_MARK};
use crate::destination::Target;
use crate::table::stack;

/// A text file holds one table, so a workbook's other sheets with the same columns go under it.
pub fn save(
    table: &Table,
    target: &Target<Format>,
    delimiter: Option<Delimiter>,
    context: &Context,
) -> Result<PathBuf, Fault> {
    let table = &stack::with_other_sheets(table, context)?;
    let Target { path, format, clash } = target;
    let failed = |error| Fault::io(path, &error);
    if *format == Format::Json {
        return save_json(table, path, *clash, context);
    }
    let origin = origin_of(table, path, *clash, context);
    let own = origin.as_deref().and_then(|origin| match &origin.container {
        Container::Text(layout) => Some(layout),
        Container::Sheet(_) => None,
    });
    let usual = if *format == Format::Tsv { b'\t' } else { b',' };
    let separator = delimiter.map(Delimiter::byte).or(own.and_then(|own| own.separator));
    let lines = Lines { table, separator: separator.unwrap_or(usual), own };
    let encoding = own.and_then(|own| own.encoding).map_or(Ok(UTF_8), content::named)?;
    if encoding == UTF_8 {
        return context.files.write(path, *clash, |out| lines.write(out).map_err(failed));
    }
    let mut text = Vec::new();
    lines.write(&mut text).map_err(failed)?;
    let bytes = content::encode(&String::from_utf8_lossy(&text), encoding, path)?;
    content::write(context.files, path, *clash, &bytes)
}

fn save_json(
    table: &Table,
    path: &Path,
    clash: Clash,
    context: &Context,
) -> Result<PathBuf, Fault> {
    let (files, failed) = (context.files, |error| Fault::io(path, &error));
    let known = files.known_encoding(path).filter(|_| clash == Clash::Replace);
    let Some(old) = known.and_then(|it| content::read_text(files, path, Some(it.name)).ok()) else {
        return files.write(path, clash, |out| json::write(table, out).map_err(failed));
    };
    let mut text = Vec::new();
    json::write_within(&old, table, &mut text).map_err(failed)?;
    content::write_text(files, path, clash, &String::from_utf8_lossy(&text))
}

/// How the file at `path` is written, if the table came from it or the run has read it.
fn origin_of(
    table: &Table,
    path: &Path,
    clash: Clash,
    context: &Context,
) -> Option<Arc<TableOrigin>> {
    context.files.find(path).ok()??;
    let own = table.origin.clone().filter(|origin| context.files.is_same_file(&origin.path, path));
    own.or_else(|| {
        let known = context.files.known_encoding(path).filter(|_| clash == Clash::Replace)?;
        let bytes = content::read(context.files, path).ok()?;
        super::read(&bytes, path, None, Some(known.name), None, context).ok()?.origin
    })
}

struct Lines<'t> {
    table: &'t Table,
    separator: u8,
    own: Option<&'t TextLayout>,
}

impl Lines<'_> {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { table, separator, own } = *self;
        if self.needs_mark() {
            out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        }
        let has_crlf = own.is_none_or(|own| own.has_crlf);
        let same_separator = own.filter(|own| own.separator.is_none_or(|it| it == separator));
        // The names that were made up for unnamed or repeated columns stay out of the file.
        let same_header = same_separator.filter(|own| {
            own.names == table.columns
                && own.columns.iter().copied().eq(0..own.columns.len() as u32)
                && !own.header.ends_with(char::from(separator))
        });
        out.write_all(same_separator.map_or("", |own| &own.preamble).as_bytes())?;
        let has_header = own.is_none_or(|own| !own.header.is_empty());
        if let Some(own) = same_header.filter(|_| has_header) {
            write!(out, "{}{}", own.header, if has_crlf { "\r\n" } else { "\n" })?;
        }
        let terminator = if has_crlf { Terminator::CRLF } else { Terminator::Any(b'\n') };
        let mut writer =
            WriterBuilder::new().delimiter(separator).terminator(terminator).from_writer(out);
        let header: Option<Row> = (has_header && same_header.is_none())
            .then(|| table.columns.iter().map(|name| Cell::from(name.as_str())).collect());
        let has_decimal_comma = same_separator.is_some_and(|own| own.has_decimal_comma);
        let from_csv: Vec<_> =
            (0..table.columns.len()).map(|place| table.notation_of(place).from_csv).collect();
        // Without the empty row above them, notes would be read as entries.
        let body = table.rows.iter().rposition(|row| row.kind() != RowKind::Remark);
        let gap = body.filter(|&last| table.rows[last].is_data()).map(|last| last + 1);
        let rows = table.rows.iter().enumerate().map(|(place, row)| (Some(place) == gap, row));
        for (follows_gap, row) in header.iter().map(|row| (false, row)).chain(rows) {
            if follows_gap {
                writer.write_record(table.columns.iter().map(|_| ""))?;
            }
            for (place, &from_csv) in from_csv.iter().enumerate() {
                writer.write_field(field(row, place, from_csv, has_decimal_comma).as_bytes())?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        writer.flush()
    }

    /// Excel takes a file for UTF-8 only with the mark. ASCII needs none, and some programs mind it.
    fn needs_mark(&self) -> bool {
        if let Some(own) = self.own.filter(|own| own.encoding.is_some()) {
            return own.has_byte_order_mark;
        }
        let is_ascii = |cell: &Cell| !matches!(cell, Cell::Text(text) if !text.is_ascii());
        !self.table.columns.iter().all(|name| name.is_ascii())
            || !self.table.rows.iter().all(|row| row.iter().all(is_ascii))
    }
}

/// CSV can't say that `=1+1` is text. A cell that came from CSV goes back as it was, but any
/// other gets an apostrophe, or saving would turn it into a formula.
fn field(row: &Row, place: usize, from_csv: bool, has_decimal_comma: bool) -> Cow<'_, str> {
    match &row[place] {
        Cell::Text(text) if !from_csv && would_run(text) => format!("'{text}").into(),
        Cell::Number(_) if has_decimal_comma => row.written(place).replace('.', ",").into(),
        _ => row.written(place),
    }
}

/// `-5`, `+44 (20) 7946` and `@name` start like formulas too, but can call nothing.
fn would_run(text: &str) -> bool {
    let text = text.trim_start();
    let calls =
        || text.contains(['(', '|', '!']) && text.contains(|c: char| c.is_ascii_alphabetic());
    text.starts_with('=') || (text.starts_with(['+', '-', '@']) && calls())
}
