//! Finds the pages that are pictures of text, and reads them.

use std::collections::HashSet;

use lopdf::{Document, Object, ObjectId};
use tenon_engine::{Context, Fault};
use tenon_messages::msg;

use super::assemble::Source;
use super::{MAX_UNPACKED_BYTES, dictionary_at, inherited, render};
use crate::image::ocr::{self, Language, Reading};

/// Whether the page at `place`, whose own text is `text`, may show words that aren't in it.
pub fn may_be_scan(source: &Source, place: usize, text: &str) -> bool {
    /// A scan often carries a few real words, such as a stamp or a page number.
    const FEW_CHARACTERS: usize = 100;
    /// Smaller pictures are logos and icons.
    const PAGE_PIXELS: i64 = 400_000;
    /// A page that draws less than this holds no words as shapes.
    const DRAWING_BYTES: usize = 1000;
    let (document, page) = (&source.document, source.pages[place]);
    if text.is_empty() {
        let content =
            document.get_page_content_with_limit(page, MAX_UNPACKED_BYTES).unwrap_or_default();
        let draws_object = content.windows(2).any(|pair| matches!(pair, b"Do" | b"BI"));
        return draws_object || content.len() > DRAWING_BYTES;
    }
    text.chars().count() < FEW_CHARACTERS && picture_pixels(document, page) >= PAGE_PIXELS
}

/// Of all pictures in the page's resources, and in those of its drawings.
fn picture_pixels(document: &Document, page: ObjectId) -> i64 {
    let mut pending =
        Vec::from_iter(inherited(document, page, "Resources").and_then(|it| it.as_dict().ok()));
    let (mut pixels, mut seen) = (0i64, HashSet::new());
    while let Some(resources) = pending.pop() {
        let listed = dictionary_at(document, resources, "XObject").into_iter().flatten();
        for id in listed.filter_map(|(_, it)| it.as_reference().ok()).filter(|&id| seen.insert(id))
        {
            let Ok(Object::Stream(stream)) = document.get_object(id) else { continue };
            let side = |key: &[u8]| {
                stream.dict.get_deref(key, document).and_then(Object::as_i64).unwrap_or(0)
            };
            pixels = pixels.saturating_add(side(b"Width").saturating_mul(side(b"Height")));
            pending.extend(dictionary_at(document, &stream.dict, "Resources"));
        }
    }
    pixels
}

pub fn read(
    source: &Source,
    place: usize,
    language: Language,
    context: &Context,
) -> Result<Reading, Fault> {
    const DPI: f32 = 300.0;
    ocr::read(&render::gray(source, place, DPI, context)?, language, context)
}

/// Tells which pages, counted from 0, were recognized, and on which nothing was legible.
pub fn note(recognized: &[usize], illegible: &[usize], context: &Context) {
    if !recognized.is_empty() {
        let pages = listed(recognized);
        context.note("pdf.recognized", msg!("pdf.recognized", pages));
    }
    if !illegible.is_empty() {
        let pages = listed(illegible);
        context.note("pdf.illegible", msg!("pdf.illegible", pages));
    }
}

/// `1-3, 7` for the places 0, 1, 2 and 6.
pub fn listed(places: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{}-{}", first + 1, last + 1),
        _ => (run[0] + 1).to_string(),
    };
    places.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(", ")
}
