//! Reads xlsx, xlsb, xls and ods.

use std::io::Cursor;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets};
use jiff::civil::DateTime;
use jiff::{Span, SpanRelativeTo};
use tenon_engine::{
    Cell, Container, Context, Fault, RowBuilder, RowKind, SECONDS_A_DAY, SheetArea, Style, Table,
    TableOrigin, UnreadSheets, column_letters, duration_text, fault,
};
use tenon_messages::msg;

use super::grid::{Grid, SAMPLE_ROWS};
use super::header::{Header, header_rows};
use super::sheet::{self, Features, Sheet};
use super::{empty, no_header, unreadable};
use crate::table::spelling::{DURATION_FORMAT, as_shown};
use crate::table::{columns, standardize, totals};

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
        .map_err(|_| unreadable(path, msg!("table.unreadable_workbook")))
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

/// The table of `sheet`, or of the first sheet that has one, with its total rows marked.
pub fn read(
    bytes: &[u8],
    path: &Path,
    sheet: Option<&str>,
    header: Header,
    context: &Context,
) -> Result<Table, Fault> {
    Book::open(bytes, path, header, context)?.first_table(sheet).map(totals::marked)
}

/// As [`read`] before the marking, with a note of the sheets that are left.
pub fn read_and_tell(
    bytes: &[u8],
    path: &Path,
    sheet: Option<&str>,
    header_row: Option<u32>,
    context: &Context,
) -> Result<Table, Fault> {
    let mut book = Book::open(bytes, path, Header::in_row(header_row), context)?;
    let table = book.first_table(sheet)?;
    let file = path.display();
    if book.has_computed {
        context.note("table.formulas_computed", msg!("table.formulas_computed", file));
    }
    if let Some(area) = table.sheet().filter(|_| book.features.has_hidden_rows()) {
        note_hidden_rows(bytes, area, context);
    }
    if sheet.is_none() {
        note_hidden_sheets(&book.workbook, path, context);
    }
    let mut names = shown(&book.workbook);
    let count = names.len();
    let Some(SheetArea { name, .. }) = table.sheet().filter(|_| count > 1) else {
        return Ok(table);
    };
    if sheet.is_some() {
        return Ok(Table { workbook: Some(bytes.into()), ..table });
    }
    context.note("table.sheet", msg!("table.sheet", name, count, file));
    names.retain(|other| other != name);
    let unread = UnreadSheets { workbook: bytes.into(), names, header_row, is_standardized: false };
    Ok(Table { workbook: Some(unread.workbook.clone()), unread: Some(Arc::new(unread)), ..table })
}

/// A filter that is left on hides rows, which still count in `SUM`.
fn note_hidden_rows(bytes: &[u8], area: &SheetArea, context: &Context) {
    let Ok(mut book) = tenon_workbook::Workbook::open(bytes.to_vec()) else { return };
    let hidden = book.sheet_named(&area.name).and_then(|sheet| book.hidden_rows(sheet).ok());
    let is_read = |row: &&u32| area.rows.binary_search(row).is_ok();
    let (count, name) = (hidden.iter().flatten().filter(is_read).count(), &area.name);
    if count > 0 {
        context.note("table.hidden_rows", msg!("table.hidden_rows", name, count));
    }
}

fn note_hidden_sheets(workbook: &Workbook, path: &Path, context: &Context) {
    let hidden = workbook.sheets_metadata().iter().filter(|it| it.visible == SheetVisible::Hidden);
    let (names, file) = (Vec::from_iter(hidden.map(|it| &*it.name)).join(", "), path.display());
    if !names.is_empty() {
        context.note("table.hidden_sheets", msg!("table.hidden_sheets", file, names));
    }
}

/// The tables of the workbook's other sheets, as long as `table` stands for the whole workbook.
pub fn unread_sheets(table: &Table, context: &Context) -> Result<Vec<Table>, Fault> {
    let (Some(unread), Some(origin)) = (&table.unread, &table.origin) else {
        return Ok(Vec::new());
    };
    let header = Header::in_row(unread.header_row);
    let mut book = Book::open(&unread.workbook, &origin.path, header, context)?;
    let mut tables = Vec::new();
    for name in &unread.names {
        let Some(other) = book.table(name)? else { continue };
        let other = totals::marked(Table {
            source: table.source.clone(),
            notation: table.notation,
            ..other
        });
        tables.push(match unread.is_standardized {
            // Text in doubt stays as it is, rather than stop the sheet that was asked for.
            true => standardize::apply(other.clone(), context).unwrap_or(other),
            false => other,
        });
    }
    Ok(tables)
}

