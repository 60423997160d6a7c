//! Moving, copying and deleting steps.

use std::collections::{HashMap, HashSet};

use tenon_workflow::{END, Reference, START, unique};

use crate::{Draft, DraftPlace, EditError};

impl Draft<'_> {
    /// `to` is a place as it is before the step leaves its own.
    pub(crate) fn move_to(&mut self, id: String, mut to: DraftPlace) -> Result<String, EditError> {
        let from = self.place_of(&id)?;
        if (&from.block, from.body) == (&to.block, to.body) && from.index < to.index {
            to.index -= 1;
        }
        if from != to {
            let step = self.detach(&from)?;
            self.attach(step, &to)?;
        }
        Ok(id)
    }

    /// To the next place in reading order, which may be in or out of a block.
    pub(crate) fn nudge(&mut self, id: String, up: bool) -> Result<String, EditError> {
        let from = self.place_of(&id)?;
        let mut places: Vec<DraftPlace> =
            self.places().into_iter().map(|(place, _)| place).collect();
        let edge = if up { from } else { from.next() };
        if up {
            places.reverse();
        }
        match places.into_iter().skip_while(|place| *place != edge).nth(1) {
            Some(to) => self.move_to(id, to),
            None => Ok(id),
        }
    }

    /// The copy reads what the original reads, and the steps inside it read each other. The copy of
    /// a step that changes a value works on the original's result instead.
    pub(crate) fn duplicate(&mut self, original: &str) -> Result<String, EditError> {
        let (place, mut copy) = (self.place_of(original)?.next(), self.step(original)?.clone());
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
        self.splice_after(original, copy, &place)?;
        Ok(id)
    }

    /// Steps that used it are left as they are, to be flagged. Gives the box before it.
    pub(crate) fn delete(&mut self, id: &str) -> Result<String, EditError> {
        let place = self.place_of(id)?;
        let body = self.body_mut(&place)?;
        let step = body.remove(place.index);
        let before = body[..place.index].last().map(|step| step.id.clone());
        self.remove_from_results(&step, &place)?;
        Ok(before.or(place.block).unwrap_or_else(|| START.to_owned()))
    }

    pub(crate) fn ids(&self) -> HashSet<String> {
        let of_steps = self.workflow.all_steps().into_iter().map(|step| step.id.as_str());
        of_steps.chain([START, END]).map(str::to_owned).collect()
    }
}
