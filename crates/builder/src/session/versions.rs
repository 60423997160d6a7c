//! The saved workflow, which a conversation's cards are compared with and may fall behind.

use serde::{Deserialize, Serialize};
use tenon_workflow::{Canvas, Catalog, Workflow};

use super::values::{StartingPoint, UserValue, ValueChange, counterpart, value_changes, value_of};
use super::{Notice, Session, Task};
use crate::{BuildError, Stage, difference};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedVersion {
    canvas: String,
    /// The canvas that its cards give, if that is another. One that was made by hand may lack
    /// something that the enricher adds.
    from_cards: Option<String>,
}

impl SavedVersion {
    pub(super) fn new(workflow: &Workflow, from_cards: &Workflow, catalog: &dyn Catalog) -> Self {
        let write = |it: &Workflow| Canvas { workflow: it.clone(), history: None }.write(catalog);
        let from_cards = (from_cards != workflow).then(|| write(from_cards));
        Self { canvas: write(workflow), from_cards }
    }
}

impl Session {
    /// Takes a finished workflow as the saved one.
    pub fn mark_saved(&mut self, catalog: &dyn Catalog) {
        if self.finished
            && (self.saved.is_none() || self.has_unsaved_changes(catalog))
            && let Ok(workflow) = self.workflow(catalog)
        {
            self.saved = Some(SavedVersion::new(&workflow, &workflow, catalog));
        }
    }

    pub fn has_unsaved_changes(&self, catalog: &dyn Catalog) -> bool {
        let from_cards = self.saved.as_ref().and_then(|it| read(it.from_cards.as_ref()?, catalog));
        let saved = from_cards.map(|it| it.enabled(catalog).into_owned());
        let saved = saved.or_else(|| self.original_workflow(catalog));
        saved.is_none() || saved != self.running(catalog).ok()
    }

    /// Whether the cards stand for `version`, under its own name or under `name`.
    pub fn stands_for(&self, version: Workflow, name: String, catalog: &dyn Catalog) -> bool {
        let saved = self.saved_workflow(catalog).filter(|_| !self.has_unsaved_changes(catalog));
        let own = saved.or_else(|| self.workflow(catalog).ok());
        own.as_ref() == Some(&version) || own == Some(Workflow { name, ..version })
    }

    /// Goes on from a `version` that was saved elsewhere. The unsaved values that it leaves alone
    /// are set on it again, and Undo brings back the cards as they were.
    pub fn follow(
        &mut self,
        canvas: &Canvas,
        version: u32,
        catalog: &dyn Catalog,
    ) -> Result<(), BuildError> {
        let newer = Self::of(canvas, catalog)?;
        let workflow = newer.running(catalog)?;
        let saved = self.original_workflow(catalog);
        let own = self.workflow(catalog).ok();
        // The first release didn't store which version an open change began from.
        let is_base_unknown = self.saved.is_none() && !self.finished;
        if self.saved == newer.saved || own.as_ref() == Some(&canvas.workflow) || is_base_unknown {
            self.saved = newer.saved;
            if !self.finished {
                self.compare_with_saved(catalog);
            }
            return Ok(());
        }
        let had_changes = self.has_unsaved_changes(catalog);
        let unchanged = || Some(StartingPoint { workflow: saved.clone()?, values: Vec::new() });
        let before = self.starting_point(catalog).or_else(unchanged);
        // A correction that has replaced no card applies to any version.
        let is_open = self.has_open_correction();
        let pending = self.pending.take().filter(|_| is_open);

        self.checkpoint();
        self.clear_from(Stage::Requirement);
        self.set_aside.clear();
        self.postponed.retain(|task| !matches!(task, Task::Run { adjustment: None, .. }));
        (self.request, self.earlier, self.stages) = (newer.request, newer.earlier, newer.stages);
        (self.original, self.saved, self.finished) = (newer.original, newer.saved, true);
        self.note(Notice::NewerVersion { version });
        if let Some(before) = &before {
            let saved = saved.as_ref().unwrap_or(&before.workflow);
            self.merge(before, saved, &workflow, catalog);
        }
        if had_changes {
            self.note(Notice::ChangesSetAside);
        }
        Stage::ALL.into_iter().for_each(|stage| self.show_card(stage));
        self.pending = pending;
        Ok(())
    }

    /// The Nodes card gets its real difference, or none if it has the saved workflow.
    pub(super) fn compare_with_saved(&mut self, catalog: &dyn Catalog) {
        let Ok(workflow) = self.running(catalog) else { return };
        let found = self.original_workflow(catalog).map(|it| difference(&it, &workflow, catalog));
        self.stages[Stage::Selection as usize].difference = found.filter(|it| !it.is_empty());
    }

    pub(super) fn saved_workflow(&self, catalog: &dyn Catalog) -> Option<Workflow> {
        read(&self.saved.as_ref()?.canvas, catalog)
    }

    /// The cards have `newer`. Both it and `own` were made from `saved`.
    fn merge(
        &mut self,
        own: &StartingPoint,
        saved: &Workflow,
        newer: &Workflow,
        catalog: &dyn Catalog,
    ) {
        let mut changes = value_changes(saved, newer, catalog);
        let mut unsaved = StartingPoint { workflow: own.workflow.clone(), values: Vec::new() };
        for change in value_changes(saved, &own.workflow, catalog) {
            let input = &change.field.name;
            unsaved.values.push(UserValue::by_hand(&change.step, Some(input.as_str())));
            if let Some(step) = counterpart(&own.workflow, &change.step, newer)
                && value_of(newer, &step.id, input).as_ref() == Some(&change.old)
                && let Ok(selection) = self.with_value(&step.id, input, &change.new, catalog)
            {
                self.finished = false;
                self.put_selection(selection);
                changes.push(ValueChange { step: step.id.clone(), ..change });
            }
        }
        let on_new_steps = |it: &&UserValue| counterpart(&own.workflow, &it.step, saved).is_none();
        unsaved.values.extend(own.values.iter().filter(on_new_steps).cloned());

        let theirs = self.stages[Stage::Selection as usize].user_values.clone();
        self.mark_values(own, newer, changes, true);
        let marks = &mut self.stages[Stage::Selection as usize].user_values;
        for mark in theirs {
            if marks.iter().all(|it| (&it.step, &it.input) != (&mark.step, &mark.input)) {
                marks.push(mark);
            }
        }
        self.update_requirement(newer, "", catalog);
        self.report_replaced(&unsaved, self.running(catalog).ok().as_ref(), catalog);
        self.compare_with_saved(catalog);
    }
}

fn read(canvas: &str, catalog: &dyn Catalog) -> Option<Workflow> {
    Some(Canvas::read(canvas.as_bytes(), catalog).ok()?.workflow)
}
