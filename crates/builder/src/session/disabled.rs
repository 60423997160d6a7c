//! A step that is switched off may be unfinished, so the stages never see it. It is put back into
//! the workflow that they give, and stays off.

use std::collections::{HashMap, HashSet};
use std::slice;

use tenon_workflow::{
    Catalog, NodeRole, Origin, Param, Reference, Step, Workflow, unique, validate, visible_to,
};

use super::values::node_of;
use crate::checks::inputs_in_use;

/// `revised` with the steps that are off in `original`. One goes only with the block that held it.
pub(super) fn put_back(original: &Workflow, revised: Workflow, catalog: &dyn Catalog) -> Workflow {
    if disabled_steps(original).is_empty() {
        return revised;
    }
    let revised = without_stand_ins(revised, original, catalog);
    let original = with_free_ids(original, &revised);
    let mut whole = revised.clone();
    insert_disabled(&original.steps, None, &mut whole.steps);
    let linked = relinked(&whole, &original, catalog);
    // No link is worth a change in what runs.
    let runs_the_same = *linked.enabled(catalog) == revised;
    if runs_the_same { linked } else { whole }
}

/// The steps that are off, and all that they hold.
pub(super) fn disabled_steps(workflow: &Workflow) -> Vec<&Step> {
    let switched_off = workflow.all_steps().into_iter().filter(|step| step.disabled);
    switched_off.flat_map(|step| Step::all_in(slice::from_ref(step))).collect()
}

/// The enricher saves whatever would be lost, and so would do the work of a save that is off.
fn without_stand_ins(revised: Workflow, original: &Workflow, catalog: &dyn Catalog) -> Workflow {
    let mut writers: Vec<&str> = disabled_steps(original).into_iter().filter_map(node_of).collect();
    writers
        .retain(|node| catalog.form(node).is_some_and(|form| form.role == Some(NodeRole::Writer)));
    let known = ids(&original.enabled(catalog));
    let stands_in = |step: &&Step| {
        let all = Step::all_in(slice::from_ref(*step));
        all.iter().all(|it| it.origin == Some(Origin::Added) && !known.contains(&it.id))
            && all.into_iter().filter_map(node_of).any(|node| writers.contains(&node))
    };
    let stand_ins = revised.all_steps().into_iter().filter(stands_in);
    let gone: HashSet<String> = stand_ins.map(|step| step.id.clone()).collect();
    let stays = |param: &Param| param.reads().iter().all(|read| !gone.contains(&read.step));

    let mut rest = revised.clone();
    rest.steps.retain(|step| !gone.contains(&step.id));
    rest.outputs.retain(|_, output| stays(output));
    edit(&mut rest.steps, &mut |step| {
        for body in step.bodies_mut() {
            body.retain(|inner| !gone.contains(&inner.id));
        }
        for block in step.blocks_mut() {
            block.results.retain(|_, result| stays(result));
        }
    });
    let (before, after) = (inputs_in_use(&revised), inputs_in_use(&rest));
    rest.inputs.retain(|it| after.contains(&it.name) || !before.contains(&it.name));
    if validate(&rest, catalog).is_ok() { rest } else { revised }
}

/// `original` with another id for each step that is off and whose id a new step has taken.
fn with_free_ids(original: &Workflow, revised: &Workflow) -> Workflow {
    let used = ids(revised);
    let mut taken = &used | &ids(original);
    let mut renamed: HashMap<String, String> = HashMap::new();
    for step in disabled_steps(original).into_iter().filter(|step| used.contains(&step.id)) {
        let id = unique(&step.id, |id| taken.contains(id));
        taken.insert(id.clone());
        renamed.insert(step.id.clone(), id);
    }
    let mut original = original.clone();
    original.redirect(&|read| Some(Reference::new(renamed.get(&read.step)?, &read.output)));
    edit(&mut original.steps, &mut |step| {
        if let Some(id) = renamed.get(&step.id) {
            step.id.clone_from(id);
        }
    });
    original
}

