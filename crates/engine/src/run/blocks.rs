//! If, try, parallel and while.

use std::cell::Cell;
use std::sync::Arc;
use std::thread;

use tenon_workflow::output::{ERROR, INDEX, PASSES};
use tenon_workflow::{Block, Branch, MAX_DEPTH, Param, Params, Step};

use super::retry::CompletedSteps;
use super::{Runner, StepFailure};
use crate::effects::EffectGate;
use crate::value::SizeBudget;
use crate::{Fault, Value, Values, fault};

impl<'w> Runner<'w> {
    /// Runs a block, whose steps see `locals` as outputs of the step `id`. Only the block's results
    /// are visible afterwards.
    pub(super) fn block(
        &mut self,
        id: &'w str,
        block: &'w Block,
        locals: Values,
    ) -> Result<Values, StepFailure> {
        self.inside(id, locals, |this| {
            this.steps(&block.steps)?;
            this.values(&block.results).map_err(StepFailure::at(id))
        })
    }

    fn inside<T: Send>(
        &mut self,
        id: &'w str,
        locals: Values,
        work: impl FnOnce(&mut Self) -> T + Send,
    ) -> T {
        let outside = self.scope.len();
        self.scope.insert(id, Arc::new(locals));
        let outcome = one_level_deeper(|| work(self));
        self.scope.truncate(outside);
        outcome
    }

    pub(super) fn choose(
        &mut self,
        id: &'w str,
        branches: &'w [Branch],
        otherwise: &'w Block,
    ) -> Result<Values, StepFailure> {
        for Branch { condition, block } in branches {
            if self.value(condition).map_err(StepFailure::at(id))?.is_true() {
                return self.block(id, block, Values::new());
            }
        }
        self.block(id, otherwise, Values::new())
    }

    pub(super) fn try_catch(
        &mut self,
        id: &'w str,
        body: &'w Block,
        catch: &'w Block,
    ) -> Result<Values, StepFailure> {
        match self.block(id, body, Values::new()) {
            Err(failure) if self.can_go_on(&failure) => {
                let error = Value::Record(failure.to_values().into());
                self.block(id, catch, [(ERROR.to_owned(), error)].into())
            }
            outcome => outcome,
        }
    }

    /// The first failure stops the other lanes.
    pub(super) fn parallel(&mut self, lanes: &'w [Vec<Step>]) -> Result<Values, StepFailure> {
        let gate =
            EffectGate { cancel: self.files.gate.cancel.child_token(), ..self.files.gate.clone() };
        let ended: Vec<_> = thread::scope(|threads| {
            let start = |lane: &'w Vec<Step>| {
                let mut runner = self.fork(gate.clone(), self.listener);
                runner.done = self.done.split_off(lane);
                threads.spawn(move || {
                    let outcome =
                        runner.steps(lane).inspect_err(|_| runner.files.gate.cancel.cancel());
                    (runner, outcome)
                })
            };
            let running: Vec<_> = lanes.iter().map(start).collect();
            running
                .into_iter()
                .map(|lane| lane.join().unwrap_or_else(|p| std::panic::resume_unwind(p)))
                .collect()
        });
        let mut failures = Vec::new();
        for (lane, outcome) in ended {
            self.tallies.merge(lane.tallies);
            self.scope.extend(lane.scope);
            self.done.extend(lane.done);
            failures.extend(outcome.err());
        }
        let cause = failures.into_iter().min_by_key(|failure| failure.fault.is_cancellation());
        cause.map_or(Ok(Values::new()), Err)
    }

    pub(super) fn repeat(
        &mut self,
        id: &'w str,
        mut state: Values,
        condition: &'w Param,
        max_passes: u32,
        body: &'w Block,
        next: &'w Params,
    ) -> Result<Values, StepFailure> {
        let here = StepFailure::at(id);
        let mut gathered = Gathered::of(body);
        let mut passes = 0;
        loop {
            self.files.gate.check().map_err(here)?;
            let mut locals = state.clone();
            locals.insert(INDEX.to_owned(), Value::Number(passes.into()));
            let (pass, done) = self.in_pass(None, CompletedSteps::default(), |this| {
                this.inside(id, locals, |this| {
                    if !this.value(condition).map_err(here)?.is_true() {
                        return Ok(None);
                    }
                    if passes == max_passes {
                        return Err(here(fault!("run.too_many_passes", max_passes)));
                    }
                    this.steps(&body.steps)?;
                    Ok(Some((
                        this.values(&body.results).map_err(here)?,
                        this.values(next).map_err(here)?,
                    )))
                })
            });
            if done.has_effect() && self.program.with_effects.contains(id) {
                self.done.add_interrupted(id);
            }
            let Some((results, changed)) = pass? else { break };
            check_state(&changed).map_err(here)?;
            gathered.add(results);
            state.extend(changed);
            passes += 1;
        }
        state.extend(gathered.into_lists());
        state.insert(PASSES.to_owned(), Value::Number(passes.into()));
        Ok(state)
    }
}

/// A thread's stack is enough for one workflow's blocks, but not for those of all that it calls.
fn one_level_deeper<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    /// Also after a panic, since the thread may serve another run.
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            DEPTH.set(self.0);
        }
    }

    let outside = Restore(DEPTH.replace(DEPTH.get() + 1));
    if outside.0 < MAX_DEPTH {
        return work();
    }
    thread::scope(|threads| threads.spawn(work).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Limits the size of a while loop's state, which can double with each pass.
fn check_state(state: &Values) -> Result<(), Fault> {
    state.iter().try_for_each(|(name, value)| {
        SizeBudget::new().take_all(value, 0).map_err(|why| fault!("run.state_too_large", name, why))
    })
}

/// The results of a loop's passes so far.
pub(super) struct Gathered<'w>(Vec<(&'w String, Vec<Value>)>);

impl<'w> Gathered<'w> {
    pub fn of(body: &'w Block) -> Self {
        Self(body.results.keys().map(|name| (name, Vec::new())).collect())
    }

    pub fn add(&mut self, results: Values) {
        self.0
            .iter_mut()
            .zip(results.into_values())
            .for_each(|((_, list), value)| list.push(value));
    }

    /// The results of the pass at index `count`, among those that gave results.
    pub fn get(&self, count: usize) -> Values {
        self.0.iter().map(|(name, list)| ((*name).clone(), list[count].clone())).collect()
    }

    pub fn into_lists(self) -> Values {
        self.0.into_iter().map(|(name, list)| (name.clone(), Value::List(list.into()))).collect()
    }
}
