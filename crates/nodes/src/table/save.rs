use std::path::Path;

use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, Table, TargetFile, TargetFolder, fields,
};
use tenon_workflow::{Effect, NodeRole};

use super::earlier_stack;
use super::format::{self, Delimiter, Format};
use super::spelling::fold;
use crate::destination::{Destination, extension};
use crate::file::Placed;
use crate::workbook::{NamedTable, save_tables, save_with_workbook};
use crate::{content, help};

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
        keep_sheets: Option<bool> => ("Keep the other sheets", "保留其他工作表")
            .help((
                "In a new workbook. If not given, an edited sheet keeps them, and an extract doesn't.",
                "另存为新工作簿时用。不选，则修改过的工作表会带上其他工作表，摘出来的数据不带。",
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
            .role(NodeRole::Writer)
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
        let destination = Destination::new(context.files, self.path.clone(), self.folder.clone())?;
        // A workbook with macros can be saved into, though none can be made.
        if let Destination::File(path) = &destination
            && extension(path).as_deref() == Some("xlsm")
            && self.if_exists == Clash::Replace
            && context.files.find(path)?.is_some()
        {
            return self.save_workbook(path, Clash::Replace, context);
        }
        let usual = if self.sheet.is_some() { Format::Xlsx } else { Format::nearest_to(source) };
        let target =
            destination.target(context.files, source, self.format, usual, self.if_exists)?;
        if target.clash == Clash::Replace && self.sheet.is_none() {
            earlier_stack::refuse_as_target(&self.table, &target.path, context)?;
        }
        if target.format == Format::Xlsx {
            return self.save_workbook(&target.path, target.clash, context);
        }
        let path = format::save_text(&self.table, &target, self.delimiter, context)?;
        Ok(Placed { path: SourceFile(path) })
    }
}

impl Save {
    fn save_workbook(&self, path: &Path, clash: Clash, context: &Context) -> Result<Placed, Fault> {
        let (table, sheet) = (&self.table, self.sheet.clone());
        // Without a sheet's name, the table would take the place of what another pass saved or needs.
        let is_taken = sheet.is_none() && context.files.belongs_to_another_item(path);
        let clash = if is_taken && clash == Clash::Replace { Clash::KeepBoth } else { clash };
        if (clash != Clash::Replace || context.files.find(path)?.is_none())
            && let Some(bytes) = self.workbook_to_keep(path, context)?
            && let Some(path) = save_with_workbook(context, path, clash, table, bytes)?
        {
            return Ok(Placed { path: SourceFile(path) });
        }
        let is_origin = table.origin.as_ref().is_some_and(|origin| origin.path == path);
        let is_alone = sheet.is_some() || self.keep_sheets == Some(false);
        let others = match is_alone || (is_origin && clash == Clash::Replace) {
            true => Vec::new(),
            false => format::unread_sheets(table, context)?,
        };
        let mut tables = vec![NamedTable { name: sheet, table }];
        tables.extend(others.iter().map(|table| NamedTable { name: None, table }));
        Ok(Placed { path: SourceFile(save_tables(context, path, clash, &tables)?) })
    }

    /// The workbook that the table came from, if a new file is to have its other sheets. An extract
    /// may be meant for someone who must not see those.
    fn workbook_to_keep(&self, path: &Path, context: &Context) -> Result<Option<Vec<u8>>, Fault> {
        let table = &self.table;
        let (Some(origin), Some(area)) = (&table.origin, table.sheet()) else { return Ok(None) };
        let is_own = |name: &str| fold(name) == fold(&area.name);
        if self.sheet.as_deref().is_some_and(|sheet| !is_own(sheet)) {
            return Ok(None);
        }
        let is_named_as_sheet = path.file_stem() != origin.path.file_stem()
            && path.file_stem().is_some_and(|stem| is_own(&stem.to_string_lossy()));
        let is_whole = (table.unread.is_some() && self.sheet.is_none())
            || (table.is_revised && !is_named_as_sheet);
        match (self.keep_sheets.unwrap_or(is_whole), &table.workbook) {
            (true, Some(bytes)) => Ok(Some(bytes.to_vec())),
            (true, None) if self.keep_sheets.is_some() => {
                content::read(context.files, &origin.path).map(Some)
            }
            _ => Ok(None),
        }
    }
}
