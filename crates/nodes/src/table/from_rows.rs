use indexmap::IndexSet;
use serde_json::json;
use tenon_engine::{
    About, Cell, Context, DateOrder, DecimalMark, Fault, Node, Notation, Row, RowBuilder, RowKind,
    Table, Value, fields,
};
use tenon_messages::msg;

use super::layout::{self, Head};
use super::{Rows, columns};
use crate::help;

fields! {
    pub struct FromRows {
        items: Vec<Value> => ("Items", "列表")
            .help((
                "Records, lists of cells, or single values.",
                "每一项可以是一条记录、一组单元格或单个值。",
            )),
        columns: Option<Vec<String>> => ("Columns", "列")
            .help((
                "In order; the header even of an empty list. The records' fields if not given.",
                "按顺序填写，列表为空时也会用作表头。不填，就用记录里各项的名称。",
            )),
        decimal_mark: Option<DecimalMark> => ("Decimal mark", "小数点").help(help::IF_AMBIGUOUS),
        date_order: Option<DateOrder> => ("Date order", "日期顺序").help(help::IF_AMBIGUOUS),
    }
}

impl Node for FromRows {
    type Output = Rows;

    fn about() -> About {
        About::new("table.from_rows", "Make a table from a list", "把列表转成表格")
            .description(
                "Makes a table with a row for each item of a list.",
                "用列表生成表格，每一项一行。",
            )
            .keywords(
                "records to table, collect results, tabulate, build table, list to csv",
                "生成表格, 汇成表, 记录转表格, 整理成表, 列成清单",
            )
            .example(
                ("make a table of the results", "把结果整理成表格"),
                json!({ "items": [{ "bird": "wren", "seen": 3 }, { "bird": "jay" }] }),
                json!({ "table": { "columns": ["bird", "seen"], "first_rows": [["wren", 3], ["jay", null]] } }),
            )
            .example(
                ("list them in a table under the heading bird", "列成一张表，表头是 bird"),
                json!({ "items": ["wren", "jay"], "columns": ["bird"] }),
                json!({ "table": { "columns": ["bird"], "first_rows": [["wren"], ["jay"]] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Rows, Fault> {
        // A pass of a loop that failed, or had nothing to give, leaves no row.
        let items: Vec<_> = self.items.iter().filter(|item| !matches!(item, Value::Null)).collect();
        let (mut fields, mut width) = (IndexSet::new(), 0);
        for item in &items {
            match item {
                Value::Record(record) => fields.extend(record.keys()),
                Value::List(cells) => width = width.max(cells.len()),
                _ => width = width.max(1),
            }
        }
        let fields: Vec<String> = fields.into_iter().cloned().collect();
        let mut names =
            self.columns.filter(|names| !names.is_empty()).unwrap_or_else(|| fields.clone());
        names.resize(names.len().max(width), String::new());
        layout::check_size(items.len(), names.len())?;
        let keys: Vec<_> = names
            .iter()
            .map(|name| columns::position(&fields, name).map(|place| &fields[place]))
            .collect();
        if !fields.is_empty() && keys.iter().all(Option::is_none) {
            let message = msg!("table.unknown_field", names = names[0]);
            return Err(Fault::new(
                "table.unknown_column",
                message,
                columns::offer(&fields, &names[0]),
            ));
        }
        let mut builder = RowBuilder::default();
        let row = |item: &Value| -> Row {
            let value = |place: usize| match item {
                Value::Record(record) => record.get(keys[place]?),
                Value::List(cells) => cells.get(place),
                single => (place == 0).then_some(single),
            };
            for place in 0..names.len() {
                match value(place) {
                    Some(Value::Formatted(it)) => builder.push_styled(it.cell.clone(), &it.style),
                    value => builder.push(value.map_or(Cell::Empty, layout::cell_of)),
                };
            }
            builder.finish(RowKind::Data)
        };
        let rows: Vec<Row> = items.into_iter().map(row).collect();
        // Rows that went through a loop, and what was cut out of text, have their numbers as text.
        let notation = Notation {
            untyped: true,
            from_csv: false,
            decimal_mark: self.decimal_mark,
            date_order: self.date_order,
        };
        let heads = names.iter().map(|name| Head::new(name, notation)).collect();
        Ok(Rows { table: layout::build(&Table { notation, ..Table::default() }, heads, rows) })
    }
}
