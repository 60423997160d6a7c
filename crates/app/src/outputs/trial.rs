//! What the builder's card shows of a trial: each step's counts, and the beginning of the results.

use std::collections::HashSet;

use serde_json::Value as Json;
use tenon_agent::clip;
use tenon_builder::{TrialLine, TrialResults, TrialSample, TrialStep};
use tenon_engine::{Change, ChangeKind, Registry, RunReport, StepRecord, text_path};
use tenon_inspect::{FileExcerpt, Reader, TableExcerpt, picture_url};
use tenon_nodes::content_type;
use tenon_workflow::{Label, Names, Param, Step, Type, Workflow};

use super::account::Account;
use super::counts::in_and_out;
use super::shown::as_text;

const TABLES: usize = 2;
const ROWS: usize = 5;
const COLUMNS: usize = 12;
const CELL_CHARACTERS: usize = 60;
const TEXT_CHARACTERS: usize = 300;
const PICTURES: usize = 3;
/// In pixels. A conversation stores its thumbnails, so they are small.
const PICTURE_SIDE: u32 = 96;

/// `reader` sees the files as the trial left them. This blocks.
pub(crate) fn trial_results(
    workflow: &Workflow,
    report: &RunReport,
    registry: &Registry,
    reader: &Reader,
) -> TrialResults {
    let (names, account) =
        (Names::new(workflow, registry), Account::of_trial(workflow, report, registry));
    let step = |record: &StepRecord| {
        Some(TrialStep {
            step: record.step.clone(),
            title: names.title(&record.step),
            taken: record.taken.map(|count| count.number),
            given: record.given.map(|count| count.number),
            counts: in_and_out(record)?,
        })
    };
    let mut samples = final_tables(report, &names);
    samples.extend(pictures(&report.changes, reader));
    if samples.is_empty() {
        samples.extend(first_text(&report.changes, reader));
    }
    // A step that was left out gave a stand-in for its result.
    let outputs = account.outputs.iter().filter(|_| report.withheld.is_empty());
    samples.extend(outputs.filter_map(|output| {
        let text = clip(&plain_text(&report.outputs[&output.name])?, TEXT_CHARACTERS);
        Some(TrialSample::Text { title: output.title.clone(), text })
    }));
    let lines = account.lines.into_iter();
    TrialResults {
        lines: lines.map(|it| TrialLine { text: it.text, is_warning: it.is_warning }).collect(),
        steps: report.steps.iter().filter_map(step).collect(),
        samples,
    }
}

/// The last tables that no step makes another table of.
fn final_tables(report: &RunReport, names: &Names) -> Vec<TrialSample> {
    let table = |record: &StepRecord| {
        let summary = record.history.iter().find_map(|pass| pass.outputs.values().next())?;
        let table: TableExcerpt = serde_json::from_value(summary.clone()).ok()?;
        Some((names.step(&record.step)?, table))
    };
    let tables: Vec<(&Step, TableExcerpt)> = report.steps.iter().filter_map(table).collect();
    let mut reworked = HashSet::new();
    let mut waiting: Vec<&Param> = tables.iter().flat_map(|(step, _)| step.params()).collect();
    while let Some(param) = waiting.pop() {
        for source in param.reads().into_iter().filter(|it| reworked.insert(it.step.clone())) {
            let blocks = names.step(&source.step).into_iter().flat_map(Step::blocks);
            waiting.extend(blocks.filter_map(|block| block.results.get(&source.output)));
        }
    }
    let mut last: Vec<_> = tables.into_iter().filter(|it| !reworked.contains(&it.0.id)).collect();
    let sample = |(step, table): (&Step, TableExcerpt)| {
        let cell = |text: &str| clip(text, CELL_CHARACTERS);
        let row = |row: &Vec<Json>| row.iter().take(COLUMNS).map(|it| cell(&as_text(it))).collect();
        TrialSample::Table {
            title: names.title(&step.id),
            columns: table.columns.iter().take(COLUMNS).map(|name| cell(name)).collect(),
            rows: table.first_rows.iter().take(ROWS).map(row).collect(),
            row_count: table.row_count as usize,
            column_count: table.columns.len(),
        }
    };
    last.drain(last.len().saturating_sub(TABLES)..).map(sample).collect()
}

fn written(changes: &[Change]) -> impl Iterator<Item = &str> {
    let is_written = |change: &&Change| {
        matches!(change.kind, ChangeKind::Created | ChangeKind::Replaced) && change.after.is_some()
    };
    changes.iter().filter(is_written).map(|change| change.path.as_str())
}

fn pictures(changes: &[Change], reader: &Reader) -> Vec<TrialSample> {
    let paths = written(changes).filter(|path| content_type(&text_path(path)) == Some(Type::Image));
    let picture = |path: &str| {
        let thumbnail = picture_url(&reader.image(&text_path(path)).ok()?, PICTURE_SIDE).ok()?;
        Some(TrialSample::Picture { path: path.to_owned(), thumbnail })
    };
    paths.take(PICTURES).filter_map(picture).collect()
}

fn first_text(changes: &[Change], reader: &Reader) -> Option<TrialSample> {
    let path = written(changes).find(|path| content_type(&text_path(path)).is_none())?;
    let FileExcerpt::Text { text } = FileExcerpt::of(reader, &text_path(path))? else {
        return None;
    };
    Some(TrialSample::Text { title: Label::verbatim(path), text: clip(&text, TEXT_CHARACTERS) })
}

/// Of a text, a number, or a list of those.
fn plain_text(value: &Json) -> Option<String> {
    match value {
        Json::String(_) | Json::Number(_) => Some(as_text(value)),
        Json::Array(items) => {
            let first: Option<Vec<_>> = items.iter().take(ROWS).map(plain_text).collect();
            Some(first?.join("\n") + if items.len() > ROWS { "\n…" } else { "" })
        }
        _ => None,
    }
}
