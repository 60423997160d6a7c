use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, TargetFile, TargetFolder, fault, fields,
};
use tenon_workflow::Effect;

use crate::content;
use crate::destination::Destination;
use crate::file::Placed;

fields! {
    pub struct Transcode {
        file: SourceFile => ("File", "文件"),
        to: String => ("To encoding", "目标编码").default("utf-8")
            .help(("Such as utf-8, gbk, big5 or utf-16le.", "例如 utf-8、gbk、big5 或 utf-16le。")),
        from: Option<String> => ("From encoding", "原编码")
            .help(("Detected if not given.", "不填会自动识别。")),
        bom: bool => ("Mark UTF-8 with a BOM", "UTF-8 带 BOM").default(false)
            .help((
                "Excel needs it in a CSV file.",
                "CSV 文件要用 Excel 打开时请勾选，否则中文会乱码。",
            )),
        path: Option<TargetFile> => ("Save as", "保存为"),
        folder: Option<TargetFolder> => ("Into folder", "保存到文件夹"),
        if_exists: Clash => ("If it exists", "如果已存在").default("replace"),
    }
}

impl Node for Transcode {
    type Output = Placed;

    fn about() -> About {
        About::new("text.transcode", "Convert a file's encoding", "转换文件编码")
            .description("Saves a text file in another encoding.", "把文本文件另存为另一种编码。")
            .keywords(
                "charset, garbled, mojibake, utf-8, gbk, unicode, gibberish, strange characters, \
                 ansi",
                "编码, 乱码, 转码, 字符集, 字符编码",
            )
            .effects(&[Effect::ReadsFiles, Effect::WritesFiles])
            .example(
                (
                    "re-encode letter.txt from gbk, as readable.txt",
                    "把 gbk 的 letter.txt 转码，存为 readable.txt",
                ),
                json!({ "file": "letter.txt", "from": "gbk", "path": "readable.txt" }),
                json!({ "path": "readable.txt" }),
            )
            .example(
                ("put a big5 copy of notes.txt into legacy", "把 notes.txt 转成 big5，放到 legacy"),
                json!({ "file": "notes.txt", "to": "big5", "folder": "legacy" }),
                json!({ "path": "legacy/notes.txt" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let encoding = content::named(&self.to)?;
        let bytes = content::read(context.files, &self.file)?;
        let text = content::decode(&bytes, self.from.as_deref(), &self.file)?;
        let bytes = encode(&text, encoding, self.bom)?;
        let destination = Destination::new(context.files, self.path, self.folder)?;
        let (path, clash) = destination.place(context.files, &self.file, &[], self.if_exists);
        Ok(Placed { path: SourceFile(content::write(context.files, &path, clash, &bytes)?) })
    }
}

fn encode<'t>(
    text: &'t str,
    encoding: &'static Encoding,
    bom: bool,
) -> Result<Cow<'t, [u8]>, Fault> {
    const BOM: &str = "\u{feff}";
    // encoding_rs reads UTF-16, but doesn't write it.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Ok(BOM.encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect());
    }
    if encoding == UTF_8 && bom {
        return Ok([BOM, text].concat().into_bytes().into());
    }
    let (bytes, _, is_lossy) = encoding.encode(text);
    if is_lossy {
        let lost = text.matches(|c: char| encoding.encode(c.encode_utf8(&mut [0; 4])).2).next();
        return Err(fault!(
            "text.not_encodable",
            name = encoding.name(),
            lost = lost.unwrap_or_default()
        ));
    }
    Ok(bytes)
}
