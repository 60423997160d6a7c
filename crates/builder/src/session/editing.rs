//! Changing the chosen nodes on their card, with no model: a value, or a node for another.

use serde::Serialize;
use serde_json::Value as Json;
use tenon_messages::msg;
use tenon_workflow::{
    Argument, Catalog, Field, Form, Language, Param, START, Shape, Step, StepKind, Workflow, enrich,
};
use ts_rs::TS;

use super::removing::without;
use super::values::{StartingPoint, UserValue, value_changes};
use super::{Session, StageRecord, Task};
use crate::checks::inputs_in_use;
use crate::stages::ValueSource;
use crate::{BuildError, Finding, NodeSearch, Output, Requirement, Selection, Skeleton, Stage};

/// What can be changed of one step.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StepControls {
    pub step: String,
    pub values: Vec<EditableValue>,
    pub can_swap: bool,
    pub can_remove: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct EditableValue {
    pub field: Field,
    /// Null if it is left out, or asked for at each run.
    pub value: Json,
}

impl Session {
    /// For each step that is a node. Empty until the nodes are chosen.
    pub fn controls(&self, catalog: &dyn Catalog) -> Vec<StepControls> {
        let (Some(selection), Ok(workflow)) = (self.selection(), self.running(catalog)) else {
            return Vec::new();
        };
        let steps = workflow.all_steps();
        let controls = |step: &&Step| {
            let StepKind::Node { node, .. } = &step.kind else { return None };
            let values = editable(selection, &steps, step, catalog).into_iter();
            let can_swap = selection.place_of(&step.id).is_some()
                && stand_ins(catalog.form(node)?, catalog).next().is_some();
            Some(StepControls {
                step: step.id.clone(),
                values: values.map(|(value, _)| value).collect(),
                can_swap,
                can_remove: without(&workflow, &step.id, catalog).is_some(),
            })
        };
        steps.iter().filter_map(controls).collect()
    }

