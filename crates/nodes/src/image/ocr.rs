//! Reads the text in a picture, with Tesseract on this computer.

use image::{GrayImage, imageops};
use tenon_engine::{Context, Fault, Image, Utility, choices};
use tenon_workflow::Language as Script;

use super::{canvas, resample};
use crate::help::Help;

pub const LANGUAGE_HELP: Help =
    ("Chinese also reads the English in a text.", "选“中文”时，夹在其中的英文也能识别。");

choices! {
    pub enum Language {
        Auto = ("auto", "English or Chinese", "自动判断中英文"),
        English = ("english", "English", "英文"),
        Chinese = ("chinese", "Chinese", "中文"),
    }
}

/// Under this mean confidence, in percent, the page may lie on its side.
const SURE: f64 = 75.0;
/// Under this, what was read is noise, as from a photo without words.
const LEGIBLE: f64 = 50.0;
/// Under this, a number may well have a wrong digit.
const SURE_NUMBER: f64 = 70.0;

#[derive(Default)]
pub struct Reading {
    pub lines: Vec<Line>,
    /// The words with digits that may have been misread.
    pub doubtful: Vec<String>,
    /// How far the picture was turned clockwise to be read, in degrees.
    pub turn: i64,
    /// The mean over the characters, in percent.
    confidence: f64,
}

/// Places are fractions of the turned picture's width and height, from its top left.
pub struct Line {
    pub top: f32,
    pub bottom: f32,
    pub words: Vec<Word>,
}

pub struct Word {
    pub text: String,
    pub left: f32,
    pub right: f32,
}

impl Reading {
    pub fn text(&self) -> String {
        let line = |line: &Line| Vec::from_iter(line.words.iter().map(|it| &*it.text)).join(" ");
        self.lines.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// A still picture in shades of gray, at a size that reads well.
pub fn prepare(image: &Image) -> Result<GrayImage, Fault> {
    /// Tesseract misreads letters of only a few pixels, such as a screenshot's.
    const SMALL_SIDE: u32 = 1500;
    const MAX_SIDE: u32 = 7000;
    let scale = if image.width().max(image.height()) < SMALL_SIDE { 2.0 } else { 1.0 };
    let scale = resample::scale_to_fit(image.size(), (MAX_SIDE, MAX_SIDE)).min(scale);
    let pixels = resample::scaled(image, resample::times(image.size(), scale))?;
    Ok(match pixels.has_alpha() {
        true => canvas::finish(canvas::flattened(pixels.into_rgba8(), canvas::WHITE), false),
        false => pixels,
    }
    .into_luma8())
}

/// It has no lines if nothing can be read.
pub fn read(page: &GrayImage, language: Language, context: &Context) -> Result<Reading, Fault> {
    let mut best = read_upright(page, language, context)?;
    if best.confidence < SURE && !best.lines.is_empty() {
        for turn in [180, 90, 270] {
            let turned = match turn {
                90 => imageops::rotate90(page),
                180 => imageops::rotate180(page),
                _ => imageops::rotate270(page),
            };
            let reading = Reading { turn, ..read_upright(&turned, language, context)? };
            if reading.confidence > best.confidence {
                best = reading;
            }
            if best.confidence >= SURE {
                break;
            }
        }
    }
    Ok(if best.confidence >= LEGIBLE { best } else { Reading::default() })
}

fn read_upright(page: &GrayImage, language: Language, context: &Context) -> Result<Reading, Fault> {
    let header = format!("P5 {} {} 255\n", page.width(), page.height());
    let file = [header.as_bytes(), page.as_raw()].concat();
    let read_as = |languages| -> Result<Reading, Fault> {
        // Mode 6 reads whole lines, which keeps an invoice's amounts beside their labels.
        let arguments =
            ["stdin", "stdout", "-l", languages, "--psm", "6", "-c", "tessedit_create_tsv=1"];
        let table = context.utility(Utility::Tesseract, &arguments, &file)?;
        Ok(parse(&String::from_utf8_lossy(&table), page.dimensions()))
    };
    if language == Language::English {
        return read_as("eng");
    }
    let mixed = read_as("chi_sim+eng")?;
    let han = mixed.text().chars().filter(|&c| Script::is_han(c)).count();
    // The Chinese model reads English less well than the English one does.
    if language == Language::Auto && han < 2 && !mixed.lines.is_empty() {
        read_as("eng")
    } else {
        Ok(mixed)
    }
}

/// Tesseract's table has a row for each block, paragraph, line and word.
fn parse(table: &str, (width, height): (u32, u32)) -> Reading {
    let (width, height) = (width as f32, height as f32);
    let is_chinese = |c: char| Script::is_han(c) || "，。：；、（）“”《》！？".contains(c);
    let (mut lines, mut sum, mut count) = (Vec::<Line>::new(), 0.0, 0.0);
    let mut doubtful = Vec::new();
    for row in table.lines() {
        let [level, .., x, y, across, down, confidence, text] =
            row.split('\t').collect::<Vec<_>>()[..]
        else {
            continue;
        };
        let [x, y, across, down] = [x, y, across, down].map(|it| it.parse::<f32>().unwrap_or(0.0));
        let (text, left, right) = (text.trim(), x / width, (x + across) / width);
        match (level, lines.last_mut()) {
            ("4", _) => {
                lines.push(Line { top: y / height, bottom: (y + down) / height, words: Vec::new() })
            }
            ("5", Some(line)) if !text.is_empty() => {
                let length = text.chars().count() as f64;
                let confidence = confidence.parse().unwrap_or(0.0);
                if confidence < SURE_NUMBER && text.contains(|c: char| c.is_ascii_digit()) {
                    doubtful.push(text.to_owned());
                }
                sum += confidence * length;
                count += length;
                // It sets Chinese words apart as it does English ones. Only a wide gap is real.
                let wide = 1.5 * (line.bottom - line.top) * height / width;
                match line.words.last_mut() {
                    Some(last)
                        if (last.text.ends_with(is_chinese) || text.starts_with(is_chinese))
                            && left - last.right < wide =>
                    {
                        last.text += text;
                        last.right = right.max(last.right);
                    }
                    _ => line.words.push(Word { text: text.to_owned(), left, right }),
                }
            }
            _ => {}
        }
    }
    lines.retain(|line| !line.words.is_empty());
    Reading { lines, doubtful, turn: 0, confidence: sum / f64::max(count, 1.0) }
}
