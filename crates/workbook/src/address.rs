//! Cells and ranges, and their A1 notation.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

pub const MAX_ROWS: u32 = 1_048_576;
pub const MAX_COLUMNS: u32 = 16_384;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub row: u32,
    pub column: u32,
}

/// A rectangle of cells, including both corners.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Area {
    pub first: Position,
    pub last: Position,
}

impl Position {
    pub const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (letters, digits) = text.split_at(text.bytes().position(|b| b.is_ascii_digit())?);
        Some(Self::new(parse_row(digits)?, parse_column(letters.trim_matches('$'))?))
    }
}

impl Area {
    pub const SHEET: Self = Self::new((0, MAX_ROWS - 1), (0, MAX_COLUMNS - 1));

    pub const fn new(rows: (u32, u32), columns: (u32, u32)) -> Self {
        Self { first: Position::new(rows.0, columns.0), last: Position::new(rows.1, columns.1) }
    }

    pub fn parse(text: &str) -> Option<Self> {
        crate::formula::Reference::parse(text).map(|reference| reference.area())
    }

    pub fn rows(self) -> (u32, u32) {
        (self.first.row, self.last.row)
    }

    pub fn columns(self) -> (u32, u32) {
        (self.first.column, self.last.column)
    }

    pub fn height(self) -> u32 {
        self.last.row - self.first.row + 1
    }

    pub fn width(self) -> u32 {
        self.last.column - self.first.column + 1
    }

    pub fn size(self) -> u64 {
        u64::from(self.height()) * u64::from(self.width())
    }

    pub fn contains(self, position: Position) -> bool {
        self.intersects(position.into())
    }

    pub fn intersects(self, other: Self) -> bool {
        self.first.row <= other.last.row
            && other.first.row <= self.last.row
            && self.first.column <= other.last.column
            && other.first.column <= self.last.column
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = |a: (u32, u32), b: (u32, u32)| (a.0.max(b.0), a.1.min(b.1));
        let area =
            Self::new(shared(self.rows(), other.rows()), shared(self.columns(), other.columns()));
        self.intersects(other).then_some(area)
    }

    pub fn positions(self) -> impl Iterator<Item = Position> {
        (self.first.row..=self.last.row).flat_map(move |row| {
            (self.first.column..=self.last.column).map(move |column| Position::new(row, column))
        })
    }
}

impl From<Position> for Area {
    fn from(position: Position) -> Self {
        Self { first: position, last: position }
    }
}

/// A set of cells, stored as the rows in each column.
#[derive(Clone, Default)]
pub struct CellSet(BTreeMap<u32, BTreeSet<u32>>);

impl CellSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn insert(&mut self, at: Position) {
        self.0.entry(at.column).or_default().insert(at.row);
    }

    pub fn contains(&self, at: Position) -> bool {
        self.intersects(at.into())
    }

    pub fn intersects(&self, area: Area) -> bool {
        let mut columns = self.0.range(area.first.column..=area.last.column);
        columns.any(|(_, rows)| rows.range(area.first.row..=area.last.row).next().is_some())
    }

    pub fn iter(&self) -> impl Iterator<Item = Position> {
        self.0
            .iter()
            .flat_map(|(&column, rows)| rows.iter().map(move |&row| Position::new(row, column)))
    }
}

impl FromIterator<Position> for CellSet {
    fn from_iter<I: IntoIterator<Item = Position>>(cells: I) -> Self {
        let mut set = Self::default();
        cells.into_iter().for_each(|at| set.insert(at));
        set
    }
}

pub fn parse_row(digits: &str) -> Option<u32> {
    digits.parse::<u32>().ok()?.checked_sub(1).filter(|&row| row < MAX_ROWS)
}

pub fn parse_column(letters: &str) -> Option<u32> {
    if letters.len() > 3 || !letters.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let digits = letters.bytes().map(|byte| u32::from(byte.to_ascii_uppercase() - b'A') + 1);
    let number = digits.fold(0, |number, digit| number * 26 + digit);
    number.checked_sub(1).filter(|&column| column < MAX_COLUMNS)
}

/// A column's letters.
pub struct Letters(pub u32);

impl Display for Letters {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if self.0 >= 26 {
            Self(self.0 / 26 - 1).fmt(out)?;
        }
        fmt::Write::write_char(out, char::from(b'A' + (self.0 % 26) as u8))
    }
}

impl Display for Position {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}{}", Letters(self.column), self.row + 1)
    }
}

impl Display for Area {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.first == self.last {
            true => self.first.fmt(out),
            false => write!(out, "{}:{}", self.first, self.last),
        }
    }
}
