use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, SourceFile, fields};
use tenon_workflow::{Effect, NodeRole};

use super::{Made, parse};
use crate::content;

fields! {
    pub struct Read {
        path: SourceFile => ("PDF file", "PDF 文件"),
    }
}

impl Node for Read {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.read", "Read a PDF", "读取 PDF")
            .description("Opens a PDF file that needs no password.", "打开无需密码的 PDF 文件。")
            .keywords("open, load, pdf, document", "打开, 载入, 加载, 文档")
            .effects(&[Effect::ReadsFiles])
            .role(NodeRole::Reader)
            .example(
                ("open atlas.pdf", "打开 atlas.pdf"),
                json!({ "path": "atlas.pdf" }),
                json!({ "pdf": { "page_count": 6 } }),
            )
            .example(
                ("load the document poem.pdf", "载入文档 poem.pdf"),
                json!({ "path": "poem.pdf" }),
                json!({ "pdf": { "page_count": 1 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let bytes = content::read(context.files, &self.path)?;
        let page_count = parse(&bytes, &self.path)?.page_iter().count() as u32;
        Ok(Made { pdf: Pdf { bytes: bytes.into(), page_count, source: Some(self.path.0) } })
    }
}
