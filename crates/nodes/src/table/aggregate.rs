//! Puts rows in groups, and makes one cell of a column's cells in each group.

use indexmap::{IndexMap, IndexSet};
use tenon_engine::{
    Cell, Context, Fault, Notation, SECONDS_A_DAY, Style, Table, choices, duration_text,
};
use tenon_messages::msg;

use super::amounts::Amounts;
use super::keys;
use super::layout::COMPUTED;
use super::spelling::{DURATION_FORMAT, Kind, Moment, Parsed, as_shown, fold, format_like, sum};

choices! {
    pub enum Function {
        Sum = ("sum", "Sum", "求和"),
        Count = ("count", "Count", "计数"),
        Mean = ("mean", "Average", "平均值"),
        Min = ("min", "Smallest or earliest", "最小值"),
        Max = ("max", "Largest or latest", "最大值"),
        First = ("first", "First", "第一个"),
        Join = ("join", "All, with commas", "用逗号连接"),
        Median = ("median", "Median", "中位数"),
        CountDistinct = ("count_distinct", "Count of different values", "不重复计数"),
    }
}

/// The rows that are alike at `places` but for letter case, surrounding space and the spelling of a
/// date, in the order in which each group first appears.
pub fn groups(table: &Table, places: &[usize]) -> Vec<Vec<usize>> {
    let mut groups: IndexMap<Vec<String>, Vec<usize>> = IndexMap::new();
    for (number, key) in keys::within(table, places).enumerate() {
        groups.entry(key).or_default().push(number);
    }
    groups.into_values().collect()
}

impl Function {
    /// A cell for each group, in the format of the group's cells. Empty cells don't count.
    pub fn apply(
        self,
        table: &Table,
        place: usize,
        groups: &[Vec<usize>],
        context: &Context,
    ) -> Result<Vec<(Cell, Style)>, Fault> {
        let each = |cell: &dyn Fn(Vec<usize>) -> Option<(Cell, Style)>| {
            let is_filled = |row: &usize| !table.rows[*row][place].is_blank();
            let filled = groups.iter().map(|rows| rows.iter().copied().filter(is_filled).collect());
            filled.map(|rows| cell(rows).unwrap_or_default()).collect()
        };
        let count = |count: usize| Some((Cell::Number(count as f64), Style::PLAIN));
        let style =
            |row: usize| Style { is_merged_copy: false, ..table.rows[row].style(place).clone() };
        Ok(match self {
            Self::Count => each(&|rows| count(rows.len())),
            Self::CountDistinct => each(&|rows| {
                let keys = rows.iter().map(|&row| fold(&table.rows[row][place].text()));
                count(keys.collect::<IndexSet<_>>().len())
            }),
            Self::First => {
                each(&|rows| rows.first().map(|&row| (table.rows[row][place].clone(), style(row))))
            }
            Self::Join => each(&|rows| {
                let texts: Vec<_> = rows.iter().map(|&row| table.rows[row].shown(place)).collect();
                Some((texts.join(", ").as_str().into(), Style::PLAIN))
            }),
            Self::Min | Self::Max if matches!(Kind::of(table, place), Kind::Dates(_)) => {
                let dates = Parsed::<Moment>::strictly(table, place)?;
                let order = |a: &(Moment, usize), b: &(Moment, usize)| a.0.order(&b.0);
                each(&|rows| {
                    let dates = rows.iter().filter_map(|&row| Some((dates[row]?, row)));
                    let found =
                        if self == Self::Min { dates.min_by(order) } else { dates.max_by(order) };
                    found.map(|(date, row)| (Cell::Date(date.civil), style(row)))
                })
            }
            Self::Sum | Self::Mean | Self::Median | Self::Min | Self::Max => {
                self.of_amounts(table, place, groups, context)?
            }
        })
    }

    fn of_amounts(
        self,
        table: &Table,
        place: usize,
        groups: &[Vec<usize>],
        context: &Context,
    ) -> Result<Vec<(Cell, Style)>, Fault> {
        let amounts = Amounts::of(table, place)?.with_currency_column(|_| true);
        let skips_copies = !matches!(self, Self::Min | Self::Max) && amounts.has_copies();
        if skips_copies {
            let name = &table.columns[place];
            context.note("table.merged_once", msg!("table.merged_once", name));
        }
        let are_durations = amounts.are_durations();
        let cell = |rows: &Vec<usize>| {
            let counted =
                || rows.iter().copied().filter(|&row| !(skips_copies && amounts.is_copy(row)));
            let Some(number) = self.of_numbers(amounts.at(counted())?) else {
                return Ok((Cell::Empty, Style::PLAIN));
            };
            if are_durations {
                let text = duration_text(number * SECONDS_A_DAY);
                return Ok((
                    text.as_str().into(),
                    Style::with_format(Some(DURATION_FORMAT.into())),
                ));
            }
            let format = counted().find_map(|row| {
                let number = amounts.number(row)?;
                let spelled = || format_like(&table.rows[row][place].text(), number.amount());
                let own = table.rows[row].style(place).format.clone();
                Some(own.or_else(|| number.unit.and_then(|_| spelled()).map(Into::into)))
            });
            // An average of whole numbers has decimals to show.
            let is_average = matches!(self, Self::Mean | Self::Median);
            let format = format.flatten().filter(|format| !is_average || format.contains('.'));
            Ok((Cell::Number(number), Style::with_format(format)))
        };
        groups.iter().map(cell).collect()
    }

    fn of_numbers(self, mut numbers: Vec<f64>) -> Option<f64> {
        match self {
            Self::Min => numbers.into_iter().reduce(f64::min),
            Self::Max => numbers.into_iter().reduce(f64::max),
            Self::Mean | Self::Median if numbers.is_empty() => None,
            Self::Mean => Some(as_shown(sum(&numbers) / numbers.len() as f64)),
            Self::Median => {
                numbers.sort_by(f64::total_cmp);
                Self::Mean.of_numbers(numbers[(numbers.len() - 1) / 2..=numbers.len() / 2].to_vec())
            }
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
