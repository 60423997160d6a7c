use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, TargetFile, fault, fields};
use tenon_workflow::Effect;

use super::Placed;

fields! {
    pub struct Append {
        text: String => ("Text", "文本"),
        path: TargetFile => ("Add to", "追加到")
            .help((
                "A UTF-8 text file. It is created if need be.",
                "一个 UTF-8 编码的文本文件，不存在时会自动新建。",
            )),
    }
}

impl Node for Append {
    type Output = Placed;

    fn about() -> About {
        About::new("file.append", "Add a line to a file", "追加文本到文件")
            .description(
                "Adds text to the end of a file, on a line of its own.",
                "在文件末尾另起一行添加文字。",
            )
            .keywords(
                "append, log, add to the end, record, journal, tack on, without overwriting",
                "追加, 末尾, 日志, 添加一行, 续写, 接着写, 不覆盖, 结尾",
            )
            .effects(&[Effect::WritesFiles])
            .example(
                ("add \"Buy eggs.\" to the end of notes.txt", "在 notes.txt 末尾加上“Buy eggs.”"),
                json!({ "text": "Buy eggs.", "path": "notes.txt" }),
                json!({ "path": "notes.txt" }),
            )
            .example(
                ("log \"watered\" in plants.log", "往 plants.log 里追加一行“watered”"),
                json!({ "text": "watered", "path": "plants.log" }),
                json!({ "path": "plants.log" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let path = context.files.append(&self.path, |old| {
            let old = old.map(tail).transpose().map_err(|error| Fault::io(&self.path, &error))?;
            let old = String::from_utf8(old.unwrap_or_default()).ok();
            let old = old
                .filter(|old| !old.contains('\0'))
                .ok_or_else(|| fault!("file.not_utf8", path = self.path.display()))?;
            let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
            let is_mid_line =
                !old.trim_start_matches('\u{feff}').is_empty() && !old.ends_with('\n');
            let start = if is_mid_line { newline } else { "" };
            let lines = self.text.lines().collect::<Vec<_>>().join(newline);
            Ok([start, &lines, newline].concat().into_bytes())
        })?;
        Ok(Placed { path: SourceFile(path) })
    }
}

/// The end of a file, from the start of a character.
fn tail(file: &mut File) -> io::Result<Vec<u8>> {
    const BYTES: u64 = 64 * 1024;
    let start = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(BYTES)))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    if start > 0 {
        bytes.drain(..bytes.iter().take_while(|byte| (0x80..0xc0).contains(*byte)).count());
    }
    Ok(bytes)
}
