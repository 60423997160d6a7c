use std::sync::Arc;

use serde_json::json;
use tenon_engine::{
    About, Cell, Column, Context, Fault, Node, Notation, Row, Style, Table, choices, fields,
};

use super::layout::{self, COMPUTED, Head};
use super::pattern::{DatePattern, NumberPattern};
use super::spelling::{Moment, Number, Parsed, Spelled};
use super::{Rows, columns};

fields! {
    pub struct Reformat {
        table: Table => ("Table", "表格"),
        column: Column => ("Column", "列"),
        kind: CellKind => ("As", "类型"),
        pattern: Option<String> => ("Pattern", "格式")
            .help((
                "Such as DD/MM/YYYY, YYYY-MM-DD HH:mm, 0.00, #,##0 or 0%.",
                "例如 YYYY年M月D日、YYYY-MM-DD HH:mm、0.00、#,##0 或 0%。",
            )),
    }
}

choices! {
    pub enum CellKind {
        Date = ("date", "Dates", "日期"),
        Number = ("number", "Numbers", "数字"),
        Text = ("text", "Text", "文本"),
    }
}

impl Node for Reformat {
    type Output = Rows;

    fn about() -> About {
        About::new("table.format", "Format a column", "设置列的格式")
            .description(
                "Makes a column dates, numbers or text, and can write it after a pattern.",
                "把一列设为日期、数字或文本，并可按指定格式改写。",
            )
            .keywords(
                "date format, number format, decimals, round, type, as text, as number, percent, \
                 normalize",
                "日期格式, 数字格式, 保留小数, 四舍五入, 类型, 转成文本, 转成数字, 统一格式",
            )
            .example(
                ("write the born dates as DD.MM.YYYY", "把 born 的日期写成 DD.MM.YYYY"),
                json!({ "table": "authors.csv", "column": "born", "kind": "date", "pattern": "DD.MM.YYYY" }),
                json!({ "table": { "first_rows": [["Austen", "Jane Austen", "16.12.1775"], ["Woolf", "Virginia  Woolf ", "25.01.1882"]] } }),
            )
            .example(
                ("show the March numbers like 0.00", "March 的数字按 0.00 显示"),
                json!({ "table": "rainfall.csv", "column": "March", "kind": "number", "pattern": "0.00" }),
                json!({ "table": { "first_rows": [["Bergen", "170.10"], ["Cairo", "4.00"]] } }),
            )
            .example(
                ("treat pots as text", "把 pots 当作文本"),
                json!({ "table": "plants.xlsx", "column": "pots", "kind": "text" }),
                json!({ "table": { "first_rows": [["tulip", "12"]] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Rows, Fault> {
        let table = &self.table;
        let place = columns::find(table, &self.column)?;
        let (cells, notation): (Vec<Cell>, _) = match (self.kind, self.pattern.as_deref()) {
            (CellKind::Text, None) => {
                let cells = table.rows.iter().map(|row| Cell::from(&*row.shown(place)));
                (cells.collect(), Notation { untyped: false, ..table.notation_of(place) })
            }
            (CellKind::Number, None) => (
                rewrite(table, place, |number: Number| Ok(Cell::Number(number.amount())))?,
                COMPUTED,
            ),
            (CellKind::Date, None) => {
                (rewrite(table, place, |date: Moment| Ok(Cell::Date(date.civil)))?, COMPUTED)
            }
            (kind, Some(pattern))
                if kind == CellKind::Number
                    || (kind == CellKind::Text && pattern.contains(['0', '#'])) =>
            {
                let pattern = NumberPattern::new(pattern)?;
                let write = |number: Number| Ok(Cell::from(&*pattern.write(number.amount())));
                // A spreadsheet should still be able to add them up.
                (
                    rewrite(table, place, write)?,
                    Notation { untyped: kind == CellKind::Number, ..COMPUTED },
                )
            }
            (_, Some(pattern)) => {
                let pattern = DatePattern::new(pattern)?;
                let write = |date: Moment| Ok(Cell::from(&*pattern.write(date.civil)?));
                (
                    rewrite(table, place, write)?,
                    Notation { date_order: pattern.order(), ..COMPUTED },
                )
            }
        };
        let head = Head { notation, ..Head::of(table, place) };
        // A workbook gets the numbers back, and shows them after the pattern.
        let is_code = |pattern: &&str| pattern.chars().all(|sign| "0#,.%".contains(sign));
        let code = self.pattern.as_deref().filter(is_code).map(Arc::<str>::from);
        let style = |row: &Row| match (self.kind, &self.pattern) {
            (CellKind::Number | CellKind::Date, None) => row.style(place).clone(),
            (CellKind::Number, _) => Style { format: code.clone(), ..row.style(place).clone() },
            _ => Style { format: None, ..row.style(place).clone() },
        };
        let cells = cells.into_iter().zip(table.rows.iter().map(style));
        Ok(Rows { table: layout::with_column(table, head, cells) })
    }
}

/// A gap such as `N/A` stays as it is.
fn rewrite<T: Spelled>(
    table: &Table,
    place: usize,
    write: impl Fn(T) -> Result<Cell, Fault>,
) -> Result<Vec<Cell>, Fault> {
    let values = Parsed::strictly(table, place)?.into_iter().zip(table.rows.iter());
    values.map(|(value, row)| value.map_or_else(|| Ok(row[place].clone()), &write)).collect()
}
