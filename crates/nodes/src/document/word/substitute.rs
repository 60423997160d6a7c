//! Puts values in place of placeholders. Word cuts text into runs wherever it likes, so one
//! placeholder may lie in several. Its value goes in the first, and gets that run's formatting.

use std::ops::Range;
use std::path::Path;

use quick_xml::escape::partial_escape;
use tenon_engine::{Context, Fault, Value, fault};

use super::media::Media;
use super::package::{MAX_MEGABYTES, too_large};
use super::values::{Filling, Values};
use super::xml::{Element, parse};
use crate::document::markdown::picture_size;
use crate::text::fill::PLACEHOLDER;

/// Where something stands in a text, and what is to stand there.
pub type Edit = (Range<usize>, String);

/// Stands before and after a picture's XML within a run's text. No value or document can hold it.
const FENCE: char = '\u{ffff}';
/// The room for a picture in points: what fits between the margins of A4 and of Letter.
const PAGE: (f32, f32) = (425.0, 620.0);

pub struct Filler<'f> {
    pub template: &'f Path,
    pub values: Values<'f>,
    pub media: Media,
    pub context: &'f Context<'f>,
    /// How many placeholders it has met.
    pub count: usize,
}

/// The part that is being filled, and the place in it.
#[derive(Clone, Copy)]
struct Place<'p> {
    xml: &'p str,
    prefix: &'p str,
    /// Of the page or the cell, in points.
    width: f32,
}

impl Filler<'_> {
    pub fn part(&mut self, xml: &str) -> Result<String, Fault> {
        let (root, prefix) = parse(xml, self.template)?;
        let filled = self.filled(&root, Place { xml, prefix: &prefix, width: PAGE.0 })?;
        Ok([&xml[..root.span.start], &filled, &xml[root.span.end..]].concat())
    }

    /// The XML of `element` with its placeholders filled.
    fn filled(&mut self, element: &Element, place: Place) -> Result<String, Fault> {
        let mut edits = Vec::new();
        self.visit(element, place, &mut edits)?;
        Ok(edited(place.xml, element.span.clone(), &edits))
    }

    fn visit(
        &mut self,
        element: &Element,
        mut place: Place,
        edits: &mut Vec<Edit>,
    ) -> Result<(), Fault> {
        if let Some((name, items)) = self.list_in(element)? {
            let mut copies = String::new();
            // A table can't be without rows, so an empty list leaves a blank one.
            for item in if items.is_empty() { vec![Value::Null] } else { items } {
                self.context.checkpoint()?;
                self.values.items.push((name.clone(), item));
                copies += &self.filled(element, place)?;
                self.values.items.pop();
                if copies.len() as u64 > MAX_MEGABYTES * 1_000_000 {
                    return Err(too_large(self.template));
                }
            }
            edits.push((element.span.clone(), copies));
            return Ok(());
        }
        if element.name == "p" {
            return stretches(element)
                .iter()
                .try_for_each(|stretch| self.fill(stretch, place, edits));
        }
        if let Some(Ok(twentieths @ 400..)) =
            element.find(&["tcPr", "tcW"]).map(|it| it.value.parse::<u16>())
        {
            const PADDING: f32 = 11.0;
            place.width = f32::from(twentieths) / 20.0 - PADDING;
        }
        let mut children = element.children.iter().filter(|child| !child.is_deleted());
        children.try_for_each(|child| self.visit(child, place, edits))
    }

    /// The list that a table row or a paragraph is to be repeated for. A row of one cell is a
    /// frame, so only the paragraph in it is repeated.
    fn list_in(&self, element: &Element) -> Result<Option<(String, Vec<Value>)>, Fault> {
        let cells = || element.children.iter().filter(|child| child.name == "tc");
        let paragraphs: Vec<_> = match &*element.name {
            "p" => vec![element],
            "tr" if cells().count() > 1 => {
                cells().flat_map(|cell| &cell.children).filter(|it| it.name == "p").collect()
            }
            _ => return Ok(None),
        };
        let texts: Vec<_> =
            paragraphs.into_iter().flat_map(stretches).map(|it| text_of(&it)).collect();
        let placeholders = texts.iter().flat_map(|text| PLACEHOLDER.find_iter(text));
        let mut lists: Vec<_> =
            placeholders.filter_map(|found| self.values.list(found.as_str())).collect();
        lists.dedup_by(|a, b| a.0 == b.0);
        if let [(first, _), (second, _), ..] = &lists[..] {
            return Err(fault!("word.two_lists", first, second));
        }
        Ok(lists.pop())
    }

    fn fill(
        &mut self,
        stretch: &[&Element],
        place: Place,
        edits: &mut Vec<Edit>,
    ) -> Result<(), Fault> {
        let (text, mut values) = (text_of(stretch), Vec::new());
        for found in PLACEHOLDER.find_iter(&text) {
            let value = match self.values.filling(found.as_str())? {
                Filling::Text(value) => value.replace(FENCE, ""),
                Filling::Picture(image, asked) => {
                    let (width, height) = picture_size(&image, (place.width, PAGE.1));
                    let size =
                        asked.map_or((width, height), |asked| (asked, asked * height / width));
                    let xml = self.media.picture(&image, size, "", place.prefix, self.context)?;
                    format!("{FENCE}{xml}{FENCE}")
                }
            };
            values.push((found.range(), value));
        }
        self.count += values.len();
        let mut start = 0;
        for piece in stretch {
            let range = start..start + piece.value.len();
            start = range.end;
            let new = edited(&text, range, &values);
            if new != piece.value {
                let parts = new.split(FENCE).zip([true, false].into_iter().cycle());
                let xml =
                    parts.map(
                        |(part, is_text)| {
                            if is_text { markup(part, place.prefix) } else { part.to_owned() }
                        },
                    );
                edits.push((piece.span.clone(), xml.collect()));
            }
        }
        Ok(())
    }
}

