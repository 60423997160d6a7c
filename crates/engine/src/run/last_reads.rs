//! Which outputs a run can let go of. A step that gets the only handle to a table can change it
//! in place, and a chain of steps holds one table at a time.

use std::collections::{HashMap, HashSet};

use tenon_workflow::{Param, Step, StepKind, Workflow};

/// For each node that runs just once, the steps whose outputs nothing reads after it.
pub(super) fn last_reads(workflow: &Workflow) -> HashMap<&str, Vec<String>> {
    let mut read_later: HashSet<_> = steps_read_by(workflow.outputs.values()).collect();
    let mut last_reads = HashMap::new();
    for step in workflow.steps.iter().rev() {
        let params = Step::all_in(std::slice::from_ref(step)).into_iter().flat_map(Step::params);
        let last = Vec::from_iter(steps_read_by(params).filter(|it| read_later.insert(it.clone())));
        if matches!(step.kind, StepKind::Node { .. }) && step.policy.retries == 0 {
            last_reads.insert(step.id.as_str(), last);
        }
    }
    last_reads
}

fn steps_read_by<'w>(params: impl Iterator<Item = &'w Param>) -> impl Iterator<Item = String> {
    params.flat_map(Param::reads).map(|reference| reference.step)
}
