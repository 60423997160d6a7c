//! A page as Poppler sees it: lines of words, and a picture in which to look for ruled lines.
//! Lengths are in points, from the top left.

use std::ops::Range;

use image::GrayImage;
use scraper::{ElementRef, Html};
use tenon_engine::{Context, Fault, Utility};
use tenon_workflow::Language;

use crate::document::pdf::assemble::Source;
use crate::document::pdf::render;
use crate::table::spelling::Number;

const DPI: f32 = 144.0;
/// A gap of this many line heights is more than a space.
const WIDE: f32 = 0.9;
/// Shades that differ by more than this are a rule or a fill beside the paper.
const CONTRAST: u8 = 8;
/// Pixels from a rule to the paper beside it.
const BESIDE: u32 = 4;

#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub left: f32,
    pub right: f32,
    middle: f32,
    height: f32,
}

/// Words that stand together on a line: a cell, or one line of it.
#[derive(Clone)]
pub struct Phrase(pub Vec<Word>);

#[derive(Clone)]
pub struct Line {
    pub phrases: Vec<Phrase>,
    pub middle: f32,
    pub height: f32,
    /// Where vertical rules pass it.
    pub rules: Vec<f32>,
    /// Whether one of them is between its words.
    pub is_ruled: bool,
}

pub struct Page {
    pub lines: Vec<Line>,
    picture: GrayImage,
    /// Pixels for each point.
    scale: f32,
}

impl Phrase {
    pub fn span(&self) -> Range<f32> {
        self.0[0].left..self.0[self.0.len() - 1].right
    }

    pub fn text(&self) -> String {
        let mut text = self.0[0].text.clone();
        for (before, word) in self.0.iter().zip(&self.0[1..]) {
            // Word sets digits a little apart from Chinese.
            let is_mixed =
                before.text.ends_with(Language::is_han) != word.text.starts_with(Language::is_han);
            if !is_mixed && word.left - before.right > 0.1 * word.height {
                text.push(' ');
            }
            text += &word.text;
        }
        text
    }

    pub fn is_number(&self) -> bool {
        Number::typed(&self.text()).is_some()
    }
}

impl Line {
    pub fn has_number(&self) -> bool {
        self.phrases.iter().any(Phrase::is_number)
    }
}

impl Page {
    pub fn read(source: &Source, place: usize, context: &Context) -> Result<Self, Fault> {
        let pdf = render::single_page(source, place)?;
        let listing =
            context.utility(Utility::PopplerText, &["-bbox", "-cropbox", "-", "-"], &pdf.bytes)?;
        let listing = Html::parse_document(&String::from_utf8_lossy(&listing));
        let mut words =
            Vec::from_iter(listing.root_element().descendent_elements().filter_map(word));
        let picture = render::gray(source, place, DPI, context)?;
        let scale = picture.width() as f32 / render::size(source, place, DPI).0 as f32 * DPI / 72.0;
        let mut page = Self { lines: Vec::new(), picture, scale };
        words.sort_by(|a, b| a.middle.total_cmp(&b.middle));
        // A watermark across the table is none of its text.
        let mut heights = Vec::from_iter(words.iter().map(|word| word.height));
        heights.sort_by(f32::total_cmp);
        words.retain(|word| word.height < 3.0 * heights[heights.len() / 2]);
        let mut rest = &words[..];
        while let Some(first) = rest.first() {
            let count =
                rest.iter().take_while(|it| it.middle - first.middle <= 0.3 * first.height).count();
            let line = page.line(rest[..count].to_vec());
            page.lines.push(line);
            rest = &rest[count..];
        }
        Ok(page)
    }

