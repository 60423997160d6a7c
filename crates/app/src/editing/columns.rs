//! The columns that a step can name: those that its tables have on the user's own files.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use indexmap::IndexSet;
use tenon_engine::{Files, Inputs, Progress, Registry, run};
use tenon_store::DefinitionId;
use tenon_workflow::output::{INDEX, ITEM};
use tenon_workflow::{
    NEW_FILE, Param, Reference, START, Step, StepKind, Type, WatchedFolder, Workflow, validate,
};
use tokio_util::sync::CancellationToken;

use super::Draft;
use crate::previews::overlay;
use crate::triggers::{new_file, wanted_names};
use crate::{App, AppError, RunInputs};

const PATIENCE: Duration = Duration::from_secs(10);

impl App {
    pub async fn draft_columns(
        &self,
        draft: String,
        step: String,
        existing: Option<DefinitionId>,
    ) -> Result<Vec<String>, AppError> {
        let last_run = match existing {
            Some(id) => self.store.find_runs("", Some(id), 1).await?.pop(),
            None => None,
        };
        let folder =
            last_run.map_or_else(|| self.environment.default_folder.clone(), |it| it.folder);
        let (registry, cancel) = (self.registry.clone(), CancellationToken::new());
        let _stop = cancel.clone().drop_guard();
        let read = self.with_draft(draft, move |draft| {
            let tables = draft.tables_of(&step).into_iter();
            let columns = tables.filter_map(|it| draft.columns(&it, &registry, &folder, &cancel));
            Ok(columns.flatten().collect::<IndexSet<_>>().into_iter().collect())
        });
        tokio::time::timeout(PATIENCE, read).await.unwrap_or(Ok(Vec::new()))
    }
}

impl Draft<'_> {
    fn tables_of(&self, id: &str) -> Vec<Reference> {
        let (names, enabled) = (self.names(), self.workflow.enabled(self.catalog));
        let step = enabled.all_steps().into_iter().find(|step| step.id == id);
        let read = step.into_iter().flat_map(Step::settings).flat_map(Param::reads);
        read.filter(|it| names.shape(&it.clone().into()).ty() == Type::Table).collect()
    }

    /// Previews the steps that lead to `table`, until it is first made. Nothing leaves the computer.
    /// There are none while one of those steps is unfinished or fails. This blocks.
    fn columns(
        &self,
        table: &Reference,
        registry: &Registry,
        folder: &Path,
        cancel: &CancellationToken,
    ) -> Option<Vec<String>> {
        let workflow = leading_to(table, self.workflow.enabled(self.catalog).into_owned());
        validate(&workflow, self.catalog).ok()?;
        let mut given = RunInputs::new();
        if workflow.inputs.iter().any(|input| input.name == NEW_FILE) {
            given.insert(NEW_FILE.to_owned(), first_file(self.watched()?, registry, folder)?);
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
}

fn first_file(
    watched: &WatchedFolder,
    registry: &Registry,
    base: &Path,
) -> Option<serde_json::Value> {
    Some(new_file(watched, &wanted_names(registry, base, watched).ok()?.into_iter().min()?))
}

/// The part of `workflow` that `wanted` depends on.
fn leading_to(wanted: &Reference, mut workflow: Workflow) -> Workflow {
    let mut needed = HashSet::from([wanted.clone()]);
    keep_needed(&mut workflow.steps, &mut needed);
    workflow.inputs.retain(|input| needed.contains(&Reference::new(START, &input.name)));
    Workflow { trigger: None, outputs: Default::default(), ..workflow }
}

/// From the last step back, since a step reads only earlier ones.
fn keep_needed(steps: &mut Vec<Step>, needed: &mut HashSet<Reference>) {
    steps.reverse();
    steps.retain_mut(|step| {
        let id = step.id.clone();
        if let StepKind::While { condition, next, .. } = &step.kind {
            needed.extend(next.values().chain([condition]).flat_map(Param::reads));
        }
        for block in step.blocks_mut() {
            block.results.retain(|name, _| needed.contains(&Reference::new(&id, name)));
            needed.extend(block.results.values().flat_map(Param::reads));
        }
        step.bodies_mut().into_iter().for_each(|body| keep_needed(body, needed));
        let is_read =
            needed.iter().any(|it| it.step == id && ![ITEM, INDEX].contains(&&*it.output));
        let is_needed = is_read || step.bodies().iter().any(|body| !body.is_empty());
        if is_needed {
            needed.extend(step.settings().into_iter().flat_map(Param::reads));
        }
        is_needed
    });
    steps.reverse();
}
