use indexmap::IndexSet;
use serde_json::json;
use tenon_engine::{About, Column, Context, Fault, Node, Table, fault, fields};

use super::{Rows, columns, layout};

fields! {
    pub struct Select {
        table: Table => ("Table", "表格"),
        columns: Vec<Column> => ("Columns", "列")
            .help(("The ones to keep, in the order wanted.", "要保留的列，按想要的顺序填写。")),
    }
}

impl Node for Select {
    type Output = Rows;

    fn about() -> About {
        About::new("table.select", "Keep columns", "选择列")
            .description(
                "Keeps some columns, in a given order.",
                "只保留指定的列，并按给定顺序排列。",
            )
            .keywords(
                "select, pick, only, columns, fields, extract, reorder",
                "保留列, 只要, 提取, 字段, 几列, 列顺序",
            )
            .example(
                ("I only need the title and pages columns", "只要 title 和 pages 两列"),
                json!({ "table": "books.csv", "columns": ["title", "pages"] }),
                json!({ "table": { "columns": ["title", "pages"], "row_count": 5 } }),
            )
            .example(
                ("pull out lent, author and title, in that order", "依次提取 lent、author、title"),
                json!({ "table": "books.csv", "columns": ["lent", "author", "title"] }),
                json!({ "table": { "columns": ["lent", "author", "title"] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Rows, Fault> {
        let table = self.table;
        let places: IndexSet<usize> =
            columns::find_all(&table, &self.columns)?.into_iter().collect();
        if places.is_empty() {
            return Err(fault!("table.no_column.none_chosen"));
        }
        Ok(Rows { table: layout::narrow(&table, &Vec::from_iter(places)) })
    }
}
