//! The keys by which rows are matched, within a table or between two.

use tenon_engine::{Cell, Table};

use super::spelling::{Kind, Moment, Spelled, fold, is_code, is_gap};

pub type Key = Vec<String>;
/// A table, and the places of its key columns.
type Side<'t> = (&'t Table, &'t [usize]);
/// For each row of two tables its key. An empty key and a total row have none.
type Both = (Vec<Option<Key>>, Vec<Option<Key>>);

pub struct Keys {
    pub ignore_case: bool,
}

impl Keys {
    pub fn between(one: Side, other: Side) -> Both {
        Self { ignore_case: true }.of(one, other)
    }

    pub fn of(&self, one: Side, other: Side) -> Both {
        (self.against(one, other), self.against(other, one))
    }

    fn against(&self, (table, places): Side, (other, other_places): Side) -> Vec<Option<Key>> {
        let mut keys = vec![Key::new(); table.row_count()];
        for (&place, &other_place) in places.iter().zip(other_places) {
            let has_numbers =
                other.rows.iter().any(|row| matches!(row[other_place], Cell::Number(_)));
            let mut values = values(table, place, has_numbers).into_iter();
            for (key, row) in keys.iter_mut().zip(table.rows.iter()) {
                key.push(match values.next().flatten() {
                    Some(value) => value.text().into_owned(),
                    None if self.ignore_case => fold(&row.written(place)),
                    None => row.written(place).trim().to_owned(),
                });
            }
        }
        let is_usable = |key: &Key| !key.iter().all(String::is_empty);
        let rows = keys.into_iter().zip(table.rows.iter());
        rows.map(|(key, row)| (is_usable(&key) && row.is_data()).then_some(key)).collect()
    }
}

/// The dates that a column's text spells. Its numbers too if they are to meet real numbers: between
/// two texts, `1.10` may be another version than `1.1`.
fn values(table: &Table, place: usize, meets_numbers: bool) -> Vec<Option<Cell>> {
    let is_spelled = |cell: &Cell| matches!(cell, Cell::Text(text) if !is_code(text));
    match Kind::of(table, place) {
        Kind::Numbers(column) if meets_numbers => {
            let numbers = column.certain().unwrap_or_default().into_iter().zip(table.rows.iter());
            let spelled = numbers
                .map(|(number, row)| number.filter(|it| it.is_bare() && is_spelled(&row[place])));
            spelled.map(|number| Some(Cell::Number(number?.value))).collect()
        }
        Kind::Dates(column) => {
            let dates = column.certain().unwrap_or_default().into_iter();
            dates.map(|date| Some(Cell::Date(date.filter(Moment::is_bare)?.civil))).collect()
        }
        _ => Vec::new(),
    }
}

/// For each row, what tells its cells at `places` from those of the table's other rows.
pub fn within<'t>(table: &'t Table, places: &'t [usize]) -> impl Iterator<Item = Key> + 't {
    let is_date = |cell: &Cell| {
        Moment::READINGS.iter().any(|&order| Moment::parse(&cell.text(), order).is_some())
    };
    let dates = |&place: &usize| {
        // One look spares most columns their parsing.
        let first = table.rows.iter().map(|row| &row[place]).find(|cell| !is_gap(cell));
        if first.is_some_and(is_date) { values(table, place, false) } else { Vec::new() }
    };
    let dates: Vec<_> = places.iter().map(dates).collect();
    table.rows.iter().enumerate().map(move |(number, row)| {
        let part = |(&place, dates): (&usize, &Vec<Option<Cell>>)| match dates.get(number) {
            Some(Some(date)) => date.text().into_owned(),
            _ => fold(&row.written(place)),
        };
        places.iter().zip(&dates).map(part).collect()
    })
}
