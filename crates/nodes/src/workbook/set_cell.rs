use serde_json::json;
use tenon_engine::{
    About, Cell, Context, Fault, Node, Notation, SourceFile, Table, TargetFile, Value, fault,
    fields,
};
use tenon_messages::msg;
use tenon_workbook::{Area, Content, NewSheet};
use tenon_workflow::Effect;

use super::contents::{self, Contents};
use super::file::{self, Open};
use super::notes;
use crate::file::Placed;
use crate::table::format::Header;

fields! {
    pub struct SetCell {
        path: TargetFile => ("Workbook", "工作簿").help(super::IN_PLACE),
        cell: String => ("Cell", "单元格")
            .help(("Such as B2, D2:D20, Summary!B2 or a defined name. D2:D ends at the last row of data.", "例如 B2、D2:D20、汇总!B2，或定义的名称。D2:D 表示一直到最后一行数据。")),
        value: Option<Value> => ("Value", "值")
            .help(("It never becomes a formula. An empty text clears the cell.", "不会被当成公式。填空文本会清空单元格。")),
        formula: Option<String> => ("Excel formula", "Excel 公式")
            .help(("Such as =B2*C2. It is filled over a range.", "例如 =B2*C2。填的是区域时会自动填充。")),
        sheet: Option<String> => ("Sheet", "工作表")
            .help(("Its name or number. The first if not given.", "填名称或序号。不填，就用第一个。")),
        number_format: Option<String> => ("Number format", "数字格式")
            .help(("Such as 0.00 or yyyy-mm-dd.", "例如 0.00 或 yyyy-mm-dd。")),
    }
}

impl Node for SetCell {
    type Output = Placed;

    fn about() -> About {
        About::new("workbook.set_cell", "Set a cell", "设置单元格")
            .description(
                "Puts a value, a formula or a number format in a cell or a range of an Excel file.",
                "在 Excel 文件的单元格或区域里填入值、公式或数字格式。",
            )
            .keywords(
                "write cell, change cell, enter, type into, excel formula, fill down, number format, range",
                "填写, 修改单元格, 写入公式, 向下填充, 数字格式, 格子",
            )
            .effects(&[Effect::WritesFiles])
            .needs_one_of(&["value", "formula", "number_format"])
            .example(
                ("put 15 in B2 of plants.xlsx", "把 plants.xlsx 的 B2 改成 15"),
                json!({ "path": "plants.xlsx", "cell": "B2", "value": 15 }),
                json!({ "path": "plants.xlsx" }),
            )
            .example(
                ("write =B2*2 in C2 on the Autumn sheet", "在 Autumn 工作表的 C2 写入 =B2*2"),
                json!({ "path": "plants.xlsx", "cell": "C2", "formula": "=B2*2", "sheet": "Autumn" }),
                json!({ "path": "plants.xlsx" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        if self.value.is_some() && self.formula.is_some() {
            return Err(fault!("workbook.bad_value.and_formula"));
        }
        let cell = self.value.as_ref().map(cell_of).transpose()?;
        let path = file::edit(context, &self.path, |open| {
            let visible = open.book.visible_sheets();
            let first = visible.first().copied().unwrap_or(0);
            let sheet = self.sheet.as_deref().map_or(Ok(first), |name| open.sheet(name))?;
            let Some((sheet, area)) = locate(open, &self.cell, sheet)? else { return Ok(()) };
            if self.sheet.is_none() && !self.cell.contains('!') && visible.len() > 1 {
                notes::used_sheet(context, open.book.sheet_name(sheet));
            }
            if let Some(cell) = cell {
                let content = match open.book.holds_text(sheet, area.first)? {
                    true => contents::value(&cell).into(),
                    false => as_typed(cell, context),
                };
                open.book.set_value(sheet, area, &content)?;
            }
            if let Some(formula) = &self.formula {
                open.book.set_formula(sheet, area, formula)?;
            }
            if let Some(code) = &self.number_format {
                open.book.set_number_format(sheet, area, code)?;
            }
            Ok(())
        })?;
        Ok(Placed { path: SourceFile(path) })
    }
}

/// The sheet and the cells of `address`. One with an open end, such as `D2:D` or `D:D`, keeps to the
/// rows of data, and is `None` if there are none.
fn locate(open: &mut Open, address: &str, sheet: usize) -> file::Result<Option<(usize, Area)>> {
    let is_letters = |text: &&str| {
        (1..=3).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    let ends = address.trim().rsplit_once(':');
    let Some((start, end)) = ends.filter(|(_, end)| is_letters(&end.trim_start_matches('$')))
    else {
        return Ok(Some(open.book.locate(address, sheet)?));
    };
    let has_row = start.ends_with(|character: char| character.is_ascii_digit());
    let column = start.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches('$');
    let (sheet, columns) = open.book.locate(&format!("{column}1:{end}1"), sheet)?;
    let table = open.table(sheet, Header::Detected)?;
    let block = open.layout(&table, sheet)?.block;
    let top = if has_row { open.book.locate(start, sheet)?.1.first.row } else { block.header.end };
    Ok((top < block.end()).then(|| (sheet, Area::new((top, block.end() - 1), columns.columns()))))
}

fn cell_of(value: &Value) -> Result<Cell, Fault> {
    Ok(match value {
        Value::Null => Cell::Empty,
        &Value::Boolean(value) => Cell::Boolean(value),
        &Value::Number(number) => Cell::Number(number),
        &Value::Date(date) => Cell::Date(date),
        Value::Text(text) => Cell::from(&**text),
        Value::Path(path) => Cell::from(&*path.to_string_lossy()),
        Value::Formatted(formatted) => formatted.cell.clone(),
        _ => {
            return Err(fault!("workbook.bad_value.not_scalar"));
        }
    })
}

/// Text that spells a number or a date becomes one, as it does in a CSV file.
fn as_typed(cell: Cell, context: &Context) -> Content {
    if matches!(&cell, Cell::Text(text) if text.starts_with('=')) {
        context.note("workbook.kept_as_text", msg!("workbook.kept_as_text"));
    }
    let table = Table {
        columns: [String::new()].into(),
        rows: [[cell].into()].into(),
        notation: Notation {
            untyped: true,
            decimal_mark: Some(tenon_engine::DecimalMark::Point),
            ..Notation::default()
        },
        ..Table::default()
    };
    Contents::of(&table).content(0, 0)
}
