//! Puts rows in groups, and makes one cell of a column's cells in each group.

use indexmap::IndexMap;
use tenon_engine::{Cell, Fault, Notation, Table, choices};

use super::layout::COMPUTED;
use super::spelling::{Kind, Moment, Number, Parsed, as_shown, fold, sum};

choices! {
    pub enum Function {
        Sum = ("sum", "Sum", "求和"),
        Count = ("count", "Count", "计数"),
        Mean = ("mean", "Average", "平均值"),
        Min = ("min", "Smallest or earliest", "最小值"),
        Max = ("max", "Largest or latest", "最大值"),
        First = ("first", "First", "第一个"),
        Join = ("join", "All, with commas", "用逗号连接"),
    }
}

/// The rows that are alike at `places` but for letter case and surrounding space, in the order in
/// which each group first appears.
pub fn groups(table: &Table, places: &[usize]) -> Vec<Vec<usize>> {
    let mut groups: IndexMap<Vec<String>, Vec<usize>> = IndexMap::new();
    for (number, row) in table.rows.iter().enumerate() {
        let key = places.iter().map(|&place| fold(&row[place].text())).collect();
        groups.entry(key).or_default().push(number);
    }
    groups.into_values().collect()
}

impl Function {
    /// A cell for each group. Empty cells don't count.
    pub fn apply(
        self,
        table: &Table,
        place: usize,
        groups: &[Vec<usize>],
    ) -> Result<Vec<Cell>, Fault> {
        let each = |cell: &dyn Fn(&[usize]) -> Option<Cell>| {
            groups.iter().map(|rows| cell(rows).unwrap_or_default()).collect()
        };
        let filled = |rows: &[usize]| -> Vec<&Cell> {
            rows.iter()
                .map(|&row| &table.rows[row][place])
                .filter(|cell| !cell.is_blank())
                .collect()
        };
        Ok(match self {
            Self::Count => each(&|rows| Some(Cell::Number(filled(rows).len() as f64))),
            Self::First => each(&|rows| filled(rows).first().copied().cloned()),
            Self::Join => each(&|rows| {
                let texts: Vec<_> = filled(rows).into_iter().map(Cell::text).collect();
                Some(texts.join(", ").as_str().into())
            }),
            Self::Min | Self::Max if matches!(Kind::of(table, place), Kind::Dates(_)) => {
                let dates = Parsed::<Moment>::strictly(table, place)?;
                each(&|rows| {
                    let dates = rows.iter().filter_map(|&row| dates[row]);
                    let date = if self == Self::Min {
                        dates.min_by(Moment::order)
                    } else {
                        dates.max_by(Moment::order)
                    };
                    date.map(|date| Cell::Date(date.civil))
                })
            }
            Self::Sum | Self::Mean | Self::Min | Self::Max => {
                let numbers = Parsed::<Number>::strictly(table, place)?;
                each(&|rows| {
                    let amounts = rows.iter().filter_map(|&row| Some(numbers[row]?.amount()));
                    self.of_numbers(amounts.collect()).map(Cell::Number)
                })
            }
        })
    }

    fn of_numbers(self, numbers: Vec<f64>) -> Option<f64> {
        match self {
            Self::Min => numbers.into_iter().reduce(f64::min),
            Self::Max => numbers.into_iter().reduce(f64::max),
            Self::Mean if numbers.is_empty() => None,
            Self::Mean => Some(as_shown(sum(&numbers) / numbers.len() as f64)),
            _ => Some(sum(&numbers)),
        }
    }

    /// The notation of what it makes of a column.
    pub fn notation(self, table: &Table, place: usize) -> Notation {
        match self {
            Self::First => Notation { from_csv: false, ..table.notation_of(place) },
            _ => COMPUTED,
        }
    }
}
