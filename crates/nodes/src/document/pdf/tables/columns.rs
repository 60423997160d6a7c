//! Sorts the phrases of a table's rows into columns.

use std::cmp::Reverse;
use std::mem::take;
use std::ops::Range;

use tenon_workflow::Language;

use super::page::{Line, Phrase};
use super::rows::{Row, overlap};
use crate::table::spelling::Number;

/// A table, or the part of one that is on a page.
pub struct Cells {
    pub columns: Vec<Range<f32>>,
    pub rows: Vec<Vec<String>>,
    is_ruled: bool,
}

impl Cells {
    pub fn of(mut rows: Vec<Row>) -> Self {
        let is_ruled = rows.iter().flatten().any(|line| line.is_ruled);
        if !is_ruled {
            split_at_gutters(&mut rows);
        }
        let mut columns = spans(&rows);
        let mut texts = fill(&rows, &columns);
        let is_full =
            |row: &Vec<String>| 2 * row.iter().filter(|it| !it.is_empty()).count() >= columns.len();
        let header = texts.iter().position(is_full).unwrap_or(0);
        let rules = Vec::from_iter(
            rows.iter().skip(header).take(1).flatten().flat_map(|it| &it.rules).copied(),
        );
        while let Some(left) = halves(&texts[header..], &columns, &rules) {
            columns[left].end = columns.remove(left + 1).end;
            texts = fill(&rows, &columns);
        }
        Self { columns, rows: texts, is_ruled }
    }

    /// Not so for a single line, a list with bullets, or prose in columns.
    pub fn is_table(&self) -> bool {
        const PROSE_BYTES: usize = 30;
        let column = |place: usize| self.rows.iter().map(move |row| &row[place]);
        let is_prose =
            |place| column(place).map(String::len).sum::<usize>() > PROSE_BYTES * self.rows.len();
        let is_list = || self.columns.len() == 2 && !self.rows[0][0].contains(char::is_alphabetic);
        self.rows.len() > 1
            && self.columns.len() > 1
            && (self.is_ruled || !(is_list() || (0..self.columns.len()).all(is_prose)))
    }

    /// Takes the rows of `next`, from the following page, if it goes on with this table.
    pub fn continue_with(&mut self, next: &Self) -> bool {
        let Some(first) = next.rows.first() else { return false };
        if *first == self.rows[0] {
            self.rows.extend_from_slice(&next.rows[1..]);
            return true;
        }
        let place = |span| {
            let mut under = (0..self.columns.len()).filter(|&it| overlap(&self.columns[it], span));
            under.next().filter(|_| under.next().is_none())
        };
        let Some(places) = next.columns.iter().map(place).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let is_data = has_number(first)
            || (next.is_table() && !self.rows.iter().chain(&next.rows).any(|it| has_number(it)));
        if !is_data || !places.is_sorted_by(|a, b| a < b) || 2 * places.len() <= self.columns.len()
        {
            return false;
        }
        for row in &next.rows {
            let mut cells = vec![String::new(); self.columns.len()];
            places.iter().zip(row).for_each(|(&place, text)| cells[place].clone_from(text));
            self.rows.push(cells);
        }
        true
    }
}

fn has_number(row: &[String]) -> bool {
    row.iter().any(|cell| Number::typed(cell).is_some())
}

