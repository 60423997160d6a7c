use serde_json::json;
use tenon_engine::{About, Cell, Column, Context, Fault, Node, Table, fields};

use super::{Rows, columns, layout};
use crate::help;

fields! {
    pub struct Trim {
        table: Table => ("Table", "表格"),
        columns: Option<Vec<Column>> => ("Columns", "列").help(help::ALL_COLUMNS),
        inside: bool => ("Also inside", "也清理中间的空格").default(false)
            .help((
                "Spaces and line breaks between words become one space.",
                "文字中间连续的空格和换行会变成一个空格。",
            )),
    }
}

impl Node for Trim {
    type Output = Rows;

    fn about() -> About {
        About::new("table.trim", "Trim cells", "去除单元格空格")
            .description(
                "Removes the spaces around the text in cells.",
                "去掉单元格文字前后的空格。",
            )
            .keywords(
                "whitespace, spaces, strip, clean up, leading, trailing",
                "空格, 空白字符, 首尾, 清理, 多余空格",
            )
            .example(
                ("strip the spaces around every cell", "去掉每个单元格首尾的空格"),
                json!({ "table": "authors.csv" }),
                json!({ "table": { "first_rows": [["Austen"], ["Woolf", "Virginia  Woolf"]] } }),
            )
            .example(
                ("clean up name, double spaces too", "清理 name 列，中间多余的空格也去掉"),
                json!({ "table": "authors.csv", "columns": ["name"], "inside": true }),
                json!({ "table": { "first_rows": [["Austen"], ["Woolf", "Virginia Woolf"]] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Rows, Fault> {
        let places = columns::named_or_all(&self.table, self.columns)?;
        let table = layout::edit(&self.table, &places, |_, cell| {
            let Cell::Text(text) = cell else { return None };
            // Text from web pages brings spaces that have no width.
            let text = text
                .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}'));
            Some(match self.inside {
                true => Cell::from(&*text.split_whitespace().collect::<Vec<_>>().join(" ")),
                false => text.into(),
            })
        });
        Ok(Rows { table })
    }
}
