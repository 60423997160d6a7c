//! Saves tables as sheets. In a workbook that exists, only what differs is written.

use std::path::{Path, PathBuf};

use tenon_engine::{Clash, Context, Fault, Table};
use tenon_messages::msg;
use tenon_workbook::{Position, TableRegion, Workbook, legal_sheet_name};

use super::contents::{Contents, value};
use super::file::{self, Failure, Open, Result};
use super::header::Layout;
use super::matching::{self, Hashes};
use super::notes;
use crate::destination::extension;
use crate::table::format::{self, Header};

pub struct NamedTable<'t> {
    /// The sheet that the user asked for.
    pub name: Option<String>,
    pub table: &'t Table,
}

/// The sheet that a table was read from, or else its file.
pub fn own_name(table: &Table) -> Option<String> {
    let stem = || Some(table.source.as_deref()?.file_stem()?.to_string_lossy().into_owned());
    table.sheet().map(|area| area.name.clone()).or_else(stem)
}

pub fn save_tables(
    context: &Context,
    path: &Path,
    clash: Clash,
    tables: &[NamedTable],
) -> Result<PathBuf, Fault> {
    if clash != Clash::Replace {
        return context.files.write(path, clash, |out| {
            let saved = new_workbook(tables, None).and_then(|book| Ok(book.save(out)?));
            saved.map(drop).map_err(|failure: Failure| failure.at(path))
        });
    }
    file::rewrite(context, path, |bytes| {
        if !format::is_workbook(&bytes) {
            return new_workbook(tables, None);
        }
        let mut open = Open::existing(context, path, bytes)?;
        let names = open.book.sheet_names();
        let sheets: Vec<_> =
            tables.iter().map(|table| open.destination(table, tables.len())).collect();
        // Nothing of such a workbook would be left, and writing it anew is much quicker.
        if open.book.is_untouched() && sheets.iter().copied().eq((0..names.len()).map(Some)) {
            return new_workbook(tables, Some(&names));
        }
        for (named, sheet) in tables.iter().zip(sheets) {
            match sheet {
                Some(sheet) if named.name.is_none() && names.len() > 1 => {
                    notes::used_sheet(context, &names[sheet]);
                    open.rewrite_sheet(sheet, named.table)?;
                }
                Some(sheet) => open.rewrite_sheet(sheet, named.table)?,
                None => open
                    .add_sheet(named.name.clone().or_else(|| own_name(named.table)), named.table)?,
            }
        }
        Ok(open.book)
    })
}

/// Saves a copy of the xlsx file `bytes` that `table` came from, with the table in its sheet, as Save
/// As does. None if the table can't take its sheet's place.
pub fn save_with_workbook(
    context: &Context,
    path: &Path,
    clash: Clash,
    table: &Table,
    bytes: Vec<u8>,
) -> Result<Option<PathBuf>, Fault> {
    let (Some(origin), Some(area)) = (&table.origin, table.sheet()) else { return Ok(None) };
    if extension(&origin.path).as_deref() != Some("xlsx") {
        return Ok(None);
    }
    let edited = Open::existing(context, &origin.path, bytes).and_then(|mut open| {
        let sheet = open.sheet(&area.name)?;
        open.rewrite_sheet(sheet, table)?;
        open.book.activate(sheet)?;
        Ok(open.book)
    });
    let book = match edited {
        Ok(book) => book,
        Err(Failure::Fault(fault)) => return Err(fault),
        Err(Failure::Workbook(why)) => {
            let file = origin.path.display();
            context.note(
                "workbook.table_only",
                msg!("workbook.table_only", file, why = why.message()),
            );
            return Ok(None);
        }
    };
    if book.sheet_names().len() > 1 {
        let file = origin.path.display();
        context.note("workbook.sheets_kept", msg!("workbook.sheets_kept", file));
    }
    let mut report = None;
    let written = context.files.write(path, clash, |out| {
        report = Some(book.save(out).map_err(|error| Failure::from(error).at(path))?);
        Ok(())
    })?;
    report.iter().for_each(|report| notes::report(context, report));
    Ok(Some(written))
}

fn new_workbook(tables: &[NamedTable], names: Option<&[String]>) -> Result<Workbook> {
    let mut book = Workbook::create()?;
    for (place, NamedTable { name, table }) in tables.iter().enumerate() {
        let name = names
            .map(|names| &names[place])
            .or(name.as_ref())
            .or(table.sheet().map(|area| &area.name));
        book.add_sheet(name.map_or("Sheet1", String::as_str), &Contents::of(table))?;
    }
    Ok(book)
}

