use serde_json::json;
use tenon_engine::{About, Column, Context, Fault, Node, Table, fields};

use super::aggregate::groups;
use super::{Rows, columns, totals};

fields! {
    pub struct Top {
        table: Table => ("Table", "表格"),
        count: u32 => ("Number of rows", "行数").min(1),
        from_end: bool => ("From the end", "从末尾取").default(false),
        by: Option<Vec<Column>> => ("For each", "分组列")
            .help(("Keeps that many rows of each group.", "每一组各保留这么多行。")),
    }
}

impl Node for Top {
    type Output = Rows;

    fn about() -> About {
        About::new("table.top", "Keep the first rows", "取前几行")
            .description(
                "Keeps a number of rows from the top, or from the end.",
                "只保留最前面或最后面的若干行。",
            )
            .keywords(
                "top, first, head, limit, take, leading, last, tail, first rows, bottom rows",
                "前几名, 前几条, 最前, 开头, 前, 最后几行, 末尾, 前十, 前几行",
            )
            .example(
                ("take just the first 2 rows", "只取前 2 行"),
                json!({ "table": "books.csv", "count": 2 }),
                json!({ "table": { "row_count": 2 } }),
            )
            .example(
                ("limit it to the top 4", "保留排在最前的 4 条"),
                json!({ "table": "books.csv", "count": 4 }),
                json!({ "table": { "row_count": 4 } }),
            )
            .example(
                ("I want the last 3 lines", "要最后 3 行"),
                json!({ "table": "books.csv", "count": 3, "from_end": true }),
                json!({ "table": { "first_rows": [["The Waves"], ["Candide"], ["Emma"]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let (table, count) = (totals::data(&self.table, context), self.count as usize);
        let by = columns::find_all(&table, &self.by.unwrap_or_default())?;
        let ends = |rows: Vec<usize>| {
            let start = if self.from_end { rows.len().saturating_sub(count) } else { 0 };
            rows.into_iter().skip(start).take(count)
        };
        let mut kept: Vec<_> = groups(&table, &by).into_iter().flat_map(ends).collect();
        kept.sort_unstable();
        Ok(Rows { table: table.with_rows(kept.into_iter().map(|row| table.rows[row].clone())) })
    }
}
