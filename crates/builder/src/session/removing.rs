//! Removing a step on the Nodes card, with no model.

use std::collections::HashSet;

use tenon_workflow::{Catalog, Origin, Param, Plan, Reference, Step, Workflow, enrich, validate};

use super::Session;
use super::disabled::edit;
use crate::{BuildError, Selection, linked_plan};

impl Session {
    pub(crate) fn remove(&mut self, step: &str, catalog: &dyn Catalog) -> Result<(), BuildError> {
        let before = self.running(catalog)?;
        let (rest, plan) = without(&before, step, catalog).ok_or(BuildError::StepNeeded)?;
        let start = self.begin_edit(catalog)?;
        self.drop_action(step, &rest);
        let (requirement, skeleton, old) = self.chosen()?;
        let mut selection = Selection::of(&plan, requirement, skeleton);
        // A plan says neither what a script is for, nor which further actions a step does.
        for (id, details) in old.details.iter().filter(|(id, _)| *id != step) {
            if details.task.is_some() || !details.also.is_empty() {
                let kept = selection.details.entry(id.clone()).or_default();
                (kept.task, kept.also) = (details.task.clone(), details.also.clone());
            }
        }
        let selection = self.settled(selection, &before, catalog)?;
        self.end_edit(selection, &start, catalog)
    }
}

/// `workflow` with its later steps linked past `step`, and without the blocks that held nothing
/// else, and its plan. `None` if they can't do without it.
pub(super) fn without(
    workflow: &Workflow,
    step: &str,
    catalog: &dyn Catalog,
) -> Option<(Workflow, Plan)> {
    let steps = workflow.all_steps();
    steps.iter().find(|it| it.id == step && it.origin != Some(Origin::Added))?;
    let holds_only_it = |block: &Step| {
        let mut leaves = Step::all_in(std::slice::from_ref(block));
        leaves.retain(|it| it.bodies().is_empty());
        matches!(leaves[..], [only] if only.id == step)
    };
    let gone: HashSet<&str> =
        steps.iter().filter(|it| holds_only_it(it)).map(|it| it.id.as_str()).collect();
    let mut rest = workflow.clone();
    edit(&mut rest.steps, &mut |it| it.disabled = gone.contains(it.id.as_str()));
    let mut rest = rest.enabled(catalog).into_owned();

    // What only hands its result on goes with it, from the innermost block outwards.
    let mut lost: Vec<Reference> = Vec::new();
    let is_lost = |param: &Param, lost: &[Reference]| {
        param.reads().iter().any(|it| gone.contains(it.step.as_str()) || lost.contains(it))
    };
    for block in steps.iter().rev().filter(|it| !it.blocks().is_empty()) {
        edit(&mut rest.steps, &mut |it| {
            for body in (it.id == block.id).then(|| it.blocks_mut()).into_iter().flatten() {
                body.results.retain(|name, result| {
                    let goes = is_lost(result, &lost);
                    lost.extend(goes.then(|| Reference::new(&block.id, name)));
                    !goes
                });
            }
        });
    }
    rest.outputs.retain(|_, output| !is_lost(output, &lost));
    validate(&rest, catalog).ok().filter(|()| !rest.steps.is_empty())?;
    let plan = linked_plan(&rest, catalog).ok()?;
    // The enricher saves whatever would be lost, and so puts back a last save.
    (enrich(&plan, catalog).ok()?.nodes() == rest.nodes()).then_some((rest, plan))
}
