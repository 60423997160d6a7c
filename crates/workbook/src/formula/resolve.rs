//! Replaces names, table columns and runs of sheets by the plain ranges that they stand for.

use std::borrow::Cow;

use super::{Kind, Token, rewrite, same_name, sheet_prefix, tokens};
use crate::address::{Area, Position};
use crate::tables::Table;

/// Names can refer to other names. These limits stop a cycle.
const MAX_DEPTH: usize = 8;
const MAX_LENGTH: usize = 32_768;

/// The sheets, defined names and tables that a formula can refer to.
pub struct Scope {
    pub sheets: Vec<String>,
    /// Each with the sheet that it is limited to, and its formula.
    pub names: Vec<(String, Option<usize>, String)>,
    pub tables: Vec<Table>,
}

impl Scope {
    pub fn sheet(&self, name: &str) -> Option<usize> {
        self.sheets.iter().position(|known| same_name(known, name))
    }

    pub fn definition(&self, name: &str, sheet: Option<usize>) -> Option<&str> {
        let within = |scope| self.names.iter().find(|n| n.1 == scope && same_name(&n.0, name));
        within(sheet).or_else(|| within(None)).map(|(_, _, formula)| formula.as_str())
    }

    /// The formula of the cell `at`, in plain references. What can't be resolved stays.
    pub fn resolve<'f>(&self, formula: &'f str, sheet: usize, at: Position) -> Cow<'f, str> {
        let mut text = Cow::Borrowed(formula);
        for _ in 0..MAX_DEPTH {
            let mut room = MAX_LENGTH.saturating_sub(text.len());
            let expand = |token: &Token| {
                let plain = self.expand(token, sheet, at)?;
                room = room.checked_sub(plain.len())?;
                Some(plain)
            };
            let Cow::Owned(plainer) = rewrite(&text, expand) else { break };
            text = plainer.into();
        }
        text
    }

    fn expand(&self, token: &Token, sheet: usize, at: Position) -> Option<String> {
        if token.is_external() {
            return None;
        }
        match token.kind {
            Kind::Reference(reference) if token.prefix.contains(':') => {
                let names = token.sheet()?;
                let (first, last) = names.split_once(':')?;
                let run = self.sheets.get(self.sheet(first)?..=self.sheet(last)?)?;
                let each = run.iter().map(|name| format!("{}{reference}", sheet_prefix(name)));
                Some(each.collect::<Vec<_>>().join(","))
            }
            Kind::Name(name) => {
                let scope = token.sheet().map_or(Some(sheet), |name| self.sheet(&name));
                let Some(formula) = self.definition(name, scope) else {
                    return self.columns(name, "[]", sheet, at);
                };
                // A name's relative references are stored as seen from A1.
                let formula = super::offset(formula, at.row.into(), at.column.into());
                let is_whole = |token: Token| token.span.len() == formula.len();
                let is_plain = tokens(&formula).next().is_some_and(is_whole);
                Some(if is_plain { formula.into_owned() } else { format!("({formula})") })
            }
            Kind::Structured { table, specifier } => self.columns(table, specifier, sheet, at),
            _ => None,
        }
    }

    fn columns(&self, table: &str, specifier: &str, sheet: usize, at: Position) -> Option<String> {
        let (sheet, area) = self.structured(table, specifier, sheet, at)?;
        Some(format!("{}{area}", sheet_prefix(&self.sheets[sheet])))
    }

    /// The table of that name or, with no name, the one that the cell `at` is in.
    pub fn table(&self, name: &str, sheet: usize, at: Position) -> Option<&Table> {
        self.tables.iter().find(|table| match name {
            "" => table.sheet == sheet && table.area.contains(at),
            name => same_name(&table.name, name),
        })
    }

    /// The sheet and the cells that `table[specifier]` stands for in the cell `at`.
    pub fn structured(
        &self,
        table: &str,
        specifier: &str,
        sheet: usize,
        at: Position,
    ) -> Option<(usize, Area)> {
        let table = self.table(table, sheet, at)?;
        Some((table.sheet, table.select(specifier, at.row)?))
    }
}
