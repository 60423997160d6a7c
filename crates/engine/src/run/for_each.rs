//! The for-each loop. Slow passes run on all cores, and [`crate::effects::EffectGate`] keeps their
//! effects in order.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tenon_messages::msg;
use tenon_workflow::output::{FAILURES, INDEX, ITEM};
use tenon_workflow::{Block, Param, Reference};

use super::blocks::Gathered;
use super::handled::PassEnd;
use super::report::{FailedItems, item_name};
use super::retry::{CompletedSteps, Item, ItemState, match_items};
use super::{LoopRecord, Runner, StepFailure, StepNote};
use crate::effects::{EffectGate, LoopItems, Pass, PassOrder};
use crate::value::Saved;
use crate::{Fault, Value, Values};

/// The code of the note for a failed item, in a loop that keeps going.
pub const ITEM_FAILED: &str = "run.item_failed";

/// Passes shorter than this run on one thread, since switching threads would cost more than it
/// saves.
const WORTH_THREADS: Duration = Duration::from_millis(1);

/// A loop, and what its passes have given so far.
struct Loop<'w, 'i> {
    id: &'w str,
    items: &'i Arc<LoopItems>,
    keep_going: bool,
    gathered: Gathered<'w>,
    failures: Vec<Value>,
    /// The failure to report at the end, in a retry of a loop without `keep_going`.
    deferred: Option<StepFailure>,
    record: LoopRecord,
    /// In a retry, each item's state from the earlier run.
    earlier: &'i [Item],
    /// By index, the progress of each pass that failed or that contains an unfinished loop.
    unfinished: HashMap<usize, UnfinishedPass>,
    /// How many passes have ended, in any way.
    ended: usize,
    /// Whether a successful pass is enough to mark its item as handled.
    end_of_pass: Option<PassEnd>,
}

struct UnfinishedPass {
    done: CompletedSteps,
    gave_results: bool,
}

type Ended = (Result<Values, StepFailure>, CompletedSteps);

