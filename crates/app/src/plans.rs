//! Plans that another assistant writes.

use serde_json::Value as Json;
use tenon_store::DefinitionId;
use tenon_workflow::PlanFile;

use crate::app::blocking;
use crate::definitions::{Loaded, invalid_plan};
use crate::{App, AppError, DefinitionView};

impl App {
    /// Enriches, validates and registers it, as the next version of `existing` if that is given.
    pub async fn register_plan(
        &self,
        plan: Json,
        existing: Option<DefinitionId>,
    ) -> Result<DefinitionView, AppError> {
        self.refuse_secrets(&plan).await?;
        let registry = self.registry.clone();
        let compiled = blocking(move || {
            let file = PlanFile::read(plan.to_string().as_bytes()).map_err(invalid_plan)?;
            Loaded::compile(&file.plan, &registry)
        });
        self.register_loaded(existing, compiled.await?).await
    }
}
