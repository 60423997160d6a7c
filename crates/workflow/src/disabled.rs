//! What is left of a workflow once the steps that are switched off are taken out.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::{Catalog, Param, Reference, Step, StepKind, Workflow};

impl Workflow {
    /// The workflow as it runs. A step that only changes a value hands that on unchanged; any other
    /// use of a disabled step's output is left for the validator to report.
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
    /// For a step that takes an earlier value and gives a changed one: those two. A step with an
    /// effect gives something else, such as a copy's path, for which the original can't stand in.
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