/// A number at the right of its cell may stand no more than a space from the next cell's text. It
/// shows in a gap between two words of the header that no line crosses.
fn split_at_gutters(rows: &mut [Row]) {
    let Some(header) = rows.first().cloned() else { return };
    for (line, pair) in header.iter().flat_map(|line| {
        line.phrases.iter().flat_map(move |it| it.0.windows(2).map(move |pair| (line, pair)))
    }) {
        let (gap, mut gutter) = (pair[1].left - pair[0].right, pair[0].right..pair[1].left);
        let phrases = || rows.iter().flatten().flat_map(|line| &line.phrases);
        for word in phrases().flat_map(|phrase| &phrase.0) {
            match (word.left <= gutter.start, word.right >= gutter.end) {
                (true, _) => gutter.start = gutter.start.max(word.right),
                (false, true) => gutter.end = gutter.end.min(word.left),
                (false, false) => gutter.end = word.left,
            }
        }
        let width = gutter.end - gutter.start;
        let crossing = phrases()
            .filter(|it| it.span().start < gutter.start && it.span().end > gutter.end)
            .count();
        let is_wide = width >= 0.45 * line.height;
        if (is_wide && crossing > 1) || (width > 0.0 && width >= 0.9 * gap && crossing > 2) {
            rows.iter_mut()
                .flatten()
                .for_each(|line| split(line, gutter.start.midpoint(gutter.end)));
        }
    }
}

fn split(line: &mut Line, x: f32) {
    let halves = take(&mut line.phrases).into_iter().flat_map(|phrase| {
        let (left, right): (Vec<_>, Vec<_>) = phrase.0.into_iter().partition(|word| word.left < x);
        [left, right]
    });
    line.phrases = halves.filter(|words| !words.is_empty()).map(Phrase).collect();
}

/// Where the columns lie. The fullest lines set them, and a phrase over several changes none.
fn spans(rows: &[Row]) -> Vec<Range<f32>> {
    let mut lines = Vec::from_iter(rows.iter().flatten());
    lines.sort_by_key(|line| Reverse(line.phrases.len()));
    let mut columns = Vec::<Range<f32>>::new();
    for span in lines.into_iter().flat_map(|line| &line.phrases).map(Phrase::span) {
        match Vec::from_iter((0..columns.len()).filter(|&it| overlap(&columns[it], &span)))[..] {
            [] => columns.push(span),
            [only] => {
                columns[only] = columns[only].start.min(span.start)..columns[only].end.max(span.end)
            }
            _ => {}
        }
    }
    columns.sort_by(|a, b| a.start.total_cmp(&b.start));
    columns
}

fn fill(rows: &[Row], columns: &[Range<f32>]) -> Vec<Vec<String>> {
    let cells = |row: &Row| {
        let mut cells = vec![String::new(); columns.len()];
        for phrase in row.iter().flat_map(|line| &line.phrases) {
            let place = columns
                .iter()
                .position(|it| it.end > phrase.span().start)
                .unwrap_or(columns.len() - 1);
            let (cell, text) = (&mut cells[place], phrase.text());
            if !cell.is_empty()
                && !cell.ends_with(Language::is_han)
                && !text.starts_with(Language::is_han)
            {
                cell.push(' ');
            }
            *cell += &text;
        }
        cells
    };
    rows.iter().map(cells).collect()
}

/// The left of two neighbours that are one column, whose name is aligned otherwise than its values.
fn halves(rows: &[Vec<String>], columns: &[Range<f32>], rules: &[f32]) -> Option<usize> {
    // A page that goes on with a table may start with data.
    let (header, body) = rows.split_first().filter(|(first, _)| !has_number(first))?;
    let is_named = |place: usize| !header[place].is_empty();
    let has_values = |place: usize| body.iter().any(|row| !row[place].is_empty());
    let can_join = |&left: &usize| {
        let is_ruled =
            rules.iter().any(|x| (columns[left].end..columns[left + 1].start).contains(x));
        let are_both_named = is_named(left) && is_named(left + 1);
        !is_ruled
            && !are_both_named
            && rows.iter().all(|row| row[left].is_empty() || row[left + 1].is_empty())
    };
    let is_bare_name = |place| is_named(place) && !has_values(place);
    let pairs = Vec::from_iter((0..columns.len().saturating_sub(1)).filter(can_join));
    let gap = |left: usize| columns[left + 1].start - columns[left].end;
    let nearest = || pairs.iter().min_by(|&&a, &&b| gap(a).total_cmp(&gap(b)));
    pairs
        .iter()
        .find(|&&left| is_bare_name(left) || is_bare_name(left + 1))
        .or_else(nearest)
        .copied()
}
