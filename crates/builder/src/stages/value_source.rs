//! Where in a selection a value of the workflow comes from. A step that the enricher added has no
//! arguments of its own: it got them from the step or the loop that it works for.

use serde_json::Value as Json;
use tenon_workflow::{Argument, Origin, Param, Step, StepKind, output};

use super::Selection;

pub(crate) enum ValueSource {
    Argument {
        pick: usize,
        input: String,
    },
    /// The folder that a loop goes over.
    Folder {
        each: String,
    },
    /// Which of that folder's files it takes.
    Filter {
        each: String,
        input: String,
    },
}

impl Selection {
    /// The value_source of an input of `step`, which is one of `steps`.
    pub(crate) fn value_source(
        &self,
        steps: &[&Step],
        step: &str,
        input: &str,
        is_subject: bool,
    ) -> Option<ValueSource> {
        if let Some(pick) = self.place_of(step) {
            return Some(ValueSource::Argument { pick, input: input.to_owned() });
        }
        let is_from_it = |param: &Param| match param {
            Param::Ref(link) => link.step == step && link.output != output::ITEM,
            _ => false,
        };
        steps.iter().find_map(|taker| match &taker.kind {
            StepKind::Node { params, .. } if is_subject => {
                let (input, _) = params.iter().find(|(_, param)| is_from_it(param))?;
                Some(ValueSource::Argument {
                    pick: self.place_of(&taker.id)?,
                    input: input.clone(),
                })
            }
            StepKind::ForEach { items, .. } if is_from_it(items) => {
                let each = taker.id.clone();
                if taker.origin == Some(Origin::Added) && !self.loops.contains_key(&each) {
                    self.value_source(steps, &each, input, is_subject)
                } else if is_subject {
                    Some(ValueSource::Folder { each })
                } else {
                    Some(ValueSource::Filter { each, input: input.to_owned() })
                }
            }
            _ => None,
        })
    }

    /// Without a value, the value_source is left to the enricher.
    pub(crate) fn put(&mut self, value_source: ValueSource, value: Option<Json>) {
        let value = value.map(Argument::Constant);
        let (arguments, input) = match value_source {
            ValueSource::Argument { pick, input } => (&mut self.steps[pick].arguments, input),
            ValueSource::Filter { each, input } => (self.only.entry(each).or_default(), input),
            ValueSource::Folder { each } => {
                self.loops.insert(each, value);
                return;
            }
        };
        match value {
            Some(value) => arguments.insert(input, value),
            None => arguments.shift_remove(&input),
        };
        self.only.retain(|_, arguments| !arguments.is_empty());
    }
}
