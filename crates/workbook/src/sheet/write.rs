//! From rows to a sheet's XML.

use std::collections::HashSet;
use std::io::{self, Write};

use quick_xml::escape::partial_escape;
use tenon_messages::msg;

use super::{Cell, Formula, FormulaKind, Row, Sheet, Stored};
use crate::address::{Area, Position};
use crate::strings;
use crate::xml::{DECLARATION, Element};

/// Writes `frame`, with what `rows` writes in the place of its rows.
pub fn framed<E: From<io::Error>>(
    frame: &Element,
    out: &mut dyn Write,
    rows: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let (text, prefix) = (frame.to_string(), frame.prefix());
    let parts = text.split_once(&format!("<{prefix}sheetData/>"));
    let (head, tail) = parts.ok_or_else(|| io::Error::other(msg!("workbook.mixed_namespaces")))?;
    write!(out, "{DECLARATION}{head}<{prefix}sheetData>")?;
    rows(out)?;
    Ok(write!(out, "</{prefix}sheetData>{tail}")?)
}

impl Sheet {
    pub fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.unshare_orphans();
        if let Some(used) = self.used_area()
            && let Some(dimension) = self.frame.child_mut("dimension")
        {
            dimension.set("ref", used);
        }
        framed(&self.frame, out, |out| {
            self.rows.iter().try_for_each(|row| match &row.source {
                Some(span) => out.write_all(self.xml[span.clone()].as_bytes()),
                None => write_row(row, self.frame.prefix(), out),
            })
        })
    }

    /// Expands a shared formula whose master cell no longer holds its text.
    fn unshare_orphans(&mut self) {
        let group = |(at, formula): (Position, &Formula)| match formula.kind {
            FormulaKind::Shared(group, area) => Some((at, group, area.is_some())),
            _ => None,
        };
        let members: Vec<_> = self.formulas().filter_map(group).collect();
        let held: HashSet<u32> = members.iter().filter(|m| m.2).map(|m| m.1).collect();
        for (at, ..) in members.into_iter().filter(|(_, group, _)| !held.contains(group)) {
            self.cell_mut(at).formula.iter_mut().for_each(|formula| formula.unshare());
        }
    }

    pub fn used_area(&self) -> Option<Area> {
        let used = || self.rows.iter().filter(|row| !row.cells.is_empty());
        let left = used().filter_map(|row| row.cells.first()).map(|cell| cell.column).min()?;
        let right = used().filter_map(|row| row.cells.last()).map(|cell| cell.column).max()?;
        Some(Area::new((used().next()?.index, used().next_back()?.index), (left, right)))
    }
}

pub fn write_row(row: &Row, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    let hidden = if row.is_hidden { r#" hidden="1""# } else { "" };
    write!(out, r#"<{prefix}row r="{}"{}{hidden}>"#, row.index + 1, row.attributes)?;
    row.cells.iter().try_for_each(|cell| write_cell(cell, row.index, prefix, out))?;
    write!(out, "</{prefix}row>")
}

fn write_cell(cell: &Cell, row: u32, p: &str, out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"<{p}c r="{}""#, Position::new(row, cell.column))?;
    if cell.style != 0 {
        write!(out, r#" s="{}""#, cell.style)?;
    }
    let kind = match cell.value {
        Stored::Empty | Stored::Number(_) => "",
        Stored::Boolean(_) => r#" t="b""#,
        Stored::Error(_) => r#" t="e""#,
        Stored::Shared(_) => r#" t="s""#,
        Stored::Inline(_) => r#" t="inlineStr""#,
        Stored::Computed(_) => r#" t="str""#,
        Stored::IsoDate(_) => r#" t="d""#,
    };
    write!(out, "{kind}{}>", cell.metadata.as_deref().unwrap_or_default())?;
    if let Some(formula) = &cell.formula {
        let text = partial_escape(&formula.text);
        match &formula.kind {
            FormulaKind::Plain => write!(out, "<{p}f>{text}</{p}f>"),
            FormulaKind::Shared(group, None) => write!(out, r#"<{p}f t="shared" si="{group}"/>"#),
            FormulaKind::Shared(group, Some(area)) => {
                write!(out, r#"<{p}f t="shared" ref="{area}" si="{group}">{text}</{p}f>"#)
            }
            FormulaKind::Array(area) => {
                write!(out, r#"<{p}f t="array" ref="{area}">{text}</{p}f>"#)
            }
            FormulaKind::DataTable(area, others) => {
                write!(out, r#"<{p}f t="dataTable" ref="{area}"{others}/>"#)
            }
        }?;
    }
    match &cell.value {
        Stored::Empty => Ok(()),
        Stored::Number(number) => write!(out, "<{p}v>{number}</{p}v>"),
        Stored::Boolean(value) => write!(out, "<{p}v>{}</{p}v>", u8::from(*value)),
        Stored::Shared(index) => write!(out, "<{p}v>{index}</{p}v>"),
        Stored::Inline(xml) => write!(out, "<{p}is>{xml}</{p}is>"),
        Stored::Computed(text) | Stored::Error(text) | Stored::IsoDate(text) => {
            let space = if text.trim() == &**text { "" } else { r#" xml:space="preserve""# };
            write!(out, "<{p}v{space}>{}</{p}v>", strings::encode(text))
        }
    }?;
    write!(out, "</{p}c>")
}
