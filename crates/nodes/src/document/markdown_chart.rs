//! A chart in Markdown: a fenced block that starts `chart KIND TITLE` and holds a table.

use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use tenon_engine::{Cell, Context, DecimalMark, Fault, FieldType, Node, Value, fault};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::markdown::{Block, text_until};
use crate::image::chart::{Create, Kind};
use crate::table::format::grid::Grid;
use crate::table::totals;

/// What follows `chart` after a block's opening fence, if the block is one.
pub fn settings(info: &str) -> Option<&str> {
    let (language, settings) = info.split_once(' ').unwrap_or((info, ""));
    (language == "chart").then_some(settings.trim())
}

pub fn draw(settings: &str, table: &str, context: &Context) -> Result<Block, Fault> {
    let malformed = |cause: Label| fault!("chart.bad_block", settings, cause);
    let (kind, title) = settings.split_once(' ').unwrap_or((settings, ""));
    let kind = Kind::from_value(Value::Text(kind.to_lowercase().into()))
        .ok_or_else(|| malformed(msg!("chart.block_without_kind")))?;
    let (mut grid, mut row) = (Grid::new(Path::new("chart")), Vec::<Cell>::new());
    let mut events = Parser::new_ext(table, Options::ENABLE_TABLES);
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::TableCell) => {
                row.push(text_until(TagEnd::TableCell, &mut events).trim().into());
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => grid.take(&mut row)?,
            _ => {}
        }
    }
    if grid.is_empty() {
        return Err(malformed(msg!("chart.block_without_table")));
    }
    let mut table = totals::marked(grid.into_table_under(0..1)?.0);
    table.notation.untyped = true;
    // Prose has a decimal point in both languages.
    table.notation.decimal_mark = Some(DecimalMark::Point);
    let description = title.trim().to_owned();
    let title = Some(description.clone()).filter(|title| !title.is_empty());
    let chart = Create { table, kind, x_column: None, y_columns: None, title };
    Ok(Block::Picture { image: chart.run(context)?.image, description })
}
