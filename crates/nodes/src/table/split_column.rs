use serde_json::json;
use tenon_engine::{
    About, Cell, Column, Context, Fault, Node, Notation, Row, RowBuilder, Table, fields,
};

use super::layout::{self, Head};
use super::{Rows, columns};

fields! {
    pub struct SplitColumn {
        table: Table => ("Table", "表格"),
        column: Column => ("Column", "列"),
        separator: Option<String> => ("At", "分隔符")
            .help(("Spaces if not given.", "不填，就按空格拆分。")),
        names: Option<Vec<String>> => ("New columns", "新列名")
            .help((
                "The last takes the rest. As many as needed if not given.",
                "多出来的内容都放进最后一列。不填，就需要几列拆几列。",
            )),
        keep: bool => ("Keep the column", "保留原列").default(false),
    }
}

impl Node for SplitColumn {
    type Output = Rows;

    fn about() -> About {
        About::new("table.split_column", "Split a column", "分列")
            .description(
                "Cuts the text of one column into several columns.",
                "把一列的文字拆成几列。",
            )
            .keywords(
                "text to columns, separate, break up, delimiter, parts, two columns",
                "拆分列, 拆成两列, 分开, 分隔符, 拆开, 一列拆",
            )
            .example(
                ("break name into given and family", "把 name 拆成 given 和 family"),
                json!({ "table": "authors.csv", "column": "name", "names": ["given", "family"] }),
                json!({ "table": { "columns": ["author", "given", "family", "born"], "first_rows": [["Austen", "Jane", "Austen"], ["Woolf", "Virginia", "Woolf"]] } }),
            )
            .example(
                ("separate born at each -", "born 列按 - 分列"),
                json!({ "table": "authors.csv", "column": "born", "separator": "-" }),
                json!({ "table": { "columns": ["author", "name", "born_1", "born_2", "born_3"] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Rows, Fault> {
        let table = &self.table;
        let place = columns::find(table, &self.column)?;
        let separator =
            self.separator.as_deref().filter(|separator| !matches!(*separator, "" | " "));
        let mut names = self.names.unwrap_or_default();
        let most = if names.is_empty() { usize::MAX } else { names.len() };
        let parts: Vec<_> =
            table.rows.iter().map(|row| cut(&row.written(place), separator, most)).collect();
        if names.is_empty() {
            let width = parts.iter().map(Vec::len).max().unwrap_or(0).max(1);
            names.extend((1..=width).map(|number| format!("{}_{number}", table.columns[place])));
        }
        layout::check_size(table.row_count(), table.columns.len() + names.len())?;
        let start = place + usize::from(self.keep);
        let notation = Notation { from_csv: false, ..table.notation_of(place) };
        let mut heads = Head::all(table);
        heads.splice(start..place + 1, names.iter().map(|name| Head::new(name, notation)));
        let mut builder = RowBuilder::default();
        let widen = |(row, mut parts): (&Row, Vec<Cell>)| -> Row {
            parts.resize(names.len(), Cell::Empty);
            builder.copy(row, 0..start);
            for part in parts {
                builder.push(part);
            }
            builder.copy(row, place + 1..row.len()).finish(row.kind())
        };
        let rows: Vec<Row> = table.rows.iter().zip(parts).map(widen).collect();
        Ok(Rows { table: layout::build(table, heads, rows).revising(table) })
    }
}

fn cut(text: &str, separator: Option<&str>, most: usize) -> Vec<Cell> {
    if let Some(separator) = separator {
        return text.splitn(most, separator).map(|part| part.trim().into()).collect();
    }
    let (mut parts, mut rest) = (Vec::new(), text.trim());
    while parts.len() + 1 < most
        && let Some((word, after)) = rest.split_once(char::is_whitespace)
    {
        parts.push(word.into());
        rest = after.trim_start();
    }
    parts.push(rest.into());
    parts
}
