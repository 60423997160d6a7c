use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, Pdf, SourceFile, TargetFile, TargetFolder, fields,
};
use tenon_workflow::{Effect, NodeRole};

use super::source;
use crate::content;
use crate::destination::Destination;
use crate::file::Placed;
use crate::help;

fields! {
    pub struct Save {
        pdf: Pdf => ("PDF", "PDF 文件"),
        path: Option<TargetFile> => ("Save as", "保存为")
            .help(help::BESIDE_SOURCE),
        folder: Option<TargetFolder> => ("Into folder", "目标文件夹")
            .help(("The PDF keeps its file name.", "PDF 的文件名保持不变。")),
        if_exists: Clash => ("If it exists", "如果已存在").default("replace"),
    }
}

impl Node for Save {
    type Output = Placed;

    fn about() -> About {
        About::new("pdf.save", "Save a PDF", "保存 PDF")
            .description("Saves a PDF in a file.", "把 PDF 保存到文件。")
            .keywords("write, export, output, pdf, document", "另存为, 存到, 导出, 输出, 文档")
            .effects(&[Effect::WritesFiles])
            .role(NodeRole::Writer)
            .example(
                ("save it as maps.pdf", "另存为 maps.pdf"),
                json!({ "pdf": "atlas.pdf", "path": "maps.pdf" }),
                json!({ "path": "maps.pdf" }),
            )
            .example(
                ("put the result in the folder shelf", "结果放到 shelf 文件夹"),
                json!({ "pdf": "atlas.pdf", "folder": "shelf" }),
                json!({ "path": "shelf/atlas.pdf" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let destination = Destination::new(context.files, self.path, self.folder)?;
        let (path, clash) =
            destination.target_as(context.files, source(&self.pdf), "pdf", self.if_exists)?;
        let path = content::write(context.files, &path, clash, &self.pdf.bytes)?;
        Ok(Placed { path: SourceFile(path) })
    }
}