fn text_of(stretch: &[&Element]) -> String {
    stretch.iter().map(|piece| &*piece.value).collect()
}

fn stretches(paragraph: &Element) -> Vec<Vec<&Element>> {
    let mut stretches = Vec::new();
    gather(paragraph, &mut stretches);
    stretches
}

/// The part of `text` in `range`, with the edits that start in it.
pub fn edited(text: &str, range: Range<usize>, edits: &[Edit]) -> String {
    let first = edits.partition_point(|(place, _)| place.end <= range.start);
    let (mut out, mut copied) = (String::new(), range.start);
    for (place, value) in edits[first..].iter().take_while(|(place, _)| place.start < range.end) {
        if place.start >= range.start {
            out.extend([&text[copied..place.start], value]);
        }
        copied = place.end.min(range.end);
    }
    out + &text[copied..range.end]
}

/// Groups the `t` elements that are read as one unbroken text.
fn gather<'e>(element: &'e Element, stretches: &mut Vec<Vec<&'e Element>>) {
    let is_break = matches!(&*element.name, "p" | "tab" | "br" | "cr");
    stretches.extend(is_break.then(Vec::new));
    if let ("t", Some(stretch)) = (&*element.name, stretches.last_mut()) {
        stretch.push(element);
    }
    element.children.iter().filter(|c| !c.is_deleted()).for_each(|child| gather(child, stretches));
    stretches.extend(is_break.then(Vec::new));
}

/// Word refuses a whole file for one character that XML lacks.
pub fn legal(text: &str) -> String {
    text.chars().filter(|c| matches!(c, '\t' | '\n' | ' '..='\u{fffd}' | '\u{10000}'..)).collect()
}

/// Text as the content of a run.
pub fn markup(text: &str, w: &str) -> String {
    let (open, close) = (format!("<{w}t xml:space=\"preserve\">"), format!("</{w}t>"));
    let text = partial_escape(legal(&text.replace("\r\n", "\n").replace(['\r', '\u{b}'], "\n")))
        .replace('\n', &format!("{close}<{w}br/>{open}"))
        .replace('\t', &format!("{close}<{w}tab/>{open}"));
    format!("{open}{text}{close}")
}
