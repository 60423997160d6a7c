use std::path::{Path, PathBuf};

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, TargetFile, fields};
use tenon_workflow::Effect;

use super::file::{self, Open};
use super::notes;
use crate::content;
use crate::destination::extension;
use crate::file::Placed;

fields! {
    pub struct CopySheet {
        path: TargetFile => ("Workbook", "工作簿"),
        sheet: String => ("Sheet", "工作表").help(("Its name or number.", "填名称或序号。")),
        name: Option<String> => ("Name of the copy", "副本的名称"),
        to: Option<TargetFile> => ("Into workbook", "复制到工作簿")
            .help(("The same one if not given. It is created if need be.", "不填，就复制在同一个工作簿里。不存在时会自动新建。")),
    }
}

impl Node for CopySheet {
    type Output = Placed;

    fn about() -> About {
        About::new("workbook.copy_sheet", "Copy a sheet", "复制工作表")
            .description(
                "Copies a sheet with its formats, formulas and charts, within an Excel file or into another.",
                "连同格式、公式和图表复制工作表，可以放在同一个或另一个 Excel 文件里。",
            )
            .keywords(
                "duplicate tab, copy worksheet, template sheet, next month, clone, into another workbook",
                "复制工作表, 建立副本, 模板页, 下个月, 复制到另一个文件",
            )
            .effects(&[Effect::WritesFiles])
            .example(
                ("duplicate the Spring tab as Summer", "把 Spring 复制一页，叫 Summer"),
                json!({ "path": "plants.xlsx", "sheet": "Spring", "name": "Summer" }),
                json!({ "path": "plants.xlsx" }),
            )
            .example(
                ("copy the sheet Autumn into archive.xlsx", "把 Autumn 工作表复制到 archive.xlsx"),
                json!({ "path": "plants.xlsx", "sheet": "Autumn", "to": "archive.xlsx" }),
                json!({ "path": "archive.xlsx" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let path = match self.to.as_ref().filter(|&to| *to != self.path) {
            Some(to) => self.copy_into(to, context)?,
            None => file::edit(context, &self.path, |open| {
                let sheet = open.sheet(&self.sheet)?;
                let name =
                    self.name.clone().unwrap_or_else(|| open.book.sheet_name(sheet).to_owned());
                let copy = open.book.copy_sheet(sheet, &name)?;
                notes::added_sheet(context, open.book.sheet_name(copy));
                Ok(())
            })?,
        };
        Ok(Placed { path: SourceFile(path) })
    }
}

impl CopySheet {
    fn copy_into(&self, to: &Path, context: &Context) -> Result<PathBuf, Fault> {
        let bytes = content::read(context.files, &self.path)?;
        let source = Open::existing(context, &self.path, bytes).map_err(|it| it.at(&self.path))?;
        let sheet = source.sheet(&self.sheet).map_err(|it| it.at(&self.path))?;
        let name = self.name.as_deref().unwrap_or(source.book.sheet_name(sheet));
        file::edit_or_create(context, to, |open| {
            // This way it also keeps the theme and the default font of its workbook.
            if open.is_new() && extension(&self.path) == extension(to) {
                open.book = source.book.extract(sheet)?;
                return Ok(open.book.rename_sheet(0, name)?);
            }
            let copy = open.book.import_sheet(&source.book, sheet, name)?;
            notes::added_sheet(context, open.book.sheet_name(copy));
            Ok(())
        })
    }
}
