//! Where a step's tables come from. A preview of that part tells which columns the step can name.

use std::collections::HashSet;

use tenon_workflow::output::{INDEX, ITEM};
use tenon_workflow::{
    NEW_FILE, Param, Reference, START, Step, StepKind, Type, WatchedFolder, Workflow, validate,
};

use crate::Draft;

/// The part of a draft that makes one table.
pub struct TableSource {
    /// Valid, and without a trigger.
    pub workflow: Workflow,
    pub table: Reference,
    /// Set if `workflow` takes a new file from this folder.
    pub watched: Option<WatchedFolder>,
}

impl Draft<'_> {
    /// One for each table that the step reads, unless a step that leads to it is unfinished.
    pub fn table_sources(&self, id: &str) -> Vec<TableSource> {
        let (names, enabled) = (self.names(), self.workflow.enabled(self.catalog));
        let step = enabled.all_steps().into_iter().find(|step| step.id == id);
        let read = step.into_iter().flat_map(Step::settings).flat_map(Param::reads);
        let tables = read.filter(|it| names.shape(&it.clone().into()).ty() == Type::Table);
        tables.filter_map(|table| self.source_of(table, &enabled)).collect()
    }

    fn source_of(&self, table: Reference, enabled: &Workflow) -> Option<TableSource> {
        let workflow = leading_to(&table, enabled.clone());
        validate(&workflow, self.catalog).ok()?;
        let watched = match workflow.inputs.iter().any(|input| input.name == NEW_FILE) {
            true => Some(self.watched()?.clone()),
            false => None,
        };
        Some(TableSource { workflow, table, watched })
    }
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