    /// The nodes that can take a step's place, those nearest to its words and its node first.
    pub fn alternatives<'c>(
        &self,
        step: &str,
        catalog: &'c dyn Catalog,
        search: &NodeSearch,
    ) -> Result<Vec<&'c Form>, BuildError> {
        let (requirement, _, selection) = self.chosen()?;
        let (_, old) = picked(selection, step, catalog)?;
        let words = format!("{}\n{}", requirement.words_of(step), old.keywords.join("\n"));
        let ranked = search.search(&words, usize::MAX);
        let mut forms: Vec<&Form> = stand_ins(old, catalog).collect();
        forms.sort_by_key(|form| ranked.iter().position(|id| *id == form.id).unwrap_or(usize::MAX));
        let fitting =
            forms.into_iter().filter(|form| self.swapped(step, &form.id, catalog).is_ok());
        Ok(fitting.collect())
    }

    /// Null takes a value away, so that its default holds or each run asks for it.
    pub(crate) fn set_value(
        &mut self,
        step: &str,
        input: &str,
        value: &Json,
        catalog: &dyn Catalog,
    ) -> Result<(), BuildError> {
        let selection = self.with_value(step, input, value, catalog)?;
        self.take_edit(selection, catalog)
    }

    pub(super) fn with_value(
        &self,
        step: &str,
        input: &str,
        value: &Json,
        catalog: &dyn Catalog,
    ) -> Result<Selection, BuildError> {
        let mut selection = self.chosen()?.2.clone();
        let workflow = self.running(catalog)?;
        let steps = workflow.all_steps();
        let found = steps.iter().find(|it| it.id == step).and_then(|step| {
            let mut values = editable(&selection, &steps, step, catalog).into_iter();
            values.find(|(value, _)| value.field.name == input)
        });
        let (EditableValue { field, .. }, value_source) =
            found.ok_or_else(|| BuildError::NotEditable(format!("{step}.{input}")))?;
        let new = (!value.is_null()).then(|| field.coerce(value)).transpose();
        let new = new.map_err(|why| BuildError::BadValue { name: field.title.clone(), why })?;
        selection.put(value_source, new);
        self.settled(selection, &workflow, catalog)
    }

    pub(crate) fn swap(
        &mut self,
        step: &str,
        node: &str,
        catalog: &dyn Catalog,
    ) -> Result<(), BuildError> {
        let selection = self.swapped(step, node, catalog)?;
        let before = self.begin_edit(catalog)?;
        self.end_edit(selection, &before, catalog)?;
        self.hand_values_on(before, step, catalog);
        self.stages[Stage::Selection as usize].user_values.push(UserValue::by_hand(step, None));
        // The selector searches by an action's verb, and would find the old node again.
        let language = Language::of(&self.request);
        if let Output::Requirement(wanted) =
            self.stages[Stage::Requirement as usize].output_to_update()
            && let Some(action) = wanted.actions.iter_mut().find(|action| action.id == step)
            && let Some(form) = catalog.form(node)
        {
            action.verb = format!("{} {}", form.verb(), form.family());
            form.title.get(language).clone_into(&mut action.name);
        }
        Ok(())
    }

    /// Puts the other reading in the place of a plan that is in doubt.
    pub(crate) fn take_other(&mut self, catalog: &dyn Catalog) -> Result<(), BuildError> {
        let other = self.doubt().and_then(|doubt| doubt.other.clone());
        self.take_edit(other.ok_or(BuildError::NothingPending)?, catalog)
    }

    /// Ends the pending check with what it found. The user's hand outranks their earlier words, so
    /// a value that they have replaced is not missed.
    pub(crate) fn deliver_check(&mut self, checked: StageRecord) {
        self.pending.take_if(|task| *task == Task::Check);
        let Some(record) = self.stages.get_mut(Stage::Selection as usize) else { return };
        let StageRecord { mut findings, trial, difference, .. } = checked;
        findings.retain(|it| !it.is_about_words() || record.findings.contains(it));
        if findings != record.findings {
            record.doubt.take_if(|doubt| doubt.other.is_none());
        }
        (record.findings, record.trial) = (findings, trial);
        // A finished card keeps telling what its version changed.
        if !self.finished {
            record.difference = difference.filter(|it| !it.is_empty() || record.edits > 0);
        }
    }

    /// Forgets what was found out about the files, which are others now.
    pub fn forget_trial(&mut self) {
        for record in &mut self.stages {
            record.trial = None;
            record.findings.retain(|it| !matches!(it, Finding::MissingPath { .. }));
        }
    }

    pub(crate) fn deliver_missing_sources(&mut self, missing: Vec<Finding>) {
        self.stages[Stage::Requirement as usize].findings.splice(..0, missing);
    }

    /// The steps that are switched off have no picks, and so no controls.
    pub(super) fn running(&self, catalog: &dyn Catalog) -> Result<Workflow, BuildError> {
        Ok(self.workflow(catalog)?.enabled(catalog).into_owned())
    }

    pub(super) fn chosen(&self) -> Result<(&Requirement, &Skeleton, &Selection), BuildError> {
        match (self.requirement(), self.skeleton(), self.selection()) {
            (Some(requirement), Some(skeleton), Some(selection)) => {
                Ok((requirement, skeleton, selection))
            }
            _ => Err(BuildError::NotReached(Stage::Selection)),
        }
    }

    /// The new node works on what the old one did, and keeps the values that mean the same to it.
    fn swapped(
        &self,
        step: &str,
        node: &str,
        catalog: &dyn Catalog,
    ) -> Result<Selection, BuildError> {
        let mut selection = self.chosen()?.2.clone();
        let (place, old) = picked(&selection, step, catalog)?;
        let new = stand_ins(old, catalog)
            .find(|form| form.id == node)
            .ok_or_else(|| BuildError::Misfit(msg!("build.node_differs", node, id = old.id)))?;
        let pick = &mut selection.steps[place];
        let kept = new.inputs.iter().enumerate().filter_map(|(place, field)| {
            let twin = if place == 0 { old.subject() } else { old.input(&field.name) }?;
            let argument = pick.arguments.get(&twin.name)?;
            let is_valid = match argument {
                Argument::Constant(value) => field.coerce(value).is_ok(),
                _ => true,
            };
            let stays = place == 0 || (twin.title == field.title && is_valid);
            stays.then(|| (field.name.clone(), argument.clone()))
        });
        (pick.arguments, pick.node) = (kept.collect(), new.id.clone());
        if let Some(details) = selection.details.get_mut(step) {
            details.task = None;
        }
        self.settled(selection, &self.running(catalog)?, catalog)
    }

    /// `selection` if it is valid, without the inputs that only the workflow `before` it read.
    pub(super) fn settled(
        &self,
        mut selection: Selection,
        before: &Workflow,
        catalog: &dyn Catalog,
    ) -> Result<Selection, BuildError> {
        let (requirement, skeleton, _) = self.chosen()?;
        let after = enrich(&selection.plan(requirement, skeleton), catalog)
            .map_err(|problems| BuildError::Misfit(problems.lines()))?;
        let (before, after) = (inputs_in_use(before), inputs_in_use(&after));
        selection.notation = None;
        selection.inputs.retain(|it| after.contains(&it.name) || !before.contains(&it.name));
        Ok(selection)
    }

    fn take_edit(&mut self, selection: Selection, catalog: &dyn Catalog) -> Result<(), BuildError> {
        let before = self.begin_edit(catalog)?;
        self.end_edit(selection, &before, catalog)
    }

    pub(super) fn begin_edit(
        &mut self,
        catalog: &dyn Catalog,
    ) -> Result<StartingPoint, BuildError> {
        let before =
            self.starting_point(catalog).ok_or(BuildError::NotReached(Stage::Selection))?;
        self.checkpoint();
        if self.finished {
            self.begin_revision(catalog);
        }
        self.reopen(Stage::Selection)?;
        Ok(before)
    }

    /// The card shows the change at once, and its check is the pending work.
    pub(super) fn end_edit(
        &mut self,
        selection: Selection,
        before: &StartingPoint,
        catalog: &dyn Catalog,
    ) -> Result<(), BuildError> {
        self.put_selection(selection);
        self.stages[Stage::Selection as usize].edits += 1;
        let after = self.running(catalog)?;
        self.mark_values(before, &after, value_changes(&before.workflow, &after, catalog), true);
        self.update_requirement(&before.workflow, "", catalog);
        self.compare_with_saved(catalog);
        self.pending = Some(Task::Check);
        Ok(())
    }

    pub(super) fn put_selection(&mut self, selection: Selection) {
        let record = &mut self.stages[Stage::Selection as usize];
        let before = record.clone();
        record.output = Output::Selection(selection);
        (record.trial, record.difference, record.doubt) = (None, None, None);
        record.reviews.clear();
        record.keep_reviews(&before);
    }
}

