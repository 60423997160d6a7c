use std::collections::BTreeSet;

use image::Rgba;
use lopdf::dictionary;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, fault, fields};

use super::fonts::{Fonts, Typeface};
use super::overlay::{self, View};
use super::selection::{HELP, select};
use super::{Made, finish, open};
use crate::help;
use crate::image::canvas::{self, Anchor, COLOR_HELP, COLOR_NAMES, Color};

fields! {
    pub struct Stamp {
        pdf: Pdf => ("PDF", "PDF 文件"),
        text: String => ("Text", "文字"),
        position: Anchor => ("Position", "位置").default("center")
            .help(("In the center it is large and slanted.", "放在中间时，文字大而倾斜。")),
        size: Option<u32> => ("Text size", "字号").min(4)
            .help(("In points. Text that wouldn't fit is made smaller.", "单位是磅。放不下时会自动缩小。")),
        color: String => ("Color", "颜色").help(COLOR_HELP).default("red")
            .known_values(COLOR_NAMES),
        opacity: u32 => ("Opacity", "不透明度").help(help::OPACITY).min(1).max(100).default(40),
        pages: Option<String> => ("Only these pages", "仅这些页").help(HELP),
    }

    pub struct NumberPages {
        pdf: Pdf => ("PDF", "PDF 文件"),
        format: String => ("Wording", "页码格式").default("{page}")
            .help((
                "{page} is the page's number, and {pages} the last one's.",
                "{page} 是本页的页码，{pages} 是最后一页的页码，例如“第 {page} 页，共 {pages} 页”。",
            )),
        position: Anchor => ("Position", "位置").default("bottom"),
        start: u32 => ("First number", "起始页码").default(1),
        pages: Option<String> => ("Only these pages", "仅这些页").help(HELP),
    }
}

