//! Steps whose work goes nowhere. The enricher links an input by its type, so a later step can
//! take an earlier text and never see what a script made of it.

use tenon_workflow::{
    Catalog, Effect, Form, Origin, Param, Reference, START, Step, StepKind, Type, Workflow,
};

use crate::{Finding, Selection};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ResultUse {
    Lost,
    /// Among the outputs of a run.
    Shown,
    Taken,
}

/// A result that is only shown may be all that the user wants, unless a later step passes it by.
/// One that waits for a step that is switched off is not lost.
pub fn unused_results(
    selection: &Selection,
    workflow: &Workflow,
    catalog: &dyn Catalog,
) -> Vec<Finding> {
    let steps = workflow.all_steps();
    let enabled = workflow.enabled(catalog);
    let running = enabled.all_steps();
    let unused = |(place, step): (usize, &&Step)| {
        let runs = running.iter().any(|it| it.id == step.id);
        let form = form_of(step, catalog).filter(|form| runs && only_gives(form))?;
        let is_passed_by = |later: &&Step| {
            let mut links = links_left_open(later, selection, catalog).into_iter();
            links.any(|(link, ty)| {
                let is_earlier = steps[..place].iter().any(|it| it.id == link.step && is_node(it));
                is_earlier && (!ty.holds_handles() || form.outputs[0].ty() == Type::Json)
            })
        };
        let is_unused = match fate(&step.id, &steps, workflow) {
            ResultUse::Lost => true,
            ResultUse::Shown => steps[place + 1..].iter().any(is_passed_by),
            ResultUse::Taken => false,
        };
        (is_unused && step.origin != Some(Origin::Added))
            .then(|| Finding::UnusedResult { step: step.id.clone(), title: form.title.clone() })
    };
    steps.iter().enumerate().filter_map(unused).collect()
}

/// The names of the workflow's inputs that something reads.
pub(crate) fn inputs_in_use(workflow: &Workflow) -> Vec<String> {
    let params = workflow.all_steps().into_iter().flat_map(Step::params);
    let read = params.chain(workflow.outputs.values()).flat_map(Param::reads);
    read.filter(|it| it.step == START).map(|it| it.output).collect()
}

/// A block that hands a result on shares its fate.
fn fate(id: &str, steps: &[&Step], workflow: &Workflow) -> ResultUse {
    let reads = |param: &Param| param.reads().iter().any(|it| it.step == id);
    let own = steps.iter().find(|step| step.id == id);
    let readers = steps.iter().filter(|step| {
        step.id != id
            && !own.is_some_and(|own| holds(own, &step.id))
            && step.params().into_iter().any(reads)
    });
    let through = |reader: &&Step| match reader.kind {
        StepKind::While { .. } => ResultUse::Taken,
        _ if holds(reader, id) => fate(&reader.id, steps, workflow),
        _ => ResultUse::Taken,
    };
    let shown = workflow.outputs.values().any(reads).then_some(ResultUse::Shown);
    readers.map(through).chain(shown).max().unwrap_or(ResultUse::Lost)
}

/// The inputs of `step` that the plan says nothing of, and that the enricher has linked.
fn links_left_open<'w>(
    step: &'w Step,
    selection: &Selection,
    catalog: &dyn Catalog,
) -> Vec<(&'w Reference, Type)> {
    let (StepKind::Node { params, .. }, Some(form), Some(pick)) =
        (&step.kind, form_of(step, catalog), selection.place_of(&step.id))
    else {
        return Vec::new();
    };
    let given = &selection.steps[pick].arguments;
    let open = form.inputs.iter().filter(|field| !given.contains_key(&field.name));
    open.filter_map(|field| match params.get(&field.name)? {
        Param::Ref(link) => Some((link, field.ty())),
        _ => None,
    })
    .collect()
}

/// Whether its result is all that a node is for. A pause takes nothing but a number, and hands
/// that back.
fn only_gives(form: &Form) -> bool {
    let is_idle = |effect: &Effect| matches!(effect, Effect::ReadsFiles | Effect::AsksModel);
    let is_pause = matches!((&form.inputs[..], &form.outputs[..]), ([given], [gives])
        if given.name == gives.name && given.ty() == Type::Number);
    // A look at a file that turns out needless does no harm.
    let is_look = form.role.is_none() && form.effects == [Effect::ReadsFiles];
    !form.outputs.is_empty() && form.effects.iter().all(is_idle) && !is_pause && !is_look
}

fn holds(block: &Step, id: &str) -> bool {
    block.bodies().into_iter().flatten().any(|step| step.id == id || holds(step, id))
}

fn is_node(step: &Step) -> bool {
    matches!(step.kind, StepKind::Node { .. })
}

fn form_of<'c>(step: &Step, catalog: &'c dyn Catalog) -> Option<&'c Form> {
    match &step.kind {
        StepKind::Node { node, .. } => catalog.form(node),
        _ => None,
    }
}
