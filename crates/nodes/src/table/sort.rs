use std::cmp::Ordering;

use serde_json::json;
use tenon_engine::{About, Column, Context, Fault, Node, Row, SortKey, Table, choices, fields};

use super::spelling::{Kind, Moment, Number, has_digit, is_gap};
use super::{Rows, columns, totals};

fields! {
    pub struct Sort {
        table: Table => ("Table", "表格"),
        column: Column => ("By column", "排序列"),
        order: Order => ("Order", "顺序").default("ascending"),
        then_by: Option<Vec<Key>> => ("Then by", "次要排序")
            .help(("For rows that tie.", "前面的排序分不出先后时，再按这里排。")),
    }

    pub struct Key {
        column: Column => ("Column", "列"),
        order: Order => ("Order", "顺序").default("ascending"),
    }
}

choices! {
    pub enum Order {
        Ascending = ("ascending", "Smallest or earliest first", "升序"),
        Descending = ("descending", "Largest or latest first", "降序"),
    }
}

impl Node for Sort {
    type Output = Rows;

    fn about() -> About {
        About::new("table.sort", "Sort rows", "排序")
            .description("Puts the rows in order of one or more columns.", "按一列或多列给各行排序。")
            .keywords(
                "order, rank, arrange, ascending, descending, alphabetical, highest first, \
                 lowest first, newest first, largest first, oldest first",
                "排列, 排名, 升序, 降序, 从大到小, 从小到大, 从高到低, 从低到高, 倒序, 名次",
            )
            .example(
                ("order them by pages, most first", "按 pages 从多到少排"),
                json!({ "table": "books.csv", "column": "pages", "order": "descending" }),
                json!({ "table": { "first_rows": [["Emma"], ["Emma"], ["The Waves"], ["Orlando"], ["Candide"]] } }),
            )
            .example(
                ("arrange the list by title", "把清单按 title 排列"),
                json!({ "table": "books.csv", "column": "title" }),
                json!({ "table": { "first_rows": [["Candide"], ["Emma"], ["Emma"], ["Orlando"], ["The Waves"]] } }),
            )
            .example(
                ("sort on lent, from earliest to latest", "根据 lent 从早到晚排序"),
                json!({ "table": "books.csv", "column": "lent", "order": "ascending" }),
                json!({ "table": { "first_rows": [["Orlando"], ["Emma"], ["Emma"], ["The Waves"], ["Candide"]] } }),
            )
            .example(
                ("sort by author, and within that by pages, largest first", "先按 author 排，相同的再按 pages 从大到小"),
                json!({ "table": "books.csv", "column": "author", "then_by": [{ "column": "pages", "order": "descending" }] }),
                json!({ "table": { "first_rows": [["Emma"], ["Emma"], ["Candide"], ["The Waves"], ["Orlando"]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let first = Key { column: self.column, order: self.order };
        let (above, below) = outer_totals(&self.table.rows);
        let mut table = self.table.clone();
        if !table.rows.iter().all(Row::is_data) {
            let between = &self.table.rows[above.len()..self.table.row_count() - below.len()];
            table = totals::data(&table.with_rows(between.iter().cloned()), context);
        }
        // Each sort is stable, so the key that counts most goes last.
        for key in self.then_by.iter().flatten().rev().chain([&first]) {
            context.checkpoint()?;
            table = key.sort(&table)?;
        }
        if !above.is_empty() || !below.is_empty() {
            table = table.with_rows([above, &table.rows, below].concat());
        }
        Ok(Rows { table: table.revising(&self.table) })
    }
}

/// The totals and notes above and below all data, which keep their places. Subtotals mean nothing in
/// another order.
fn outer_totals(rows: &[Row]) -> (&[Row], &[Row]) {
    let (above, rest) = rows.split_at(rows.iter().take_while(|row| !row.is_data()).count());
    let below = rest.iter().rev().take_while(|row| !row.is_data()).count();
    let (body, below) = rest.split_at(rest.len() - below);
    if !body.iter().any(Row::is_total) {
        return (above, below);
    }
    (&[], &below[usize::from(below.first().is_some_and(Row::is_total))..])
}

impl Key {
    fn sort(&self, table: &Table) -> Result<Table, Fault> {
        let place = columns::find(table, &self.column)?;
        let order = match Kind::among(table, place, has_digit) {
            Kind::Numbers(column) => {
                column.decide(|cells| self.arrange(table, place, cells, Number::order))?
            }
            Kind::Dates(column) => {
                column.decide(|cells| self.arrange(table, place, cells, Moment::order))?
            }
            Kind::Text => self.arrange(table, place, &vec![None; table.row_count()], <()>::cmp),
        };
        // Copied, not shared: every later pass over a big table would otherwise jump about in memory.
        Ok(table.with_rows(order.into_iter().map(|row| table.rows[row].unshared())))
    }

    /// The rows' places in their new order. Rows that tie stay as they were.
    fn arrange<T: Copy>(
        &self,
        table: &Table,
        place: usize,
        cells: &[Option<T>],
        order: impl Fn(&T, &T) -> Ordering,
    ) -> Vec<usize> {
        let (mut values, mut texts, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
        for (number, (row, value)) in table.rows.iter().zip(cells).enumerate() {
            match value {
                Some(value) => values.push((*value, number)),
                None if is_gap(&row[place]) => gaps.push(number),
                None => texts.push((SortKey::of(&row[place].text()), number)),
            }
        }
        let directed = |ordering: Ordering| match self.order {
            Order::Ascending => ordering,
            Order::Descending => ordering.reverse(),
        };
        values.sort_by(|(a, _), (b, _)| directed(order(a, b)));
        texts.sort_by(|(a, _), (b, _)| directed(a.cmp(b)));
        // Remarks among amounts go last either way, but a number among words is just the lowest word.
        let words_lead = self.order == Order::Descending && texts.len() > values.len();
        let values: Vec<_> = values.into_iter().map(|(_, number)| number).collect();
        let texts: Vec<_> = texts.into_iter().map(|(_, number)| number).collect();
        if words_lead { [texts, values, gaps] } else { [values, texts, gaps] }.concat()
    }
}
