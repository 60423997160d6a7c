//! Workflows that exist: registered definitions, canvas files, plan files and templates.

use std::io::Read;
use std::path::{Path, PathBuf};

use tenon_engine::{Fault, Files, Registry};
use tenon_store::{DefinitionId, DefinitionSummary, Registered};
use tenon_workflow::{
    Canvas, Diagram, Language, MAX_CANVAS_BYTES, Plan, PlanFile, Problems, Workflow, enrich,
};

use crate::app::blocking;
use crate::bundles::is_bundle;
use crate::{App, AppError, DefinitionView, Source, WorkflowView, app_error, templates};

/// A canvas that is known to be valid.
pub(crate) struct Loaded {
    pub workflow: Workflow,
    /// As Tenon writes it, however the file was saved.
    pub text: String,
    pub registered: Option<Registered>,
}

impl Loaded {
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

    /// The steps that a build takes after its last stage.
    pub fn compile(plan: &Plan, registry: &Registry) -> Result<Self, AppError> {
        let workflow = enrich(plan, registry).map_err(invalid_plan)?;
        Self::read(Canvas { workflow, history: None }.write(registry).as_bytes(), registry)
    }
}

impl App {
    pub async fn definitions(&self) -> Result<Vec<DefinitionSummary>, AppError> {
        Ok(self.store.definitions().await?)
    }

    pub async fn definition(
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
        Ok(self.view_of(self.open_workflow(source).await?.workflow))
    }

    /// The programs that the workflow needs and that aren't installed, with how to install them.
    pub async fn missing_programs(&self, source: Source) -> Result<Vec<Fault>, AppError> {
        self.programs_missing_for(self.open_workflow(source).await?.workflow).await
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

    pub async fn import_canvas(&self, path: PathBuf) -> Result<DefinitionView, AppError> {
        if is_bundle(&path) {
            return self.import_bundle(path).await;
        }
        let loaded = self.open_workflow(Source::File { path }).await?;
        self.refuse_secrets(&loaded.text).await?;
        self.register_loaded(None, loaded).await
    }

    /// The text of the canvas file.
    pub async fn canvas(&self, source: Source) -> Result<String, AppError> {
        Ok(self.open_workflow(source).await?.text)
    }

    pub(crate) fn view_of(&self, workflow: Workflow) -> WorkflowView {
        let diagram = Diagram::lay_out(&workflow.figures(&*self.registry));
        let (has_trigger, inputs) =
            (workflow.trigger.is_some(), workflow.run_inputs(&*self.registry));
        WorkflowView { name: workflow.name, has_trigger, diagram, inputs }
    }

    /// As a new definition, or as the next version of an `existing` one.
    pub(crate) async fn register_loaded(
        &self,
        existing: Option<DefinitionId>,
        Loaded { workflow, text, .. }: Loaded,
    ) -> Result<DefinitionView, AppError> {
        let Registered { id, version } =
            self.store.register(existing, &workflow.name, &text).await?;
        if existing.is_none() {
            self.name_apart(id, None).await?;
        }
        self.definition(id, Some(version)).await
    }

    pub(crate) async fn open_workflow(&self, source: Source) -> Result<Loaded, AppError> {
        let registry = self.registry.clone();
        match source {
            Source::File { path } if is_bundle(&path) => {
                Err(app_error!("bundle.not_imported", path = path.display()))
            }
            Source::File { path } => blocking(move || Loaded::read(&read(&path)?, &registry)).await,
            Source::Plan { path } => {
                blocking(move || Loaded::compile(&read_plan(&path, &registry)?, &registry)).await
            }
            Source::Template { name } => templates::open(&name, Language::default(), &registry),
            Source::Definition { id, version } => {
                let stored = self.store.definition(id, version).await?;
                if stored.is_deleted {
                    return Err(app_error!("workflow.deleted", name = stored.name));
                }
                let registered = Some(Registered { id, version: stored.version });
                let loaded = Loaded::read(stored.canvas.as_bytes(), &registry)?;
                Loaded { registered, ..loaded }.named(&stored.name, &registry)
            }
        }
    }
}

/// JSON begins with a brace, and the notation never does.
fn read_plan(path: &Path, registry: &Registry) -> Result<Plan, AppError> {
    let bytes = read(path)?;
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

pub(crate) fn invalid_plan(problems: Problems) -> AppError {
    app_error!("plan.invalid").with_problems(problems)
}

/// Stops one byte past the limit, which is enough for the file to be refused.
fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let mut head = Files::new(".").open(path)?.take(MAX_CANVAS_BYTES as u64 + 1);
    head.read_to_end(&mut bytes).map_err(|error| Fault::io(path, &error))?;
    Ok(bytes)
}
