//! Keeps an image, a table or a PDF flowing through the steps that change it, in their order, when
//! steps are added, moved or removed.
//!
//! Without this, a step that is put between Read and Save would change a picture that nobody saves.

use tenon_workflow::{Param, Redirection, Reference, Step, StepKind, Type};

use crate::{Draft, DraftPlace, EditError};

/// The value that a step takes, and the changed value of the same type that it gives.
struct Transform {
    taken: Reference,
    given: Reference,
    ty: Type,
}

impl Draft<'_> {
    /// Puts `step` at `place`. Later steps that read what it changes now read its result.
    pub(crate) fn splice(&mut self, step: Step, place: &DraftPlace) -> Result<(), EditError> {
        let transform = self.transform(&step);
        self.body_mut(place)?.insert(place.index, step);
        transform.map_or(Ok(()), |transform| self.relink_from(&place.next(), transform))
    }

    /// Puts the `copy` of the step `original` at `place`, so that the value passes through both.
    pub(crate) fn splice_after(
        &mut self,
        original: &str,
        mut copy: Step,
        place: &DraftPlace,
    ) -> Result<(), EditError> {
        let passage = self.step(original)?.passage(self.catalog);
        let Some((before, taken)) = passage.map(|(before, taken)| (before.clone(), taken)) else {
            return self.splice(copy, place);
        };
        copy.redirect(&|old| (*old == before).then(|| taken.clone()));
        if self.transform(&copy).is_none() {
            let given = Reference::new(&copy.id, &taken.output);
            self.workflow.redirect(&|old| (*old == taken).then(|| given.clone()));
        }
        self.splice(copy, place)
    }

    /// Takes the step out. Steps that read its result now read its input.
    pub(crate) fn detach(&mut self, place: &DraftPlace) -> Result<Step, EditError> {
        let step = self.body_mut(place)?.remove(place.index);
        self.remove_from_results(&step, place)?;
        if let Some(Transform { taken, given, .. }) = self.transform(&step) {
            self.workflow.redirect(&|old| (*old == given).then(|| taken.clone()));
        }
        Ok(step)
    }

    /// Puts a detached step at `place`, where it takes the nearest value of its type.
    pub(crate) fn attach(&mut self, mut step: Step, place: &DraftPlace) -> Result<(), EditError> {
        if let Some(Transform { ty, .. }) = self.transform(&step)
            && let Some(nearest) = self.nearest(place, |_, shape| shape.ty() == ty)?
            && let StepKind::Node { node, params } = &mut step.kind
            && let Some(subject) = self.catalog.form(node).and_then(|form| form.subject())
        {
            params.insert(subject.name.clone(), Param::Ref(nearest));
        }
        self.splice(step, place)
    }

    /// A branch whose result came from `step` now gives the step's input. Once no branch changes
    /// that value, the block loses the result, and later steps read the value directly.
    pub(crate) fn remove_from_results(
        &mut self,
        step: &Step,
        place: &DraftPlace,
    ) -> Result<(), EditError> {
        self.transform(step).map_or(Ok(()), |transform| self.bypass(place, transform))
    }

    fn bypass(
        &mut self,
        place: &DraftPlace,
        Transform { taken, given, ty }: Transform,
    ) -> Result<(), EditError> {
        let Some(id) = self.branching_block_at(place) else { return Ok(()) };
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
            let outer = Transform { taken: taken.clone(), given: handed.clone(), ty };
            self.bypass(&self.place_of(&handed.step)?, outer)?;
            self.workflow.redirect(&|old| (*old == handed).then(|| taken.clone()));
        }
        Ok(())
    }

    fn transform(&self, step: &Step) -> Option<Transform> {
        let (taken, given) = step.passage(self.catalog)?;
        let StepKind::Node { node, .. } = &step.kind else { return None };
        let ty = self.catalog.form(node)?.subject()?.ty();
        ty.is_handle().then(|| Transform { taken: taken.clone(), given, ty })
    }

    /// The block around `place`, if only one of its branches runs to its end.
    fn branching_block_at(&self, place: &DraftPlace) -> Option<String> {
        let block = self.step(place.block.as_deref()?).ok()?;
        matches!(block.kind, StepKind::If { .. } | StepKind::Try { .. }).then(|| block.id.clone())
    }

    /// Makes the steps from `place` on read the changed value. Steps after a branch can see it only
    /// as a result of the block, so one is added.
    fn relink_from(
        &mut self,
        place: &DraftPlace,
        Transform { taken, given, ty }: Transform,
    ) -> Result<(), EditError> {
        self.redirect_from(place, &|old| (*old == taken).then(|| given.clone()))?;
        if let Some(id) = &place.block
            && matches!(self.step(id)?.kind, StepKind::Parallel { .. })
        {
            return self.relink_from(&self.place_of(id)?.next(), Transform { taken, given, ty });
        }
        let Some(id) = self.branching_block_at(place) else { return Ok(()) };
        let outside = self.place_of(&id)?;
        let comes_from_outside = self.nearest(&outside, |it, _| *it == taken)?.is_some();
        let after = outside.next();
        let is_handed_on = self.nearest(&after, |it, shape| it.step == id && shape.ty() == ty)?;
        if !comes_from_outside || is_handed_on.is_some() {
            return Ok(());
        }
        let name = self.free_name(&id, &ty.to_string())?;
        self.add_block_result(&id, &name, Some(&ty))?;
        self.relink_from(&after, Transform { taken, given: Reference::new(id, name), ty })
    }

    /// Redirects all that can see a step at `place`, up to the end of its body.
    fn redirect_from(&mut self, place: &DraftPlace, to: Redirection) -> Result<(), EditError> {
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
