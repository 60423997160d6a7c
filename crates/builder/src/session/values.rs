//! The values that the user set after the request. A model that writes the plan again tends to
//! return to the request's own, so code puts them back, and tells of any that is replaced.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_workflow::{
    Catalog, Field, Figure, Label, Param, START, Step, StepKind, Workflow, enrich,
};

use super::{Notice, Session, Task};
use crate::literals::{mentions, numbers};
use crate::{Stage, difference};

/// Marks one setting of a step as the user's. The value itself is in the workflow.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct UserValue {
    pub step: String,
    /// `None` if the user chose the step's node.
    pub input: Option<String>,
    /// On the card or in the editor, so that no message says it.
    pub by_hand: bool,
    /// The values that it had before.
    pub replaced: Vec<Json>,
}

impl UserValue {
    pub(super) fn by_hand(step: &str, input: Option<&str>) -> Self {
        let (step, input) = (step.to_owned(), input.map(str::to_owned));
        Self { step, input, by_hand: true, replaced: Vec::new() }
    }
}

/// The workflow that a change starts from.
pub(super) struct StartingPoint {
    pub workflow: Workflow,
    pub values: Vec<UserValue>,
}

/// A plain value that differs between two workflows.
pub(super) struct ValueChange<'c> {
    pub step: String,
    pub field: &'c Field,
    pub old: Json,
    pub new: Json,
}

impl Session {
    /// The nodes on the card, or else those that are being made again.
    pub(super) fn starting_point(&self, catalog: &dyn Catalog) -> Option<StartingPoint> {
        let ((requirement, skeleton, selection), record) = match self.chosen() {
            Ok(stages) => (stages, self.stages.last()?),
            Err(_) => (self.original_stages()?, self.original_record(Stage::Selection)?),
        };
        let workflow = enrich(&selection.plan(requirement, skeleton), catalog).ok()?;
        Some(StartingPoint { workflow, values: record.user_values.clone() })
    }

    /// For the selector, which would otherwise know only the values in the messages.
    pub(crate) fn values_set_by_hand(&self, catalog: &dyn Catalog) -> Option<String> {
        let StartingPoint { workflow, values } = self.starting_point(catalog)?;
        let settings = values.iter().filter(|it| it.by_hand).filter_map(|it| {
            let node = node_of(find(&workflow, &it.step)?)?;
            let Some(input) = &it.input else { return Some(node.to_owned()) };
            let value = value_of(&workflow, &it.step, input).filter(|it| !it.is_null())?;
            Some(format!("{input}={value} in {node}"))
        });
        let settings: Vec<String> = settings.collect();
        (!settings.is_empty()).then(|| format!("Use {} instead.", settings.join(", ")))
    }

