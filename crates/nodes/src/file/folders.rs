use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFolder, TargetFolder, fields};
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
