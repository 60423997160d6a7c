use serde_json::json;
use tenon_engine::{
    About, Cell, Column, Context, Fault, Node, Row, RowBuilder, RowKind, Style, Table, fields,
};

use super::aggregate::{Function, groups};
use super::group::{Aggregate, Group};
use super::layout::{self, COMPUTED, Head};
use super::{Rows, columns, totals};

fields! {
    pub struct Pivot {
        table: Table => ("Table", "表格"),
        by: Vec<Column> => ("A row for each", "行"),
        across: Option<Column> => ("A column for each", "列")
            .help(("One column of results if not given.", "不填，就只有一列结果。")),
        values: Option<Column> => ("Values", "值")
            .help(("Rows are counted if not given.", "不填，就统计行数。")),
        function: Function => ("Work out", "汇总方式").default("sum"),
    }
}

impl Pivot {
    fn into_group(self) -> Group {
        let function = if self.values.is_some() { self.function } else { Function::Count };
        let aggregates = vec![Aggregate { function, column: self.values, name: None }];
        Group { table: self.table, by: Some(self.by), aggregates }
    }
}

impl Node for Pivot {
    type Output = Rows;

    fn about() -> About {
        About::new("table.pivot", "Pivot a table", "数据透视")
            .description(
                "Makes a cross table, with a column for each value of one column.",
                "生成交叉表，把某一列的每个值展开成一列。",
            )
            .keywords(
                "pivot table, cross table, crosstab, matrix, long to wide, spread, \
                 two-way summary",
                "透视表, 交叉表, 行转列, 长表转宽表, 二维表, 交叉汇总",
            )
            .example(
                ("total pages with a row for each title and a column for each author", "以 title 为行、author 为列，合计 pages"),
                json!({ "table": "books.csv", "by": ["title"], "across": "author", "values": "pages" }),
                json!({ "table": { "columns": ["title", "Austen", "Woolf", "Voltaire"], "first_rows": [["Emma", 948, null], ["Orlando", null, 228], ["The Waves"], ["Candide"]] } }),
            )
            .example(
                ("a cross table that counts author against title", "做一个 author 对 title 的计数交叉表"),
                json!({ "table": "books.csv", "by": ["author"], "across": "title" }),
                json!({ "table": { "first_rows": [["Austen", 2], ["Woolf", null, 1, 1], ["Voltaire"]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let Some(across) = &self.across else { return self.into_group().run(context) };
        let table = &totals::left_out(&self.table, context)?;
        let (by, across) = (columns::find_all(table, &self.by)?, columns::find(table, across)?);
        let (lines, spread) = (groups(table, &by), groups(table, &[across]));
        let width = by.len() + spread.len();
        layout::check_size(lines.len(), width)?;
        let (mut line_of, mut column_of) = (vec![0; table.row_count()], vec![0; table.row_count()]);
        for (places, groups) in [(&mut line_of, &lines), (&mut column_of, &spread)] {
            for (place, rows) in groups.iter().enumerate() {
                rows.iter().for_each(|&row| places[row] = place);
            }
        }
        let crossings = groups(table, &[&by[..], &[across]].concat());
        let (cells, notation) = match &self.values {
            Some(column) => {
                let place = columns::find(table, column)?;
                (
                    self.function.apply(table, place, &crossings, context)?,
                    self.function.notation(table, place),
                )
            }
            None => {
                let count = |rows: &Vec<usize>| (Cell::Number(rows.len() as f64), Style::PLAIN);
                (crossings.iter().map(count).collect(), COMPUTED)
            }
        };
        let mut filled: Vec<Vec<_>> = vec![Vec::new(); lines.len()];
        for (crossing, cell) in crossings.iter().zip(cells) {
            filled[line_of[crossing[0]]].push((column_of[crossing[0]], cell));
        }
        let mut builder = RowBuilder::default();
        let line = |(rows, filled): (&Vec<usize>, Vec<(usize, _)>)| {
            let mut cells = vec![(Cell::Empty, Style::PLAIN); spread.len()];
            filled.into_iter().for_each(|(column, cell)| cells[column] = cell);
            builder.copy(&table.rows[rows[0]], by.iter().copied());
            for (cell, style) in cells {
                builder.push_styled(cell, &style);
            }
            builder.finish(RowKind::Data)
        };
        let rows: Vec<Row> = lines.iter().zip(filled).map(line).collect();
        let mut heads = Head::at(table, &by);
        heads.extend(
            spread.iter().map(|rows| Head::new(&table.rows[rows[0]][across].text(), notation)),
        );
        Ok(Rows { table: layout::build(table, heads, rows) })
    }
}
