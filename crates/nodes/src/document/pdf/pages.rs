use std::collections::HashSet;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, fault, fields};

use super::assemble::{Assembly, Source};
use super::selection::{HELP, select};
use super::{Made, finish};

fields! {
    pub struct Pages {
        pdf: Pdf => ("PDF", "PDF 文件"),
        keep: Option<String> => ("Pages to keep", "保留的页")
            .help((
                "In the order that they are to have, such as 3,1,5-7. last-1 reverses them all; the last two are {{ pdf.page_count - 1 }}-last.",
                "按想要的顺序填写，例如 3,1,5-7。填“最后-1”可以把所有页倒过来。",
            )),
        remove: Option<String> => ("Pages to remove", "删除的页").help(HELP),
    }
}

impl Node for Pages {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.pages", "Pick pages of a PDF", "选取 PDF 页面")
            .description(
                "Keeps, removes or reorders pages of a PDF.",
                "保留、删除或重排 PDF 的页面。",
            )
            .keywords(
                "extract pages, select, range, delete, remove, reorder, reverse, only, \
                 rearrange, cover page",
                "抽取, 选页, 页码, 删除页, 去掉, 调整顺序, 倒序, 保留, 第几页, 指定页",
            )
            .needs_one_of(&["keep", "remove"])
            .example(
                ("take pages 3-5 from it", "取出其中的 3-5 页"),
                json!({ "pdf": "atlas.pdf", "keep": "3-5" }),
                json!({ "pdf": { "page_count": 3 } }),
            )
            .example(
                ("get rid of page 2", "去掉第 2 页"),
                json!({ "pdf": "atlas.pdf", "remove": "2" }),
                json!({ "pdf": { "page_count": 5 } }),
            )
            .example(
                ("put the pages in the order 6,1-5", "把页面按 6,1-5 的顺序重排"),
                json!({ "pdf": "atlas.pdf", "keep": "6,1-5" }),
                json!({ "pdf": { "page_count": 6 } }),
            )
    }

    fn run(self, _: &Context) -> Result<Made, Fault> {
        let whole = Source::open(&self.pdf)?;
        let count = whole.all().len();
        let mut places = self.keep.map_or_else(|| Ok(whole.all()), |keep| select(&keep, count))?;
        let removed: HashSet<_> =
            select(&self.remove.unwrap_or_default(), count)?.into_iter().collect();
        places.retain(|place| !removed.contains(place));
        if places.is_empty() {
            return Err(fault!("pdf.no_pages.all_removed"));
        }
        let mut assembly = Assembly::new();
        assembly.add(&whole, &places);
        Ok(Made { pdf: finish(assembly.into_document(), self.pdf.source)? })
    }
}
