//! Moving, copying and deleting steps.
//!
//! Steps that change an image, a table or a PDF form a chain, which follows their order.

use std::collections::{HashMap, HashSet};

use tenon_workflow::{END, Param, Redirection, Reference, START, Step, StepKind, unique};

use super::{Draft, Place};
use crate::AppError;

impl Draft<'_> {
    /// `to` is a place as it is before the step leaves its own.
    pub(super) fn move_to(&mut self, id: String, mut to: Place) -> Result<String, AppError> {
        let from = self.place_of(&id)?;
        if (&from.block, from.body) == (&to.block, to.body) && from.index < to.index {
            to.index -= 1;
        }
        if from != to {
            let step = self.lift(&from)?;
            self.set_down(step, &to)?;
        }
        Ok(id)
    }

    /// To the next place in reading order, which may be in or out of a block.
    pub(super) fn nudge(&mut self, id: String, up: bool) -> Result<String, AppError> {
        let from = self.place_of(&id)?;
        let mut places: Vec<Place> = self.places().into_iter().map(|(place, _)| place).collect();
        let edge = if up { from } else { from.next() };
        if up {
            places.reverse();
        }
        match places.into_iter().skip_while(|place| *place != edge).nth(1) {
            Some(to) => self.move_to(id, to),
            None => Ok(id),
        }
    }

    /// The copy reads what the original reads, and the steps inside it read each other.
    pub(super) fn duplicate(&mut self, id: &str) -> Result<String, AppError> {
        let (place, mut copy) = (self.place_of(id)?.next(), self.step(id)?.clone());
        let (mut taken, mut renamed) = (self.ids(), HashMap::new());
        let mut waiting = vec![&mut copy];
        while let Some(step) = waiting.pop() {
            let stem = step.id.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
            let new = unique(&format!("{stem}_copy").replace("_copy_copy", "_copy"), |id| {
                taken.contains(id)
            });
            taken.insert(new.clone());
            renamed.insert(std::mem::replace(&mut step.id, new.clone()), new);
            step.origin = None;
            waiting.extend(step.bodies_mut().into_iter().flatten());
        }
        copy.redirect(&|old| Some(Reference::new(renamed.get(&old.step)?, &old.output)));
        let id = copy.id.clone();
        self.body_mut(&place)?.insert(place.index, copy);
        Ok(id)
    }

    /// Steps that used it are left as they are, to be flagged. Gives the box before it.
    pub(super) fn delete(&mut self, id: &str) -> Result<String, AppError> {
        let place = self.place_of(id)?;
        let body = self.body_mut(&place)?;
        body.remove(place.index);
        let before = body[..place.index].last().map(|step| step.id.clone());
        Ok(before.or(place.block).unwrap_or_else(|| START.to_owned()))
    }

    pub(super) fn ids(&self) -> HashSet<String> {
        let of_steps = self.workflow.all_steps().into_iter().map(|step| step.id.as_str());
        of_steps.chain([START, END]).map(str::to_owned).collect()
    }

    /// Puts `step` at `place`. Later steps there that read what it changes now read its result.
    pub(super) fn splice(&mut self, step: Step, place: &Place) -> Result<(), AppError> {
        if let Some((taken, given)) = self.chain_link(&step) {
            self.redirect_from(place, &|old| (*old == taken).then(|| given.clone()))?;
        }
        self.body_mut(place)?.insert(place.index, step);
        Ok(())
    }

    /// Takes the step out, and closes the chain behind it.
    fn lift(&mut self, place: &Place) -> Result<Step, AppError> {
        let step = self.body_mut(place)?.remove(place.index);
        if let Some((taken, given)) = self.chain_link(&step) {
            self.workflow.redirect(&|old| (*old == given).then(|| taken.clone()));
        }
        Ok(step)
    }

    fn set_down(&mut self, mut step: Step, place: &Place) -> Result<(), AppError> {
        if self.chain_link(&step).is_some()
            && let StepKind::Node { node, params } = &mut step.kind
            && let Some(subject) = self.catalog.form(node).and_then(|form| form.subject())
        {
            let mut in_scope = self.in_scope(place)?.into_iter();
            if let Some((nearest, _)) = in_scope.find(|(_, shape)| *shape == subject.shape) {
                params.insert(subject.name.clone(), Param::Ref(nearest));
            }
        }
        self.splice(step, place)
    }

    /// The image, table or PDF that a step takes, and the changed one that it gives.
    fn chain_link(&self, step: &Step) -> Option<(Reference, Reference)> {
        let (taken, given) = step.passage(self.catalog)?;
        let StepKind::Node { node, .. } = &step.kind else { return None };
        self.catalog.form(node)?.subject()?.ty().is_handle().then(|| (taken.clone(), given))
    }

    /// Redirects all that can see a step at `place`, up to the end of its body.
    fn redirect_from(&mut self, place: &Place, to: Redirection) -> Result<(), AppError> {
        self.body_mut(place)?[place.index..].iter_mut().for_each(|step| step.redirect(to));
        let Some(block) = &place.block else {
            self.workflow.outputs.values_mut().for_each(|param| param.redirect(to));
            return Ok(());
        };
        let block = self.step_mut(block)?;
        if let StepKind::While { next, .. } = &mut block.kind {
            next.values_mut().for_each(|param| param.redirect(to));
        }
        let own = block.blocks_mut().into_iter().nth(place.body);
        own.into_iter().flat_map(|it| it.results.values_mut()).for_each(|it| it.redirect(to));
        Ok(())
    }
}
