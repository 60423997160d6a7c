//! What calamine doesn't report of an OpenDocument sheet: merged cells, links, errors, and how
//! numbers and dates are shown.

use std::error::Error;
use std::io::{BufReader, Cursor};

use calamine::Dimensions;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::ods_dates::DateFormats;
use crate::table::spelling::{format_like, is_error};

#[derive(Default)]
pub struct Looks {
    pub merged: Vec<Dimensions>,
    /// A format's code, and the equal cells that have it.
    pub formats: Vec<(Dimensions, String)>,
    pub links: Vec<((u32, u32), String)>,
    /// The cells that show an error such as `#DIV/0!`. Their stored value is empty, or 0.
    pub errors: Vec<(Dimensions, String)>,
}

/// A cell whose text is being read.
struct Shown {
    cells: Dimensions,
    value: Option<f64>,
    is_formula: bool,
    text: String,
}

impl Looks {
    fn add(&mut self, Shown { cells, value, is_formula, text }: Shown) {
        if is_formula && (is_error(&text.as_str().into()) || text.starts_with("Err:")) {
            self.errors.push((cells, text));
        } else if let Some(code) = value.and_then(|value| format_like(&text, value)) {
            self.formats.push((cells, code));
        }
    }
}

pub fn looks(bytes: &[u8], sheet: &str) -> Result<Looks, Box<dyn Error>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut dates = DateFormats::default();
    for name in ["styles.xml", "content.xml"] {
        if let Ok(part) = archive.by_name(name) {
            dates.read(BufReader::new(part))?;
        }
    }
    // For each run of columns, the place after its last, and the style of its cells.
    let mut column_styles: Vec<(u32, Option<String>)> = Vec::new();
    let mut reader =
        quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml")?));
    let (mut looks, mut buffer, mut is_inside) = (Looks::default(), Vec::new(), false);
    let (mut row, mut next_row, mut column) = (0u32, 0u32, 0u32);
    let mut cell: Option<Shown> = None;
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Text(text) if let Some(cell) = &mut cell => {
                cell.text.push_str(&text.xml10_content());
                continue;
            }
            Event::End(tag) if tag.name().0 == "text:p" => {
                cell.take().into_iter().for_each(|cell| looks.add(cell));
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
            "table:table-column" if is_inside => {
                let start = column_styles.last().map_or(0, |(end, _)| *end);
                let end = start.saturating_add(count(&tag, "table:number-columns-repeated"));
                column_styles.push((end, attribute(&tag, "table:default-cell-style-name")));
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
                if attribute(&tag, "office:date-value").is_some() {
                    let run = column_styles.partition_point(|(end, _)| *end <= column);
                    let usual = || column_styles.get(run)?.1.clone();
                    let style = attribute(&tag, "table:style-name").or_else(usual);
                    let code = style.and_then(|style| dates.of(&style));
                    looks.formats.extend(code.map(|code| (cells, code.to_owned())));
                }
                let is_formula = attribute(&tag, "table:formula").is_some();
                cell = Some(Shown { cells, value, is_formula, text: String::new() });
                column = end.1.saturating_add(1);
            }
            "text:a" if let Some(cell) = &cell => {
                let Some(link) = attribute(&tag, "xlink:href") else { continue };
                // A relative path starts inside the file, as if that were a folder.
                let link = link.strip_prefix("../").unwrap_or(&link).to_owned();
                looks.links.push((cell.cells.start, link));
            }
            // A comment has text too.
            "office:annotation" => cell = None,
            _ => {}
        }
    }
}

pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn count(tag: &BytesStart, name: &str) -> u32 {
    attribute(tag, name).and_then(|text| text.parse().ok()).unwrap_or(1).max(1)
}
