//! A sheet's cells, within limits. A small workbook can stand for a huge sheet: it is packed, it
//! leaves out empty cells, and it holds a repeated text once.

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

use calamine::{Cell, Data, DataRef, DataType, Dimensions, Range, Reader, Sheets};
use tenon_engine::{Context, Fault};
use zip::ZipArchive;

use super::grid::check_size;
use super::workbook::Workbook;
use super::{merged, unreadable};

/// For the unpacked file, and for the text in one sheet.
const MAX_MEGABYTES: u64 = 1000;

/// The zip library stops at a part that outgrows its stated size, so stated sizes can be trusted.
pub fn check_unpacked(bytes: &[u8], path: &Path) -> Result<(), Fault> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let sizes =
        (0..archive.len()).filter_map(|index| Some(archive.by_index_raw(index).ok()?.size()));
    check_bytes(sizes.fold(0, u64::saturating_add), path)
}

fn check_bytes(bytes: u64, path: &Path) -> Result<(), Fault> {
    if bytes <= MAX_MEGABYTES * 1_000_000 {
        return Ok(());
    }
    let message = format!("\"{}\" unpacks to over the limit of {MAX_MEGABYTES} MB", path.display());
    Err(Fault::new("table.too_large", message, "Split it into smaller files."))
}

pub fn read(
    workbook: &mut Workbook,
    name: &str,
    path: &Path,
    context: &Context,
) -> Result<Range<Data>, Fault> {
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells =
                workbook.worksheet_cells_reader(name).map_err(|e| unreadable(path, e))?;
            gather(|| cells.next_cell(), path, context)
        }
        Sheets::Xlsb(workbook) => {
            let mut cells =
                workbook.worksheet_cells_reader(name).map_err(|e| unreadable(path, e))?;
            gather(|| cells.next_cell(), path, context)
        }
        // These were read whole on opening.
        Sheets::Xls(_) | Sheets::Ods(_) => {
            workbook.worksheet_range(name).map_err(|error| unreadable(path, error))
        }
    }
}

/// Nothing is copied or laid out before all of it is known to fit.
fn gather<'w, E: Display>(
    mut next: impl FnMut() -> Result<Option<Cell<DataRef<'w>>>, E>,
    path: &Path,
    context: &Context,
) -> Result<Range<Data>, Fault> {
    let (mut cells, mut text_bytes) = (Vec::new(), 0);
    let (mut first, mut last) = ((u32::MAX, u32::MAX), (0, 0));
    while let Some(cell) = next().map_err(|error| unreadable(path, error))? {
        context.checkpoint()?;
        if cell.get_value().is_empty() {
            continue;
        }
        let (row, column) = cell.get_position();
        first = (row.min(first.0), column.min(first.1));
        last = (row.max(last.0), column.max(last.1));
        let (rows, columns) = ((last.0 - first.0) as usize + 1, (last.1 - first.1) as usize + 1);
        check_size(path, rows, columns).map_err(|fault| Fault {
            hint: "Delete any stray cell far from the table, or split it into smaller files."
                .into(),
            ..fault
        })?;
        text_bytes += cell.get_value().get_string().map_or(0, str::len) as u64;
        check_bytes(text_bytes, path)?;
        cells.push(cell);
    }
    let owned =
        |cell: Cell<DataRef>| Cell::new(cell.get_position(), cell.get_value().clone().into());
    Range::from_sparse(cells.into_iter().map(owned).collect()).map_err(|e| unreadable(path, e))
}

/// Gives every cell of a merged area the value of its first.
pub fn fill_merged(
    range: &mut Range<Data>,
    areas: Vec<Dimensions>,
    path: &Path,
    context: &Context,
) -> Result<(), Fault> {
    let mut text_bytes = 0u64;
    for area in areas {
        context.checkpoint()?;
        text_bytes = text_bytes.saturating_add(merged::text_bytes(range, area));
        check_bytes(text_bytes, path)?;
        merged::fill(range, area);
    }
    Ok(())
}
