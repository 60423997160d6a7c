//! Remembers which items have been handled, so that later runs can skip them.
//!
//! A step such as `list.only_new` takes the new items. An item that a loop then goes over counts as
//! handled when its pass succeeds. Items that are saved or sent all at once count when the run
//! reaches its end.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::UNIX_EPOCH;

use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};
use tenon_workflow::{Catalog, Effect, Param, Reference, Step, StepKind, Type, Workflow};

use crate::{Change, Context, Fault, Files, Value, path_text, text_path};

/// A hash that identifies a handled item without revealing it.
pub type Fingerprint = [u8; 32];

#[derive(Default)]
pub(crate) struct Handled {
    pub earlier: Arc<HashSet<Fingerprint>>,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    lists: Vec<TakenList>,
    /// How each item's pass ended, by the hash of the item's value.
    passes: HashMap<Fingerprint, Option<PassEnd>>,
    /// The maximum over all passes, whatever their items.
    any_pass: Option<PassEnd>,
}

struct TakenList {
    /// The hash of each item's value, and its fingerprint.
    items: Vec<(Fingerprint, Fingerprint)>,
    is_only_for_loops: bool,
}

/// Where a step that takes new items stands in its workflow.
#[derive(Default)]
pub(crate) struct StepPlace {
    /// The call depth, and how many earlier steps use the same node. Unlike the step's id, this
    /// survives a revision of the workflow.
    rank: (usize, usize),
    /// Only loops use its items.
    is_only_for_loops: bool,
}

/// How a pass over an item ended. If there were several, the one that is listed last here wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PassEnd {
    /// Later steps have more to do with the item.
    Unfinished,
    Finished,
    Failed,
}

impl Context<'_> {
    /// The items that no earlier run has handled. An item is identified by its key if it has one.
    /// Otherwise a file is identified by its path, size and date, an email by its id, and anything
    /// else by its content.
    pub fn only_new(&self, items: Vec<(Value, Option<String>)>) -> Result<Vec<Value>, Fault> {
        let StepPlace { rank: step, is_only_for_loops } = (self.place)();
        let handled = &self.outside.handled;
        let (mut new, mut list) = (Vec::new(), Vec::new());
        let mut repeats: HashMap<Fingerprint, u32> = HashMap::new();
        for (item, key) in items {
            self.checkpoint()?;
            let value = hash(&item.to_json());
            let key = key.or_else(|| item.email_id().map(str::to_owned));
            let fingerprint = match (&item, key) {
                (_, Some(key)) => hash(&json!([step, key])),
                (Value::Path(path), None) => of_file(self.files, path)?,
                // Identical rows, such as the same purchase made twice, are numbered to tell them
                // apart.
                (_, None) => {
                    let repeat = *repeats.entry(value).and_modify(|it| *it += 1).or_default();
                    hash(&json!([step, value, repeat]))
                }
            };
            if !handled.earlier.contains(&fingerprint) {
                list.push((value, fingerprint));
                new.push(item);
            }
        }
        let mut taken = handled.taken();
        for (value, _) in &list {
            taken.passes.entry(*value).or_default();
        }
        taken.lists.push(TakenList { items: list, is_only_for_loops });
        Ok(new)
    }
}

impl Handled {
    /// What a successful pass of the loop `id` means for its item. `None` if no items are tracked.
    pub(super) fn end_of_pass(&self, workflow: &Workflow, id: &str) -> Option<PassEnd> {
        if self.taken().passes.is_empty() {
            return None;
        }
        let steps = workflow.all_steps();
        let place = steps.iter().position(|step| step.id == id)?;
        let StepKind::ForEach { items, .. } = &steps[place].kind else { return None };
        let sources = items.reads();
        let later = &steps[place + Step::all_in(std::slice::from_ref(steps[place])).len()..];
        let mut read_later = later.iter().flat_map(|step| step.params()).flat_map(Param::reads);
        let has_more = read_later.any(|read| read.step == id || sources.contains(&read));
        Some(if has_more { PassEnd::Unfinished } else { PassEnd::Finished })
    }

