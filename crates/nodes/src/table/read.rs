use std::sync::Arc;

use serde_json::json;
use tenon_engine::{
    About, Cell, Container, Context, DateOrder, DecimalMark, Fault, Node, Notation, RowKind,
    SourceFile, Style, Table, choices, fields,
};
use tenon_messages::msg;
use tenon_workflow::{Effect, NodeRole};

use super::layout::{self, COMPUTED, Head};
use super::{Rows, format, totals, values};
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
            .help(help::HEADER_ROW),
        encoding: Option<String> => ("Encoding", "编码").help(help::ENCODING),
        decimal_mark: Option<DecimalMark> => ("Decimal mark", "小数点").help(help::IF_AMBIGUOUS),
        date_order: Option<DateOrder> => ("Date order", "日期顺序").help(help::IF_AMBIGUOUS),
        totals: Totals => ("Total rows", "合计行").default("detect")
            .help(("Sums and loops leave them out.", "汇总和逐行处理时不计入这些行。")),
        row_number_column: Option<String> => ("Column for the row number", "行号列")
            .help((
                "Adds a column of this name with each row's number in the file.",
                "用这个名称新增一列，注明每一行在文件里的行号。",
            )),
    }
}

choices! {
    pub enum Totals {
        Detect = ("detect", "Detect them", "自动识别"),
        Absent = ("none", "There are none", "没有合计行"),
        Last = ("last", "Only the last row", "只有最后一行"),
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
            .role(NodeRole::Reader)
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
        let table = format::read(&bytes, &self.path, sheet, encoding, self.header_row, context)?;
        Ok(self.interpret(table, context))
    }
}

impl Read {
    /// Applies the settings for numbers, dates and totals to the table that was read.
    pub fn interpret(self, mut table: Table, context: &Context) -> Rows {
        table.notation.decimal_mark = self.decimal_mark.or(table.notation.decimal_mark);
        table.notation.date_order = self.date_order;
        table.source = Some(self.path.0);
        if self.decimal_mark.is_none() {
            settle_decimal_commas(&mut table);
        }
        note_header(&table, self.header_row.is_some(), context);
        let last = table.row_count().checked_sub(1).filter(|_| self.totals == Totals::Last);
        let kind = |place| if Some(place) == last { RowKind::Total } else { RowKind::Data };
        let table = match self.totals {
            Totals::Detect => totals::marked(table),
            Totals::Absent | Totals::Last => totals::with_kinds(table, kind),
        };
        let Some(name) = self.row_number_column else { return Rows { table } };
        let places = table.origin.as_ref().map(|origin| origin.rows());
        let number = |row: usize| places.map_or(row as f64, |places| places[row].into()) + 1.0;
        let cells = (0..table.row_count()).map(|row| (Cell::Number(number(row)), Style::PLAIN));
        Rows { table: layout::with_column(&table, Head::new(&name, COMPUTED), cells) }
    }
}

/// A file that is taken to have decimal points may have a column of decimal commas. A filter could
/// remove the cells that show it.
fn settle_decimal_commas(table: &mut Table) {
    if table.notation.decimal_mark != Some(DecimalMark::Point) {
        return;
    }
    let decimal_mark = Some(DecimalMark::Comma);
    let places =
        (0..table.columns.len()).filter(|&it| values::decimal_mark(table, it) == decimal_mark);
    let notation = Notation { decimal_mark, ..table.notation };
    let notations = places.map(|place| (table.columns[place].clone(), notation)).collect();
    table.column_notations = Arc::new(notations);
}

fn note_header(table: &Table, was_given: bool, context: &Context) {
    let Some(origin) = &table.origin else { return };
    let (above, height) = match &origin.container {
        Container::Sheet(area) => (area.header.start as usize, area.header.len()),
        Container::Text(layout) => (layout.preamble.lines().count(), layout.header.lines().count()),
    };
    let (first, last, file) = (above + 1, above + height, origin.path.display());
    let message = match (above, height) {
        (_, 0) if !was_given => msg!("table.took_first_row", file),
        (_, 0) | (0, 1) => return,
        (_, 1) => msg!("table.took_row_header", first, file),
        _ => msg!("table.took_rows_together", first, last, file),
    };
    context.note("table.header", message);
}
