//! For-each, on all cores where that pays. [`crate::effects::Gate`] keeps the passes' order.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tenon_workflow::output::{FAILURES, INDEX, ITEM};
use tenon_workflow::{Block, Label, Param, Reference};

use super::blocks::Gathered;
use super::report::{FailedItems, item_name};
use super::{Failure, Note, Runner};
use crate::effects::{Gate, LoopItems, Pass, Turnstile};
use crate::{Fault, Value, Values};

/// Shorter passes would spend more on handing over between threads than they gain.
const WORTH_THREADS: Duration = Duration::from_millis(1);

/// A loop, and what its passes have given so far.
struct Loop<'w, 'i> {
    id: &'w str,
    items: &'i Arc<LoopItems>,
    keep_going: bool,
    gathered: Gathered<'w>,
    failures: Vec<Value>,
    first_failure: Option<Failure>,
}

impl<'w> Runner<'w> {
    pub(super) fn items(
        &self,
        items: &'w Param,
        batch: Option<u32>,
    ) -> Result<Arc<[Value]>, Fault> {
        match (self.value(items)?, batch) {
            (Value::List(items), None) => Ok(items),
            (Value::List(items), Some(size)) => {
                Ok(items.chunks(size as usize).map(|batch| Value::List(batch.into())).collect())
            }
            (other, _) => {
                Err(Fault::bad_value("items", format!("must be a list, not {}", other.summary())))
            }
        }
    }

    pub(super) fn for_each(
        &mut self,
        id: &'w str,
        items: Arc<[Value]>,
        body: &'w Block,
        keep_going: bool,
    ) -> Result<Values, Failure> {
        let shared = Arc::new(LoopItems::new(items));
        let items = shared.values();
        let mut state = Loop {
            id,
            items: &shared,
            keep_going,
            gathered: Gathered::of(body),
            failures: Vec::new(),
            first_failure: None,
        };
        let started = Instant::now();
        for index in 0..items.len() {
            // Inside a pass that is ahead of others, the cores are taken already.
            let is_slow = index > 0 && started.elapsed().div_f64(index as f64) > WORTH_THREADS;
            if is_slow && index + 1 < items.len() && self.files.gate.pass.is_none() {
                self.spread(&mut state, body, index)?;
                break;
            }
            let outcome = self.pass(id, body, &shared, index);
            self.finish_pass(&mut state, index, outcome)?;
        }
        // A step that reads the failures deals with them, as a catch would.
        if let Some(failure) = state.first_failure
            && !self.program.read.contains(&Reference::new(id, FAILURES))
        {
            if state.failures.len() == items.len() {
                return Err(failure);
            }
            let (failed, of) = (state.failures.len(), items.len());
            self.tallies.add_failed_items(FailedItems { failed, of, first: failure });
        }
        let mut outputs = state.gathered.into_lists();
        outputs
            .extend(keep_going.then(|| (FAILURES.to_owned(), Value::List(state.failures.into()))));
        Ok(outputs)
    }

    fn pass(
        &mut self,
        id: &'w str,
        body: &'w Block,
        items: &Arc<LoopItems>,
        index: usize,
    ) -> Result<Values, Failure> {
        self.files.gate.check().map_err(Failure::at(id))?;
        let item = &items.values()[index];
        let locals =
            [(ITEM.to_owned(), item.clone()), (INDEX.to_owned(), Value::Number(index as f64))];
        let outer_item = self.item.replace(item.clone());
        // A counter is no source: each of its passes may write the same file anew.
        let source = (!matches!(item, Value::Number(_))).then(|| (items.clone(), index));
        let outcome = self.in_pass(source, |this| this.block(id, body, locals.into()));
        self.item = outer_item;
        outcome
    }

    fn finish_pass(
        &mut self,
        state: &mut Loop,
        index: usize,
        outcome: Result<Values, Failure>,
    ) -> Result<(), Failure> {
        let items = state.items.values();
        let item = &items[index];
        match outcome {
            Ok(results) => state.gathered.add(results),
            Err(failure) if state.keep_going && self.can_go_on(&failure) => {
                self.tallies.notes.add(failure_note(state.id, item, &failure));
                let mut record = failure.to_values();
                record.shift_insert(0, ITEM.to_owned(), item.clone());
                state.failures.push(Value::Record(record.into()));
                state.first_failure.get_or_insert_with(|| failure.during(item));
            }
            Err(failure) => return Err(failure.during(item)),
        }
        self.report(state.id, true, Some((index + 1, items.len())));
        Ok(())
    }

    /// Runs the passes from `first` on, one a core at a time, and finishes them in order.
    fn spread(
        &mut self,
        state: &mut Loop<'w, '_>,
        body: &'w Block,
        first: usize,
    ) -> Result<(), Failure> {
        let (id, items, count) = (state.id, state.items, state.items.values().len());
        let template = self.fork(self.files.gate.clone(), None);
        let turnstile = Arc::new(Turnstile::starting_at(first));
        let next = AtomicUsize::new(first);
        let shared = Mutex::new((self, state, Ok(())));
        let work = || {
            let _on_panic = ReleaseOthers(&turnstile);
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= count {
                    return;
                }
                let run = || {
                    let pass = Arc::new(Pass::new(turnstile.clone(), index));
                    let gate = Gate { pass: Some(pass.clone()), ..template.files.gate.clone() };
                    let mut runner = template.fork(gate, None);
                    let outcome = runner.pass(id, body, items, index);
                    pass.take_turn().map(|()| (outcome, runner.tallies))
                };
                let (outcome, tallies) = loop {
                    match run() {
                        Ok(ended) => break ended,
                        Err(fault) if fault.is_cancellation() => return,
                        Err(_stale) => {}
                    }
                };
                let (runner, state, result) =
                    &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
                for step in runner.tallies.absorb(tallies) {
                    runner.report(step, false, None);
                }
                *result = runner.finish_pass(state, index, outcome);
                turnstile.give_turn_to(result.is_ok().then_some(index + 1));
                if result.is_err() {
                    return;
                }
            }
        };
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        thread::scope(|threads| {
            (1..cores.min(count - first)).for_each(|_| drop(threads.spawn(work)));
            work();
        });
        shared.into_inner().unwrap_or_else(PoisonError::into_inner).2
    }
}

fn failure_note(step: &str, item: &Value, failure: &Failure) -> Note {
    let cause = &failure.fault.message;
    Note {
        step: step.to_owned(),
        code: "run.item_failed".to_owned(),
        message: Label::new(format!("Failed: {cause}."), format!("这一项失败了：{cause}。")),
        item: Some(item_name(item)),
        more: 0,
    }
}

/// Keeps a panic in one thread from leaving the others to wait for its turn for ever.
struct ReleaseOthers<'t>(&'t Turnstile);

impl Drop for ReleaseOthers<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.give_turn_to(None);
        }
    }
}