struct Book<'b, 'c> {
    workbook: Workbook<'b>,
    bytes: &'b [u8],
    features: Features,
    path: &'b Path,
    header: Header,
    context: &'b Context<'c>,
    has_computed: bool,
}

impl<'b, 'c> Book<'b, 'c> {
    fn open(
        bytes: &'b [u8],
        path: &'b Path,
        header: Header,
        context: &'b Context<'c>,
    ) -> Result<Self, Fault> {
        let workbook = open(bytes, path)?;
        let features = Features::of(&workbook, bytes);
        Ok(Self { workbook, bytes, features, path, header, context, has_computed: false })
    }

    fn first_table(&mut self, sheet: Option<&str>) -> Result<Table, Fault> {
        let candidates = match sheet {
            Some(sheet) => vec![find_sheet(&self.workbook.sheet_names(), sheet, self.path)?],
            None => shown(&self.workbook),
        };
        let mut cover = None;
        for name in candidates {
            let Some(table) = self.table(&name)? else { continue };
            // A few lines in one column are a cover sheet, unless no table follows them.
            if table.columns.len() > 1 || table.row_count() >= COVER_LINES {
                return Ok(table);
            }
            cover.get_or_insert(table);
        }
        cover.ok_or_else(|| match self.header {
            Header::After(rows) => no_header(self.path, rows),
            _ => empty(self.path),
        })
    }

    fn sheet(&mut self, name: &str) -> Result<Sheet, Fault> {
        let Self { bytes, features, path, context, .. } = *self;
        let sheet = Sheet::read(&mut self.workbook, bytes, features, name, path, context)?;
        if !sheet.formulas.may_lack_results() {
            return Ok(sheet);
        }
        // If that fails, the cells that lack a result are named later.
        let Ok(Some(computed)) = tenon_workbook::with_results(bytes) else { return Ok(sheet) };
        self.has_computed = true;
        Sheet::read(&mut open(&computed, path)?, &computed, features, name, path, context)
    }

    /// None if the sheet, or the row that was named as its header, is empty.
    fn table(&mut self, name: &str) -> Result<Option<Table>, Fault> {
        let mut sheet = self.sheet(name)?;
        // Rows are chosen before merged cells are filled: a title across the sheet would look like
        // a header afterwards, and an entry two rows high like two entries.
        let (mut rows, depth) = table_rows(&sheet, self.header);
        let top = rows.first().copied().unwrap_or(0);
        if let Some(&at) = sheet.formulas.without_result.iter().find(|(row, _)| *row >= top) {
            return Err(no_result(at, name, self.path));
        }
        if rows.is_empty() {
            return Ok(None);
        }
        sheet.fill_merged(self.path, self.context)?;
        let (mut grid, mut builder) = (Grid::new(self.path), RowBuilder::default());
        let left = sheet.values.start().map_or(0, |(_, column)| column);
        let total_rows = sheet.formulas.total_rows();
        let duration = Style::with_format(Some(DURATION_FORMAT.into()));
        for &row in &rows {
            self.context.checkpoint()?;
            for (column, data) in (left..).zip(row_of(&sheet, row)) {
                let style = sheet.style((row, column));
                match cell(data, style) {
                    time @ Cell::Text(_) if is_time(data) && style.format.is_none() => {
                        builder.push_styled(time, &duration)
                    }
                    cell => builder.push_styled(cell, style),
                };
            }
            let is_total = total_rows.contains(&row);
            grid.add(builder.finish(if is_total { RowKind::Total } else { RowKind::Data }))?;
        }
        let (table, columns) = grid.into_table_under(0..depth)?;
        let area = SheetArea {
            name: name.to_owned(),
            header: top..rows[..depth].last().map_or(top, |last| last + 1),
            rows: rows.split_off(depth),
            columns: columns.into_iter().map(|column| left + column).collect(),
            names: table.columns.clone(),
        };
        let origin = TableOrigin { path: self.path.to_owned(), container: Container::Sheet(area) };
        Ok(Some(Table { origin: Some(Arc::new(origin)), ..table }))
    }
}

fn no_result((row, column): (u32, u32), sheet: &str, path: &Path) -> Fault {
    let (cell, file) = (format!("{sheet}!{}{}", column_letters(column), row + 1), path.display());
    fault!("table.no_result", cell, file)
}

fn row_of(sheet: &Sheet, row: u32) -> &[Data] {
    &sheet.values[(row - sheet.values.start().map_or(0, |(top, _)| top)) as usize]
}

