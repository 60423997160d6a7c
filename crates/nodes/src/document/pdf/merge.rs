use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, fields};
use tenon_messages::msg;

use super::assemble::{Assembly, Source};
use super::{Made, check_size, finish, nothing_given, source};

fields! {
    pub struct Merge {
        pdfs: Vec<Pdf> => ("PDFs", "PDF 文件")
            .help(("In the order that they are to have.", "按这里的先后顺序合并。")),
    }
}

impl Node for Merge {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.merge", "Merge PDFs", "合并 PDF")
            .description("Joins several PDFs into one.", "把多个 PDF 合成一个。")
            .keywords(
                "combine, join, concatenate, append, bind",
                "合并, 合成, 拼接, 合在一起, 装订",
            )
            .example(
                ("join poem.pdf and atlas.pdf", "把 poem.pdf 和 atlas.pdf 合在一起"),
                json!({ "pdfs": ["poem.pdf", "atlas.pdf"] }),
                json!({ "pdf": { "page_count": 7 } }),
            )
            .example(
                ("combine all the PDFs in recipes", "合并 recipes 里所有的 PDF"),
                json!({ "pdfs": "recipes" }),
                json!({ "pdf": { "page_count": 2 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let first = self.pdfs.first().ok_or_else(|| nothing_given(msg!("pdf.files")))?;
        check_size(self.pdfs.iter().map(|pdf| pdf.bytes.len()).sum())?;
        let mut assembly = Assembly::new();
        for pdf in &self.pdfs {
            context.checkpoint()?;
            let part = Source::open(pdf)?;
            assembly.add(&part, &part.all());
        }
        assembly.note(context);
        let name = source(first).with_file_name("merged.pdf");
        Ok(Made { pdf: finish(assembly.into_document(), Some(name))? })
    }
}
