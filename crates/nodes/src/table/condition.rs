//! One test of one column. The value says what is compared: numbers, dates or text.

use std::cmp::Ordering;

use tenon_engine::{Cell, Column, DateOrder, Fault, Row, SortKey, Table, choices, fault, fields};
use tenon_messages::msg;

use super::spelling::{
    Kind, Moment, Number, Parsed, Spelled, cite, fold, has_digit, is_code, is_gap,
};
use super::{columns, two_columns};

fields! {
    pub struct Condition {
        column: Column => ("Column", "列"),
        operator: Operator => ("Test", "判断"),
        value: Option<String> => ("Value", "值"),
        other_column: Option<Column> => ("Other column", "另一列")
            .help(("To compare with, in place of a value.", "与这一列比较，就不用填值。")),
    }
}

choices! {
    pub enum Operator {
        Equals = ("equals", "is", "等于"),
        NotEquals = ("not_equals", "is not", "不等于"),
        GreaterThan = ("greater_than", "is more than", "大于"),
        AtLeast = ("at_least", "is at least", "不小于"),
        LessThan = ("less_than", "is less than", "小于"),
        AtMost = ("at_most", "is at most", "不大于"),
        Contains = ("contains", "contains", "包含"),
        NotContains = ("not_contains", "doesn't contain", "不包含"),
        StartsWith = ("starts_with", "starts with", "开头是"),
        EndsWith = ("ends_with", "ends with", "结尾是"),
        IsEmpty = ("is_empty", "is empty", "为空"),
        IsNotEmpty = ("is_not_empty", "is not empty", "不为空"),
    }
}

impl Condition {
    /// For each row, whether the condition holds.
    pub fn verdicts(&self, table: &Table) -> Result<Vec<bool>, Fault> {
        use Ordering::{Equal, Greater, Less};
        let place = columns::find(table, &self.column)?;
        let other = self.other_column.as_ref().map(|it| columns::find(table, it)).transpose()?;
        let cells = || table.rows.iter().map(|row| &row[place]);
        let texts = |test: fn(&str, &str) -> bool| -> Result<Vec<bool>, Fault> {
            if let Some(other) = other {
                let text = |cell: &Cell| fold(&cell.text());
                let holds = |row: &Row| {
                    !row[other].is_blank() && test(&text(&row[place]), &text(&row[other]))
                };
                return Ok(table.rows.iter().map(holds).collect());
            }
            let value = fold(self.value()?);
            Ok(table.rows.iter().map(|row| test(&fold(&row.written(place)), &value)).collect())
        };
        let compare = |wanted| match other {
            Some(other) => two_columns::compare(table, [place, other], wanted),
            None => Comparison { table, place, value: self.value()?, wanted }.verdicts(),
        };
        let negated = |verdicts: Vec<bool>| verdicts.into_iter().map(|holds| !holds).collect();
        match self.operator {
            Operator::Equals => compare(&[Equal]),
            Operator::NotEquals => compare(&[Equal]).map(negated),
            Operator::GreaterThan => compare(&[Greater]),
            Operator::AtLeast => compare(&[Greater, Equal]),
            Operator::LessThan => compare(&[Less]),
            Operator::AtMost => compare(&[Less, Equal]),
            Operator::Contains => texts(|text, value| text.contains(value)),
            Operator::NotContains => texts(|text, value| text.contains(value)).map(negated),
            Operator::StartsWith => texts(|text, value| text.starts_with(value)),
            Operator::EndsWith => texts(|text, value| text.ends_with(value)),
            Operator::IsEmpty => Ok(cells().map(Cell::is_blank).collect()),
            Operator::IsNotEmpty => Ok(cells().map(|cell| !cell.is_blank()).collect()),
        }
    }

    fn value(&self) -> Result<&str, Fault> {
        self.value
            .as_deref()
            .ok_or_else(|| fault!("table.no_value.condition", column = self.column.0))
    }
}

struct Comparison<'a> {
    table: &'a Table,
    place: usize,
    value: &'a str,
    /// How a cell may stand to the value.
    wanted: &'a [Ordering],
}

impl Comparison<'_> {
    fn verdicts(&self) -> Result<Vec<bool>, Fault> {
        if self.is_equality() && is_code(self.value) {
            Ok(self.as_text())
        } else if let Some(value) = Number::typed(self.value) {
            self.as_values(&Parsed::of(self.table, self.place), |cell: &Number| {
                cell.against(&value)
            })
        } else if Moment::READINGS.iter().any(|&order| Moment::parse(self.value, order).is_some()) {
            let column = Parsed::of(self.table, self.place);
            let value = self.date(column.reading)?;
            self.as_values(&column, |cell: &Moment| cell.against(&value))
        } else if self.is_equality() {
            Ok(self.as_text())
        } else {
            let (noun, hint) = match Kind::of(self.table, self.place) {
                Kind::Text => return Ok(self.as_text()),
                Kind::Numbers(_) => (Number::noun(), msg!("table.number_format")),
                Kind::Dates(_) => (Moment::noun(), msg!("table.date_format")),
            };
            let message =
                msg!("table.value_of_other_kind", name = self.name(), noun, value = self.value);
            Err(Fault::new("table.bad_value", message, hint))
        }
    }

    fn is_equality(&self) -> bool {
        self.wanted == [Ordering::Equal]
    }

    fn name(&self) -> &str {
        &self.table.columns[self.place]
    }

    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.table.rows.iter().map(|row| &row[self.place])
    }

    fn as_text(&self) -> Vec<bool> {
        let (value, key) = (fold(self.value), SortKey::of(self.value));
        let holds = |text: String| match self.is_equality() {
            true => text == value,
            false => !text.is_empty() && self.wanted.contains(&SortKey::of(&text).cmp(&key)),
        };
        self.table.rows.iter().map(|row| holds(fold(&row.written(self.place)))).collect()
    }

    fn as_values<T: Spelled>(
        &self,
        column: &Parsed<T>,
        against_value: impl Fn(&T) -> Ordering,
    ) -> Result<Vec<bool>, Fault> {
        if !self.is_equality() {
            self.refuse_strays(column)?;
        }
        let holds = |cell: &Option<T>| {
            cell.as_ref().is_some_and(|c| self.wanted.contains(&against_value(c)))
        };
        column.decide(|cells| cells.iter().map(holds).collect())
    }

    /// `N/A` is simply not more than 5, but dropping `about 12` without a word would be a wrong answer.
    fn refuse_strays<T: Spelled>(&self, column: &Parsed<T>) -> Result<(), Fault> {
        let has_values = column.values.iter().any(Option::is_some);
        let is_stray = |cell: &Cell| !is_gap(cell) && (has_digit(cell) || !has_values);
        let mut rows = self.cells().zip(&column.values);
        let Some(row) = rows.position(|(cell, value)| value.is_none() && is_stray(cell)) else {
            return Ok(());
        };
        Err(fault!(
            "table.not_comparable.value",
            cell = cite(self.table, row, self.place),
            noun = T::noun(),
            value = self.value
        ))
    }

    /// The value as a date. `01/02/2024` is read in the order that the column uses.
    fn date(&self, order: Option<DateOrder>) -> Result<Moment, Fault> {
        let [first, second] = Moment::READINGS.map(|order| Moment::parse(self.value, order));
        let date = match first.is_some() && second.is_some() && first != second {
            true => order.and_then(|order| Moment::parse(self.value, order)),
            false => first.or(second),
        };
        date.ok_or_else(|| fault!("table.ambiguous", value = self.value, doubt = Moment::doubt()))
    }
}
