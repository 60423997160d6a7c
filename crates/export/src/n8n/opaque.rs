//! Finds the values that can't pass through n8n as JSON: images, tables, PDFs, and paths, which
//! have attributes and determine the grant.

use std::collections::HashSet;

use tenon_workflow::output::{FAILURES, ITEM};
use tenon_workflow::{
    Catalog, Field, Param, Params, Reference, START, Shape, Step, StepKind, Workflow,
};

#[derive(Default)]
pub struct OpaqueValues {
    /// The outputs that are such a value, or may have one inside.
    outputs: HashSet<Reference>,
    handles: HashSet<Reference>,
}

impl OpaqueValues {
    pub fn of(workflow: &Workflow, catalog: &dyn Catalog) -> Self {
        let mut held = Self::default();
        for input in workflow.inputs.iter().filter(|input| is_held(&input.shape)) {
            held.mark(START, &input.name);
        }
        // Repeats until nothing changes, since a while loop can pass a value back to earlier steps.
        loop {
            let known = held.outputs.len();
            held.steps(&workflow.steps, catalog);
            if held.outputs.len() == known {
                return held;
            }
        }
    }

    pub fn contains(&self, reference: &Reference) -> bool {
        self.outputs.contains(reference)
    }

    pub fn is_handle(&self, reference: &Reference) -> bool {
        self.handles.contains(reference)
    }

    pub fn is_read_by(&self, param: &Param) -> bool {
        param.reads().iter().any(|reference| self.contains(reference))
    }

    fn may_be(&self, param: &Param) -> bool {
        !matches!(param, Param::Template(_)) && self.is_read_by(param)
    }

    fn steps(&mut self, steps: &[Step], catalog: &dyn Catalog) {
        for step in steps {
            let id = &step.id;
            match &step.kind {
                StepKind::Node { node, params } => {
                    let form = catalog.form(node).expect("the workflow is valid");
                    self.node(id, params, &form.inputs, &form.outputs);
                }
                StepKind::ForEach { items, .. } if self.may_be(items) => {
                    [ITEM, FAILURES].iter().for_each(|name| self.mark(id, name));
                }
                // Reading `failures` changes whether the loop fails, so the reader must be in the
                // same call.
                StepKind::ForEach { keep_going: true, .. } => self.mark(id, FAILURES),
                StepKind::While { state, .. } => self.hand_on(id, state),
                _ => {}
            }
            step.bodies().into_iter().for_each(|body| self.steps(body, catalog));
            step.blocks().into_iter().for_each(|block| self.hand_on(id, &block.results));
            if let StepKind::While { next, .. } = &step.kind {
                self.hand_on(id, next);
            }
        }
    }

    fn node(&mut self, id: &str, params: &Params, inputs: &[Field], outputs: &[Field]) {
        // A list of paths is still one after `list.sort`, although that node's output type is JSON.
        let mut open = inputs.iter().filter(|input| takes_anything(&input.shape));
        let passes_on = open.any(|it| params.get(&it.name).is_some_and(|it| self.may_be(it)));
        for output in outputs {
            if is_held(&output.shape) || (passes_on && takes_anything(&output.shape)) {
                self.mark(id, &output.name);
            }
            if output.ty().holds_handles() {
                self.handles.insert(Reference::new(id, &output.name));
            }
        }
    }

    fn hand_on(&mut self, id: &str, values: &Params) {
        for (name, param) in values {
            if self.may_be(param) {
                self.mark(id, name);
            }
        }
    }

    fn mark(&mut self, step: &str, output: &str) {
        self.outputs.insert(Reference::new(step, output));
    }
}

pub fn is_held(shape: &Shape) -> bool {
    has_part(shape, |part| {
        matches!(part, Shape::File { .. } | Shape::Folder { .. }) || part.ty().is_handle()
    })
}

fn takes_anything(shape: &Shape) -> bool {
    has_part(shape, |part| *part == Shape::Json)
}

fn has_part(shape: &Shape, test: fn(&Shape) -> bool) -> bool {
    match shape {
        Shape::List { item } => has_part(item, test),
        Shape::Record { fields } => fields.iter().any(|field| has_part(&field.shape, test)),
        plain => test(plain),
    }
}