impl Node for Stamp {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.stamp", "Stamp a PDF", "给 PDF 加水印")
            .description("Writes a text on the pages of a PDF.", "在 PDF 的页面上写上文字。")
            .keywords("watermark, confidential, draft, paid, header, footer", "水印, 机密, 草稿, 盖字, 页眉, 页脚")
            .example(
                ("mark the PDF \"DRAFT\"", "给 PDF 加上“DRAFT”水印"),
                json!({ "pdf": "atlas.pdf", "text": "DRAFT" }),
                json!({ "pdf": { "page_count": 6 } }),
            )
            .example(
                ("write \"Copy\" at the top right of page 1", "在第 1 页右上角写上“Copy”"),
                json!({ "pdf": "atlas.pdf", "text": "Copy", "position": "top_right", "pages": "1" }),
                json!({ "pdf": { "page_count": 6 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let is_slanted = self.position == Anchor::Center;
        let size = self.size.unwrap_or(if is_slanted { 96 } else { 16 }) as f32;
        let color = canvas::color(&self.color)?;
        let look = Look { position: self.position, is_slanted, size, color, opacity: self.opacity };
        write(self.pdf, self.pages.as_deref(), &look, |_, _| self.text.clone(), context)
    }
}

impl Node for NumberPages {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.number_pages", "Number a PDF's pages", "给 PDF 加页码")
            .description("Writes its number on each page of a PDF.", "在 PDF 的每一页写上页码。")
            .keywords("page numbers, paginate, numbering, folio", "加页码, 编页码, 页号")
            .example(
                ("add page numbers", "加上页码"),
                json!({ "pdf": "atlas.pdf" }),
                json!({ "pdf": { "page_count": 6 } }),
            )
            .example(
                (
                    "number pages 2-6 like \"{page} / {pages}\"",
                    "给 2-6 页编页码，写成“{page} / {pages}”",
                ),
                json!({ "pdf": "atlas.pdf", "format": "{page} / {pages}", "pages": "2-6" }),
                json!({ "pdf": { "page_count": 6 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        if !self.format.contains("{page}") {
            return Err(fault!("pdf.bad_numbering", value = self.format));
        }
        let color = Rgba([0, 0, 0, 255]);
        let look =
            Look { position: self.position, is_slanted: false, size: 10.0, color, opacity: 100 };
        let text = |index: usize, count: usize| {
            let number = |index: usize| (self.start as usize + index).to_string();
            self.format.replace("{page}", &number(index)).replace("{pages}", &number(count - 1))
        };
        write(self.pdf, self.pages.as_deref(), &look, text, context)
    }
}

struct Look {
    position: Anchor,
    is_slanted: bool,
    size: f32,
    color: Color,
    opacity: u32,
}

/// `text` is given a page's index among the chosen pages, and their count.
fn write(
    pdf: Pdf,
    pages: Option<&str>,
    look: &Look,
    text: impl Fn(usize, usize) -> String,
    context: &Context,
) -> Result<Made, Fault> {
    let mut document = open(&pdf)?;
    let all: Vec<_> = document.page_iter().collect();
    let places = BTreeSet::from_iter(select(pages.unwrap_or("1-last"), all.len())?);
    let mut fonts = Fonts::new(&mut document);
    let opacity = look.opacity as f32 / 100.0 * f32::from(look.color[3]) / 255.0;
    let resources = dictionary! {
        "Font" => fonts.resource,
        "ExtGState" => dictionary! { "Clear" => dictionary! { "ca" => opacity } },
    };
    for (index, &place) in places.iter().enumerate() {
        context.checkpoint()?;
        let view = View::of(&document, all[place], 0);
        let drawing = look.drawing(&text(index, places.len()), &view, &mut fonts)?;
        overlay::add(&mut document, all[place], &view, drawing, resources.clone());
    }
    fonts.embed(&mut document)?;
    Ok(Made { pdf: finish(document, pdf.source)? })
}

impl Look {
    fn drawing(&self, text: &str, view: &View, fonts: &mut Fonts) -> Result<String, Fault> {
        const LEADING: f32 = 1.3;
        let lines: Vec<_> = text.trim().lines().collect();
        let widths = lines.iter().map(|line| fonts.width(line, Typeface::default()));
        let widths = widths.collect::<Result<Vec<_>, _>>()?;
        let (width, height) =
            (widths.iter().copied().fold(0.01, f32::max), lines.len() as f32 * LEADING);
        let (sin, cos) = if self.is_slanted { 35f32.to_radians().sin_cos() } else { (0.0, 1.0) };
        // Of the box around the slanted text, at size 1.
        let (across, down) = (width * cos + height * sin, width * sin + height * cos);
        let margin = (view.width.min(view.height) / 20.0).min(28.0);
        let (room_across, room_down) = (view.width - 2.0 * margin, view.height - 2.0 * margin);
        let size = self.size.min(room_across / across).min(room_down / down);
        let (column, row) = self.position.corner(2, 2);
        let (column, row) = (column as f32 / 2.0, 1.0 - row as f32 / 2.0);
        let x = margin + (room_across - size * across) * column + size * across / 2.0;
        let y = margin + (room_down - size * down) * row + size * down / 2.0;
        let [red, green, blue, _] = self.color.0.map(|sample| f32::from(sample) / 255.0);
        let mut drawing = format!("/Clear gs {red} {green} {blue} rg BT\n");
        for (number, (line, own)) in lines.iter().zip(widths).enumerate() {
            let left = size * ((width - own) * column - width / 2.0);
            let foot = size * (height / 2.0 - number as f32 * LEADING - 1.0);
            let (x, y) = (x + left * cos - foot * sin, y + left * sin + foot * cos);
            let (a, b, shown) = (size * cos, size * sin, fonts.show(line, Typeface::default())?);
            drawing += &format!("{a} {b} {} {a} {x} {y} Tm {shown}\n", 0.0 - b);
        }
        Ok(drawing + "ET")
    }
}
