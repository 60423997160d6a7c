//! Walks the tree of steps.

mod arguments;
mod blocks;
mod counts;
mod for_each;
mod handled;
mod inputs;
mod last_reads;
mod notes;
mod report;
mod retry;
mod single_node;
mod values;

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde_json::{Map, Value as Json};
use tenon_messages::msg;
use tenon_workflow::{
    Field, Formula, Label, Param, Params, Reference, START, Step, StepKind, Workflow,
};
use tokio_util::sync::CancellationToken;

pub use self::counts::{Count, CountUnit, LoopRecord};
pub use self::for_each::ITEM_FAILED;
pub use self::handled::{Fingerprint, fingerprints_of_changes};
pub(crate) use self::handled::{Handled, StepPlace};
pub use self::inputs::Inputs;
use self::last_reads::last_reads;
use self::notes::Notes;
pub use self::notes::StepNote;
use self::report::{FailedItems, StepRecords, item_name};
pub use self::report::{
    ITEMS_FAILED, PassRecord, Progress, RunOutcome, RunReport, StepFailure, StepRecord,
};
pub use self::retry::Checkpoint;
use self::retry::{CompletedSteps, steps_with_effects};
pub use self::single_node::run_node;
pub use self::values::KeptValues;
use crate::effects::{EffectGate, ExternalAccess, LoopItems};
use crate::node::sleep;
use crate::{Compiled, Context, Effects, Fault, Files, Registry, Value, Values, fault, text_path};

/// How deeply calls to other workflows can nest.
pub(crate) const MAX_CALL_DEPTH: usize = 8;

type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

/// Runs a valid workflow to its end, its first failure or its cancellation. This blocks.
pub fn run(
    workflow: &Workflow,
    registry: &Registry,
    inputs: Inputs,
    effects: impl Into<Effects>,
    cancel: &CancellationToken,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> RunReport {
    run_keeping(workflow, registry, inputs, effects, cancel, on_progress, None)
}

/// As [`run`], and stores the values in `kept` so that the user can inspect them.
#[tracing::instrument(name = "run", skip_all, fields(workflow = workflow.name))]
pub fn run_keeping(
    workflow: &Workflow,
    registry: &Registry,
    inputs: Inputs,
    effects: impl Into<Effects>,
    cancel: &CancellationToken,
    on_progress: &(dyn Fn(Progress) + Sync),
    kept: Option<&mut KeptValues>,
) -> RunReport {
    let started = Instant::now();
    let Effects { files, outside, earlier } = effects.into();
    let is_retry = earlier.is_some();
    let Checkpoint { done, files: earlier_files, .. } = earlier.unwrap_or_default();
    earlier_files.iter().for_each(|path| files.protect_from_loops(&text_path(path)));
    let gated = files.with_gate(EffectGate { cancel: cancel.clone(), ..EffectGate::default() });
    let enabled = workflow.enabled(registry);
    let program = RunContext {
        keeps_values: kept.is_some(),
        ..RunContext::new(&enabled, registry, &outside, 0)
    };
    let (outcome, tallies, done) = program.run(inputs, gated, done, Some(on_progress));
    let is_unfinished = done.has_unfinished_loop() || (is_retry && outcome.is_err());
    if let Some(kept) = kept {
        let outputs = outcome.as_ref().ok().cloned().map(Arc::new);
        *kept = KeptValues { steps: tallies.first_values(), outputs };
    }
    let handled = outside.handled.of_run(outcome.is_ok());
    let report = RunReport::new(outcome, tallies, files.into_changes(), started.elapsed());
    let checkpoint =
        is_unfinished.then(|| Checkpoint::new(done, earlier_files, &report.changes, &program));
    drop(program);
    RunReport { withheld: outside.into_withheld(), checkpoint, handled, ..report }
}

/// What all threads of one run share.
struct RunContext<'w> {
    workflow: &'w Workflow,
    registry: &'w Registry,
    outside: &'w ExternalAccess,
    call_depth: usize,
    keeps_values: bool,
    formulas: HashMap<Formula<'w>, Result<Compiled, Fault>>,
    /// The outputs that some step reads.
    read: HashSet<Reference>,
    /// The steps with side effects, which a retry must not run again.
    with_effects: HashSet<&'w str>,
    last_reads: HashMap<&'w str, Vec<String>>,
}

