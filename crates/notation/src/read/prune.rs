//! Drops the results that blocks hand on only in case a later line reads them.

use std::collections::HashSet;

use tenon_workflow::{Argument, Arguments, Param, Plan, PlanKind, PlanStep, Reference};

pub(super) fn unread_results(plan: &mut Plan, optional: &HashSet<Reference>) {
    let mut pruning = Pruning { optional, read: HashSet::new() };
    plan.outputs.iter().for_each(|outputs| pruning.note(outputs));
    pruning.steps(&mut plan.steps);
}

struct Pruning<'a> {
    optional: &'a HashSet<Reference>,
    /// What the steps after the one at hand read.
    read: HashSet<Reference>,
}

impl Pruning<'_> {
    /// From the last step back, since a step reads only earlier ones.
    fn steps(&mut self, steps: &mut [PlanStep]) {
        for step in steps.iter_mut().rev() {
            let had_results = step.results.iter().any(|results| !results.is_empty());
            step.results.iter_mut().for_each(|results| self.keep_read(&step.id, results));
            if had_results && step.results.iter().all(Arguments::is_empty) {
                step.results.clear();
            }
            match &mut step.kind {
                PlanKind::Node { arguments, .. } => self.note(arguments),
                PlanKind::If { branches, .. } => {
                    branches.iter().for_each(|branch| self.note_condition(&branch.condition));
                }
                PlanKind::ForEach { over, only, collect, .. } => {
                    self.keep_read(&step.id, collect);
                    self.read.extend(over.iter().flat_map(Argument::reads));
                    self.note(only);
                }
                PlanKind::While { state, condition, next, collect, .. } => {
                    self.keep_read(&step.id, collect);
                    self.note_condition(condition);
                    self.note(state);
                    self.note(next);
                }
                PlanKind::Parallel { .. } | PlanKind::Try { .. } => {}
            }
            step.bodies_mut().into_iter().for_each(|body| self.steps(body));
        }
    }

    fn keep_read(&mut self, step: &str, results: &mut Arguments) {
        results.retain(|name, _| {
            let result = Reference::new(step, name);
            self.read.contains(&result) || !self.optional.contains(&result)
        });
        self.note(results);
    }

    fn note(&mut self, arguments: &Arguments) {
        self.read.extend(arguments.values().flat_map(Argument::reads));
    }

    fn note_condition(&mut self, condition: &str) {
        self.read.extend(Param::Expression(condition.to_owned()).reads());
    }
}
