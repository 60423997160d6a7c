use std::time::SystemTime;

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, fields, path_text, split_extension};
use tenon_workflow::Effect;

use crate::destination::name_of;
use crate::help;

fields! {
    pub struct Exists {
        path: SourceFile => ("File or folder", "文件或文件夹"),
    }

    pub struct Existence {
        exists: bool => ("Exists", "是否存在"),
    }

    pub struct Facts {
        file: SourceFile => ("File", "文件"),
    }

    pub struct FileFacts {
        size: u64 => ("Size", "大小").help(help::BYTES),
        modified: Option<DateTime> => ("Last changed", "修改时间").help(help::LOCAL_TIME),
        created: Option<DateTime> => ("Created", "创建时间")
            .help((
                "When the file came onto its disk, in local time. Empty if the disk doesn't record that.",
                "文件出现在这块磁盘上的本地时间。磁盘不记录时为空。",
            )),
        name: String => ("Name", "名称"),
        stem: String => ("Name without extension", "名称（不含扩展名）"),
    }
}

impl Node for Exists {
    type Output = Existence;

    fn about() -> About {
        About::new("file.exists", "Check that a file exists", "检查文件是否存在")
            .description("Tells whether a file or folder is there.", "判断文件或文件夹是否存在。")
            .keywords("exist, present, missing, there, already", "存在, 有没有, 是否有, 缺少, 已有")
            .effects(&[Effect::ReadsFiles])
            .example(
                ("check whether notes.txt is there", "检查 notes.txt 在不在"),
                json!({ "path": "notes.txt" }),
                json!({ "exists": true }),
            )
            .example(
                ("is there a done.log yet?", "done.log 已经有了吗？"),
                json!({ "path": "done.log" }),
                json!({ "exists": false }),
            )
    }

    fn run(self, context: &Context) -> Result<Existence, Fault> {
        Ok(Existence { exists: context.files.find(&self.path)?.is_some() })
    }
}

impl Node for Facts {
    type Output = FileFacts;

    fn about() -> About {
        About::new("file.facts", "Get a file's size and date", "获取文件大小和日期")
            .description(
                "Gives a file's name and size, and when it was created and last changed.",
                "给出文件的名称、大小、创建时间和最后修改时间。",
            )
            .keywords(
                "size, bytes, big, date, modified, age, information, properties, how large, \
                 megabytes, kilobytes, extension",
                "大小, 多大, 字节, 修改时间, 日期, 信息, 属性, 多少兆, 扩展名, 创建时间, 占用",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("tell me how big notes.txt is", "告诉我 notes.txt 有多大"),
                json!({ "file": "notes.txt" }),
                json!({ "size": 9 }),
            )
            .example(
                (
                    "look up the size and date of inbox/memo.txt",
                    "查一下 inbox/memo.txt 的大小和修改时间",
                ),
                json!({ "file": "inbox/memo.txt" }),
                json!({ "size": 8 }),
            )
    }

    fn run(self, context: &Context) -> Result<FileFacts, Fault> {
        let entry = context.files.entry(&self.file)?;
        if entry.is_folder {
            return Err(Fault::io(&self.file, &std::io::ErrorKind::IsADirectory.into()));
        }
        let local =
            |time: Option<SystemTime>| Some(ZonedDateTime::try_from(time?).ok()?.datetime());
        let name = path_text(name_of(&self.file)).into_owned();
        Ok(FileFacts {
            stem: split_extension(&name).0.to_owned(),
            name,
            size: entry.bytes,
            modified: local(entry.modified),
            created: local(entry.created),
        })
    }
}
