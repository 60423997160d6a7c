use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, fault, fields};

use super::assemble::{Assembly, Source};
use super::{Made, check_size, finish, source};

fields! {
    pub struct Interleave {
        fronts: Pdf => ("Front pages", "正面"),
        backs: Pdf => ("Back pages", "背面"),
        reverse_backs: bool => ("The backs are in reverse order", "背面是倒序的").default(false)
            .help((
                "As when the whole stack was turned over to scan them.",
                "把整叠纸翻过来扫描背面，得到的就是倒序。",
            )),
    }
}

impl Node for Interleave {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.interleave", "Interleave two PDFs", "交替合并两个 PDF")
            .description(
                "Takes pages from two PDFs in turn, such as the fronts and backs of a scan.",
                "从两个 PDF 轮流取页，例如分开扫描的正面和背面。",
            )
            .keywords(
                "alternate, collate, duplex, double-sided, odd and even",
                "交替, 交叉, 正反面, 双面, 奇偶页",
            )
            .example(
                ("alternate its pages with those of atlas.pdf", "把它和 atlas.pdf 的页面交替排列"),
                json!({ "fronts": "atlas.pdf", "backs": "atlas.pdf" }),
                json!({ "pdf": { "page_count": 12 } }),
            )
            .example(
                (
                    "add the backs in poem.pdf, scanned last to first",
                    "并入 poem.pdf 里倒着扫描的背面",
                ),
                json!({ "fronts": "poem.pdf", "backs": "poem.pdf", "reverse_backs": true }),
                json!({ "pdf": { "page_count": 2 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        check_size(self.fronts.bytes.len() + self.backs.bytes.len())?;
        let (fronts, backs) = (Source::open(&self.fronts)?, Source::open(&self.backs)?);
        let (front_count, back_count) = (fronts.pages.len(), backs.pages.len());
        // Only the last sheet may lack its back. Otherwise a page is missing, and all after it slip.
        if front_count != back_count && front_count != back_count + 1 {
            return Err(fault!("pdf.uneven", front_count, back_count));
        }
        let mut back_places = backs.all();
        if self.reverse_backs {
            back_places.reverse();
        }
        let mut assembly = Assembly::new();
        assembly.add(&fronts, &fronts.all());
        assembly.add(&backs, &back_places);
        let order = (0..front_count + back_count).map(|page| page / 2 + page % 2 * front_count);
        assembly.pages = order.map(|place| assembly.pages[place].clone()).collect();
        assembly.note(context);
        let name = source(&self.fronts).with_file_name("merged.pdf");
        Ok(Made { pdf: finish(assembly.into_document(), Some(name))? })
    }
}
