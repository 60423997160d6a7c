//! Merged cells. A workbook holds the value in the first cell of the area only.

use std::error::Error;
use std::io::{BufReader, Cursor};

use calamine::{Data, Dimensions, Range, Sheets};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::workbook::Workbook;

type Outcome<T> = Result<T, Box<dyn Error>>;

pub fn areas(workbook: &mut Workbook, bytes: &[u8], sheet: &str) -> Outcome<Vec<Dimensions>> {
    Ok(match workbook {
        Sheets::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(sheet)?,
        Sheets::Xlsb(workbook) => workbook.merge_cells_by_sheet_name(sheet)?,
        Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(sheet)?,
        Sheets::Ods(_) => ods_areas(bytes, sheet)?,
    })
}

/// How much text [`fill`] would make.
pub fn text_bytes(range: &Range<Data>, Dimensions { start, end }: Dimensions) -> u64 {
    let (Some(Data::String(text)), Some(last)) = (range.get_value(start), range.end()) else {
        return 0;
    };
    let span = |first: u32, end: u32| u64::from(end.saturating_sub(first)) + 1;
    let cells = span(start.0, end.0.min(last.0)).saturating_mul(span(start.1, end.1.min(last.1)));
    cells.saturating_mul(text.len() as u64)
}

pub fn fill(range: &mut Range<Data>, Dimensions { start, end }: Dimensions) {
    let (Some(value), Some(last)) = (range.get_value(start).cloned(), range.end()) else { return };
    for row in start.0..=end.0.min(last.0) {
        for column in start.1..=end.1.min(last.1) {
            range.set_value((row, column), value.clone());
        }
    }
}

/// calamine doesn't report the spans of an OpenDocument sheet.
fn ods_areas(bytes: &[u8], sheet: &str) -> Outcome<Vec<Dimensions>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut reader =
        quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml")?));
    let (mut areas, mut buffer, mut is_inside) = (Vec::new(), Vec::new(), false);
    let (mut row, mut next_row, mut column) = (0u32, 0u32, 0u32);
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(areas),
            _ => continue,
        };
        match tag.name().0 {
            "table:table" if is_inside => return Ok(areas),
            "table:table" => {
                is_inside = attribute(&tag, "table:name").is_some_and(|name| name == sheet)
            }
            "table:table-row" if is_inside => {
                (row, column) = (next_row, 0);
                next_row = row.saturating_add(count(&tag, "table:number-rows-repeated"));
            }
            "table:table-cell" | "table:covered-table-cell" if is_inside => {
                let last = |first: u32, span| first.saturating_add(count(&tag, span) - 1);
                let end = (
                    last(row, "table:number-rows-spanned"),
                    last(column, "table:number-columns-spanned"),
                );
                if end != (row, column) {
                    areas.push(Dimensions { start: (row, column), end });
                }
                column = column.saturating_add(count(&tag, "table:number-columns-repeated"));
            }
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn count(tag: &BytesStart, name: &str) -> u32 {
    attribute(tag, name).and_then(|text| text.parse().ok()).unwrap_or(1).max(1)
}
