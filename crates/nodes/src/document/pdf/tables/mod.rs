//! A PDF holds no tables, only words at places, so they are found by where the words stand.
//! pdf_oxide's own finder misses tables without a grid, and joins numbers in some Chinese fonts.

mod columns;
mod page;
mod rows;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde_json::json;
use tenon_engine::{About, Cell, Context, Fault, Node, Pdf, Table, Utility, fault, fields};
use tenon_messages::msg;

use self::columns::Cells;
use self::page::Page;
use super::assemble::Source;
use super::selection::{HELP, select};
use super::{MAX_UNPACKED_BYTES, refused, scan};
use crate::document::part_name;
use crate::table::format::grid::Grid;

fields! {
    pub struct Tables {
        pdf: Pdf => ("PDF", "PDF 文件"),
        number: Option<u32> => ("Which table", "第几个表格").min(1)
            .help(("The largest if not given.", "不填，就取最大的那个。")),
        pages: Option<String> => ("Only these pages", "仅这些页").help(HELP),
    }

    pub struct Found {
        table: Table => ("Table", "表格"),
        tables: Vec<Table> => ("All tables", "全部表格"),
    }
}

impl Node for Tables {
    type Output = Found;

    const UTILITIES: &[Utility] = &[Utility::Poppler, Utility::PopplerText];

    fn about() -> About {
        About::new("pdf.tables", "Get a PDF's tables", "提取 PDF 表格")
            .description(
                "Gives the tables in a PDF. One that runs over several pages comes whole.",
                "给出 PDF 里的表格。跨页的表格会接成一张。",
            )
            .keywords("pdf to excel, pdf to csv, extract table, bank statement", "提取表格, 转成表格, 银行流水")
            .example(
                ("get the table out of the PDF", "把 PDF 里的表格取出来"),
                json!({ "pdf": "fares.pdf" }),
                json!({ "table": { "columns": ["stop", "fare"], "first_rows": [["Quay", "2.50"], ["Mill", "3.10"]] } }),
            )
            .example(
                ("take the table on page 1", "取第 1 页的表格"),
                json!({ "pdf": "fares.pdf", "pages": "1" }),
                json!({ "table": { "row_count": 2 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Found, Fault> {
        let source = Source::open(&self.pdf)?;
        let places = select(self.pages.as_deref().unwrap_or("1-last"), source.pages.len())?;
        let cell = |text: &String| if text.is_empty() { Cell::Empty } else { text.as_str().into() };
        let mut tables = Vec::new();
        for cells in find(&source, places.into_iter().collect(), context)? {
            let mut grid = Grid::new(&source.path);
            for row in cells.rows {
                grid.push(row.iter().map(cell).collect())?;
            }
            let mut table = grid.into_table()?;
            table.source = Some(part_name(&source.path, tables.len() + 1, "xlsx"));
            table.notation.untyped = true;
            tables.push(table);
        }
        let count = tables.len();
        let largest = (0..count)
            .max_by_key(|&it| (tables[it].row_count() * tables[it].columns.len(), Reverse(it)));
        let place = self.number.map_or(largest.unwrap_or(0), |number| number as usize - 1);
        let (name, number) = (source.path.display(), place + 1);
        let Some(table) = tables.get(place).cloned() else {
            return Err(fault!("pdf.no_such_table", number, name, count));
        };
        if count > 1 && self.number.is_none() {
            context.note("pdf.largest_table", msg!("pdf.largest_table", name, count, number));
        }
        Ok(Found { table, tables })
    }
}

fn find(source: &Source, places: BTreeSet<usize>, context: &Context) -> Result<Vec<Cells>, Fault> {
    let mut tables = Vec::<Cells>::new();
    // The tables that reach the page before, by their places in `tables`.
    let mut open = Vec::<usize>::new();
    for place in places {
        let content =
            source.document.get_page_content_with_limit(source.pages[place], MAX_UNPACKED_BYTES);
        content.map_err(|error| refused(&source.path, error))?;
        let page = Page::read(source, place, context)?;
        if page.lines.is_empty() && scan::may_be_scan(source, place, "") {
            return Err(fault!(
                "pdf.scanned_table",
                place = place + 1,
                path = source.path.display()
            ));
        }
        let mut earlier = std::mem::take(&mut open);
        for cells in rows::find(&page).into_iter().map(Cells::of) {
            match earlier.iter().rposition(|&table| tables[table].continue_with(&cells)) {
                Some(found) => open.push(earlier.remove(found)),
                None if cells.is_table() => {
                    open.push(tables.len());
                    tables.push(cells);
                }
                None => {}
            }
        }
    }
    Ok(tables)
}
