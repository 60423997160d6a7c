//! Converts a formula as a person types it to the text that a workbook stores.

use std::collections::HashMap;

use ironcalc_base::expressions::parser::new_parser_english;
use ironcalc_base::language::get_default_language;
use tenon_messages::{Label, msg};

use super::evaluate::{MAX_LENGTH, isolated, parse};
use crate::address::Position;
use crate::error::{Error, Result};
use crate::formula::{self, Kind, Scope, Token};

/// As a formula's outermost function, these fill several cells.
const SPILLING: [&str; 9] = [
    "FILTER",
    "UNIQUE",
    "SORT",
    "SORTBY",
    "SEQUENCE",
    "TRANSPOSE",
    "TEXTSPLIT",
    "VSTACK",
    "HSTACK",
];

/// The stored text, and whether it has to be stored as an array formula.
pub fn as_stored(typed: &str, scope: &Scope, sheet: usize, at: Position) -> Result<(String, bool)> {
    let refuse = |cause: Label| Error::BadFormula { formula: typed.to_owned(), cause };
    let text = typed.trim().trim_start_matches('=').trim();
    if text.is_empty()
        || text.len() > MAX_LENGTH
        || text.contains(|c: char| c.is_control() && c != '\n')
    {
        return Err(refuse(msg!("workbook.formula_invalid")));
    }
    let text = formula::rewrite(text, |token| spelled_out(token, scope, sheet, at)).into_owned();
    let plain = scope.resolve(&text, sheet, at);
    for (place, token) in formula::tokens(&plain).enumerate() {
        let unknown = match token.kind {
            Kind::Function(name) if place == 0 && formula::is_among(name, &SPILLING) => {
                return Err(refuse(msg!("workbook.gives_several_values")));
            }
            Kind::Name(name) if !formula::is_among(name, &["TRUE", "FALSE"]) => Some(name.into()),
            Kind::Structured { table, specifier } => Some(format!("{table}{specifier}").into()),
            _ => token.sheet().filter(|name| scope.sheet(name).is_none()),
        };
        if let Some(name) = unknown {
            return Err(refuse(msg!("workbook.unknown_name", name)));
        }
    }
    let is_valid = isolated(|| {
        let mut parser = new_parser_english(scope.sheets.clone(), Vec::new(), HashMap::new());
        parse(&mut parser, &plain, &scope.sheets[sheet], at).is_some()
    });
    if is_valid != Some(true) {
        return Err(refuse(msg!("workbook.formula_invalid")));
    }
    let is_array = calculates_with_ranges(&plain);
    Ok((text, is_array))
}

/// As in `SUM(A1:A3*B1:B3)`. In a plain formula, Excel would take one cell of each range.
fn calculates_with_ranges(text: &str) -> bool {
    const OPERATORS: [char; 9] = ['*', '/', '+', '-', '^', '&', '=', '<', '>'];
    let is_operand = |token: Token| {
        matches!(token.kind, Kind::Reference(it) if it.is_range)
            && (text[..token.span.start].trim_end().ends_with(OPERATORS)
                || text[token.span.end..].trim_start().starts_with(OPERATORS))
    };
    !formula::calls(text, &["SUMPRODUCT"]) && formula::tokens(text).any(is_operand)
}

/// Newer functions are stored with a prefix, and `[@Price]` with its table's name.
fn spelled_out(token: &Token, scope: &Scope, sheet: usize, at: Position) -> Option<String> {
    match token.kind {
        Kind::Function(name) => {
            Some(get_default_language().functions.lookup(name)?.to_xlsx_string())
        }
        Kind::Reference(reference) => Some(format!("{}{reference}", token.prefix)),
        Kind::Structured { table, specifier } => {
            let name = &scope.table(table, sheet, at)?.name;
            let column = specifier.strip_prefix("[@").and_then(|rest| rest.strip_suffix(']'));
            Some(match column {
                Some(column) if column.starts_with('[') => format!("{name}[[#This Row],{column}]"),
                Some(column) => format!("{name}[[#This Row],[{column}]]"),
                None => format!("{name}{specifier}"),
            })
        }
        _ => None,
    }
}
