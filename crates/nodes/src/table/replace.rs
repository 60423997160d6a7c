use serde_json::json;
use tenon_engine::{About, Cell, Column, Context, Fault, Node, Table, fault, fields};

use super::row_formula::iso_date;
use super::{Rows, columns, layout};
use crate::help;
use crate::text::pattern;
use crate::text::replace::expansion;

fields! {
    pub struct Replace {
        table: Table => ("Table", "表格"),
        find: String => ("Find", "查找").help(("Letter case counts.", "区分大小写。")),
        with: String => ("Replace with", "替换为").default(""),
        columns: Option<Vec<Column>> => ("Columns", "列").help(help::ALL_COLUMNS),
        whole_cell: bool => ("Whole cells only", "仅匹配整个单元格").default(false),
        regex: bool => ("Regular expression", "正则表达式").default(false)
            .help(("The replacement can have $1 for a (group).", "替换内容里可以用 $1 表示第一个（分组）。")),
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
            .example(
                (r"in name, replace the pattern \s+ with _", r"把 name 列里匹配正则 \s+ 的内容换成 _"),
                json!({ "table": "authors.csv", "find": r"\s+", "with": "_", "columns": ["name"], "regex": true }),
                json!({ "table": { "first_rows": [["Austen", "Jane_Austen"], ["Woolf", "Virginia_Woolf_"]] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Rows, Fault> {
        if self.find.is_empty() {
            return Err(fault!("table.no_value.to_find"));
        }
        let places = columns::named_or_all(&self.table, self.columns)?;
        let source = match self.whole_cell {
            true => format!(r"\A\s*(?:{})\s*\z", self.find),
            false => self.find.clone(),
        };
        let regex = self.regex.then(|| pattern::compile(&source, true, false)).transpose()?;
        let with =
            regex.as_ref().map_or(Ok((&self.with).into()), |it| expansion(&self.with, it))?;
        let table = layout::edit(&self.table, &places, |_, cell| {
            let text = cell.text();
            let new = match (&regex, self.whole_cell) {
                (Some(regex), _) => {
                    regex.is_match(&text).then(|| regex.replace_all(&text, &*with).into_owned())?
                }
                (_, true) => (text.trim() == self.find.trim()).then(|| self.with.clone())?,
                _ => text.contains(&self.find).then(|| text.replace(&self.find, &self.with))?,
            };
            Some(match cell {
                Cell::Number(_) => layout::typed_cell(&new),
                Cell::Date(_) if let Some(date) = iso_date(&new) => Cell::Date(date),
                _ => Cell::from(&*new),
            })
        });
        Ok(Rows { table })
    }
}
