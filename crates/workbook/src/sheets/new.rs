//! Writes a table as a sheet, a row at a time, so that only the packed sheet is held in memory.

use std::collections::BTreeMap;

use tenon_messages::msg;

use crate::address::{Area, MAX_COLUMNS, MAX_ROWS, Position};
use crate::book::Workbook;
use crate::error::{Error, Result};
use crate::formula;
use crate::sheet::columns::width_for;
use crate::sheet::write::{framed, write_row};
use crate::sheet::{Cell, Row, links};
use crate::styles::Restyle;
use crate::value::{CellValue, Content};
use crate::xml::{Element, SPREADSHEET};

/// A table to write.
pub trait NewSheet {
    fn columns(&self) -> &[String];

    fn row_count(&self) -> usize;

    fn content(&self, row: usize, column: usize) -> Content;
}

const FROZEN_HEADER: &str = concat!(
    r#"<sheetViews><sheetView workbookViewId="0">"#,
    r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>"#,
    "</sheetView></sheetViews>",
);

impl Workbook {
    /// Adds the table as the last sheet, under the nearest free name.
    pub fn add_sheet(&mut self, name: &str, table: &impl NewSheet) -> Result<usize> {
        let sheet = self.add_tab(name)?;
        self.write_table(sheet, table)?;
        Ok(sheet)
    }

    /// Puts the table in the place of all that the sheet holds.
    pub fn replace_sheet(&mut self, sheet: usize, table: &impl NewSheet) -> Result<()> {
        let (scope, name) = (self.scope()?, self.sheets[sheet].name.clone());
        let was_empty = self.is_empty(sheet)?;
        for other in self.load_formulas()?.into_iter().filter(|&other| other != sheet) {
            let reads_it = |(at, formula): &(Position, &crate::sheet::Formula)| {
                formula::tokens(&scope.resolve(&formula.text, other, *at))
                    .any(|it| it.is_on(&name, false))
            };
            let readers: Vec<_> =
                self.loaded(other).formulas().filter(reads_it).map(|it| it.0).collect();
            if let Some(&at) = readers.first().filter(|_| !was_empty) {
                return Err(Error::BrokenReference(self.cite(other, at)));
            }
            let content = self.load(other)?;
            for at in readers {
                content.cell_mut(at).formula.iter_mut().for_each(|formula| formula.is_stale = true);
            }
        }
        let part = self.sheets[sheet].part.clone();
        let mut ids = self
            .load(sheet)?
            .frame
            .items("hyperlinks")
            .filter_map(Element::relationship_id)
            .map(str::to_owned)
            .collect::<std::collections::HashSet<_>>();
        ids.extend(self.package.relationships(&part)?.into_iter().map(|it| it.id));
        self.package.unrelate(&part, &ids)?;
        self.sheets[sheet].content = None;
        self.has_removed_text |= !was_empty;
        self.write_table(sheet, table)
    }

    fn write_table(&mut self, sheet: usize, table: &impl NewSheet) -> Result<()> {
        let (rows, columns) = (table.row_count(), table.columns().len());
        if rows >= MAX_ROWS as usize || columns > MAX_COLUMNS as usize {
            let cause =
                msg!("workbook.table_too_large", limit = MAX_ROWS - 1, other_limit = MAX_COLUMNS);
            return Err(Error::TooLarge(cause));
        }
        let name = |column: usize| Content::from(CellValue::Text(table.columns()[column].clone()));
        // Bold letters are wider.
        let mut widths: Vec<usize> = (0..columns).map(|column| name(column).width() + 1).collect();
        let (mut styles, mut targets) = (BTreeMap::new(), BTreeMap::new());
        for row in 0..rows {
            for (column, width) in widths.iter_mut().enumerate() {
                let content = table.content(row, column);
                *width = content.width().max(*width);
                if let Some(code) = content.format().filter(|&code| !styles.contains_key(code)) {
                    styles.insert(
                        code.to_owned(),
                        self.styles.derive(0, Restyle::NumberFormat(code.to_owned())),
                    );
                }
                if let Some(link) = content.safe_link() {
                    targets.insert(
                        Position::new(row as u32 + 1, column as u32),
                        Some(link.to_owned()),
                    );
                }
            }
        }
        let part = self.sheets[sheet].part.clone();
        let mut frame = self.frame(rows, &widths)?;
        links::change(&mut frame, &targets, &mut self.package, &part)?;
        let (header, epoch) = (self.styles.header(), self.epoch);
        let mut line = Row::default();
        self.sheets[sheet].is_plain = true;
        self.package.stream(&part, |out| {
            framed(&frame, out, |out| {
                for row in 0..=rows {
                    line.index = row as u32;
                    line.cells.clear();
                    for column in 0..columns {
                        let content = row
                            .checked_sub(1)
                            .map_or_else(|| name(column), |row| table.content(row, column));
                        let own = content.format().and_then(|code| styles.get(code)).copied();
                        let style = if row == 0 { header } else { own.unwrap_or(0) };
                        if content.value != CellValue::Empty {
                            let value = content.value.stored(epoch, "")?;
                            line.cells.push(Cell {
                                column: column as u32,
                                style,
                                value,
                                ..Cell::default()
                            });
                        }
                    }
                    write_row(&line, "", out)?;
                }
                Ok(())
            })
        })
    }

    fn frame(&self, rows: usize, widths: &[usize]) -> Result<Element> {
        let used = Area::new((0, rows as u32), (0, widths.len().max(1) as u32 - 1));
        // A strict workbook has a namespace of its own.
        let namespace = self.root.get("xmlns").unwrap_or(SPREADSHEET);
        let views = if self.root.child("bookViews").is_some() { FROZEN_HEADER } else { "" };
        let xml = format!(r#"<worksheet><dimension ref="{used}"/>{views}<sheetData/></worksheet>"#);
        let mut frame = Element::parse(&xml)?.with("xmlns", namespace);
        for (number, &digits) in (1..).zip(widths) {
            let column = frame.make("col").with("min", number).with("max", number);
            frame
                .ensure("cols", &["sheetData"])
                .push(column.with("width", width_for(digits)).with("customWidth", 1));
        }
        Ok(frame)
    }
}
