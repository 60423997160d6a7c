//! Draws a form field's value in its boxes. Viewers show and print that drawing, not the value.

use lopdf::{Dictionary, Document, Object, ObjectId, dictionary};
use tenon_engine::{Fault, excerpt, fault};

use super::fonts::{Fonts, Typeface};
use super::form_fields::{Field, Flag};
use super::overlay::packed;
use super::{array, corners, dictionary_at, form, inherited, lines};
use crate::document::markdown::Span;

/// In points.
const PADDING: f32 = 2.0;
const USUAL_SIZE: f32 = 11.0;
const MIN_SIZE: f32 = 4.0;
const LEADING: f32 = 1.2;

struct Frame {
    width: f32,
    height: f32,
    /// Counterclockwise, in degrees.
    turn: i64,
    /// The operators that draw its background and its border.
    backdrop: String,
    size: f32,
    /// 0 at the left, 1 at the right.
    alignment: f32,
}

pub fn draw(
    document: &mut Document,
    field: &Field,
    text: &str,
    fonts: &mut Fonts,
) -> Result<(), Fault> {
    let text = match field.has(document, Flag::Password) {
        true => "*".repeat(text.chars().count()),
        false if field.has(document, Flag::Multiline) => text.to_owned(),
        false => text.lines().collect::<Vec<_>>().join(" "),
    };
    let cells =
        field.number(document, "MaxLen").filter(|&it| it > 0 && field.has(document, Flag::Comb));
    for &widget in &field.widgets {
        let Some(frame) = Frame::of(document, widget) else { continue };
        let shown = match cells {
            _ if text.is_empty() => String::new(),
            Some(cells) => frame.in_cells(&text, cells as f32, fonts)?,
            None => {
                frame.in_lines(&text, field.has(document, Flag::Multiline), fonts)?.ok_or_else(
                    || fault!("pdf.bad_field_value", name = field.name, text = excerpt(&text)),
                )?
            }
        };
        let (sin, cos) = [(0, 1), (1, 0), (0, -1), (-1, 0)][frame.turn as usize / 90];
        let entries = dictionary! {
            "Type" => "XObject",
            "Subtype" => "Form",
            "BBox" => [0.0, 0.0, frame.width, frame.height].map(Object::from).to_vec(),
            "Matrix" => [cos, sin, -sin, cos, 0, 0].map(Object::Integer).to_vec(),
            "Resources" => dictionary! { "Font" => fonts.resource },
        };
        let drawing = format!("{}/Tx BMC q 0 g BT\n{shown}ET Q EMC", frame.backdrop);
        let drawing = document.add_object(packed(entries, drawing.into_bytes()));
        if let Ok(widget) = document.get_dictionary_mut(widget) {
            widget.set("AP", dictionary! { "N" => drawing });
        }
    }
    Ok(())
}

impl Frame {
    /// `None` for a box without room, as a hidden field has.
    fn of(document: &Document, widget: ObjectId) -> Option<Self> {
        let entries = document.get_dictionary(widget).ok()?;
        let [left, bottom, right, top] = corners(document, inherited(document, widget, "Rect")?)?;
        let none = Dictionary::new();
        let look = dictionary_at(document, entries, "MK").unwrap_or(&none);
        let turn = look.get(b"R").and_then(Object::as_i64).unwrap_or(0).rem_euclid(360);
        let (across, down) = (right - left, top - bottom);
        let (width, height) = if turn % 180 == 90 { (down, across) } else { (across, down) };
        let color = |key, operators: [&str; 3]| {
            let parts = array(document, look, key).iter().filter_map(|it| it.as_float().ok());
            let parts = Vec::from_iter(parts.map(|part| part.to_string()));
            let place = [1, 3, 4].iter().position(|&count| count == parts.len())?;
            Some(format!("{} {}", parts.join(" "), operators[place]))
        };
        let fill =
            color("BG", ["g", "rg", "k"]).map(|it| format!("{it} 0 0 {width} {height} re f\n"));
        let border = color("BC", ["G", "RG", "K"])
            .map(|it| format!("{it} 0.5 0.5 {} {} re S\n", width - 1.0, height - 1.0));
        let setting = |key: &str| {
            let form = || dictionary_at(document, document.catalog().ok()?, "AcroForm");
            inherited(document, widget, key).or_else(|| form()?.get(key.as_bytes()).ok())
        };
        // As in `/Helv 12 Tf 0 g`, where size 0 leaves it open.
        let style = setting("DA").and_then(form::text).unwrap_or_default();
        let size = style
            .split_once("Tf")
            .and_then(|(font, _)| font.split_whitespace().last()?.parse().ok());
        let alignment = setting("Q").and_then(|it| it.as_i64().ok()).unwrap_or(0).clamp(0, 2);
        (width.min(height) > MIN_SIZE).then(|| Self {
            width,
            height,
            turn,
            backdrop: fill.into_iter().chain(border).collect(),
            size: size.filter(|&size: &f32| size >= MIN_SIZE).unwrap_or(USUAL_SIZE).min(height),
            alignment: alignment as f32 / 2.0,
        })
    }

    /// At the largest size at which all of `text` shows. `None` if that would be illegible.
    fn in_lines(
        &self,
        text: &str,
        wraps: bool,
        fonts: &mut Fonts,
    ) -> Result<Option<String>, Fault> {
        let spans = [Span { text: text.to_owned(), ..Span::default() }];
        let room = self.width - 2.0 * PADDING;
        let sizes = std::iter::successors(Some(self.size), |size| Some(size * 0.93));
        for size in sizes.take_while(|&size| size >= MIN_SIZE) {
            let lines = lines::wrap(&spans, false, room / size, fonts)?;
            let height = lines.len() as f32 * LEADING * size;
            if lines.len() > 1 && (!wraps || height > self.height - PADDING) {
                continue;
            }
            let top = if wraps { self.height - PADDING - 0.9 * size } else { 0.0 };
            let mut y = top.max(self.centered(size));
            let mut shown = String::new();
            for line in lines {
                let x = PADDING + (room - line.width * size) * self.alignment;
                let text: String = line.pieces.iter().map(|piece| &*piece.text).collect();
                shown += &placed(&text, size, (x, y), fonts)?;
                y -= LEADING * size;
            }
            return Ok(Some(shown));
        }
        Ok(None)
    }

    /// A character in each of `cells` boxes.
    fn in_cells(&self, text: &str, cells: f32, fonts: &mut Fonts) -> Result<String, Fault> {
        let cell = self.width / cells;
        let size = self.size.min(cell);
        let character = |(place, character): (usize, char)| {
            let text = character.to_string();
            let x =
                cell * (place as f32 + 0.5) - fonts.width(&text, Typeface::default())? * size / 2.0;
            placed(&text, size, (x, self.centered(size)), fonts)
        };
        text.chars().enumerate().map(character).collect()
    }

    /// The baseline of one line in the middle.
    fn centered(&self, size: f32) -> f32 {
        self.height / 2.0 - 0.33 * size
    }
}

fn placed(text: &str, size: f32, (x, y): (f32, f32), fonts: &mut Fonts) -> Result<String, Fault> {
    Ok(format!("{size} 0 0 {size} {x} {y} Tm {}\n", fonts.show(text, Typeface::default())?))
}
