//! Looking after the registered workflows: their names, copies and versions, and deleting them.

use std::collections::HashSet;

use serde::Serialize;
use tenon_builder::{Difference, difference};
use tenon_store::{DefinitionId, DefinitionSummary, Registered, VersionSummary};
use tenon_workflow::{Canvas, Workflow};
use ts_rs::TS;

use super::loading::{LoadedWorkflow, Source};
use super::{DefinitionView, Workflows};
use crate::app_error;
use crate::error::AppError;

const MAX_NAME_CHARACTERS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct VersionChanges {
    pub differences: Vec<Difference>,
    /// False with no `differences` if they differ only in something that isn't described.
    pub is_same: bool,
}

impl Workflows {
    pub async fn rename(&self, id: DefinitionId, name: String) -> Result<(), AppError> {
        Ok(self.store.rename_definition(id, &self.usable_name(&name).await?).await?)
    }

    pub async fn duplicate(
        &self,
        id: DefinitionId,
        name: String,
    ) -> Result<DefinitionView, AppError> {
        let name = self.usable_name(&name).await?;
        let original = self.open_version(id, None).await?;
        self.register(None, original.named(&name, &self.registry)?).await
    }

    /// The names of the workflows whose latest or armed version calls this one.
    pub(crate) async fn callers(&self, id: DefinitionId) -> Result<Vec<String>, AppError> {
        let mut workflows = Vec::new();
        for other in self.store.definitions().await?.into_iter().filter(|other| other.id != id) {
            let armed = self.store.armed_trigger(other.id).await?.map(|armed| armed.version);
            for version in [other.version].into_iter().chain(armed) {
                if self.mentions(Registered { id: other.id, version }, id).await? {
                    workflows.push(other.name);
                    break;
                }
            }
        }
        Ok(workflows)
    }

    pub async fn delete(&self, id: DefinitionId) -> Result<(), AppError> {
        Ok(self.store.delete_definition(id).await?)
    }

    pub async fn deleted(&self) -> Result<Vec<DefinitionSummary>, AppError> {
        Ok(self.store.deleted_definitions().await?)
    }

    pub async fn bring_back(&self, id: DefinitionId) -> Result<(), AppError> {
        self.store.bring_back_definition(id).await?;
        self.make_name_unique(id, None).await
    }

    pub async fn versions(&self, id: DefinitionId) -> Result<Vec<VersionSummary>, AppError> {
        Ok(self.store.versions(id).await?)
    }

    pub async fn version_changes(
        &self,
        id: DefinitionId,
        from: u32,
        to: u32,
    ) -> Result<VersionChanges, AppError> {
        let before = self.open_version(id, Some(from)).await?.workflow;
        let after = self.open_version(id, Some(to)).await?.workflow;
        let differences = difference(&before, &after, &*self.registry);
        Ok(VersionChanges { differences, is_same: before == after })
    }

    pub async fn restore_version(
        &self,
        id: DefinitionId,
        version: u32,
    ) -> Result<DefinitionView, AppError> {
        self.register(Some(id), self.open_version(id, Some(version)).await?).await
    }

    /// Adds a `detail`, or else a number, to the name of a workflow if another one has it too.
    pub(crate) async fn make_name_unique(
        &self,
        id: DefinitionId,
        detail: Option<String>,
    ) -> Result<(), AppError> {
        let name = self.store.definition(id, None).await?.name;
        let others = self.store.definitions().await?.into_iter().filter(|it| it.id != id);
        let taken: HashSet<String> = others.map(|it| it.name).collect();
        if taken.contains(&name) {
            self.store.rename_definition(id, &distinct(&name, detail, &taken)).await?;
        }
        Ok(())
    }

    async fn open_version(
        &self,
        id: DefinitionId,
        version: Option<u32>,
    ) -> Result<LoadedWorkflow, AppError> {
        self.load(Source::Definition { id, version }).await
    }

    /// Looks for the id in steps and in inputs' defaults, but not in the canvas's history.
    async fn mentions(&self, caller: Registered, id: DefinitionId) -> Result<bool, AppError> {
        let has_id = |text: &str| text.to_ascii_lowercase().contains(&id.to_string());
        let canvas = self.store.definition(caller.id, Some(caller.version)).await?.canvas;
        let bare = |workflow: Workflow| Canvas { workflow, history: None }.write(&*self.registry);
        Ok(has_id(&canvas)
            && LoadedWorkflow::read(canvas.as_bytes(), &self.registry)
                .is_ok_and(|loaded| has_id(&bare(loaded.workflow))))
    }

    /// On one line, without space around it.
    async fn usable_name(&self, name: &str) -> Result<String, AppError> {
        let words = name.split(|c: char| c.is_whitespace() || c.is_control());
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        if !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
            return Err(app_error!("workflow.bad_name", limit = MAX_NAME_CHARACTERS));
        }
        self.secrets.refuse_in(&name).await?;
        Ok(name)
    }
}

/// `name` if it is free, or else with a detail, or else with a number.
pub(crate) fn distinct(
    name: &str,
    details: impl IntoIterator<Item = String>,
    taken: &HashSet<String>,
) -> String {
    let details = details.into_iter().chain((2..).map(|number: u32| number.to_string()));
    let mut names = [name.to_owned()].into_iter().chain(details.map(|it| format!("{name} ({it})")));
    names.find(|it| !taken.contains(it)).expect("only so many are taken")
}
