use std::collections::{HashMap, HashSet};

use serde_json::json;
use tenon_engine::{
    About, Column, Context, Fault, Node, SourceFile, Table, TargetFile, excerpt, fault, fields,
};
use tenon_messages::msg;
use tenon_workbook::Position;
use tenon_workflow::Effect;

use super::contents::{Contents, value};
use super::file::{self, Open, Result};
use super::header::Layout;
use crate::file::Placed;
use crate::table::keys::Keys;
use crate::table::{columns, totals};

fields! {
    pub struct Update {
        table: Table => ("New values", "新的值")
            .help(("An empty cell changes nothing.", "空的单元格不会改动原来的值。")),
        path: TargetFile => ("Workbook", "工作簿").help(super::IN_PLACE),
        key: Vec<Column> => ("Key columns", "匹配列")
            .help(("They tell which row is meant.", "用来确定要更新哪一行。")),
        sheet: Option<String> => ("Sheet", "工作表").help(super::FITTING_SHEET),
        add_missing: bool => ("Add rows with new keys", "追加没匹配上的行").default(false),
    }
}

impl Node for Update {
    type Output = Placed;

    fn about() -> About {
        About::new("workbook.update", "Update rows of a workbook", "更新工作簿里的行")
            .description(
                "Finds rows of an Excel sheet by key, and gives them the values of a table.",
                "按匹配列找到 Excel 工作表里的行，换成表格里的新值。",
            )
            .keywords(
                "update by id, change prices, mark as paid, correct, sync, upsert, write back, existing excel, by key",
                "更新, 按编号修改, 回填, 同步, 改价格, 覆盖旧值, 已有的表",
            )
            .effects(&[Effect::WritesFiles])
            .example(
                ("update the Spring sheet of plants.xlsx by plant", "按 plant 更新 plants.xlsx 的 Spring 工作表"),
                json!({ "table": "plants.xlsx", "path": "plants.xlsx", "key": ["plant"], "sheet": "Spring" }),
                json!({ "path": "plants.xlsx" }),
            )
            .example(
                ("bring Autumn in plants.xlsx up to date by plant, and add the new ones", "按 plant 同步 plants.xlsx 的 Autumn，没有的就加上"),
                json!({ "table": "plants.xlsx", "path": "plants.xlsx", "key": ["plant"], "sheet": "Autumn", "add_missing": true }),
                json!({ "path": "plants.xlsx" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let table = totals::left_out(&self.table, context)?;
        let key = columns::find_all(&table, &self.key)?;
        if key.is_empty() {
            return Err(fault!("table.bad_keys.no_key"));
        }
        let path = file::edit(context, &self.path, |open| self.update(open, &table, &key))?;
        Ok(Placed { path: SourceFile(path) })
    }
}

impl Update {
    fn update(&self, open: &mut Open, table: &Table, key: &[usize]) -> Result<()> {
        let sheet = self.sheet.as_deref().map(|name| open.sheet(name)).transpose()?;
        let heading = open.heading_for(sheet, table)?;
        let old = open.table(heading.sheet, heading.header())?;
        let find = |&place: &usize| {
            let name = &table.columns[place];
            columns::position(&old.columns, name)
                .ok_or_else(|| open.lacks_column(&old.columns, name))
        };
        let old_key = key.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let (new_keys, old_keys) = Keys::between((table, key), (&old, &old_key));
        let mut rows = HashMap::new();
        for (row, found) in
            new_keys.iter().enumerate().filter_map(|(row, it)| Some((row, it.as_ref()?)))
        {
            let first = *rows.entry(found).or_insert(row);
            if table.rows[first][..] != table.rows[row][..] {
                return Err(
                    fault!("workbook.repeated_key", key_text = key_text(table, row, key)).into()
                );
            }
        }

        let contents = Contents::of(table);
        let Layout { mut block, data, .. } = open.layout(&old, heading.sheet)?;
        let places = open.place_columns(&mut block, &old.columns, &contents)?;
        let (kinds, mut cells, mut matched) = (open.kinds(&block)?, Vec::new(), HashSet::new());
        for (&at, &old_row) in block.rows.iter().zip(&data) {
            let Some(&row) = old_keys[old_row].as_ref().and_then(|key| rows.get(key)) else {
                continue;
            };
            matched.insert(row);
            for (from, &to) in places.iter().enumerate().filter(|(from, _)| !key.contains(from)) {
                let (before, after) = (old.rows[old_row].get(to), &table.rows[row][from]);
                if after.is_blank() || before == Some(after) {
                    continue;
                }
                let content = contents.fitted(row, from, kinds[to])?;
                if before.is_none_or(|before| value(before) != content.value) {
                    cells.push((Position::new(at, block.columns[to]), content));
                }
            }
        }
        let is_first = |row: usize| new_keys[row].as_ref().is_none_or(|key| rows[key] == row);
        let missing: Vec<usize> = (0..table.row_count())
            .filter(|&row| is_first(row) && !matched.contains(&row))
            .collect();
        let is_adding = self.add_missing && !missing.is_empty();
        if is_adding || !cells.is_empty() {
            open.book.sum_by_formula(&block)?;
        }
        if is_adding {
            open.append(&mut block, &contents, &places, &missing)?;
        } else if !missing.is_empty() {
            let keys: Vec<_> =
                missing.iter().take(50).map(|&row| key_text(table, row, key)).collect();
            let (count, keys) = (missing.len(), excerpt(&keys.join(", ")));
            open.context.note("workbook.unmatched", msg!("workbook.unmatched", count, keys));
        }
        Ok(open.book.put(block.sheet, &cells)?)
    }
}

fn key_text(table: &Table, row: usize, key: &[usize]) -> String {
    key.iter().map(|&place| table.rows[row][place].text()).collect::<Vec<_>>().join(" / ")
}
