//! A sheet's cells, within limits. A small workbook can stand for a huge sheet: it is packed, it
//! leaves out empty cells, and it holds a repeated text once.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Cursor};
use std::path::Path;
use std::sync::Arc;

use calamine::{Cell, Data, DataRef, DataType, Dimensions, Hyperlink, Range, Reader, Sheets};
use indexmap::IndexSet;
use tenon_engine::{Context, Fault, Style, fault};
use tenon_messages::msg;
use zip::ZipArchive;

use super::formulas::Formulas;
use super::grid::check_size;
use super::workbook::Workbook;
use super::{ods, unreadable, xls, xlsb};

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
    Err(fault!("table.too_large.unpacked", path = path.display(), limit = MAX_MEGABYTES))
}

/// What a workbook may have anywhere. Each takes another pass over an xlsx sheet to read, and one
/// quick look at the tags spares most exports all of them.
#[derive(Clone, Copy, Default)]
pub struct Features {
    formulas: bool,
    links: bool,
    merged: bool,
    hidden_rows: bool,
}

impl Features {
    pub fn of(workbook: &Workbook, bytes: &[u8]) -> Self {
        let (Sheets::Xlsx(_), Ok(mut archive)) = (workbook, ZipArchive::new(Cursor::new(bytes)))
        else {
            return Self { formulas: true, links: true, merged: true, hidden_rows: false };
        };
        let (mut found, mut tag) = (Self::default(), Vec::new());
        for index in 0..archive.len() {
            let Ok(mut part) = archive.by_index(index).map(BufReader::new) else { continue };
            while part.read_until(b'<', &mut tag).is_ok_and(|length| length > 0) {
                let name =
                    tag.split(|&byte| byte <= b' ' || byte == b'>').next().unwrap_or_default();
                match name.rsplit(|&byte| byte == b':').next().unwrap_or_default() {
                    b"f" => found.formulas = true,
                    b"hyperlink" => found.links = true,
                    b"mergeCell" => found.merged = true,
                    b"row" => found.hidden_rows |= is_hidden(&tag),
                    _ => {}
                }
                tag.clear();
            }
        }
        found
    }

    pub fn has_hidden_rows(self) -> bool {
        self.hidden_rows
    }
}

/// LibreOffice writes `hidden="false"` on every row.
fn is_hidden(tag: &[u8]) -> bool {
    tag.windows(9).any(|part| matches!(part, b"hidden=\"1" | b"hidden=\"t"))
}

/// A row and a column, from 0.
type Position = (u32, u32);

pub struct Sheet {
    pub values: Range<Data>,
    pub merged: Vec<Dimensions>,
    pub formulas: Formulas,
    /// The different styles of the cells. The first is the plain one.
    styles: IndexSet<Style>,
    /// For each cell of `values`, its place in `styles`. Empty while all are plain.
    style_of: Vec<u32>,
}

impl Sheet {
    pub fn read(
        workbook: &mut Workbook,
        bytes: &[u8],
        features: Features,
        name: &str,
        path: &Path,
        context: &Context,
    ) -> Result<Self, Fault> {
        let mut palette: Vec<Option<Arc<str>>> = Vec::new();
        let mut styled: Vec<(Position, u32)> = Vec::new();
        let mut links = Vec::new();
        let binary_looks = match workbook {
            Sheets::Xls(workbook) => {
                let place = workbook.sheet_names().iter().position(|known| known == name);
                place.and_then(|place| xls::looks(bytes, place))
            }
            Sheets::Xlsb(_) => xlsb::looks(bytes, name),
            Sheets::Xlsx(_) | Sheets::Ods(_) => None,
        };
        if let Some(xls::Looks { styles, cells, links: found }) = binary_looks {
            links.extend(found.into_iter().map(|(at, link)| (at, Arc::from(link))));
            palette.extend(styles.iter().map(|(id, code)| format_code(Some(*id), code)));
            styled.extend(cells.into_iter().filter(|&(_, it)| (it as usize) < styles.len()));
        }
        let values = match &mut *workbook {
            Sheets::Xlsx(workbook) => {
                let mut cells =
                    workbook.worksheet_cells_reader(name).map_err(|e| unreadable(path, e))?;
                palette.extend(cells.styles().iter().map(|style| {
                    let format = style.number_format.as_ref()?;
                    format_code(format.format_id, &format.format_code)
                }));
                let next = || {
                    let Some((cell, style)) = cells.next_cell_with_style_id()? else {
                        return Ok(None);
                    };
                    if !cell.get_value().is_empty() && matches!(palette.get(style), Some(Some(_))) {
                        styled.push((cell.get_position(), style as u32));
                    }
                    Ok::<_, calamine::XlsxError>(Some(cell))
                };
                gather(next, path, context)?
            }
            Sheets::Xlsb(workbook) => {
                let mut cells =
                    workbook.worksheet_cells_reader(name).map_err(|e| unreadable(path, e))?;
                gather(|| cells.next_cell(), path, context)?
            }
            // These were read whole on opening.
            Sheets::Xls(workbook) => {
                workbook.worksheet_range(name).map_err(|error| unreadable(path, error))?
            }
            Sheets::Ods(workbook) => {
                workbook.worksheet_range(name).map_err(|e| unreadable(path, e))?
            }
        };
        let formulas = match features.formulas {
            true => Formulas::of(workbook, name, &values, path, context)?,
            false => Formulas::default(),
        };
        let styles = IndexSet::from([Style::PLAIN]);
        let mut sheet = Self { values, merged: Vec::new(), formulas, styles, style_of: Vec::new() };
        let ids: Vec<_> =
            palette.into_iter().map(|code| sheet.id(Style::with_format(code))).collect();
        styled.into_iter().for_each(|(at, style)| sheet.set_style(at, ids[style as usize]));
        sheet.read_looks(workbook, bytes, features, name).map_err(|why| unreadable(path, why))?;
        // An OpenDocument cell gets its error only with its looks.
        let is_blank = |value: &Data| value.to_string().is_empty();
        sheet.formulas.without_result.retain(|&at| sheet.values.get_value(at).is_none_or(is_blank));
        links.append(&mut sheet.formulas.links);
        for (at, link) in links {
            sheet.set_link(at, Some(link));
        }
        Ok(sheet)
    }

