use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, fields};
use tenon_workflow::Effect;

use super::body;

fields! {
    pub struct Text {
        file: SourceFile => ("Word file", "Word 文件"),
    }

    pub struct Extracted {
        text: String => ("Text", "文本")
            .help((
                "Without headers, footers, notes and automatic numbering.",
                "不含页眉、页脚、脚注、尾注和自动编号。",
            )),
    }
}

impl Node for Text {
    type Output = Extracted;

    fn about() -> About {
        About::new("word.text", "Get a Word document's text", "提取 Word 文字")
            .description(
                "Gives the text of a .docx file, a line for each paragraph or table row.",
                "给出 .docx 文件的文字，每个段落或表格行占一行。",
            )
            .keywords(
                "docx, read, extract, content, plain text",
                "读取, 提取, 文档, 内容, 纯文本, 正文",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("read what card.docx says", "读出 card.docx 的内容"),
                json!({ "file": "card.docx" }),
                json!({ "text": "Dear {guest}," }),
            )
            .example(
                ("turn the Word file into plain text", "把这个 Word 文件转成纯文本"),
                json!({ "file": "menu.docx" }),
                json!({ "text": "Menu\ndish\tprice\nsoup\t4\nwine\tyear\nRioja\t2019" }),
            )
    }

    fn run(self, context: &Context) -> Result<Extracted, Fault> {
        Ok(Extracted { text: body::text(&body::read(context.files, &self.file)?) })
    }
}
