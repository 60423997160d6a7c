use serde_json::json;
use tenon_engine::{About, Cell, Column, Context, Fault, Node, Table, fields};

use super::{Rows, columns, layout};
use crate::help;

fields! {
    pub struct Replace {
        table: Table => ("Table", "表格"),
        find: String => ("Find", "查找").help(("Letter case counts.", "区分大小写。")),
        with: String => ("Replace with", "替换为").default(""),
        columns: Option<Vec<Column>> => ("Columns", "列").help(help::ALL_COLUMNS),
        whole_cell: bool => ("Whole cells only", "仅匹配整个单元格").default(false),
    }
}

impl Node for Replace {
    type Output = Rows;

    fn about() -> About {
        About::new("table.replace", "Replace in cells", "替换单元格内容")
            .description(
                "Replaces or removes a text in the cells of a table.",
                "替换或删除表格单元格中的某段文字。",
            )
            .keywords(
                "find and replace, substitute, change values, recode, cells, column",
                "查找替换, 改成, 换成, 单元格, 批量修改",
            )
            .example(
                ("in the table, change Bergen to Oslo", "把表里的 Bergen 换成 Oslo"),
                json!({ "table": "rainfall.csv", "find": "Bergen", "with": "Oslo" }),
                json!({ "table": { "first_rows": [["Oslo"], ["Cairo"]] } }),
            )
            .example(
                ("take the word Jane out of the name column", "删掉 name 列里的 Jane"),
                json!({ "table": "authors.csv", "find": "Jane", "columns": ["name"] }),
                json!({ "table": { "first_rows": [["Austen", " Austen"], ["Woolf"]] } }),
            )
            .example(
                ("cells that are exactly 4 should become 5", "内容正好是 4 的单元格改成 5"),
                json!({ "table": "rainfall.csv", "find": "4", "with": "5", "whole_cell": true }),
                json!({ "table": { "first_rows": [["Bergen"], ["Cairo", "5"]] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Rows, Fault> {
        if self.find.is_empty() {
            let hint = "Say what to replace. To fill empty cells, use table.fill.";
            return Err(Fault::new("table.no_value", "there is nothing to find", hint));
        }
        let places = columns::named_or_all(&self.table, self.columns)?;
        let table = layout::edit(&self.table, &places, |_, cell| {
            let text = cell.text();
            let new = match self.whole_cell {
                true => (text.trim() == self.find.trim()).then(|| self.with.clone())?,
                false => text.contains(&self.find).then(|| text.replace(&self.find, &self.with))?,
            };
            Some(if matches!(cell, Cell::Number(_)) {
                layout::typed_cell(&new)
            } else {
                Cell::from(&*new)
            })
        });
        Ok(Rows { table })
    }
}
