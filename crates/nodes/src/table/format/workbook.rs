//! Reads xlsx, xlsb, xls and ods.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, ExcelDateTime, Range, Reader, SheetType, SheetVisible, Sheets};
use jiff::civil::DateTime;
use tenon_engine::{Cell, Context, Fault, Table};

use super::grid::{Grid, Header, SAMPLE_ROWS, header_place};
use super::{empty, merged, no_header, sheet, unreadable};
use crate::table::columns;
use crate::table::spelling::as_shown;

pub type Workbook<'b> = Sheets<Cursor<&'b [u8]>>;

const COVER_LINES: usize = 5;

pub fn is_workbook(bytes: &[u8]) -> bool {
    const ZIP: &[u8] = b"PK\x03\x04";
    const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

fn open<'b>(bytes: &'b [u8], path: &Path) -> Result<Workbook<'b>, Fault> {
    sheet::check_unpacked(bytes, path)?;
    calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| unreadable(path, "it is damaged, has a password, or is no workbook"))
}

/// The sheets of cells that a person sees on opening the file.
pub fn sheet_names(bytes: &[u8], path: &Path) -> Result<Vec<String>, Fault> {
    Ok(shown(&open(bytes, path)?))
}

fn shown(workbook: &Workbook) -> Vec<String> {
    let sheets = workbook.sheets_metadata().iter();
    let shown =
        sheets.filter(|s| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible);
    shown.map(|sheet| sheet.name.clone()).collect()
}

pub fn read(
    bytes: &[u8],
    path: &Path,
    sheet: Option<&str>,
    header: Header,
    context: &Context,
) -> Result<Table, Fault> {
    let mut workbook = open(bytes, path)?;
    let candidates = match sheet {
        Some(sheet) => vec![find_sheet(&workbook.sheet_names(), sheet, path)?],
        None => shown(&workbook),
    };
    let mut cover = None;
    for name in candidates {
        let mut range = sheet::read(&mut workbook, &name, path, context)?;
        // Rows are chosen before merged cells are filled: a title across the sheet would look like
        // a header afterwards, and an entry two rows high like two entries.
        let rows = table_rows(&range, header);
        if rows.is_empty() {
            continue;
        }
        let areas =
            merged::areas(&mut workbook, bytes, &name).map_err(|why| unreadable(path, why))?;
        sheet::fill_merged(&mut range, areas, path, context)?;
        let (mut grid, mut cells) = (Grid::new(path), Vec::new());
        for row in rows {
            context.checkpoint()?;
            cells.extend(range[row].iter().map(cell));
            grid.take(&mut cells)?;
        }
        let table = grid.into_table_under(if header == Header::Missing {
            header
        } else {
            Header::After(0)
        })?;
        // A few lines in one column are a cover sheet, unless no table follows them.
        if table.columns.len() > 1 || table.row_count() >= COVER_LINES {
            return Ok(table);
        }
        cover.get_or_insert(table);
    }
    cover.ok_or_else(|| match header {
        Header::After(rows) => no_header(path, rows),
        _ => empty(path),
    })
}

/// The places in `range` of the header and the filled rows under it. None if the header is empty.
fn table_rows(range: &Range<Data>, header: Header) -> Vec<usize> {
    let is_filled = |&row: &usize| range[row].iter().any(|data| !cell(data).is_blank());
    let mut rows: Vec<usize> = (0..range.height()).filter(is_filled).collect();
    let start = match header {
        Header::Missing => Some(0),
        Header::After(above) => {
            let top = range.start().map_or(0, |(row, _)| row as usize);
            rows.iter().position(|row| top + row == above)
        }
        Header::Detected => {
            let cells = |&row: &usize| {
                let width = range[row].iter().rposition(|data| cell(data) != Cell::Empty);
                range[row][..=width.unwrap_or(0)].iter().map(cell).collect()
            };
            Some(header_place(&rows.iter().take(SAMPLE_ROWS).map(cells).collect::<Vec<_>>()))
        }
    };
    rows.split_off(start.unwrap_or(rows.len()))
}

fn find_sheet(names: &[String], sheet: &str, path: &Path) -> Result<String, Fault> {
    let numbered = || sheet.trim().parse::<usize>().ok()?.checked_sub(1);
    let found =
        columns::position(names, sheet).or_else(numbered).and_then(|place| names.get(place));
    found.cloned().ok_or_else(|| {
        let message = format!("\"{}\" has no sheet \"{sheet}\"", path.display());
        Fault::new("table.unknown_sheet", message, columns::offer(names, sheet))
    })
}

fn cell(data: &Data) -> Cell {
    match data {
        Data::Empty => Cell::Empty,
        Data::String(text) | Data::DurationIso(text) => text.as_str().into(),
        Data::Int(number) => Cell::Number(*number as f64),
        Data::Float(number) => Cell::Number(as_shown(*number)),
        Data::Bool(value) => Cell::Boolean(*value),
        Data::DateTime(serial) => moment(serial),
        Data::DateTimeIso(text) => text.parse().map_or_else(|_| text.as_str().into(), Cell::Date),
        Data::Error(error) => error.to_string().as_str().into(),
    }
}

/// A date; or, as text, a time of day or a duration.
fn moment(serial: &ExcelDateTime) -> Cell {
    let days = serial.as_f64();
    if serial.is_duration() || days < 1.0 {
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
        return format!("{sign}{hours:02}:{minutes:02}:{seconds:02}").as_str().into();
    }
    let (year, month, day, hour, minute, second, millisecond) = serial.to_ymd_hms_milli();
    let [month, day, hour, minute, second] =
        [month, day, hour, minute, second].map(u8::cast_signed);
    let nanosecond = i32::from(millisecond) * 1_000_000;
    let date = DateTime::new(year.cast_signed(), month, day, hour, minute, second, nanosecond);
    date.map_or(Cell::Number(days), Cell::Date)
}
