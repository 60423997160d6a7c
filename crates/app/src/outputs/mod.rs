//! What the steps of a run gave, each value as what it is.
//!
//! The newest watched run or preview has its values in memory. Any other has its report's summaries.

mod account;
mod counts;
mod newest;
mod shown;
mod titles;
mod totals;
mod trial;

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value as Json;
use tenon_engine::{Report, Value, Values};
use tenon_store::RunId;
use tenon_workflow::Label;
use ts_rs::TS;

pub use self::account::{Account, AccountLine, AccountOutput};
pub(crate) use self::newest::{Newest, NewestRun};
pub use self::shown::Shown;
use self::shown::{OutputRenderer, rows_of, value_at};
use self::titles::Titles;
pub(crate) use self::trial::trial_results;
use crate::app::blocking;
use crate::definitions::Loaded;
use crate::{App, AppError, WorkflowView, app_error};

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

impl App {
    pub async fn run_workflow(&self, run: RunId) -> Result<WorkflowView, AppError> {
        let canvas = self.store.run(run).await?.canvas;
        Ok(self.view_of(Loaded::read(canvas.as_bytes(), &self.registry)?.workflow))
    }

    pub async fn step_outputs(
        &self,
        run: RunId,
        step: Option<String>,
    ) -> Result<StepOutputs, AppError> {
        let newest = match self.newest_run.get(run) {
            Some(newest) => newest,
            None => Arc::new(self.stored_run(run).await?),
        };
        let registry = self.registry.clone();
        blocking(move || {
            let (step, titles) = (step.as_deref(), Titles::new(&newest.workflow, &*registry));
            let kept = newest.values(step);
            let summaries = || newest.report.as_ref().and_then(|report| summaries(report, step));
            let values = kept.cloned().or_else(|| summaries().map(Arc::new)).unwrap_or_default();
            let is_stored = kept.is_none() && !values.is_empty();
            let mut outputs = Vec::new();
            for (place, (name, value)) in (0..).zip(values.iter()) {
                let field = titles.field(step, name);
                let value = OutputRenderer::new(is_stored).show(value, &field.shape, &[place])?;
                outputs.push(ShownOutput { name: name.clone(), title: field.title, value });
            }
            Ok(StepOutputs { outputs, is_stored })
        })
        .await
    }

    pub async fn output_rows(
        &self,
        run: RunId,
        step: Option<String>,
        at: Vec<u32>,
        from: u32,
        count: u32,
    ) -> Result<Vec<Vec<String>>, AppError> {
        let newest = self.newest_run.get(run).ok_or_else(gone)?;
        let values = Value::Record(newest.values(step.as_deref()).ok_or_else(gone)?.clone());
        let page = from as usize..from as usize + count.min(MAX_PAGE_ROWS) as usize;
        let rows = value_at(&values, &at).and_then(|value| rows_of(value, page));
        rows.ok_or_else(|| AppError::bad_call("output_rows", "there are no rows at that place"))
    }

    async fn stored_run(&self, run: RunId) -> Result<Newest, AppError> {
        let canvas = match self.store.run(run).await {
            // A preview is not stored.
            Err(error) if error.code() == "store.not_found" => return Err(gone()),
            stored => stored?.canvas,
        };
        let workflow = Loaded::read(canvas.as_bytes(), &self.registry)?.workflow;
        Ok(Newest::without_values(workflow, self.past_run(run).await?.report))
    }
}

/// Of the step's first pass that succeeded, or without a `step` of the workflow.
fn summaries(report: &Report, step: Option<&str>) -> Option<Values> {
    let outputs: &IndexMap<String, Json> = match step {
        None => &report.outputs,
        Some(step) => {
            let history = &report.steps.iter().find(|record| record.step == step)?.history;
            &history.iter().find(|pass| pass.fault.is_none())?.outputs
        }
    };
    Some(outputs.iter().map(|(name, json)| (name.clone(), Value::from_json(json))).collect())
}

fn gone() -> AppError {
    app_error!("run.values_gone")
}
