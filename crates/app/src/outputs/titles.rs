//! What an output is called, in both languages.

use std::collections::HashMap;

use tenon_workflow::output::{FAILURES, ITEM, PASSES};
use tenon_workflow::{
    Catalog, Field, Label, Param, Params, START, Shape, Step, StepKind, Workflow,
};

pub(super) struct Titles<'w> {
    workflow: &'w Workflow,
    catalog: &'w dyn Catalog,
    steps: HashMap<&'w str, &'w Step>,
}

impl<'w> Titles<'w> {
    pub fn new(workflow: &'w Workflow, catalog: &'w dyn Catalog) -> Self {
        let steps = workflow.all_steps().into_iter().map(|step| (step.id.as_str(), step)).collect();
        Self { workflow, catalog, steps }
    }

    /// The output `name` of a step, or without a `step` of the workflow.
    pub fn field(&self, step: Option<&str>, name: &str) -> Field {
        self.field_within(&[], step, name)
    }

    /// `blocks` are those whose results have led here.
    fn field_within(&self, blocks: &[&str], step: Option<&str>, name: &str) -> Field {
        let blocks = [blocks, step.as_slice()].concat();
        let handed_on = |params: &Params| self.handed_on(&blocks, name, params);
        let named = |fields: &[Field]| fields.iter().find(|field| field.name == name).cloned();
        let found = match step {
            None => handed_on(&self.workflow.outputs),
            Some(START) => named(&self.workflow.inputs),
            Some(step) => self.steps.get(step).and_then(|step| match &step.kind {
                StepKind::Node { node, .. } => named(&self.catalog.form(node)?.outputs),
                StepKind::If { branches, otherwise } => {
                    let mut cases = branches.iter().map(|it| &it.block).chain([otherwise]);
                    cases.find_map(|block| handed_on(&block.results))
                }
                StepKind::ForEach { body, .. }
                | StepKind::While { body, .. }
                | StepKind::Try { body, .. } => handed_on(&body.results),
                StepKind::Parallel { .. } => None,
            }),
        };
        found.unwrap_or_else(|| of_block(name))
    }

    /// What only hands on another output has that one's title, unless it was given a name.
    fn handed_on(&self, blocks: &[&str], name: &str, params: &Params) -> Option<Field> {
        let Param::Ref(reference) = params.get(name)? else { return None };
        // Inside a block, its own id stands for its item or its state, and not for its results.
        let field = match blocks.contains(&reference.step.as_str()) {
            true => of_block(&reference.output),
            false => self.field_within(blocks, Some(&reference.step), &reference.output),
        };
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('_');
        let is_made_up = [name, stem].contains(&&*reference.output) || is_result(stem);
        Some(if is_made_up { field } else { Field { title: spaced(name), ..field } })
    }
}

fn is_result(name: &str) -> bool {
    matches!(name, "result" | "results")
}

/// An output that no node declares.
fn of_block(name: &str) -> Field {
    let plain = |name: &str, en: &str, zh: &str| Field::new(name, Label::new(en, zh), Shape::Json);
    match name {
        FAILURES => {
            let fields = vec![
                plain(ITEM, "Item", "处理对象"),
                plain("step", "Step", "步骤"),
                plain("code", "Error code", "错误代码"),
                plain("message", "What went wrong", "出错原因"),
            ];
            Field { shape: Shape::Record { fields }, ..plain(name, "Failures", "失败的项") }
        }
        PASSES => plain(name, "Passes", "循环次数"),
        ITEM => plain(name, "Item", "处理对象"),
        _ if is_result(name) => plain(name, "Result", "结果"),
        _ => Field::new(name, spaced(name), Shape::Json),
    }
}

fn spaced(name: &str) -> Label {
    Label::verbatim(name.replace('_', " "))
}
