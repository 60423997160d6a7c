//! From a sheet's XML to its rows.

use std::collections::HashMap;
use std::fmt::Write;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};
use tenon_messages::msg;

use super::{Cell, Formula, FormulaKind, Row, Sheet, Stored};
use crate::address::{Area, MAX_COLUMNS, MAX_ROWS, Position, parse_row};
use crate::error::{Error, Result, damaged};
use crate::package::parse_tree;
use crate::{formula, strings};

const MAX_CELLS: usize = 20_000_000;
/// A shared formula is stored once, but held here for each of its cells.
const MAX_FORMULA_MEGABYTES: usize = 500;

impl Sheet {
    pub fn parse(xml: String, part: &str) -> Result<Self> {
        let mut parser = Parser {
            xml: &xml,
            reader: Reader::from_str(&xml),
            groups: HashMap::new(),
            cells: 0,
            formula_bytes: 0,
        };
        let (start, name, rows) = loop {
            let start = parser.at();
            match parser.reader.read_event()? {
                Event::Start(tag) if is(&tag, "sheetData") => {
                    break (start, tag.name().into_inner().to_owned(), parser.rows()?);
                }
                Event::Empty(tag) if is(&tag, "sheetData") => {
                    break (start, tag.name().into_inner().to_owned(), Vec::new());
                }
                Event::Eof => return Err(damaged(msg!("workbook.part_without_cells", part))),
                _ => {}
            }
        };
        let frame = format!("{}<{name}/>{}", &xml[..start], &xml[parser.at()..]);
        let frame = parse_tree(&frame, part)?;
        let original_frame = frame.clone();
        Ok(Self {
            xml,
            frame,
            original_frame,
            rows,
            has_edited_rows: false,
            has_lost_formulas: false,
        })
    }

    /// Whether the XML may have a formula, in a cell or in a rule. It is quicker than parsing.
    pub fn may_have_formulas(xml: &str) -> bool {
        ["<f>", "<f ", "<formula", ":f>", ":f ", ":formula"].iter().any(|tag| xml.contains(tag))
    }
}

fn is(tag: &BytesStart, name: &str) -> bool {
    tag.local_name().into_inner() == name
}

fn attributes<'t>(tag: &'t BytesStart) -> impl Iterator<Item = Result<Attribute<'t>>> {
    let mut attributes = tag.attributes();
    attributes.with_checks(false);
    attributes.map(|attribute| attribute.map_err(damaged))
}

fn keep(attribute: &Attribute, written: &mut String) {
    let (key, value) = (attribute.key.into_inner(), &attribute.value);
    let quote = if value.contains('"') { '\'' } else { '"' };
    write!(written, " {key}={quote}{value}{quote}").ok();
}

struct Parser<'x> {
    xml: &'x str,
    reader: Reader<&'x [u8]>,
    /// For each group of shared formulas, where its text is stored and what it is.
    groups: HashMap<u32, (Position, String)>,
    cells: usize,
    formula_bytes: usize,
}

impl<'x> Parser<'x> {
    fn at(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    /// The next child of the open element: where it starts, its tag, and whether it has content.
    fn child(&mut self) -> Result<Option<(usize, BytesStart<'x>, bool)>> {
        loop {
            let start = self.at();
            match self.reader.read_event()? {
                Event::Start(tag) => return Ok(Some((start, tag, true))),
                Event::Empty(tag) => return Ok(Some((start, tag, false))),
                Event::End(_) => return Ok(None),
                Event::Eof => return Err(damaged(msg!("workbook.sheet_truncated"))),
                _ => {}
            }
        }
    }

    /// The XML inside the element that `tag` opened.
    fn content(&mut self, tag: &BytesStart, has_content: bool) -> Result<&'x str> {
        if !has_content {
            return Ok("");
        }
        let span = self.reader.read_to_end(tag.name())?;
        Ok(&self.xml[span.start as usize..span.end as usize])
    }

    fn rows(&mut self) -> Result<Vec<Row>> {
        let mut rows: Vec<Row> = Vec::new();
        while let Some((start, tag, has_content)) = self.child()? {
            let next = rows.last().map_or(0, |row| row.index + 1);
            let mut row = Row { index: next, ..Row::default() };
            let mut is_numbered = false;
            for attribute in attributes(&tag) {
                let attribute = attribute?;
                match attribute.key.into_inner() {
                    "r" => {
                        row.index = parse_row(&attribute.value).unwrap_or(MAX_ROWS);
                        is_numbered = true;
                    }
                    "hidden" => row.is_hidden = matches!(&*attribute.value, "1" | "true"),
                    "spans" => {}
                    _ => keep(&attribute, &mut row.attributes),
                }
            }
            if !is(&tag, "row") || !(next..MAX_ROWS).contains(&row.index) {
                return Err(damaged(msg!("workbook.rows_out_of_order")));
            }
            if has_content {
                row.cells.reserve_exact(rows.last().map_or(0, |row| row.cells.len()));
                self.cells(&mut row)?;
            }
            row.source = is_numbered.then(|| start..self.at());
            rows.push(row);
        }
        Ok(rows)
    }

