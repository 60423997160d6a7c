use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, FileEntry, Node, SourceFolder, TargetFolder, fields,
};
use tenon_messages::msg;
use tenon_workflow::Effect;

use super::names::{is_litter, natural_key};

fields! {
    pub struct Folders {
        folder: SourceFolder => ("Folder", "文件夹"),
        recursive: bool => ("At every depth", "包含更深层级").default(false),
    }

    pub struct Subfolders {
        folders: Vec<SourceFolder> => ("Subfolders", "子文件夹"),
    }

    pub struct CreateFolder {
        folder: TargetFolder => ("Folder", "文件夹"),
    }

    pub struct CopyFolder {
        folder: SourceFolder => ("Folder", "文件夹"),
        to: TargetFolder => ("Folder of the copy", "副本文件夹")
            .help(("It gets what is in the first folder.", "前一个文件夹里的内容会放到这里。")),
        if_exists: Clash => ("If a file exists", "如果文件已存在").default("keep_both"),
    }

    pub struct Created {
        folder: SourceFolder => ("Folder", "文件夹"),
    }
}

impl Node for Folders {
    type Output = Subfolders;

    fn about() -> About {
        About::new("file.folders", "List subfolders", "列出子文件夹")
            .description("Finds the folders in a folder.", "找出文件夹中的子文件夹。")
            .keywords(
                "subfolder, directories, subdirectory, each folder",
                "子目录, 每个文件夹, 下级, 目录",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("see which folders inbox has", "看看 inbox 下有哪些文件夹"),
                json!({ "folder": "inbox" }),
                json!({ "folders": ["inbox/old"] }),
            )
            .example(
                ("find the directories under attic, however deep", "找出 attic 下所有层级的目录"),
                json!({ "folder": "attic", "recursive": true }),
                json!({ "folders": ["attic/box", "attic/box/tin"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Subfolders, Fault> {
        let entries = context.files.list(&self.folder, self.recursive)?.into_iter();
        let mut folders: Vec<_> = entries.filter(|e| e.is_folder).map(|e| e.path).collect();
        folders.retain(|path| !is_litter(path.strip_prefix(&*self.folder).unwrap_or(path)));
        folders.sort_by_cached_key(|path| natural_key(path));
        Ok(Subfolders { folders: folders.into_iter().map(SourceFolder).collect() })
    }
}

impl Node for CreateFolder {
    type Output = Created;

    fn about() -> About {
        About::new("file.create_folder", "Create a folder", "新建文件夹")
            .description(
                "Makes an empty folder, unless it is there. Saving a file makes its folder anyway.",
                "新建空文件夹，已存在则不变。保存文件时会自动建好所在的文件夹。",
            )
            .keywords(
                "mkdir, new folder, make directory, empty folder",
                "建文件夹, 创建目录, 空文件夹",
            )
            .effects(&[Effect::WritesFiles])
            .example(
                ("make a new folder called taxes", "新建一个叫 taxes 的文件夹"),
                json!({ "folder": "taxes" }),
                json!({ "folder": "taxes" }),
            )
            .example(
                ("set up the directory trips/rome", "创建目录 trips/rome"),
                json!({ "folder": "trips/rome" }),
                json!({ "folder": "trips/rome" }),
            )
    }

    fn run(self, context: &Context) -> Result<Created, Fault> {
        context.files.create_folder(&self.folder)?;
        Ok(Created { folder: SourceFolder(self.folder.0) })
    }
}

impl Node for CopyFolder {
    type Output = Created;

    fn about() -> About {
        About::new("file.copy_folder", "Copy a folder", "复制文件夹")
            .description(
                "Copies everything in a folder to another one, with its subfolders and hidden files.",
                "把文件夹里的全部内容复制到另一个文件夹，包括子文件夹和隐藏文件。",
            )
            .keywords(
                "whole folder, entire directory, tree, clone folder, mirror",
                "整个文件夹, 整个目录, 拷贝文件夹, 连同子文件夹",
            )
            .effects(&[Effect::ReadsFiles, Effect::WritesFiles])
            .example(
                ("copy the whole inbox folder as spare", "把整个 inbox 文件夹复制为 spare"),
                json!({ "folder": "inbox", "to": "spare" }),
                json!({ "folder": "spare" }),
            )
            .example(
                ("clone the directory attic into safe/attic", "把目录 attic 整个拷到 safe/attic"),
                json!({ "folder": "attic", "to": "safe/attic" }),
                json!({ "folder": "safe/attic" }),
            )
    }

    fn run(self, context: &Context) -> Result<Created, Fault> {
        let files = context.files;
        let mut entries = files.list(&self.folder, true)?;
        // The copy may lie inside the folder, and is no part of the next one.
        let is_copy = |it: &&FileEntry| it.is_folder && files.is_same_file(&it.path, &self.to);
        if let Some(copy) = entries.iter().find(is_copy).map(|it| it.path.clone()) {
            entries.retain(|entry| !entry.path.starts_with(&copy));
        }
        for link in files.links(&self.folder)? {
            context.note("file.link_left_out", msg!("file.link_left_out", link = link.display()));
        }
        files.create_folder(&self.to)?;
        for entry in entries {
            context.checkpoint()?;
            let copy = self.to.join(entry.path.strip_prefix(&*self.folder).unwrap_or(&entry.path));
            if entry.is_folder {
                files.create_folder(&copy)?;
            } else {
                files.copy(&entry.path, &copy, self.if_exists)?;
            }
        }
        Ok(Created { folder: SourceFolder(self.to.0) })
    }
}
