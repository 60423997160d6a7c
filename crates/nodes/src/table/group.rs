use serde_json::json;
use tenon_engine::{
    About, Cell, Column, Context, Fault, FieldType, Node, Row, RowBuilder, RowKind, Style, Table,
    fault, fields,
};

use super::aggregate::{Function, groups};
use super::layout::{self, COMPUTED, Head};
use super::{Rows, columns, totals};

fields! {
    pub struct Group {
        table: Table => ("Table", "表格"),
        by: Option<Vec<Column>> => ("For each", "分组列")
            .help(("One row for the whole table if not given.", "不填，就把整张表汇总成一行。")),
        aggregates: Vec<Aggregate> => ("Work out", "汇总项"),
    }

    pub struct Aggregate {
        function: Function => ("What", "方式"),
        column: Option<Column> => ("Of column", "列")
            .help(("Not needed to count rows.", "只统计行数时不用填。")),
        name: Option<String> => ("Name", "结果列名")
            .help(("That of the column if not given.", "不填，就沿用原来的列名。")),
    }
}

impl Node for Group {
    type Output = Rows;

    fn about() -> About {
        About::new("table.group", "Group and total", "分组汇总")
            .description(
                "Gives a row for each group of rows, with sums, counts, averages and the like.",
                "按列分组，每组一行，给出合计、个数、平均值等。",
            )
            .keywords(
                "sum, total, add up, count, how many, average, minimum, maximum, per, for each, \
                 subtotal, aggregate, breakdown, by category, group by",
                "汇总, 合计, 求和, 加起来, 统计, 计数, 平均, 最大, 最小, 分类汇总, 小计, 总额, \
                 每个类别",
            )
            .example(
                ("add up the pages for each author", "按 author 合计 pages"),
                json!({ "table": "books.csv", "by": ["author"], "aggregates": [{ "function": "sum", "column": "pages" }] }),
                json!({ "table": { "first_rows": [["Austen", 948], ["Woolf", 525], ["Voltaire", 94]] } }),
            )
            .example(
                ("count the rows per author as books, with the latest lent", "统计每个 author 有几行，叫 books，再给出最晚的 lent"),
                json!({ "table": "books.csv", "by": ["author"], "aggregates": [
                    { "function": "count", "name": "books" },
                    { "function": "max", "column": "lent" },
                ] }),
                json!({ "table": { "first_rows": [["Austen", 2, "2023-05-20"], ["Woolf", 2, "2023-06-15"], ["Voltaire", 1, "2023-11-30"]] } }),
            )
            .example(
                ("what is the average of pages", "pages 的平均值是多少"),
                json!({ "table": "books.csv", "aggregates": [{ "function": "mean", "column": "pages" }] }),
                json!({ "table": { "first_rows": [[313.4]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let table = &totals::left_out(&self.table, context)?;
        let by = columns::find_all(table, &self.by.unwrap_or_default())?;
        if by.is_empty() && self.aggregates.is_empty() {
            return Err(fault!("table.no_column.no_aggregate"));
        }
        let groups =
            if by.is_empty() { vec![(0..table.row_count()).collect()] } else { groups(table, &by) };
        let mut heads = Head::at(table, &by);
        let mut results = Vec::new();
        for aggregate in &self.aggregates {
            context.checkpoint()?;
            let (mut head, cells) = aggregate.apply(table, &groups, context)?;
            let is_shared =
                self.aggregates.iter().filter(|other| other.column == aggregate.column).count() > 1;
            if let Some(name) = &aggregate.name {
                head = Head::new(name, head.notation);
            } else if aggregate.column.is_some()
                && (is_shared || heads.iter().any(|known| known.name == head.name))
            {
                head.name = format!(
                    "{}_{}",
                    head.name,
                    layout::cell_of(&aggregate.function.into_value()).text()
                );
            }
            heads.push(head);
            results.push(cells.into_iter());
        }
        let mut builder = RowBuilder::default();
        let row = |rows: &Vec<usize>| {
            if let Some(&first) = rows.first() {
                builder.copy(&table.rows[first], by.iter().copied());
            }
            for (cell, style) in results.iter_mut().filter_map(Iterator::next) {
                builder.push_styled(cell, &style);
            }
            builder.finish(RowKind::Data)
        };
        let rows: Vec<Row> = groups.iter().map(row).collect();
        Ok(Rows { table: layout::build(table, heads, rows) })
    }
}

impl Aggregate {
    fn apply(
        &self,
        table: &Table,
        groups: &[Vec<usize>],
        context: &Context,
    ) -> Result<(Head, Vec<(Cell, Style)>), Fault> {
        match (&self.column, self.function) {
            (Some(column), function) => {
                let place = columns::find(table, column)?;
                let head = Head::new(&table.columns[place], function.notation(table, place));
                Ok((head, function.apply(table, place, groups, context)?))
            }
            (None, Function::Count) => {
                let counts =
                    groups.iter().map(|rows| (Cell::Number(rows.len() as f64), Style::PLAIN));
                Ok((Head::new("count", COMPUTED), counts.collect()))
            }
            (None, _) => Err(fault!("table.no_column.not_count")),
        }
    }
}
