//! Finds columns and sheets by the names that people call them.

use tenon_engine::{Column, Fault, Table};
use tenon_messages::msg;
use tenon_workflow::{Label, closest};

use super::spelling::fold;

/// The place of `name` among `names`. Letter case and surrounding space count only in a tie.
pub fn position(names: &[String], name: &str) -> Option<usize> {
    let folded = fold(name);
    let exact = names.iter().position(|known| known == name);
    exact.or_else(|| names.iter().position(|known| fold(known) == folded))
}

/// The column of that name, or else the one that a spreadsheet shows under those letters.
pub fn find(table: &Table, Column(name): &Column) -> Result<usize, Fault> {
    let by_letters = || lettered(table, place_of_letters(name.trim())?);
    position(&table.columns, name).or_else(by_letters).ok_or_else(|| {
        let message = msg!("table.unknown_column", name);
        Fault::new("table.unknown_column", message, offer(&table.columns, name))
    })
}

/// Letters mean the file's columns, whatever earlier steps have moved or removed. Past those,
/// they count on into the columns that steps have added.
fn lettered(table: &Table, place: u32) -> Option<usize> {
    let by_count =
        (place as usize).checked_sub(margin(table)).filter(|&it| it < table.columns.len());
    match table.origin.as_ref().and_then(|origin| origin.column_at(place)) {
        Some(name) => position(&table.columns, name),
        None => by_count.filter(|&it| !was_read(table, &table.columns[it])),
    }
}

/// How many empty columns lie left of the table in its sheet.
fn margin(table: &Table) -> usize {
    table.sheet().and_then(|area| area.columns.first()).map_or(0, |&first| first as usize)
}

fn was_read(table: &Table, name: &String) -> bool {
    table.origin.as_ref().is_some_and(|origin| origin.names().contains(name))
}

/// 0 for `A`, and 26 for `AA`.
pub fn place_of_letters(letters: &str) -> Option<u32> {
    let is_letters =
        (1..=3).contains(&letters.len()) && letters.bytes().all(|it| it.is_ascii_uppercase());
    is_letters
        .then(|| letters.bytes().fold(0, |sum, letter| sum * 26 + u32::from(letter - b'@')) - 1)
}

/// The places of `columns`. One name may list several, as it does when typed into a form.
pub fn find_all(table: &Table, columns: &[Column]) -> Result<Vec<usize>, Fault> {
    let mut places = Vec::new();
    for column in columns {
        let parts = || column.0.split([',', '，', '、']).map(|part| Column(part.trim().to_owned()));
        match position(&table.columns, &column.0) {
            Some(place) => places.push(place),
            None => {
                for part in parts() {
                    places.extend(find_range(table, &part)?);
                }
            }
        }
    }
    Ok(places)
}

/// One column, or those from `B` to `D` for `B:D`.
fn find_range(table: &Table, column: &Column) -> Result<Vec<usize>, Fault> {
    let range = || {
        let (first, last) = column.0.split_once(':')?;
        let places = place_of_letters(first)?..=place_of_letters(last)?;
        Some(places.filter_map(|place| lettered(table, place)).collect::<Vec<_>>())
    };
    let found = find(table, column).map(|place| vec![place]);
    found.or_else(|fault| range().filter(|places| !places.is_empty()).ok_or(fault))
}

/// The places of `columns`, or of all the table's if none is named.
pub fn named_or_all(table: &Table, columns: Option<Vec<Column>>) -> Result<Vec<usize>, Fault> {
    let places = find_all(table, &columns.unwrap_or_default())?;
    Ok(if places.is_empty() { (0..table.columns.len()).collect() } else { places })
}

/// The places of all columns but those at `places`.
pub fn others(table: &Table, places: &[usize]) -> Vec<usize> {
    (0..table.columns.len()).filter(|place| !places.contains(place)).collect()
}

/// A hint for a `name` that is none of `names`.
pub fn offer(names: &[String], name: &str) -> Label {
    const SHOWN: usize = 40;
    let mut list = Label::verbatim(names[..names.len().min(SHOWN)].join(", "));
    if names.len() > SHOWN {
        list = msg!("table.and_more", list, more = names.len() - SHOWN);
    }
    match closest(name, names.iter().map(String::as_str)) {
        Some(known) => msg!("table.did_you_mean", known, list),
        None if names.is_empty() => msg!("table.it_has_none"),
        None => msg!("table.it_has", list),
    }
}
