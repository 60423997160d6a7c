use std::collections::{HashMap, HashSet};

use serde_json::json;
use tenon_engine::{
    About, Cell, Context, Fault, Node, Notation, Row, RowBuilder, Table, fault, fields,
};
use tenon_messages::msg;

use super::earlier_stack::{Overlap, overlaps};
use super::format::{self, Typed};
use super::layout::{self, COMPUTED, Head};
use super::spelling::fold;
use super::{Rows, totals};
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
                "Puts the rows of several tables under one header, matching columns by name. A workbook gives all its sheets that have the same columns.",
                "把多个表格的行合到同一个表头下，按列名对齐。工作簿里列相同的工作表都会并入。",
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
                json!({ "tables": ["plants.xlsx"], "source_column": "origin" }),
                json!({ "table": { "first_rows": [["tulip", 12, "plants.xlsx (Spring)"], ["aster", 12, "plants.xlsx (Autumn)"]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let Some(first) = self.tables.first() else {
            return Err(fault!("table.no_table.to_stack"));
        };
        let (mut tables, mut sources) = (Vec::new(), Vec::new());
        for table in &self.tables {
            let sheets = like_sheets(table, context)?;
            let file = table.source.as_deref().map(|path| name_of(path).to_string_lossy());
            sources.extend(sheets.iter().map(|sheet| match (&file, sheet.sheet()) {
                (Some(file), Some(area)) if sheets.len() > 1 => format!("{file} ({})", area.name),
                _ => file.as_deref().unwrap_or_default().to_owned(),
            }));
            tables.extend(sheets);
        }
        let mut repeated_sources = Vec::new();
        let overlaps = overlaps(&tables, self.source_column.as_deref());
        for (place, overlap) in overlaps.into_iter().enumerate().rev() {
            match overlap {
                Overlap::Little => {}
                Overlap::Most => repeated_sources.extend(tables[place].source.clone()),
                Overlap::Exact => {
                    tables.remove(place);
                    note_repeated(&sources.remove(place), context);
                }
            }
        }
        let sources = self.source_column.as_deref().map(|name| (name, &sources[..]));
        // Under the first table's name, saving it would replace that table.
        let source = first.source.as_ref().map(|path| {
            path.with_file_name("stacked").with_extension(path.extension().unwrap_or_default())
        });
        Ok(Rows {
            table: Table {
                source,
                repeated_sources: repeated_sources.into(),
                ..stack(&tables, sources, context)?
            },
        })
    }
}

fn note_repeated(name: &str, context: &Context) {
    context.note("table.repeated_rows", msg!("table.repeated_rows", name));
}

/// The table, with the rows of its workbook's other sheets that have its columns.
pub fn with_other_sheets(table: &Table, context: &Context) -> Result<Table, Fault> {
    match &like_sheets(table, context)?[..] {
        [only] => Ok(only.clone()),
        sheets => stack(sheets, None, context),
    }
}

/// The table, and those of its workbook's other sheets that have most of its columns. A sheet
/// that is called Total would count the others twice.
fn like_sheets(table: &Table, context: &Context) -> Result<Vec<Table>, Fault> {
    let has_columns = |other: &Table| {
        let names: HashSet<_> = other.columns.iter().map(|name| fold(name)).collect();
        // One month may lack a column, but a summary has only a few of them.
        let shared = table.columns.iter().filter(|name| names.contains(&fold(name))).count();
        shared * 4 >= table.columns.len() * 3
    };
    let is_summary = |table: &Table| table.sheet().is_some_and(|area| totals::is_label(&area.name));
    let (like, unlike): (Vec<_>, Vec<_>) =
        format::unread_sheets(table, context)?.into_iter().partition(has_columns);
    let (mut summaries, mut sheets): (Vec<_>, Vec<_>) =
        [table.clone()].into_iter().chain(like).partition(is_summary);
    if sheets.is_empty() {
        sheets = std::mem::take(&mut summaries);
    }
    let names = |tables: &[Table]| {
        let names = tables.iter().filter_map(|table| Some(table.sheet()?.name.as_str()));
        names.collect::<Vec<_>>().join(", ")
    };
    let file = table.origin.as_ref().map(|it| it.path.display().to_string()).unwrap_or_default();
    if !summaries.is_empty() {
        let names = names(&summaries);
        context.note("table.summary_sheets", msg!("table.summary_sheets", file, names));
    }
    let others = &sheets[usize::from(sheets[0].sheet() == table.sheet())..];
    if !others.is_empty() {
        let names = names(others);
        context.note("table.sheets_stacked", msg!("table.sheets_stacked", file, names));
    }
    if !unlike.is_empty() {
        let names = names(&unlike);
        context.note("table.sheets_left_out", msg!("table.sheets_left_out", file, names));
    }
    Ok(sheets)
}

/// `sources` is the name of one more column, and its text for each table.
fn stack(
    tables: &[Table],
    sources: Option<(&str, &[String])>,
    context: &Context,
) -> Result<Table, Fault> {
    let (mut heads, places) = align(tables);
    let width = heads.len();
    heads.extend(sources.map(|(name, _)| Head::new(name, COMPUTED)));
    layout::check_size(tables.iter().map(Table::row_count).sum(), heads.len())?;
    // Where the tables spell a column in different ways, each one's text is read now.
    let reading = |it: Notation| (it.untyped, it.decimal_mark, it.date_order);
    let mut is_mixed = vec![false; width];
    for (table, places) in tables.iter().zip(&places) {
        for (from, &to) in places.iter().enumerate() {
            is_mixed[to] |= reading(table.notation_of(from)) != reading(heads[to].notation);
        }
    }
    let (mut rows, mut builder): (Vec<Row>, _) = (Vec::new(), RowBuilder::default());
    for (index, (table, places)) in tables.iter().zip(places).enumerate() {
        context.checkpoint()?;
        let differs = places.iter().any(|&to| is_mixed[to]);
        let types = if differs { Typed::columns(table) } else { Vec::new() };
        let mut taken_from = vec![None; width];
        places.iter().enumerate().for_each(|(from, &to)| taken_from[to] = Some(from));
        for (number, row) in table.rows.iter().enumerate() {
            for (&from, &is_mixed) in taken_from.iter().zip(&is_mixed) {
                let Some(from) = from else {
                    builder.push(Cell::Empty);
                    continue;
                };
                let value = is_mixed.then(|| types[from].cell(number)).flatten();
                builder.push_styled(value.unwrap_or_else(|| row[from].clone()), row.style(from));
            }
            if let Some((_, texts)) = sources {
                builder.push(texts[index].as_str().into());
            }
            rows.push(builder.finish(row.kind()));
        }
    }
    Ok(layout::build(&tables[0], heads, rows))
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
