use pdf_oxide::PdfDocument;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, fault, fields};
use tenon_messages::msg;

use super::assemble::Source;
use super::{MAX_UNPACKED_BYTES, finish, form, refused, scan, unreadable};
use crate::image::ocr::{LANGUAGE_HELP, Language};

fields! {
    pub struct Text {
        pdf: Pdf => ("PDF", "PDF 文件"),
        language: Language => ("Language of scans", "扫描页的语言").help(LANGUAGE_HELP).default("auto"),
    }

    pub struct Extracted {
        text: String => ("Text", "文本")
            .help(("With an empty line between pages.", "页与页之间空一行。")),
        pages: Vec<String> => ("Text of each page", "每页的文本"),
    }
}

impl Node for Text {
    type Output = Extracted;

    fn about() -> About {
        About::new("pdf.text", "Get a PDF's text", "提取 PDF 文字")
            .description(
                "Gives the text of a PDF, whole and page by page. Scanned pages are read by OCR.",
                "给出 PDF 的全文和每页的文字。扫描页会自动识别（OCR）。",
            )
            .keywords("extract, content, words, says, to text", "提取, 文字, 内容, 文本, 转文字")
            .example(
                ("pull the words out of the PDF", "把 PDF 里的文字取出来"),
                json!({ "pdf": "poem.pdf" }),
                json!({ "text": "床前明月光" }),
            )
            .example(
                ("see what each page says", "看看每一页写了什么"),
                json!({ "pdf": "atlas.pdf" }),
                json!({ "pages": ["Africa", "America", "Antarctica", "Asia", "Europe", "Oceania"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Extracted, Fault> {
        let Pages { pages, .. } = read(&self.pdf, self.language, context)?;
        Ok(Extracted { text: pages.join("\n\n"), pages })
    }
}

pub struct Pages {
    pub pages: Vec<String>,
    /// See [`Reading::doubtful`](crate::image::ocr::Reading::doubtful).
    pub doubtful: Vec<String>,
}

/// The text of each page, recognized where the page is a scan.
pub fn read(pdf: &Pdf, language: Language, context: &Context) -> Result<Pages, Fault> {
    let whole = Source::open(pdf)?;
    let mut pages = written(pdf, &whole, context)?;
    let (mut recognized, mut illegible, mut doubtful) = (Vec::new(), Vec::new(), Vec::new());
    for (place, text) in pages.iter_mut().enumerate() {
        if !scan::may_be_scan(&whole, place, text) {
            continue;
        }
        let seen = match scan::read(&whole, place, language, context) {
            Ok(reading) => {
                doubtful.extend_from_slice(&reading.doubtful);
                reading.text()
            }
            // A page with words and a picture is more often a cover than a scan.
            Err(fault) if !text.is_empty() && fault.code.starts_with("utility.no_") => {
                context.note(
                    "pdf.picture_unread",
                    msg!("pdf.picture_unread", page = place + 1, cause = fault.message()),
                );
                continue;
            }
            Err(fault) => return Err(fault),
        };
        // The page's own words are exact, so only the lines that they lack are added.
        let own: String = text.split_whitespace().collect();
        let is_new = |line: &&str| !line.split(' ').all(|word| own.contains(word));
        let new = seen.lines().filter(is_new).collect::<Vec<_>>().join("\n");
        if !new.is_empty() {
            *text = format!("{new}\n{text}").trim().to_owned();
            recognized.push(place);
        } else if text.is_empty() {
            illegible.push(place);
        }
    }
    if pages.iter().all(String::is_empty) {
        return Err(fault!("pdf.no_text", path = whole.path.display()));
    }
    scan::note(&recognized, &illegible, context);
    Ok(Pages { pages, doubtful })
}

/// The text that each page holds as text, with the values of its form fields.
pub(super) fn written(pdf: &Pdf, whole: &Source, context: &Context) -> Result<Vec<String>, Fault> {
    // The library that extracts the text would pass over such a page as if it were a scan.
    for &page in &whole.pages {
        context.checkpoint()?;
        let content = whole.document.get_page_content_with_limit(page, MAX_UNPACKED_BYTES);
        content.map_err(|error| refused(&whole.path, error))?;
    }
    let (mut bytes, mut marks) = (pdf.bytes.clone(), Vec::<Vec<_>>::new());
    if whole.document.catalog().is_ok_and(|catalog| catalog.has(b"AcroForm")) {
        let mut marked = whole.document.clone();
        marks = whole.pages.iter().map(|&page| form::mark_values(&mut marked, page)).collect();
        if marks.iter().any(|marks| !marks.is_empty()) {
            bytes = finish(marked, None)?.bytes;
        }
    }
    let failed = |error| unreadable(&whole.path, error);
    let document = PdfDocument::from_bytes(bytes.to_vec()).map_err(failed)?;
    let page = |place: usize| -> Result<String, Fault> {
        context.checkpoint()?;
        let mut text = document.extract_text(place).map_err(failed)?;
        for (mark, value) in marks.get(place).into_iter().flatten() {
            text = match text.contains(mark) {
                true => text.replacen(mark, value, 1),
                false => format!("{text}\n{value}"),
            };
        }
        Ok(text.trim().to_owned())
    };
    (0..whole.pages.len()).map(page).collect()
}
