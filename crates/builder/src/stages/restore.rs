//! Turns any workflow back into the stages' results, so that it can be revised by chat.

use tenon_workflow::{
    Access, Argument, Arguments, Block, Catalog, Form, Language, Names, Param, Params, Plan,
    PlanBranch, PlanKind, PlanStep, Problems, Reference, Shape, Step, StepKind, Workflow, enrich,
};

use super::{Action, Requirement, Selection, Skeleton, Thing, ThingRole, Trait};

pub(crate) fn stages_of(
    workflow: &Workflow,
    catalog: &dyn Catalog,
) -> Result<(Requirement, Skeleton, Selection), Problems> {
    let plan = shortest_plan(&workflow.enabled(catalog), catalog, false)?;
    let (requirement, mut skeleton) = (requirement(&plan, catalog), Skeleton::of(&plan.steps));
    // A workflow keeps no words for an if's later branches, so they have come as formulas.
    let names = Names::new(workflow, catalog);
    skeleton.edit_words(&mut |_, place, words| {
        if place > 0 {
            let condition = names.plain_condition(&Param::Expression(words.clone()));
            *words = condition.unwrap_or_default().text(Language::of(&plan.name));
        }
    });
    let selection = Selection::of(&plan, &requirement, &skeleton);
    Ok((requirement, skeleton, selection))
}

/// The plan of a workflow, with every link between steps and no default.
pub fn linked_plan(workflow: &Workflow, catalog: &dyn Catalog) -> Result<Plan, Problems> {
    shortest_plan(&workflow.enabled(catalog), catalog, true)
}

/// Spells everything out, then drops what the enricher would put there anyway. A link that is left
/// to the enricher follows when a step is put in or taken out.
fn shortest_plan(
    workflow: &Workflow,
    catalog: &dyn Catalog,
    keeps_links: bool,
) -> Result<Plan, Problems> {
    let mut plan = Plan {
        name: workflow.name.clone(),
        trigger: workflow.trigger.clone(),
        inputs: workflow.inputs.clone(),
        steps: spelled_out(&workflow.steps),
        outputs: Some(arguments(&workflow.outputs)),
    };
    let exact = enrich(&plan, catalog)?;
    let mut try_to = |shorten: &dyn Fn(&mut Plan)| {
        let mut shorter = plan.clone();
        shorten(&mut shorter);
        if shorter != plan && enrich(&shorter, catalog).is_ok_and(|again| again == exact) {
            plan = shorter;
        }
    };
    let mut try_at = |id: &str, shorten: &dyn Fn(&mut PlanStep)| {
        try_to(&|plan| {
            plan.edit(|step| {
                if step.id == id {
                    shorten(step)
                }
            })
        });
    };
    let steps = workflow.all_steps();
    for step in &steps {
        let StepKind::Node { params, .. } = &step.kind else { continue };
        for (name, _) in params.iter().filter(|(_, it)| !keeps_links || it.reads().is_empty()) {
            try_at(&step.id, &|step| {
                if let PlanKind::Node { arguments, .. } = &mut step.kind {
                    arguments.shift_remove(name);
                }
            });
        }
    }
    let read: Vec<_> =
        steps.iter().flat_map(|step| step.settings()).flat_map(Param::reads).collect();
    let gives_link = |step: &Step| {
        let results = step.blocks().into_iter().flat_map(|block| block.results.keys());
        results.into_iter().any(|name| read.contains(&Reference::new(&step.id, name)))
    };
    for step in steps.iter().filter(|step| !keeps_links || !gives_link(step)) {
        try_at(&step.id, &|step| match &mut step.kind {
            PlanKind::ForEach { collect, .. } => collect.clear(),
            _ => step.results.clear(),
        });
    }
    try_to(&|plan| plan.outputs = None);
    Ok(plan)
}