impl<'w> RunContext<'w> {
    fn new(
        workflow: &'w Workflow,
        registry: &'w Registry,
        outside: &'w ExternalAccess,
        call_depth: usize,
    ) -> Self {
        let params = workflow.all_steps().into_iter().flat_map(Step::params);
        let read = params.clone().flat_map(Param::reads).collect();
        let formulas = params.chain(workflow.outputs.values()).filter_map(Param::formula);
        let formulas = formulas.map(|formula| (formula, Compiled::new(formula))).collect();
        let (with_effects, keeps_values) = (steps_with_effects(workflow, registry), false);
        let last_reads = last_reads(workflow);
        Self {
            workflow,
            registry,
            outside,
            call_depth,
            keeps_values,
            formulas,
            read,
            with_effects,
            last_reads,
        }
    }

    fn run(
        &'w self,
        Inputs(inputs): Inputs,
        files: Files,
        done: CompletedSteps,
        listener: Option<Listener<'w>>,
    ) -> (Result<Values, StepFailure>, StepRecords<'w>, CompletedSteps) {
        let scope = IndexMap::from([(START, Arc::new(inputs))]);
        let mut runner = Runner {
            program: self,
            files,
            listener,
            scope,
            item: None,
            done,
            tallies: StepRecords::default(),
        };
        let missing = self.registry.missing_programs(self.workflow);
        let ready = missing.into_iter().next().map_or(Ok(()), Err);
        let outcome = ready.and_then(|()| runner.steps(&self.workflow.steps)).and_then(|()| {
            runner.values(&self.workflow.outputs).map_err(|fault| StepFailure {
                step: None,
                item: None,
                fault,
            })
        });
        (outcome, runner.tallies, runner.done)
    }

    fn call(
        &self,
        called: &Workflow,
        inputs: &Map<String, Json>,
        files: &Files,
        add_note: impl Fn(StepNote),
        add_failed_items: impl Fn(FailedItems),
        had_effect: &AtomicBool,
    ) -> Result<Values, Fault> {
        let name = &called.name;
        if self.call_depth == MAX_CALL_DEPTH {
            return Err(fault!("run.too_deep", limit = MAX_CALL_DEPTH));
        }
        let inputs = Inputs::check(&called.inputs, inputs).map_err(|problems| {
            fault!("run.bad_value.cannot_start", name, problems = problems.lines())
        })?;
        let enabled = called.enabled(self.registry);
        let program = RunContext::new(&enabled, self.registry, self.outside, self.call_depth + 1);
        let (outcome, tallies, done) =
            program.run(inputs, files.clone(), CompletedSteps::default(), None);
        had_effect.fetch_or(done.has_effect(), Ordering::Relaxed);
        tallies.notes.into_list().into_iter().for_each(add_note);
        tallies.failed_items.into_iter().for_each(add_failed_items);
        outcome.map_err(|StepFailure { fault, .. }| {
            let message = msg!("run.in_workflow", name, message = fault.message());
            fault.with_message(message)
        })
    }
}

/// The state of one thread as it walks the tree.
struct Runner<'w> {
    program: &'w RunContext<'w>,
    files: Files,
    listener: Option<Listener<'w>>,
    /// The outputs that the current step can see, by the id of the step that gave them.
    scope: IndexMap<&'w str, Arc<Values>>,
    /// What the innermost for-each is working on.
    item: Option<Value>,
    /// What is finished in the innermost loop pass, or outside loops in the whole run.
    done: CompletedSteps,
    tallies: StepRecords<'w>,
}

impl<'w> Runner<'w> {
    fn steps(&mut self, steps: &'w [Step]) -> Result<(), StepFailure> {
        for step in steps {
            if let Some(outputs) = self.done.outputs(&step.id) {
                self.scope.insert(&step.id, Arc::new(outputs));
                continue;
            }
            let _span = tracing::debug_span!("step", id = step.id).entered();
            self.tallies.begin(&step.id);
            self.report(&step.id, true, None);
            let started = Instant::now();
            let outcome = self.attempts(step);
            self.tallies.end(&step.id, started.elapsed(), outcome.as_ref());
            self.report(&step.id, false, None);
            let values = Arc::new(outcome?);
            if self.program.with_effects.contains(step.id.as_str()) {
                self.done.add_outputs(&step.id, &values);
            }
            if self.program.keeps_values {
                self.tallies.keep_first(&step.id, &values);
            }
            self.scope.insert(&step.id, values);
        }
        Ok(())
    }

