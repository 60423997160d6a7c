use std::sync::Arc;

use serde_json::json;
use tenon_engine::{About, Cell, Column, Compiled, Context, Fault, Node, Table, Value, fields};
use tenon_workflow::Formula;

use super::layout::{self, COMPUTED, Head};
use super::operand::operands;
use super::spelling::as_shown;
use super::{Rows, columns};

/// The variable that has the columns whose names are no single word.
const ROW: &str = "row";

fields! {
    pub struct Compute {
        table: Table => ("Table", "表格"),
        name: String => ("Column name", "列名")
            .help(("A column of this name is replaced.", "已有同名的列时，会替换它。")),
        expression: Option<String> => ("Formula", "公式")
            .help((
                "Such as width * height, or row[\"Net weight\"] / 2. Dates are text like 2024-03-05. Arithmetic on an empty cell gives an empty cell.",
                "例如：单价 * 数量，或 row[\"净重 (kg)\"] / 2。日期是 2024-03-05 这样的文字。空单元格参与运算，结果也为空。",
            )),
        value: Option<String> => ("Fixed value", "固定值")
            .help((
                "The same for every row, in place of a formula.",
                "每一行都填入这个值。填了这里，就不用写公式。",
            )),
    }
}

impl Node for Compute {
    type Output = Rows;