/// Puts each of `siblings` that is off beside the nearest one that `steps` still has. `home` is
/// the id of the block that they were in, and which of its bodies they were.
fn insert_disabled(siblings: &[Step], home: Option<(&str, usize)>, steps: &mut Vec<Step>) {
    for (place, step) in siblings.iter().enumerate() {
        if !step.disabled {
            for (number, body) in step.bodies().into_iter().enumerate() {
                insert_disabled(body, Some((step.id.as_str(), number)), steps);
            }
            continue;
        }
        let earlier = siblings[..place].iter().rev().map(|other| (other, 1));
        let mut neighbours = earlier.chain(siblings[place + 1..].iter().map(|other| (other, 0)));
        if neighbours.any(|(other, offset)| insert_beside(steps, &other.id, offset, step)) {
            continue;
        }
        let Some((block, number)) = home else {
            steps.insert(0, step.clone());
            continue;
        };
        edit(steps, &mut |holder| {
            if holder.id == block
                && let Some(body) = holder.bodies_mut().into_iter().nth(number)
            {
                body.insert(0, step.clone());
            }
        });
    }
}

/// Says whether a step of that `id` is there, at any depth.
fn insert_beside(steps: &mut Vec<Step>, id: &str, offset: usize, new: &Step) -> bool {
    let Some(place) = steps.iter().position(|step| step.id == id) else {
        let mut bodies = steps.iter_mut().flat_map(Step::bodies_mut);
        return bodies.any(|body| insert_beside(body, id, offset, new));
    };
    steps.insert(place + offset, new.clone());
    true
}

/// Links lead through the steps that are off again, so that switching one on has its effect.
/// A step reads what it read in `original`, and a new one what the other steps did.
fn relinked(whole: &Workflow, original: &Workflow, catalog: &dyn Catalog) -> Workflow {
    let mut sources: HashMap<Reference, Reference> = HashMap::new();
    for step in whole.all_steps().into_iter().filter(|step| step.disabled) {
        if let Some((taken, given)) = step.passage(catalog) {
            let source = sources.get(taken).unwrap_or(taken).clone();
            sources.insert(given, source);
        }
    }
    let through = |links: &[Reference], read: &Reference| {
        links.iter().find(|&link| sources.get(link).unwrap_or(link) == read).cloned()
    };
    let (old_steps, off) = (original.all_steps(), disabled_steps(whole));
    let running = old_steps.iter().copied().filter(|step| !step.disabled);
    let in_use: HashSet<Reference> = running.flat_map(reads).collect();

    let mut linked = whole.clone();
    edit(&mut linked.steps, &mut |step| {
        if off.iter().any(|it| it.id == step.id) {
            return;
        }
        let old = old_steps.iter().copied().find(|old| old.id == step.id);
        let mut links = old.map(reads).unwrap_or_default();
        let visible = visible_to(&step.id, whole, catalog);
        links.extend(visible.into_iter().filter(|link| in_use.contains(link)));
        // The steps inside have links of their own.
        let bodies: Vec<Vec<Step>> = step.bodies_mut().into_iter().map(std::mem::take).collect();
        step.redirect(&|read| through(&links, read));
        step.bodies_mut().into_iter().zip(bodies).for_each(|(body, steps)| *body = steps);
    });
    let links: Vec<Reference> = original.outputs.values().flat_map(Param::reads).collect();
    for output in linked.outputs.values_mut() {
        output.redirect(&|read| through(&links, read));
    }
    linked
}

/// Lets `change` at every step, each before those inside it.
pub(super) fn edit(steps: &mut [Step], change: &mut dyn FnMut(&mut Step)) {
    for step in steps {
        change(step);
        for body in step.bodies_mut() {
            edit(body, change);
        }
    }
}

fn ids(workflow: &Workflow) -> HashSet<String> {
    workflow.all_steps().into_iter().map(|step| step.id.clone()).collect()
}

fn reads(step: &Step) -> Vec<Reference> {
    step.params().into_iter().flat_map(Param::reads).collect()
}
