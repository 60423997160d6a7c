//! Steps that change an image, a table or a PDF form a chain, which follows their order.
//!
//! Without this, a step that is put between Read and Save would change a picture that nobody saves.

use tenon_workflow::{Param, Redirection, Reference, Step, StepKind, Type};

use super::{Draft, Place};
use crate::AppError;

/// What a step of a chain takes, and the changed value that it gives.
struct Link {
    taken: Reference,
    given: Reference,
    ty: Type,
}

impl Draft<'_> {
    /// Puts `step` at `place`. Later steps that read what it changes now read its result.
    pub(super) fn splice(&mut self, step: Step, place: &Place) -> Result<(), AppError> {
        let link = self.link(&step);
        self.body_mut(place)?.insert(place.index, step);
        link.map_or(Ok(()), |link| self.lead_on(&place.next(), link))
    }

    /// Puts the `copy` of the step `original` at `place`, and leads what they change through both.
    pub(super) fn splice_after(
        &mut self,
        original: &str,
        mut copy: Step,
        place: &Place,
    ) -> Result<(), AppError> {
        let passage = self.step(original)?.passage(self.catalog);
        let Some((before, taken)) = passage.map(|(before, taken)| (before.clone(), taken)) else {
            return self.splice(copy, place);
        };
        copy.redirect(&|old| (*old == before).then(|| taken.clone()));
        if self.link(&copy).is_none() {
            let given = Reference::new(&copy.id, &taken.output);
            self.workflow.redirect(&|old| (*old == taken).then(|| given.clone()));
        }
        self.splice(copy, place)
    }

    /// Takes the step out, and closes the chain behind it.
    pub(super) fn lift(&mut self, place: &Place) -> Result<Step, AppError> {
        let step = self.body_mut(place)?.remove(place.index);
        self.stop_handing_on(&step, place)?;
        if let Some(Link { taken, given, .. }) = self.link(&step) {
            self.workflow.redirect(&|old| (*old == given).then(|| taken.clone()));
        }
        Ok(step)
    }

    /// Puts a lifted step into the chain that runs past `place`.
    pub(super) fn set_down(&mut self, mut step: Step, place: &Place) -> Result<(), AppError> {
        if let Some(Link { ty, .. }) = self.link(&step)
            && let Some(nearest) = self.nearest(place, |_, shape| shape.ty() == ty)?
            && let StepKind::Node { node, params } = &mut step.kind
            && let Some(subject) = self.catalog.form(node).and_then(|form| form.subject())
        {
            params.insert(subject.name.clone(), Param::Ref(nearest));
        }
        self.splice(step, place)
    }

    /// A branch that `step` has left hands on what that took. Once no branch changes it, later
    /// steps read it directly.
    pub(super) fn stop_handing_on(&mut self, step: &Step, place: &Place) -> Result<(), AppError> {
        self.link(step).map_or(Ok(()), |link| self.bypass(place, link))
    }

    fn bypass(&mut self, place: &Place, Link { taken, given, ty }: Link) -> Result<(), AppError> {
        let Some(id) = self.choice_at(place) else { return Ok(()) };
        let (unchanged, changed) = (Param::Ref(taken.clone()), Param::Ref(given));
        let mut blocks = self.step_mut(&id)?.blocks_mut();
        let mut results = blocks[place.body].results.iter_mut();
        let Some((name, result)) = results.find(|(_, result)| **result == changed) else {
            return Ok(());
        };
        *result = unchanged.clone();
        let handed = Reference::new(id, name.as_str());
        if blocks.iter().all(|block| block.results.get(&handed.output) == Some(&unchanged)) {
            blocks.iter_mut().for_each(|block| drop(block.results.shift_remove(&handed.output)));
            let outer = Link { taken: taken.clone(), given: handed.clone(), ty };
            self.bypass(&self.place_of(&handed.step)?, outer)?;
            self.workflow.redirect(&|old| (*old == handed).then(|| taken.clone()));
        }
        Ok(())
    }

    fn link(&self, step: &Step) -> Option<Link> {
        let (taken, given) = step.passage(self.catalog)?;
        let StepKind::Node { node, .. } = &step.kind else { return None };
        let ty = self.catalog.form(node)?.subject()?.ty();
        ty.is_handle().then(|| Link { taken: taken.clone(), given, ty })
    }

    /// The block around `place`, if only one of its branches runs to its end.
    fn choice_at(&self, place: &Place) -> Option<String> {
        let block = self.step(place.block.as_deref()?).ok()?;
        matches!(block.kind, StepKind::If { .. } | StepKind::Try { .. }).then(|| block.id.clone())
    }

    /// Leads the chain on from `place`: out of a lane, and out of a branch as a result of its block.
    fn lead_on(&mut self, place: &Place, Link { taken, given, ty }: Link) -> Result<(), AppError> {
        self.redirect_from(place, &|old| (*old == taken).then(|| given.clone()))?;
        if let Some(id) = &place.block
            && matches!(self.step(id)?.kind, StepKind::Parallel { .. })
        {
            return self.lead_on(&self.place_of(id)?.next(), Link { taken, given, ty });
        }
        let Some(id) = self.choice_at(place) else { return Ok(()) };
        let outside = self.place_of(&id)?;
        let comes_from_outside = self.nearest(&outside, |it, _| *it == taken)?.is_some();
        let after = outside.next();
        let is_handed_on = self.nearest(&after, |it, shape| it.step == id && shape.ty() == ty)?;
        if !comes_from_outside || is_handed_on.is_some() {
            return Ok(());
        }
        let name = self.free_name(&id, &ty.to_string())?;
        self.hand_on(&id, &name, Some(&ty))?;
        self.lead_on(&after, Link { taken, given: Reference::new(id, name), ty })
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