    fn about() -> About {
        About::new("table.compute", "Compute a column", "计算列")
            .description(
                "Adds or replaces a column, from a formula over each row or with a fixed value.",
                "用公式逐行计算，或用固定值，新增或替换一列。",
            )
            .keywords(
                "add column, new column, calculate, formula, multiply, divide, plus, minus, \
                 derive, concatenate, calculated field, derived",
                "加一列, 新增列, 计算, 公式, 乘, 除以, 相加, 相减, 拼接, 算出, 计算列",
            )
            .needs_one_of(&["expression", "value"])
            .example(
                ("add a column leaves that is pages / 2", "加一列 leaves，等于 pages / 2"),
                json!({ "table": "books.csv", "name": "leaves", "expression": "pages / 2" }),
                json!({ "table": { "columns": ["title", "author", "pages", "lent", "note", "leaves"] } }),
            )
            .example(
                ("work out spring as March + April", "算出 spring，也就是 March + April"),
                json!({ "table": "rainfall.csv", "name": "spring", "expression": "March + April" }),
                json!({ "table": { "first_rows": [["Bergen", "170.1", "110.2", 280.3], ["Cairo", "4", null, null]] } }),
            )
            .example(
                ("give every row a column status that says checked", "每行加上 status 列，都填 checked"),
                json!({ "table": "rainfall.csv", "name": "status", "value": "checked" }),
                json!({ "table": { "first_rows": [["Bergen", "170.1", "110.2", "checked"], ["Cairo", "4", null, "checked"]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let table = &self.table;
        let cells = match (&self.expression, &self.value) {
            (Some(source), None) => {
                let formula = RowFormula::new(source, table)?;
                let cell = |row| context.checkpoint().and_then(|()| formula.cell(row));
                (0..table.row_count()).map(cell).collect::<Result<_, _>>()?
            }
            (None, Some(value)) => vec![layout::typed_cell(value); table.row_count()],
            _ => {
                let message = "the column needs either a formula or a fixed value";
                return Err(Fault::new("table.no_value", message, "Give one of the two."));
            }
        };
        Ok(Rows { table: layout::with_column(table, Head::new(&self.name, COMPUTED), cells) })
    }
}

struct RowFormula<'a> {
    source: &'a str,
    compiled: Compiled,
    /// The columns that it reads, under the names that it has for them.
    operands: Vec<(String, Vec<Cell>)>,
    uses_row: bool,
}

impl<'a> RowFormula<'a> {
    fn new(source: &'a str, table: &Table) -> Result<Self, Fault> {
        let compiled = Compiled::new(Formula::Expression(source))?;
        let uses_row = source.contains("row[") || columns::position(&table.columns, ROW).is_none();
        let mut names: Vec<&String> = compiled.names().iter().collect();
        if uses_row && names.iter().any(|name| *name == ROW) {
            let is_named = |name: &&String| {
                let spellings =
                    [format!("\"{name}\""), format!("'{name}'"), format!("{ROW}.{name}")];
                spellings.iter().any(|spelling| source.contains(spelling))
            };
            names.retain(|name| *name != ROW);
            names.extend(table.columns.iter().filter(is_named));
        }
        let operand = |name: &String| {
            Ok((name.clone(), operands(table, columns::find(table, &Column(name.clone()))?)?))
        };
        let operands = names.into_iter().map(operand).collect::<Result<_, Fault>>()?;
        Ok(Self { source, compiled, operands, uses_row })
    }

    fn cell(&self, row: usize) -> Result<Cell, Fault> {
        let cells = || self.operands.iter().map(|(_, cells)| &cells[row]);
        let failed = |message: &str, hint: &str| {
            Fault::new("table.formula", format!("in row {}, {message}", row + 1), hint)
        };
        match self.evaluate(row) {
            Ok(Value::Number(number)) if !number.is_finite() => Err(failed(
                "the formula divides by zero or overflows",
                "Write it like: a / b if b else none.",
            )),
            Ok(Value::Number(number)) => Ok(Cell::Number(without_noise(number, cells()))),
            Ok(Value::Text(text))
                if self.source.contains('*') && cells().any(|cell| repeats(&text, cell)) =>
            {
                Err(failed(
                    "the formula multiplies text",
                    "Correct the cell, or format its column as numbers first.",
                ))
            }
            Ok(value) => Ok(layout::cell_of(&value)),
            Err(_) if cells().any(Cell::is_blank) => Ok(Cell::Empty),
            Err(fault) => Err(failed(&fault.message, &fault.hint)),
        }
    }

    fn evaluate(&self, row: usize) -> Result<Value, Fault> {
        let value = |cells: &[Cell]| match &cells[row] {
            // Joined to other text, nothing would be spelled out as "none".
            Cell::Empty if self.source.contains('~') => Value::Text("".into()),
            cell => cell.to_value(),
        };
        self.compiled.evaluate(|wanted| {
            let mut operands = self.operands.iter();
            if self.uses_row && wanted == ROW {
                let record = operands.map(|(name, cells)| (name.clone(), value(cells)));
                return Some(Value::Record(Arc::new(record.collect())));
            }
            operands.find(|(name, _)| name == wanted).map(|(_, cells)| value(cells))
        })
    }
}

/// Whether `text` is the cell's text several times over, which is what `*` makes of text.
fn repeats(text: &str, cell: &Cell) -> bool {
    let Cell::Text(part) = cell else { return false };
    text.len() > part.len()
        && text.as_bytes().chunks(part.len().max(1)).all(|chunk| chunk == part.as_bytes())
}

/// 0.1 for 100.1 - 100. The error of a difference is as large as that of its largest operand, so
/// 15 digits of the result would still show it.
fn without_noise<'c>(number: f64, operands: impl Iterator<Item = &'c Cell>) -> f64 {
    const SURE_DIGITS: i32 = 13;
    let size = |cell: &Cell| if let Cell::Number(number) = cell { number.abs() } else { 0.0 };
    let largest = operands.map(size).fold(number.abs().max(1.0), f64::max);
    let scale = 10f64.powi((SURE_DIGITS - largest.log10().ceil() as i32).max(0));
    let short = (number * scale).round() / scale;
    let is_noise = (short - number).abs() <= 4.0 * f64::EPSILON * largest;
    // A quotient can be tiny for good reason, but a sum of several terms that cancel is zero.
    let is_close = (short - number).abs() <= number.abs() * 1e-5 || (short == 0.0 && largest < 1e4);
    // Adding zero turns -0 into 0.
    (if is_noise && is_close { short } else { as_shown(number) }) + 0.0
}
