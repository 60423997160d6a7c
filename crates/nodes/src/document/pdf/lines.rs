//! Breaks styled text into lines, by the Unicode rules for English and Chinese.

use std::ops::Range;

use tenon_engine::Fault;
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::fonts::{Fonts, Typeface};
use crate::document::markdown::{Span, plain};

/// Lengths are at size 1.
#[derive(Default)]
pub struct Line<'s> {
    pub pieces: Vec<Piece<'s>>,
    pub width: f32,
}

/// The part of a span that stands on one line.
pub struct Piece<'s> {
    pub span: &'s Span,
    pub typeface: Typeface,
    pub text: String,
    pub width: f32,
}

struct Letter<'s> {
    character: char,
    span: &'s Span,
    typeface: Typeface,
    width: f32,
}

/// At least one line. A word that is wider than `room` is cut.
pub fn wrap<'s>(
    spans: &'s [Span],
    is_bold: bool,
    room: f32,
    fonts: &mut Fonts,
) -> Result<Vec<Line<'s>>, Fault> {
    let mut letters = Vec::new();
    for span in spans {
        let typeface = Typeface { is_bold: is_bold || span.is_bold, is_code: span.is_code };
        for character in span.text.chars() {
            let width = fonts.width(character.encode_utf8(&mut [0; 4]), typeface)?;
            letters.push(Letter { character, span, typeface, width });
        }
    }
    let text = plain(spans);
    let width = |range: Range<usize>| letters[range].iter().map(|letter| letter.width).sum::<f32>();
    let mut lines = Vec::new();
    // `start` is the line's first letter, and `next` the first that has no place yet.
    let (mut start, mut next, mut used, mut offset) = (0, 0, 0.0, 0);
    for (end, opportunity) in linebreaks(&text) {
        let word = &text[offset..end];
        offset = end;
        let (seen, after) = (next + word.trim_end().chars().count(), next + word.chars().count());
        if next > start && used + width(next..seen) > room {
            lines.push(line(&letters[start..next]));
            (start, used) = (next, 0.0);
        }
        for (place, letter) in (next..).zip(&letters[next..after]) {
            if place > start && place < seen && used + letter.width > room {
                lines.push(line(&letters[start..place]));
                (start, used) = (place, 0.0);
            }
            used += letter.width;
        }
        next = after;
        if opportunity == BreakOpportunity::Mandatory {
            lines.push(line(&letters[start..next]));
            (start, used) = (next, 0.0);
        }
    }
    if lines.is_empty() {
        lines.push(Line::default());
    }
    Ok(lines)
}

fn line<'s>(letters: &[Letter<'s>]) -> Line<'s> {
    let end = letters
        .iter()
        .rposition(|letter| !letter.character.is_whitespace())
        .map_or(0, |last| last + 1);
    let piece = |run: &[Letter<'s>]| Piece {
        span: run[0].span,
        typeface: run[0].typeface,
        text: run.iter().map(|letter| letter.character).collect(),
        width: run.iter().map(|letter| letter.width).sum(),
    };
    let pieces: Vec<_> =
        letters[..end].chunk_by(|a, b| std::ptr::eq(a.span, b.span)).map(piece).collect();
    Line { width: pieces.iter().map(|piece| piece.width).sum(), pieces }
}
