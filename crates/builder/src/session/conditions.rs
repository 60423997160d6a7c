//! A condition that is too involved to be put into words is shown as the words that asked for it.

use tenon_workflow::{Figure, Label, Names, Param, StepKind};

use crate::literals::{mentions, numbers, quoted};
use crate::{Skeleton, SkeletonBlock};

pub(super) struct Conditions<'a> {
    pub names: Names<'a>,
    pub skeleton: &'a Skeleton,
    /// The user has said more since the skeleton, whose words may therefore be out of date.
    pub is_adjusted: bool,
}

impl Conditions<'_> {
    pub fn reword(&self, figures: &mut [Figure]) {
        for Figure { id, chips, children, .. } in figures {
            match self.names.step(id).map(|step| &step.kind) {
                Some(StepKind::If { branches, .. }) => {
                    for (place, (child, branch)) in children.iter_mut().zip(branches).enumerate() {
                        if let Some(words) = self.words(id, place, &branch.condition) {
                            child.title =
                                Label::new(format!("If “{words}”"), format!("如果“{words}”"));
                        }
                    }
                }
                Some(StepKind::While { condition, .. }) => {
                    if let Some((chip, words)) = chips.first_mut().zip(self.words(id, 0, condition))
                    {
                        chip.value = Label::verbatim(format!("“{words}”"));
                    }
                }
                _ => {}
            }
            self.reword(children);
        }
    }

    fn words(&self, block: &str, place: usize, condition: &Param) -> Option<&str> {
        let formula =
            condition.formula().filter(|_| self.names.plain_condition(condition).is_none())?;
        let (_, block) = self.skeleton.walk().into_iter().find(|(_, it)| it.id() == block)?;
        let words = match (block, place.checked_sub(1)) {
            (_, None) => block.words()?,
            (SkeletonBlock::If { else_if, .. }, Some(case)) => &else_if.get(case)?.words,
            _ => return None,
        };
        let is_current = !self.is_adjusted || have_its_values(words, formula.source());
        (is_current && !words.is_empty()).then_some(words)
    }
}

fn have_its_values(words: &str, formula: &str) -> bool {
    // The digits in a step's id are no value.
    let is_value = |token: &&str| token.starts_with(|c: char| c.is_ascii_digit());
    let tokens = formula.split(|c: char| !c.is_alphanumeric() && !"._".contains(c));
    let said = numbers(words);
    tokens.filter(is_value).flat_map(numbers).all(|number| said.contains(&number))
        && quoted(formula).all(|text| mentions(words, text.as_str()))
}
