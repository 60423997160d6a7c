use serde_json::json;
use tenon_engine::{About, Cell, Column, Context, Fault, Node, Table, fields};

use super::{Rows, columns, layout};
use crate::help;

fields! {
    pub struct Fill {
        table: Table => ("Table", "表格"),
        columns: Option<Vec<Column>> => ("Columns", "列").help(help::ALL_COLUMNS),
        value: Option<String> => ("With", "填充值")
            .help((
                "The nearest filled cell above if not given.",
                "不填，就用上方最近的非空单元格。",
            )),
    }
}

impl Node for Fill {
    type Output = Rows;

    fn about() -> About {
        About::new("table.fill", "Fill empty cells", "填充空单元格")
            .description(
                "Fills empty cells with a value, or from the cell above.",
                "用指定的值或上方单元格的内容填充空单元格。",
            )
            .keywords(
                "blanks, missing, gaps, default, fill down, carry down, null, value above",
                "空白, 空值, 缺失, 补上, 向下填充, 默认值, 补全, 填上, 补齐",
            )
            .example(
                ("put 0 wherever a cell is blank", "空白的格子都填 0"),
                json!({ "table": "rainfall.csv", "value": "0" }),
                json!({ "table": { "first_rows": [["Bergen"], ["Cairo", "4", 0]] } }),
            )
            .example(
                ("fill the gaps in April from the row above", "April 列的空格用上一行的补上"),
                json!({ "table": "rainfall.csv", "columns": ["April"] }),
                json!({ "table": { "first_rows": [["Bergen"], ["Cairo", "4", "110.2"]] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Rows, Fault> {
        let places = columns::named_or_all(&self.table, self.columns)?;
        let value = self.value.as_deref().map(layout::typed_cell);
        let mut above: Vec<Option<Cell>> = vec![None; self.table.columns.len()];
        let table = layout::edit(&self.table, &places, |place, cell| {
            if cell.is_blank() {
                return value.as_ref().or(above[place].as_ref()).cloned();
            }
            above[place] = Some(cell.clone());
            None
        });
        Ok(Rows { table })
    }
}
