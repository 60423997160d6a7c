//! Reads text as numbers and dates. `1.234` and `01/02/2024` each have two readings, so a column
//! is read as a whole, and a doubt that remains is an error only if it changes the result.

mod currency;
mod looks;
mod moment;
mod number;

use std::borrow::Cow;

use tenon_engine::{Cell, Fault, Notation, Table, fault};
use tenon_messages::msg;
use tenon_workflow::Label;
use unicode_normalization::UnicodeNormalization;

pub use self::currency::{currency_named, names_currency, names_money};
pub use self::looks::{DURATION_FORMAT, format_like};
pub use self::moment::Moment;
pub use self::number::{Number, Unit, as_shown, is_code, sum, with_commas};

/// Text as it is compared: without surrounding space, letter case or full-width forms.
pub fn fold(text: &str) -> String {
    normalize(text).to_lowercase()
}

fn normalize(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if text.is_ascii() { text.into() } else { text.nfkc().collect::<String>().into() }
}

/// A value that text can spell in two conventions.
pub trait Spelled: Sized + Copy + PartialEq {
    type Reading: Copy + PartialEq;

    const READINGS: [Self::Reading; 2];

    fn noun() -> Label;

    /// What is wrong with a text that has both readings, and what to do about it.
    fn doubt() -> Label;

    fn remedy() -> Label;

    fn parse(text: &str, reading: Self::Reading) -> Option<Self>;

    /// Whether the readings may differ on `text`. Most text has to be parsed only once.
    fn depends_on_reading(text: &str) -> bool;

    /// The value of a cell that is no text.
    fn held_by(cell: &Cell) -> Option<Self>;

    fn preferred(notation: Notation) -> Option<Self::Reading>;
}

/// A column as values, with `None` for each cell that spells none.
pub struct Parsed<T: Spelled> {
    pub values: Vec<Option<T>>,
    /// The convention that the column follows, if that is known.
    pub reading: Option<T::Reading>,
    /// The other values that the column may stand for, and the error that says so.
    doubt: Option<(Vec<Option<T>>, Fault)>,
}

impl<T: Spelled> Parsed<T> {
    pub fn of(table: &Table, place: usize) -> Self {
        let mut values = Vec::with_capacity(table.row_count());
        // The rows that have another value under the second reading.
        let mut twofold = Vec::new();
        let (mut needs_first, mut needs_second) = (false, false);
        for row in table.rows.iter() {
            values.push(match &row[place] {
                Cell::Text(text) if T::depends_on_reading(text) => {
                    let [a, b] = T::READINGS.map(|reading| T::parse(text, reading));
                    needs_first |= a.is_some() && b.is_none();
                    needs_second |= b.is_some() && a.is_none();
                    if a.is_some() && b.is_some() && a != b {
                        twofold.push((values.len(), b));
                    }
                    a.or(b)
                }
                Cell::Text(text) => T::parse(text, T::READINGS[0]),
                cell => T::held_by(cell),
            });
        }
        let reading = match (needs_first, needs_second) {
            (true, false) => Some(T::READINGS[0]),
            (false, true) => Some(T::READINGS[1]),
            _ => T::preferred(table.notation_of(place)),
        };
        let read_again = |mut values: Vec<Option<T>>| {
            twofold.iter().for_each(|&(row, value)| values[row] = value);
            values
        };
        if let Some(known) = reading {
            let values = if known == T::READINGS[0] { values } else { read_again(values) };
            return Self { values, reading, doubt: None };
        }
        let doubt = twofold.first().map(|&(row, _)| {
            let message =
                msg!("table.cell_doubt", cell = cite(table, row, place), doubt = T::doubt());
            (read_again(values.clone()), Fault::new("table.ambiguous", message, T::remedy()))
        });
        Self { values, reading, doubt }
    }

    /// The values of a column in which every cell has to be one, or else a gap or a total's label.
    pub fn strictly(table: &Table, place: usize) -> Result<Vec<Option<T>>, Fault> {
        let values = Self::of(table, place).certain()?;
        let is_stray = |&row: &usize| {
            values[row].is_none() && !is_gap(&table.rows[row][place]) && table.rows[row].is_data()
        };
        let Some(row) = (0..values.len()).find(is_stray) else { return Ok(values) };
        Err(fault!("table.bad_cell.wrong_kind", cell = cite(table, row, place), noun = T::noun()))
    }

    /// What `work` makes of the values, provided that it is the same under either reading.
    pub fn decide<R: PartialEq>(&self, work: impl Fn(&[Option<T>]) -> R) -> Result<R, Fault> {
        let result = work(&self.values);
        match &self.doubt {
            Some((others, fault)) if work(others) != result => Err(fault.clone()),
            _ => Ok(result),
        }
    }

    /// The values, if there is no doubt about any.
    pub fn certain(self) -> Result<Vec<Option<T>>, Fault> {
        self.doubt.map_or(Ok(self.values), |(_, fault)| Err(fault))
    }

    pub fn count(&self) -> usize {
        self.values.iter().flatten().count()
    }
}

/// What a column holds.
pub enum Kind {
    Numbers(Parsed<Number>),
    Dates(Parsed<Moment>),
    Text,
}

impl Kind {
    /// What at least half of the cells are, not counting gaps such as `N/A`.
    pub fn of(table: &Table, place: usize) -> Self {
        Self::among(table, place, |cell| !is_gap(cell))
    }

    /// What at least half of the cells that `count` are.
    pub fn among(table: &Table, place: usize, count: fn(&Cell) -> bool) -> Self {
        let (mut counted, mut with_digits) = (0usize, 0);
        for row in table.rows.iter() {
            counted += usize::from(count(&row[place]));
            with_digits += usize::from(has_digit(&row[place]));
        }
        let half = counted.div_ceil(2).max(1);
        if with_digits < half {
            return Self::Text;
        }
        let numbers = Parsed::of(table, place);
        if numbers.count() >= half {
            return Self::Numbers(numbers);
        }
        let dates = Parsed::of(table, place);
        if dates.count() >= half { Self::Dates(dates) } else { Self::Text }
    }
}

/// A cell as a message points to it.
pub fn cite(table: &Table, row: usize, place: usize) -> Label {
    let (text, name) = (table.rows[row][place].text(), &table.columns[place]);
    msg!("table.cell", text, row = row + 1, name)
}

pub fn has_digit(cell: &Cell) -> bool {
    match cell {
        Cell::Text(text) => {
            let has_digit = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
            has_digit(text) || (!text.is_ascii() && has_digit(&normalize(text)))
        }
        Cell::Number(_) | Cell::Date(_) => true,
        Cell::Empty | Cell::Boolean(_) => false,
    }
}

/// Whether it is empty, says that there is no value, or is a spreadsheet's error.
pub fn is_gap(cell: &Cell) -> bool {
    const WORDS: [&str; 12] =
        ["", "-", "--", "—", "/", "?", "n/a", "na", "nan", "null", "none", "无"];
    let Cell::Text(text) = cell else { return *cell == Cell::Empty };
    if text.as_bytes().first().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    let text = text.trim();
    is_error(cell) || WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether it is a spreadsheet's error, such as `#DIV/0!`.
pub fn is_error(cell: &Cell) -> bool {
    let Cell::Text(text) = cell else { return false };
    let text = text.trim();
    text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A")
}
