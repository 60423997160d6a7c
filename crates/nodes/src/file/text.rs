use serde_json::json;
use tenon_engine::{About, Clash, Context, Fault, Node, SourceFile, TargetFile, fields};
use tenon_workflow::Effect;

use super::Placed;
use crate::content;
use crate::help;
use crate::text::Text;

fields! {
    pub struct Read {
        file: SourceFile => ("File", "文件"),
        encoding: Option<String> => ("Encoding", "编码").help(help::ENCODING),
    }

    pub struct Write {
        text: String => ("Text", "文本"),
        path: TargetFile => ("Save as", "保存为"),
        if_exists: Clash => ("If it exists", "如果已存在").default("replace"),
    }
}

impl Node for Read {
    type Output = Text;

    fn about() -> About {
        About::new("file.read", "Read a text file", "读取文本文件")
            .description("Gives the text in a file.", "读出文件中的文字。")
            .keywords("open, load, text, content, txt", "打开, 载入, 文本, 内容, 文字")
            .effects(&[Effect::ReadsFiles])
            .example(
                ("get the text out of notes.txt", "读出 notes.txt 的内容"),
                json!({ "file": "notes.txt" }),
                json!({ "text": "Buy milk." }),
            )
            .example(
                ("open letter.txt, which is in gbk", "用 gbk 编码打开 letter.txt"),
                json!({ "file": "letter.txt", "encoding": "gbk" }),
                json!({ "text": "你好" }),
            )
    }

    fn run(self, context: &Context) -> Result<Text, Fault> {
        context.files.note_text_file(&self.file);
        Ok(Text { text: content::read_text(context.files, &self.file, self.encoding.as_deref())? })
    }
}

impl Node for Write {
    type Output = Placed;

    fn about() -> About {
        About::new("file.write", "Write a text file", "写入文本文件")
            .description("Saves text in a file, as UTF-8.", "把文字以 UTF-8 编码保存到文件。")
            .keywords("save, create, text, note, txt, output", "保存, 新建, 创建, 写到, 文本, 记录")
            .effects(&[Effect::WritesFiles])
            .example(
                ("write \"OK\" into status.txt", "把“OK”写进 status.txt"),
                json!({ "text": "OK", "path": "status.txt" }),
                json!({ "path": "status.txt" }),
            )
            .example(
                (
                    "create notes.txt saying \"hello\", and keep the old one too",
                    "新建 notes.txt，内容是“hello”，旧文件也保留",
                ),
                json!({ "text": "hello", "path": "notes.txt", "if_exists": "keep_both" }),
                json!({ "path": "notes (2).txt" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let path = content::write_text(context.files, &self.path, self.if_exists, &self.text)?;
        Ok(Placed { path: SourceFile(path) })
    }
}
