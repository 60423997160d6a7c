//! Decides which steps n8n runs itself, and groups the others into calls to `tenon`.

use std::collections::HashMap;
use std::slice;

use tenon_workflow::{Catalog, Effect, Param, Params, Policy, Step, StepKind, Workflow};

use super::native::Native;
use super::opaque::OpaqueValues;
use crate::reads::{Reads, visible_ids};
use crate::term::Term;

pub enum Piece<'w> {
    Native(&'w Step),
    Called(&'w [Step]),
}

pub struct Splitter<'w> {
    pub catalog: &'w dyn Catalog,
    pub reads: Reads<'w>,
    pub held: OpaqueValues,
    /// Every picture comes from a JPEG file, so none has transparency to blend away.
    pub has_only_jpegs: bool,
    /// Some formula's inputs are unknown, so the whole workflow must be one call.
    is_indivisible: bool,
}

impl<'w> Splitter<'w> {
    pub fn new(workflow: &'w Workflow, catalog: &'w dyn Catalog) -> Self {
        let reads = Reads::of(workflow);
        Self {
            catalog,
            held: OpaqueValues::of(workflow, catalog),
            has_only_jpegs: workflow.all_steps().into_iter().all(super::native::reads_only_jpeg),
            is_indivisible: reads.takes_a_whole_step(),
            reads,
        }
    }

    /// The steps of one block, which ends by giving `results`.
    pub fn split<'s>(&self, steps: &'s [Step], results: &Params) -> Vec<Piece<'s>> {
        let mut native: Vec<_> = steps.iter().map(|step| self.is_native(step)).collect();
        let ids = |(place, step)| visible_ids(step).into_iter().map(move |id| (id, place));
        let places: HashMap<&str, usize> = steps.iter().enumerate().flat_map(ids).collect();
        for param in results.values() {
            // Only Tenon can describe a picture or a table as a run's outputs do.
            if let Param::Ref(given) = param
                && self.held.is_handle(given)
                && let Some(&place) = places.get(&*given.step)
            {
                native[place] = false;
            }
        }
        let mut spans = Vec::new();
        for (last, step) in steps.iter().enumerate() {
            let read = self.reads.imports(slice::from_ref(step));
            let held = read.into_iter().filter(|reference| self.held.contains(reference));
            for &first in held.filter_map(|reference| places.get(&*reference.step)) {
                native[first] &= matches!(steps[first].kind, StepKind::Node { .. });
                spans.push((first, last));
            }
        }
        // An opaque value can't leave or enter a call, so one call covers all steps from its
        // producer to its last reader.
        let is_torn = |native: &[bool], &(first, last): &(usize, usize)| {
            !(native[first] && native[last]) && native[first..=last].contains(&true)
        };
        while let Some(torn) = spans.iter().position(|span| is_torn(&native, span)) {
            let (first, last) = spans.swap_remove(torn);
            native[first..=last].fill(false);
        }
        let mut rest = steps;
        let piece = |run: &[bool]| {
            let steps = rest.split_off(..run.len()).expect("there is a verdict for each step");
            if run[0] { Piece::Native(&steps[0]) } else { Piece::Called(steps) }
        };
        native.chunk_by(|a, b| !a && !b).map(piece).collect()
    }

    /// Whether n8n can produce a block's `results`. A plain reference always works, since a later
    /// reader of an opaque value pulls its producer into the same call.
    pub fn can_hand_out(&self, results: &Params) -> bool {
        results.values().all(|param| matches!(param, Param::Ref(_)) || self.can_work_out(param))
    }

    pub fn can_work_out(&self, param: &Param) -> bool {
        Term::of(param).is_some() && !self.held.is_read_by(param)
    }

    /// n8n has no timeout for a step, caps retries, and reports failures differently. So steps with
    /// a policy, `try` or `keep_going` run in Tenon.
    fn is_native(&self, step: &Step) -> bool {
        match &step.kind {
            _ if self.is_indivisible || step.policy != Policy::default() => return false,
            StepKind::Node { node, params } => return Native::of(node, params, self).is_some(),
            StepKind::Try { .. } | StepKind::ForEach { keep_going: true, .. } => return false,
            StepKind::ForEach { .. } | StepKind::While { .. } if self.saves_in_tenon(step) => {
                return false;
            }
            _ => {}
        }
        let imports = self.reads.imports(slice::from_ref(step));
        step.settings().into_iter().all(|param| self.can_work_out(param))
            && step.blocks().into_iter().all(|block| self.can_hand_out(&block.results))
            && !imports.into_iter().any(|reference| self.held.contains(reference))
            && self.is_worth_opening(step)
    }

    /// False for a block that would hold only calls to `tenon`, which is simpler as one call.
    fn is_worth_opening(&self, block: &Step) -> bool {
        let bodies = block.bodies().into_iter();
        let pieces: Vec<_> = bodies.flat_map(|body| self.split(body, &Params::new())).collect();
        pieces.is_empty() || pieces.iter().any(|piece| matches!(piece, Piece::Native(_)))
    }

    /// Whether `tenon` saves files in this block. The block must then be one run, because only
    /// passes of the same run are kept from overwriting each other's files.
    fn saves_in_tenon(&self, block: &Step) -> bool {
        Step::all_in(slice::from_ref(block)).into_iter().any(|step| {
            let StepKind::Node { node, params } = &step.kind else { return false };
            let form = self.catalog.form(node);
            form.is_some_and(|form| form.effects.contains(&Effect::WritesFiles))
                && Native::of(node, params, self).is_none()
        })
    }
}
