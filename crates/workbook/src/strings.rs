//! Text as a workbook stores it, and the list of texts that its cells share.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::{partial_escape, unescape};
use quick_xml::events::Event;

use crate::error::Result;
use crate::xml::Element;

#[derive(Clone, Default)]
pub struct SharedStrings {
    xml: String,
    /// What is between the tags of each item. It is decoded only when asked for.
    items: Vec<Range<usize>>,
}

impl SharedStrings {
    pub fn parse(xml: String) -> Result<Self> {
        let (mut reader, mut items) = (Reader::from_str(&xml), Vec::new());
        loop {
            match reader.read_event()? {
                Event::Start(tag) if tag.local_name().into_inner() == "si" => {
                    let span = reader.read_to_end(tag.name())?;
                    items.push(span.start as usize..span.end as usize);
                }
                Event::Empty(tag) if tag.local_name().into_inner() == "si" => items.push(0..0),
                Event::Eof => break,
                _ => {}
            }
        }
        Ok(Self { xml, items })
    }

    pub fn count(&self) -> usize {
        self.items.len()
    }

    pub fn get(&self, index: u32) -> Cow<'_, str> {
        let item = self.items.get(index as usize);
        item.map_or_else(Cow::default, |span| plain_text(&self.xml[span.clone()]))
    }

    /// An item with its styling.
    pub fn xml(&self, index: u32) -> Option<&str> {
        Some(&self.xml[self.items.get(index as usize)?.clone()])
    }

    /// The part's XML with the unused items emptied, so that the others keep their numbers.
    /// `None` if there is nothing to empty.
    pub fn without_unused(&self, is_used: &[bool], prefix: &str) -> Option<String> {
        let empty = format!("<{prefix}t/>");
        let (mut xml, mut copied) = (String::new(), 0);
        for (span, _) in self.items.iter().zip(is_used).filter(|(_, is_used)| !**is_used) {
            if !span.is_empty() && self.xml[span.clone()] != empty {
                xml.extend([&self.xml[copied..span.start], &empty]);
                copied = span.end;
            }
        }
        (copied > 0).then(|| xml + &self.xml[copied..])
    }

    /// The prefix of its elements.
    pub fn prefix(&self) -> &str {
        let head = &self.xml[..self.xml.find("sst").unwrap_or(0)];
        head.rsplit('<').next().unwrap_or_default()
    }
}

/// The text of a string item, without its styling and its phonetic guide.
pub fn plain_text(xml: &str) -> Cow<'_, str> {
    let simple = xml.strip_prefix("<t>").and_then(|rest| rest.strip_suffix("</t>"));
    if let Some(text) = simple.filter(|text| !text.contains('<')) {
        return decode(text);
    }
    let item = Element::parse(&format!("<si>{xml}</si>")).unwrap_or_default();
    let runs = item.children().filter(|child| child.name() == "r");
    let texts = std::iter::once(&item).chain(runs).filter_map(|holder| holder.child("t"));
    unescape_codes(texts.map(Element::text).collect::<String>().into())
}

/// A string item that holds `text`.
pub fn item(text: &str, prefix: &str) -> String {
    let is_padded = text.trim() != text || text.contains('\n');
    let space = if is_padded { r#" xml:space="preserve""# } else { "" };
    format!("<{prefix}t{space}>{}</{prefix}t>", encode(text))
}

pub fn decode(escaped: &str) -> Cow<'_, str> {
    unescape_codes(unescape(escaped).unwrap_or(Cow::Borrowed(escaped)))
}

/// A character that XML can't hold is written as a code such as `_x000D_`.
pub fn encode(text: &str) -> Cow<'_, str> {
    let is_illegal =
        |c: char| matches!(c, '\0'..='\x08' | '\x0B'..='\x1F' | '\u{FFFE}' | '\u{FFFF}');
    if !text.contains(is_illegal) && !text.contains("_x") {
        return partial_escape(text);
    }
    let mut coded = String::new();
    for (place, character) in text.char_indices() {
        if is_illegal(character) || code_at(&text[place..]).is_some() {
            write!(coded, "_x{:04X}_", u32::from(character)).ok();
        } else {
            coded.push(character);
        }
    }
    partial_escape(coded)
}

const CODE_LENGTH: usize = "_x0000_".len();

fn code_at(text: &str) -> Option<char> {
    let digits = text.get(..CODE_LENGTH)?.strip_prefix("_x")?.strip_suffix('_')?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

pub fn unescape_codes(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text;
    }
    let (mut plain, mut rest) = (String::new(), &*text);
    while let Some(first) = rest.chars().next() {
        let code = code_at(rest);
        plain.push(code.unwrap_or(first));
        rest = &rest[if code.is_some() { CODE_LENGTH } else { first.len_utf8() }..];
    }
    plain.into()
}
