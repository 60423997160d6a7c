use std::path::{Path, PathBuf};

use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, TargetFile, TargetFolder, fault, fields,
};
use tenon_workflow::Effect;

use super::Placed;
use crate::destination::{Destination, name_of};

fields! {
    pub struct CopyFile {
        file: SourceFile => ("File", "文件"),
        path: Option<TargetFile> => ("Path of the copy", "副本路径"),
        folder: Option<TargetFolder> => ("Into folder", "目标文件夹")
            .help(("The copy keeps the file's name.", "副本与原文件同名。")),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both"),
    }

    pub struct MoveFile {
        file: SourceFile => ("File", "文件"),
        path: Option<TargetFile> => ("New path", "新路径"),
        folder: Option<TargetFolder> => ("Into folder", "目标文件夹")
            .help(("The file keeps its name.", "文件名保持不变。")),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both"),
    }
}

impl Node for CopyFile {
    type Output = Placed;

    fn about() -> About {
        About::new("file.copy", "Copy a file", "复制文件")
            .description("Makes a copy of a file somewhere else.", "把文件复制一份到别处。")
            .keywords(
                "duplicate, back up, backup, clone, collect, second copy, replicate",
                "拷贝, 备份, 副本, 复制到, 拷到, 另存一份",
            )
            .needs_one_of(&["folder", "path"])
            .effects(&[Effect::ReadsFiles, Effect::WritesFiles])
            .example(
                ("back it up into the folder safe", "把它备份到 safe 文件夹"),
                json!({ "file": "notes.txt", "folder": "safe" }),
                json!({ "path": "safe/notes.txt" }),
            )
            .example(
                ("make a copy called spare.txt", "复制一份，叫 spare.txt"),
                json!({ "file": "notes.txt", "path": "spare.txt" }),
                json!({ "path": "spare.txt" }),
            )
            .example(
                (
                    "copy it over inbox/memo.txt, replacing that",
                    "拷贝到 inbox/memo.txt，覆盖原来的",
                ),
                json!({ "file": "notes.txt", "path": "inbox/memo.txt", "if_exists": "replace" }),
                json!({ "path": "inbox/memo.txt" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let target = target(&self.file, Destination::new(context.files, self.path, self.folder)?)?;
        Ok(Placed { path: SourceFile(context.files.copy(&self.file, &target, self.if_exists)?) })
    }
}

impl Node for MoveFile {
    type Output = Placed;

    fn about() -> About {
        About::new("file.move", "Move a file", "移动文件")
            .description("Moves a file to another place.", "把文件移到别处。")
            .keywords(
                "put, relocate, file away, archive, organize, tidy, transfer",
                "移到, 挪到, 放到, 剪切, 归档, 整理, 转移, 搬到, 移入, 移走",
            )
            .needs_one_of(&["folder", "path"])
            .effects(&[Effect::MovesFiles])
            .example(
                ("put it away in the folder finished", "把它挪到 finished 文件夹"),
                json!({ "file": "notes.txt", "folder": "finished" }),
                json!({ "path": "finished/notes.txt" }),
            )
            .example(
                ("move the file to past/monday.txt", "将文件移动为 past/monday.txt"),
                json!({ "file": "notes.txt", "path": "past/monday.txt" }),
                json!({ "path": "past/monday.txt" }),
            )
            .example(
                (
                    "transfer it to inbox, unless that has one of the same name",
                    "转移到 inbox，已有同名文件就跳过",
                ),
                json!({ "file": "notes.txt", "folder": "inbox", "if_exists": "skip" }),
                json!({ "path": "inbox/notes.txt" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let target = target(&self.file, Destination::new(context.files, self.path, self.folder)?)?;
        Ok(Placed { path: SourceFile(context.files.rename(&self.file, &target, self.if_exists)?) })
    }
}

fn target(file: &Path, destination: Destination) -> Result<PathBuf, Fault> {
    match destination {
        Destination::File(path) => Ok(path),
        Destination::Folder(folder) => Ok(folder.join(name_of(file))),
        Destination::Unspecified => Err(fault!("file.no_destination", file = file.display())),
    }
}
