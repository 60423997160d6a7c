use std::iter::once;

use serde_json::json;
use tenon_engine::{
    About, Cell, Column, Context, DecimalMark, Fault, FieldType, Node, Row, RowBuilder, RowKind,
    Style, Table, fields,
};
use tenon_workflow::{Label, Language};

use super::aggregate::Function;
use super::spelling::{Kind, Number, Parsed, format_like};
use super::{columns, totals};
use crate::image::chart;
use crate::text::{Text, text_of};

fields! {
    pub struct ToMarkdown {
        table: Table => ("Table", "表格"),
        title: Option<String> => ("Heading", "标题"),
        total: Option<Vec<Column>> => ("Columns to total", "要合计的列")
            .help(("Their sums go in a last row.", "合计写在最后一行。")),
        chart: Option<chart::Kind> => ("Chart above it", "在表格上方画图")
            .help((
                "The first column gives its labels. It is drawn in a PDF or a Word document.",
                "第一列是图的标签。生成 PDF 或 Word 文档时会画出来。",
            )),
    }
}

impl Node for ToMarkdown {
    type Output = Text;

    fn about() -> About {
        About::new("table.to_markdown", "Write a table as Markdown", "表格转 Markdown")
            .description(
                "Writes a table as Markdown for a PDF or Word report, with a heading, totals and a chart if wanted.",
                "把表格写成 Markdown，用来生成 PDF 或 Word 报告，可以带标题、合计和图表。",
            )
            .keywords("md table, table in a report, statement, printable", "报告里的表格, 对账单, 排成文档")
            .example(
                ("write the table as Markdown", "把表格写成 Markdown"),
                json!({ "table": "plants.xlsx" }),
                json!({ "text": "| plant | pots |\n|---|--:|\n| tulip | 12 |\n" }),
            )
            .example(
                ("head it Beds, and total the pots", "标题用 Beds，并合计 pots"),
                json!({ "table": "plants.xlsx", "title": "Beds", "total": ["pots"] }),
                json!({ "text": "# Beds\n\n| plant | pots |\n|---|--:|\n| tulip | 12 |\n| **Total** | **12** |\n" }),
            )
    }

    fn run(self, context: &Context) -> Result<Text, Fault> {
        let mut blocks = Vec::from_iter(self.title.map(|it| format!("# {}\n", escaped(&it))));
        if let Some(kind) = self.chart {
            let rows = written(&for_chart(&totals::left_out(&self.table, context)?)?);
            let kind = text_of(&kind.into_value());
            blocks.push(format!("```chart {kind}\n{rows}```\n"));
        }
        let table = match self.total.filter(|names| !names.is_empty()) {
            Some(names) => with_total(&totals::left_out(&self.table, context)?, &names, context)?,
            None => self.table,
        };
        blocks.push(written(&table));
        Ok(Text { text: blocks.join("\n") })
    }
}

/// The labels and the bare numbers, which read the same whatever the table's decimal mark was.
fn for_chart(table: &Table) -> Result<Table, Fault> {
    let is_numeric = |&place: &usize| matches!(Kind::of(table, place), Kind::Numbers(_));
    let places = Vec::from_iter((1..table.columns.len()).filter(is_numeric));
    let series = places.iter().map(|&place| Parsed::<Number>::strictly(table, place));
    let series = series.collect::<Result<Vec<_>, _>>()?;
    let row = |(number, row): (usize, &Row)| {
        let cell = |values: &Vec<Option<Number>>| {
            values[number].map_or(Cell::Empty, |it| Cell::Number(it.value))
        };
        once(Cell::from(&*row.shown(0))).chain(series.iter().map(cell)).collect::<Row>()
    };
    let columns = once(0).chain(places).map(|place| table.columns[place].clone()).collect();
    Ok(Table {
        columns,
        rows: table.rows.iter().enumerate().map(row).collect(),
        ..Table::default()
    })
}

fn with_total(table: &Table, names: &[Column], context: &Context) -> Result<Table, Fault> {
    let summed = columns::find_all(table, names)?;
    let label_place = columns::others(table, &summed).first().copied();
    let label = Label::new("Total", "合计");
    let label = label.get(Language::of(&table.columns.concat()));
    let (all, mut builder) = ([Vec::from_iter(0..table.row_count())], RowBuilder::default());
    for place in 0..table.columns.len() {
        if summed.contains(&place) {
            let (cell, style) = Function::Sum.apply(table, place, &all, context)?.remove(0);
            match spelled_like_column(&cell, table, place) {
                Some(text) => builder.push(text.as_str().into()),
                None => builder.push_styled(cell, &style),
            };
        } else {
            builder.push(if Some(place) == label_place { label.into() } else { Cell::Empty });
        }
    }
    Ok(table.with_rows(table.rows.iter().cloned().chain([builder.finish(RowKind::Total)])))
}

/// A total as the texts above it spell their numbers, such as `1.200,50`. None if they are no texts.
fn spelled_like_column(total: &Cell, table: &Table, place: usize) -> Option<String> {
    let &Cell::Number(amount) = total else { return None };
    let column = Parsed::<Number>::of(table, place);
    let formats = table.rows.iter().zip(&column.values).filter_map(|(row, number)| {
        let Cell::Text(text) = &row[place] else { return None };
        format_like(text, number.as_ref()?.amount())
    });
    let style = Style::with_format(Some(formats.max_by_key(String::len)?.into()));
    let is_exact = |text: &String| Number::typed(text).is_some_and(|it| it.amount() == amount);
    let text = style.show(total).filter(is_exact).unwrap_or_else(|| total.text().into_owned());
    let mark = |character| match (character, column.reading) {
        ('.', Some(DecimalMark::Comma)) => ',',
        (',', Some(DecimalMark::Comma)) => '.',
        _ => character,
    };
    Some(text.chars().map(mark).collect())
}

fn written(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let places = 0..table.columns.len();
    let mut markdown = line(table.columns.iter().map(|name| escaped(name)).collect());
    for place in places.clone() {
        markdown +=
            if matches!(Kind::of(table, place), Kind::Numbers(_)) { "|--:" } else { "|---" };
    }
    markdown += "|\n";
    for row in table.rows.iter() {
        let cell = |place| match escaped(&row.shown(place)) {
            cell if row.is_total() && !cell.is_empty() => format!("**{cell}**"),
            cell => cell,
        };
        markdown += &line(places.clone().map(cell).collect());
    }
    markdown
}

/// A cell's text must not become a link, a picture or another cell.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.trim().replace("\r\n", "\n").chars() {
        match character {
            '\n' | '\r' => escaped += "<br>",
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '|' | '~' | '&' | '#' => {
                escaped.extend(['\\', character]);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