/// A link or a formula is no value to type over, and a script is the Coder's.
fn editable(
    selection: &Selection,
    steps: &[&Step],
    step: &Step,
    catalog: &dyn Catalog,
) -> Vec<(EditableValue, ValueSource)> {
    let StepKind::Node { node, params } = &step.kind else { return Vec::new() };
    let fields = catalog.form(node).into_iter().flat_map(|form| form.inputs.iter().enumerate());
    let plain = fields.filter(|(_, field)| is_plain(&field.shape) && field.name != Selection::CODE);
    let seated = plain.filter_map(|(place, field)| {
        let value = match params.get(&field.name) {
            Some(Param::Constant(value)) => value.clone(),
            Some(Param::Ref(link)) if link.step == START => Json::Null,
            None => Json::Null,
            Some(_) => return None,
        };
        let value_source = selection.value_source(steps, &step.id, &field.name, place == 0)?;
        Some((EditableValue { field: field.clone(), value }, value_source))
    });
    seated.collect()
}

fn is_plain(shape: &Shape) -> bool {
    match shape {
        Shape::Image | Shape::Table | Shape::Pdf | Shape::Json => false,
        Shape::List { item } => is_plain(item),
        Shape::Record { fields } => fields.iter().all(|field| is_plain(&field.shape)),
        _ => true,
    }
}

fn picked<'c>(
    selection: &Selection,
    step: &str,
    catalog: &'c dyn Catalog,
) -> Result<(usize, &'c Form), BuildError> {
    let found = |place: usize| Some((place, catalog.form(&selection.steps[place].node)?));
    selection.place_of(step).and_then(found).ok_or_else(|| BuildError::NotEditable(step.to_owned()))
}

/// The other nodes that take and give the same types, so that the steps around still link to them.
fn stand_ins<'c>(old: &'c Form, catalog: &'c dyn Catalog) -> impl Iterator<Item = &'c Form> {
    let ends = |form: &Form| (form.subject().map(Field::ty), form.outputs.first().map(Field::ty));
    catalog.forms().iter().filter(move |form| {
        form.id != old.id && ends(form) == ends(old) && form.input(Selection::CODE).is_none()
    })
}
