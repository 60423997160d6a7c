use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use jiff::civil::Date;
use regex::Regex;
use rust_xlsxwriter::{Format, Workbook, Worksheet};

use super::archive;
use crate::Result;

const SHEET: &str = "## ";

pub fn make(description: &str) -> Result<Vec<u8>> {
    let mut workbook = Workbook::new();
    let lines: Vec<&str> = description.lines().collect();
    for mut lines in lines.chunk_by(|_, next| !next.starts_with(SHEET)) {
        let sheet = workbook.add_worksheet();
        if let Some(name) = lines[0].strip_prefix(SHEET) {
            sheet.set_name(name)?;
            lines = &lines[1..];
        }
        for (row, line) in (0..).zip(lines) {
            let mut reader =
                csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
            let cells = reader.records().next().transpose()?.unwrap_or_default();
            for (column, text) in (0..).zip(&cells) {
                write(sheet, row, column, text)?;
            }
        }
    }
    Ok(workbook.save_to_buffer()?)
}

/// Only the plainest spelling is a number or a date, so that `007` stays text.
fn write(sheet: &mut Worksheet, row: u32, column: u16, text: &str) -> Result<()> {
    let number = text.parse::<f64>().ok().filter(|it| it.abs() < 1e15 && it.to_string() == text);
    let date = text.parse::<Date>().ok().filter(|date| date.to_string() == text);
    if let Some(number) = number {
        sheet.write(row, column, number)?;
    } else if let Some(date) = date {
        let format = Format::new().set_num_format("yyyy-mm-dd");
        sheet.write_datetime_with_format(row, column, date, &format)?;
    } else {
        sheet.write(row, column, text)?;
    }
    Ok(())
}

/// A cell with a formula is described by it.
pub fn describe(bytes: &[u8], expected: &str) -> Result<String> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let names = workbook.sheet_names();
    let mut lines = Vec::new();
    for name in &names {
        if names.len() > 1 || expected.starts_with(SHEET) {
            lines.push(format!("{SHEET}{name}"));
        }
        let (values, formulas) =
            (workbook.worksheet_range(name)?, workbook.worksheet_formula(name)?);
        let ends = [values.end(), formulas.end()].into_iter().flatten();
        let Some((last_row, last_column)) = ends.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else {
            continue;
        };
        for row in 0..=last_row {
            let cell = |column| match formulas.get_value((row, column)) {
                Some(formula) if !formula.is_empty() => quoted(format!("={formula}")),
                _ => quoted(values.get_value((row, column)).map(text).unwrap_or_default()),
            };
            lines.push((0..=last_column).map(cell).collect::<Vec<_>>().join(","));
        }
    }
    Ok(lines.join("\n"))
}

fn text(value: &Data) -> String {
    let Data::DateTime(serial) = value else { return value.to_string() };
    let (year, month, day, hour, minute, ..) = serial.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    if (hour, minute) == (0, 0) { date } else { format!("{date} {hour:02}:{minute:02}") }
}

fn quoted(text: String) -> String {
    if text.contains([',', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// The numbers of the rows, on any sheet, that have a cell with a fill.
pub fn filled_rows(bytes: &[u8]) -> Result<Vec<u32>> {
    let styles = archive::text(bytes, "xl/styles.xml")?;
    let cell_styles = styles.split("cellXfs").nth(1).ok_or("it has no cell styles")?;
    // The first two fills are reserved, and empty.
    let fill = Regex::new(r#"fillId="([2-9]|[0-9]{2,})""#)?;
    let is_filled: Vec<_> = cell_styles.split("<xf ").skip(1).map(|it| fill.is_match(it)).collect();
    let cell = Regex::new(r#"<c r="[A-Z]+([0-9]+)"[^>]* s="([0-9]+)""#)?;
    let mut rows = BTreeSet::new();
    for name in archive::names(bytes)?.iter().filter(|name| name.starts_with("xl/worksheets/")) {
        for found in cell.captures_iter(&archive::text(bytes, name)?) {
            if is_filled.get(found[2].parse::<usize>()?) == Some(&true) {
                rows.insert(found[1].parse()?);
            }
        }
    }
    Ok(rows.into_iter().collect())
}
