use serde_json::json;
use tenon_engine::{About, Column, Context, Fault, Node, Table, fault, fields};

use super::layout::{self, Head};
use super::{Rows, columns};

fields! {
    pub struct Rename {
        table: Table => ("Table", "表格"),
        columns: Vec<Renaming> => ("Columns", "列"),
    }

    pub struct Renaming {
        column: Column => ("Column", "列"),
        name: String => ("New name", "新名称"),
    }
}

impl Node for Rename {
    type Output = Rows;

    fn about() -> About {
        About::new("table.rename", "Rename columns", "重命名列")
            .description(
                "Gives columns other names.",
                "修改列的名称。",
            )
            .keywords(
                "header, heading, column name, relabel, call, column title",
                "列名, 表头, 改名, 字段名, 改叫, 列标题",
            )
            .example(
                ("call the lent column borrowed", "把 lent 列改名为 borrowed"),
                json!({ "table": "books.csv", "columns": [{ "column": "lent", "name": "borrowed" }] }),
                json!({ "table": { "columns": ["title", "author", "pages", "borrowed", "note"] } }),
            )
            .example(
                ("change the heading title to Book and author to Writer", "表头 title 改成 Book，author 改成 Writer"),
                json!({ "table": "books.csv", "columns": [{ "column": "title", "name": "Book" }, { "column": "author", "name": "Writer" }] }),
                json!({ "table": { "columns": ["Book", "Writer", "pages", "lent", "note"] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Rows, Fault> {
        let mut heads = Head::all(&self.table);
        for Renaming { column, name } in &self.columns {
            heads[columns::find(&self.table, column)?].name = name.trim().to_owned();
        }
        for name in self.columns.iter().map(|renaming| renaming.name.trim()) {
            if name.is_empty() || heads.iter().filter(|head| head.name == name).count() > 1 {
                return Err(fault!("table.bad_names.column_name", name));
            }
        }
        Ok(Rows {
            table: layout::build(&self.table, heads, self.table.rows.clone()).revising(&self.table),
        })
    }
}