    /// Squares the nodes that a model wrote, after the user `said` something, with those `before`.
    pub(super) fn reconcile(&mut self, before: &StartingPoint, said: &str, catalog: &dyn Catalog) {
        self.put_back_reverted(before, said, catalog);
        let Some(StartingPoint { workflow, .. }) = self.starting_point(catalog) else { return };
        // "A bit stronger" names no value, but can mean only the one that changed.
        let changes = value_changes(&before.workflow, &workflow, catalog);
        let is_only =
            changes.len() == 1 && !said.is_empty() && workflow.nodes() == before.workflow.nodes();
        let (asked, unasked): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|it| is_only || is_said(&it.new, &it.old, said));
        self.report_changed(before, &workflow, &asked, said, catalog);
        self.mark_values(before, &workflow, asked, false);
        for change in unasked {
            self.report_unasked(&change, &before.workflow, &workflow, catalog);
        }
        for title in self.update_requirement(&before.workflow, said, catalog) {
            self.note(Notice::StepRemoved { title });
        }
    }

    /// Warns of the user's values that are gone, except those that they have `asked` to change.
    /// Such a change is still told, plainly, unless what they `said` has its value and no other's.
    fn report_changed(
        &mut self,
        before: &StartingPoint,
        after: &Workflow,
        asked: &[ValueChange<'_>],
        said: &str,
        catalog: &dyn Catalog,
    ) {
        let mut others = Vec::new();
        for own in &before.values {
            let step = counterpart(&before.workflow, &own.step, after).map(|it| &it.id);
            let is_it = |it: &&ValueChange<'_>| {
                step == Some(&it.step) && own.input.as_ref() == Some(&it.field.name)
            };
            let Some(ValueChange { step, field, old, new }) = asked.iter().find(is_it) else {
                others.push(own.clone());
                continue;
            };
            let is_shared = asked.iter().filter(|it| it.new == *new).count() > 1;
            if (is_shared || !is_said(new, old, said))
                && let Some((setting, value)) =
                    in_words(&before.workflow, &own.step, &field.name, catalog)
                && let Some((_, now)) = in_words(after, step, &field.name, catalog)
            {
                self.note(Notice::ValueChanged { setting, value, now });
            }
        }
        let others = StartingPoint { workflow: before.workflow.clone(), values: others };
        self.report_replaced(&others, Some(after), catalog);
    }

    /// The model's value is not the user's. One that it replaced was, if a message has it.
    fn report_unasked(
        &mut self,
        ValueChange { step, field, old, new }: &ValueChange<'_>,
        before: &Workflow,
        after: &Workflow,
        catalog: &dyn Catalog,
    ) {
        let marks = &mut self.stages[Stage::Selection as usize].user_values;
        let is_it = |it: &UserValue| it.step == *step && it.input.as_ref() == Some(&field.name);
        if let Some(place) = marks.iter().position(is_it) {
            // `report_replaced` has told of it.
            marks.remove(place);
        } else if is_said(old, new, &self.messages().join("\n"))
            && let Some(twin) = counterpart(after, step, before)
            && let Some((setting, value)) = in_words(before, &twin.id, &field.name, catalog)
            && let Some((_, now)) = in_words(after, step, &field.name, catalog)
        {
            self.note(Notice::ValueReplaced { setting, value, now });
        }
    }

    /// After `step` has got another node: the user's values that it took over are still theirs.
    pub(super) fn hand_values_on(
        &mut self,
        StartingPoint { workflow, values }: StartingPoint,
        step: &str,
        catalog: &dyn Catalog,
    ) {
        let Ok(after) = self.running(catalog) else { return };
        let own = values.into_iter().filter(|it| it.step == step && it.input.is_some());
        let (kept, lost): (Vec<_>, Vec<_>) = own.partition(|it| {
            let value_in = |workflow| value_of(workflow, step, it.input.as_ref()?);
            value_in(&workflow) == value_in(&after)
        });
        self.stages[Stage::Selection as usize].user_values.extend(kept);
        self.report_replaced(&StartingPoint { workflow, values: lost }, None, catalog);
    }

    /// Carries the marks of `before` over to the card's `workflow`, and adds those of `changes`.
    pub(super) fn mark_values<'c>(
        &mut self,
        before: &StartingPoint,
        workflow: &Workflow,
        changes: impl IntoIterator<Item = ValueChange<'c>>,
        by_hand: bool,
    ) {
        let carried = before.values.iter().filter_map(|it| {
            let step = counterpart(&before.workflow, &it.step, workflow)?.id.clone();
            Some(UserValue { step, ..it.clone() })
        });
        let mut values: Vec<UserValue> = carried.collect();
        for ValueChange { step, field, old, new } in changes {
            let input = Some(field.name.clone());
            let known = values.iter().position(|it| it.step == step && it.input == input);
            let mut replaced = known.map(|place| values.remove(place).replaced).unwrap_or_default();
            replaced.retain(|it| *it != old && *it != new);
            replaced.push(old);
            values.push(UserValue { step, input, by_hand, replaced });
        }
        self.stages[Stage::Selection as usize].user_values = values;
    }

    /// Tells of each of the user's values that `after` doesn't have.
    pub(super) fn report_replaced(
        &mut self,
        before: &StartingPoint,
        after: Option<&Workflow>,
        catalog: &dyn Catalog,
    ) {
        for UserValue { step, input, .. } in &before.values {
            let now = after.and_then(|it| Some((it, &counterpart(&before.workflow, step, it)?.id)));
            let Some(input) = input else {
                let lost = figure(&before.workflow, step, catalog).filter(|_| now.is_none());
                lost.into_iter().for_each(|it| self.note(Notice::StepRemoved { title: it.title }));
                continue;
            };
            let old = value_of(&before.workflow, step, input);
            if now.is_some_and(|(after, step)| value_of(after, step, input) == old) {
                continue;
            }
            let Some((setting, value)) = in_words(&before.workflow, step, input, catalog) else {
                continue;
            };
            self.note(match now.and_then(|(after, step)| in_words(after, step, input, catalog)) {
                Some((_, now)) => Notice::ValueReplaced { setting, value, now },
                None => Notice::ValueDropped { setting, value },
            });
        }
    }

    /// If going back to earlier values is all that the model did, that is what was asked of it.
    fn put_back_reverted(&mut self, before: &StartingPoint, said: &str, catalog: &dyn Catalog) {
        let Ok(proposed) = self.running(catalog) else { return };
        let mut mended = self.without_history();
        let mut kept = Vec::new();
        for UserValue { step, input, replaced, .. } in &before.values {
            let Some(input) = input else { continue };
            let Some(twin) = counterpart(&before.workflow, step, &proposed) else { continue };
            let values =
                value_of(&before.workflow, step, input).zip(value_of(&proposed, &twin.id, input));
            if let Some((old, new)) = values
                && new != old
                && replaced.contains(&new)
                && !is_said(&new, &old, said)
                && let Ok(selection) = mended.with_value(&twin.id, input, &old, catalog)
            {
                mended.put_selection(selection);
                kept.extend(in_words(&before.workflow, step, input, catalog));
            }
        }
        let is_all = |mended: Workflow| difference(&before.workflow, &mended, catalog).is_empty();
        if kept.is_empty() || (!said.is_empty() && mended.running(catalog).is_ok_and(is_all)) {
            return;
        }
        (self.stages, self.pending) = (mended.stages, Some(Task::Check));
        // The requirement may have gone back to the request's words too.
        self.update_requirement(&proposed, "", catalog);
        self.compare_with_saved(catalog);
        for (setting, value) in kept {
            self.note(Notice::ValueKept { setting, value });
        }
    }
}