    fn attempts(&mut self, step: &'w Step) -> Result<Values, StepFailure> {
        let outside = self.scope.len();
        for _ in 0..step.policy.retries {
            let before = (self.done.clone(), self.tallies.loops.clone());
            match self.attempt(step) {
                Err(failure) if self.can_go_on(&failure) => self.scope.truncate(outside),
                outcome => return outcome,
            }
            (self.done, self.tallies.loops) = before;
            let delay = Duration::from_secs_f64(step.policy.retry_delay_seconds);
            sleep(&self.files.gate, delay).map_err(StepFailure::at(&step.id))?;
        }
        self.attempt(step)
    }

    fn attempt(&mut self, step: &'w Step) -> Result<Values, StepFailure> {
        let Some(seconds) = step.policy.timeout_seconds else { return self.step(step) };
        // Waiting for earlier passes must not use up the step's time.
        self.files.gate.wait_until_allowed().map_err(StepFailure::at(&step.id))?;
        let timed =
            self.files.with_gate(self.files.gate.with_timeout(Duration::from_secs_f64(seconds)));
        let untimed = std::mem::replace(&mut self.files, timed);
        let outcome = self.step(step);
        let in_time = std::mem::replace(&mut self.files, untimed).gate.check();
        outcome.and_then(|outputs| in_time.map(|()| outputs).map_err(StepFailure::at(&step.id)))
    }

    /// Whether `failure` may be handled by a retry, a catch or a loop that keeps going.
    fn can_go_on(&self, failure: &StepFailure) -> bool {
        !failure.fault.is_interruption() && self.files.gate.check().is_ok()
    }

    fn step(&mut self, step: &'w Step) -> Result<Values, StepFailure> {
        let (id, here) = (step.id.as_str(), StepFailure::at(&step.id));
        self.files.gate.check().map_err(here)?;
        match &step.kind {
            StepKind::Node { node, params } => self.node(id, node, params).map_err(here),
            StepKind::If { branches, otherwise } => self.choose(id, branches, otherwise),
            StepKind::Try { body, catch } => self.try_catch(id, body, catch),
            StepKind::Parallel { lanes } => self.parallel(lanes),
            StepKind::ForEach { items, batch, keep_going, body } => {
                let items = self.items(items, *batch).map_err(here)?;
                self.for_each(id, items, body, *keep_going)
            }
            StepKind::While { state, condition, max_passes, body, next } => {
                let state = self.values(state).map_err(here)?;
                self.repeat(id, state, condition, *max_passes, body, next)
            }
        }
    }