impl Loop<'_, '_> {
    /// How far each item has come, for a retry.
    fn item_states(&mut self) -> Vec<Item> {
        let (mut states, mut gathered) = (Vec::new(), 0);
        for (index, value) in self.items.values().iter().enumerate() {
            let (earlier, pass) = (self.earlier.get(index), self.unfinished.remove(&index));
            let has_ended = index < self.ended;
            let gave_results = has_ended && pass.as_ref().is_none_or(|it| it.gave_results);
            states.push(match (earlier, pass) {
                (Some(item), _) if item.is_finished() || !has_ended => item.clone(),
                (_, Some(pass)) => Item::new(value, ItemState::Unfinished(pass.done)),
                _ if has_ended => {
                    Item::new(value, ItemState::Finished(Saved::all(&self.gathered.get(gathered))))
                }
                _ => Item::new(value, ItemState::Unfinished(CompletedSteps::default())),
            });
            gathered += usize::from(gave_results);
        }
        states
    }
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
            (other, _) => Err(Fault::bad_value(
                "items",
                msg!("value.must_be_list", summary = other.summary()),
            )),
        }
    }

    pub(super) fn for_each(
        &mut self,
        id: &'w str,
        items: Arc<[Value]>,
        body: &'w Block,
        keep_going: bool,
    ) -> Result<Values, StepFailure> {
        let (items, earlier) = self.items_to_retry(id, items).map_err(StepFailure::at(id))?;
        let (total, shared) = (items.len(), Arc::new(LoopItems::new(items)));
        let done_before = earlier.iter().filter(|item| item.is_finished()).count();
        let (step, done) = (id.to_owned(), done_before);
        let mut state = Loop {
            id,
            items: &shared,
            keep_going,
            gathered: Gathered::of(body),
            failures: Vec::new(),
            deferred: None,
            record: LoopRecord { step, total, done, done_before, ..LoopRecord::default() },
            earlier: &earlier,
            unfinished: HashMap::new(),
            ended: 0,
            end_of_pass: self.program.outside.handled.end_of_pass(self.program.workflow, id),
        };
        let outcome = self.passes(&mut state, body);
        let outcome = outcome.and_then(|()| state.deferred.take().map_or(Ok(()), Err));
        if outcome.is_err() || !state.unfinished.is_empty() {
            self.done.add_loop(id, state.item_states());
        }
        let first_failure = state.record.failures.first().cloned();
        self.tallies.add_loop(id, state.record);
        outcome?;
        // The failures count as handled if a later step reads them.
        if let Some(first) = first_failure
            && !self.program.read.contains(&Reference::new(id, FAILURES))
        {
            let failed = state.failures.len();
            if failed == total {
                return Err(first);
            }
            self.tallies.add_failed_items(FailedItems { failed, of: total, first });
        }
        let mut outputs = state.gathered.into_lists();
        outputs
            .extend(keep_going.then(|| (FAILURES.to_owned(), Value::List(state.failures.into()))));
        Ok(outputs)
    }

    /// In a retry, the items of the earlier run, with how far each came. Otherwise just `items`.
    fn items_to_retry(
        &mut self,
        id: &str,
        items: Arc<[Value]>,
    ) -> Result<(Arc<[Value]>, Vec<Item>), Fault> {
        let Some(earlier) = self.done.take_loop(id) else { return Ok((items, Vec::new())) };
        let count = earlier.len();
        let matched =
            match_items(&earlier, &items).inspect_err(|_| self.done.add_loop(id, earlier));
        let (items, states): (Vec<_>, Vec<_>) = matched?.into_iter().unzip();
        if items.len() < count {
            self.tallies.notes.add(gone_note(id, count - items.len()));
        }
        Ok((items.into(), states))
    }

    fn passes(&mut self, state: &mut Loop<'w, '_>, body: &'w Block) -> Result<(), StepFailure> {
        let (count, started) = (state.items.values().len(), Instant::now());
        for index in 0..count {
            // A loop that is nested in a parallel pass stays on its thread, since the cores are
            // busy already.
            let is_slow = index > 0 && started.elapsed().div_f64(index as f64) > WORTH_THREADS;
            if is_slow && index + 1 < count && self.files.gate.pass.is_none() {
                return self.run_in_parallel(state, body, index);
            }
            let ended = self.pass(state.id, body, state.items, index, state.earlier.get(index));
            self.finish_pass(state, index, ended)?;
        }
        Ok(())
    }

    fn pass(
        &mut self,
        id: &'w str,
        body: &'w Block,
        items: &Arc<LoopItems>,
        index: usize,
        earlier: Option<&Item>,
    ) -> Ended {
        let done = match earlier.map(|item| &item.state) {
            Some(ItemState::Finished(results)) => {
                return (Ok(Saved::restore_all(results)), CompletedSteps::default());
            }
            Some(ItemState::Unfinished(done)) => done.clone(),
            None => CompletedSteps::default(),
        };
        if let Err(fault) = self.files.gate.check() {
            return (Err(StepFailure::at(id)(fault)), done);
        }
        let item = &items.values()[index];
        let locals =
            [(ITEM.to_owned(), item.clone()), (INDEX.to_owned(), Value::Number(index as f64))];
        let outer_item = self.item.replace(item.clone());
        // Numbers don't own files, so each pass of a counting loop may overwrite the same one.
        let source = (!matches!(item, Value::Number(_))).then(|| (items.clone(), index));
        let ended = self.in_pass(source, done, |this| this.block(id, body, locals.into()));
        self.item = outer_item;
        ended
    }

    fn finish_pass(
        &mut self,
        state: &mut Loop,
        index: usize,
        (outcome, done): Ended,
    ) -> Result<(), StepFailure> {
        let items = state.items.values();
        let item = &items[index];
        if let Some(end) = state.end_of_pass {
            let end = if outcome.is_ok() { end } else { PassEnd::Failed };
            self.program.outside.handled.note_pass(item, end);
        }
        state.ended = index + 1;
        if outcome.is_err() || done.has_unfinished_loop() {
            state.unfinished.insert(index, UnfinishedPass { done, gave_results: outcome.is_ok() });
        }
        match outcome.map_err(|failure| failure.during(item)) {
            Ok(results) => {
                state.gathered.add(results);
                let is_counted = state.earlier.get(index).is_some_and(Item::is_finished);
                state.record.done += usize::from(!is_counted);
            }
            Err(failure) => {
                if !failure.fault.is_interruption() {
                    state.record.add_failure(&failure);
                }
                // A retry goes on after a failure. Otherwise an item that always fails would block
                // all later ones.
                let is_retry = !state.earlier.is_empty();
                if !(state.keep_going || is_retry) || !self.can_go_on(&failure) {
                    return Err(failure);
                }
                if state.keep_going {
                    self.tallies.notes.add(failure_note(state.id, item, &failure));
                    let mut record = failure.to_values();
                    record.shift_insert(0, ITEM.to_owned(), item.clone());
                    state.failures.push(Value::Record(record.into()));
                } else {
                    state.deferred.get_or_insert(failure);
                }
            }
        }
        self.report(state.id, true, Some((index + 1, items.len())));
        Ok(())
    }

    /// Runs the passes from `first` on in parallel, one per core, and finishes them in order.
    fn run_in_parallel(
        &mut self,
        state: &mut Loop<'w, '_>,
        body: &'w Block,
        first: usize,
    ) -> Result<(), StepFailure> {
        let (id, items, earlier) = (state.id, state.items, state.earlier);
        let count = items.values().len();
        let template = self.fork(self.files.gate.clone(), None);
        let turnstile = Arc::new(PassOrder::starting_at(first));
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
                    let gate =
                        EffectGate { pass: Some(pass.clone()), ..template.files.gate.clone() };
                    let mut runner = template.fork(gate, None);
                    let outcome = runner.pass(id, body, items, index, earlier.get(index));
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
                for step in runner.tallies.merge(tallies) {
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

fn failure_note(step: &str, item: &Value, failure: &StepFailure) -> StepNote {
    let cause = failure.fault.message();
    StepNote {
        step: step.to_owned(),
        code: ITEM_FAILED.to_owned(),
        message: msg!("run.item_failed", cause),
        item: Some(item_name(item)),
        more: 0,
    }
}

fn gone_note(step: &str, count: usize) -> StepNote {
    let message = msg!("run.items_gone", count);
    StepNote {
        step: step.to_owned(),
        code: "retry.items_gone".into(),
        message,
        item: None,
        more: 0,
    }
}

/// Releases the waiting threads if this one panics, so that they don't wait for ever.
struct ReleaseOthers<'t>(&'t PassOrder);

impl Drop for ReleaseOthers<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.give_turn_to(None);
        }
    }
}
