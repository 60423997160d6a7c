use std::collections::HashSet;

use serde_json::json;
use tenon_engine::{About, Column, Context, Fault, Node, Row, Table, fields};

use super::{Rows, columns, keys, totals};

fields! {
    pub struct Dedupe {
        table: Table => ("Table", "表格"),
        columns: Option<Vec<Column>> => ("By columns", "依据的列")
            .help(("Whole rows are compared if not given.", "不填，就比较整行。")),
        keep_last: bool => ("Keep the last", "保留最后一条").default(false),
    }
}

impl Node for Dedupe {
    type Output = Rows;

    fn about() -> About {
        About::new("table.dedupe", "Remove duplicate rows", "去除重复行")
            .description(
                "Keeps the first or the last of the rows that are alike.",
                "相同的行只保留第一条或最后一条。",
            )
            .keywords(
                "duplicates, deduplicate, unique, distinct, repeated, twice, same",
                "去重, 重复, 查重, 唯一, 相同",
            )
            .example(
                ("get rid of repeated rows", "删掉重复的行"),
                json!({ "table": "books.csv" }),
                json!({ "table": { "row_count": 4 } }),
            )
            .example(
                ("keep one row for each author", "每个 author 只留一行"),
                json!({ "table": "books.csv", "columns": ["author"] }),
                json!({ "table": { "row_count": 3 } }),
            )
            .example(
                ("drop entries that have the same title and lent", "按 title 和 lent 去重"),
                json!({ "table": "books.csv", "columns": ["title", "lent"] }),
                json!({ "table": { "row_count": 4 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let table = self.table;
        let places = columns::named_or_all(&table, self.columns)?;
        let mut seen = HashSet::new();
        let keys = keys::within(&table, &places).map(|key| key.join("\0"));
        let mut rows: Vec<(&Row, String)> = table.rows.iter().zip(keys).collect();
        if self.keep_last {
            rows.reverse();
        }
        // Two people who both gave no address are not the same person.
        rows.retain_mut(|(row, key)| {
            !row.is_data() || key.bytes().all(|byte| byte == 0) || seen.insert(std::mem::take(key))
        });
        if self.keep_last {
            rows.reverse();
        }
        let unique = table.with_rows(rows.into_iter().map(|(row, _)| row.clone()));
        let unique = Table { repeated_sources: [].into(), ..unique };
        let is_whole = unique.row_count() == table.row_count();
        let unique = if is_whole { unique } else { totals::data(&unique, context) };
        Ok(Rows { table: unique.revising(&table) })
    }
}
