use pdf_oxide::PdfDocument;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, fields};

use super::{MAX_UNPACKED_BYTES, open, refused, source, unreadable};

fields! {
    pub struct Text {
        pdf: Pdf => ("PDF", "PDF 文件"),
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
                "Gives the text of a PDF, whole and page by page. It can't read a scan.",
                "给出 PDF 的全文和每页的文字。不能识别扫描件。",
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
        let path = source(&self.pdf);
        check_unpacked(&self.pdf, context)?;
        let failed = |error| unreadable(path, error);
        let document = PdfDocument::from_bytes(self.pdf.bytes.to_vec()).map_err(failed)?;
        let mut pages = Vec::new();
        for place in 0..document.page_count().map_err(failed)? {
            context.checkpoint()?;
            pages.push(document.extract_text(place).map_err(failed)?.trim().to_owned());
        }
        if pages.iter().all(String::is_empty) {
            let message =
                format!("\"{}\" has no text: its pages are scans or pictures", path.display());
            let hint = "Run it through text recognition (OCR) first, or use the original document.";
            return Err(Fault::new("pdf.no_text", message, hint));
        }
        Ok(Extracted { text: pages.join("\n\n"), pages })
    }
}

/// The library that extracts the text would pass over such a page as if it were a scan.
fn check_unpacked(pdf: &Pdf, context: &Context) -> Result<(), Fault> {
    let document = open(pdf)?;
    document.page_iter().try_for_each(|page| {
        context.checkpoint()?;
        let content = document.get_page_content_with_limit(page, MAX_UNPACKED_BYTES);
        content.map(drop).map_err(|error| refused(source(pdf), error))
    })
}
