//! Places in the tree, and where they lie on the canvas.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tenon_workflow::{Diagram, Label, Placed, START, Spacing, Step, branch_id};
use ts_rs::TS;

use crate::{Draft, EditError};

/// Where a step is, or can be put.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct DraftPlace {
    /// The control block around it.
    pub block: Option<String>,
    /// Which of that block's branches or lanes.
    pub body: usize,
    /// How many steps come before it there.
    pub index: usize,
}

/// A place, with its point in the diagram.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct DraftGap {
    pub place: DraftPlace,
    pub x: u32,
    pub y: u32,
    /// The title of the box before it, or for the first place in a block, of the box around it.
    pub anchor: Label,
    /// There is no step before or after it.
    pub is_alone: bool,
}

impl DraftPlace {
    pub(crate) fn inside(block: &str, body: usize, index: usize) -> Self {
        Self { block: Some(block.to_owned()), body, index }
    }

    pub(crate) fn next(&self) -> Self {
        Self { index: self.index + 1, ..self.clone() }
    }
}

/// Each place in reading order, with all the steps of its body.
fn walk<'s>(steps: &'s [Step], first: &DraftPlace, found: &mut Vec<(DraftPlace, &'s [Step])>) {
    for index in 0..=steps.len() {
        found.push((DraftPlace { index, ..first.clone() }, steps));
        let Some(step) = steps.get(index) else { break };
        for (body, inner) in step.bodies().into_iter().enumerate() {
            walk(inner, &DraftPlace::inside(&step.id, body, 0), found);
        }
    }
}

fn find_mut<'s>(steps: &'s mut [Step], id: &str) -> Option<&'s mut Step> {
    steps.iter_mut().find_map(|step| match step.id == id {
        true => Some(step),
        false => step.bodies_mut().into_iter().find_map(|body| find_mut(body, id)),
    })
}

impl Draft<'_> {
    pub(crate) fn places(&self) -> Vec<(DraftPlace, &[Step])> {
        let mut found = Vec::new();
        walk(&self.workflow.steps, &DraftPlace::default(), &mut found);
        found
    }

    pub(crate) fn place_of(&self, id: &str) -> Result<DraftPlace, EditError> {
        let holds_it = |(place, body): &(DraftPlace, &[Step])| {
            body.get(place.index).is_some_and(|it| it.id == id)
        };
        self.places().into_iter().find(holds_it).map(|(place, _)| place).ok_or(EditError::NotFound)
    }

    /// After the last step of a block's body, or without a block, of the workflow.
    pub(crate) fn end_of(&self, block: Option<&str>, body: usize) -> Result<DraftPlace, EditError> {
        let mut places = self.places().into_iter().map(|(place, _)| place);
        places
            .rfind(|it| it.block.as_deref() == block && it.body == body)
            .ok_or(EditError::NotFound)
    }

    pub(crate) fn step(&self, id: &str) -> Result<&Step, EditError> {
        self.workflow.all_steps().into_iter().find(|step| step.id == id).ok_or(EditError::NotFound)
    }

    pub(crate) fn step_mut(&mut self, id: &str) -> Result<&mut Step, EditError> {
        find_mut(&mut self.workflow.steps, id).ok_or(EditError::NotFound)
    }

    /// The steps among which `place` lies.
    pub(crate) fn body_mut(&mut self, place: &DraftPlace) -> Result<&mut Vec<Step>, EditError> {
        let body = match &place.block {
            Some(block) => self.step_mut(block)?.bodies_mut().into_iter().nth(place.body),
            None => Some(&mut self.workflow.steps),
        };
        body.filter(|body| place.index <= body.len()).ok_or(EditError::NotFound)
    }

    pub(crate) fn gaps(&self, diagram: &Diagram) -> Vec<DraftGap> {
        let Spacing { between, above, .. } = Spacing::ROOMY;
        let mut boxes: HashMap<&str, (u32, u32, &Placed)> = HashMap::new();
        for placed in &diagram.boxes {
            let parent = placed.parent.as_deref().and_then(|id| boxes.get(id));
            let (left, top) = parent.map_or((0, 0), |&(x, y, _)| (x, y));
            boxes.insert(&placed.figure.id, (left + placed.x, top + placed.y, placed));
        }
        let gap = |(place, body): (DraftPlace, &[Step])| {
            let before = place.index.checked_sub(1).map(|index| body[index].id.as_str());
            let (x, y, anchor) = match (before, place.block.as_deref()) {
                (None, Some(block)) => {
                    let branch = boxes.get(branch_id(block, place.body).as_str());
                    let &(x, y, around) = branch.or_else(|| boxes.get(block))?;
                    (x, y + above - if body.is_empty() { 0 } else { between / 2 }, around)
                }
                _ => {
                    let &(x, y, earlier) = boxes.get(before.unwrap_or(START))?;
                    (x, y + earlier.height + between / 2, earlier)
                }
            };
            let (x, anchor) = (x + anchor.width / 2, anchor.figure.title.clone());
            Some(DraftGap { place, x, y, anchor, is_alone: body.is_empty() })
        };
        self.places().into_iter().filter_map(gap).collect()
    }
}
