use std::path::Path;

use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, Table, TargetFile, TargetFolder, fields,
};
use tenon_workflow::{Effect, Role};

use super::earlier_stack;
use super::format::{self, Delimiter, Format};
use crate::destination::{Destination, extension};
use crate::file::Placed;
use crate::help;
use crate::workbook::{NamedTable, save_tables, save_with_workbook};

fields! {
    pub struct Save {
        table: Table => ("Table", "表格"),
        path: Option<TargetFile> => ("Save as", "保存为")
            .help(help::BESIDE_SOURCE),
        folder: Option<TargetFolder> => ("Into folder", "目标文件夹")
            .help(("The table keeps its file name.", "表格的文件名保持不变。")),
        format: Option<Format> => ("Format", "格式").help(help::FILE_FORMAT),
        delimiter: Option<Delimiter> => ("Delimiter", "分隔符")
            .help((
                "Between the cells of a CSV. A comma if not given, but a file saved over itself keeps its own.",
                "CSV 文件里用来隔开单元格的符号。不选，就用逗号；覆盖原文件时沿用它的分隔符。",
            )),
        if_exists: Clash => ("If it exists", "如果已存在").default("replace"),
        sheet: Option<String> => ("Sheet", "工作表")
            .help((
                "In a workbook, only this sheet changes. The table's own if not given.",
                "存入工作簿时只改这个工作表。不填，就用表格原来所在的那个。",
            )),
    }
}

impl Node for Save {
    type Output = Placed;

    fn about() -> About {
        About::new("table.save", "Save a table", "保存表格")
            .description(
                "Saves a table as CSV, TSV, Excel or JSON, which also converts it.",
                "把表格保存或转换为 CSV、TSV、Excel 或 JSON。",
            )
            .keywords(
                "write, export, convert, format, spreadsheet, csv, excel, xlsx, json",
                "另存为, 存到, 写入, 导出, 输出, 转换, 转成, 格式",
            )
            .effects(&[Effect::WritesFiles])
            .role(Role::Writer)
            .example(
                ("write the rows to shelf.json", "把这些行写入 shelf.json"),
                json!({ "table": "books.csv", "path": "shelf.json" }),
                json!({ "path": "shelf.json" }),
            )
            .example(
                ("keep the result in the folder checked", "结果存到 checked 文件夹"),
                json!({ "table": "books.csv", "folder": "checked" }),
                json!({ "path": "checked/books.csv" }),
            )
            .example(
                ("turn it into an Excel file", "转成 Excel 文件"),
                json!({ "table": "books.csv", "format": "xlsx" }),
                json!({ "path": "books-edited.xlsx" }),
            )
            .example(
                ("export it as CSV into plain", "以 CSV 格式导出到 plain"),
                json!({ "table": "plants.xlsx", "folder": "plain", "format": "csv" }),
                json!({ "path": "plain/plants.csv" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let source = self.table.source.as_deref().unwrap_or(Path::new("table"));
        let destination = Destination::new(context.files, self.path, self.folder)?;
        // A workbook with macros can be saved into, though none can be made.
        if let Destination::File(path) = &destination
            && extension(path).as_deref() == Some("xlsm")
            && self.if_exists == Clash::Replace
            && context.files.find(path)?.is_some()
        {
            return save_workbook(&self.table, self.sheet, path, Clash::Replace, context);
        }
        let usual = if self.sheet.is_some() { Format::Xlsx } else { Format::nearest_to(source) };
        let target =
            destination.target(context.files, source, self.format, usual, self.if_exists)?;
        if target.clash == Clash::Replace && self.sheet.is_none() {
            earlier_stack::refuse_as_target(&self.table, &target.path, context)?;
        }
        if target.format == Format::Xlsx {
            return save_workbook(&self.table, self.sheet, &target.path, target.clash, context);
        }
        let path = format::save_text(&self.table, &target, self.delimiter, context)?;
        Ok(Placed { path: SourceFile(path) })
    }
}

/// A table that stands for a whole workbook takes that workbook's other sheets along.
fn save_workbook(
    table: &Table,
    sheet: Option<String>,
    path: &Path,
    clash: Clash,
    context: &Context,
) -> Result<Placed, Fault> {
    // Without a sheet's name, the table would take the place of what another pass saved or needs.
    let is_taken = sheet.is_none() && context.files.belongs_to_another_item(path);
    let clash = if is_taken && clash == Clash::Replace { Clash::KeepBoth } else { clash };
    if sheet.is_none()
        && (clash != Clash::Replace || context.files.find(path)?.is_none())
        && let Some(path) = save_with_workbook(context, path, clash, table)?
    {
        return Ok(Placed { path: SourceFile(path) });
    }
    let is_origin = table.origin.as_ref().is_some_and(|origin| origin.path == path);
    let others = match sheet.is_some() || (is_origin && clash == Clash::Replace) {
        true => Vec::new(),
        false => format::unread_sheets(table, context)?,
    };
    let mut tables = vec![NamedTable { name: sheet, table }];
    tables.extend(others.iter().map(|table| NamedTable { name: None, table }));
    Ok(Placed { path: SourceFile(save_tables(context, path, clash, &tables)?) })
}