    fn cells(&mut self, row: &mut Row) -> Result<()> {
        while let Some((_, tag, has_content)) = self.child()? {
            if !is(&tag, "c") {
                self.content(&tag, has_content)?;
                continue;
            }
            let next = row.cells.last().map_or(0, |cell| cell.column + 1);
            let cell = self.cell(&tag, has_content, Position::new(row.index, next))?;
            if !(next..MAX_COLUMNS).contains(&cell.column) {
                return Err(damaged(msg!("workbook.cells_out_of_order", row = row.index + 1)));
            }
            row.cells.push(cell);
        }
        self.cells += row.cells.len();
        if self.cells > MAX_CELLS {
            let cause = msg!("workbook.too_many_cells", limit = MAX_CELLS / 1_000_000);
            return Err(Error::TooLarge(cause));
        }
        Ok(())
    }

    fn cell(&mut self, tag: &BytesStart, has_content: bool, mut at: Position) -> Result<Cell> {
        let (mut cell, mut kind, mut metadata) = (Cell::default(), "".into(), String::new());
        for attribute in attributes(tag) {
            let attribute = attribute?;
            match attribute.key.into_inner() {
                "r" => {
                    at.column = Position::parse(&attribute.value).map_or(MAX_COLUMNS, |p| p.column)
                }
                "s" => cell.style = attribute.value.parse().unwrap_or(0),
                "t" => kind = attribute.value,
                _ => keep(&attribute, &mut metadata),
            }
        }
        cell.column = at.column;
        cell.metadata = (!metadata.is_empty()).then(|| metadata.into());
        while has_content && let Some((_, tag, has_content)) = self.child()? {
            let content = self.content(&tag, has_content)?;
            match tag.local_name().into_inner() {
                "v" => cell.value = stored(&kind, content, at)?,
                "is" => cell.value = Stored::Inline(content.into()),
                "f" => cell.formula = self.formula(&tag, content, at)?,
                _ => {}
            }
        }
        Ok(cell)
    }

    fn formula(
        &mut self,
        tag: &BytesStart,
        text: &str,
        at: Position,
    ) -> Result<Option<Box<Formula>>> {
        let (mut kind, mut area, mut group, mut others) = ("".into(), None, None, String::new());
        for attribute in attributes(tag) {
            let attribute = attribute?;
            match attribute.key.into_inner() {
                "t" => kind = attribute.value,
                "ref" => area = Area::parse(&attribute.value),
                "si" => group = attribute.value.parse::<u32>().ok(),
                _ => keep(&attribute, &mut others),
            }
        }
        if kind != "shared" && area.is_some_and(|area| area.size() > MAX_CELLS as u64) {
            return Err(Error::TooLarge(msg!("workbook.formula_too_wide", at)));
        }
        let mut text = unescape(text).map_err(damaged)?.into_owned();
        let kind = match (&*kind, group) {
            ("shared", Some(group)) if text.is_empty() => {
                let unknown = || damaged(msg!("workbook.formula_missing", at));
                let (first, shared) = self.groups.get(&group).ok_or_else(unknown)?;
                let rows = i64::from(at.row) - i64::from(first.row);
                text =
                    formula::offset(shared, rows, i64::from(at.column) - i64::from(first.column))
                        .into();
                FormulaKind::Shared(group, None)
            }
            ("shared", Some(group)) => {
                self.groups.insert(group, (at, text.clone()));
                FormulaKind::Shared(group, area.or(Some(at.into())))
            }
            ("array", _) => FormulaKind::Array(area.unwrap_or(at.into())),
            ("dataTable", _) => FormulaKind::DataTable(area.unwrap_or(at.into()), others),
            // Excel gives the other cells of an array an empty formula.
            _ if text.is_empty() => return Ok(None),
            _ => FormulaKind::Plain,
        };
        self.formula_bytes += text.len();
        if self.formula_bytes > MAX_FORMULA_MEGABYTES * 1_000_000 {
            let cause = msg!("workbook.formulas_too_large", limit = MAX_FORMULA_MEGABYTES);
            return Err(Error::TooLarge(cause));
        }
        Ok(Some(Box::new(Formula { text, kind, is_stale: false })))
    }
}

fn stored(kind: &str, text: &str, at: Position) -> Result<Stored> {
    let bad = || damaged(msg!("workbook.value_of_wrong_type", at));
    Ok(match (kind, text.trim()) {
        ("str" | "inlineStr", _) => Stored::Computed(strings::decode(text).into()),
        (_, "") => Stored::Empty,
        ("s", text) => Stored::Shared(text.parse().map_err(|_| bad())?),
        ("b", text) => Stored::Boolean(matches!(text, "1" | "true")),
        ("e", text) => Stored::Error(strings::decode(text).into()),
        ("d", text) => Stored::IsoDate(strings::decode(text).into()),
        (_, text) => Stored::Number(text.parse().map_err(|_| bad())?),
    })
}
