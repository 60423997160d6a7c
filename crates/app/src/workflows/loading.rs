//! Where a workflow comes from, and reading it into a valid canvas.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tenon_engine::{Fault, Files, Registry};
use tenon_store::{DefinitionId, Registered};
use tenon_workflow::{Canvas, MAX_CANVAS_BYTES, Plan, PlanFile, Problems, Workflow, enrich};
use ts_rs::TS;

use super::templates::TEMPLATE_PREFIX;
use crate::app_error;
use crate::error::AppError;

/// Where a workflow is.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "WorkflowSource")]
pub enum Source {
    /// Without a `version`, the latest.
    Definition {
        id: DefinitionId,
        version: Option<u32>,
    },
    /// A canvas file.
    File {
        path: PathBuf,
    },
    /// A plan file, which is compiled.
    Plan {
        path: PathBuf,
    },
    Template {
        name: String,
    },
}

impl Source {
    /// `template:NAME`, or the latest version of the definition with this id. Never a file.
    pub fn named(id: &str) -> Option<Self> {
        match id.strip_prefix(TEMPLATE_PREFIX) {
            Some(name) => Some(Self::Template { name: name.to_owned() }),
            None => id.parse().ok().map(|id| Self::Definition { id, version: None }),
        }
    }
}

/// A canvas that is known to be valid.
pub(crate) struct LoadedWorkflow {
    pub workflow: Workflow,
    /// As Tenon writes it, however the file was saved.
    pub text: String,
    pub registered: Option<Registered>,
}

impl LoadedWorkflow {
    pub fn read(bytes: &[u8], registry: &Registry) -> Result<Self, AppError> {
        let mut canvas = Canvas::read(bytes, registry)
            .map_err(|problems| app_error!("canvas.invalid").with_problems(problems))?;
        canvas.workflow.narrow_to_new_file(registry);
        Ok(Self { text: canvas.write(registry), workflow: canvas.workflow, registered: None })
    }

    /// The same workflow under another name.
    pub fn named(self, name: &str, registry: &Registry) -> Result<Self, AppError> {
        if self.workflow.name == name {
            return Ok(self);
        }
        let mut canvas =
            Canvas::read(self.text.as_bytes(), registry).map_err(AppError::internal)?;
        name.clone_into(&mut canvas.workflow.name);
        Ok(Self { text: canvas.write(registry), workflow: canvas.workflow, ..self })
    }

    /// Enriches and validates a plan, as a build does after its last stage.
    pub fn compile(plan: &Plan, registry: &Registry) -> Result<Self, AppError> {
        let workflow = enrich(plan, registry).map_err(invalid_plan)?;
        Self::read(Canvas { workflow, history: None }.write(registry).as_bytes(), registry)
    }
}

/// JSON begins with a brace, and the notation never does.
pub(super) fn read_plan(path: &Path, registry: &Registry) -> Result<Plan, AppError> {
    let bytes = read_file(path)?;
    let text = PlanFile::text(&bytes).map_err(invalid_plan)?;
    if text.trim_start().starts_with('{') || path.extension() == Some("json".as_ref()) {
        return Ok(PlanFile::read(&bytes).map_err(invalid_plan)?.plan);
    }
    let mut plan = tenon_notation::read(&text, registry).map_err(|it| invalid_plan(it.into()))?;
    if plan.name.is_empty() {
        plan.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(plan)
}

pub(super) fn invalid_plan(problems: Problems) -> AppError {
    app_error!("plan.invalid").with_problems(problems)
}

/// Stops one byte past the limit, which is enough for the file to be refused.
pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let mut head = Files::new(".").open(path)?.take(MAX_CANVAS_BYTES as u64 + 1);
    head.read_to_end(&mut bytes).map_err(|error| Fault::io(path, &error))?;
    Ok(bytes)
}