impl Open<'_> {
    /// The sheet that a table replaces, if any. `count` tables are being saved.
    fn destination(&self, named: &NamedTable, count: usize) -> Option<usize> {
        let find = |name: &str| {
            self.book
                .sheet_named(name)
                .or_else(|| self.book.sheet_named(&legal_sheet_name(name, &[])))
        };
        let only = || match self.book.visible_sheets()[..] {
            [only] if count == 1 => Some(only),
            _ => None,
        };
        match &named.name {
            Some(name) => find(name),
            None => own_name(named.table).and_then(|name| find(&name)).or_else(only),
        }
    }

    pub fn add_sheet(&mut self, name: Option<String>, table: &Table) -> Result<()> {
        let sheet =
            self.book.add_sheet(name.as_deref().unwrap_or("Sheet1"), &Contents::of(table))?;
        if !self.is_new() {
            notes::added_sheet(self.context, self.book.sheet_name(sheet));
        }
        Ok(())
    }

    /// Makes the table on a sheet equal to `table`.
    pub fn rewrite_sheet(&mut self, sheet: usize, table: &Table) -> Result<()> {
        let new = Contents::of(table);
        if self.book.is_empty(sheet)? {
            return Ok(self.book.replace_sheet(sheet, &new)?);
        }
        let is_origin = table
            .origin
            .as_ref()
            .is_some_and(|origin| origin.path.file_name() == self.path.file_name());
        let area =
            table.sheet().filter(|area| is_origin && area.name == self.book.sheet_name(sheet));
        let old = self.table(sheet, area.map_or(Header::Detected, Header::of))?;
        let Layout { mut block, data: old_rows, totals: old_totals, footer } =
            self.layout(&old, sheet)?;
        // The sheet's own totals stay, and stand for those of the table.
        let is_total = |&row: &usize| table.rows[row].is_total() && !block.totals.is_empty();
        let (new_totals, mut new_rows): (Vec<usize>, Vec<usize>) =
            (0..table.row_count()).partition(is_total);
        // So do the notes under them, wherever the steps have put those.
        let named = matching::by_name(&old.columns, &table.columns);
        for &note in &footer {
            let is_same = |row: &usize| {
                let pairs = || {
                    named.iter().enumerate().filter_map(|(place, from)| {
                        Some((&table.rows[*row][place], &old.rows[note][(*from)?]))
                    })
                };
                pairs().next().is_some() && pairs().all(|(new, old)| new == old)
            };
            if let Some(place) = new_rows.iter().rposition(is_same) {
                new_rows.remove(place);
            }
        }

        let hashes = (Hashes::of(&Contents::of(&old), &old_rows), Hashes::of(&new, &new_rows));
        let columns = matching::columns((&old.columns, &hashes.0), (&table.columns, &hashes.1));
        if columns.iter().all(Option::is_none) {
            return self.replace_sheet(sheet, &new);
        }
        let rows = matching::rows(&hashes.0, &hashes.1, &columns);
        self.context.checkpoint()?;

        let is_same_shape = rows.len() == old_rows.len() && rows.iter().all(Option::is_some);
        let is_changed = |(row, source): (&usize, &Option<usize>)| {
            let differs = |(place, from): (usize, &Option<usize>)| {
                from.zip(*source).is_some_and(|(from, it)| {
                    old.rows[old_rows[it]][from] != table.rows[*row][place]
                })
            };
            columns.iter().enumerate().any(differs)
        };
        if !is_same_shape || new_rows.iter().zip(&rows).any(is_changed) {
            self.book.sum_by_formula(&block)?;
        }
        self.book.arrange_columns(&mut block, &columns)?;
        self.book.arrange_rows(&mut block, &rows)?;
        self.context.checkpoint()?;

        for (place, source) in columns.iter().enumerate() {
            if source.is_none_or(|from| old.columns[from] != table.columns[place]) {
                self.name_column(&block, block.columns[place], &new, place)?;
            }
        }
        let data = (0..rows.len())
            .map(|it| (block.rows[it], new_rows[it], rows[it].map(|row| old_rows[row])));
        let has_totals =
            new_totals.len() == old_totals.len() && old_totals.len() == block.totals.len();
        let totals = (0..new_totals.len())
            .filter(|_| has_totals)
            .map(|it| (block.totals[it], new_totals[it], Some(old_totals[it])));
        self.write_differences(&block, &old, &new, &columns, data.chain(totals))
    }

    /// Each of `rows` is a row of the sheet, the table's row for it, and the old row that it holds.
    fn write_differences(
        &mut self,
        block: &TableRegion,
        old: &Table,
        new: &Contents,
        columns: &[Option<usize>],
        rows: impl Iterator<Item = (u32, usize, Option<usize>)>,
    ) -> Result<()> {
        let (kinds, mut cells) = (self.kinds(block)?, Vec::new());
        for (at, row, source) in rows {
            let after = &new.table.rows[row];
            for (place, from) in columns.iter().enumerate() {
                let before = source.zip(*from).map(|(row, from)| &old.rows[row][from]);
                let may_stay = before.is_none() || after.is_total();
                if before == Some(&after[place]) || (may_stay && after[place].is_blank()) {
                    continue;
                }
                let content = new.fitted(row, place, kinds[place])?;
                if before.is_none_or(|before| value(before) != content.value) {
                    cells.push((Position::new(at, block.columns[place]), content));
                }
            }
        }
        Ok(self.book.put(block.sheet, &cells)?)
    }

    fn replace_sheet(&mut self, sheet: usize, contents: &Contents) -> Result<()> {
        let name = self.book.sheet_name(sheet);
        self.context.note("workbook.sheet_replaced", msg!("workbook.sheet_replaced", name));
        Ok(self.book.replace_sheet(sheet, contents)?)
    }
}
