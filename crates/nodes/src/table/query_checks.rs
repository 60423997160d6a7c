//! Stops a query that SQLite would answer wrongly. It adds dollars to euros, reads `37:30` as 37
//! and `about 12` as 0, counts a merged cell in each row, and puts any text above any number.

use std::sync::LazyLock;

use regex::Regex;
use tenon_engine::{Fault, Table, fault};

use super::amounts::Amounts;
use super::columns;
use super::spelling::{Kind, Number, Parsed};

/// A name, bare or in any of SQLite's quotes, or else a text, which names nothing.
const NAME: &str = r#"(?:\w+\.)?(?:"[^"]+"|`[^`]+`|\[[^\]]+\]|'[^']*'|\w+)"#;

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?is){source}")).expect("the pattern is valid")
}

/// The places of the columns that a piece of SQL names.
fn named(sql: &str, table: &Table) -> Vec<usize> {
    static NAMES: LazyLock<Regex> = LazyLock::new(|| pattern(NAME));
    static TABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w+\."));
    let place = |name: regex::Match| {
        let name = TABLE.replace(name.as_str(), "");
        columns::position(&table.columns, name.trim_matches(['"', '`', '[', ']']))
    };
    NAMES.find_iter(sql).filter_map(place).collect()
}

/// The places of the columns that the query compares by size, sorts by, or reads as dates.
pub fn compared(sql: &str, table: &Table) -> Vec<usize> {
    static SORTED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\border\s+by\b[^)]*|\b(?:min|max|date|datetime|julianday|strftime)\s*\([^)]*")
    });
    let sorted = SORTED.find_iter(sql).flat_map(|part| named(part.as_str(), table));
    sorted.chain(measured(sql, table)).collect()
}

/// The places of the columns beside a `<`, a `>` or a `BETWEEN`.
fn measured(sql: &str, table: &Table) -> Vec<usize> {
    static COMPARISON: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(r"<>|(?:{NAME}\s*)?(?:<=|>=|<[^>]|>|\bbetween\b)\s*(?:{NAME})?"))
    });
    COMPARISON.find_iter(sql).flat_map(|part| named(part.as_str(), table)).collect()
}

/// The places of the columns that are compared by size with a number in the query.
fn measured_by_number(sql: &str, table: &Table) -> Vec<usize> {
    static COMPARISON: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"({NAME})\s*(?:[<>]=?|\bbetween\b)\s*-?\d|\b\d+\s*[<>]=?\s*({NAME})(?:[^(\w]|$)"
        ))
    });
    let names = COMPARISON.captures_iter(sql).filter_map(|found| found.get(1).or(found.get(2)));
    names.flat_map(|name| named(name.as_str(), table)).collect()
}

pub fn check(sql: &str, table: &Table) -> Result<(), Fault> {
    /// Its group is the function's argument, if that is nothing but arithmetic.
    static SUM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(r"\b(?:sum|avg|total)\s*\(\s*({NAME}(?:\s*[-+*/]\s*{NAME})*)\s*\)"))
    });
    for place in measured(sql, table) {
        if matches!(Kind::of(table, place), Kind::Numbers(_)) {
            Parsed::<Number>::strictly(table, place)?;
        }
    }
    for place in measured_by_number(sql, table) {
        Parsed::<Number>::strictly(table, place)?;
    }
    let mentioned = named(sql, table);
    let is_ignored = |name: &str| !mentioned.iter().any(|&place| table.columns[place] == name);
    for sum in SUM.captures_iter(sql) {
        let places = named(&sum[1], table);
        for &place in &places {
            let amounts = Amounts::of(table, place)?.with_currency_column(is_ignored);
            // In a product, another column may be an exchange rate, and a merged cell a price.
            let is_alone = places.len() == 1;
            if is_alone {
                amounts.at(0..table.row_count())?;
            }
            if amounts.are_durations() || (is_alone && amounts.has_copies()) {
                let name = &table.columns[place];
                return Err(fault!("table.bad_query.special_cells", name));
            }
        }
    }
    Ok(())
}
