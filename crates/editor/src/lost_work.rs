//! Steps that are valid and drawn in the flow, but whose work would be lost.

use std::collections::HashSet;

use serde_json::Value as Json;
use tenon_messages::msg;
use tenon_workflow::{
    Access, Catalog, Field, Param, Params, Reference, Shape, Step, StepKind, Workflow,
};

use crate::{DraftProblem, SettingKey};

/// Steps that change a value, while the rest of the workflow goes on with the unchanged one.
pub(crate) fn bypassed_steps(workflow: &Workflow, catalog: &dyn Catalog) -> Vec<DraftProblem> {
    let params = effective_params(workflow, catalog);
    let read: HashSet<String> = params.iter().flat_map(|it| it.reads()).map(|it| it.step).collect();
    let bypassed = |step: &Step| {
        let (taken, _) = step.passage(catalog).filter(|_| !read.contains(&step.id))?;
        let text = msg!("editor.nothing_uses_step");
        let is_used_unchanged = params.contains(&&Param::Ref(taken.clone()));
        is_used_unchanged.then(|| DraftProblem { step: step.id.clone(), key: None, text })
    };
    workflow.all_steps().into_iter().filter_map(bypassed).collect()
}

/// All parameters but those that lead only to results which nothing uses.
fn effective_params<'w>(workflow: &'w Workflow, catalog: &dyn Catalog) -> Vec<&'w Param> {
    let mut effective: Vec<&Param> = workflow.outputs.values().collect();
    // Parameters that count only once their step, or their block's result, is read.
    let mut waiting: Vec<(&str, Option<&str>, &Param)> = Vec::new();
    for step in workflow.all_steps() {
        let id = step.id.as_str();
        match step.passage(catalog) {
            Some(_) => waiting.extend(step.settings().into_iter().map(|param| (id, None, param))),
            None => effective.extend(step.settings()),
        }
        let results = step.blocks().into_iter().flat_map(|block| &block.results);
        waiting.extend(results.map(|(name, param)| (id, Some(name.as_str()), param)));
    }
    let mut followed = 0;
    while let Some(param) = effective.get(followed) {
        followed += 1;
        for Reference { step, output } in param.reads() {
            let is_read = |(id, name, _): &mut (&str, Option<&str>, &Param)| {
                *id == step && name.is_none_or(|name| name == output || output.is_empty())
            };
            effective.extend(waiting.extract_if(.., is_read).map(|(.., param)| param));
        }
    }
    effective
}

/// Steps that save under one fixed name in every pass of a loop. One in a branch may run only once,
/// and one that saves a file which the loop reads builds on the pass before.
pub(crate) fn fixed_names(workflow: &Workflow, catalog: &dyn Catalog) -> Vec<DraftProblem> {
    let mut problems = Vec::new();
    for looped in workflow.all_steps() {
        let (StepKind::ForEach { body, .. } | StepKind::While { body, .. }) = &looped.kind else {
            continue;
        };
        let inside = Step::all_in(&body.steps);
        for step in unconditional(&body.steps) {
            let Some((name, path)) = fixed_target(step, catalog) else { continue };
            if !inside.iter().any(|other| reads_file(other, path, catalog)) {
                let text = msg!("editor.one_name_in_loop");
                let key = Some(SettingKey::Input { name: name.to_owned() });
                problems.push(DraftProblem { step: step.id.clone(), key, text });
            }
        }
    }
    problems
}

/// The steps that run in each pass, without those of inner loops.
fn unconditional(steps: &[Step]) -> Vec<&Step> {
    let mut found = Vec::new();
    for step in steps {
        match &step.kind {
            StepKind::Node { .. } => found.push(step),
            StepKind::Try { body, .. } => found.extend(unconditional(&body.steps)),
            StepKind::Parallel { lanes } => {
                found.extend(lanes.iter().flat_map(|lane| unconditional(lane)));
            }
            _ => {}
        }
    }
    found
}

/// The input and the path of the file that the step replaces, if that is the same each time.
fn fixed_target<'s>(step: &'s Step, catalog: &'s dyn Catalog) -> Option<(&'s str, &'s Param)> {
    let StepKind::Node { node, params } = &step.kind else { return None };
    let form = catalog.form(node)?;
    let if_exists = match params.get("if_exists") {
        Some(Param::Constant(chosen)) => chosen,
        _ => form.input("if_exists")?.default.as_ref()?,
    };
    let is_target = |field: &&Field| field.shape == Shape::File { access: Access::Write };
    let target = form.inputs.iter().find(is_target)?;
    let path = params.get(&target.name)?;
    let names_folder =
        matches!(path, Param::Constant(Json::String(text)) if text.ends_with(['/', '\\']));
    let is_fixed =
        [target.name.as_str(), "folder", "sheet"].iter().all(|it| is_constant(params, it));
    (if_exists == "replace" && is_fixed && !names_folder).then_some((target.name.as_str(), path))
}

fn is_constant(params: &Params, name: &str) -> bool {
    matches!(params.get(name), None | Some(Param::Constant(_)))
}

fn reads_file(step: &Step, path: &Param, catalog: &dyn Catalog) -> bool {
    let StepKind::Node { node, params } = &step.kind else { return false };
    let mut inputs = catalog.form(node).into_iter().flat_map(|form| &form.inputs);
    inputs.any(|field| {
        field.shape == Shape::File { access: Access::Read } && params.get(&field.name) == Some(path)
    })
}
