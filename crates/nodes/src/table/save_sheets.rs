use std::path::Path;

use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, Table, TargetFile, fault, fields,
};
use tenon_workbook::legal_sheet_name;
use tenon_workflow::Effect;

use super::format::Format;
use crate::destination::Destination;
use crate::file::Placed;
use crate::workbook::{NamedTable, save_tables};

fields! {
    pub struct SaveSheets {
        tables: Vec<Table> => ("Tables", "表格"),
        path: TargetFile => ("Save as", "保存为"),
        names: Option<Vec<String>> => ("Sheet names", "工作表名称")
            .help((
                "One for each table. Their file names if not given.",
                "每个表格一个。不填，就用它们的文件名。",
            )),
        if_exists: Clash => ("If it exists", "如果已存在").default("replace"),
    }
}

impl Node for SaveSheets {
    type Output = Placed;

    fn about() -> About {
        About::new("table.save_sheets", "Save tables as sheets", "保存为多个工作表")
            .description(
                "Saves several tables in one Excel file, each on its own sheet.",
                "把多个表格存进一个 Excel 文件，每个表格一个工作表。",
            )
            .keywords(
                "workbook, tabs, several sheets, one sheet each, excel, xlsx",
                "工作簿, 多个工作表, 分表, 每个一页, 标签页",
            )
            .effects(&[Effect::WritesFiles])
            .example(
                ("put the tables in binder.xlsx, a sheet for each", "把这些表格存进 binder.xlsx，一个表一页"),
                json!({ "tables": ["books.csv", "authors.csv"], "path": "binder.xlsx" }),
                json!({ "path": "binder.xlsx" }),
            )
            .example(
                ("write them to both.xlsx as the tabs Works and Writers", "写入 both.xlsx，工作表叫 Works 和 Writers"),
                json!({ "tables": ["books.csv", "authors.csv"], "path": "both.xlsx", "names": ["Works", "Writers"] }),
                json!({ "path": "both.xlsx" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let Some(first) = self.tables.first() else {
            return Err(fault!("table.no_table.to_save"));
        };
        let file_name = |table: &Table| {
            let stem = table.source.as_deref().and_then(Path::file_stem);
            stem.unwrap_or_default().to_string_lossy().into_owned()
        };
        let names = self.names.unwrap_or_else(|| self.tables.iter().map(file_name).collect());
        if names.len() != self.tables.len() {
            return Err(fault!(
                "table.bad_names.uneven",
                count = names.len(),
                other_count = self.tables.len()
            ));
        }
        let mut legal = Vec::new();
        for name in &names {
            legal.push(legal_sheet_name(name, &legal));
        }
        let named = |(name, table)| NamedTable { name: Some(name), table };
        let sheets: Vec<_> = legal.into_iter().zip(&self.tables).map(named).collect();
        let source = first.source.as_deref().unwrap_or(Path::new("table"));
        let destination = Destination::new(context.files, Some(self.path), None)?;
        let target = destination.target(
            context.files,
            source,
            Some(Format::Xlsx),
            Format::Xlsx,
            self.if_exists,
        )?;
        let path = save_tables(context, &target.path, target.clash, &sheets)?;
        Ok(Placed { path: SourceFile(path) })
    }
}
