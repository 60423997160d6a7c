//! Editing a workflow by hand. Each command takes the text of a draft, and keeps nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;
use serde_json::json;
use tenon_editor::{
    Draft, DraftEdit, DraftView, Inspection, LinkCandidate, SettingKey, TableSource,
};
use tenon_engine::{Files, Inputs, Progress, Registry, path_text, run};
use tenon_inspect::Reader;
use tenon_store::{DefinitionId, Store};
use tenon_workflow::{NEW_FILE, Pointer};
use tokio_util::sync::CancellationToken;

use crate::app_error;
use crate::error::AppError;
use crate::inputs::RunInputs;
use crate::jobs::blocking;
use crate::paths::overlay;
use crate::resources::Resources;
use crate::secrets::Secrets;
use crate::workflows::{LoadedWorkflow, Source, Workflows};

/// For the preview that finds a table's columns.
const COLUMNS_TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Drafts {
    store: Store,
    registry: Arc<Registry>,
    secrets: Arc<Secrets>,
    workflows: Arc<Workflows>,
    default_folder: PathBuf,
}

impl Drafts {
    pub(crate) fn new(
        resources: &Resources,
        secrets: &Arc<Secrets>,
        workflows: &Arc<Workflows>,
    ) -> Self {
        Self {
            store: resources.store.clone(),
            registry: resources.registry.clone(),
            secrets: secrets.clone(),
            workflows: workflows.clone(),
            default_folder: resources.environment.default_folder.clone(),
        }
    }

    pub async fn create(&self, name: String) -> Result<DraftView, AppError> {
        Ok(Draft::new(name, &*self.registry).into_view())
    }

    pub async fn open(&self, id: DefinitionId) -> Result<DraftView, AppError> {
        let text = self.workflows.canvas(Source::Definition { id, version: None }).await?;
        self.with_draft(text, |draft| Ok(draft.into_view())).await
    }

    pub async fn edit(&self, draft: String, edit: DraftEdit) -> Result<DraftView, AppError> {
        // The window keeps an unsaved draft on disk.
        self.secrets.refuse_in(&edit).await?;
        let files = Files::new(&self.default_folder);
        let locate = move |folder: &str| files.locate(Path::new(folder)).ok();
        self.with_draft(draft, move |draft| Ok(draft.edit(edit, &locate)?)).await
    }

    pub async fn inspect(&self, draft: String, id: String) -> Result<Inspection, AppError> {
        self.with_draft(draft, move |draft| Ok(draft.inspect(&id)?)).await
    }

    pub async fn candidates(
        &self,
        draft: String,
        step: String,
        key: SettingKey,
        compared_with: Option<Pointer>,
    ) -> Result<Vec<LinkCandidate>, AppError> {
        self.with_draft(draft, move |draft| {
            Ok(draft.candidates(&step, &key, compared_with.as_ref())?)
        })
        .await
    }

    pub async fn columns(
        &self,
        draft: String,
        step: String,
        existing: Option<DefinitionId>,
    ) -> Result<Vec<String>, AppError> {
        let last_run = match existing {
            Some(id) => self.store.find_runs("", Some(id), 1).await?.pop(),
            None => None,
        };
        let folder = last_run.map_or_else(|| self.default_folder.clone(), |it| it.folder);
        let (registry, cancel) = (self.registry.clone(), CancellationToken::new());
        let _stop = cancel.clone().drop_guard();
        let read = self.with_draft(draft, move |draft| {
            let sources = draft.table_sources(&step).into_iter();
            let columns = sources.filter_map(|it| columns_of(it, &registry, &folder, &cancel));
            Ok(columns.flatten().collect::<IndexSet<_>>().into_iter().collect())
        });
        tokio::time::timeout(COLUMNS_TIME_LIMIT, read).await.unwrap_or(Ok(Vec::new()))
    }

    pub async fn save(
        &self,
        draft: String,
        existing: Option<DefinitionId>,
    ) -> Result<DefinitionId, AppError> {
        if !self.with_draft(draft.clone(), |draft| Ok(draft.problems().is_empty())).await? {
            return Err(app_error!("draft.unfinished"));
        }
        self.secrets.refuse_in(&draft).await?;
        let loaded = LoadedWorkflow::read(draft.as_bytes(), &self.registry)?;
        Ok(self.workflows.register(existing, loaded).await?.id)
    }

    async fn with_draft<T: Send + 'static>(
        &self,
        text: String,
        work: impl FnOnce(Draft) -> Result<T, AppError> + Send + 'static,
    ) -> Result<T, AppError> {
        let registry = self.registry.clone();
        blocking(move || work(Draft::read(&text, &*registry)?)).await
    }
}

/// Previews the steps that make a table, and stops once it is there. Nothing leaves the computer.
/// `None` if one of the steps fails. This blocks.
fn columns_of(
    TableSource { workflow, table, watched }: TableSource,
    registry: &Arc<Registry>,
    folder: &Path,
    cancel: &CancellationToken,
) -> Option<Vec<String>> {
    let mut given = RunInputs::new();
    if let Some(watched) = watched {
        let listed = Reader::new(registry.clone(), folder).list_watched(&watched).ok()?;
        given.insert(NEW_FILE.to_owned(), json!(path_text(listed.iter().min()?)));
    }
    let inputs = Inputs::check(&workflow.inputs, &given).ok()?;
    let (files, cancel) = (Files::previewed(folder, overlay().ok()?), cancel.child_token());
    let stop_when_made = |progress: Progress| {
        if progress.step == table.step && progress.passes > 0 && !progress.has_failed {
            cancel.cancel();
        }
    };
    let report = run(&workflow, registry, inputs, files, &cancel, &stop_when_made);
    let record = report.steps.into_iter().find(|record| record.step == table.step)?;
    let summary = record.history.iter().find_map(|pass| pass.outputs.get(&table.output))?;
    serde_json::from_value(summary["columns"].clone()).ok()
}
