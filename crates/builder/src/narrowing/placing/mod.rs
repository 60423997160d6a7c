//! Hands the paths to the steps, and says what loops go over and what branches test.

mod sources;
mod targets;

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use tenon_workflow::{Access, Catalog, Field, Form, Shape, Type};

use super::Chore;
use super::cases::PROBE;
use super::kind::Kind;
use super::phrasebook::{Operation, Role};
use super::said::Said;
use super::values::{Draft, facts};

/// An action while its steps are made.
pub(crate) struct Slot<'f> {
    pub id: String,
    /// `None` for a step that the phrasebook doesn't know, which stays as it is.
    pub operation: Option<&'static Operation>,
    pub form: &'f Form,
    pub clauses: BTreeSet<usize>,
    pub case: Option<usize>,
    pub is_in_loop: bool,
    pub drafts: Vec<Draft>,
}

impl Slot<'_> {
    fn role(&self) -> Option<Role> {
        self.operation.map(|it| it.role)
    }

    fn main(&mut self) -> &mut Draft {
        let place = self.drafts.iter().position(|it| it.node == self.form.id).unwrap_or(0);
        &mut self.drafts[place]
    }

    fn step_id(&self, place: usize) -> String {
        if place == 0 { self.id.clone() } else { format!("{}_{}", self.id, place + 1) }
    }

    /// What the next step works on.
    fn output(&self) -> (String, Option<Type>) {
        let named = self.operation.and_then(|it| it.output.as_ref());
        let field = self.form.outputs.iter().find(|it| named.is_none_or(|name| it.name == *name));
        let id = self.step_id(self.drafts.len() - 1);
        (format!("{id}.{}", field.map_or("", |it| &it.name)), field.map(Field::ty))
    }
}

pub(crate) struct Placer<'a> {
    pub chore: &'a Chore,
    pub catalog: &'a dyn Catalog,
    /// The messages that haven't been acted on yet.
    pub news: &'a [Said<'a>],
}

impl Placer<'_> {
    /// The enricher links a step to the nearest value of its type. That isn't always the one meant.
    pub fn link(&self, slots: &mut [Slot]) {
        for place in 1..slots.len() {
            let (before, [slot, ..]) = slots.split_at_mut(place) else { continue };
            let before = &before[place - 1];
            let (Some(operation), Some(subject)) = (slot.operation, slot.form.subject()) else {
                continue;
            };
            let is_beside = before.is_in_loop == slot.is_in_loop
                && before.case.is_none_or(|it| Some(it) == slot.case);
            if subject.ty().holds_handles()
                || matches!(operation.takes, Kind::File | Kind::Record | Kind::Url | Kind::Nothing)
                || operation.role == Role::Reader
            {
                continue;
            }
            let (output, ty) = before.output();
            let is_ambiguous =
                before.form.outputs.len() > 1 || ty != Some(subject.ty()) || slot.drafts.len() > 1;
            if is_beside && is_ambiguous && before.role() != Some(Role::Probe) {
                slot.main().set(&subject.name, json!({ "expression": output }));
            } else {
                slot.main().arguments.remove(&subject.name);
            }
        }
    }

    /// In steps that were made otherwise, a path that the requirement no longer has gives way to the new one.
    pub fn change_paths(&self, slots: &mut [Slot]) {
        let chore = self.chore;
        for slot in slots {
            let form = slot.form;
            for field in &form.inputs {
                let places = match &field.shape {
                    Shape::File { access: Access::Read }
                    | Shape::Folder { access: Access::Read } => &chore.sources,
                    Shape::File { .. } | Shape::Folder { .. } => &chore.targets,
                    _ => continue,
                };
                let is_folder = matches!(field.shape, Shape::Folder { .. });
                if let ([new], Some(Json::String(old))) =
                    (&places[..], slot.main().arguments.get_mut(&field.name))
                    && new.is_folder == is_folder
                {
                    old.clone_from(&new.path);
                }
            }
        }
    }

    /// The expression of each branch that has a test. The probe's slot gets the steps that they need.
    pub fn tests(&self, slots: &mut [Slot]) -> Vec<String> {
        let mut probe = slots.iter_mut().find(|it| it.role() == Some(Role::Probe));
        probe.iter_mut().for_each(|slot| slot.drafts.clear());
        let mut expressions = Vec::new();
        for test in self.chore.cases.iter().filter_map(|it| it.test.as_ref()) {
            let (Some((node, arguments)), Some(slot)) = (&test.probe, probe.as_mut()) else {
                expressions.push(test.expression.clone());
                continue;
            };
            let mut draft = Draft::new(node, arguments.clone());
            if let (Some(source), "file.facts", false) =
                (self.chore.sources.first(), *node, slot.is_in_loop)
            {
                draft.set("file", source.path.as_str());
            }
            expressions.push(test.expression.replace(PROBE, &slot.step_id(slot.drafts.len())));
            slot.drafts.push(draft);
        }
        expressions
    }

    /// For a table with a row for each file: the formula of one row. `Err` if its columns are unclear.
    pub fn tabulate(&self, slots: &mut [Slot]) -> Result<Option<String>, ()> {
        let [measure, table, ..] = slots else { return Ok(None) };
        if let (Some("name files" | "count files"), [.., names]) =
            (measure.operation.map(Operation::verb).as_deref(), &mut measure.drafts[..])
        {
            names.set("formula", "item.name");
        }
        if measure.operation.is_none_or(|it| it.gives != Some(Kind::Record)) {
            return Ok(None);
        }
        let said = self.chore.whole();
        let (headings, steps, row) = facts(&said, &measure.id).ok_or(())?;
        self.news.iter().for_each(|message| message.spend(said.spent()));
        measure.drafts = steps;
        table.main().set("columns", headings);
        Ok(Some(row))
    }
}
