use std::path::Path;

use serde_json::json;
use tenon_engine::{About, Cell, Context, Fault, Node, SourceFile, Table, fault, fields};
use tenon_workflow::Effect;

use super::body::{self, shown};
use super::xml::Element;
use crate::document::part_name;
use crate::table::format::grid::Grid;

/// Word's own limit.
const MAX_COLUMNS: usize = 63;

fields! {
    pub struct Tables {
        file: SourceFile => ("Word file", "Word 文件"),
        number: u32 => ("Which table", "第几个表格").min(1).default(1)
            .help(("Empty tables don't count.", "空表格不算在内。")),
    }

    pub struct Found {
        table: Table => ("Table", "表格"),
        tables: Vec<Table> => ("All tables", "全部表格"),
    }
}

impl Node for Tables {
    type Output = Found;

    fn about() -> About {
        About::new("word.tables", "Get a Word document's tables", "提取 Word 表格")
            .description(
                "Gives the tables in a .docx file. A cell merged over rows counts for each of them.",
                "给出 .docx 文件里的表格。跨行合并的单元格，每一行都会有它的值。",
            )
            .keywords("docx, extract, table, rows, word to excel", "提取表格, 文档, 表格, 转成表格")
            .effects(&[Effect::ReadsFiles])
            .example(
                ("get the table out of menu.docx", "取出 menu.docx 里的表格"),
                json!({ "file": "menu.docx" }),
                json!({ "table": { "columns": ["dish", "price"], "first_rows": [["soup", "4"]] } }),
            )
            .example(
                ("take table 2 of the document", "取文档中的第 2 个表格"),
                json!({ "file": "menu.docx", "number": 2 }),
                json!({ "table": { "columns": ["wine", "year"] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Found, Fault> {
        let document = body::read(context.files, &self.file)?;
        let mut tables = Vec::new();
        for element in shown(&document, "tbl") {
            context.checkpoint()?;
            let grid = grid(element, &self.file)?;
            if !grid.is_empty() {
                let mut table = grid.into_table()?;
                table.source = Some(part_name(&self.file, tables.len() + 1, "xlsx"));
                table.notation.untyped = true;
                tables.push(table);
            }
        }
        let table = tables.get(self.number as usize - 1).cloned().ok_or_else(|| {
            let (name, count) = (self.file.display(), tables.len());
            fault!("word.no_such_table", number = self.number, name, count)
        })?;
        Ok(Found { table, tables })
    }
}

fn grid<'p>(table: &Element, path: &'p Path) -> Result<Grid<'p>, Fault> {
    let columns = |setting: Option<&Element>| {
        setting.and_then(|setting| setting.value.parse().ok()).unwrap_or(0).min(MAX_COLUMNS)
    };
    let mut grid = Grid::new(path);
    let mut above = Vec::new();
    for row in shown(table, "tr") {
        let mut cells = vec![Cell::Empty; columns(row.find(&["trPr", "gridBefore"]))];
        for cell in shown(row, "tc") {
            let place = cells.len();
            let merge = cell.find(&["tcPr", "vMerge"]);
            cells.push(if merge.is_some_and(|merge| merge.value != "restart") {
                above.get(place).cloned().unwrap_or_default()
            } else {
                body::text(cell).trim().into()
            });
            cells.resize(place + columns(cell.find(&["tcPr", "gridSpan"])).max(1), Cell::Empty);
        }
        above.clone_from(&cells);
        grid.push(cells)?;
    }
    Ok(grid)
}
