//! Reads the blocks that choose or fork. A name that a branch sets becomes a result of its block.

use indexmap::IndexSet;
use tenon_messages::msg;
use tenon_workflow::{Arguments, PlanBranch, PlanKind, PlanStep, Reference, Type, output};

use super::settings::Settings;
use super::types::common;
use super::{Binding, Lowered, Names, Reader, argument, condition, free_key};
use crate::syntax::{Expr, Kind, Statement};

/// `if …: … continue` and the `rest` of its pass, as one if with the rest under its else.
pub(super) fn guard(statement: &Statement, rest: &[Statement]) -> Option<Statement> {
    let Kind::If { branches, otherwise } = &statement.kind else { return None };
    let continues =
        |body: &[Statement]| matches!(body.last().map(|it| &it.kind), Some(Kind::Continue));
    if rest.is_empty() || !branches.iter().all(|(_, body)| continues(body)) {
        return None;
    }
    let rest = [&otherwise[..], rest].concat();
    let kind = match &branches[..] {
        [(test, only)] if only.len() == 1 => {
            let opposite = match test {
                Expr::Unary("not", inner) => (**inner).clone(),
                _ => Expr::Unary("not", Box::new(test.clone())),
            };
            Kind::If { branches: vec![(opposite, rest)], otherwise: Vec::new() }
        }
        _ => Kind::If { branches: branches.clone(), otherwise: rest },
    };
    Some(Statement { kind, ..statement.clone() })
}

impl Reader<'_> {
    pub(super) fn branches(
        &mut self,
        conditional: &[(Expr, Vec<Statement>)],
        otherwise: &[Statement],
        settings: &Settings,
        ends_pass: bool,
    ) -> Lowered<()> {
        let mut tests = Vec::new();
        for (place, (test, _)) in conditional.iter().enumerate() {
            let lower = |this: &mut Self| this.value(test);
            tests.push(if place == 0 { lower(self) } else { self.without_effects(lower) }?);
        }
        let mut step = self.new_block("if", settings)?;
        let bodies = conditional.iter().map(|(_, body)| &body[..]).chain([otherwise]);
        let bodies: Vec<_> = bodies.map(|body| (self.names.clone(), body)).collect();
        let mut blocks = self.alternatives(&mut step, bodies, ends_pass)?;
        let otherwise = blocks.pop().unwrap_or_default();
        let branch = |(test, steps): (&Expr, _)| PlanBranch { condition: condition(test), steps };
        let branches = tests.iter().zip(blocks).map(branch).collect();
        self.steps.push(PlanStep { kind: PlanKind::If { branches, otherwise }, ..step });
        Ok(())
    }

    pub(super) fn attempt(
        &mut self,
        body: &[Statement],
        error: Option<&str>,
        catch: Option<&[Statement]>,
        settings: &Settings,
        ends_pass: bool,
    ) -> Lowered<()> {
        if catch.is_none() && !self.is_prefix {
            return Err(msg!("notation.try_without_except"));
        }
        let mut step = self.new_block("try", settings)?;
        let mut in_catch = self.names.clone();
        let failure = Binding::Value(Expr::output(&step.id, output::ERROR));
        in_catch.extend(error.map(|name| (name.to_owned(), failure)));
        let bodies = vec![(self.names.clone(), body), (in_catch, catch.unwrap_or_default())];
        let mut blocks = self.alternatives(&mut step, bodies, ends_pass)?;
        let (catch, body) = (blocks.pop().unwrap_or_default(), blocks.pop().unwrap_or_default());
        self.steps.push(PlanStep { kind: PlanKind::Try { body, catch }, ..step });
        Ok(())
    }

    /// Later steps see those of every lane, so the lanes' names simply carry on.
    pub(super) fn lanes(&mut self, bodies: &[Vec<Statement>], settings: &Settings) -> Lowered<()> {
        let step = self.new_block("parallel", settings)?;
        let (before, mut lanes) = (self.names.clone(), Vec::new());
        for body in bodies {
            let (steps, names) = self.inside(before.clone(), body, false)?;
            lanes.push(steps);
            for (name, binding) in
                names.into_iter().filter(|(name, it)| before.get(name) != Some(it))
            {
                let is_rival = self.names.get(&name) != before.get(&name);
                let rival = Binding::Unusable(msg!("notation.set_in_several_lanes"));
                self.names.insert(name, if is_rival { rival } else { binding });
            }
        }
        self.steps.push(PlanStep { kind: PlanKind::Parallel { lanes }, ..step });
        Ok(())
    }

    /// Reads blocks of which only one runs to its end, and gives `step` their results.
    fn alternatives(
        &mut self,
        step: &mut PlanStep,
        bodies: Vec<(Names, &[Statement])>,
        ends_pass: bool,
    ) -> Lowered<Vec<Vec<PlanStep>>> {
        let read = bodies.into_iter().map(|(names, body)| self.inside(names, body, ends_pass));
        let (blocks, endings): (Vec<_>, Vec<Names>) =
            read.collect::<Lowered<Vec<_>>>()?.into_iter().unzip();
        if !step.results.is_empty() {
            return Ok(blocks);
        }
        let changed =
            endings.iter().flatten().filter(|(name, it)| self.names.get(*name) != Some(it));
        let changed: IndexSet<String> = changed.map(|(name, _)| name.clone()).collect();
        step.results = vec![Arguments::new(); blocks.len()];
        for name in changed {
            let value = |names: &Names| match names.get(&name)? {
                Binding::Value(value) | Binding::Gathering(value) => {
                    self.settle(value.clone()).ok()
                }
                Binding::Unusable(_) => None,
            };
            let Some(values) = endings.iter().map(value).collect::<Option<Vec<Expr>>>() else {
                self.names
                    .insert(name, Binding::Unusable(msg!("notation.not_set_in_every_branch")));
                continue;
            };
            let key = free_key(&name, &step.results[0]);
            for (results, value) in step.results.iter_mut().zip(&values) {
                results.insert(key.clone(), argument(value));
            }
            let types = values.iter().filter(|it| **it != Expr::NULL).map(|it| self.type_of(it));
            let (result, ty) = (Reference::new(&step.id, &key), types.reduce(common));
            self.types.insert(result.clone(), ty.unwrap_or(Type::Json));
            self.optional.insert(result);
            let value = Expr::output(&step.id, &key);
            let binding = match self.names.get(&name) {
                Some(Binding::Gathering(_)) => Binding::Gathering(value),
                _ => Binding::Value(value),
            };
            self.names.insert(name, binding);
        }
        step.results.retain(|results| !results.is_empty());
        Ok(blocks)
    }
}