pub(super) fn value_changes<'c>(
    before: &Workflow,
    after: &Workflow,
    catalog: &'c dyn Catalog,
) -> Vec<ValueChange<'c>> {
    let mut changes = Vec::new();
    for step in before.all_steps() {
        let Some(twin) = counterpart(before, &step.id, after) else { continue };
        let Some(form) = node_of(step).and_then(|node| catalog.form(node)) else { continue };
        changes.extend(form.inputs.iter().filter_map(|field| {
            let old = value_of(before, &step.id, &field.name)?;
            let new = value_of(after, &twin.id, &field.name)?;
            (old != new).then(|| ValueChange { step: twin.id.clone(), field, old, new })
        }));
    }
    changes
}

/// Null if it is left out or asked for at each run, and `None` for a link or a formula.
pub(super) fn value_of(workflow: &Workflow, step: &str, input: &str) -> Option<Json> {
    let StepKind::Node { params, .. } = &find(workflow, step)?.kind else { return None };
    match params.get(input) {
        Some(Param::Constant(value)) => Some(value.clone()),
        Some(Param::Ref(link)) if link.step == START => {
            let input = workflow.inputs.iter().find(|it| it.name == link.output)?;
            Some(input.default.clone().unwrap_or_default())
        }
        Some(_) => None,
        None => Some(Json::Null),
    }
}

/// The step of `after` that is `step` of `before`: it has its id, or alone has its node.
pub(super) fn counterpart<'w>(
    before: &Workflow,
    step: &str,
    after: &'w Workflow,
) -> Option<&'w Step> {
    let node = node_of(find(before, step)?)?;
    let mut twins = after.all_steps();
    twins.retain(|it| node_of(it) == Some(node));
    let is_only = twins.len() == 1 && before.nodes().iter().filter(|it| **it == node).count() == 1;
    twins.into_iter().find(|it| is_only || it.id == step)
}

/// The numbers and texts in `value` that `other` doesn't have.
pub(super) fn literals_not_in(value: &Json, other: &Json) -> Vec<String> {
    let known = literals(other);
    literals(value).into_iter().filter(|it| !known.contains(it)).collect()
}

fn literals(value: &Json) -> Vec<String> {
    match value {
        Json::Number(number) => Vec::from_iter(number.as_f64().map(|it| it.to_string())),
        Json::String(text) => vec![text.clone()],
        Json::Array(items) => items.iter().flat_map(literals).collect(),
        Json::Object(entries) => entries.values().flat_map(literals).collect(),
        Json::Null | Json::Bool(_) => Vec::new(),
    }
}

/// Whether `message` holds something that sets `value` apart from `other`.
fn is_said(value: &Json, other: &Json, message: &str) -> bool {
    let figures: Vec<String> = numbers(message).iter().flat_map(literals).collect();
    literals_not_in(value, other).iter().any(|it| figures.contains(it) || mentions(message, it))
}

/// A setting's name and its value, as the card has them.
fn in_words(
    workflow: &Workflow,
    step: &str,
    input: &str,
    catalog: &dyn Catalog,
) -> Option<(Label, Label)> {
    let name = &catalog.form(node_of(find(workflow, step)?)?)?.input(input)?.title;
    let chip = figure(workflow, step, catalog)?.chips.into_iter().find(|it| it.name == *name);
    let plain = || match literals(&value_of(workflow, step, input).unwrap_or_default()) {
        parts if parts.is_empty() => Label::new("not set", "未设置"),
        parts => Label::verbatim(parts.join(", ")),
    };
    Some((name.clone(), chip.map_or_else(plain, |chip| chip.value)))
}

fn figure(workflow: &Workflow, step: &str, catalog: &dyn Catalog) -> Option<Figure> {
    let mut waiting = workflow.figures(catalog);
    while let Some(figure) = waiting.pop() {
        if figure.id == step {
            return Some(figure);
        }
        waiting.extend(figure.children);
    }
    None
}

fn find<'w>(workflow: &'w Workflow, step: &str) -> Option<&'w Step> {
    workflow.all_steps().into_iter().find(|it| it.id == step)
}

pub(super) fn node_of(step: &Step) -> Option<&str> {
    match &step.kind {
        StepKind::Node { node, .. } => Some(node.as_str()),
        _ => None,
    }
}
