use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, Table, TargetFile, fields};
use tenon_workbook::{Position, TableRegion};
use tenon_workflow::Effect;

use super::contents::Contents;
use super::file::{self, Open, Result};
use super::matching;
use crate::file::Placed;
use crate::table::totals;

fields! {
    pub struct Append {
        table: Table => ("Rows to add", "要追加的行"),
        path: TargetFile => ("Workbook", "工作簿")
            .help(("It is changed in place, or created if need be.", "会直接修改它，不存在时会自动新建。")),
        sheet: Option<String> => ("Sheet", "工作表").help(super::FITTING_SHEET),
    }
}

impl Node for Append {
    type Output = Placed;

    fn about() -> About {
        About::new("workbook.append", "Add rows to a workbook", "向工作簿追加行")
            .description(
                "Adds a table's rows under those of an Excel sheet, by column name. Formats and formulas are filled down, and totals grow.",
                "按列名把表格的行追加到 Excel 工作表末尾。格式和公式会向下填充，合计范围随之扩大。",
            )
            .keywords(
                "append, add to the end, ledger, register, log, master file, running list, existing excel, new entries, bottom",
                "追加, 添加到末尾, 台账, 总表, 登记, 记账, 续写, 已有的表, 录入",
            )
            .effects(&[Effect::WritesFiles])
            .example(
                ("add the rows to the Spring sheet of plants.xlsx", "把这些行追加到 plants.xlsx 的 Spring 工作表"),
                json!({ "table": "plants.xlsx", "path": "plants.xlsx", "sheet": "Spring" }),
                json!({ "path": "plants.xlsx" }),
            )
            .example(
                ("enter them at the end of loans.xlsx", "登记到 loans.xlsx 的末尾"),
                json!({ "table": "books.csv", "path": "loans.xlsx" }),
                json!({ "path": "loans.xlsx" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let table = totals::left_out(&self.table, context)?;
        let path = file::edit_or_create(context, &self.path, |open| {
            let sheet = self.sheet.as_deref().and_then(|name| open.find_sheet(name));
            if open.is_new() || (sheet.is_none() && self.sheet.is_some()) {
                return open.add_sheet(self.sheet, &table);
            }
            let contents = Contents::of(&table);
            let candidates = sheet.map_or_else(|| open.book.visible_sheets(), |sheet| vec![sheet]);
            let empty = candidates.iter().map(|&sheet| open.book.is_empty(sheet));
            if !empty.collect::<Result<Vec<_>, _>>()?.contains(&false)
                && let Some(&first) = candidates.first()
            {
                return Ok(open.book.replace_sheet(first, &contents)?);
            }
            if table.rows.is_empty() {
                return Ok(());
            }
            let heading = open.heading_for(sheet, &table)?;
            let mut block = open.block_under(&heading)?;
            open.refuse_renamed(&block, &heading.names, &table)?;
            let places = open.place_columns(&mut block, &heading.names, &contents)?;
            open.book.sum_by_formula(&block)?;
            open.append(&mut block, &contents, &places, &Vec::from_iter(0..table.row_count()))
        })?;
        Ok(Placed { path: SourceFile(path) })
    }
}

impl Open<'_> {
    /// A column that the sheet lacks, beside one that would stay empty, may be the same one under
    /// another name.
    fn refuse_renamed(
        &mut self,
        block: &TableRegion,
        names: &[String],
        table: &Table,
    ) -> Result<()> {
        let places = matching::by_name(names, &table.columns);
        let Some(unknown) = places.iter().position(Option::is_none) else { return Ok(()) };
        for (place, &column) in block.columns.iter().enumerate() {
            if !places.contains(&Some(place)) && !self.book.is_computed(block, column)? {
                return Err(self.lacks_column(names, &table.columns[unknown]).into());
            }
        }
        Ok(())
    }

    /// Adds some `rows` of a table, whose columns are at `places` in the block.
    pub fn append(
        &mut self,
        block: &mut TableRegion,
        contents: &Contents,
        places: &[usize],
        rows: &[usize],
    ) -> Result<()> {
        let (kinds, start, mut cells) = (self.kinds(block)?, block.end(), Vec::new());
        self.book.add_rows(block, rows.len())?;
        for (at, &row) in (start..).zip(rows) {
            for (from, &to) in places.iter().enumerate() {
                if !contents.table.rows[row][from].is_blank() {
                    cells.push((
                        Position::new(at, block.columns[to]),
                        contents.fitted(row, from, kinds[to])?,
                    ));
                }
            }
        }
        Ok(self.book.put(block.sheet, &cells)?)
    }
}
