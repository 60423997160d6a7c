use serde_json::json;
use tenon_engine::{
    About, Column, Context, Fault, Node, SourceFile, TargetFile, choices, excerpt, fault, fields,
};
use tenon_messages::msg;
use tenon_workbook::Position;
use tenon_workflow::Effect;

use super::file::{self, Open, Result};
use super::header::Layout;
use super::notes;
use crate::help;
use crate::table::columns;
use crate::table::condition::Condition;
use crate::table::filter::{self, Match};
use crate::table::format::Header;
use crate::table::row_formula::column_names;

fields! {
    pub struct Highlight {
        path: TargetFile => ("Workbook", "工作簿").help(super::IN_PLACE),
        conditions: Option<Vec<Condition>> => ("Conditions", "条件")
            .help(("What holds for the rows to color.", "符合条件的行会标上颜色。")),
        color: Color => ("Color", "颜色").default("yellow"),
        sheet: Option<String> => ("Sheet", "工作表").help(super::FITTING_SHEET),
        columns: Option<Vec<Column>> => ("Only these columns", "只标这些列")
            .help(("The whole row if not given.", "不填，就标整行。")),
        must_match: Match => ("Must match", "需要满足").default("all"),
        formula: Option<String> => ("Formula", "公式").formula().help(help::ROW_FORMULA),
    }

    pub struct Highlighted {
        path: SourceFile => ("File", "文件"),
        count: u64 => ("Rows", "行数"),
    }
}

choices! {
    pub enum Color {
        Yellow = ("yellow", "Yellow", "黄色"),
        Red = ("red", "Red", "红色"),
        Green = ("green", "Green", "绿色"),
        Blue = ("blue", "Blue", "蓝色"),
        Orange = ("orange", "Orange", "橙色"),
        Purple = ("purple", "Purple", "紫色"),
        Gray = ("gray", "Gray", "灰色"),
    }
}

impl Color {
    /// Light enough for black text.
    fn fill(self) -> &'static str {
        match self {
            Self::Yellow => "FFFF66",
            Self::Red => "FF9999",
            Self::Green => "A9E5A0",
            Self::Blue => "A6CEF5",
            Self::Orange => "FFC266",
            Self::Purple => "D5B8F0",
            Self::Gray => "D0D0D0",
        }
    }
}

impl Node for Highlight {
    type Output = Highlighted;

    fn about() -> About {
        About::new("workbook.highlight", "Highlight rows", "给行标颜色")
            .description("Colors the rows of an Excel sheet that meet conditions.", "给 Excel 工作表里符合条件的行填上底色。")
            .keywords(
                "color rows, mark, shade, flag, fill, background, conditional formatting, in red, in yellow",
                "标红, 标黄, 高亮, 标记, 底色, 填充颜色, 条件格式, 突出显示",
            )
            .effects(&[Effect::WritesFiles])
            .needs_one_of(&["conditions", "formula"])
            .example(
                ("highlight the rows with more than 10 pots", "把 pots 超过 10 的行高亮"),
                json!({ "path": "plants.xlsx", "conditions": [{ "column": "pots", "operator": "greater_than", "value": "10" }] }),
                json!({ "count": 1 }),
            )
            .example(
                ("on Autumn, mark in red where plant is aster", "在 Autumn 里把 plant 是 aster 的行标红"),
                json!({ "path": "plants.xlsx", "sheet": "Autumn", "color": "red", "conditions": [
                    { "column": "plant", "operator": "equals", "value": "aster" },
                ] }),
                json!({ "count": 1 }),
            )
    }

    fn run(self, context: &Context) -> Result<Highlighted, Fault> {
        if self.conditions().is_empty() && self.formula().is_none() {
            return Err(fault!("table.no_condition"));
        }
        let mut count = 0;
        let path =
            file::edit(context, &self.path, |open| self.highlight(open).map(|rows| count = rows))?;
        Ok(Highlighted { path: SourceFile(path), count: count as u64 })
    }
}

impl Highlight {
    fn conditions(&self) -> &[Condition] {
        self.conditions.as_deref().unwrap_or_default()
    }

    fn formula(&self) -> Option<&str> {
        self.formula.as_deref().filter(|source| !source.trim().is_empty())
    }

    /// The sheet and the header that have the columns. A column's letter tells neither.
    fn find_table(&self, open: &mut Open) -> Result<(usize, Header)> {
        /// `A` to `AZ`. Later ones, such as `ID`, are more likely names.
        const LETTERED_COLUMNS: u32 = 52;
        let sheet = self.sheet.as_deref().map(|name| open.sheet(name)).transpose()?;
        let mut names = self.formula().map(column_names).transpose()?.unwrap_or_default();
        names.extend(self.conditions().iter().map(|it| it.column.0.clone()));
        names
            .retain(|name| columns::place_of_letters(name).is_none_or(|it| it >= LETTERED_COLUMNS));
        if names.is_empty() {
            let first = open.book.visible_sheets().first().copied();
            return Ok((sheet.or(first).unwrap_or(0), Header::Detected));
        }
        let heading = open.headings(sheet, &names)?.swap_remove(0);
        Ok((heading.sheet, heading.header()))
    }

    fn highlight(&self, open: &mut Open) -> Result<usize> {
        let (sheet, header) = self.find_table(open)?;
        if self.sheet.is_none() && open.book.visible_sheets().len() > 1 {
            notes::used_sheet(open.context, open.book.sheet_name(sheet));
        }
        let table = open.table(sheet, header)?;
        let Layout { block, data, .. } = open.layout(&table, sheet)?;
        let table = table.with_rows(data.iter().map(|&row| table.rows[row].clone()));
        let (conditions, formula) = (self.conditions(), self.formula());
        let matches = filter::matches(&table, conditions, self.must_match, formula, open.context)?;
        let rows =
            Vec::from_iter((0..data.len()).filter(|&it| matches[it]).map(|it| block.rows[it]));
        let places = columns::named_or_all(&table, self.columns.clone())?;
        let columns: Vec<u32> = places.into_iter().map(|place| block.columns[place]).collect();
        let cells =
            rows.iter().flat_map(|&row| columns.iter().map(move |&it| Position::new(row, it)));
        open.book.set_fill(block.sheet, cells, self.color.fill())?;

        let numbers: Vec<_> = rows.iter().take(100).map(|row| (row + 1).to_string()).collect();
        let (count, numbers) = (rows.len(), excerpt(&numbers.join(", ")));
        let message = match count {
            0 => msg!("workbook.no_row_matches"),
            _ => msg!("workbook.colored_rows", count, numbers),
        };
        open.context.note("workbook.highlighted", message);
        Ok(count)
    }
}
