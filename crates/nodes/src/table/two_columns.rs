//! Compares each row's cells in two columns: as numbers, as dates or as text.

use std::cmp::Ordering;

use tenon_engine::{Cell, Fault, Row, SortKey, Table, fault};

use super::spelling::{Kind, Moment, Number, Parsed, Spelled, cite, fold, is_code, is_gap};

/// For each row, whether its first cell stands to its second in one of the `wanted` ways.
pub fn compare(table: &Table, places: [usize; 2], wanted: &[Ordering]) -> Result<Vec<bool>, Fault> {
    let pair = Pair { table, places, wanted };
    let has_code =
        |row: &Row| places.iter().any(|&it| matches!(&row[it], Cell::Text(text) if is_code(text)));
    match places.map(|place| Kind::of(table, place)) {
        _ if pair.is_equality() && table.rows.iter().any(has_code) => Ok(pair.as_text()),
        [Kind::Dates(_), _] | [_, Kind::Dates(_)] => pair.as_values(Moment::order),
        [Kind::Numbers(_), _] | [_, Kind::Numbers(_)] => pair.as_values(|a: &Number, b| {
            if a.unit == b.unit { a.order(b) } else { a.amount().total_cmp(&b.amount()) }
        }),
        _ => Ok(pair.as_text()),
    }
}

struct Pair<'t> {
    table: &'t Table,
    places: [usize; 2],
    wanted: &'t [Ordering],
}

impl Pair<'_> {
    fn is_equality(&self) -> bool {
        self.wanted == [Ordering::Equal]
    }

    fn are_alike(&self, row: &Row) -> bool {
        let [a, b] = self.places.map(|place| fold(&row.written(place)));
        a == b
    }

    fn as_text(&self) -> Vec<bool> {
        let holds = |row: &Row| {
            if self.is_equality() {
                return self.are_alike(row);
            }
            let [a, b] = self.places.map(|place| SortKey::of(&row[place].text()));
            !a.is_empty() && !b.is_empty() && self.wanted.contains(&a.cmp(&b))
        };
        self.table.rows.iter().map(holds).collect()
    }

    fn as_values<T: Spelled>(
        &self,
        order: impl Fn(&T, &T) -> Ordering,
    ) -> Result<Vec<bool>, Fault> {
        let [first, second] = self.places.map(|place| Parsed::<T>::of(self.table, place).certain());
        let (first, second) = (first?, second?);
        let holds = |(number, row): (usize, &Row)| {
            let values = [first[number], second[number]];
            if let [Some(a), Some(b)] = &values {
                return Ok(self.wanted.contains(&order(a, b)));
            }
            if self.is_equality() {
                return Ok(self.are_alike(row));
            }
            let mut cells = self.places.into_iter().zip(values);
            let Some((place, _)) =
                cells.find(|(place, value)| value.is_none() && !is_gap(&row[*place]))
            else {
                return Ok(false);
            };
            Err(fault!(
                "table.not_comparable.columns",
                cell = cite(self.table, number, place),
                noun = T::noun()
            ))
        };
        self.table.rows.iter().enumerate().map(holds).collect()
    }
}