    /// Merged areas and links, and the formats and errors of an OpenDocument sheet.
    fn read_looks(
        &mut self,
        workbook: &mut Workbook,
        bytes: &[u8],
        features: Features,
        name: &str,
    ) -> Result<(), Box<dyn std::error::Error>> {
        self.merged = match workbook {
            Sheets::Xlsx(workbook) => {
                // A damaged link is no reason to refuse the values.
                let links = features.links.then(|| workbook.hyperlinks_by_sheet_name(name));
                for link in links.and_then(Result::ok).unwrap_or_default() {
                    self.set_link(link.range.start, address(&link));
                }
                if features.merged { workbook.merge_cells_by_sheet_name(name)? } else { Vec::new() }
            }
            Sheets::Xlsb(workbook) => workbook.merge_cells_by_sheet_name(name)?,
            Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(name)?,
            Sheets::Ods(_) => {
                let looks = ods::looks(bytes, name)?;
                for (cells, code) in looks.formats {
                    let id = self.id(Style::with_format(Some(code.into())));
                    self.within(cells).for_each(|at| self.set_style(at, id));
                }
                for (at, link) in looks.links {
                    self.set_link(at, Some(link.into()));
                }
                for (cells, error) in looks.errors {
                    let error = Data::String(error);
                    self.within(cells).for_each(|at| self.values.set_value(at, error.clone()));
                }
                looks.merged
            }
        };
        Ok(())
    }

    /// Gives every cell of a merged area the value and the style of its first.
    pub fn fill_merged(&mut self, path: &Path, context: &Context) -> Result<(), Fault> {
        let mut text_bytes = 0;
        for area in self.merged.clone() {
            context.checkpoint()?;
            let Some(value) = self.values.get_value(area.start).cloned() else { continue };
            let id = self.id(Style { is_merged_copy: true, ..self.style(area.start).clone() });
            let length = value.get_string().map_or(0, str::len) as u64;
            text_bytes += length.saturating_mul(self.within(area).count() as u64);
            check_bytes(text_bytes, path)?;
            for at in self.within(area).skip(1) {
                self.values.set_value(at, value.clone());
                self.set_style(at, id);
            }
        }
        Ok(())
    }

    pub fn style(&self, at: Position) -> &Style {
        let id = self.index(at).and_then(|index| self.style_of.get(index));
        &self.styles[id.map_or(0, |&id| id as usize)]
    }

    fn id(&mut self, style: Style) -> u32 {
        self.styles.insert_full(style).0 as u32
    }

    fn set_link(&mut self, at: Position, link: Option<Arc<str>>) {
        let id = self.id(Style { link, ..self.style(at).clone() });
        self.set_style(at, id);
    }

    fn set_style(&mut self, at: Position, id: u32) {
        let Some(index) = self.index(at) else { return };
        self.style_of.resize(self.values.height() * self.values.width(), 0);
        self.style_of[index] = id;
    }

    fn index(&self, (row, column): Position) -> Option<usize> {
        let (top, left) = self.values.start()?;
        let (row, column) = (row.checked_sub(top)? as usize, column.checked_sub(left)? as usize);
        let (height, width) = self.values.get_size();
        (row < height && column < width).then(|| row * width + column)
    }

    /// The cells of `area`, as far as the values reach.
    fn within(
        &self,
        Dimensions { start, end }: Dimensions,
    ) -> impl Iterator<Item = Position> + use<> {
        let (first, last) = self.values.start().zip(self.values.end()).unwrap_or(((1, 1), (0, 0)));
        let columns = start.1.max(first.1)..=end.1.min(last.1);
        (start.0.max(first.0)..=end.0.min(last.0))
            .flat_map(move |row| columns.clone().map(move |it| (row, it)))
    }
}

fn format_code(id: Option<u32>, code: &str) -> Option<Arc<str>> {
    match (id, code) {
        // The short dates follow the settings of the computer that shows them.
        (Some(14 | 22), _) => None,
        (Some(31), "General") => Some("yyyy\"年\"m\"月\"d\"日\"".into()),
        (Some(57), "General") => Some("yyyy\"年\"m\"月\"".into()),
        (Some(58), "General") => Some("m\"月\"d\"日\"".into()),
        (_, code) if code == "@" || code.eq_ignore_ascii_case("general") => None,
        (_, code) => Some(code.into()),
    }
}

fn address(link: &Hyperlink) -> Option<Arc<str>> {
    match (&link.target, &link.location) {
        (target, Some(place)) => {
            Some(format!("{}#{place}", target.as_deref().unwrap_or("")).into())
        }
        (target, None) => target.as_deref().map(Arc::from),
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
        check_size(path, rows, columns)
            .map_err(|fault| fault.with_hint(msg!("table.delete_stray_cells")))?;
        text_bytes += cell.get_value().get_string().map_or(0, str::len) as u64;
        check_bytes(text_bytes, path)?;
        cells.push(cell);
    }
    let owned =
        |cell: Cell<DataRef>| Cell::new(cell.get_position(), cell.get_value().clone().into());
    Range::from_sparse(cells.into_iter().map(owned).collect()).map_err(|e| unreadable(path, e))
}
