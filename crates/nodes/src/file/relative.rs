use std::path::{Component, Path, PathBuf};

use serde_json::json;
use tenon_engine::{
    About, Context, Fault, Node, SourceFile, SourceFolder, fault, fields, path_text,
};
use tenon_workflow::Effect;

fields! {
    pub struct Relative {
        file: SourceFile => ("File", "文件"),
        folder: SourceFolder => ("Inside folder", "所在的总文件夹")
            .help(("Such as the folder that a loop lists.", "例如循环所遍历的文件夹。")),
    }

    pub struct Inside {
        relative_path: String => ("Path inside the folder", "在文件夹里的相对路径"),
        subfolder: String => ("Subfolder", "子文件夹")
            .help((
                "Empty for a file that is directly in the folder.",
                "文件直接放在该文件夹里时为空。",
            )),
    }
}

impl Node for Relative {
    type Output = Inside;

    fn about() -> About {
        About::new("file.relative_path", "Get a file's path inside a folder", "获取文件的相对路径")
            .description(
                "Tells where a file lies below a folder, so that its result can go into the same subfolders elsewhere.",
                "给出文件在某个文件夹之下的位置，以便把结果按同样的层级存到别处。",
            )
            .keywords(
                "relative, mirror, same structure, hierarchy, tree, layout",
                "相对路径, 目录结构, 保持层级, 镜像, 原有结构",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("get its path relative to inbox", "取它相对于 inbox 的路径"),
                json!({ "file": "inbox/old/draft.txt", "folder": "inbox" }),
                json!({ "relative_path": "old/draft.txt", "subfolder": "old" }),
            )
            .example(
                ("mirror the structure below attic", "保持 attic 下的目录结构"),
                json!({ "file": "attic/box/tin/spare.txt", "folder": "attic" }),
                json!({ "subfolder": "box/tin" }),
            )
    }

    fn run(self, context: &Context) -> Result<Inside, Fault> {
        let as_written = self.file.strip_prefix(&*self.folder).ok();
        let inside = match as_written.filter(|path| path.components().all(is_name)) {
            Some(path) => path.to_owned(),
            None => self.by_real_paths(context)?,
        };
        Ok(Inside {
            relative_path: path_text(&inside).into(),
            subfolder: path_text(inside.parent().unwrap_or(Path::new(""))).into(),
        })
    }
}

impl Relative {
    fn by_real_paths(&self, context: &Context) -> Result<PathBuf, Fault> {
        let real = context.files.locate(&self.file)?;
        let inside = real.strip_prefix(context.files.locate(&self.folder)?).map_err(|_| {
            let (file, folder) = (self.file.display(), self.folder.display());
            fault!("file.not_inside", file, folder)
        })?;
        Ok(inside.to_owned())
    }
}

fn is_name(part: Component) -> bool {
    matches!(part, Component::Normal(_))
}
