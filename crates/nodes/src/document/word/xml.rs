//! A part's XML as a tree that knows where its texts stand in the source.

use std::error::Error;
use std::ops::Range;
use std::path::Path;

use compact_str::CompactString;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use tenon_engine::Fault;
use tenon_messages::{Label, msg};

use super::package::unreadable;

/// Far above what Word writes, and low enough for the tree to be walked by recursion.
const MAX_DEPTH: usize = 200;

#[derive(Default)]
pub struct Element {
    /// Word's own elements go by their bare name, such as `p`. Others keep their prefix.
    pub name: CompactString,
    /// The text of a `t`, the width of a `tcW`, and the `val` attribute of any other.
    pub value: CompactString,
    /// From its opening tag to the end of its closing tag.
    pub span: Range<usize>,
    pub children: Vec<Element>,
}

impl Element {
    /// The element that a path of names leads to.
    pub fn find(&self, names: &[&str]) -> Option<&Self> {
        names.iter().try_fold(self, |parent, name| parent.children.iter().find(|c| c.name == name))
    }

    /// Whether it holds what was deleted or moved away while changes were tracked.
    pub fn is_deleted(&self) -> bool {
        matches!(&*self.name, "del" | "moveFrom")
    }
}

/// The root element, and the prefix of Word's elements with its colon.
pub fn parse(xml: &str, path: &Path) -> Result<(Element, String), Fault> {
    tree(xml).map_err(|error| unreadable(path, Label::of_error(&*error)))
}

fn tree(xml: &str) -> Result<(Element, String), Box<dyn Error>> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let mut prefix = String::new();
    loop {
        let start = reader.buffer_position() as usize;
        let mut closed = match reader.read_event()? {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(msg!("word.too_deep").into());
            }
            Event::Start(tag) => {
                let name = tag.name().into_inner();
                if open.is_empty() {
                    prefix = name[..name.find(':').map_or(0, |colon| colon + 1)].to_owned();
                }
                let name = name.strip_prefix(&prefix).unwrap_or(name);
                let mut element =
                    Element { name: name.into(), span: start..start, ..Element::default() };
                if !matches!(name, "t" | "m:t") {
                    let mut attributes = tag.attributes().flatten();
                    let wanted = if name == "tcW" { "w" } else { "val" };
                    let value = attributes.find(|a| a.key.local_name().into_inner() == wanted);
                    element.value = value.map(|value| value.value.into()).unwrap_or_default();
                    open.push(element);
                    continue;
                }
                element.value = unescape(&reader.read_text(tag.name())?)?.into();
                element
            }
            Event::End(_) => open.pop().ok_or_else(|| msg!("xml.stray_end_tag"))?,
            Event::Eof => return Err(msg!("word.truncated").into()),
            _ => continue,
        };
        closed.span.end = reader.buffer_position() as usize;
        match open.last_mut() {
            Some(parent) => parent.children.push(closed),
            None => return Ok((closed, prefix)),
        }
    }
}
