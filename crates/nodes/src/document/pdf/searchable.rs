use lopdf::dictionary;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, Utility, fields};

use super::assemble::Source;
use super::fonts::{Fonts, Typeface};
use super::overlay::{self, View};
use super::{Made, finish, scan, text};
use crate::image::ocr::{LANGUAGE_HELP, Language, Reading};

fields! {
    pub struct MakeSearchable {
        pdf: Pdf => ("PDF", "PDF 文件"),
        language: Language => ("Language", "语言").help(LANGUAGE_HELP).default("auto"),
    }
}

impl Node for MakeSearchable {
    type Output = Made;

    const UTILITIES: &[Utility] = &[Utility::Tesseract, Utility::Poppler];

    fn about() -> About {
        About::new("pdf.make_searchable", "Make a scanned PDF searchable", "让扫描版 PDF 可搜索")
            .description(
                "Lays the recognized text invisibly over each scanned page (OCR). The pages look as before.",
                "识别扫描页上的文字（OCR），作为看不见的一层加到页面上，外观不变。",
            )
            .keywords("ocr, searchable, selectable, text layer, scanned", "可搜索, 可复制, 双层, 文字层, 扫描版")
            .example(
                ("make the scan searchable", "让扫描件可以搜索"),
                json!({ "pdf": "notice.pdf" }),
                json!({ "pdf": { "page_count": 1 } }),
            )
            .example(
                ("add an English text layer to it", "给它加上英文文字层"),
                json!({ "pdf": "notice.pdf", "language": "english" }),
                json!({ "pdf": { "page_count": 1 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let mut whole = Source::open(&self.pdf)?;
        let texts = text::written(&self.pdf, &whole, context)?;
        let mut fonts = Fonts::new(&mut whole.document);
        let (mut recognized, mut illegible) = (Vec::new(), Vec::new());
        let mut layers = Vec::new();
        for (place, text) in texts.iter().enumerate() {
            if !scan::may_be_scan(&whole, place, text) {
                continue;
            }
            let mut reading = scan::read(&whole, place, self.language, context)?;
            if reading.lines.is_empty() && text.is_empty() {
                illegible.push(place);
            }
            // A stamp or an earlier layer is searchable as it is.
            let own: String = text.split_whitespace().collect();
            reading.lines.retain(|line| !line.words.iter().all(|word| own.contains(&word.text)));
            if !reading.lines.is_empty() {
                let view = View::of(&whole.document, whole.pages[place], reading.turn);
                layers.push((whole.pages[place], layer(&reading, &view, &mut fonts)?, view));
                recognized.push(place);
            }
        }
        scan::note(&recognized, &illegible, context);
        if layers.is_empty() {
            return Ok(Made { pdf: self.pdf });
        }
        let mut document = whole.document;
        for (page, drawing, view) in layers {
            overlay::add(
                &mut document,
                page,
                &view,
                drawing,
                dictionary! { "Font" => fonts.resource },
            );
        }
        fonts.embed(&mut document)?;
        Ok(Made { pdf: finish(document, self.pdf.source)? })
    }
}

/// Each word, invisible, stretched over its picture.
fn layer(reading: &Reading, view: &View, fonts: &mut Fonts) -> Result<String, Fault> {
    /// The part of a line's height that lies under its letters' feet.
    const DESCENT: f32 = 0.2;
    let mut drawing = String::from("BT 3 Tr\n");
    for line in &reading.lines {
        let size = (line.bottom - line.top) * view.height;
        let y = (1.0 - line.bottom) * view.height + DESCENT * size;
        for word in &line.words {
            let natural = fonts.width(&word.text, Typeface::default())?.max(0.1);
            let stretch = ((word.right - word.left) * view.width / natural).max(0.1);
            let shown = fonts.show(&format!("{} ", word.text), Typeface::default())?;
            drawing += &format!("{stretch} 0 0 {size} {} {y} Tm {shown}\n", word.left * view.width);
        }
    }
    Ok(drawing + "ET")
}
