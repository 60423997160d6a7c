//! Completes `if`, `try` and `parallel` blocks, and works out their results.

use super::Enricher;
use super::scope::{Entry, Source};
use crate::output::ERROR;
use crate::{
    Argument, Block, Branch, Formula, Param, Params, PlanBranch, PlanKind, PlanStep, Reference,
    Step, StepKind, Type,
};

impl Enricher<'_> {
    pub(super) fn branches(
        &mut self,
        step: &PlanStep,
        conditional: &[PlanBranch],
        otherwise: &[PlanStep],
        later: &[&PlanStep],
    ) -> StepKind {
        // A condition may need a step that reads a file, which has to come before the block.
        let conditions: Vec<Param> =
            conditional.iter().map(|it| self.expression(&it.condition)).collect();
        conditions.iter().for_each(|condition| self.mark_used(condition));
        let planned = conditional.iter().map(|branch| branch.steps.as_slice()).chain([otherwise]);
        let mut blocks = self.alternatives(step, &planned.collect::<Vec<_>>(), None, later);
        let otherwise = blocks.pop().unwrap_or_default();
        let branch = |(condition, block)| Branch { condition, block };
        StepKind::If {
            branches: conditions.into_iter().zip(blocks).map(branch).collect(),
            otherwise,
        }
    }

    pub(super) fn attempt(
        &mut self,
        step: &PlanStep,
        body: &[PlanStep],
        catch: &[PlanStep],
        later: &[&PlanStep],
    ) -> StepKind {
        let mut blocks = self.alternatives(step, &[body, catch], Some(ERROR), later);
        let (catch, body) = (blocks.pop().unwrap_or_default(), blocks.pop().unwrap_or_default());
        StepKind::Try { body, catch }
    }

    pub(super) fn lanes(&mut self, planned: &[Vec<PlanStep>], later: &[&PlanStep]) -> StepKind {
        let (mut lanes, mut finished) = (Vec::new(), Vec::new());
        for lane in planned {
            let (steps, made) = self.inside_block(|this, mark| {
                this.sequence(lane, later);
                this.scope.leave(mark)
            });
            lanes.push(steps);
            finished.extend(made);
        }
        self.scope.extend(finished);
        StepKind::Parallel { lanes }
    }

    /// Completes blocks of which only one runs to its end. The last one also sees `last_local`.
    fn alternatives(
        &mut self,
        step: &PlanStep,
        planned: &[&[PlanStep]],
        last_local: Option<&str>,
        later: &[&PlanStep],
    ) -> Vec<Block> {
        let id = step.id.as_str();
        // If one branch produces a value that a later step needs, every branch must have it as a
        // result.
        let mut outputs: Vec<(String, Type)> = (Type::HANDLES.into_iter())
            .filter(|_| step.results.is_empty())
            .filter(|ty| self.makes(planned.iter().copied().flatten(), ty))
            .filter(|ty| self.wants(later.iter().copied(), ty))
            .map(|ty| (ty.to_string(), ty))
            .collect();

        let moves = self.scope.moves();
        let (mut blocks, mut endings, mut types) = (Vec::new(), Vec::new(), Vec::new());
        for (place, steps) in planned.iter().enumerate() {
            let (steps, results) = self.inside_block(|this, mark| {
                if let Some(local) = last_local.filter(|_| place + 1 == planned.len()) {
                    this.scope.push(Reference::new(id, local), Type::Json, Source::Named);
                }
                this.sequence(steps, later);
                if let Some(named) = step.results.get(place) {
                    let results = this.params(named);
                    this.save_leftovers(mark);
                    let is_given = |name: &String| results[name] != Param::Constant(().into());
                    types.extend(this.types_of(&results).into_iter().filter(|it| is_given(&it.0)));
                    return results;
                }
                let mut results = Params::new();
                for (name, ty) in &outputs {
                    if let Some(reference) = this.content(ty, &Params::new()) {
                        this.scope.mark_used(&reference);
                        results.insert(name.clone(), Param::Ref(reference));
                    }
                }
                this.save_leftovers(mark);
                endings.push(this.last_plain_output(mark));
                results
            });
            self.scope.restore_moves(&moves);
            blocks.push(Block { steps, results });
        }

        outputs.extend(unify(&mut blocks, &types));

        // Plain data becomes a result too: each branch's last output, or null if it has none.
        let mut types = endings.iter().flatten().map(|entry| &entry.ty);
        if let Some(first) = types.next() {
            const RESULT: &str = "result";
            let is_mixed = types.any(|ty| ty != first);
            let ty = if is_mixed { Type::Json } else { first.clone() };
            for (block, ending) in blocks.iter_mut().zip(&endings) {
                let result = match ending {
                    Some(entry) if is_mixed => Param::Expression(entry.reference.to_string()),
                    Some(entry) => Param::Ref(entry.reference.clone()),
                    None => Param::Constant(serde_json::Value::Null),
                };
                block.results.insert(RESULT.to_owned(), result);
            }
            let is_sure = endings.iter().all(Option::is_some);
            let source = if is_sure { Source::Work } else { Source::Named };
            self.scope.push(Reference::new(id, RESULT), ty, source);
        }
        for (name, ty) in outputs.drain(..) {
            let is_given =
                |block: &Block| block.results.get(&name) != Some(&Param::Constant(().into()));
            let source = if blocks.iter().all(is_given) { Source::Work } else { Source::Named };
            self.scope.push(Reference::new(id, name), ty, source);
        }
        blocks
    }

    /// The first unused output of plain data, of the last step since `mark` that has one.
    pub(super) fn last_plain_output(&self, mark: usize) -> Option<Entry> {
        let plain = || self.scope.unused(mark).filter(|entry| !entry.ty.holds_handles());
        let step = &plain().last()?.reference.step;
        plain().find(|entry| entry.reference.step == *step).cloned()
    }

    /// Runs `complete` in a block of its own, and returns that block's steps.
    pub(super) fn inside_block<T>(
        &mut self,
        complete: impl FnOnce(&mut Self, usize) -> T,
    ) -> (Vec<Step>, T) {
        let outer_steps = std::mem::take(&mut self.steps);
        let mark = self.scope.mark();
        let outcome = complete(self, mark);
        self.scope.leave(mark);
        (std::mem::replace(&mut self.steps, outer_steps), outcome)
    }

    /// Whether one of `steps` gives a value of type `ty`.
    fn makes<'s>(&self, steps: impl IntoIterator<Item = &'s PlanStep>, ty: &Type) -> bool {
        steps.into_iter().flat_map(PlanStep::with_inner).any(|step| {
            let PlanKind::Node { node, .. } = &step.kind else { return false };
            self.catalog.form(node).is_some_and(|form| form.outputs.iter().any(|f| f.ty() == *ty))
        })
    }

    /// Whether one of `steps` needs a value of type `ty` that the plan leaves implicit.
    pub(super) fn wants<'s>(
        &self,
        steps: impl IntoIterator<Item = &'s PlanStep>,
        ty: &Type,
    ) -> bool {
        let names_it = |formula: Formula| formula.roots().contains(&ty.to_string());
        steps.into_iter().flat_map(PlanStep::with_inner).any(|step| match &step.kind {
            PlanKind::Node { node, arguments } => {
                let mut inputs = self.catalog.form(node).into_iter().flat_map(|form| &form.inputs);
                inputs.any(|field| match arguments.get(&field.name) {
                    Some(Argument::Template { template }) => names_it(Formula::Template(template)),
                    Some(Argument::Expression { expression }) => {
                        names_it(Formula::Expression(expression))
                    }
                    Some(Argument::Constant(value)) if !value.is_null() => false,
                    _ => field.is_required() && field.ty() == *ty,
                })
            }
            PlanKind::If { branches, .. } => {
                branches.iter().any(|branch| names_it(Formula::Expression(&branch.condition)))
            }
            _ => false,
        })
    }
}

/// The type of each named result. One whose type differs from block to block becomes plain data.
fn unify(blocks: &mut [Block], types: &[(String, Type)]) -> Vec<(String, Type)> {
    let mut unified: Vec<(String, Type)> = Vec::new();
    for (name, ty) in types {
        match unified.iter_mut().find(|(known, _)| known == name) {
            None => unified.push((name.clone(), ty.clone())),
            Some((_, known)) if known == ty => {}
            Some((_, known)) => {
                *known = Type::Json;
                for result in blocks.iter_mut().filter_map(|block| block.results.get_mut(name)) {
                    if let Param::Ref(reference) = result {
                        *result = Param::Expression(reference.to_string());
                    }
                }
            }
        }
    }
    unified
}
