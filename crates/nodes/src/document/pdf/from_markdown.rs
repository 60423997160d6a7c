use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFolder, choices, fields};
use tenon_workflow::Effect;

use super::typeset::typeset;
use super::{A4, LETTER, Made, finish};
use crate::document::markdown::{self, PICTURES_HELP};

choices! {
    pub enum Paper {
        A4 = ("a4", "A4", "A4"),
        Letter = ("letter", "US Letter", "美式信纸"),
    }
}

fields! {
    pub struct FromMarkdown {
        text: String => ("Markdown", "Markdown 文本"),
        pictures: Option<SourceFolder> => ("Folder of its pictures", "图片所在文件夹").help(PICTURES_HELP),
        paper: Paper => ("Paper", "纸张").default("a4"),
    }
}

impl Node for FromMarkdown {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.from_markdown", "Make a PDF of Markdown", "Markdown 转 PDF")
            .description(
                "Lays a text out as a PDF, with its headings, lists, tables, pictures and charts.",
                "把文本排成 PDF，支持标题、列表、表格、图片和图表。",
            )
            .keywords("md to pdf, text to pdf, report, typeset", "生成报告, 排版, 文本转, 生成文档")
            .effects(&[Effect::ReadsFiles])
            .example(
                ("make a PDF of the report", "把报告做成 PDF"),
                json!({ "text": "# Harvest\n\nWe picked **12** pears." }),
                json!({ "pdf": { "page_count": 1 } }),
            )
            .example(
                ("lay it out as a PDF, with the pictures from inbox", "排成 PDF，图片在 inbox 里"),
                json!({ "text": "![A scan](scan2.png)", "pictures": "inbox" }),
                json!({ "pdf": { "page_count": 1 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let blocks = markdown::parse(&self.text, self.pictures.as_deref(), context)?;
        let paper = if self.paper == Paper::A4 { A4 } else { LETTER };
        Ok(Made { pdf: finish(typeset(&blocks, paper, context)?, None)? })
    }
}
