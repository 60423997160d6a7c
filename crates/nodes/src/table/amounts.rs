//! A column's numbers as a spreadsheet adds them up, or the reason why they have no sum.

use std::collections::HashMap;

use tenon_engine::{Fault, Table, currency, currency_in, fault};

use super::spelling::{
    Number, Parsed, Unit, cite, currency_named, is_error, is_gap, names_currency, names_money,
};

pub struct Amounts<'t> {
    table: &'t Table,
    place: usize,
    numbers: Vec<Option<Number>>,
    /// The currency, if any, of each format in the column.
    currencies: HashMap<&'t str, Option<String>>,
    /// The place of a column that gives each row's currency.
    currency_column: Option<usize>,
}

impl<'t> Amounts<'t> {
    /// Every cell has to be a number or a gap. An error such as `#DIV/0!` hides a number.
    pub fn of(table: &'t Table, place: usize) -> Result<Self, Fault> {
        Self::among(table, place, Parsed::strictly(table, place)?)
    }

    pub fn among(
        table: &'t Table,
        place: usize,
        numbers: Vec<Option<Number>>,
    ) -> Result<Self, Fault> {
        if let Some(row) = table.rows.iter().position(|row| is_error(&row[place])) {
            return Err(fault!("table.bad_cell.error", cell = cite(table, row, place)));
        }
        let mut currencies = HashMap::new();
        for format in table.rows.iter().filter_map(|row| row.style(place).format.as_deref()) {
            currencies.entry(format).or_insert_with(|| currency_in(format));
        }
        Ok(Self { table, place, numbers, currencies, currency_column: None })
    }

    /// Takes each row's currency from a column of codes such as `USD`, if the numbers are money by
    /// their name, or by having cents and standing beside it. `may_be` judges that column's name.
    pub fn with_currency_column(self, may_be: impl Fn(&str) -> bool) -> Self {
        let (table, name) = (self.table, &self.table.columns[self.place]);
        let has_cents =
            || self.numbers.iter().flatten().any(|it| it.is_bare() && it.value.fract() != 0.0);
        let fits = |&other: &usize| {
            let cells = table.rows.iter().map(|row| &row[other]).filter(|cell| !is_gap(cell));
            let mut codes = cells.map(|cell| currency_named(&cell.text())).peekable();
            codes.peek().is_some()
                && codes.all(|code| code.is_some())
                && may_be(&table.columns[other])
                && !names_currency(name)
                && (names_money(name) || (other.abs_diff(self.place) == 1 && has_cents()))
        };
        let columns = (0..table.columns.len()).filter(fits);
        Self { currency_column: columns.min_by_key(|it| it.abs_diff(self.place)), ..self }
    }

    pub fn number(&self, row: usize) -> Option<Number> {
        self.numbers[row]
    }

    pub fn are_durations(&self) -> bool {
        self.numbers.iter().flatten().any(|number| number.unit == Some(Unit::Duration))
    }

    /// Whether a number fills more than its own cell of a merged area.
    pub fn has_copies(&self) -> bool {
        (0..self.numbers.len()).any(|row| self.is_copy(row) && self.numbers[row].is_some())
    }

    pub fn is_copy(&self, row: usize) -> bool {
        self.table.rows[row].style(self.place).is_merged_copy
    }

    /// The numbers in `rows`, which have to be of one unit.
    pub fn at(&self, rows: impl Iterator<Item = usize>) -> Result<Vec<f64>, Fault> {
        let (mut amounts, mut money, mut timing) = (Vec::new(), None, None);
        for (row, number) in rows.filter_map(|row| Some((row, self.numbers[row]?))) {
            if let Some(sign) = self.currency(row, number) {
                let (first, known) = money.get_or_insert_with(|| (row, sign.clone()));
                if *known != sign {
                    return Err(self.mixed(*first, row));
                }
            }
            if number.value != 0.0 {
                let is_duration = number.unit == Some(Unit::Duration);
                let (first, known) = *timing.get_or_insert((row, is_duration));
                if known != is_duration {
                    return Err(self.mixed(first, row));
                }
            }
            amounts.push(number.amount());
        }
        Ok(amounts)
    }

    fn currency(&self, row: usize, number: Number) -> Option<String> {
        let row = &self.table.rows[row];
        let in_format = || self.currencies[row.style(self.place).format.as_deref()?].clone();
        match number.unit {
            Some(Unit::Money(sign)) => Some(currency(&sign.to_string())),
            _ => in_format().or_else(|| currency_named(&row[self.currency_column?].text())),
        }
    }

    fn mixed(&self, first: usize, second: usize) -> Fault {
        let [one, other] = [first, second].map(|row| {
            let places = [self.place].into_iter().chain(self.currency_column);
            Vec::from_iter(places.map(|place| self.table.rows[row].shown(place))).join(" ")
        });
        let (name, row) = (&self.table.columns[self.place], second + 1);
        fault!("table.mixed_units", name, one, other, row)
    }
}
