//! The earlier results that a setting can use: those in scope, of a type that fits.

use std::collections::HashMap;

use serde::Serialize;
use tenon_workflow::{
    Access, END, Label, Names, Pointer, Reference, Shape, Step, StepKind, TestOperator, Type,
    visible_to,
};
use ts_rs::TS;

use crate::{Draft, DraftPlace, EditError, SettingKey};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct LinkCandidate {
    pub pointer: Pointer,
    pub name: Label,
    /// The title of its step, numbered if others have the same.
    pub step: Label,
    /// As a formula spells it.
    pub source: String,
    pub usage: PointerUsage,
    /// It is plain data, of which the user may name a field.
    pub has_fields: bool,
    /// What a condition can ask about it.
    pub operators: Vec<OperatorView>,
}

/// What it would be in the setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PointerUsage {
    Whole,
    /// A piece of its text.
    Piece,
    /// One item of its list.
    Item,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct OperatorView {
    pub operator: TestOperator,
    pub words: Label,
    pub takes_operand: bool,
}

impl Draft<'_> {
    /// The outputs that a step at `place` could read, the nearest first.
    pub(crate) fn in_scope(
        &self,
        place: &DraftPlace,
    ) -> Result<Vec<(Reference, Shape)>, EditError> {
        // No step can have this id.
        const PROBE: &str = "?";
        let mut probed = Draft { workflow: self.workflow.clone(), history: None, ..*self };
        let probe = Step::new(PROBE, None, StepKind::Parallel { lanes: Vec::new() });
        probed.body_mut(place)?.insert(place.index, probe);
        let names = self.names();
        let visible = visible_to(PROBE, &probed.workflow, self.catalog).into_iter();
        let is_on = |it: &Reference| {
            place.block.as_ref() == Some(&it.step)
                || names.step(&it.step).is_none_or(|step| !step.disabled)
        };
        Ok(visible.filter(is_on).map(|it| (it.clone(), names.shape(&it.into()))).collect())
    }

    /// For a condition, what it can test, or what its test of `compared_with` can compare with.
    pub fn candidates(
        &self,
        id: &str,
        key: &SettingKey,
        compared_with: Option<&Pointer>,
    ) -> Result<Vec<LinkCandidate>, EditError> {
        let (names, wanted) = (self.names(), self.field(id, key)?.shape);
        let is_wanted = |given: &Shape| match (key, compared_with) {
            (SettingKey::Condition { .. }, Some(subject)) => {
                comparable(&names.shape(subject), given)
            }
            (SettingKey::Condition { .. }, None) => {
                !TestOperator::suited_to(&given.ty()).is_empty()
            }
            (SettingKey::Items, _) => matches!(given, Shape::List { .. } | Shape::Json),
            (SettingKey::State { .. } | SettingKey::Next { .. } | SettingKey::Result { .. }, _) => {
                true
            }
            (SettingKey::Input { .. }, _) => fits(&wanted, given),
            _ => false,
        };
        let pointers = self.in_scope(&self.seen_from(id, key)?)?.into_iter().flat_map(with_parts);
        let fitting = pointers.filter(|pointer| is_wanted(&names.shape(pointer)));
        Ok(self.describe(fitting, &wanted))
    }

    pub(crate) fn describe(
        &self,
        pointers: impl IntoIterator<Item = Pointer>,
        wanted: &Shape,
    ) -> Vec<LinkCandidate> {
        let names = self.names();
        let mut by_title: HashMap<String, Vec<&str>> = HashMap::new();
        for step in self.workflow.all_steps() {
            by_title.entry(names.title(&step.id).en).or_default().push(&step.id);
        }
        let candidate = |pointer: Pointer| {
            let (shape, title) = (names.shape(&pointer), names.title(&pointer.step));
            let others = by_title.get(&title.en).filter(|ids| ids.len() > 1);
            let place = others.and_then(|ids| ids.iter().position(|id| *id == pointer.step));
            let number = place.map(|place| Label::verbatim((place + 1).to_string()));
            let ty = shape.ty();
            let operator = |&operator: &TestOperator| OperatorView {
                operator,
                words: operator.words(&ty),
                takes_operand: operator.takes_operand(),
            };
            LinkCandidate {
                name: names.words(&pointer),
                step: Label::join([title].into_iter().chain(number), " "),
                source: pointer.source(),
                usage: usage(wanted, &shape),
                has_fields: shape == Shape::Json && pointer.is_whole(),
                operators: TestOperator::suited_to(&ty).iter().map(operator).collect(),
                pointer,
            }
        };
        pointers.into_iter().map(candidate).collect()
    }

    /// The place that decides which results a setting can see.
    pub(crate) fn seen_from(&self, id: &str, key: &SettingKey) -> Result<DraftPlace, EditError> {
        if id == END {
            return self.end_of(None, 0);
        }
        match (key, &self.step(id)?.kind) {
            (SettingKey::Condition { .. }, StepKind::While { .. }) => {
                Ok(DraftPlace::inside(id, 0, 0))
            }
            (SettingKey::Next { .. }, _) => self.end_of(Some(id), 0),
            (SettingKey::Result { body, .. }, _) => self.end_of(Some(id), *body),
            _ => self.place_of(id),
        }
    }
}

fn with_parts((reference, shape): (Reference, Shape)) -> Vec<Pointer> {
    let whole = Pointer::from(reference);
    let parts = Names::parts(&shape).into_iter();
    let parts = parts.map(|part| Pointer { part: Some(part.name), ..whole.clone() });
    let count =
        matches!(shape, Shape::List { .. }).then(|| Pointer { count: true, ..whole.clone() });
    [whole.clone()].into_iter().chain(parts).chain(count).collect()
}

/// Stricter than [`Type::accepts`], which can't tell a file from a folder.
fn fits(wanted: &Shape, given: &Shape) -> bool {
    use Shape::*;
    match (wanted, given) {
        (Folder { .. }, File { .. }) | (File { access: Access::Read }, Folder { .. }) => false,
        // As a piece of a new name.
        (File { access } | Folder { access }, Integer | Number | Date) => *access == Access::Write,
        (Choice { .. } | Column, _) => matches!(given, Text | Column | Choice { .. } | Json),
        (Record { .. }, _) => matches!(given, Record { .. } | Json),
        (List { item }, List { item: given }) => fits(item, given),
        (List { item }, _) => fits(item, given),
        _ => wanted.ty().accepts(&given.ty()),
    }
}

fn comparable(subject: &Shape, given: &Shape) -> bool {
    match (subject.ty(), given.ty()) {
        (Type::Json, Type::Text | Type::Number | Type::Date) | (_, Type::Json) => true,
        (subject, given) => subject == given,
    }
}

pub(crate) fn is_textual(shape: &Shape) -> bool {
    matches!(shape, Shape::Text | Shape::Column | Shape::Json) || shape.ty() == Type::Path
}

pub(crate) fn usage(wanted: &Shape, given: &Shape) -> PointerUsage {
    match (wanted, given) {
        (Shape::List { .. }, Shape::List { .. } | Shape::Json) => PointerUsage::Whole,
        (Shape::List { .. }, _) => PointerUsage::Item,
        _ if is_textual(wanted) && Type::Text.accepts(&given.ty()) => PointerUsage::Piece,
        _ => PointerUsage::Whole,
    }
}
