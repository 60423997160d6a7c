//! Excel's tables: ranges that have a name and named columns.

use std::collections::HashSet;

use tenon_messages::msg;

use crate::address::{Area, Position};
use crate::book::Workbook;
use crate::error::{Error, Result};
use crate::formula::{self, Kind, same_name};
use crate::strings;
use crate::value::CellValue;

#[derive(Debug, Clone)]
pub struct Table {
    pub part: String,
    pub sheet: usize,
    pub name: String,
    pub area: Area,
    pub has_header: bool,
    pub has_totals: bool,
    pub is_filtered: bool,
    pub columns: Vec<String>,
}

impl Table {
    pub fn data_rows(&self) -> (u32, u32) {
        let first = self.area.first.row + u32::from(self.has_header);
        (first, self.area.last.row.saturating_sub(u32::from(self.has_totals)).max(first))
    }

    /// The cells that a specifier such as `[[#This Row],[Price]]` selects, for a formula in `row`.
    pub fn select(&self, specifier: &str, row: u32) -> Option<Area> {
        let (top, bottom) = self.area.rows();
        let (mut rows, mut columns) = (None, None);
        for item in items(specifier) {
            let (spans, span) = match &*item.to_lowercase() {
                "#all" => (&mut rows, (top, bottom)),
                "#data" => (&mut rows, self.data_rows()),
                "#headers" if self.has_header => (&mut rows, (top, top)),
                "#totals" if self.has_totals => (&mut rows, (bottom, bottom)),
                "#this row" => (&mut rows, (row, row)),
                _ => {
                    let place = self.columns.iter().position(|name| same_name(name, &item))?;
                    let column = self.area.first.column + place as u32;
                    (&mut columns, (column, column))
                }
            };
            let (first, last): (u32, u32) = spans.unwrap_or(span);
            *spans = Some((first.min(span.0), last.max(span.1)));
        }
        Some(Area::new(rows.unwrap_or(self.data_rows()), columns.unwrap_or(self.area.columns())))
    }
}

/// What the innermost brackets of a specifier hold.
fn items(specifier: &str) -> Vec<String> {
    let (mut items, mut item, mut characters) = (Vec::new(), None, specifier.chars());
    while let Some(character) = characters.next() {
        match character {
            '[' => item = Some(String::new()),
            ']' => items.extend(item.take().filter(|item| !item.is_empty())),
            '@' if item.as_deref() == Some("") => items.push("#This Row".to_owned()),
            '\'' => item.iter_mut().for_each(|item| item.extend(characters.next())),
            character => item.iter_mut().for_each(|item| item.push(character)),
        }
    }
    items
}

fn bracketed(column: &str) -> String {
    let escape = |c: char| "[]#'@".contains(c).then_some('\'').into_iter().chain([c]);
    format!("[{}]", column.chars().flat_map(escape).collect::<String>())
}

impl Workbook {
    pub(crate) fn tables(&mut self) -> Result<Vec<Table>> {
        let mut tables = Vec::new();
        for sheet in 0..self.sheets.len() {
            for part in self.package.related(&self.sheets[sheet].part, "table")? {
                let root = self.package.tree(&part)?;
                let Some(area) = root.get("ref").and_then(Area::parse) else { continue };
                let names = root.items("tableColumns").filter_map(|column| column.get("name"));
                tables.push(Table {
                    part,
                    sheet,
                    name: root.get("displayName").unwrap_or_default().to_owned(),
                    area,
                    has_header: root.get("headerRowCount") != Some("0"),
                    has_totals: root.is_on("totalsRowCount"),
                    is_filtered: root.items("autoFilter").any(|it| it.name() == "filterColumn"),
                    columns: names
                        .map(|n| strings::unescape_codes(n.into()).into_owned())
                        .collect(),
                });
            }
        }
        Ok(tables)
    }

    /// Excel offers to repair a table whose column names differ from the text of its header cells.
    pub(crate) fn rename_table_columns(&mut self) -> Result<()> {
        for table in self.tables()? {
            if !table.has_header || !self.sheets[table.sheet].is_edited() {
                continue;
            }
            let (mut names, mut taken) = (Vec::new(), HashSet::new());
            for (column, old) in (table.area.first.column..).zip(&table.columns) {
                let at = Position::new(table.area.first.row, column);
                let is_set = self.sheets[table.sheet].changed.contains(at);
                let name =
                    if is_set { self.value(table.sheet, at)?.to_string() } else { old.clone() };
                if name.is_empty() || !taken.insert(name.to_lowercase()) {
                    let (cell, table) = (self.cite(table.sheet, at), &table.name);
                    let cause = msg!("workbook.repeated_column_name", cell, table);
                    return Err(Error::Layout(cause));
                }
                if is_set {
                    self.set(table.sheet, at, &CellValue::Text(name.clone()).into())?;
                }
                names.push(name);
            }
            if names != table.columns {
                self.rename_columns(&table, &names)?;
            }
        }
        Ok(())
    }

    fn rename_columns(&mut self, table: &Table, names: &[String]) -> Result<()> {
        self.package.edit(&table.part, |root| {
            let columns = root.child_mut("tableColumns").into_iter().flat_map(|c| c.children_mut());
            for (column, name) in columns.zip(names) {
                column.set("name", name.replace('\r', "_x000d_").replace('\n', "_x000a_"));
            }
        })?;
        // By way of a placeholder, since two columns may have swapped names.
        let renamed = |specifier: &str| {
            let placeholder = |place: usize| format!("\0{place}\0");
            let mut text = specifier.to_owned();
            for (place, old) in table.columns.iter().enumerate() {
                text = text.replace(&bracketed(old), &placeholder(place));
            }
            let fill = |text: String, (place, new): (usize, &String)| {
                text.replace(&placeholder(place), &bracketed(new))
            };
            names.iter().enumerate().fold(text, fill)
        };
        self.rewrite_formulas(&|text, site| {
            let rename = |token: &formula::Token| match token.kind {
                Kind::Structured { table: name, specifier }
                    if same_name(name, &table.name)
                        || (name.is_empty() && site.sheet == Some(table.sheet)) =>
                {
                    Some(format!("{}{name}{}", token.prefix, renamed(specifier)))
                }
                _ => None,
            };
            formula::rewrite(text, rename).into_owned()
        })
    }
}
