//! Finds the runs of lines that are tables, and puts the lines of a wrapped row together.

use std::ops::Range;

use super::page::{Line, Page, Phrase};

/// The lines of one row, from the top.
pub type Row = Vec<Line>;

pub fn overlap(one: &Range<f32>, other: &Range<f32>) -> bool {
    one.start < other.end && other.start < one.end
}

/// Each table of the page, as its rows.
pub fn find(page: &Page) -> Vec<Vec<Row>> {
    let (lines, mut tables, mut free) = (&page.lines[..], Vec::new(), 0);
    while let Some(first) = (free..lines.len()).find(|&place| lines[place].phrases.len() > 1) {
        let mut end = first + 1;
        while end < lines.len() && continues(page, &lines[first..end], &lines[end..]) {
            end += 1;
        }
        // The upper line of a wrapped heading.
        let is_wrapped = first > free && {
            let (above, line) = (&lines[first - 1], &lines[first]);
            (distance(above, line) < 0.9 || (line.is_ruled && share_rule(page, above, line)))
                && !page.is_divided(above, line, &extent(&lines[first..end]))
        };
        let mut rows = rows(page, &lines[first - usize::from(is_wrapped)..end]);
        if !lines[first].is_ruled {
            while rows.pop_if(|row| row.iter().all(|line| line.phrases.len() == 1)).is_some() {}
        }
        tables.push(rows);
        free = end;
    }
    tables
}

/// From the middle of one line to that of the next, in line heights.
fn distance(upper: &Line, lower: &Line) -> f32 {
    (lower.middle - upper.middle) / upper.height.max(lower.height)
}

fn extent(lines: &[Line]) -> Range<f32> {
    let spans = || lines.iter().flat_map(|line| &line.phrases).map(Phrase::span);
    spans().map(|it| it.start).fold(f32::MAX, f32::min)
        ..spans().map(|it| it.end).fold(0.0, f32::max)
}

fn share_rule(page: &Page, upper: &Line, lower: &Line) -> bool {
    upper.rules.iter().any(|&x| page.has_stroke(x, upper.middle..lower.middle))
}

/// Whether the first of the lines `after` belongs to the table that has `lines` so far.
fn continues(page: &Page, lines: &[Line], after: &[Line]) -> bool {
    /// In line heights.
    const MAX_DISTANCE: f32 = 3.5;
    /// A line in type this much larger is the title of what follows.
    const TITLE_SIZE: f32 = 1.15;
    const COMPARED_LINES: usize = 10;
    let (last, next) = (&lines[lines.len() - 1], &after[0]);
    if lines[0].is_ruled {
        return share_rule(page, last, next);
    }
    let fits = |line: &Line| {
        let mut compared = lines.iter().rev().take(COMPARED_LINES).chain(&lines[..1]);
        !line.is_ruled
            && !compared.any(|it| it.phrases.len() > 1 && (bridges(line, it) || bridges(it, line)))
    };
    // A heading within the table may run across its columns.
    let is_heading = next.phrases.len() == 1
        && lines.len() > 1
        && after.get(1).is_some_and(|it| it.phrases.len() > 1 && it.has_number() && fits(it));
    let is_title = next.phrases.len() == 1 && next.height > TITLE_SIZE * last.height;
    distance(last, next) <= MAX_DISTANCE && ((fits(next) && !is_title) || is_heading)
}

/// Whether a phrase of `line` lies over two of `other`.
fn bridges(line: &Line, other: &Line) -> bool {
    line.phrases.iter().any(|phrase| {
        other.phrases.iter().filter(|it| overlap(&it.span(), &phrase.span())).count() > 1
    })
}

/// Rules part rows where they can. Between two rules, spacing and content do.
fn rows(page: &Page, lines: &[Line]) -> Vec<Row> {
    let across = extent(lines);
    let bands =
        Vec::from_iter(lines.chunk_by(|upper, lower| !page.is_divided(upper, lower, &across)));
    let mut distances = Vec::from_iter(lines.windows(2).map(|pair| distance(&pair[0], &pair[1])));
    distances.sort_by(f32::total_cmp);
    let pitch = distances.get(distances.len() * 3 / 4).copied().unwrap_or_default();
    let mut rows = Vec::new();
    for (place, band) in bands.iter().enumerate() {
        let records =
            band.iter().filter(|line| line.phrases.len() > 1 && line.has_number()).count();
        let is_header = place == 0 && bands.len() > 1 && records == 0 && band.len() <= 3;
        let is_one_of_many =
            bands.len() > 2 && (records == 1 || (records == 0 && 2 * band.len() <= lines.len()));
        match is_header || is_one_of_many {
            true => rows.push(band.to_vec()),
            false => rows.extend(unruled_rows(band, pitch, across.start)),
        }
    }
    rows
}

/// `pitch` is the usual distance between rows, and `left` where the first column starts.
fn unruled_rows(lines: &[Line], pitch: f32, left: f32) -> Vec<Row> {
    /// The most that the lines of one cell lie apart, in line heights.
    const MAX_LEADING: f32 = 1.6;
    /// The same, where every line of the table is as far from the next.
    const MAX_EVEN_LEADING: f32 = 2.0;
    let is_in_first_column = |line: &Line| line.phrases[0].span().start < left + 2.0 * line.height;
    let is_record =
        |line: &Line| line.phrases.len() > 1 && (line.has_number() || is_in_first_column(line));
    let mut rows = Vec::<Row>::new();
    for (place, line) in lines.iter().enumerate() {
        let belongs_to = |row: &Row| {
            let above = distance(&lines[place - 1], line);
            let below = lines.get(place + 1).map_or(f32::MAX, |next| distance(line, next));
            let is_tight = above < 0.9 * pitch;
            let hangs = !is_record(line) && !is_in_first_column(line) && below > 0.9 * above;
            let is_second_record = is_record(line) && row.iter().any(is_record);
            let is_second_number = row.iter().any(|other| have_stacked_numbers(other, line));
            let is_wrapped =
                (is_tight && above < MAX_LEADING) || (hangs && above < MAX_EVEN_LEADING);
            is_wrapped && !is_second_record && !is_second_number
        };
        match rows.last_mut() {
            Some(row) if belongs_to(row) => row.push(line.clone()),
            _ => rows.push(vec![line.clone()]),
        }
    }
    rows
}

fn have_stacked_numbers(upper: &Line, lower: &Line) -> bool {
    let numbers = |line: &Line| {
        Vec::from_iter(line.phrases.iter().filter(|it| it.is_number()).map(Phrase::span))
    };
    let upper = numbers(upper);
    numbers(lower).iter().any(|span| upper.iter().any(|other| overlap(span, other)))
}
