use std::collections::HashMap;

use tenon_workflow::{Catalog, Form, StepKind, Workflow};

use super::{Context, Fields, Node, Values};
use crate::{Fault, StepFailure, Utility};

type Body = fn(Values, &Context) -> Result<Values, Fault>;

/// The nodes that a workflow can use: their forms and their code.
#[derive(Default)]
pub struct Registry {
    forms: Vec<Form>,
    bodies: HashMap<String, (usize, Body)>,
    utilities: HashMap<String, &'static [Utility]>,
}

impl Registry {
    pub fn add<N: Node>(&mut self) {
        let form = Form { inputs: N::fields(), outputs: N::Output::fields(), ..N::about().0 };
        let body: Body =
            |values, context| N::from_values(values)?.run(context).map(Fields::into_values);
        let earlier = self.bodies.insert(form.id.clone(), (self.forms.len(), body));
        assert!(earlier.is_none(), "two nodes have the id {}", form.id);
        self.utilities.insert(form.id.clone(), N::UTILITIES);
        self.forms.push(form);
    }

    /// Each program that `workflow` needs and that isn't installed, at the first step that needs it.
    pub fn missing_programs(&self, workflow: &Workflow) -> Vec<StepFailure> {
        let (mut checked, mut missing) = (Vec::new(), Vec::<StepFailure>::new());
        for step in workflow.all_steps() {
            let StepKind::Node { node, .. } = &step.kind else { continue };
            for utility in self.utilities.get(node).copied().unwrap_or_default() {
                if checked.contains(utility) {
                    continue;
                }
                checked.push(*utility);
                if let Err(fault) = utility.check()
                    && missing.iter().all(|known| known.fault != fault)
                {
                    missing.push(StepFailure { step: Some(step.id.clone()), item: None, fault });
                }
            }
        }
        missing
    }

    pub(crate) fn get(&self, id: &str) -> Option<(&Form, Body)> {
        self.bodies.get(id).map(|&(place, body)| (&self.forms[place], body))
    }
}

impl Catalog for Registry {
    fn forms(&self) -> &[Form] {
        &self.forms
    }

    fn form(&self, id: &str) -> Option<&Form> {
        self.get(id).map(|(form, _)| form)
    }
}
