//! Walks a workflow without running it, and gathers what its steps can touch.

use std::collections::HashMap;
use std::path::Path;

use tenon_workflow::{
    Block, Catalog, Field, Param, Params, START, Step, StepKind, Type, Workflow, output,
};

use super::Grant;
use super::static_values::{GrantedFolders, Scope, StaticValue, texts};
use crate::run::MAX_CALL_DEPTH;
use crate::{Inputs, Value};

/// The most calls to other workflows that are followed, since their number can grow exponentially.
const MAX_CALLS: usize = 200;

/// The workflows that a workflow calls, by the id that it calls them by.
pub type CalledWorkflows = HashMap<String, Workflow>;

pub(super) struct GrantDeriver<'a> {
    pub catalog: &'a dyn Catalog,
    pub called: &'a CalledWorkflows,
    pub folder: &'a Path,
    pub grant: Grant,
    pub scope: Scope,
    /// Where the steps so far have read a file as text.
    pub text_folders: GrantedFolders,
    depth: usize,
    calls: usize,
}

impl Grant {
    /// The grant that `workflow` needs for these inputs in `folder`. Of [`Grant::workflows`], only
    /// those in `called` have been analysed.
    pub fn derive(
        workflow: &Workflow,
        inputs: &Inputs,
        folder: &Path,
        catalog: &dyn Catalog,
        called: &CalledWorkflows,
    ) -> Self {
        let (grant, scope, text_folders) = Default::default();
        let mut survey = GrantDeriver {
            catalog,
            called,
            folder,
            grant,
            scope,
            text_folders,
            depth: 0,
            calls: 0,
        };
        let given = |field: &Field| StaticValue {
            candidates: Some(vec![inputs.0.get(&field.name).cloned().unwrap_or_default()]),
            ..StaticValue::default()
        };
        survey.mailbox_of_trigger(workflow);
        survey.workflow(workflow, given);
        survey.grant.without_repeats()
    }
}

impl GrantDeriver<'_> {
    pub fn workflow(&mut self, workflow: &Workflow, input: impl Fn(&Field) -> StaticValue) {
        if self.depth > MAX_CALL_DEPTH || self.calls > MAX_CALLS {
            return;
        }
        let outer = std::mem::take(&mut self.scope);
        for field in &workflow.inputs {
            let mut known = input(field);
            if holds_paths(&field.ty()) {
                let paths = known.candidates.iter().flatten().flat_map(texts);
                known.areas.extend(paths.filter_map(|path| self.area_of(&path, &field.shape)));
            }
            self.scope.set(START, &field.name, known);
        }
        (self.depth, self.calls) = (self.depth + 1, self.calls + 1);
        self.steps(&workflow.enabled(self.catalog).steps);
        (self.depth, self.scope) = (self.depth - 1, outer);
    }

    fn steps(&mut self, steps: &[Step]) {
        for Step { id, kind, .. } in steps {
            match kind {
                StepKind::Node { node, params } => {
                    if let Some(form) = self.catalog.form(node) {
                        self.files_of(id, form, params);
                        self.outside_of(form, params);
                        self.mailboxes_of(form, params);
                    }
                }
                StepKind::If { branches, otherwise } => {
                    self.either(id, branches.iter().map(|it| &it.block).chain([otherwise]));
                }
                StepKind::Try { body, catch } => self.either(id, [body, catch].into_iter()),
                StepKind::Parallel { lanes } => lanes.iter().for_each(|lane| self.steps(lane)),
                StepKind::ForEach { items, batch, body, .. } => {
                    let mut item = self.scope.known(items);
                    let each = |list: Value| match list {
                        Value::List(items) if batch.is_none() => Some(items.to_vec()),
                        _ => None,
                    };
                    let lists = item.candidates.and_then(|it| it.into_iter().map(each).collect());
                    item.candidates = lists.map(|lists: Vec<_>| lists.concat());
                    self.scope.set(id, output::ITEM, item);
                    self.steps(&body.steps);
                    self.pass_on(id, &body.results);
                }
                StepKind::While { state, body, .. } => {
                    self.pass_on(id, state);
                    self.steps(&body.steps);
                    self.pass_on(id, &body.results);
                }
            }
        }
    }

    /// Analyses blocks of which only one runs. Each result may come from any of them.
    fn either<'b>(&mut self, id: &str, blocks: impl Iterator<Item = &'b Block>) {
        let mut results: HashMap<&str, StaticValue> = HashMap::new();
        for block in blocks {
            self.steps(&block.steps);
            for (name, param) in &block.results {
                let StaticValue { candidates, areas } = self.scope.known(param);
                let none_yet =
                    || StaticValue { candidates: Some(Vec::new()), ..StaticValue::default() };
                let all = results.entry(name).or_insert_with(none_yet);
                all.candidates =
                    all.candidates.take().zip(candidates).map(|(a, b)| [a, b].concat());
                all.areas.extend(areas);
            }
        }
        results.into_iter().for_each(|(name, known)| self.scope.set(id, name, known));
    }

    /// Records values that a loop gathers or updates. Their folders are still known, but their
    /// exact values are not.
    fn pass_on(&mut self, id: &str, params: &Params) {
        for (name, param) in params {
            let areas = self.scope.known(param).areas;
            self.scope.set(id, name, StaticValue { candidates: None, areas });
        }
    }

    /// Every text that a parameter can be, if that is known before the run.
    pub fn texts(&self, param: &Param) -> Option<Vec<String>> {
        let values = self.scope.known(param).candidates?;
        Some(values.iter().flat_map(texts).filter(|text| !text.trim().is_empty()).collect())
    }
}

pub(super) fn holds_paths(ty: &Type) -> bool {
    match ty {
        Type::List(item) => holds_paths(item),
        other => *other == Type::Path,
    }
}
