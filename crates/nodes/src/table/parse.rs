use serde_json::json;
use tenon_engine::{About, Context, DateOrder, DecimalMark, Fault, Node, SourceFile, fields};

use super::Rows;
use super::format;
use super::read::{Read, Totals};
use crate::help;

/// What messages call the text, and the name that its table is saved under.
const NAME: &str = "table";

fields! {
    pub struct Parse {
        text: String => ("Text", "文本"),
        header_row: Option<u32> => ("Header row", "表头所在行").help(help::HEADER_ROW),
        decimal_mark: Option<DecimalMark> => ("Decimal mark", "小数点").help(help::IF_AMBIGUOUS),
        date_order: Option<DateOrder> => ("Date order", "日期顺序").help(help::IF_AMBIGUOUS),
    }
}

impl Node for Parse {
    type Output = Rows;

    fn about() -> About {
        About::new("table.parse", "Text to a table", "文本转表格")
            .description(
                "Makes a table of CSV, TSV or JSON text, such as a web answer.",
                "把 CSV、TSV 或 JSON 文本（如网络请求的响应）解析成表格。",
            )
            .keywords(
                "csv text, csv at a url, online csv, pasted rows, comma-separated string",
                "解析 CSV, 在线表格, 网上的 CSV, 粘贴的表格",
            )
            .example(
                ("read the answer as a table", "把响应解析成表格"),
                json!({ "text": "bird,seen\nwren,3\n" }),
                json!({ "table": { "columns": ["bird", "seen"], "first_rows": [["wren", "3"]] } }),
            )
            .example(
                ("parse the text, whose header is in row 2", "解析这段文本，表头在第 2 行"),
                json!({ "text": "a,b\nbird,seen\njay,1\n", "header_row": 2 }),
                json!({ "table": { "columns": ["bird", "seen"], "row_count": 1 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let Self { text, header_row, decimal_mark, date_order } = self;
        let read = Read {
            path: SourceFile(NAME.into()),
            sheet: None,
            header_row,
            encoding: None,
            decimal_mark,
            date_order,
            totals: Totals::Detect,
            row_number_column: None,
        };
        let (bytes, encoding) = (text.as_bytes(), encoding_rs::UTF_8);
        let table = format::read_text(bytes, encoding, &read.path, header_row, context)?;
        Ok(read.interpret(table, context))
    }
}
