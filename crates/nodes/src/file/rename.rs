use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, fields, path_text, split_extension, text_path,
};
use tenon_workflow::Effect;

use super::Placed;
use super::names::{check_name, split_new_name};
use crate::destination::name_of;

fields! {
    pub struct Rename {
        file: SourceFile => ("File", "文件"),
        name: String => ("New name", "新名称")
            .help(("Without an extension, the file keeps its own.", "不写扩展名，就沿用原来的。")),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both"),
    }
}

impl Node for Rename {
    type Output = Placed;

    fn about() -> About {
        About::new("file.rename", "Rename a file", "重命名文件")
            .description("Gives a file a new name in the same folder.", "给文件改名，位置不变。")
            .keywords(
                "name, call, retitle, change the name, new name",
                "改名, 命名, 更名, 文件名, 改叫, 起名",
            )
            .effects(&[Effect::MovesFiles])
            .example(
                ("change its name to shopping.md", "把它改名为 shopping.md"),
                json!({ "file": "notes.txt", "name": "shopping.md" }),
                json!({ "path": "shopping.md" }),
            )
            .example(
                ("call the file reminder instead", "文件名换成 reminder"),
                json!({ "file": "inbox/memo.txt", "name": "reminder" }),
                json!({ "path": "inbox/reminder.txt" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let name = self.name.trim();
        check_name(name)?;
        let old = path_text(name_of(&self.file));
        let (stem, extension) = split_new_name(name, &old, split_extension(&old).1);
        let target = self.file.with_file_name(text_path(&[stem, extension].concat()));
        Ok(Placed { path: SourceFile(context.files.rename(&self.file, &target, self.if_exists)?) })
    }
}