    fn line(&self, mut words: Vec<Word>) -> Line {
        let middle = words[words.len() / 2].middle;
        let height = words.iter().map(|word| word.height).fold(f32::MAX, f32::min);
        words.sort_by(|a, b| a.left.total_cmp(&b.left));
        let rule = |gap: Range<f32>| {
            self.vertical_rules(gap, middle - 0.45 * height..middle + 0.45 * height)
        };
        let inner = Vec::from_iter(words.windows(2).map(|pair| rule(pair[0].right..pair[1].left)));
        let is_ruled = inner.iter().any(|rules| !rules.is_empty());
        let mut rules = inner.concat();
        rules.extend(rule(0.0..words[0].left));
        rules.extend(rule(words[words.len() - 1].right..f32::MAX));
        let mut phrases = Vec::<Phrase>::new();
        for (place, word) in words.into_iter().enumerate() {
            let is_apart = |last: &Phrase| match is_ruled {
                true => !inner[place - 1].is_empty(),
                false => word.left - last.span().end >= WIDE * height,
            };
            match phrases.last_mut() {
                Some(last) if !is_apart(last) => last.0.push(word),
                _ => phrases.push(Phrase(vec![word])),
            }
        }
        Line { phrases, middle, height, rules, is_ruled }
    }

    /// The thin lines within `across` that run all the way `down`.
    fn vertical_rules(&self, across: Range<f32>, down: Range<f32>) -> Vec<f32> {
        let down = self.pixels(down, self.picture.height());
        let is_rule = |&x: &u32| {
            let sides = [x.saturating_sub(BESIDE), x + BESIDE];
            mostly(down.clone(), |y| sides.iter().all(|&side| self.differ((x, y), (side, y))))
        };
        self.pixels(across, self.picture.width())
            .filter(is_rule)
            .map(|x| x as f32 / self.scale)
            .collect()
    }

    /// Whether the rule at `x` goes on all the way `down`. Other rules may cross it.
    pub fn has_stroke(&self, x: f32, down: Range<f32>) -> bool {
        let x = (x * self.scale).round() as u32;
        let down = self.pixels(down, self.picture.height());
        let is_drawn = |&y: &u32| {
            self.differ((x, y), (x + BESIDE, y))
                || self.differ((x, y), (x.saturating_sub(BESIDE), y))
        };
        down.filter(|y| !is_drawn(y)).nth(2 * BESIDE as usize).is_none()
    }

    /// Whether a rule or the edge of a fill lies between two lines, along half of `across` or more.
    pub fn is_divided(&self, upper: &Line, lower: &Line, across: &Range<f32>) -> bool {
        let across = self.pixels(across.clone(), self.picture.width());
        let half = across.start.midpoint(across.end);
        self.pixels(upper.middle..lower.middle, self.picture.height()).any(|y| {
            let is_edge = |x| self.differ((x, y), (x, y + BESIDE));
            mostly(across.start..half, is_edge) || mostly(half..across.end, is_edge)
        })
    }

    fn pixels(&self, points: Range<f32>, limit: u32) -> Range<u32> {
        let pixel = |point: f32| ((point * self.scale).round() as u32).min(limit);
        pixel(points.start)..pixel(points.end)
    }

    fn differ(&self, one: (u32, u32), other: (u32, u32)) -> bool {
        let shade = |(x, y)| self.picture.get_pixel_checked(x, y).map_or(u8::MAX, |it| it[0]);
        shade(one).abs_diff(shade(other)) > CONTRAST
    }
}

/// Whether `holds` for nine in ten.
fn mostly(pixels: Range<u32>, holds: impl Fn(u32) -> bool) -> bool {
    let allowed = pixels.len() / 10;
    !pixels.is_empty() && pixels.filter(|&pixel| !holds(pixel)).nth(allowed).is_none()
}

fn word(element: ElementRef) -> Option<Word> {
    let edge = |name| element.attr(name)?.parse::<f32>().ok().filter(|it| it.is_finite());
    let (top, bottom) = (edge("ymin")?, edge("ymax")?);
    let (left, right) = (edge("xmin")?, edge("xmax")?);
    let text = element.text().collect::<String>().trim().to_owned();
    let word = Word { text, left, right, middle: top.midpoint(bottom), height: bottom - top };
    (!word.text.is_empty() && word.height > 0.0).then_some(word)
}
