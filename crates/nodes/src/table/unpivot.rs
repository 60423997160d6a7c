use serde_json::json;
use tenon_engine::{About, Cell, Column, Context, Fault, Node, Row, RowBuilder, Table, fields};

use super::layout::{self, COMPUTED, Head};
use super::{Rows, columns, totals};

fields! {
    pub struct Unpivot {
        table: Table => ("Table", "表格"),
        keep: Vec<Column> => ("Columns that stay", "保持不变的列")
            .help((
                "Each filled cell of the others becomes a row.",
                "其他列里每个有内容的单元格，都会变成一行。",
            )),
        name_column: String => ("Column for the names", "名称列").default("name"),
        value_column: String => ("Column for the values", "数值列").default("value"),
    }
}

impl Node for Unpivot {
    type Output = Rows;

    fn about() -> About {
        About::new("table.unpivot", "Unpivot a table", "逆透视")
            .description(
                "Turns columns into rows of a name and a value.",
                "把多列转成多行，每行一个名称和一个值。",
            )
            .keywords(
                "melt, wide to long, columns to rows, gather, flatten, long format, tidy data",
                "列转行, 宽表转长表, 一维表, 展开, 逆透视",
            )
            .example(
                ("turn all columns but town into rows", "除 town 以外的列都转成行"),
                json!({ "table": "rainfall.csv", "keep": ["town"] }),
                json!({ "table": { "first_rows": [["Bergen", "March", "170.1"], ["Bergen", "April", "110.2"], ["Cairo", "March", "4"]] } }),
            )
            .example(
                ("make it a long list by town, with the columns month and mm", "按 town 转成长表，新列叫 month 和 mm"),
                json!({ "table": "rainfall.csv", "keep": ["town"], "name_column": "month", "value_column": "mm" }),
                json!({ "table": { "columns": ["town", "month", "mm"] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let table = &totals::data(&self.table, context);
        let kept = columns::find_all(table, &self.keep)?;
        let turned = columns::others(table, &kept);
        let notation = layout::shared(turned.iter().map(|&place| table.notation_of(place)));
        let mut heads = Head::at(table, &kept);
        heads.extend([
            Head::new(&self.name_column, COMPUTED),
            Head::new(&self.value_column, notation),
        ]);
        let filled = |row: &Row| turned.iter().filter(|&&place| !row[place].is_blank()).count();
        layout::check_size(table.rows.iter().map(filled).sum(), heads.len())?;
        let (mut rows, mut builder) = (Vec::new(), RowBuilder::default());
        for row in table.rows.iter() {
            for &place in turned.iter().filter(|&&place| !row[place].is_blank()) {
                builder.copy(row, kept.iter().copied()).push(Cell::from(&*table.columns[place]));
                rows.push(builder.copy(row, [place]).finish(row.kind()));
            }
        }
        Ok(Rows { table: layout::build(table, heads, rows) })
    }
}
