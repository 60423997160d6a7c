//! Prints a run's summary and its outputs for a person to read.

use console::{Alignment, measure_text_width, pad_str};
use serde_json::{Map, Value as Json};
use tenon_app::{Account, AccountLine, AccountOutput, TableExcerpt};
use tenon_engine::{RunReport, StepFailure};
use tenon_messages::msg;
use tenon_workflow::Language;

use crate::changes;

const LISTED: usize = 50;

/// The changes come first, so that a long list of them doesn't push the summary off the screen.
pub fn lines(
    report: &RunReport,
    account: &Account,
    is_preview: bool,
    language: Language,
) -> Vec<String> {
    let mut lines = changes::changes(&report.changes, is_preview, language);
    lines.extend(changes::withheld(&report.withheld, language));
    lines.extend(changes::notes(&account.notes, language));
    for AccountOutput { name, title } in &account.outputs {
        lines.extend(named(title.get(language), &report.outputs[name], language));
    }
    for AccountLine { text, failures, more_failures, .. } in &account.lines {
        lines.push(text.get(language).to_owned());
        lines.extend(indented(failures.iter().map(|it| failure(it, language))));
        lines.extend(indented(more(*more_failures, language)));
    }
    lines
}

fn failure(StepFailure { item, fault, .. }: &StepFailure, language: Language) -> String {
    let (item, cause) = (item.as_deref().unwrap_or_default(), fault.message());
    msg!("cli.failed_because", item, cause).text(language)
}

fn named(name: &str, value: &Json, language: Language) -> Vec<String> {
    match &shown(value, language)[..] {
        [only] => vec![msg!("cli.named", name, value = only).text(language)],
        lines => {
            [msg!("cli.heading", name).text(language)].into_iter().chain(indented(lines)).collect()
        }
    }
}

fn shown(value: &Json, language: Language) -> Vec<String> {
    match value {
        Json::Null => vec![String::new()],
        Json::Bool(true) => vec![msg!("cli.yes").text(language)],
        Json::Bool(false) => vec![msg!("cli.no").text(language)],
        Json::Number(number) => vec![number.to_string()],
        Json::String(text) => text.lines().map(str::to_owned).collect(),
        Json::Array(items) => list(items, language),
        Json::Object(record) => summarized(value, language).unwrap_or_else(|| {
            record.iter().flat_map(|(name, value)| named(name, value, language)).collect()
        }),
    }
}

fn list(items: &[Json], language: Language) -> Vec<String> {
    let first = &items[..items.len().min(LISTED)];
    if let Some(columns) = columns_of(first) {
        let rows =
            first.iter().filter_map(Json::as_object).map(|row| cells(row.values(), language));
        return table(&columns, &rows.collect::<Vec<_>>(), items.len(), language);
    }
    let item = |item: &Json| {
        let marks = ["- "].into_iter().chain(std::iter::repeat("  "));
        marks.zip(shown(item, language)).map(|(mark, line)| format!("{mark}{line}"))
    };
    first.iter().flat_map(item).chain(more(items.len() - first.len(), language)).collect()
}

/// The column names, if `items` are flat records that all have the same fields.
fn columns_of(items: &[Json]) -> Option<Vec<String>> {
    let first = items.first()?.as_object()?;
    let is_row = |row: &Map<String, Json>| {
        row.keys().eq(first.keys()) && row.values().all(|it| !it.is_array() && !it.is_object())
    };
    let are_rows = items.iter().all(|item| item.as_object().is_some_and(is_row));
    are_rows.then(|| first.keys().cloned().collect())
}

/// Describes a table, a picture or a PDF from the summary that a report keeps of it.
fn summarized(value: &Json, language: Language) -> Option<Vec<String>> {
    let number = |name: &str| value[name].as_u64();
    let line = match value["type"].as_str()? {
        "table" => {
            let TableExcerpt { columns, row_count, first_rows } =
                serde_json::from_value(value.clone()).ok()?;
            let rows: Vec<_> = first_rows.iter().map(|row| cells(row, language)).collect();
            return Some(table(&columns, &rows, row_count as usize, language));
        }
        "image" => {
            let size = format!("{} × {}", number("width")?, number("height")?);
            msg!("cli.picture_pixels", size).text(language)
        }
        "pdf" => match number("page_count")? {
            1 => msg!("cli.pdf_1_page").text(language),
            pages => msg!("cli.pdf_pages", pages).text(language),
        },
        _ => return None,
    };
    Some(vec![line])
}

fn cells<'v>(values: impl IntoIterator<Item = &'v Json>, language: Language) -> Vec<String> {
    values.into_iter().map(|value| shown(value, language).join(" ")).collect()
}

/// `rows` under their `columns`, and how many of `row_count` are left out.
pub fn table(
    columns: &[String],
    rows: &[Vec<String>],
    row_count: usize,
    language: Language,
) -> Vec<String> {
    let all = || [columns].into_iter().chain(rows.iter().map(Vec::as_slice));
    let width = |place| {
        all().filter_map(|row| row.get(place)).map(|it: &String| measure_text_width(it)).max()
    };
    let widths: Vec<usize> = (0..columns.len()).filter_map(width).collect();
    let line = |row: &[String]| {
        let cells =
            row.iter().zip(&widths).map(|(it, width)| pad_str(it, *width, Alignment::Left, None));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    all().map(line).chain(more(row_count.saturating_sub(rows.len()), language)).collect()
}

fn more(count: usize, language: Language) -> Option<String> {
    (count > 0).then(|| msg!("cli.and_more", count).text(language))
}

pub fn indented(lines: impl IntoIterator<Item: std::fmt::Display>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("  {line}"))
}
