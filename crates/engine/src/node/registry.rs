use std::collections::HashMap;

use tenon_workflow::{Catalog, Form, StepKind, Workflow};

use super::{Context, Fields, Node, Values};
use crate::{Failure, Fault, Utility};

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

    /// Fails at the first step that needs a program which isn't installed.
    pub fn check_utilities(&self, workflow: &Workflow) -> Result<(), Failure> {
        for step in workflow.all_steps() {
            let StepKind::Node { node, .. } = &step.kind else { continue };
            let mut needed = self.utilities.get(node).copied().unwrap_or_default().iter();
            let failure = |fault| Failure { step: Some(step.id.clone()), item: None, fault };
            needed.try_for_each(|utility| utility.check()).map_err(failure)?;
        }
        Ok(())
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
