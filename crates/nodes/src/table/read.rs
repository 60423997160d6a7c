use serde_json::json;
use tenon_engine::{About, Context, DateOrder, DecimalMark, Fault, Node, SourceFile, fields};
use tenon_workflow::{Effect, Role};

use super::Rows;
use super::format::{self, Header};
use crate::content;
use crate::help;

fields! {
    pub struct Read {
        path: SourceFile => ("Table file", "表格文件"),
        sheet: Option<String> => ("Sheet", "工作表")
            .help((
                "Its name or number. The first that has data if not given.",
                "填名称或序号。不填，就用第一个有数据的工作表。",
            )),
        header_row: Option<u32> => ("Header row", "表头所在行")
            .help((
                "Its number, or 0 if there is no header. Detected if not given.",
                "填行号，没有表头就填 0。不填会自动识别。",
            )),
        encoding: Option<String> => ("Encoding", "编码").help(help::ENCODING),
        decimal_mark: Option<DecimalMark> => ("Decimal mark", "小数点").help(help::IF_AMBIGUOUS),
        date_order: Option<DateOrder> => ("Date order", "日期顺序").help(help::IF_AMBIGUOUS),
    }
}

impl Node for Read {
    type Output = Rows;

    fn about() -> About {
        About::new("table.read", "Read a table", "读取表格")
            .description(
                "Opens a CSV, TSV, Excel, OpenDocument or JSON table. A merged cell fills its range.",
                "打开 CSV、TSV、Excel、OpenDocument 或 JSON 表格。合并单元格会填满所在区域。",
            )
            .keywords(
                "open, load, import, spreadsheet, workbook, sheet, csv, excel, xlsx, data",
                "打开, 载入, 导入, 电子表格, 工作簿, 工作表, 数据",
            )
            .effects(&[Effect::ReadsFiles])
            .role(Role::Reader)
            .example(
                ("load books.csv", "读取 books.csv"),
                json!({ "path": "books.csv" }),
                json!({ "table": { "columns": ["title", "author", "pages", "lent", "note"], "row_count": 5 } }),
            )
            .example(
                ("open the Autumn sheet of plants.xlsx", "打开 plants.xlsx 的 Autumn 工作表"),
                json!({ "path": "plants.xlsx", "sheet": "Autumn" }),
                json!({ "table": { "first_rows": [["aster", 12]] } }),
            )
            .example(
                ("import pupils.csv, encoded in gbk", "导入 gbk 编码的 pupils.csv"),
                json!({ "path": "pupils.csv", "encoding": "gbk" }),
                json!({ "table": { "columns": ["姓名", "班级"] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let bytes = content::read(context.files, &self.path)?;
        let (sheet, encoding) = (self.sheet.as_deref(), self.encoding.as_deref());
        let header = match self.header_row {
            None => Header::Detected,
            Some(0) => Header::Missing,
            Some(row) => Header::After(row as usize - 1),
        };
        let mut table = format::read(&bytes, &self.path, sheet, encoding, header, context)?;
        table.notation.decimal_mark = self.decimal_mark.or(table.notation.decimal_mark);
        table.notation.date_order = self.date_order;
        table.source = Some(self.path.0);
        Ok(Rows { table })
    }
}
