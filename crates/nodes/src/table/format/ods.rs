//! What calamine doesn't report of an OpenDocument sheet: merged cells, and how numbers are shown.

use std::error::Error;
use std::io::{BufReader, Cursor};

use calamine::Dimensions;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::table::spelling::format_like;

#[derive(Default)]
pub struct Looks {
    pub merged: Vec<Dimensions>,
    /// A format's code, and the equal cells that have it.
    pub formats: Vec<(Dimensions, String)>,
}

/// A number whose text is being read.
struct Shown {
    cells: Dimensions,
    value: f64,
    text: String,
}

pub fn looks(bytes: &[u8], sheet: &str) -> Result<Looks, Box<dyn Error>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut reader =
        quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml")?));
    let (mut looks, mut buffer, mut is_inside) = (Looks::default(), Vec::new(), false);
    let (mut row, mut next_row, mut column) = (0u32, 0u32, 0u32);
    let mut number: Option<Shown> = None;
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Text(text) if let Some(number) = &mut number => {
                number.text.push_str(&text.xml10_content());
                continue;
            }
            Event::End(tag) if tag.name().0 == "text:p" => {
                let format = |it: Shown| Some((it.cells, format_like(&it.text, it.value)?));
                looks.formats.extend(number.take().and_then(format));
                continue;
            }
            Event::Eof => return Ok(looks),
            _ => continue,
        };
        match tag.name().0 {
            "table:table" if is_inside => return Ok(looks),
            "table:table" => {
                is_inside = attribute(&tag, "table:name").is_some_and(|name| name == sheet)
            }
            "table:table-row" if is_inside => {
                (row, column) = (next_row, 0);
                next_row = row.saturating_add(count(&tag, "table:number-rows-repeated"));
            }
            "table:table-cell" | "table:covered-table-cell" if is_inside => {
                let last = |first: u32, span| first.saturating_add(count(&tag, span) - 1);
                let start = (row, column);
                let end = (
                    last(row, "table:number-rows-spanned"),
                    last(column, "table:number-columns-spanned"),
                );
                if end != start {
                    looks.merged.push(Dimensions { start, end });
                }
                let end =
                    (next_row.saturating_sub(1), last(column, "table:number-columns-repeated"));
                let value = attribute(&tag, "office:value").and_then(|value| value.parse().ok());
                let cells = Dimensions { start, end };
                number = value.map(|value| Shown { cells, value, text: String::new() });
                column = end.1.saturating_add(1);
            }
            // A comment has text too.
            "office:annotation" => number = None,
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
