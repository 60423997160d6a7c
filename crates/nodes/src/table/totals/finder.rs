//! Finds the rows whose numbers are the sums of other rows.

use tenon_engine::{Cell, Row, RowKind, Table};

use super::evidence::{Evidence, Sum, Word};
use super::{remarks, with_kinds};
use crate::table::spelling::{Number, Parsed, as_shown, has_digit};

/// How many earlier totals a later one may reach back over, unless it starts at the top.
const LEVELS: usize = 64;
/// A labelled total may add up numbers that were rounded afterwards.
const LABELLED_TOLERANCE: f64 = 0.005;
const EXACT_TOLERANCE: f64 = 1e-11;

/// The table with its totals and remarks marked. Totals that a formula gave away are marked already.
pub fn marked(table: Table) -> Table {
    let body = &table.rows[..table.row_count() - remarks::trailing_notes(&table)];
    let candidates: Vec<_> = (0..body.len()).filter_map(|row| candidate(body, row)).collect();
    let has_number =
        |&place: &usize| candidates.iter().any(|(row, _)| has_digit(&table.rows[*row][place]));
    let mut columns: Vec<_> = (0..table.columns.len())
        .filter(has_number)
        .map(|place| Column::new(&table, place))
        .collect();
    let mut kinds: Vec<_> = table.rows.iter().map(Row::kind).collect();
    let mut candidates = candidates.into_iter().peekable();
    let mut follows_total = false;
    for (row, kind) in kinds.iter_mut().enumerate() {
        if let Some((_, mut evidence)) = candidates.next_if(|(place, _)| *place == row) {
            columns.iter().for_each(|column| column.testify(row, &mut evidence));
            *kind = Evidence { follows_total, ..evidence }.verdict();
        }
        follows_total = *kind == RowKind::Total;
        columns.iter_mut().for_each(|column| column.pass(row, *kind));
    }
    kinds[body.len()..].fill(RowKind::Remark);
    remarks::mark(&table, &mut kinds);
    with_kinds(table, |row| kinds[row])
}

/// What a row's looks tell, if they leave a chance that it is a total. Most tables have no such
/// row, and are spared the parsing of their numbers.
fn candidate(rows: &[Row], place: usize) -> Option<(usize, Evidence)> {
    let row = &rows[place];
    let is_filled =
        |row: &Row, place: usize| !row[place].is_blank() && !row.style(place).is_merged_copy;
    let above = || rows[place.saturating_sub(2)..place].iter();
    let filled = || (0..row.len()).filter(|&column| is_filled(row, column));
    let is_missing = |&column: &usize| {
        place > 1 && !is_filled(row, column) && above().all(|row| is_filled(row, column))
    };
    let evidence = Evidence {
        word: Word::in_row(row),
        is_last: place + 1 == rows.len(),
        blanks: (0..row.len()).filter(is_missing).count(),
        ..Evidence::default()
    };
    let has_few_words = || filled().filter(|&column| !has_digit(&row[column])).count() < 2;
    let is_possible = evidence.word != Word::None
        || (evidence.blanks > 0 && has_few_words())
        || (evidence.is_last && filled().any(|column| towers(rows, column)));
    (is_possible && !row.is_total())
        .then(|| (place, Evidence { texts: filled().count(), ..evidence }))
}

/// Whether the last number of a column could be the sum of just the few before it.
fn towers(rows: &[Row], place: usize) -> bool {
    const LOOKED_AT: usize = 50;
    let size = |row: &Row| match &row[place] {
        Cell::Text(text) => Number::typed(text).map(|number| number.amount()),
        Cell::Number(number) => Some(*number),
        _ => None,
    };
    let mut sizes = rows.iter().rev().take(LOOKED_AT).map(size);
    let Some(last) = sizes.next().flatten() else { return false };
    let before: Vec<f64> = sizes.flatten().collect();
    rows.len() <= LOOKED_AT
        || before.iter().any(|&size| size < 0.0)
        || last * 3.0 >= before.iter().sum::<f64>()
}

/// The sum and the count of the numbers other than zero, from the top down to some row.
#[derive(Clone, Copy, Default)]
struct Running {
    sum: f64,
    terms: usize,
}

struct Column {
    amounts: Vec<Option<f64>>,
    so_far: Running,
    /// Where a total can start counting: at the top, and after each earlier total.
    starts: Vec<Running>,
}

impl Column {
    fn new(table: &Table, place: usize) -> Self {
        let numbers = Parsed::<Number>::of(table, place).values.into_iter().zip(table.rows.iter());
        let amount = |(number, row): (Option<Number>, &Row)| {
            number.filter(|_| !row.style(place).is_merged_copy).map(|number| number.amount())
        };
        let starts = vec![Running::default()];
        Self { amounts: numbers.map(amount).collect(), so_far: Running::default(), starts }
    }

    fn pass(&mut self, row: usize, kind: RowKind) {
        match self.amounts[row] {
            _ if kind == RowKind::Total => {
                self.amounts[row] = None;
                self.starts.push(self.so_far);
            }
            Some(amount) if amount != 0.0 => {
                self.so_far =
                    Running { sum: self.so_far.sum + amount, terms: self.so_far.terms + 1 };
            }
            _ => {}
        }
    }

    /// The smallest, the largest, the median and the count of the data above `row`.
    fn statistics(&self, row: usize) -> Option<[f64; 4]> {
        // Such rows end a table, and sorting for each of many would take too long.
        const LAST_ROWS: usize = 20;
        let above = (row + LAST_ROWS >= self.amounts.len()).then(|| &self.amounts[..row])?;
        let mut numbers: Vec<f64> = above.iter().flatten().copied().collect();
        numbers.sort_by(f64::total_cmp);
        let (count, last) = (numbers.len(), numbers.len().checked_sub(1).filter(|&it| it > 0)?);
        let median = as_shown(numbers[last / 2].midpoint(numbers[count / 2]));
        Some([numbers[0], numbers[last], median, count as f64])
    }

    fn testify(&self, row: usize, evidence: &mut Evidence) {
        let Some(value) = self.amounts[row] else { return };
        evidence.texts = evidence.texts.saturating_sub(1);
        if value == 0.0 {
            return;
        }
        evidence.numbers += 1;
        evidence.is_large |= self.so_far.terms > 1 && value.abs() * 2.0 >= self.so_far.sum.abs();
        let word = evidence.word;
        if word == Word::Statistic {
            let is_it = self.statistics(row).is_some_and(|found| found.contains(&value));
            return evidence.sums.extend(is_it.then_some(Sum { value, terms: self.so_far.terms }));
        }
        let tolerance = if word == Word::None { EXACT_TOLERANCE } else { LABELLED_TOLERANCE };
        let fits = |run: &Running| {
            let expected = if word == Word::Average { run.sum / run.terms as f64 } else { run.sum };
            run.terms > 0 && (expected - value).abs() <= value.abs() * tolerance
        };
        let since = |start: &Running| Running {
            sum: self.so_far.sum - start.sum,
            terms: self.so_far.terms - start.terms,
        };
        let starts = self.starts.iter().rev().take(LEVELS).chain(self.starts.first());
        // Some reports have their total on top.
        let below = (row == 0 && word == Word::Alone).then(|| {
            let rest = || self.amounts[1..].iter().flatten();
            Running { sum: rest().sum(), terms: rest().count() }
        });
        let run = starts.map(since).chain(below).find(fits);
        evidence.sums.extend(run.map(|run| Sum { value, terms: run.terms }));
    }
}
