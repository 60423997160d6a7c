//! Finds the sheet, and the header on it, that has some columns.

use std::ops::Range;

use tenon_engine::{Fault, Table, fault};
use tenon_messages::msg;
use tenon_workbook::TableRegion;

use super::contents::Contents;
use super::file::{Open, Result};
use super::notes;
use crate::table::format::Header;
use crate::table::{columns, totals};

const SAMPLE_ROWS: usize = 50;

/// A header on a sheet.
pub struct Heading {
    pub sheet: usize,
    pub rows: Range<u32>,
    pub columns: Vec<u32>,
    pub names: Vec<String>,
}

impl Heading {
    fn matches(&self, wanted: &[String]) -> usize {
        wanted.iter().filter(|name| columns::position(&self.names, name).is_some()).count()
    }

    /// How to read the table under it.
    pub fn header(&self) -> Header {
        if self.rows.len() == 1 {
            Header::After(self.rows.start as usize)
        } else {
            Header::Detected
        }
    }
}

/// Where a table that was read from a sheet lies. Its rows are given by their places in the table.
pub struct Layout {
    pub block: TableRegion,
    pub data: Vec<usize>,
    pub totals: Vec<usize>,
    /// The rows under the data and its total, such as `Checked by`.
    pub footer: Vec<usize>,
}

