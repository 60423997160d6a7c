//! Decides which steps a retry skips, which it repeats, and which prevent it.

use std::collections::HashSet;

use serde_json::Value as Json;
use tenon_workflow::output::{FAILURES, INDEX, ITEM};
use tenon_workflow::{Catalog, Effect, Form, Outside, Param, Params, Step, StepKind, Workflow};

use super::{CompletedSteps, Item, ItemState, StepState};
use crate::run::RunContext;
use crate::value::SavedValues;

/// The input that tells a saving node what to do about an existing file.
const IF_EXISTS: &str = "if_exists";

/// The nodes and loops that change files or act outside, and so must not run twice.
pub(in crate::run) fn steps_with_effects<'w>(
    workflow: &'w Workflow,
    catalog: &dyn Catalog,
) -> HashSet<&'w str> {
    let is_recorded = |step: &Step| {
        matches!(
            step.kind,
            StepKind::Node { .. } | StepKind::ForEach { .. } | StepKind::While { .. }
        )
    };
    let steps = workflow.all_steps().into_iter().filter(|step| is_recorded(step));
    let with_effects = steps.filter(|step| nodes_in(step, catalog).any(has_lasting_effect));
    with_effects.map(|step| step.id.as_str()).collect()
}

impl RunContext<'_> {
    /// Removes from `done` what a retry has to run again. Fails with the step that prevents a
    /// retry.
    pub(super) fn prepare_retry(&self, done: &mut CompletedSteps) -> Result<(), String> {
        // Set after an unfinished loop, whose retry will give later steps more input.
        let mut is_outdated = false;
        for step in self.workflow.all_steps() {
            let Some(entry) = done.0.get_mut(&step.id) else { continue };
            let is_lasting = self.with_effects.contains(step.id.as_str());
            if is_outdated && (!is_lasting || self.saves_whole_file(step)) {
                done.0.swap_remove(&step.id);
                continue;
            }
            match entry {
                _ if is_outdated => return Err(step.id.clone()),
                StepState::Interrupted => return Err(step.id.clone()),
                StepState::Finished(outputs) if self.lacks_value(step, outputs) => {
                    return Err(step.id.clone());
                }
                StepState::Finished(_) => {}
                StepState::Unfinished(items) => {
                    items.iter_mut().try_for_each(|item| self.prepare_item(step, item))?;
                    is_outdated = self.feeds_later_steps(step);
                }
            }
        }
        Ok(())
    }

    fn prepare_item(&self, of_loop: &Step, item: &mut Item) -> Result<(), String> {
        match &mut item.state {
            ItemState::Unfinished(done) => return self.prepare_retry(done),
            ItemState::Finished(results) if !self.lacks_value(of_loop, results) => {}
            _ if self.with_effects.contains(of_loop.id.as_str()) => return Err(of_loop.id.clone()),
            state => *state = ItemState::Unfinished(CompletedSteps::default()),
        }
        Ok(())
    }

    /// Whether a step reads one of `outputs` that couldn't be stored.
    fn lacks_value(&self, step: &Step, outputs: &SavedValues) -> bool {
        let is_read = |name: &str| {
            let mut read = self.read.iter().filter(|it| it.step == step.id);
            read.any(|it| it.output == name || it.output.is_empty())
        };
        outputs.iter().any(|(name, value)| !value.is_complete() && is_read(name))
    }

    /// Whether later steps may use the loop's results, or the files that it writes.
    fn feeds_later_steps(&self, of_loop: &Step) -> bool {
        let mut read = self.read.iter().filter(|it| it.step == of_loop.id);
        read.any(|it| ![ITEM, INDEX, FAILURES].contains(&it.output.as_str()))
            || nodes_in(of_loop, self.registry).any(|(form, _)| {
                form.effects.iter().any(|it| matches!(it, Effect::WritesFiles | Effect::MovesFiles))
            })
    }

    /// Whether the step overwrites a whole file. That is safe to repeat, unlike appending.
    fn saves_whole_file(&self, step: &Step) -> bool {
        let StepKind::Node { node, params } = &step.kind else { return false };
        let only_saves = |form: &Form| {
            form.input(IF_EXISTS).is_some()
                && form
                    .effects
                    .iter()
                    .all(|it| matches!(it, Effect::ReadsFiles | Effect::WritesFiles))
        };
        self.registry.form(node).is_some_and(only_saves)
            && params.get(IF_EXISTS) != Some(&Param::Constant("skip".into()))
    }
}

fn nodes_in<'a>(
    step: &'a Step,
    catalog: &'a dyn Catalog,
) -> impl Iterator<Item = (&'a Form, &'a Params)> {
    Step::all_in(std::slice::from_ref(step)).into_iter().filter_map(|step| match &step.kind {
        StepKind::Node { node, params } => Some((catalog.form(node)?, params)),
        _ => None,
    })
}

fn has_lasting_effect((form, params): (&Form, &Params)) -> bool {
    form.effects.iter().any(|effect| match effect {
        Effect::ReadsFiles | Effect::ReadsMail | Effect::AsksModel | Effect::Notifies => false,
        Effect::Network => sends_data(form, params),
        Effect::WritesFiles
        | Effect::MovesFiles
        | Effect::SendsMessages
        | Effect::RunsCommands
        | Effect::ChangesMail
        | Effect::CallsWorkflow => true,
    })
}

/// False for a request that only fetches. That is repeated, since its response may have caused the
/// failure.
fn sends_data(form: &Form, params: &Params) -> bool {
    form.inputs.iter().any(|field| match (field.reaches, params.get(&field.name)) {
        (_, None | Some(Param::Constant(Json::Null))) => false,
        (Some(Outside::Method), Some(Param::Constant(Json::String(method)))) => {
            !method.eq_ignore_ascii_case("get")
        }
        (reaches, _) => matches!(reaches, Some(Outside::Method | Outside::Body)),
    })
}
