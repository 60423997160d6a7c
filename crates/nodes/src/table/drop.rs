use serde_json::json;
use tenon_engine::{About, Column, Context, Fault, Node, Table, fault, fields};

use super::{Rows, columns, layout};

fields! {
    pub struct DropColumns {
        table: Table => ("Table", "表格"),
        columns: Vec<Column> => ("Columns", "列").help(("The ones to remove.", "要删除的列。")),
    }
}

impl Node for DropColumns {
    type Output = Rows;

    fn about() -> About {
        About::new("table.drop", "Remove columns", "删除列")
            .description("Removes some columns, and keeps the rest.", "删除指定的列，其余的保留。")
            .keywords(
                "delete column, without, leave out, omit, hide, fields, unwanted columns",
                "删掉列, 去掉列, 不要这列, 移除, 字段, 多余的列",
            )
            .example(
                ("delete the note column", "删掉 note 这一列"),
                json!({ "table": "books.csv", "columns": ["note"] }),
                json!({ "table": { "columns": ["title", "author", "pages", "lent"] } }),
            )
            .example(
                ("leave out pages and lent", "不要 pages 和 lent 两列"),
                json!({ "table": "books.csv", "columns": ["pages", "lent"] }),
                json!({ "table": { "columns": ["title", "author", "note"] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Rows, Fault> {
        let kept = columns::others(&self.table, &columns::find_all(&self.table, &self.columns)?);
        if kept.is_empty() {
            return Err(fault!("table.no_column.none_left"));
        }
        Ok(Rows { table: layout::narrow(&self.table, &kept) })
    }
}
