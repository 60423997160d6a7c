use std::path::{Path, PathBuf};

use serde_json::json;
use tenon_engine::{About, Clash, Context, Fault, Node, SourceFile, TargetFolder, fields};
use tenon_workflow::Effect;

use super::file::{Failure, Open, Result};
use super::notes;
use crate::content;
use crate::destination::extension;
use crate::file::names::{unlike_a_device, without_forbidden};

fields! {
    pub struct Split {
        path: SourceFile => ("Workbook", "工作簿"),
        folder: Option<TargetFolder> => ("Into folder", "目标文件夹")
            .help(("Beside the workbook if not given.", "不填，就存在工作簿旁边。")),
        sheet: Option<String> => ("Only this sheet", "只拆这个工作表")
            .help(("All that are visible if not given.", "不填，就拆出所有可见的工作表。")),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both"),
    }

    pub struct Parts {
        files: Vec<SourceFile> => ("Files", "文件"),
    }
}

impl Node for Split {
    type Output = Parts;

    fn about() -> About {
        About::new("workbook.split", "Split a workbook by sheet", "按工作表拆分工作簿")
            .description(
                "Saves each sheet of an Excel file as a file of its own, with its formatting.",
                "把 Excel 文件的每个工作表连同格式存成单独的文件。",
            )
            .keywords(
                "one file per sheet, separate tabs, extract sheet, save each worksheet, break up workbook",
                "拆分工作簿, 每个工作表一个文件, 单独保存, 提取工作表, 分页另存",
            )
            .effects(&[Effect::ReadsFiles, Effect::WritesFiles])
            .example(
                ("save every tab as its own file in seasons", "每个工作表单独存到 seasons 文件夹"),
                json!({ "path": "plants.xlsx", "folder": "seasons" }),
                json!({ "files": ["seasons/Spring.xlsx", "seasons/Autumn.xlsx"] }),
            )
            .example(
                ("take the Autumn sheet out as a file", "把 Autumn 工作表单独存成一个文件"),
                json!({ "path": "plants.xlsx", "sheet": "Autumn" }),
                json!({ "files": ["Autumn.xlsx"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Parts, Fault> {
        let files = self.split(context).map_err(|failure| failure.at(&self.path))?;
        Ok(Parts { files: files.into_iter().map(SourceFile).collect() })
    }
}

impl Split {
    fn split(&self, context: &Context) -> Result<Vec<PathBuf>> {
        let open = Open::existing(context, &self.path, content::read(context.files, &self.path)?)?;
        let sheets = match &self.sheet {
            Some(name) => vec![open.sheet(name)?],
            None => open.book.visible_sheets(),
        };
        let folder = self.folder.as_deref().or(self.path.parent()).unwrap_or(Path::new(""));
        // A workbook with macros opens only under its own extension.
        let extension = extension(&self.path).unwrap_or_else(|| "xlsx".to_owned());
        let mut written: Vec<PathBuf> = Vec::new();
        for sheet in sheets {
            context.checkpoint()?;
            let legal = without_forbidden(open.book.sheet_name(sheet));
            let stem = Some(legal.trim_matches(['.', ' '])).filter(|stem| !stem.is_empty());
            let path =
                folder.join(format!("{}.{extension}", unlike_a_device(stem.unwrap_or("Sheet"))));
            let is_same = |other: &PathBuf| context.files.is_same_file(&path, other);
            let is_own = is_same(&self.path.0) || written.iter().any(is_same);
            let clash = if is_own { Clash::KeepBoth } else { self.if_exists };
            let part = open.book.extract(sheet)?;
            written.push(context.files.write(&path, clash, |out| {
                notes::report(context, &part.save(out).map_err(|it| Failure::from(it).at(&path))?);
                Ok(())
            })?);
        }
        Ok(written)
    }
}
