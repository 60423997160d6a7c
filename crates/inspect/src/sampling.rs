//! A small sample of what is in a file: its columns, keys, placeholders or first lines.

use std::io::Read;
use std::path::Path;

use indexmap::IndexSet;
use serde_json::Value as Json;
use tenon_builder::{ColumnKind, ColumnSample, FileSummary, SheetSample};
use tenon_engine::{Table, column_letters};
use tenon_nodes::content_type;
use tenon_workflow::Type;

use crate::{Reader, extension};

/// Of a larger file only the head is read. That works for text, but not for a workbook or JSON.
const WHOLE_BYTES: u64 = 4 << 20;
const HEAD_BYTES: u64 = 256 << 10;
const ROWS: u32 = 300;
const SHEETS: usize = 12;
const SHEETS_WITH_COLUMNS: usize = 4;
const VALUES: usize = 12;
const VALUE_CHARS: usize = 40;
const LINES: usize = 5;
const LINE_CHARS: usize = 160;

/// Fills only the parts of a summary that describe content.
pub(crate) fn sample(reader: &Reader, path: &Path) -> Option<FileSummary> {
    let read: fn(&Reader, &Path) -> Option<FileSummary> = match extension(path).as_str() {
        _ if content_type(path) == Some(Type::Table) => of_table,
        "json" => of_json,
        "docx" | "dotx" => of_word,
        "txt" | "md" | "markdown" | "log" => of_text,
        _ => return None,
    };
    if reader.files().entry(path).ok()?.bytes <= WHOLE_BYTES {
        return read(reader, path);
    }
    let mut head = Vec::new();
    reader.files().open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    let whole_lines = &head[..=head.iter().rposition(|&byte| byte == b'\n')?];
    let scratch = tempfile::tempdir().ok()?;
    let copy = scratch.path().join(path.file_name()?);
    std::fs::write(&copy, whole_lines).ok()?;
    read(reader, &copy)
}

fn of_table(reader: &Reader, path: &Path) -> Option<FileSummary> {
    let mut summary =
        FileSummary { columns: sheet_columns(reader, path, None)?, ..FileSummary::default() };
    let names = reader.sheet_names(path).unwrap_or_default();
    let sheet = |(place, name): (usize, &String)| {
        let read = || sheet_columns(reader, path, Some(name));
        let columns = (place < SHEETS_WITH_COLUMNS).then(read).flatten().unwrap_or_default();
        SheetSample { name: name.clone(), columns }
    };
    if names.len() > 1 {
        summary.sheets = names.iter().take(SHEETS).enumerate().map(sheet).collect();
    }
    Some(summary)
}

fn of_json(reader: &Reader, path: &Path) -> Option<FileSummary> {
    let data = reader.json(path).ok()?;
    let columns = data[0].is_object().then(|| sheet_columns(reader, path, None)).flatten();
    let (keys, columns) = (FileSummary::keys_of(&data), columns.unwrap_or_default());
    Some(FileSummary { keys, columns, ..FileSummary::default() })
}

fn of_word(reader: &Reader, path: &Path) -> Option<FileSummary> {
    let placeholders = FileSummary::placeholders_in(&reader.document_text(path).ok()?);
    let columns = reader.word_table(path).ok().and_then(|table| columns(reader, table));
    Some(FileSummary {
        placeholders,
        columns: columns.unwrap_or_default(),
        ..FileSummary::default()
    })
}

fn of_text(reader: &Reader, path: &Path) -> Option<FileSummary> {
    let text = reader.text(path).ok()?;
    let lines = text.lines().filter(|line| !line.trim().is_empty()).take(LINES);
    let first_lines = lines.map(|line| line.chars().take(LINE_CHARS).collect()).collect();
    Some(FileSummary { first_lines, ..FileSummary::default() })
}

fn sheet_columns(reader: &Reader, path: &Path, sheet: Option<&str>) -> Option<Vec<ColumnSample>> {
    columns(reader, reader.table(path, sheet).ok()?)
}

/// A long value is left out, because a shortened one would match nothing in the table.
fn columns(reader: &Reader, table: Table) -> Option<Vec<ColumnSample>> {
    let head = reader.first_rows(table, ROWS).ok()?;
    let rows = reader.records(head.clone()).ok()?;
    let standard = reader.standardized(head.clone()).and_then(|table| reader.records(table)).ok();
    let area = head.sheet().filter(|area| area.names == head.columns);
    let sample = |name: String| {
        let place = head.columns.iter().position(|known| *known == name);
        let letter = place.and_then(|place| area?.columns.get(place).copied()).map(column_letters);
        let short = cells(&rows, &name).into_iter().filter(|it| it.chars().count() <= VALUE_CHARS);
        let values = short.collect::<IndexSet<_>>().into_iter().take(VALUES).collect();
        let kind = ColumnKind::of(&cells(standard.as_ref().unwrap_or(&rows), &name));
        ColumnSample { name, letter, kind, values }
    };
    Some(FileSummary::bounded(head.columns.to_vec()).into_iter().map(sample).collect())
}

/// The cells of one column that aren't blank, as text.
fn cells(rows: &[Json], column: &str) -> Vec<String> {
    let text = |cell: &Json| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
    let texts = rows.iter().filter_map(|row| row.get(column)).map(text);
    texts.filter(|text| !text.trim().is_empty()).collect()
}
