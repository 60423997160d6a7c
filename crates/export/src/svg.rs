//! The diagram as one SVG of plain shapes and text. It loads nothing and runs nothing.

use std::collections::HashMap;

use tenon_messages::msg;
use tenon_workflow::{Catalog, ChipSource, Diagram, FigureKind, Language, Placed, Workflow};

use crate::{Export, Notes};

const MARGIN: u32 = 24;
const HEADING: u32 = 36;
const INSET: u32 = 12;
const TITLE_SIZE: u32 = 13;
const DETAIL_SIZE: u32 = 11;
const FONTS: &str = "system-ui, 'Segoe UI', 'Noto Sans', 'Noto Sans CJK SC', sans-serif";
const INK: &str = "#1f2937";
const FAINT_INK: &str = "#57616f";
const LINE: &str = "#94a3b8";

pub fn svg(workflow: &Workflow, catalog: &dyn Catalog, language: Language) -> Export {
    let Diagram { boxes, links } = Diagram::lay_out(&workflow.figures(catalog));
    let mut picture = Picture { language, elements: Vec::new(), notes: Notes::default() };
    let mut places: HashMap<&str, (u32, u32, &Placed)> = HashMap::new();
    let (mut width, mut height) = (0, 0);
    for placed in &boxes {
        let parent = placed.parent.as_deref().map(|id| places[id]);
        let (left, top) = parent.map_or((MARGIN, MARGIN + HEADING), |(x, y, _)| (x, y));
        let (x, y) = (left + placed.x, top + placed.y);
        places.insert(&placed.figure.id, (x, y, placed));
        width = width.max(x + placed.width + MARGIN);
        height = height.max(y + placed.height + MARGIN);
        picture.figure(placed, x, y);
    }
    for link in &links {
        let ((x, y, from), (_, end, _)) = (places[&*link.from], places[&*link.to]);
        let (x, start) = (x + from.width / 2, y + from.height);
        let arrow = format!("M{x} {start}V{end}m-4 -6l4 6l4 -6");
        picture.elements.push(format!(r#"<path d="{arrow}" fill="none" stroke="{LINE}"/>"#));
    }
    let heading = cut(&workflow.name, width - 2 * MARGIN, TITLE_SIZE);
    picture.text(MARGIN, MARGIN + TITLE_SIZE, true, &heading);
    let size = format!(r#"width="{width}" height="{height}""#);
    let text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\" \
         font-family=\"{FONTS}\">\n<title>{}</title>\n<rect {size} fill=\"#fff\"/>\n{}\n</svg>\n",
        escaped(&workflow.name),
        picture.elements.join("\n"),
    );
    Export { text, notes: picture.notes.0 }
}

struct Picture {
    language: Language,
    elements: Vec<String>,
    notes: Notes,
}

impl Picture {
    fn figure(&mut self, Placed { figure, width, height, .. }: &Placed, x: u32, y: u32) {
        let (fill, radius, room) = match figure.kind {
            FigureKind::Start | FigureKind::End => ("#ecfdf5", 18, 2),
            FigureKind::Step | FigureKind::Slot => ("#fff", 8, 2),
            FigureKind::Branch => ("#f8fafc", 8, 1),
            FigureKind::ForEach | FigureKind::While => ("#eff6ff", 12, 1),
            FigureKind::If | FigureKind::Parallel | FigureKind::Try => ("#fffbeb", 12, 1),
        };
        let title = figure.title.get(self.language);
        // The last ones may not fit.
        let mut chips: Vec<_> = figure.chips.iter().collect();
        chips.sort_by_key(|chip| chip.source == ChipSource::Default);
        let chips: Vec<_> = chips
            .into_iter()
            .map(|it| format!("{}: {}", it.name.get(self.language), it.value.get(self.language)))
            .collect();
        let whole = escaped(&[vec![title.to_owned()], chips.clone()].concat().join(" · "));
        self.elements.push(format!(
            "<g><title>{whole}</title><rect x=\"{x}\" y=\"{y}\" width=\"{width}\" \
             height=\"{height}\" rx=\"{radius}\" fill=\"{fill}\" stroke=\"{LINE}\"/>"
        ));
        let (left, width) = (x + INSET, width - 2 * INSET);
        let details = wrapped(chips, width, room);
        let shown: Vec<_> = details.iter().map(|line| cut(line, width, DETAIL_SIZE)).collect();
        let heading = cut(title, width, TITLE_SIZE);
        let top = y + if room == 2 && shown.is_empty() { 35 } else { 20 };
        self.text(left, top, true, &heading);
        for (place, line) in (1..).zip(&shown) {
            self.text(left, top + place * (DETAIL_SIZE + 4), false, line);
        }
        self.elements.push("</g>".to_owned());
        if shown != details || heading != title {
            self.notes.add("cut_short", Some(&figure.id), msg!("export.cut_short"));
        }
    }

    fn text(&mut self, x: u32, y: u32, is_title: bool, text: &str) {
        let look = match is_title {
            true => format!(r#"font-size="{TITLE_SIZE}" font-weight="600" fill="{INK}""#),
            false => format!(r#"font-size="{DETAIL_SIZE}" fill="{FAINT_INK}""#),
        };
        self.elements.push(format!(r#"<text x="{x}" y="{y}" {look}>{}</text>"#, escaped(text)));
    }
}

/// Wraps the chips onto at most `room` lines. The last line takes the rest.
fn wrapped(chips: Vec<String>, width: u32, room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for chip in chips {
        let is_last = lines.len() == room;
        let fits = |line: &str| cut(line, width, DETAIL_SIZE) == line;
        match lines.last_mut() {
            Some(line) if is_last || fits(&format!("{line} · {chip}")) => {
                line.extend([" · ", &chip]);
            }
            _ => lines.push(chip),
        }
    }
    lines
}

/// Truncates text to `width`. The viewer chooses the font, so character widths are overestimated.
fn cut(text: &str, width: u32, size: u32) -> String {
    let mut left = f64::from(width) / f64::from(size);
    for (place, character) in text.char_indices() {
        left -= match character {
            ' ' | '·' | '.' | ',' | ':' | 'i' | 'l' => 0.35,
            'A'..='Z' | 'm' | 'w' => 0.85,
            _ if character.is_ascii() => 0.62,
            _ => 1.0,
        };
        if left < 1.0 {
            return format!("{}…", &text[..place]);
        }
    }
    text.to_owned()
}

fn escaped(text: &str) -> String {
    // XML has no way to write most control characters.
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
