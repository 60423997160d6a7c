use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_messages::msg;
use ts_rs::TS;

use super::notes::{Notes, StepNote};
use super::{Checkpoint, Count, LoopRecord};
use crate::{Change, Fault, Fingerprint, Value, Values, Withheld, excerpt, path_text};

/// The error code of a run that reached its end although some items of a loop failed.
pub const ITEMS_FAILED: &str = "run.items_failed";

/// A step began or ended.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Progress {
    pub step: String,
    pub running: bool,
    /// How often it has finished so far.
    pub passes: u32,
    /// The total time of those passes.
    pub milliseconds: f64,
    /// Whether any pass failed.
    pub has_failed: bool,
    /// For a for-each, the number of items done and the total.
    pub items: Option<(usize, usize)>,
}

/// What a run did. `changes` is complete even if the run failed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RunReport {
    pub status: RunOutcome,
    pub outputs: IndexMap<String, Json>,
    pub changes: Vec<Change>,
    /// What a preview listed instead of doing it.
    #[serde(default)]
    pub withheld: Vec<Withheld>,
    /// How steps interpreted their input.
    #[serde(default)]
    pub notes: Vec<StepNote>,
    pub steps: Vec<StepRecord>,
    #[serde(default)]
    pub loops: Vec<LoopRecord>,
    pub failure: Option<StepFailure>,
    /// From the engine's start to its end.
    pub milliseconds: f64,
    /// Present if items are left to retry. It is stored separately from the report.
    #[serde(skip)]
    pub checkpoint: Option<Checkpoint>,
    /// The new items that later runs are to leave out.
    #[serde(skip)]
    pub handled: Vec<Fingerprint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunOutcome {
    Succeeded,
    Failed,
    Cancelled,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StepRecord {
    pub step: String,
    pub passes: u32,
    /// How many of the passes failed or were stopped.
    #[serde(default)]
    pub failed_passes: u32,
    pub milliseconds: f64,
    /// The size of its main input, summed over all passes. `given` is the same for its main output.
    #[serde(default)]
    pub taken: Option<Count>,
    #[serde(default)]
    pub given: Option<Count>,
    /// Its first passes, followed by the earliest later ones that failed. At most ten.
    pub history: Vec<PassRecord>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PassRecord {
    /// Counted from 1.
    pub number: u32,
    pub milliseconds: f64,
    /// Summaries of the outputs.
    pub outputs: IndexMap<String, Json>,
    pub fault: Option<Fault>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StepFailure {
    pub step: Option<String>,
    /// What the innermost loop was working on.
    pub item: Option<String>,
    pub fault: Fault,
}

impl RunReport {
    pub(super) fn new(
        outcome: Result<Values, StepFailure>,
        tallies: StepRecords,
        changes: Vec<Change>,
        time: Duration,
    ) -> Self {
        let (status, outputs, failure) = match outcome {
            Ok(outputs) => match tallies.failed_items {
                None => (RunOutcome::Succeeded, outputs, None),
                Some(failed) => (RunOutcome::Failed, outputs, Some(failed.into_failure())),
            },
            Err(failure) if failure.fault.is_cancellation() => {
                (RunOutcome::Cancelled, Values::new(), None)
            }
            Err(failure) => (RunOutcome::Failed, Values::new(), Some(failure)),
        };
        let outputs = outputs.into_iter().map(|(name, value)| (name, value.to_json())).collect();
        Self {
            status,
            outputs,
            changes,
            withheld: Vec::new(),
            notes: tallies.notes.into_list(),
            steps: tallies.records.into_values().collect(),
            loops: tallies.loops.into_values().collect(),
            failure,
            milliseconds: time.as_secs_f64() * 1e3,
            checkpoint: None,
            handled: Vec::new(),
        }
    }
}

impl StepFailure {
    pub(super) fn at(step: &str) -> impl Fn(Fault) -> Self + Copy {
        move |fault| Self { step: Some(step.to_owned()), item: None, fault }
    }

    /// The failure as a catch's `error`, or as an item of a loop's `failures`.
    pub(super) fn to_values(&self) -> Values {
        let step = self.step.as_deref().unwrap_or_default();
        let parts = [("step", step), ("code", &self.fault.code), ("message", &self.fault.message)];
        parts.into_iter().map(|(name, text)| (name.to_owned(), Value::Text(text.into()))).collect()
    }

    pub(super) fn during(self, item: &Value) -> Self {
        Self { item: self.item.or_else(|| Some(item_name(item))), ..self }
    }
}

/// The failed items of loops that kept going, where no step handled the failures.
pub(super) struct FailedItems {
    pub failed: usize,
    /// The total number of items in those loops.
    pub of: usize,
    pub first: StepFailure,
}

impl FailedItems {
    fn into_failure(self) -> StepFailure {
        let Self { failed, of, first } = self;
        let cause = first.fault.message();
        let message = msg!("run.items_failed", failed, of, cause);
        let hint = msg!("run.items_failed.hint", hint = first.fault.hint());
        StepFailure { fault: Fault::new(ITEMS_FAILED, message, hint), ..first }
    }
}

/// How a report names a loop's item: a row or a batch by its first values, and a picture by its file.
pub(super) fn item_name(item: &Value) -> String {
    fn listed(names: impl Iterator<Item = String>) -> String {
        const SHOWN: usize = 3;
        let mut names = names.filter(|name| !name.is_empty());
        let first = names.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
        excerpt(&first) + if names.next().is_some() { ", …" } else { "" }
    }
    let file = |source: &Option<PathBuf>| source.as_ref().map(|path| path_text(path).into());
    match item {
        Value::Null => String::new(),
        Value::Formatted(formatted) => formatted.text(),
        Value::List(items) => listed(items.iter().map(item_name)),
        Value::Record(record) => listed(record.values().map(item_name)),
        Value::Table(table) => {
            let cells = table.rows.first().into_iter().flat_map(|row| row.iter());
            listed(cells.map(|cell| cell.text().into_owned()))
        }
        Value::Image(image) => file(&image.source).unwrap_or_default(),
        Value::Pdf(pdf) => file(&pdf.source).unwrap_or_default(),
        _ => {
            let summary = item.summary();
            summary.as_str().map_or_else(|| summary.to_string(), str::to_owned)
        }
    }
}

/// The steps' records while the run goes on. Their size doesn't grow with the passes.
#[derive(Default)]
pub(super) struct StepRecords<'w> {
    records: IndexMap<&'w str, StepRecord>,
    first_values: IndexMap<&'w str, Arc<Values>>,
    pub loops: IndexMap<&'w str, LoopRecord>,
    pub notes: Notes,
    pub failed_items: Option<FailedItems>,
}

impl<'w> StepRecords<'w> {
    /// The progress of a step that isn't running at the moment.
    pub fn progress(&self, step: &str) -> Progress {
        let record = self.records.get(step);
        let mut faults = record.into_iter().flat_map(|it| &it.history).flat_map(|it| &it.fault);
        Progress {
            step: step.to_owned(),
            running: false,
            passes: record.map_or(0, |record| record.passes),
            milliseconds: record.map_or(0.0, |record| record.milliseconds),
            has_failed: faults.any(|fault| !fault.is_cancellation()),
            items: None,
        }
    }

    pub fn add_failed_items(&mut self, more: FailedItems) {
        match &mut self.failed_items {
            Some(all) => (all.failed, all.of) = (all.failed + more.failed, all.of + more.of),
            None => self.failed_items = Some(more),
        }
    }

    pub fn add_loop(&mut self, step: &'w str, more: LoopRecord) {
        let new = || LoopRecord { step: step.to_owned(), ..LoopRecord::default() };
        self.loops.entry(step).or_insert_with(new).merge(more);
    }

    pub fn count(&mut self, step: &'w str, taken: Option<Count>, given: Option<Count>) {
        let record = self.begin(step);
        record.taken = Count::sum(record.taken, taken);
        record.given = Count::sum(record.given, given);
    }

    pub fn keep_first(&mut self, step: &'w str, values: &Arc<Values>) {
        self.first_values.entry(step).or_insert_with(|| values.clone());
    }

    pub fn first_values(&self) -> IndexMap<String, Arc<Values>> {
        self.first_values.iter().map(|(step, values)| (step.to_string(), values.clone())).collect()
    }

    /// Creates the step's record if need be, so that records are in the order in which steps began.
    pub fn begin(&mut self, step: &'w str) -> &mut StepRecord {
        let new = || StepRecord {
            step: step.to_owned(),
            passes: 0,
            failed_passes: 0,
            milliseconds: 0.0,
            taken: None,
            given: None,
            history: Vec::new(),
        };
        self.records.entry(step).or_insert_with(new)
    }

    pub fn end(&mut self, step: &'w str, time: Duration, outcome: Result<&Values, &StepFailure>) {
        let (record, milliseconds) = (self.begin(step), time.as_secs_f64() * 1e3);
        record.passes += 1;
        record.failed_passes += u32::from(outcome.is_err());
        record.milliseconds += milliseconds;
        if record.keeps(outcome.is_err()) {
            let outputs =
                outcome.into_iter().flatten().map(|(name, it)| (name.clone(), it.summary()));
            record.history.push(PassRecord {
                number: record.passes,
                milliseconds,
                outputs: outputs.collect(),
                fault: outcome.err().map(|failure| failure.fault.clone()),
            });
        }
    }

    /// Merges in the records of another thread, and returns the steps that it ran.
    pub fn merge(&mut self, later: Self) -> Vec<&'w str> {
        later.first_values.iter().for_each(|(step, values)| self.keep_first(step, values));
        self.notes.merge(later.notes);
        if let Some(more) = later.failed_items {
            self.add_failed_items(more);
        }
        later.loops.into_iter().for_each(|(step, more)| self.add_loop(step, more));
        let steps = later.records.keys().copied().collect();
        for (step, more) in later.records {
            let record = self.begin(step);
            for pass in more.history {
                if record.keeps(pass.fault.is_some()) {
                    record.history.push(PassRecord { number: record.passes + pass.number, ..pass });
                }
            }
            record.passes += more.passes;
            record.failed_passes += more.failed_passes;
            record.milliseconds += more.milliseconds;
            self.count(step, more.taken, more.given);
        }
        steps
    }
}

impl StepRecord {
    fn keeps(&self, is_failure: bool) -> bool {
        const FIRST: usize = 5;
        const WITH_FAILURES: usize = 10;
        self.history.len() < if is_failure { WITH_FAILURES } else { FIRST }
    }
}
