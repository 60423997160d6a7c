use serde_json::json;
use tenon_engine::{About, Column, Context, Fault, Node, Table, Value, fields};

use super::{columns, totals, values};

fields! {
    pub struct ColumnValues {
        table: Table => ("Table", "表格"),
        column: Column => ("Column", "列"),
    }

    pub struct Cells {
        items: Vec<Value> => ("Values", "值")
            .help(("As written, without the empty cells.", "保持原样，不含空单元格。")),
    }
}

impl Node for ColumnValues {
    type Output = Cells;

    fn about() -> About {
        About::new("table.column", "A column as a list", "把一列转成列表")
            .description(
                "Gives the values of one column as a list.",
                "取出某一列的所有值，得到一个列表。",
            )
            .keywords(
                "values of, list of, pluck, each value, column to list",
                "取一列, 某列的值, 列表, 每个值",
            )
            .example(
                ("list every town", "列出所有的 town"),
                json!({ "table": "rainfall.csv", "column": "town" }),
                json!({ "items": ["Bergen", "Cairo"] }),
            )
            .example(
                ("get the values in the note column", "取出 note 列里的值"),
                json!({ "table": "books.csv", "column": "note" }),
                json!({ "items": ["signed", "torn cover"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Cells, Fault> {
        let place = columns::find(&self.table, &self.column)?;
        let table = totals::left_out(&self.table, context)?;
        let cells = table.rows.iter().zip(values::of(&table, place));
        let filled = cells.filter(|(row, _)| !row[place].is_blank());
        Ok(Cells { items: filled.map(|(_, value)| value).collect() })
    }
}
