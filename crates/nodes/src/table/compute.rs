use serde_json::json;
use tenon_engine::{About, Cell, Column, Context, Fault, Node, Style, Table, fault, fields};

use super::layout::{self, COMPUTED, Head};
use super::row_formula::RowFormula;
use super::spelling::has_digit;
use super::{Rows, columns};

fields! {
    pub struct Compute {
        table: Table => ("Table", "表格"),
        name: String => ("Column name", "列名")
            .help(("A column of this name is replaced.", "已有同名的列时，会替换它。")),
        expression: Option<String> => ("Formula", "公式").formula()
            .help((
                "Such as width * height, or row[\"Net weight\"] / 2. One date minus another gives days, and a date plus 30 a date. Arithmetic on an empty cell gives an empty cell.",
                "例如：单价 * 数量，或 row[\"净重 (kg)\"] / 2。两个日期相减得到天数，日期加 30 得到日期。空单元格参与运算，结果也为空。",
            )),
        value: Option<String> => ("Fixed value", "固定值")
            .help((
                "The same for every row, in place of a formula.",
                "每一行都填入这个值。填了这里，就不用写公式。",
            )),
        after: Option<Column> => ("After the column", "放在这一列之后")
            .help(("A new column goes last if not given.", "不填，新列就放在最后。")),
        before: Option<Column> => ("Before the column", "放在这一列之前"),
    }
}

impl Node for Compute {
    type Output = Rows;

    fn about() -> About {
        About::new("table.compute", "Compute a column", "计算列")
            .description(
                "Adds or replaces a column, from a formula over each row or with a fixed value.",
                "用公式逐行计算，或用固定值，新增或替换一列。",
            )
            .keywords(
                "add column, new column, calculate, formula, multiply, divide, plus, minus, \
                 derive, concatenate, calculated field, derived",
                "加一列, 新增列, 计算, 公式, 乘, 除以, 相加, 相减, 拼接, 算出, 计算列",
            )
            .needs_one_of(&["expression", "value"])
            .example(
                ("add a column leaves that is pages / 2", "加一列 leaves，等于 pages / 2"),
                json!({ "table": "books.csv", "name": "leaves", "expression": "pages / 2" }),
                json!({ "table": { "columns": ["title", "author", "pages", "lent", "note", "leaves"] } }),
            )
            .example(
                ("work out spring as March + April", "算出 spring，也就是 March + April"),
                json!({ "table": "rainfall.csv", "name": "spring", "expression": "March + April" }),
                json!({ "table": { "first_rows": [["Bergen", "170.1", "110.2", 280.3], ["Cairo", "4", null, null]] } }),
            )
            .example(
                ("give every row a column status that says checked", "每行加上 status 列，都填 checked"),
                json!({ "table": "rainfall.csv", "name": "status", "value": "checked" }),
                json!({ "table": { "first_rows": [["Bergen", "170.1", "110.2", "checked"], ["Cairo", "4", null, "checked"]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let table = &self.table;
        if self.expression.is_some() == self.value.is_some() {
            return Err(fault!("table.no_value.new_column"));
        }
        let formula =
            self.expression.as_deref().map(|it| RowFormula::new(it, table)).transpose()?;
        let fixed = layout::typed_cell(self.value.as_deref().unwrap_or_default());
        // Letters name a column only if it is empty, since "A" may be meant as a new heading.
        let is_empty = |column: &usize| table.rows.iter().all(|row| row[*column].text().is_empty());
        let lettered = columns::find(table, &Column(self.name.clone())).ok().filter(is_empty);
        let name = lettered.map_or(&self.name, |column| &table.columns[column]);
        let replaced = columns::position(&table.columns, name);
        let cell = |place: usize| match &formula {
            // A total of products is not the product of the totals. Only its label stays.
            _ if !table.rows[place].is_data() => {
                let old = replaced.map(|column| &table.rows[place][column]);
                Ok((old.filter(|cell| !has_digit(cell)).cloned().unwrap_or_default(), Style::PLAIN))
            }
            Some(formula) => context.checkpoint().and_then(|()| formula.cell(place)),
            None => Ok((fixed.clone(), Style::PLAIN)),
        };
        let cells: Vec<(Cell, Style)> =
            (0..table.row_count()).map(cell).collect::<Result<_, _>>()?;
        let computed = layout::with_column(table, Head::new(name, COMPUTED), cells);
        let next = match (&self.after, &self.before) {
            (Some(column), _) => columns::find(table, column)? + 1,
            (None, Some(column)) => columns::find(table, column)?,
            (None, None) => return Ok(Rows { table: computed }),
        };
        let own = replaced.unwrap_or(table.columns.len());
        let mut order = columns::others(&computed, &[own]);
        order.insert(order.partition_point(|&place| place < next), own);
        Ok(Rows { table: layout::narrow(&computed, &order).revising(table) })
    }
}
