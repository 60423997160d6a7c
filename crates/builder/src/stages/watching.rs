//! Fits a plan to the folder that it watches.

use tenon_workflow::{Argument, Arguments, Plan, PlanKind, PlanStep, Trigger, WatchedFolder};

/// The names under which a node takes one file, or what is in one.
const ONE_FILE: [&str; 5] = ["path", "file", "image", "table", "pdf"];

/// Gives `plan` the trigger. For a watched folder, steps that work on one file are put in a loop
/// over the folder, which `Workflow::narrow_to_new_file` then narrows as it does any other.
pub fn apply(trigger: &Trigger, plan: &mut Plan) {
    plan.trigger = Some(trigger.clone());
    let Trigger::Folder(watched) = trigger else { return };
    let is_loop = |step: &PlanStep| matches!(step.kind, PlanKind::ForEach { .. });
    let mut all = plan.steps.iter().flat_map(PlanStep::with_inner);
    if !all.any(is_loop) && !plan.steps.first().is_some_and(|step| takes_whole(step, watched)) {
        let mut body = std::mem::take(&mut plan.steps);
        if let Some(PlanKind::Node { arguments, .. }) = body.first_mut().map(|step| &mut step.kind)
        {
            arguments.retain(|name, it| !(ONE_FILE.contains(&name.as_str()) && is(it, watched)));
        }
        let (only, collect) = (Arguments::new(), Arguments::new());
        let each =
            PlanKind::ForEach { over: None, only, batch: None, keep_going: false, body, collect };
        plan.steps.push(PlanStep::new("each_new_file", "", each));
    }
    for (place, step) in plan.steps.iter_mut().enumerate() {
        let PlanKind::ForEach { over, only, .. } = &mut step.kind else { continue };
        // A later loop that names nothing goes over what an earlier step gives.
        if over.as_ref().map_or(place == 0, |over| is(over, watched)) {
            *over = Some(Argument::constant(watched.folder.as_str()));
            for (name, value) in [("kind", &watched.file_kind), ("pattern", &watched.pattern)] {
                if let Some(value) = value {
                    only.entry(name.to_owned()).or_insert(Argument::constant(value.as_str()));
                }
            }
        }
    }
}

/// Whether the step works on the folder as a whole, as one that merges or zips its files does.
fn takes_whole(step: &PlanStep, watched: &WatchedFolder) -> bool {
    let PlanKind::Node { arguments, .. } = &step.kind else { return false };
    arguments.iter().any(|(name, it)| !ONE_FILE.contains(&name.as_str()) && is(it, watched))
}

fn is(argument: &Argument, watched: &WatchedFolder) -> bool {
    match argument {
        Argument::Constant(value) => match value.as_array().map(Vec::as_slice) {
            Some([only]) => only.as_str(),
            _ => value.as_str(),
        }
        .is_some_and(|path| watched.is(path)),
        Argument::Expression { .. } | Argument::Template { .. } => false,
    }
}
