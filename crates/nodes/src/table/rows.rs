use std::sync::Arc;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Table, Value, fields};

use super::{totals, values};

fields! {
    pub struct ToRows {
        table: Table => ("Table", "表格"),
    }

    pub struct Records {
        items: Vec<Value> => ("Rows", "各行")
            .help((
                "Text stays as written, and an empty cell is empty text.",
                "文字保持原样，空单元格是空文字。",
            )),
    }
}

impl Node for ToRows {
    type Output = Records;

    fn about() -> About {
        About::new("table.rows", "Rows as a list", "把各行转成列表")
            .description(
                "Gives the rows of a table as records, to go through one by one.",
                "把表格的每一行变成一条记录，以便逐行处理。",
            )
            .keywords(
                "each row, every line, records, loop over rows, iterate, row by row, one by one",
                "每一行, 逐行, 记录, 遍历, 每条, 一行一行, 逐条",
            )
            .example(
                ("go through the table row by row", "逐行处理这个表格"),
                json!({ "table": "plants.xlsx" }),
                json!({ "items": [{ "plant": "tulip", "pots": 12 }] }),
            )
            .example(
                ("take each line as a record", "把每一行当作一条记录"),
                json!({ "table": "rainfall.csv" }),
                json!({ "items": [{ "town": "Bergen", "March": "170.1" }, { "town": "Cairo", "April": "" }] }),
            )
    }

    fn run(self, context: &Context) -> Result<Records, Fault> {
        let table = totals::data(&self.table, context);
        let mut columns: Vec<_> =
            (0..table.columns.len()).map(|it| values::of(&table, it)).collect();
        let record = |_| {
            let values = columns.iter_mut().filter_map(Iterator::next).map(|value| match value {
                // A template would spell a missing value out as "none".
                Value::Null => Value::Text("".into()),
                value => value,
            });
            Value::Record(Arc::new(table.columns.iter().cloned().zip(values).collect()))
        };
        Ok(Records { items: table.rows.iter().map(record).collect() })
    }
}
