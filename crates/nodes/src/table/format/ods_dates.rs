//! The date styles of an OpenDocument file, as Excel's format codes.

use std::collections::HashMap;
use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};

use super::ods::attribute;

#[derive(Default)]
pub struct DateFormats {
    codes: HashMap<String, String>,
    /// For each style of cells, the name of its style of numbers.
    number_styles: HashMap<String, String>,
}

impl DateFormats {
    pub fn of(&self, cell_style: &str) -> Option<&str> {
        self.codes.get(self.number_styles.get(cell_style)?).map(String::as_str)
    }

    /// Adds the styles of one part of the file, which come before its body.
    pub fn read(&mut self, part: impl BufRead) -> quick_xml::Result<()> {
        let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(part), Vec::new());
        let (mut open, mut is_literal) = (None::<(String, String)>, false);
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer)? {
                Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                    "office:body" => return Ok(()),
                    "style:style" => {
                        let name = attribute(&tag, "style:name");
                        let numbers = attribute(&tag, "style:data-style-name");
                        self.number_styles.extend(name.zip(numbers));
                    }
                    // Like Excel's short date, such a style follows the computer that shows it.
                    "number:date-style" if !is(&tag, "number:automatic-order", "true") => {
                        open = attribute(&tag, "style:name").map(|name| (name, String::new()));
                    }
                    "number:text" => is_literal = true,
                    _ => {
                        is_literal = false;
                        open = open.zip(code_of(&tag)).map(|((name, it), code)| (name, it + code));
                    }
                },
                Event::Text(text) if is_literal => {
                    if let Some((_, code)) = &mut open {
                        code.extend(text.xml10_content().chars().flat_map(|it| ['\\', it]));
                    }
                }
                Event::End(tag) if tag.name().0 == "number:date-style" => {
                    self.codes.extend(open.take());
                }
                Event::End(_) => is_literal = false,
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }
}

/// None for a part that Excel has no code for, such as a quarter.
fn code_of(part: &BytesStart) -> Option<&'static str> {
    let [short, long] = match part.name().0 {
        "number:year" => ["yy", "yyyy"],
        "number:month" if is(part, "number:textual", "true") => ["mmm", "mmmm"],
        "number:month" | "number:minutes" => ["m", "mm"],
        "number:day" => ["d", "dd"],
        "number:day-of-week" => ["ddd", "dddd"],
        "number:hours" => ["h", "hh"],
        "number:seconds" => ["s", "ss"],
        "number:am-pm" => ["AM/PM"; 2],
        "style:text-properties" | "style:map" => [""; 2],
        _ => return None,
    };
    Some(if is(part, "number:style", "long") { long } else { short })
}

fn is(tag: &BytesStart, name: &str, value: &str) -> bool {
    attribute(tag, name).is_some_and(|found| found == value)
}
