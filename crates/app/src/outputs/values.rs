//! The values of the newest watched run, within a bound on their memory.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use tenon_engine::{Cell, ImageContent, KeptValues, Row, RunReport, Value, Values};
use tenon_store::RunId;
use tenon_workflow::Workflow;

const MAX_BYTES: usize = 300_000_000;

pub(crate) struct RunValues {
    pub(super) workflow: Workflow,
    pub(super) report: Option<RunReport>,
    kept: KeptValues,
}

impl RunValues {
    /// Keeps the outputs first, and then the steps' values from the last one back. This blocks.
    pub fn new(
        workflow: Workflow,
        report: &RunReport,
        KeptValues { mut steps, outputs }: KeptValues,
    ) -> Self {
        let mut budget = MemoryBudget { bytes: MAX_BYTES, counted: HashSet::new() };
        let outputs = outputs.filter(|values| budget.admit(values));
        steps.reverse();
        steps.retain(|_, values| budget.admit(values));
        let report = RunReport { changes: Vec::new(), checkpoint: None, ..report.clone() };
        Self { workflow, report: Some(report), kept: KeptValues { steps, outputs } }
    }

    pub fn without_values(workflow: Workflow, report: Option<RunReport>) -> Self {
        Self { workflow, report, kept: KeptValues::default() }
    }

    /// Without a `step`, the workflow's outputs.
    pub(super) fn values(&self, step: Option<&str>) -> Option<&Arc<Values>> {
        step.map_or(self.kept.outputs.as_ref(), |step| self.kept.steps.get(step))
    }
}

#[derive(Default)]
pub(crate) struct NewestRun(Mutex<Option<(RunId, Arc<RunValues>)>>);

impl NewestRun {
    pub fn set(&self, run: Option<(RunId, Arc<RunValues>)>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = run;
    }

    pub fn forget(&self, id: RunId) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take_if(|(run, _)| *run == id);
    }

    pub fn get(&self, id: RunId) -> Option<Arc<RunValues>> {
        let newest = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        newest.and_then(|(run, newest)| (run == id).then_some(newest))
    }
}

#[derive(Clone)]
struct MemoryBudget {
    bytes: usize,
    /// The addresses of the tables and pictures so far. A step often hands on one that it got.
    counted: HashSet<usize>,
}

impl MemoryBudget {
    /// Counts all of `values`, or none.
    fn admit(&mut self, values: &Values) -> bool {
        let mut left = self.clone();
        let fits = values.values().try_for_each(|value| left.take_value(value)).is_some();
        if fits {
            *self = left;
        }
        fits
    }

    fn take_value(&mut self, value: &Value) -> Option<()> {
        self.take(size_of::<Value>())?;
        match value {
            Value::Text(text) => self.take(text.len()),
            Value::Path(path) => self.take(path.as_os_str().len()),
            Value::Pdf(pdf) => self.take_once(&pdf.bytes, || pdf.bytes.len()),
            Value::Image(image) => match &image.content {
                ImageContent::Untouched(file) => self.take_once(file, || file.bytes.len()),
                ImageContent::Pixels(pixels) => self.take_once(pixels, || pixels.as_bytes().len()),
                ImageContent::Frames(frames) => self.take_once(frames, || image.memory()),
            },
            Value::Table(table) => {
                self.take_once(&table.rows, || table.rows.iter().map(row_bytes).sum())
            }
            Value::List(items) => items.iter().try_for_each(|item| self.take_value(item)),
            Value::Record(record) => record.iter().try_for_each(|(name, item)| {
                self.take(size_of::<String>() + name.len())?;
                self.take_value(item)
            }),
            Value::Formatted(formatted) => self.take(size_of_val(&**formatted)),
            Value::Null | Value::Boolean(_) | Value::Number(_) | Value::Date(_) => Some(()),
        }
    }

    fn take_once<T: ?Sized>(&mut self, held: &Arc<T>, bytes: impl Fn() -> usize) -> Option<()> {
        let is_new = self.counted.insert(Arc::as_ptr(held).addr());
        self.take(if is_new { bytes() } else { 0 })
    }

    fn take(&mut self, bytes: usize) -> Option<()> {
        self.bytes = self.bytes.checked_sub(bytes)?;
        Some(())
    }
}

fn row_bytes(row: &Row) -> usize {
    let apart = |cell: &Cell| match cell {
        Cell::Text(text) if text.is_heap_allocated() => text.len(),
        _ => 0,
    };
    // Its handle, and the two counts that the handle points to.
    2 * size_of::<Row>() + size_of_val(&**row) + row.iter().map(apart).sum::<usize>()
}