/// The header's rows and the filled ones under it, and how many of them the header has.
fn table_rows(sheet: &Sheet, header: Header) -> (Vec<u32>, usize) {
    let (Some((top, _)), Some((bottom, _))) = (sheet.values.start(), sheet.values.end()) else {
        return (Vec::new(), 0);
    };
    let cells = |row: u32| row_of(sheet, row).iter().map(|data| cell(data, &Style::PLAIN));
    let mut rows: Vec<u32> =
        (top..=bottom).filter(|&row| cells(row).any(|it| !it.is_blank())).collect();
    let header = match header {
        _ if rows.is_empty() => 0..0,
        Header::Missing => 0..0,
        Header::After(above) => match rows.iter().position(|&row| row as usize == above) {
            Some(place) => place..place + 1,
            None => return (Vec::new(), 0),
        },
        Header::Detected => {
            let trimmed = |&row: &u32| {
                let mut cells: Vec<_> = cells(row).collect();
                while cells.pop_if(|cell| *cell == Cell::Empty).is_some() {}
                cells
            };
            let sample: Vec<_> = rows.iter().take(SAMPLE_ROWS).map(trimmed).collect();
            with_merged_rows(header_rows(&sample), &rows, sheet)
        }
    };
    (rows.split_off(header.start), header.len())
}

/// A header is as high as a name in it that is merged downwards, beside names merged across.
fn with_merged_rows(header: Range<usize>, rows: &[u32], sheet: &Sheet) -> Range<usize> {
    const MAX_HEIGHT: u32 = 4;
    let Some(&lowest) = rows[header.clone()].last() else { return header };
    let across =
        |top: u32| sheet.merged.iter().any(|it| it.start.0 == top && it.end.1 > it.start.1);
    let names = sheet.merged.iter().filter(|area| {
        (area.start.0..=area.end.0).contains(&lowest)
            && (1..MAX_HEIGHT).contains(&(area.end.0 - area.start.0))
    });
    let Some(name) =
        names.max_by_key(|area| area.end.0 - area.start.0).filter(|it| across(it.start.0))
    else {
        return header;
    };
    let first = rows.partition_point(|&row| row < name.start.0);
    first.min(header.start)..rows.partition_point(|&row| row <= name.end.0)
}

fn find_sheet(names: &[String], sheet: &str, path: &Path) -> Result<String, Fault> {
    let numbered = || sheet.trim().parse::<usize>().ok()?.checked_sub(1);
    let found =
        columns::position(names, sheet).or_else(numbered).and_then(|place| names.get(place));
    found.cloned().ok_or_else(|| {
        let message = msg!("table.no_sheet", path = path.display(), sheet);
        Fault::new("table.unknown_sheet", message, columns::offer(names, sheet))
    })
}

fn is_time(data: &Data) -> bool {
    matches!(data, Data::DateTime(_) | Data::DurationIso(_))
}

fn cell(data: &Data, style: &Style) -> Cell {
    match data {
        Data::Empty => Cell::Empty,
        Data::String(text) => text.as_str().into(),
        Data::Int(number) => Cell::Number(*number as f64),
        Data::Float(number) => Cell::Number(as_shown(*number)),
        Data::Bool(value) => Cell::Boolean(*value),
        Data::DateTime(serial) => moment(serial, style),
        Data::DateTimeIso(text) => text.parse().map_or_else(|_| text.as_str().into(), Cell::Date),
        Data::DurationIso(text) => {
            let length = |span: Span| span.to_duration(SpanRelativeTo::days_are_24_hours());
            let seconds = text.parse().and_then(length).map(|length| length.as_secs_f64());
            seconds.map_or_else(|_| text.clone(), duration_text).as_str().into()
        }
        Data::Error(error) => error.to_string().as_str().into(),
    }
}

/// A date; or, as text, a time of day or a duration.
fn moment(serial: &ExcelDateTime, style: &Style) -> Cell {
    let days = serial.as_f64();
    // `h:mm` shows 30 hours as 6:00, but they are no day in January 1900.
    let is_clock = |format: &str| !format.contains(['y', 'd', 'Y', 'D']);
    let is_hours =
        days < 366.0 && style.format.as_deref().is_some_and(|it| it.contains(':') && is_clock(it));
    if serial.is_duration() || days < 1.0 || is_hours {
        let seconds = days * SECONDS_A_DAY;
        let has_fraction = style.format.as_ref().is_some_and(|format| format.contains("s.0"));
        return duration_text(if has_fraction { seconds } else { seconds.round() }).as_str().into();
    }
    let (year, month, day, hour, minute, second, millisecond) = serial.to_ymd_hms_milli();
    let [month, day, hour, minute, second] =
        [month, day, hour, minute, second].map(u8::cast_signed);
    let nanosecond = i32::from(millisecond) * 1_000_000;
    let date = DateTime::new(year.cast_signed(), month, day, hour, minute, second, nanosecond);
    date.map_or(Cell::Number(days), Cell::Date)
}
