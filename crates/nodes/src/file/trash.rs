use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, fields, path_text};
use tenon_workflow::Effect;

fields! {
    pub struct Trash {
        file: SourceFile => ("File or folder", "文件或文件夹"),
    }

    pub struct Trashed {
        was_at: String => ("Where it was", "原位置"),
    }
}

impl Node for Trash {
    type Output = Trashed;

    fn about() -> About {
        About::new("file.trash", "Move to the trash", "移到回收站")
            .description(
                "Deletes a file or folder by moving it to the system's trash.",
                "删除文件或文件夹：把它移到系统的回收站。",
            )
            .keywords(
                "delete, remove, recycle bin, discard, throw away, get rid of, clean up, junk",
                "删除, 删掉, 回收站, 废纸篓, 清理, 扔掉, 垃圾桶, 丢弃",
            )
            .effects(&[Effect::MovesFiles])
            .example(
                ("delete notes.txt", "删除 notes.txt"),
                json!({ "file": "notes.txt" }),
                json!({ "was_at": "notes.txt" }),
            )
            .example(
                ("throw the folder attic away", "把 attic 文件夹扔进回收站"),
                json!({ "file": "attic" }),
                json!({ "was_at": "attic" }),
            )
    }

    fn run(self, context: &Context) -> Result<Trashed, Fault> {
        context.files.trash(&self.file)?;
        Ok(Trashed { was_at: path_text(&*self.file).into() })
    }
}