impl Open<'_> {
    pub fn layout(&mut self, table: &Table, sheet: usize) -> Result<Layout> {
        let area = table.sheet().expect("it was read from a sheet");
        let block =
            self.book.block(sheet, area.header.clone(), area.columns.clone(), totals::is_label)?;
        let (totals, mut data): (Vec<usize>, Vec<usize>) =
            (0..table.row_count()).partition(|&row| table.rows[row].is_total());
        let footer = data.split_off(data.partition_point(|&row| area.rows[row] < block.end()));
        let rows =
            |places: &[usize]| places.iter().map(|&place| area.rows[place]).collect::<Vec<_>>();
        // A total that only the sheet's formulas give away counts too.
        let mut all_totals = [rows(&totals), block.totals.clone()].concat();
        all_totals.sort_unstable();
        all_totals.dedup();
        Ok(Layout {
            block: TableRegion { rows: rows(&data), totals: all_totals, ..block },
            data,
            totals,
            footer,
        })
    }

    /// The headers that have most of the `wanted` names, on `sheet` or on any that is visible.
    pub fn headings(&mut self, sheet: Option<usize>, wanted: &[String]) -> Result<Vec<Heading>> {
        let sheets = sheet.map_or_else(|| self.book.visible_sheets(), |sheet| vec![sheet]);
        let mut found = Vec::new();
        for &sheet in &sheets {
            self.context.checkpoint()?;
            let rows = self.book.top_rows(sheet, SAMPLE_ROWS)?.into_iter().map(|cells| {
                let rows = cells[0].0.row..cells[0].0.row + 1;
                let (columns, names) =
                    cells.into_iter().map(|(at, text)| (at.column, text)).unzip();
                Heading { sheet, rows, columns, names }
            });
            found.extend(rows.rev().max_by_key(|heading| heading.matches(wanted)));
        }
        // Reading a whole sheet takes longer, but knows a header of two rows from a title.
        if found.iter().all(|heading| heading.matches(wanted) < wanted.len()) {
            for heading in &mut found {
                let table = self.table(heading.sheet, Header::Detected).ok();
                let read = table.as_ref().and_then(Table::sheet).map(|area| Heading {
                    sheet: heading.sheet,
                    rows: area.header.clone(),
                    columns: area.columns.clone(),
                    names: area.names.to_vec(),
                });
                if let Some(read) = read.filter(|it| {
                    !it.rows.is_empty() && it.matches(wanted) >= heading.matches(wanted)
                }) {
                    *heading = read;
                }
            }
        }
        let most = found.iter().map(|heading| heading.matches(wanted)).max().unwrap_or(0);
        if most == 0 {
            let name = wanted.first().map_or("", String::as_str);
            return Err(self
                .lacks_column(found.first().map_or(&[][..], |it| &it.names), name)
                .into());
        }
        found.retain(|heading| heading.matches(wanted) == most);
        Ok(found)
    }

    /// The one header that fits `table` best. Between equals, only the sheet's name decides.
    pub fn heading_for(&mut self, sheet: Option<usize>, table: &Table) -> Result<Heading> {
        let mut found = self.headings(sheet, &table.columns)?;
        let own = table.sheet().and_then(|area| self.book.sheet_named(&area.name));
        if found.iter().any(|heading| Some(heading.sheet) == own) {
            found.retain(|heading| Some(heading.sheet) == own);
        }
        if found.len() > 1 {
            let names: Vec<_> =
                found.iter().map(|heading| self.book.sheet_name(heading.sheet)).collect();
            return Err(fault!(
                "workbook.which_sheet",
                path = self.path.display(),
                names = names.join(", ")
            )
            .into());
        }
        let heading = found.swap_remove(0);
        if sheet.is_none() && self.book.visible_sheets().len() > 1 {
            notes::used_sheet(self.context, self.book.sheet_name(heading.sheet));
        }
        self.without_neighbors(heading, &table.columns)
    }

    /// Leaves out what stands beside the table, past an empty column, if it reaches further down.
    /// New rows would otherwise start under a list of categories, far below the data.
    fn without_neighbors(&mut self, heading: Heading, wanted: &[String]) -> Result<Heading> {
        let count = heading.names.len();
        let is_wanted = |&place: &usize| columns::position(wanted, &heading.names[place]).is_some();
        let follows_gap = |&place: &usize| heading.columns[place] > heading.columns[place - 1] + 1;
        let first = (0..count).find(is_wanted).unwrap_or(0);
        let last = (0..count).rfind(is_wanted).unwrap_or(count);
        let start = (1..=first).rfind(follows_gap).unwrap_or(0);
        let end = (last + 1..count).find(follows_gap).unwrap_or(count);
        if end - start == count {
            return Ok(heading);
        }
        let own = Heading {
            sheet: heading.sheet,
            rows: heading.rows.clone(),
            columns: heading.columns[start..end].to_vec(),
            names: heading.names[start..end].to_vec(),
        };
        let is_shorter = self.block_under(&own)?.end() < self.block_under(&heading)?.end();
        Ok(if is_shorter { own } else { heading })
    }

    pub fn lacks_column(&self, names: &[String], name: &str) -> Fault {
        let message = msg!("workbook.unknown_column", path = self.path.display(), name);
        Fault::new("table.unknown_column", message, columns::offer(names, name))
    }

    pub fn block_under(&mut self, heading: &Heading) -> Result<TableRegion> {
        let (rows, columns) = (heading.rows.clone(), heading.columns.clone());
        Ok(self.book.block(heading.sheet, rows, columns, totals::is_label)?)
    }

    /// For each column of the table, its place in `block`. Those that it lacks are added.
    pub fn place_columns(
        &mut self,
        block: &mut TableRegion,
        names: &[String],
        contents: &Contents,
    ) -> Result<Vec<usize>> {
        let mut places = super::matching::by_name(names, &contents.table.columns);
        let added: Vec<usize> =
            (0..places.len()).filter(|&place| places[place].is_none()).collect();
        if !added.is_empty() {
            let sources: Vec<_> =
                (0..names.len()).map(Some).chain(added.iter().map(|_| None)).collect();
            self.book.arrange_columns(block, &sources)?;
        }
        for (place, new) in added.into_iter().zip(names.len()..) {
            self.name_column(block, block.columns[new], contents, place)?;
            places[place] = Some(new);
        }
        Ok(places.into_iter().flatten().collect())
    }
}
