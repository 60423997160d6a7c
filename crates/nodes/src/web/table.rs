use std::path::Path;
use std::rc::Rc;

use scraper::ElementRef;
use serde_json::json;
use tenon_engine::{
    About, Cell, Context, Fault, Node, RowBuilder, RowKind, Style, Table, fault, fields,
};

use super::page::{self, HTML_HELP};
use crate::html::Page;
use crate::table::Rows;
use crate::table::format::grid::Grid;

/// Spans repeat their text, so a small page can describe a huge table.
const MAX_MEGABYTES: usize = 200;
/// As in a browser.
const MAX_COLSPAN: usize = 1000;

fields! {
    pub struct ReadTable {
        html: String => ("Page", "网页内容").help(HTML_HELP),
        number: u32 => ("Which table", "第几个表格").min(1).default(1),
        selector: Option<String> => ("CSS selector", "CSS 选择器")
            .help(("Of the table, or of what it is in.", "指向表格本身，或者它所在的区域。")),
    }
}

impl Node for ReadTable {
    type Output = Rows;

    fn about() -> About {
        const PAGE: &str = "<table><tr><th>day<th>opens<tr><td>Mon<td>09:00</table>\
                            <table id=\"fees\"><tr><th>ticket<th>fee<tr><td>child<td>4</table>";
        About::new("html.table", "Take a table from a web page", "提取网页表格")
            .description(
                "Turns a table in a page into rows and columns. A merged cell fills all that it spans.",
                "把网页里的表格转成行和列，合并单元格的内容会填入它所占的每一格。",
            )
            .keywords("scrape, web table, html, rows, website", "网页表格, 抓取, 爬取, 网站, 表格")
            .example(
                ("take the table from the page", "取出网页里的表格"),
                json!({ "html": PAGE }),
                json!({ "table": { "columns": ["day", "opens"], "row_count": 1 } }),
            )
            .example(
                ("I need table 2 of that page", "要网页里的第 2 个表格"),
                json!({ "html": PAGE, "number": 2 }),
                json!({ "table": { "first_rows": [["child", "4"]] } }),
            )
            .example(
                ("read the table #fees", "读取 #fees 表格"),
                json!({ "html": PAGE, "selector": "#fees" }),
                json!({ "table": { "columns": ["ticket", "fee"] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let page = page::parse(&self.html, context)?;
        let is_table = |element: &ElementRef| element.value().name() == "table";
        let within = page::selector(self.selector.as_deref().unwrap_or("table"))?;
        let is_wanted = |table: &ElementRef| {
            let mut around = table.ancestors().filter_map(ElementRef::wrap);
            within.matches(table) || around.any(|outer| within.matches(&outer))
        };
        let all = page.html.root_element().descendent_elements().filter(is_table).filter(is_wanted);
        // One that only frames another is the page's layout.
        let tables: Vec<_> = all
            .filter(|it| {
                rows(*it).count() > 1 || !it.descendent_elements().skip(1).any(|e| is_table(&e))
            })
            .collect();
        let table = tables
            .get(self.number as usize - 1)
            .ok_or_else(|| fault!("html.no_table", number = self.number, count = tables.len()))?;
        let table = to_table(spread(*table, &page, context)?)?;
        page.note(context);
        Ok(Rows { table })
    }
}

/// A row with its merged cells spread out.
struct Line {
    cells: Vec<Rc<str>>,
    /// For each cell, whether it only repeats a merged one.
    is_copy: Vec<bool>,
    is_heading: bool,
    is_footer: bool,
    /// One cell across several columns.
    is_banner: bool,
}

fn rows(table: ElementRef) -> impl Iterator<Item = ElementRef> {
    let mut groups: Vec<_> = table.child_elements().collect();
    groups.sort_by_key(|group| group.value().name() == "tfoot");
    groups.into_iter().flat_map(|group| group.child_elements()).filter(|e| e.value().name() == "tr")
}

fn spread(table: ElementRef, page: &Page, context: &Context) -> Result<Vec<Line>, Fault> {
    let (mut lines, mut bytes) = (Vec::new(), 0);
    // For each column, a text and how many more rows it fills.
    let mut columns: Vec<(Rc<str>, usize)> = Vec::new();
    let mut weigh = |text: &str, times: usize| {
        bytes += (text.len() + size_of::<Cell>()) * times;
        if bytes <= MAX_MEGABYTES * 1_000_000 {
            return Ok(());
        }
        Err(fault!("html.too_large", limit = MAX_MEGABYTES))
    };
    for row in rows(table) {
        context.checkpoint()?;
        // No cell reaches from one group of rows into the next.
        if !row.prev_siblings().any(|node| node.value().is_element()) {
            columns.clear();
        }
        if !page.is_seen(row) {
            continue;
        }
        let own: Vec<_> = row
            .child_elements()
            .filter(|cell| matches!(cell.value().name(), "td" | "th") && page.is_seen(*cell))
            .collect();
        let (mut place, mut firsts) = (0, Vec::new());
        for cell in &own {
            let span = |name| cell.attr(name).and_then(|it| it.trim().parse::<usize>().ok());
            let width = span("colspan").unwrap_or(1).clamp(1, MAX_COLSPAN);
            let height =
                span("rowspan").map_or(1, |rows| if rows == 0 { usize::MAX } else { rows });
            while columns.get(place).is_some_and(|(_, left)| *left > 0) {
                place += 1;
            }
            weigh("", width)?;
            columns.resize(columns.len().max(place + width), Default::default());
            columns[place..place + width].fill((page.text(*cell).into(), height));
            firsts.push(place);
            place += width;
        }
        let mut cells = Vec::with_capacity(columns.len());
        for (text, left) in &mut columns {
            weigh(text, 1)?;
            *left = left.saturating_sub(1);
            cells.push(if *left == 0 { std::mem::take(text) } else { text.clone() });
        }
        let group = row.parent().and_then(ElementRef::wrap).map(|it| it.value().name());
        let is_footer = group == Some("tfoot");
        let is_heading =
            group == Some("thead") || own.iter().all(|cell| cell.value().name() == "th");
        let is_banner = own.len() == 1 && cells.len() > 1 && cells.iter().all(|it| *it == cells[0]);
        let is_copy = |(place, text): (usize, &Rc<str>)| {
            !text.is_empty() && firsts.binary_search(&place).is_err()
        };
        let is_copy = cells.iter().enumerate().map(is_copy).collect();
        lines.push(Line { cells, is_copy, is_heading, is_footer, is_banner });
    }
    Ok(lines)
}

/// Titles above the header are left out, and a header of several rows becomes one.
fn to_table(lines: Vec<Line>) -> Result<Table, Fault> {
    let body = &lines[lines.iter().position(|line| !line.is_banner).unwrap_or(0)..];
    let depth = body.iter().position(|line| !line.is_heading || line.is_banner).unwrap_or(1);
    let (head, body) = body.split_at(depth.min(body.len()));
    let name = |column: usize| {
        let parts = head.iter().filter_map(|line| line.cells.get(column)).map(|text| &**text);
        let mut parts: Vec<_> = parts.filter(|text| !text.is_empty()).collect();
        parts.dedup();
        Cell::from(parts.join(" ").as_str())
    };
    let mut grid = Grid::new(Path::new("the page's table"));
    grid.push(
        (0..head.iter().map(|line| line.cells.len()).max().unwrap_or(0)).map(name).collect(),
    )?;
    let mut builder = RowBuilder::default();
    for line in body.iter().filter(|line| line.cells.iter().any(|text| !text.trim().is_empty())) {
        for (text, &is_merged_copy) in line.cells.iter().zip(&line.is_copy) {
            builder.push_styled(Cell::from(&**text), &Style { is_merged_copy, ..Style::PLAIN });
        }
        let kind = match (line.is_footer, line.is_banner) {
            (false, _) => RowKind::Data,
            (true, true) => RowKind::Remark,
            (true, false) => RowKind::Total,
        };
        grid.add(builder.finish(kind))?;
    }
    let mut table = grid.into_table()?;
    table.notation.untyped = true;
    Ok(table)
}
