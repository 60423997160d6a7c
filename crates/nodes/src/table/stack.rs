use std::collections::HashMap;

use serde_json::json;
use tenon_engine::{About, Cell, Context, Fault, Node, Notation, Row, Table, fields};

use super::Rows;
use super::format::Typed;
use super::layout::{self, COMPUTED, Head};
use super::spelling::fold;
use crate::destination::name_of;

fields! {
    pub struct Stack {
        tables: Vec<Table> => ("Tables", "表格"),
        source_column: Option<String> => ("Column for the file name", "来源文件列")
            .help((
                "Adds a column of this name that says where each row is from.",
                "用这个名称新增一列，注明每一行来自哪个文件。",
            )),
    }
}

impl Node for Stack {
    type Output = Rows;

    fn about() -> About {
        About::new("table.stack", "Stack tables", "纵向合并表格")
            .description(
                "Puts the rows of several tables under one header, matching columns by name.",
                "把多个表格的行合到同一个表头下，按列名对齐。",
            )
            .keywords(
                "combine, concatenate, append, merge files, union, one table, consolidate, \
                 end to end, same columns, underneath",
                "合并, 合成一个, 拼在一起, 追加, 汇总多个文件, 纵向, 堆叠",
            )
            .example(
                ("combine the tables into one", "把这些表格合成一个"),
                json!({ "tables": ["books.csv", "authors.csv"] }),
                json!({ "table": { "columns": ["title", "author", "pages", "lent", "note", "name", "born"], "row_count": 7 } }),
            )
            .example(
                ("append them all, and note the file in a column origin", "全部接在一起，用 origin 列记下文件名"),
                json!({ "tables": ["plants.xlsx", "plants.xlsx"], "source_column": "origin" }),
                json!({ "table": { "first_rows": [["tulip", 12, "plants.xlsx"], ["tulip", 12, "plants.xlsx"]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let Some(first) = self.tables.first() else {
            return Err(Fault::new(
                "table.no_table",
                "there is no table to stack",
                "Check that the folder or the list has some.",
            ));
        };
        let (mut heads, places) = align(&self.tables);
        heads.extend(self.source_column.iter().map(|name| Head::new(name, COMPUTED)));
        layout::check_size(self.tables.iter().map(Table::row_count).sum(), heads.len())?;
        // Where the tables spell a column in different ways, each one's text is read now.
        let reading = |it: Notation| (it.untyped, it.decimal_mark, it.date_order);
        let mut is_mixed = vec![false; heads.len()];
        for (table, places) in self.tables.iter().zip(&places) {
            for (from, &to) in places.iter().enumerate() {
                is_mixed[to] |= reading(table.notation_of(from)) != reading(heads[to].notation);
            }
        }
        let mut rows: Vec<Row> = Vec::new();
        for (table, places) in self.tables.iter().zip(places) {
            context.checkpoint()?;
            let differs: Vec<bool> = places.iter().map(|&to| is_mixed[to]).collect();
            let types = if differs.contains(&true) { Typed::columns(table) } else { Vec::new() };
            let mut blank = vec![Cell::Empty; heads.len()];
            if let (Some(_), Some(source)) = (&self.source_column, &table.source) {
                blank[heads.len() - 1] = Cell::from(&*name_of(source).to_string_lossy());
            }
            for (number, row) in table.rows.iter().enumerate() {
                let mut cells = blank.clone();
                for (from, cell) in row.iter().enumerate() {
                    let value = differs[from].then(|| types[from].cell(number)).flatten();
                    cells[places[from]] = value.unwrap_or_else(|| cell.clone());
                }
                rows.push(cells.into());
            }
        }
        // Under the first table's name, saving it would replace that table.
        let source = first.source.as_ref().map(|path| {
            path.with_file_name("stacked").with_extension(path.extension().unwrap_or_default())
        });
        Ok(Rows { table: Table { source, ..layout::build(first, heads, rows) } })
    }
}

/// The columns of all tables, and for each table the places of its own among them.
fn align(tables: &[Table]) -> (Vec<Head>, Vec<Vec<usize>>) {
    let mut heads: Vec<Head> = Vec::new();
    let mut known = HashMap::new();
    let mut places_of = |table: &Table| {
        // Two columns of one table stay two, even if only letter case tells them apart.
        let mut seen: HashMap<String, usize> = HashMap::new();
        let place_of = |head: Head| {
            let name = fold(&head.name);
            let repeat = *seen.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            let place = *known.entry((name, repeat)).or_insert(heads.len());
            match heads.get_mut(place) {
                Some(first) => {
                    first.notation = layout::shared([first.notation, head.notation].into_iter())
                }
                None => heads.push(head),
            }
            place
        };
        Head::all(table).into_iter().map(place_of).collect()
    };
    let places = tables.iter().map(&mut places_of).collect();
    (heads, places)
}