fn spelled_out(steps: &[Step]) -> Vec<PlanStep> {
    let planned = |step: &Step| {
        let mut results = Vec::new();
        let mut alternative = |block: &Block| {
            results.push(arguments(&block.results));
            spelled_out(&block.steps)
        };
        let kind = match &step.kind {
            StepKind::Node { node, params } => {
                PlanKind::Node { node: node.clone(), arguments: arguments(params) }
            }
            StepKind::If { branches, otherwise } => {
                let branches = branches.iter().map(|it| PlanBranch {
                    condition: expression(&it.condition),
                    steps: alternative(&it.block),
                });
                PlanKind::If { branches: branches.collect(), otherwise: alternative(otherwise) }
            }
            StepKind::Try { body, catch } => {
                PlanKind::Try { body: alternative(body), catch: alternative(catch) }
            }
            StepKind::ForEach { items, batch, keep_going, body } => PlanKind::ForEach {
                over: Some(argument(items)),
                only: Arguments::new(),
                batch: *batch,
                keep_going: *keep_going,
                body: spelled_out(&body.steps),
                collect: arguments(&body.results),
            },
            StepKind::While { state, condition, max_passes, body, next } => PlanKind::While {
                state: arguments(state),
                condition: expression(condition),
                max_passes: *max_passes,
                body: spelled_out(&body.steps),
                next: arguments(next),
                collect: arguments(&body.results),
            },
            StepKind::Parallel { lanes } => {
                PlanKind::Parallel { lanes: lanes.iter().map(|lane| spelled_out(lane)).collect() }
            }
        };
        let mut planned =
            PlanStep { policy: step.policy, results, ..PlanStep::new(&step.id, "", kind) };
        planned.set_origin(step.origin.clone());
        planned
    };
    steps.iter().map(planned).collect()
}

fn arguments(params: &Params) -> Arguments {
    params.iter().map(|(name, param)| (name.clone(), argument(param))).collect()
}

fn argument(param: &Param) -> Argument {
    match param {
        Param::Constant(value) => Argument::Constant(value.clone()),
        Param::Template(template) => Argument::Template { template: template.clone() },
        Param::Ref(_) | Param::Expression(_) => {
            Argument::Expression { expression: expression(param) }
        }
    }
}

fn expression(param: &Param) -> String {
    match param {
        Param::Constant(value) => value.to_string(),
        Param::Ref(reference) => reference.to_string(),
        Param::Template(source) | Param::Expression(source) => source.clone(),
    }
}

/// An action for each node.
fn requirement(plan: &Plan, catalog: &dyn Catalog) -> Requirement {
    let (title, trigger) = (plan.name.clone(), plan.trigger.clone());
    let mut wanted = Requirement { title, trigger, ..Requirement::default() };
    let mut traits = Vec::new();
    for step in plan.all_steps() {
        match &step.kind {
            PlanKind::Node { node, arguments } => {
                let Some(form) = catalog.form(node) else { continue };
                wanted.actions.push(Action {
                    id: step.id.clone(),
                    verb: format!("{} {}", form.verb(), form.family()),
                    name: form.title.get(Language::of(&plan.name)).to_owned(),
                    words: step.words.clone(),
                });
                for thing in things(form, arguments) {
                    if !wanted.objects.contains(&thing) {
                        wanted.objects.push(thing);
                    }
                }
            }
            PlanKind::ForEach { batch: Some(_), .. } => traits.push(Trait::Batched),
            PlanKind::ForEach { .. } | PlanKind::While { .. } => traits.push(Trait::Repeated),
            PlanKind::If { .. } | PlanKind::Try { .. } => traits.push(Trait::Conditional),
            PlanKind::Parallel { .. } => {}
        }
    }
    traits.extend(plan.trigger.as_ref().map(|_| Trait::Triggered));
    traits.sort_by_key(|it| *it as u8);
    traits.dedup();
    Requirement { traits: if traits.is_empty() { vec![Trait::Serial] } else { traits }, ..wanted }
}

fn things(form: &Form, arguments: &Arguments) -> Vec<Thing> {
    let things = form.inputs.iter().filter_map(|field| {
        let (Shape::File { access } | Shape::Folder { access }) = &field.shape else { return None };
        let Argument::Constant(path) = arguments.get(&field.name)? else { return None };
        let role = if *access == Access::Read { ThingRole::Source } else { ThingRole::Target };
        let path = path.as_str()?.to_owned();
        Some(Thing { name: path.clone(), role, path: Some(path) })
    });
    things.collect()
}
