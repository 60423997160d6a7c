//! Which step reads which outputs.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use tenon_workflow::{Param, Reference, Step, StepKind, Workflow};

/// The output name for a formula that uses a step as a whole, as in `step[name]`.
const WHOLE_STEP: &str = "";

/// The ids that later steps can see of `step`: its own, and those in its lanes.
pub fn visible_ids(step: &Step) -> Vec<&str> {
    let lanes = if let StepKind::Parallel { lanes } = &step.kind { &lanes[..] } else { &[] };
    lanes.iter().flatten().flat_map(visible_ids).chain([step.id.as_str()]).collect()
}

pub struct Reads<'w> {
    by_step: HashMap<&'w str, Vec<Reference>>,
    /// For each step, its readers and what they read. A reader of `None` is the workflow's outputs.
    of_step: HashMap<String, Vec<(Option<&'w str>, Reference)>>,
}

impl<'w> Reads<'w> {
    pub fn of(workflow: &'w Workflow) -> Self {
        let mut reads = Self { by_step: HashMap::new(), of_step: HashMap::new() };
        for step in workflow.all_steps() {
            let read: Vec<_> = step.params().into_iter().flat_map(Param::reads).collect();
            read.iter().for_each(|reference| reads.note(Some(&step.id), reference));
            reads.by_step.insert(&step.id, read);
        }
        workflow.outputs.values().flat_map(Param::reads).for_each(|it| reads.note(None, &it));
        reads
    }

    fn note(&mut self, reader: Option<&'w str>, reference: &Reference) {
        self.of_step.entry(reference.step.clone()).or_default().push((reader, reference.clone()));
    }

    pub fn is_read(&self, step: &str, output: &str) -> bool {
        self.of_step.get(step).into_iter().flatten().any(|(_, read)| read.output == output)
    }

    pub fn takes_a_whole_step(&self) -> bool {
        self.of_step.keys().any(|step| self.is_read(step, WHOLE_STEP))
    }

    /// The outputs of other steps that `steps` read.
    pub fn imports(&self, steps: &[Step]) -> IndexSet<&Reference> {
        let all = Step::all_in(steps);
        let inside: HashSet<_> = all.iter().map(|step| step.id.as_str()).collect();
        let read = all.iter().flat_map(|step| &self.by_step[step.id.as_str()]);
        read.filter(|reference| !inside.contains(reference.step.as_str())).collect()
    }

    /// The outputs of `steps` that other steps read.
    pub fn exports(&self, steps: &[Step]) -> IndexSet<&Reference> {
        let inside: HashSet<_> = Step::all_in(steps).iter().map(|step| step.id.as_str()).collect();
        let ids = steps.iter().flat_map(visible_ids);
        let read = ids.filter_map(|id| self.of_step.get(id)).flatten();
        let outside = read.filter(|(reader, _)| !reader.is_some_and(|id| inside.contains(id)));
        outside.map(|(_, reference)| reference).collect()
    }
}
