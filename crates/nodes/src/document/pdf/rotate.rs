use std::collections::BTreeSet;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, fault, fields};

use super::selection::{HELP, select};
use super::{Made, finish, open, rotation, source, unreadable};

fields! {
    pub struct Rotate {
        pdf: Pdf => ("PDF", "PDF 文件"),
        degrees: i64 => ("Degrees", "角度").default(90)
            .help((
                "Clockwise: 90, 180 or 270. -90 turns left.",
                "顺时针转 90、180 或 270 度。-90 是向左转。",
            )),
        pages: Option<String> => ("Only these pages", "仅这些页").help(HELP),
    }
}

impl Node for Rotate {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.rotate", "Rotate PDF pages", "旋转 PDF 页面")
            .description("Turns all pages of a PDF, or some.", "旋转 PDF 的全部或部分页面。")
            .keywords(
                "turn, sideways, upside down, orientation",
                "旋转, 转正, 方向, 倒了, 横竖, 颠倒, 横向",
            )
            .example(
                ("turn the PDF by 180 degrees", "把 PDF 旋转 180 度"),
                json!({ "pdf": "poem.pdf", "degrees": 180 }),
                json!({ "pdf": { "page_count": 1 } }),
            )
            .example(
                ("rotate pages 4-5 by 90 degrees", "把 4-5 页旋转 90 度"),
                json!({ "pdf": "atlas.pdf", "degrees": 90, "pages": "4-5" }),
                json!({ "pdf": { "page_count": 6 } }),
            )
    }

    fn run(self, _: &Context) -> Result<Made, Fault> {
        if self.degrees % 90 != 0 {
            return Err(fault!("pdf.bad_angle", degrees = self.degrees));
        }
        let mut document = open(&self.pdf)?;
        let pages: Vec<_> = document.page_iter().collect();
        let places = select(self.pages.as_deref().unwrap_or("1-last"), pages.len())?;
        for page in places.into_iter().map(|place| pages[place]).collect::<BTreeSet<_>>() {
            let degrees = (rotation(&document, page) + self.degrees).rem_euclid(360);
            let page = document.get_dictionary_mut(page);
            page.map_err(|error| unreadable(source(&self.pdf), error))?.set("Rotate", degrees);
        }
        Ok(Made { pdf: finish(document, self.pdf.source)? })
    }
}
