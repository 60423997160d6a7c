//! What each control block lets its own steps see, and what it gives to later ones.

use tenon_messages::msg;

use super::{MAX_PASSES, Outputs, Validator, missing_value, wrong_type};
use crate::output::{ERROR, FAILURES, INDEX, ITEM, PASSES};
use crate::{Block, Code, Label, Param, Params, Problem, Step, StepKind, Type};

/// Each lane is a thread.
pub const MAX_LANES: usize = 16;

impl<'a> Validator<'a> {
    /// The outputs of a control block, whose steps lie at `depth`.
    pub(super) fn control(&mut self, step: &'a Step, depth: usize) -> Outputs {
        let id = step.id.as_str();
        match &step.kind {
            StepKind::Node { .. } => Outputs::new(),
            StepKind::If { branches, otherwise } => {
                if branches.is_empty() {
                    self.bad_block(id, msg!("workflow.no_condition"), msg!("workflow.add_branch"));
                }
                let mut results = Vec::new();
                for (place, branch) in branches.iter().enumerate() {
                    self.condition(id, place, &branch.condition);
                    results.push(self.block(id, &branch.block, Outputs::new(), depth));
                }
                results.push(self.block(id, otherwise, Outputs::new(), depth));
                self.shared(id, results)
            }
            StepKind::Try { body, catch } => {
                let done = self.block(id, body, Outputs::new(), depth);
                let caught =
                    self.block(id, catch, [(ERROR.into(), Some(Type::Json))].into(), depth);
                self.shared(id, vec![done, caught])
            }
            StepKind::ForEach { items, batch, keep_going, body } => {
                let mut item = self.item_of(id, items);
                if let Some(size) = batch {
                    self.in_range(id, "batch", *size, 1.0, u32::MAX.into());
                    item = item.map(Type::list_of);
                }
                let locals = [(ITEM.into(), item), (INDEX.into(), Some(Type::Number))];
                let collected = lists_of(self.block(id, body, locals.into(), depth));
                let failures =
                    keep_going.then(|| (FAILURES.into(), Some(Type::list_of(Type::Json))));
                self.joined(id, collected, failures)
            }
            StepKind::While { state, condition, max_passes, body, next } => {
                self.in_range(id, "max_passes", *max_passes, 1.0, MAX_PASSES.into());
                self.while_loop(id, state, condition, body, next, depth)
            }
            StepKind::Parallel { lanes } => {
                self.in_range(id, "lanes", lanes.len() as f64, 1.0, MAX_LANES as f64);
                let outside = self.scope.len();
                let mut finished = Vec::new();
                for lane in lanes {
                    self.steps(lane, depth);
                    finished.extend(self.scope.drain(outside..));
                }
                self.scope.extend(finished);
                Outputs::new()
            }
        }
    }

    fn while_loop(
        &mut self,
        id: &'a str,
        state: &Params,
        condition: &Param,
        body: &'a Block,
        next: &Params,
        depth: usize,
    ) -> Outputs {
        let mut types = self.types_of(id, state);
        // A state that starts as plain data may hold anything later.
        types.values_mut().for_each(|ty| *ty = ty.take().filter(Type::holds_handles));
        let outside = self.scope.len();
        let locals = self.joined(id, types.clone(), [(INDEX.into(), Some(Type::Number))]);
        self.scope.insert(id, Some(locals));
        self.condition(id, 0, condition);
        self.steps(&body.steps, depth);
        let collected = lists_of(self.types_of(id, &body.results));
        if self.types_of(id, next).keys().any(|name| !state.contains_key(name)) {
            self.bad_block(id, msg!("workflow.unknown_state"), msg!("workflow.add_to_state"));
        }
        self.scope.truncate(outside);
        self.joined(id, types, collected.into_iter().chain([(PASSES.into(), Some(Type::Number))]))
    }

    /// The types of a block's results. Its steps see `locals` as outputs of the step `id`.
    fn block(&mut self, id: &'a str, block: &'a Block, locals: Outputs, depth: usize) -> Outputs {
        let outside = self.scope.len();
        if !locals.is_empty() {
            self.scope.insert(id, Some(locals));
        }
        self.steps(&block.steps, depth);
        let results = self.types_of(id, &block.results);
        self.scope.truncate(outside);
        results
    }

    fn condition(&mut self, id: &str, branch: usize, condition: &Param) {
        // Other values are false when empty or zero, but a template as a condition is always a
        // mistake.
        let checked = match condition {
            Param::Constant(value) if value.is_null() => Err(missing_value()),
            Param::Template(_) => Err(wrong_type(Type::Boolean.label(), &Type::Text)),
            _ => self.type_of(condition),
        };
        self.note(checked, id, &condition_field(branch));
    }

    fn item_of(&mut self, id: &str, items: &Param) -> Option<Type> {
        let item = self.type_of(items).and_then(|ty| match ty {
            _ if *items == Param::Constant(().into()) => Err(missing_value()),
            Some(Type::List(item)) => Ok(Some(*item)),
            None | Some(Type::Json) => Ok(None),
            Some(other) => Err(wrong_type(msg!("type.any_list"), &other)),
        });
        self.note(item, id, "items").flatten()
    }

    /// The results that all of several blocks give, of which one runs.
    fn shared(&mut self, id: &str, mut results: Vec<Outputs>) -> Outputs {
        let first = results.swap_remove(0);
        if !results.iter().all(|other| alike(&first, other)) {
            let hint = msg!("workflow.branches_differ.hint");
            self.bad_block(id, msg!("workflow.branches_differ"), hint);
        }
        first
    }

    fn joined(
        &mut self,
        id: &str,
        mut outputs: Outputs,
        more: impl IntoIterator<Item = (String, Option<Type>)>,
    ) -> Outputs {
        for (name, ty) in more {
            if outputs.insert(name.clone(), ty).is_some() {
                self.bad_block(
                    id,
                    msg!("workflow.name_taken", name),
                    msg!("workflow.choose_another"),
                );
            }
        }
        outputs
    }

    fn bad_block(&mut self, id: &str, message: Label, hint: Label) {
        self.problems.push(Problem::new(Code::BadBlock, message, hint).at(id));
    }
}

/// What a problem calls the condition of a block's branch, which counts from 0.
pub fn condition_field(branch: usize) -> String {
    if branch == 0 { "condition".to_owned() } else { format!("condition_{}", branch + 1) }
}

fn lists_of(outputs: Outputs) -> Outputs {
    outputs.into_iter().map(|(name, ty)| (name, ty.map(Type::list_of))).collect()
}

fn alike(first: &Outputs, other: &Outputs) -> bool {
    first.len() == other.len()
        && first.iter().all(|(name, ty)| match (ty, other.get(name)) {
            (Some(ty), Some(Some(other))) => ty.accepts(other),
            (_, found) => found.is_some(),
        })
}
