//! Opens a workbook's file, and writes it back.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tenon_engine::{Context, Fault, Table, fault};
use tenon_messages::msg;
use tenon_workbook::{Error, Workbook};

use super::notes;
use crate::destination::extension;
use crate::table::columns;
use crate::table::format::{self, Header};

const MAX_MEGABYTES: u64 = 500;

/// Why an edit failed. A workbook's own errors get its path when they become faults.
pub enum Failure {
    Fault(Fault),
    Workbook(Error),
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Workbook(error)
    }
}

impl Failure {
    pub fn at(self, path: &Path) -> Fault {
        let error = match self {
            Self::Fault(fault) => return fault,
            Self::Workbook(error) => error,
        };
        let (code, hint) = match &error {
            Error::Io(error) => return Fault::io(path, error),
            Error::OtherFormat(_) | Error::CompoundFile | Error::Damaged(_) => {
                ("workbook.unreadable", msg!("workbook.unreadable.hint"))
            }
            Error::TooLarge(_) => ("table.too_large", msg!("workbook.too_large.hint")),
            Error::BadAddress(_) => ("workbook.bad_cell", msg!("workbook.bad_address.hint")),
            Error::BadFormula { .. } => ("workbook.bad_formula", msg!("workbook.bad_formula.hint")),
            Error::BadNumberFormat(_) => ("workbook.bad_format", msg!("workbook.bad_format.hint")),
            Error::Merged(_) => ("workbook.merged_cell", msg!("workbook.merged_cell.hint")),
            Error::NoResult(_) => ("workbook.no_result", msg!("workbook.no_result.hint")),
            Error::InArray(_) | Error::BrokenReference(_) | Error::Layout(_) => {
                ("workbook.would_break", msg!("workbook.would_break.hint"))
            }
        };
        Fault::new(
            code,
            msg!("workbook.failed", path = path.display(), error = error.message()),
            hint,
        )
    }
}

/// A workbook that is being edited.
pub struct Open<'a> {
    pub book: Workbook,
    pub path: &'a Path,
    pub context: &'a Context<'a>,
    /// The file as it was. Empty for a new one.
    pub bytes: Vec<u8>,
}

impl<'a> Open<'a> {
    pub fn existing(context: &'a Context<'a>, path: &'a Path, bytes: Vec<u8>) -> Result<Self> {
        Ok(Self { book: Workbook::open(bytes.clone())?, path, context, bytes })
    }

    pub fn is_new(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The sheet of that name or, failing that, number.
    pub fn find_sheet(&self, sheet: &str) -> Option<usize> {
        let names = self.book.sheet_names();
        let numbered = || sheet.trim().parse::<usize>().ok()?.checked_sub(1);
        columns::position(&names, sheet).or_else(numbered).filter(|&place| place < names.len())
    }

    pub fn sheet(&self, sheet: &str) -> Result<usize> {
        self.find_sheet(sheet).ok_or_else(|| {
            let message = msg!("table.no_sheet", path = self.path.display(), sheet);
            let hint = columns::offer(&self.book.sheet_names(), sheet);
            Fault::new("table.unknown_sheet", message, hint).into()
        })
    }

    /// The table on a sheet as it was before the edit, and as `table.read` gives it.
    pub fn table(&self, sheet: usize, header: Header) -> Result<Table> {
        let name = Some(self.book.sheet_name(sheet));
        Ok(format::read_sheet(&self.bytes, self.path, name, header, self.context)?)
    }
}

/// Edits a workbook that has to exist.
pub fn edit(
    context: &Context,
    path: &Path,
    change: impl FnOnce(&mut Open) -> Result<()>,
) -> Result<PathBuf, Fault> {
    context.files.entry(path)?;
    edit_or_create(context, path, |open| match open.is_new() {
        true => Err(Error::Damaged(msg!("file.is_empty")).into()),
        false => change(open),
    })
}

/// Edits a workbook, or else one that has no sheets yet.
pub fn edit_or_create(
    context: &Context,
    path: &Path,
    change: impl FnOnce(&mut Open) -> Result<()>,
) -> Result<PathBuf, Fault> {
    rewrite(context, path, |bytes| {
        let mut open = match bytes.is_empty() {
            true => Open { book: create(path)?, path, context, bytes },
            false => Open::existing(context, path, bytes)?,
        };
        change(&mut open)?;
        Ok(open.book)
    })
}

/// Saves the workbook that `make` makes of the file's bytes, and notes what changed.
pub fn rewrite(
    context: &Context,
    path: &Path,
    make: impl FnOnce(Vec<u8>) -> Result<Workbook>,
) -> Result<PathBuf, Fault> {
    let mut report = None;
    let written = context.files.update(path, |old, out| {
        let bytes = old.map(|file| read(file, path)).transpose()?.unwrap_or_default();
        let book = make(bytes).map_err(|failure| failure.at(path))?;
        context.checkpoint()?;
        report = Some(book.save(out).map_err(|error| Failure::from(error).at(path))?);
        Ok(())
    })?;
    report.iter().for_each(|report| notes::report(context, report));
    Ok(written)
}

/// A workbook without sheets, for a file of that name.
fn create(path: &Path) -> Result<Workbook> {
    if extension(path).as_deref() != Some("xlsx") {
        return Err(fault!("file.unknown_format.workbook", path = path.display()).into());
    }
    Ok(Workbook::create()?)
}

fn read(mut file: File, path: &Path) -> Result<Vec<u8>, Fault> {
    let failed = |error: io::Error| Fault::io(path, &error);
    if file.metadata().map_err(failed)?.len() > MAX_MEGABYTES * 1_000_000 {
        return Err(fault!(
            "file.too_large.over_limit",
            path = path.display(),
            limit = MAX_MEGABYTES
        ));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}
