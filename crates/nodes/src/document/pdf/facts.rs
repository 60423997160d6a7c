use lopdf::{Object, decode_text_string};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, fields};

use super::open;
use super::overlay::View;
use crate::help;

fields! {
    pub struct Facts {
        pdf: Pdf => ("PDF", "PDF 文件"),
    }

    pub struct PdfFacts {
        page_count: u32 => ("Pages", "页数"),
        title: String => ("Title", "标题").help(("Empty if it has none.", "没有就留空。")),
        author: String => ("Author", "作者").help(("Empty if it has none.", "没有就留空。")),
        size: u64 => ("Size", "大小").help(help::BYTES),
        width: Option<u32> => ("Page width", "页面宽度")
            .help(("Of the first page, in millimetres.", "以第一页为准，单位是毫米。")),
        height: Option<u32> => ("Page height", "页面高度")
            .help(("Of the first page, in millimetres.", "以第一页为准，单位是毫米。")),
    }
}

impl Node for Facts {
    type Output = PdfFacts;

    fn about() -> About {
        About::new("pdf.facts", "Get a PDF's details", "获取 PDF 信息")
            .description(
                "Tells a PDF's number of pages, title, author and size.",
                "给出 PDF 的页数、标题、作者和大小。",
            )
            .keywords(
                "count pages, how many, title, author, metadata, properties, paper size, \
                 page count",
                "页数, 多少页, 标题, 作者, 属性, 元数据, 纸张大小, 几页",
            )
            .example(
                ("count its pages", "数数它有几页"),
                json!({ "pdf": "atlas.pdf" }),
                json!({ "page_count": 6 }),
            )
            .example(
                ("look up who wrote the PDF", "查一下这份 PDF 的作者"),
                json!({ "pdf": "poem.pdf" }),
                json!({ "title": "静夜思", "author": "李白" }),
            )
    }

    fn run(self, _: &Context) -> Result<PdfFacts, Fault> {
        let document = open(&self.pdf)?;
        let info = document.trailer.get_deref(b"Info", &document).and_then(Object::as_dict).ok();
        let entry = |key: &[u8]| decode_text_string(info?.get_deref(key, &document).ok()?).ok();
        let paper = document.page_iter().next().map(|page| {
            let View { width, height, .. } = View::of(&document, page, 0);
            (millimetres(width), millimetres(height))
        });
        Ok(PdfFacts {
            page_count: self.pdf.page_count,
            title: entry(b"Title").unwrap_or_default(),
            author: entry(b"Author").unwrap_or_default(),
            size: self.pdf.bytes.len() as u64,
            width: paper.map(|(width, _)| width),
            height: paper.map(|(_, height)| height),
        })
    }
}

fn millimetres(points: f32) -> u32 {
    (points * 25.4 / 72.0).round() as u32
}
