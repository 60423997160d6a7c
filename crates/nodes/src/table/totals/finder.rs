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
    let labelled = candidates.iter().filter(|(_, evidence)| evidence.word != Word::None);
    let labelled: Vec<_> = labelled.map(|(row, _)| *row).collect();
    let mut candidates = candidates.into_iter().peekable();
    let mut follows_total = false;
    for (row, kind) in kinds.iter_mut().enumerate() {
        if let Some((_, mut evidence)) = candidates.next_if(|(place, _)| *place == row) {
            columns.iter().for_each(|column| column.testify(row, &labelled, &mut evidence));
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
        is_first: place == 0,
        is_last: place + 1 == rows.len(),
        starts_blank: !is_filled(row, 0),
        blanks: (0..row.len()).filter(is_missing).count(),
        ..Evidence::default()
    };
    let has_few_words = || filled().filter(|&column| !has_digit(&row[column])).count() < 2;
    let is_possible = evidence.word != Word::None
        || (evidence.blanks > 0 && has_few_words())
        || (evidence.is_last && filled().any(|column| towers(rows.iter().rev(), column)))
        || (evidence.is_first && filled().any(|column| towers(rows.iter(), column)));
    (is_possible && !row.is_total())
        .then(|| (place, Evidence { texts: filled().count(), ..evidence }))
}

/// Whether the number at one end of a column could be the sum of just the few next to it.
fn towers<'r>(rows: impl ExactSizeIterator<Item = &'r Row>, place: usize) -> bool {
    const LOOKED_AT: usize = 50;
    let size = |row: &Row| match &row[place] {
        Cell::Text(text) => Number::typed(text).map(|number| number.amount()),
        Cell::Number(number) => Some(*number),
        _ => None,
    };
    let is_short = rows.len() <= LOOKED_AT;
    let mut sizes = rows.take(LOOKED_AT).map(size);
    let Some(end) = sizes.next().flatten() else { return false };
    let others: Vec<f64> = sizes.flatten().collect();
    is_short || others.iter().any(|&size| size < 0.0) || end * 3.0 >= others.iter().sum::<f64>()
}

/// The sum and the count of the numbers other than zero, from the top down to some row.
#[derive(Clone, Copy, Default)]
struct Running {
    sum: f64,
    terms: usize,
}

impl Running {
    fn with(self, amount: f64) -> Self {
        Self { sum: self.sum + amount, terms: self.terms + 1 }
    }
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
            Some(amount) if amount != 0.0 => self.so_far = self.so_far.with(amount),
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

    /// Whether it only numbers the rows, where 1 and 2 make 3 by chance.
    fn counts_up_to(&self, row: usize) -> bool {
        let first = self.amounts[0].filter(|_| row > 1);
        first.is_some_and(|first| (1..=row).all(|it| self.amounts[it] == Some(first + it as f64)))
    }

    /// What a total that heads its rows may add up: those down to the next of the `labelled`
    /// rows, and from the top of the table all that have no label.
    fn runs_below(&self, row: usize, labelled: &[usize]) -> [Running; 2] {
        let run = |end: usize| {
            let rows = (row + 1..end).filter(|it| labelled.binary_search(it).is_err());
            let amounts = rows.filter_map(|it| self.amounts[it]).filter(|&amount| amount != 0.0);
            amounts.fold(Running::default(), Running::with)
        };
        let next = labelled.get(labelled.partition_point(|&it| it <= row));
        let end = self.amounts.len();
        [run(next.copied().unwrap_or(end)), run(if row == 0 { end } else { row })]
    }

    fn testify(&self, row: usize, labelled: &[usize], evidence: &mut Evidence) {
        let is_row_number =
            evidence.word == Word::None && evidence.is_last && self.counts_up_to(row);
        let Some(value) = self.amounts[row].filter(|_| !is_row_number) else { return };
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
        // Some reports have their totals on top. One equal number below is too likely a chance.
        let may_head = row == 0 || matches!(word, Word::Alone | Word::Within);
        let below = may_head.then(|| self.runs_below(row, labelled)).into_iter().flatten();
        let below = below.filter(|run| {
            run.terms > 1 || (word == Word::Alone && row == 0) || self.starts.len() > 1
        });
        let run = starts.map(since).chain(below).find(fits);
        evidence.sums.extend(run.map(|run| Sum { value, terms: run.terms }));
    }
}
