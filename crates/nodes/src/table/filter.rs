use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Table, choices, fields};

use super::Rows;
use super::condition::Condition;

fields! {
    pub struct Filter {
        table: Table => ("Table", "表格"),
        conditions: Vec<Condition> => ("Conditions", "条件")
            .help(("What holds for the rows to keep.", "符合条件的行会保留下来。")),
        must_match: Match => ("Must match", "需要满足").default("all"),
    }
}

choices! {
    pub enum Match {
        All = ("all", "All conditions", "全部条件"),
        Any = ("any", "Any condition", "任一条件"),
    }
}

impl Node for Filter {
    type Output = Rows;

    fn about() -> About {
        About::new("table.filter", "Filter rows", "筛选行")
            .description("Keeps the rows that meet conditions.", "只保留符合条件的行。")
            .keywords(
                "where, only, keep, find, remove, exclude, over, under, more than, less than, \
                 equal, contains, empty, greater, matching rows, criteria",
                "过滤, 挑出, 找出, 只要, 保留, 去掉, 排除, 大于, 小于, 超过, 等于, 包含, 为空, \
                 高于, 低于",
            )
            .example(
                ("only the books with more than 250 pages", "只要 pages 超过 250 的书"),
                json!({ "table": "books.csv", "conditions": [
                    { "column": "pages", "operator": "greater_than", "value": "250" },
                ] }),
                json!({ "table": { "row_count": 3 } }),
            )
            .example(
                (
                    "pick the rows whose author is Woolf and that were lent on 2023-06-15 or later",
                    "挑出 author 是 Woolf 并且 lent 不早于 2023-06-15 的行",
                ),
                json!({ "table": "books.csv", "conditions": [
                    { "column": "author", "operator": "equals", "value": "Woolf" },
                    { "column": "lent", "operator": "at_least", "value": "2023-06-15" },
                ] }),
                json!({ "table": { "row_count": 1 } }),
            )
            .example(
                ("throw out the lines where note is blank", "去掉 note 为空的行"),
                json!({ "table": "books.csv", "conditions": [
                    { "column": "note", "operator": "is_not_empty" },
                ] }),
                json!({ "table": { "row_count": 2 } }),
            )
            .example(
                (
                    "find those with Waves in the title, or under 120 pages",
                    "找出 title 含有 Waves 或者 pages 不到 120 的",
                ),
                json!({ "table": "books.csv", "must_match": "any", "conditions": [
                    { "column": "title", "operator": "contains", "value": "Waves" },
                    { "column": "pages", "operator": "less_than", "value": "120" },
                ] }),
                json!({ "table": { "row_count": 2 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        if self.conditions.is_empty() {
            return Err(Fault::new("table.no_condition", "there is no condition", "Add one."));
        }
        let mut verdicts = Vec::new();
        for condition in &self.conditions {
            context.checkpoint()?;
            verdicts.push(condition.verdicts(&self.table)?);
        }
        let is_kept = |place: usize| match self.must_match {
            Match::All => verdicts.iter().all(|holds| holds[place]),
            Match::Any => verdicts.iter().any(|holds| holds[place]),
        };
        let kept = self.table.rows.iter().enumerate().filter(|(place, _)| is_kept(*place));
        Ok(Rows { table: self.table.with_rows(kept.map(|(_, row)| row.clone())) })
    }
}
