//! Makes workbooks with one library, and reads them back with another.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::{Reader, Xlsx};
use rust_xlsxwriter::Worksheet;
use tenon_workbook::{
    CellValue, Content, EditReport, Position, Result, TableRegion, Workbook, with_results,
};

/// Writes rows of cells that are separated by `|`.
pub fn fill(sheet: &mut Worksheet, rows: &[&str]) {
    for (row, line) in (0..).zip(rows) {
        for (column, text) in (0..).zip(line.split('|')).filter(|it| !it.1.is_empty()) {
            match text.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) if text.starts_with('=') => sheet.write_formula(row, column, text),
                Err(_) => sheet.write(row, column, text),
            }
            .unwrap();
        }
    }
}

/// A workbook whose formulas have their results. `more` can add to its first sheet.
pub fn workbook_with(sheets: &[(&str, &[&str])], more: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, rows) in sheets {
        fill(workbook.add_worksheet().set_name(*name).unwrap(), rows);
    }
    more(workbook.worksheet_from_index(0).unwrap());
    let bytes = workbook.save_to_buffer().unwrap();
    with_results(&bytes).unwrap().unwrap_or(bytes)
}

pub fn workbook(sheets: &[(&str, &[&str])]) -> Vec<u8> {
    workbook_with(sheets, |_| {})
}

pub fn try_edit(
    bytes: &[u8],
    edit: impl FnOnce(&mut Workbook) -> Result<()>,
) -> Result<(Vec<u8>, EditReport)> {
    let (mut workbook, mut out) = (Workbook::open(bytes.to_vec())?, Cursor::new(Vec::new()));
    edit(&mut workbook)?;
    let report = workbook.save(&mut out)?;
    Ok((out.into_inner(), report))
}

pub fn edit(bytes: &[u8], edit: impl FnOnce(&mut Workbook) -> Result<()>) -> Vec<u8> {
    try_edit(bytes, edit).unwrap().0
}

/// The table on the first sheet, under the header in `row`.
pub fn block(workbook: &mut Workbook, row: u32, width: u32) -> TableRegion {
    workbook.block(0, row..row + 1, (0..width).collect(), |text| text == "Total").unwrap()
}

pub fn content(text: &str) -> Content {
    text.parse().map_or_else(|_| CellValue::Text(text.into()), CellValue::Number).into()
}

pub fn at(address: &str) -> Position {
    Position::parse(address).unwrap()
}

/// The stored values of a sheet, in the notation of [`fill`].
pub fn values(bytes: &[u8], sheet: &str) -> Vec<String> {
    let range = Xlsx::new(Cursor::new(bytes)).unwrap().worksheet_range(sheet).unwrap();
    let line =
        |row: &[calamine::Data]| row.iter().map(ToString::to_string).collect::<Vec<_>>().join("|");
    range.rows().map(|row| line(row).trim_end_matches('|').to_owned()).collect()
}

pub fn formula(bytes: &[u8], sheet: &str, address: &str) -> String {
    let range = Xlsx::new(Cursor::new(bytes)).unwrap().worksheet_formula(sheet).unwrap();
    range.get_value((at(address).row, at(address).column)).cloned().unwrap_or_default()
}

pub fn parts(bytes: &[u8]) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let read = |index| {
        let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().into_owned(), String::from_utf8_lossy(&bytes).into_owned())
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(read).collect()
}

#[track_caller]
pub fn assert_has(bytes: &[u8], part: &str, text: &str) {
    let xml = &parts(bytes)[part];
    assert!(xml.contains(text), "{part} lacks {text}: {xml}");
}

pub const FIRST: &str = "xl/worksheets/sheet1.xml";
