use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Row, RowKind, Table, choices, fault, fields};
use tenon_messages::msg;

use super::condition::{Condition, Operator};
use super::row_formula::RowFormula;
use super::spelling::{cite, is_error};
use super::{Rows, columns, totals};
use crate::help;

fields! {
    pub struct Filter {
        table: Table => ("Table", "表格"),
        conditions: Option<Vec<Condition>> => ("Conditions", "条件")
            .help(("What holds for the rows to keep.", "符合条件的行会保留下来。")),
        must_match: Match => ("Must match", "需要满足").default("all"),
        formula: Option<String> => ("Formula", "公式").formula()
            .help(help::ROW_FORMULA),
        remove: bool => ("Remove the matching rows", "改为删除符合条件的行").default(false),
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
            .description(
                "Keeps or removes the rows that meet conditions.",
                "保留或删除符合条件的行。",
            )
            .keywords(
                "where, only, keep, find, remove, exclude, over, under, more than, less than, \
                 equal, contains, empty, greater, matching rows, criteria",
                "过滤, 挑出, 找出, 只要, 保留, 去掉, 排除, 大于, 小于, 超过, 等于, 包含, 为空, \
                 高于, 低于",
            )
            .needs_one_of(&["conditions", "formula"])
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
        if self.conditions().is_empty() && self.formula().is_none() {
            return Err(fault!("table.no_condition"));
        }
        let table = &self.table;
        if table.rows.iter().all(Row::is_data) {
            return Ok(self.result(self.apply(table, context)?));
        }
        let (data, sums): (Vec<_>, Vec<_>) = table.rows.iter().cloned().partition(Row::is_data);
        let kept = self.apply(&table.with_rows(data), context)?;
        // A total would be untrue of fewer rows, but it may be the very row that is asked for.
        if kept.row_count() == 0 && self.asks_by_name() {
            let named = self.apply(&table.with_rows(sums), context)?;
            return Ok(Rows { table: totals::with_kinds(named, |_| RowKind::Data) });
        }
        totals::note_left_out(&sums, context);
        Ok(self.result(kept))
    }
}

impl Filter {
    fn conditions(&self) -> &[Condition] {
        self.conditions.as_deref().unwrap_or_default()
    }

    fn formula(&self) -> Option<&str> {
        self.formula.as_deref().filter(|source| !source.trim().is_empty())
    }

    fn asks_by_name(&self) -> bool {
        use Operator::{Contains, EndsWith, Equals, StartsWith};
        let names =
            |it: &Condition| matches!(it.operator, Equals | Contains | StartsWith | EndsWith);
        !self.remove
            && self.conditions().iter().all(names)
            && self.formula().is_none_or(|source| !source.contains(['<', '>', '!']))
    }

    fn apply(&self, table: &Table, context: &Context) -> Result<Table, Fault> {
        let matches = matches(table, self.conditions(), self.must_match, self.formula(), context)?;
        let kept = table.rows.iter().zip(matches).filter(|(_, matches)| *matches != self.remove);
        Ok(table.with_rows(kept.map(|(row, _)| row.clone())))
    }

    /// Removing rows tidies a table, while picking some makes an extract of it.
    fn result(&self, kept: Table) -> Rows {
        Rows { table: if self.remove { kept.revising(&self.table) } else { kept } }
    }
}

/// For each row, whether it meets both the conditions and the formula.
pub fn matches(
    table: &Table,
    conditions: &[Condition],
    must_match: Match,
    formula: Option<&str>,
    context: &Context,
) -> Result<Vec<bool>, Fault> {
    let mut verdicts = Vec::new();
    for condition in conditions {
        context.checkpoint()?;
        verdicts.push(condition.verdicts(table)?);
        note_errors(table, columns::find(table, &condition.column)?, context);
    }
    let formula = formula.map(|source| RowFormula::new(source, table)).transpose()?;
    let is_match = |row: usize| {
        let meets_conditions = match must_match {
            Match::Any if !verdicts.is_empty() => verdicts.iter().any(|holds| holds[row]),
            _ => verdicts.iter().all(|holds| holds[row]),
        };
        match formula.as_ref().filter(|_| meets_conditions) {
            Some(formula) => context.checkpoint().and_then(|()| formula.holds(row)),
            None => Ok(meets_conditions),
        }
    };
    (0..table.row_count()).map(is_match).collect()
}

/// As in a spreadsheet's filter, an error is no match for a number or a date.
fn note_errors(table: &Table, place: usize, context: &Context) {
    let Some(row) = table.rows.iter().position(|row| is_error(&row[place])) else { return };
    context.note("table.error_cell", msg!("table.error_cell", cell = cite(table, row, place)));
}
