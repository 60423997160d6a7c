//! What the steps of a run gave, for the user to look at.

use std::path::PathBuf;
use std::sync::Arc;

use tenon_inspect::{Reader, THUMBNAIL_SIDE, picture_url};
use tenon_nodes::content_type;
use tenon_store::RunId;
use tenon_workflow::Type;

use super::Runs;
use crate::error::AppError;
use crate::jobs::blocking;
use crate::outputs::{RunValues, StepOutputs, values_gone};
use crate::workflows::LoadedWorkflow;

impl Runs {
    pub async fn step_outputs(
        &self,
        run: RunId,
        step: Option<String>,
    ) -> Result<StepOutputs, AppError> {
        let values = match self.executor.newest_run.get(run) {
            Some(values) => values,
            None => Arc::new(self.stored_values(run).await?),
        };
        let registry = self.registry.clone();
        blocking(move || values.outputs(step.as_deref(), &*registry)).await
    }

    pub async fn output_rows(
        &self,
        run: RunId,
        step: Option<String>,
        at: Vec<u32>,
        from: u32,
        count: u32,
    ) -> Result<Vec<Vec<String>>, AppError> {
        let values = self.executor.newest_run.get(run).ok_or_else(values_gone)?;
        values.rows(step.as_deref(), &at, from, count)
    }

    pub async fn thumbnail(
        &self,
        folder: PathBuf,
        path: PathBuf,
    ) -> Result<Option<String>, AppError> {
        if content_type(&path) != Some(Type::Image) {
            return Ok(None);
        }
        let reader = Reader::new(self.registry.clone(), folder);
        blocking(move || Ok(Some(picture_url(&reader.image(&path)?, THUMBNAIL_SIDE)?))).await
    }

    async fn stored_values(&self, run: RunId) -> Result<RunValues, AppError> {
        let canvas = match self.store.run(run).await {
            // A preview is not stored.
            Err(error) if error.code() == "store.not_found" => return Err(values_gone()),
            stored => stored?.canvas,
        };
        let workflow = LoadedWorkflow::read(canvas.as_bytes(), &self.registry)?.workflow;
        Ok(RunValues::without_values(workflow, self.history.get(run).await?.report))
    }
}
