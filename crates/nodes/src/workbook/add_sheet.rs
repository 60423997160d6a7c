use serde_json::json;
use tenon_engine::{About, Clash, Context, Fault, Node, SourceFile, Table, TargetFile, fields};
use tenon_workbook::legal_sheet_name;
use tenon_workflow::Effect;

use super::file;
use super::save::own_name;
use crate::file::Placed;

fields! {
    pub struct AddSheet {
        table: Table => ("Table", "表格"),
        path: TargetFile => ("Workbook", "工作簿")
            .help(("It is changed in place, or created if need be.", "会直接修改它，不存在时会自动新建。")),
        sheet: Option<String> => ("Sheet name", "工作表名称")
            .help(("That of the table's sheet or file if not given.", "不填，就用表格原来的工作表名或文件名。")),
        if_exists: Clash => ("If the sheet exists", "如果工作表已存在").default("keep_both"),
    }
}

impl Node for AddSheet {
    type Output = Placed;

    fn about() -> About {
        About::new("workbook.add_sheet", "Add a sheet", "添加工作表")
            .description(
                "Adds a table to an Excel file as a new sheet, and keeps its other sheets.",
                "把表格作为新的工作表加进 Excel 文件，其他工作表保持不变。",
            )
            .keywords(
                "new sheet, new tab, another tab, same workbook, summary sheet, insert worksheet, replace sheet",
                "新建工作表, 新增一页, 同一个文件, 汇总页, 插入工作表, 替换工作表",
            )
            .effects(&[Effect::WritesFiles])
            .example(
                ("put it in plants.xlsx as a new tab Reading", "放进 plants.xlsx，新建一页叫 Reading"),
                json!({ "table": "books.csv", "path": "plants.xlsx", "sheet": "Reading" }),
                json!({ "path": "plants.xlsx" }),
            )
            .example(
                ("replace the Autumn sheet of plants.xlsx with it", "用它替换 plants.xlsx 的 Autumn 工作表"),
                json!({ "table": "books.csv", "path": "plants.xlsx", "sheet": "Autumn", "if_exists": "replace" }),
                json!({ "path": "plants.xlsx" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let name = self.sheet.or_else(|| own_name(&self.table));
        let path = file::edit_or_create(context, &self.path, |open| {
            let taken =
                name.as_ref().and_then(|name| open.book.sheet_named(&legal_sheet_name(name, &[])));
            match (taken, self.if_exists) {
                (Some(_), Clash::Skip) => Ok(()),
                (Some(sheet), Clash::Replace) => open.rewrite_sheet(sheet, &self.table),
                _ => open.add_sheet(name, &self.table),
            }
        })?;
        Ok(Placed { path: SourceFile(path) })
    }
}