    pub(super) fn note_pass(&self, item: &Value, end: PassEnd) {
        let batch: &[Value] = if let Value::List(items) = item { items } else { &[] };
        let mut taken = self.taken();
        taken.any_pass = taken.any_pass.max(Some(end));
        for item in std::iter::once(item).chain(batch) {
            if let Some(known) = taken.passes.get_mut(&hash(&item.to_json())) {
                *known = Some(end).max(*known);
            }
        }
    }

    /// The items that this run has handled. `has_ended` says whether it reached its end.
    pub(super) fn of_run(&self, has_ended: bool) -> Vec<Fingerprint> {
        let Taken { lists, passes, any_pass } = &*self.taken();
        let mut handled = Vec::new();
        for TakenList { items, is_only_for_loops } in lists {
            // A loop over derived values, such as groups, handles all the items together.
            let is_looped_together = items.iter().all(|(value, _)| passes[value].is_none())
                && any_pass.is_some_and(|end| end != PassEnd::Failed);
            let done = items.iter().filter(|(value, _)| match passes[value] {
                Some(PassEnd::Finished) => true,
                Some(PassEnd::Unfinished) => has_ended,
                Some(PassEnd::Failed) => false,
                None => has_ended && (!is_only_for_loops || is_looped_together),
            });
            handled.extend(done.map(|(_, fingerprint)| *fingerprint));
        }
        handled
    }

    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl StepPlace {
    pub(super) fn of(
        id: &str,
        node: &str,
        workflow: &Workflow,
        catalog: &dyn Catalog,
        call_depth: usize,
    ) -> Self {
        let is_alike =
            |step: &&Step| matches!(&step.kind, StepKind::Node { node: own, .. } if own == node);
        let earlier = workflow.all_steps().into_iter().take_while(|step| step.id != id);
        Self {
            rank: (call_depth, earlier.filter(is_alike).count()),
            is_only_for_loops: is_only_for_loops(id, workflow, catalog),
        }
    }
}

/// Whether the output of the step `id` is used only by loops, directly or through steps such as
/// filters.
fn is_only_for_loops(id: &str, workflow: &Workflow, catalog: &dyn Catalog) -> bool {
    let (mut carriers, mut counts, mut has_loop) = (HashSet::from([id]), HashSet::new(), false);
    for step in workflow.all_steps() {
        let form = match &step.kind {
            StepKind::Node { node, .. } => catalog.form(node),
            _ => None,
        };
        let numbers = form.iter().flat_map(|it| &it.outputs).filter(|it| it.ty() == Type::Number);
        counts.extend(numbers.map(|output| Reference::new(&step.id, &output.name)));
        let mut reads = step.params().into_iter().flat_map(Param::reads);
        if !reads.any(|read| carriers.contains(read.step.as_str()) && !counts.contains(&read)) {
            continue;
        }
        if form.is_some_and(|form| form.effects.iter().any(|it| *it != Effect::ReadsFiles)) {
            return false;
        }
        match step.kind {
            StepKind::ForEach { .. } => has_loop = true,
            _ => drop(carriers.insert(&step.id)),
        }
    }
    has_loop
}

/// Fingerprints of the files that a run wrote, so that its next run doesn't take them for new.
pub fn fingerprints_of_changes(files: &Files, changes: &[Change]) -> Vec<Fingerprint> {
    changes.iter().filter_map(|change| of_file(files, &text_path(&change.path)).ok()).collect()
}

fn of_file(files: &Files, path: &Path) -> Result<Fingerprint, Fault> {
    let entry = files.entry(path)?;
    let modified = entry.modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    // A folder's size and date change with what is in it.
    let state = (!entry.is_folder).then_some((entry.bytes, modified));
    Ok(hash(&json!([path_text(&files.locate(path)?), state])))
}

fn hash(value: &Json) -> Fingerprint {
    Sha256::digest(value.to_string()).into()
}
