use std::collections::HashSet;
use std::path::Path;

use serde_json::json;
use tenon_engine::{
    About, Column, Context, Fault, Node, Notation, Table, fault, fields, path_text, text_path,
};
use tenon_messages::msg;

use super::aggregate::groups;
use super::format::Format;
use super::layout::{self, Head};
use super::spelling::{Moment, Number, Parsed};
use super::{columns, totals};
use crate::destination::FileFormat;
use crate::file::names::{unlike_a_device, without_forbidden};

const MAX_PARTS: usize = 10_000;

fields! {
    pub struct Split {
        table: Table => ("Table", "表格"),
        column: Option<Column> => ("By column", "拆分依据列"),
        rows: Option<u32> => ("Rows in each", "每份的行数").min(1)
            .help(("In place of a column. The parts are numbered.", "不按列拆分时填写。各份按顺序编号。")),
    }

    pub struct Parts {
        tables: Vec<Table> => ("Tables", "表格")
            .help((
                "Saved into a folder, each is named after its value.",
                "存入文件夹时，每个表格以它对应的值命名。",
            )),
        keys: Vec<String> => ("Values", "各表对应的值"),
    }
}

impl Node for Split {
    type Output = Parts;

    fn about() -> About {
        About::new("table.split", "Split a table", "拆分表格")
            .description(
                "Makes one table for each value of a column, or for each so many rows.",
                "按某一列的值，或按固定的行数，把表格拆成多个。",
            )
            .keywords(
                "one file per, separate by, partition, divide, break up by, separate tables",
                "拆开, 按列拆分, 分成多个, 每个一份, 分表, 子表",
            )
            .needs_one_of(&["column", "rows"])
            .example(
                ("make a separate table for each author", "每个 author 单独一张表"),
                json!({ "table": "books.csv", "column": "author" }),
                json!({ "keys": ["Austen", "Woolf", "Voltaire"], "tables": [{ "row_count": 2 }, { "row_count": 2 }, { "row_count": 1 }] }),
            )
            .example(
                ("divide the rows by town", "按 town 把各行分开"),
                json!({ "table": "rainfall.csv", "column": "town" }),
                json!({ "keys": ["Bergen", "Cairo"] }),
            )
            .example(
                ("cut it into parts of 2 rows", "每 2 行拆成一份"),
                json!({ "table": "books.csv", "rows": 2 }),
                json!({ "keys": ["1", "2", "3"], "tables": [{ "row_count": 2 }, { "row_count": 2 }, { "row_count": 1 }] }),
            )
    }

    fn run(self, context: &Context) -> Result<Parts, Fault> {
        let table = &settled(&totals::data(&self.table, context));
        let place = self.column.as_ref().map(|column| columns::find(table, column)).transpose()?;
        let groups = match (place, self.rows) {
            (Some(place), None) => groups(table, &[place]),
            (None, Some(size)) => {
                let all: Vec<_> = (0..table.row_count()).collect();
                all.chunks(size as usize).map(<[usize]>::to_vec).collect()
            }
            _ => {
                return Err(fault!("table.no_value.split"));
            }
        };
        if groups.len() > MAX_PARTS {
            let message = match &self.column {
                Some(Column(name)) => msg!("table.too_many_values", name, limit = MAX_PARTS),
                None => msg!("table.too_many_parts", limit = MAX_PARTS),
            };
            let hint = msg!("table.split_into_fewer");
            return Err(Fault::new("table.too_large", message, hint));
        }
        let source = table.source.as_deref().unwrap_or(Path::new("table"));
        let extension = Format::nearest_to(source).extensions()[0];
        let (mut parts, mut taken) =
            (Parts { tables: Vec::new(), keys: Vec::new() }, HashSet::new());
        for (number, rows) in (1..).zip(groups) {
            let (key, stem) = match place {
                Some(place) => {
                    let key = table.rows[rows[0]].written(place).trim().to_owned();
                    (key.clone(), file_stem(&key))
                }
                None => {
                    let stem = path_text(source.file_stem().unwrap_or_default());
                    (format!("{number}"), format!("{stem}-{number}"))
                }
            };
            let numbered = (2..).map(|number| format!("{stem} ({number})"));
            let mut stems = [stem.clone()].into_iter().chain(numbered);
            let stem = stems
                .find(|stem| taken.insert(stem.to_lowercase()))
                .expect("numbers don't run out");
            let source = Some(source.with_file_name(text_path(&format!("{stem}.{extension}"))));
            parts.tables.push(Table {
                source,
                ..table.with_rows(rows.iter().map(|&row| table.rows[row].clone()))
            });
            parts.keys.push(key);
        }
        Ok(parts)
    }
}

/// The table with what its whole columns tell of their notation, which a few rows may not.
fn settled(table: &Table) -> Table {
    let head = |place| {
        let notation = Notation {
            decimal_mark: Parsed::<Number>::of(table, place).reading,
            date_order: Parsed::<Moment>::of(table, place).reading,
            ..table.notation_of(place)
        };
        Head { notation, ..Head::of(table, place) }
    };
    layout::build(table, (0..table.columns.len()).map(head).collect(), table.rows.clone())
}

/// A name that every system allows, and that can't lead out of its folder.
fn file_stem(key: &str) -> String {
    const MAX_BYTES: usize = 200;
    let legal = without_forbidden(key);
    let stem = legal[..legal.floor_char_boundary(MAX_BYTES)].trim_matches(['.', ' ']);
    unlike_a_device(if stem.is_empty() { "blank" } else { stem })
}
