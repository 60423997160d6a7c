//! Workflows that exist: registered definitions, canvas files, plan files and templates.

mod bundles;
mod collection;
mod dropping;
mod exports;
mod loading;
mod templates;

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value as Json;
use tenon_engine::{Fault, Registry};
use tenon_store::{DefinitionId, DefinitionSummary, Registered, Store};
use tenon_workflow::{Diagram, Field, Language, PlanFile, Workflow};
use ts_rs::TS;

pub use self::bundles::BundleFile;
use self::bundles::is_bundle;
pub use self::collection::VersionChanges;
pub(crate) use self::collection::distinct;
pub use self::dropping::{AfterDrop, Dropped};
pub use self::exports::ExportFormat;
pub(crate) use self::loading::LoadedWorkflow;
pub use self::loading::Source;
use self::loading::{invalid_plan, read_file, read_plan};
use self::templates::open_template;
pub use self::templates::{TEMPLATE_PREFIX, TemplateView};
use crate::app_error;
use crate::error::AppError;
use crate::jobs::blocking;
use crate::resources::Resources;
use crate::secrets::Secrets;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct WorkflowView {
    pub name: String,
    pub has_trigger: bool,
    pub diagram: Diagram,
    pub inputs: Vec<Field>,
}

impl WorkflowView {
    pub(crate) fn of(workflow: Workflow, registry: &Registry) -> Self {
        let diagram = Diagram::lay_out(&workflow.figures(registry));
        let (has_trigger, inputs) = (workflow.trigger.is_some(), workflow.run_inputs(registry));
        Self { name: workflow.name, has_trigger, diagram, inputs }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DefinitionView {
    pub id: DefinitionId,
    pub version: u32,
    pub name: String,
    pub diagram: Diagram,
    pub inputs: Vec<Field>,
}

pub struct Workflows {
    store: Store,
    registry: Arc<Registry>,
    secrets: Arc<Secrets>,
    default_folder: PathBuf,
}

impl Workflows {
    pub(crate) fn new(resources: &Resources, secrets: &Arc<Secrets>) -> Self {
        Self {
            store: resources.store.clone(),
            registry: resources.registry.clone(),
            secrets: secrets.clone(),
            default_folder: resources.environment.default_folder.clone(),
        }
    }

    pub async fn list(&self) -> Result<Vec<DefinitionSummary>, AppError> {
        Ok(self.store.definitions().await?)
    }

    pub async fn get(
        &self,
        id: DefinitionId,
        version: Option<u32>,
    ) -> Result<DefinitionView, AppError> {
        let version = self.store.definition(id, version).await?.version;
        let source = Source::Definition { id, version: Some(version) };
        let WorkflowView { name, diagram, inputs, .. } = self.check(source).await?;
        Ok(DefinitionView { id, version, name, diagram, inputs })
    }

    pub async fn check(&self, source: Source) -> Result<WorkflowView, AppError> {
        Ok(WorkflowView::of(self.load(source).await?.workflow, &self.registry))
    }

    /// The programs that the workflow needs and that aren't installed, with how to install them.
    pub async fn missing_programs(&self, source: Source) -> Result<Vec<Fault>, AppError> {
        self.programs_missing_for(self.load(source).await?.workflow).await
    }

    pub(crate) async fn programs_missing_for(
        &self,
        workflow: Workflow,
    ) -> Result<Vec<Fault>, AppError> {
        let registry = self.registry.clone();
        let missing =
            blocking(move || Ok(registry.missing_programs(&workflow.enabled(&*registry))));
        Ok(missing.await?.into_iter().map(|failure| failure.fault).collect())
    }

    pub async fn import(&self, path: PathBuf) -> Result<DefinitionView, AppError> {
        if is_bundle(&path) {
            return self.import_bundle(path).await;
        }
        let loaded = self.load(Source::File { path }).await?;
        self.secrets.refuse_in(&loaded.text).await?;
        self.register(None, loaded).await
    }

    /// Enriches, validates and registers another assistant's plan,
    /// as the next version of `existing` if that is given.
    pub async fn register_plan(
        &self,
        plan: Json,
        existing: Option<DefinitionId>,
    ) -> Result<DefinitionView, AppError> {
        self.secrets.refuse_in(&plan).await?;
        let registry = self.registry.clone();
        let compiled = blocking(move || {
            let file = PlanFile::read(plan.to_string().as_bytes()).map_err(invalid_plan)?;
            LoadedWorkflow::compile(&file.plan, &registry)
        });
        self.register(existing, compiled.await?).await
    }

    /// The text of the canvas file.
    pub async fn canvas(&self, source: Source) -> Result<String, AppError> {
        Ok(self.load(source).await?.text)
    }

    /// As a new definition, or as the next version of an `existing` one.
    pub(crate) async fn register(
        &self,
        existing: Option<DefinitionId>,
        LoadedWorkflow { workflow, text, .. }: LoadedWorkflow,
    ) -> Result<DefinitionView, AppError> {
        let Registered { id, version } =
            self.store.register(existing, &workflow.name, &text).await?;
        if existing.is_none() {
            self.make_name_unique(id, None).await?;
        }
        self.get(id, Some(version)).await
    }

    pub(crate) async fn load(&self, source: Source) -> Result<LoadedWorkflow, AppError> {
        let registry = self.registry.clone();
        match source {
            Source::File { path } if is_bundle(&path) => {
                Err(app_error!("bundle.not_imported", path = path.display()))
            }
            Source::File { path } => {
                blocking(move || LoadedWorkflow::read(&read_file(&path)?, &registry)).await
            }
            Source::Plan { path } => {
                blocking(move || LoadedWorkflow::compile(&read_plan(&path, &registry)?, &registry))
                    .await
            }
            Source::Template { name } => open_template(&name, Language::default(), &registry),
            Source::Definition { id, version } => {
                let stored = self.store.definition(id, version).await?;
                if stored.is_deleted {
                    return Err(app_error!("workflow.deleted", name = stored.name));
                }
                let registered = Some(Registered { id, version: stored.version });
                let loaded = LoadedWorkflow::read(stored.canvas.as_bytes(), &registry)?;
                LoadedWorkflow { registered, ..loaded }.named(&stored.name, &registry)
            }
        }
    }
}
