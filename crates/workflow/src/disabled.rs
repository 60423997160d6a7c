//! Removes the steps that are switched off from a workflow.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::{Catalog, Param, Reference, Step, StepKind, Workflow};

impl Workflow {
    /// The workflow without its disabled steps. If such a step only transforms a value, later steps
    /// get its input instead. Any other use of its output is left for the validator to report.
    pub fn enabled(&self, catalog: &dyn Catalog) -> Cow<'_, Self> {
        if self.all_steps().iter().all(|step| !step.disabled) {
            return Cow::Borrowed(self);
        }
        let mut bypasses: HashMap<Reference, Reference> = HashMap::new();
        for step in self.all_steps().into_iter().filter(|step| step.disabled) {
            if let Some((taken, given)) = step.passage(catalog) {
                let source = bypasses.get(taken).unwrap_or(taken).clone();
                bypasses.insert(given, source);
            }
        }
        let mut workflow = self.clone();
        drop_disabled(&mut workflow.steps);
        workflow.redirect(&|reference| bypasses.get(reference).cloned());
        Cow::Owned(workflow)
    }
}

impl Step {
    /// The input and the output of a step that only transforms a value. `None` for a step with an
    /// effect, whose input can't replace its output: the path of a copy isn't the path of the
    /// original.
    pub fn passage(&self, catalog: &dyn Catalog) -> Option<(&Reference, Reference)> {
        let StepKind::Node { node, params } = &self.kind else { return None };
        let form = catalog.form(node)?;
        let (subject, output) = (form.subject()?, form.outputs.first()?);
        let Param::Ref(taken) = params.get(&subject.name)? else { return None };
        let ty = subject.ty();
        (ty == output.ty() && (ty.is_handle() || form.effects.is_empty()))
            .then(|| (taken, Reference::new(&self.id, &output.name)))
    }
}

fn drop_disabled(steps: &mut Vec<Step>) {
    steps.retain(|step| !step.disabled);
    steps.iter_mut().flat_map(Step::bodies_mut).for_each(drop_disabled);
}
