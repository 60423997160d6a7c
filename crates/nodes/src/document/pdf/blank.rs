use image::GrayImage;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, Utility, fault, fields};
use tenon_messages::msg;

use super::assemble::{Assembly, Source};
use super::{array, finish, render, scan, text};

fields! {
    pub struct DropBlank {
        pdf: Pdf => ("PDF", "PDF 文件"),
    }

    pub struct Thinned {
        pdf: Pdf => ("PDF", "PDF 文件"),
        removed: Vec<u64> => ("Removed pages", "删除的页码"),
    }
}

impl Node for DropBlank {
    type Output = Thinned;

    const UTILITIES: &[Utility] = &[Utility::Poppler];

    fn about() -> About {
        About::new("pdf.drop_blank", "Remove a PDF's blank pages", "删除 PDF 的空白页")
            .description(
                "Removes the pages that have nothing on them but a scanner's dust.",
                "删除没有内容的页面，包括只有扫描噪点的页。",
            )
            .keywords("blank pages, empty pages, white pages", "空白页, 空页, 白页")
            .example(
                ("get rid of the empty pages", "去掉空白页"),
                json!({ "pdf": "duplex.pdf" }),
                json!({ "pdf": { "page_count": 2 }, "removed": [2] }),
            )
            .example(
                ("keep only the pages with something on them", "只保留有内容的页"),
                json!({ "pdf": "atlas.pdf" }),
                json!({ "pdf": { "page_count": 6 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Thinned, Fault> {
        const DPI: f32 = 100.0;
        let whole = Source::open(&self.pdf)?;
        let (mut kept, mut blank) = (Vec::new(), Vec::new());
        for (place, text) in text::written(&self.pdf, &whole, context)?.iter().enumerate() {
            let page = whole.document.get_dictionary(whole.pages[place]);
            let is_bare = page.is_ok_and(|page| array(&whole.document, page, "Annots").is_empty());
            match text.is_empty()
                && is_bare
                && is_blank(&render::gray(&whole, place, DPI, context)?)
            {
                true => blank.push(place),
                false => kept.push(place),
            }
        }
        let removed = blank.iter().map(|&place| place as u64 + 1).collect();
        if blank.is_empty() {
            return Ok(Thinned { pdf: self.pdf, removed });
        }
        if kept.is_empty() {
            return Err(fault!("pdf.no_pages.all_blank"));
        }
        let pages = scan::listed(&blank);
        context.note("pdf.blank_pages", msg!("pdf.blank_pages", pages));
        let mut assembly = Assembly::new();
        assembly.add(&whole, &kept);
        Ok(Thinned { pdf: finish(assembly.into_document(), self.pdf.source)?, removed })
    }
}

/// Whether no spot of the page has as much ink as a single letter leaves. Dust is scattered, and a
/// scanner's shadow keeps to the edges.
fn is_blank(page: &GrayImage) -> bool {
    /// In pixels: about a letter's height.
    const SPOT: usize = 16;
    const LETTER_PIXELS: u32 = 12;
    /// How much darker than the paper ink is. What shows through from the back is fainter.
    const CONTRAST: u8 = 50;
    const DARKEST_PAPER: u8 = 160;
    let (width, height) = (page.width() as usize, page.height() as usize);
    let edge = width.min(height) / 40;
    let rows =
        || page.chunks(width).take(height - edge).skip(edge).map(|row| &row[edge..width - edge]);
    let paper = rows().flatten().map(|&shade| u64::from(shade)).sum::<u64>()
        / ((width - 2 * edge) * (height - 2 * edge)) as u64;
    let ink = (paper as u8).saturating_sub(CONTRAST);
    let columns = width / SPOT + 2;
    let mut spots = vec![0; columns * (height / SPOT + 2)];
    for (y, row) in rows().enumerate() {
        for (x, _) in row.iter().enumerate().filter(|&(_, &shade)| shade < ink) {
            spots[y / SPOT * columns + x / SPOT] += 1;
        }
    }
    // A letter may lie across four spots.
    let has_letter = spots
        .windows(columns + 2)
        .any(|near: &[u32]| near[0] + near[1] + near[columns] + near[columns + 1] >= LETTER_PIXELS);
    paper as u8 >= DARKEST_PAPER && !has_letter
}
