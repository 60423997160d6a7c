use rusqlite::{Connection, params_from_iter};
use serde_json::json;
use tenon_engine::{
    About, Cell, Context, Fault, Node, Row, RowBuilder, SortKey, Style, Table, Value, fields,
};

use super::operand::operands;
use super::{Rows, columns, query_checks, sql, totals};
use crate::help;

fields! {
    pub struct Query {
        table: Table => ("Table", "表格"),
        sql: String => ("Query", "查询语句")
            .help((
                "One SELECT, in SQLite's dialect. The table is called t.",
                "一条 SQLite 语法的 SELECT 语句，表名是 t。",
            )),
        others: Option<Vec<Table>> => ("More tables", "其他表格")
            .help(("Called t2, t3 and so on.", "表名依次是 t2、t3 等。")),
        parameters: Option<Vec<Value>> => ("Parameters", "参数").help(help::SQL_PARAMETERS),
    }
}

impl Node for Query {
    type Output = Rows;

    fn about() -> About {
        About::new("table.query", "Query tables with SQL", "用 SQL 查询表格")
            .description(
                "Runs an SQL query over one or more tables.",
                "对一个或多个表格执行 SQL 查询。",
            )
            .keywords(
                "sql, select, query, having, window function",
                "查询, 语句, 执行查询, 子查询",
            )
            .example(
                ("run SELECT title FROM t WHERE pages < 100", "执行 SELECT title FROM t WHERE pages < 100"),
                json!({ "table": "books.csv", "sql": "SELECT title FROM t WHERE pages < 100" }),
                json!({ "table": { "first_rows": [["Candide"]] } }),
            )
            .example(
                ("with authors.csv too, query SELECT count(*) FROM t JOIN t2 USING (author)", "连同 authors.csv 查询 SELECT count(*) FROM t JOIN t2 USING (author)"),
                json!({ "table": "books.csv", "sql": "SELECT count(*) FROM t JOIN t2 USING (author)", "others": ["authors.csv"] }),
                json!({ "table": { "first_rows": [[4]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let database = Connection::open_in_memory().map_err(sql::failed)?;
        let as_people_sort = |a: &str, b: &str| (SortKey::of(a), a).cmp(&(SortKey::of(b), b));
        database.create_collation("people", as_people_sort).map_err(sql::failed)?;
        let tables = [&self.table].into_iter().chain(self.others.iter().flatten());
        for (number, table) in (1..).zip(tables) {
            let table = totals::left_out(table, context)?;
            query_checks::check(&self.sql, &table)?;
            let name = if number == 1 { "t".to_owned() } else { format!("t{number}") };
            load(&database, &name, &table, &self.sql, context)?;
        }
        let found =
            sql::select(database, &self.sql, &self.parameters.unwrap_or_default(), context)?;
        let Table { source, origin, .. } = self.table.clone();
        Ok(Rows { table: Table { source, origin, ..with_formats(found, &self.table) } })
    }
}

/// A column keeps the format that all cells of its namesake in `source` have.
fn with_formats(found: Table, source: &Table) -> Table {
    let style = |name: &String| {
        let place = columns::position(&source.columns, name)?;
        let filled = source.rows.iter().filter(|row| !row[place].is_blank() && row.is_data());
        let mut formats = filled.map(|row| &row.style(place).format);
        let first = formats.next()?;
        formats.all(|format| format == first).then(|| Style::with_format(first.clone()))
    };
    let styles: Vec<_> = found.columns.iter().map(|name| style(name).unwrap_or_default()).collect();
    if styles.iter().all(|style| *style == Style::PLAIN) {
        return found;
    }
    let mut builder = RowBuilder::default();
    found.with_rows(found.rows.iter().map(|row: &Row| {
        for (cell, style) in row.iter().zip(&styles) {
            builder.push_styled(cell.clone(), style);
        }
        builder.finish(row.kind())
    }))
}

fn load(
    database: &Connection,
    name: &str,
    table: &Table,
    query: &str,
    context: &Context,
) -> Result<(), Fault> {
    let compared = query_checks::compared(query, table);
    let columns = (0..table.columns.len()).map(|it| operands(table, it, compared.contains(&it)));
    let columns = columns.collect::<Result<Vec<_>, _>>()?;
    let declare = |(name, cells): (&String, &Vec<Cell>)| {
        let has_numbers =
            cells.iter().any(|cell| matches!(cell, Cell::Number(_) | Cell::Boolean(_)));
        // SQLite drops the remainder when it divides integers, so 5.00 among prices must be none.
        let has_fractions =
            cells.iter().any(|cell| matches!(cell, Cell::Number(number) if number.fract() != 0.0));
        let has_text = cells.iter().any(|cell| matches!(cell, Cell::Text(_)));
        let affinity = match (has_numbers, has_text) {
            // The collation is slow, and SQLite's own order will do for ASCII.
            (false, _)
                if cells.iter().any(|it| matches!(it, Cell::Text(text) if !text.is_ascii())) =>
            {
                "TEXT COLLATE people"
            }
            (false, _) => "TEXT",
            // With no affinity, a code among numbers keeps its zeros.
            (true, true) => "",
            (true, false) if has_fractions => "REAL",
            (true, false) => "INTEGER",
        };
        format!("\"{}\" {affinity}", name.replace('"', "\"\""))
    };
    let declared: Vec<_> = table.columns.iter().zip(&columns).map(declare).collect();
    database
        .execute_batch(&format!("BEGIN; CREATE TABLE {name} ({})", declared.join(", ")))
        .map_err(sql::failed)?;
    let slots = vec!["?"; columns.len()].join(", ");
    let mut insert =
        database.prepare(&format!("INSERT INTO {name} VALUES ({slots})")).map_err(sql::failed)?;
    for row in 0..table.row_count() {
        context.checkpoint()?;
        insert
            .execute(params_from_iter(columns.iter().map(|cells| sql::to_sql(&cells[row]))))
            .map_err(sql::failed)?;
    }
    database.execute_batch("COMMIT").map_err(sql::failed)
}
