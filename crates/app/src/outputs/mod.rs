//! What the steps of a run gave, each value as what it is.
//!
//! The newest watched run or preview has its values in memory. Any other has its report's summaries.

mod account;
mod counts;
mod shown;
mod titles;
mod totals;
mod trial;
mod values;

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value as Json;
use tenon_engine::{RunReport, Value, Values};
use tenon_workflow::{Catalog, Label};
use ts_rs::TS;

pub use self::account::{Account, AccountLine, AccountOutput};
pub use self::shown::Shown;
use self::shown::{OutputRenderer, rows_of, value_at};
use self::titles::Titles;
pub(crate) use self::trial::trial_results;
pub(crate) use self::values::{NewestRun, RunValues};
use crate::app_error;
use crate::error::AppError;

const MAX_PAGE_ROWS: u32 = 500;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StepOutputs {
    pub outputs: Vec<ShownOutput>,
    /// The values are no longer in memory, and these are what the report kept of them.
    pub is_stored: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ShownOutput {
    pub name: String,
    pub title: Label,
    pub value: Shown,
}

impl RunValues {
    /// Of a step, or without one of the workflow. This blocks.
    pub fn outputs(
        &self,
        step: Option<&str>,
        catalog: &dyn Catalog,
    ) -> Result<StepOutputs, AppError> {
        let (titles, kept) = (Titles::new(&self.workflow, catalog), self.values(step));
        let summaries = || self.report.as_ref().and_then(|report| summaries(report, step));
        let values = kept.cloned().or_else(|| summaries().map(Arc::new)).unwrap_or_default();
        let is_stored = kept.is_none() && !values.is_empty();
        let mut outputs = Vec::new();
        for (place, (name, value)) in (0..).zip(values.iter()) {
            let field = titles.field(step, name);
            let value = OutputRenderer::new(is_stored).show(value, &field.shape, &[place])?;
            outputs.push(ShownOutput { name: name.clone(), title: field.title, value });
        }
        Ok(StepOutputs { outputs, is_stored })
    }

    /// A page of the table or list `at` that place among a step's outputs.
    pub fn rows(
        &self,
        step: Option<&str>,
        at: &[u32],
        from: u32,
        count: u32,
    ) -> Result<Vec<Vec<String>>, AppError> {
        let values = Value::Record(self.values(step).ok_or_else(values_gone)?.clone());
        let page = from as usize..from as usize + count.min(MAX_PAGE_ROWS) as usize;
        let rows = value_at(&values, at).and_then(|value| rows_of(value, page));
        rows.ok_or_else(|| AppError::bad_call("output_rows", "there are no rows at that place"))
    }
}

/// Of the step's first pass that succeeded, or without a `step` of the workflow.
fn summaries(report: &RunReport, step: Option<&str>) -> Option<Values> {
    let outputs: &IndexMap<String, Json> = match step {
        None => &report.outputs,
        Some(step) => {
            let history = &report.steps.iter().find(|record| record.step == step)?.history;
            &history.iter().find(|pass| pass.fault.is_none())?.outputs
        }
    };
    Some(outputs.iter().map(|(name, json)| (name.clone(), Value::from_json(json))).collect())
}

pub(crate) fn values_gone() -> AppError {
    app_error!("run.values_gone")
}