    fn node(&mut self, id: &'w str, node: &str, params: &'w Params) -> Result<Values, Fault> {
        let (form, body) =
            self.program.registry.get(node).ok_or_else(|| fault!("run.unknown_node", node))?;
        let (values, redirections) = self.arguments(form, params)?;
        for source in self.program.last_reads.get(id).into_iter().flatten() {
            if let Some(outputs) = self.scope.get_mut(source.as_str()) {
                *outputs = Arc::default();
            }
        }
        let taken = count_first(&values, &form.inputs);
        let notes = Mutex::new(Notes::default());
        // A called workflow's notes count as this step's, since the user sees only this one.
        let add_note = |note: StepNote| {
            let item = note.item.clone().or_else(|| self.item.as_ref().map(item_name));
            let note = StepNote { step: id.to_owned(), item, ..note };
            notes.lock().unwrap_or_else(PoisonError::into_inner).add(note);
        };
        let note = |code: &'static str, message: Label| {
            add_note(StepNote {
                step: String::new(),
                code: code.into(),
                message,
                item: None,
                more: 0,
            });
        };
        redirections.into_iter().for_each(|message| note("file.numbered", message));
        let failed_items = Mutex::new(Vec::new());
        let add_failed_items = |mut failed: FailedItems| {
            failed.first.step = Some(id.to_owned());
            failed_items.lock().unwrap_or_else(PoisonError::into_inner).push(failed);
        };
        let had_effect = AtomicBool::new(false);
        let call = |called: &Workflow, inputs: &Map<_, _>| {
            self.program.call(called, inputs, &self.files, add_note, add_failed_items, &had_effect)
        };
        let (files, outside) = (&self.files, self.program.outside);
        let RunContext { workflow, registry, call_depth, .. } = *self.program;
        let place = || StepPlace::of(id, node, workflow, registry, call_depth);
        let context = Context { files, outside, call: &call, note: &note, place: &place };
        let outcome = catch_panic(|| body(values, &context));
        files.take_notes().into_iter().for_each(|message| note("file.kept_both", message));
        self.tallies.notes.merge(notes.into_inner().unwrap_or_else(PoisonError::into_inner));
        for failed in failed_items.into_inner().unwrap_or_else(PoisonError::into_inner) {
            self.tallies.add_failed_items(failed);
        }
        if had_effect.into_inner() {
            self.done.add_interrupted(id);
        }
        let outputs = outcome.as_ref().ok();
        self.tallies.count(id, taken, outputs.and_then(|it| count_first(it, &form.outputs)));
        outcome
    }

    /// Does `work` as one pass of a loop, on the item `source` if it has one. `done` is the pass's
    /// progress from an earlier run, and is returned updated.
    fn in_pass<T>(
        &mut self,
        source: Option<(Arc<LoopItems>, usize)>,
        done: CompletedSteps,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, CompletedSteps) {
        let own = self.files.for_pass(source);
        let outer = std::mem::replace(&mut self.files, own);
        let done_outside = std::mem::replace(&mut self.done, done);
        let outcome = work(self);
        self.files = outer;
        (outcome, std::mem::replace(&mut self.done, done_outside))
    }

    /// A runner for another thread. It sees the same outputs, and keeps its own records.
    fn fork(&self, gate: EffectGate, listener: Option<Listener<'w>>) -> Self {
        let (files, scope) = (self.files.with_gate(gate), self.scope.clone());
        let (item, done, tallies) =
            (self.item.clone(), CompletedSteps::default(), StepRecords::default());
        Self { program: self.program, files, listener, scope, item, done, tallies }
    }

    /// Reports progress. For a loop, `items` is the number done and the total.
    fn report(&self, step: &str, running: bool, items: Option<(usize, usize)>) {
        if let Some(listener) = self.listener {
            listener(Progress { running, items, ..self.tallies.progress(step) });
        }
    }

    fn values(&self, params: &'w Params) -> Result<Values, Fault> {
        params.iter().map(|(name, param)| Ok((name.clone(), self.value(param)?))).collect()
    }

    fn value(&self, param: &'w Param) -> Result<Value, Fault> {
        self.value_as(param, false)
    }

    fn value_as(&self, param: &'w Param, is_path: bool) -> Result<Value, Fault> {
        let formula = match param {
            Param::Constant(json) => return Ok(Value::from_json(json)),
            Param::Ref(reference) => {
                let outputs = self.scope.get(reference.step.as_str());
                let value = outputs.and_then(|outputs| outputs.get(&reference.output)).cloned();
                return value.ok_or_else(|| {
                    Fault::bad_value(&reference.to_string(), msg!("value.missing"))
                });
            }
            Param::Template(source) => Formula::Template(source),
            Param::Expression(source) => Formula::Expression(source),
        };
        let compiled = self.program.formulas[&formula].as_ref().map_err(Fault::clone)?;
        compiled.evaluate_as(is_path, |step| self.scope.get(step).cloned().map(Value::Record))
    }
}

/// File parsers do panic on odd input. That fails the step, not the program.
fn catch_panic(node: impl FnOnce() -> Result<Values, Fault>) -> Result<Values, Fault> {
    catch_unwind(AssertUnwindSafe(node)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
        Err(fault!("run.panic", cause))
    })
}

/// Counts a node's main input or output, which is its first.
fn count_first(values: &Values, fields: &[Field]) -> Option<Count> {
    let field = fields.first()?;
    Count::of(values.get(&field.name)?, &field.shape)
}
