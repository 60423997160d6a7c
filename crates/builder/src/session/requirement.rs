//! Keeps the requirement true when only the nodes were changed. Its card shows it, and the next
//! change in words starts from it.

use serde_json::Value as Json;
use tenon_workflow::{Access, Catalog, Label, Shape, Step, Workflow};

use super::Session;
use super::values::{ValueChange, literals_not_in, node_of, value_changes, value_of};
use crate::literals::{mentions, places_of};
use crate::{Finding, Output, Requirement, SkeletonBlock, Stage, Thing, ThingRole};

/// A longer correction is not added to an action's words.
const MAX_QUOTED_CHARS: usize = 60;

impl Session {
    /// Follows the change from `before`, which the user made by hand or by what they `said`.
    /// Gives the titles of the steps whose actions are gone.
    pub(super) fn update_requirement(
        &mut self,
        before: &Workflow,
        said: &str,
        catalog: &dyn Catalog,
    ) -> Vec<Label> {
        let (Ok(after), Some(wanted)) = (self.running(catalog), self.requirement()) else {
            return Vec::new();
        };
        let mut wanted = wanted.clone();
        let changes = value_changes(before, &after, catalog);
        self.update_blocks((before, &after), &changes, said, catalog);
        update_paths(&mut wanted, &changes, &paths(before, catalog), paths(&after, catalog));
        for change in &changes {
            // The name of a saved workflow may be the user's own.
            update_words(&mut wanted, change, said, self.saved.is_none());
        }
        let is_named =
            |path: &str| wanted.objects.iter().any(|it| it.path.as_deref() == Some(path));
        let record = &mut self.stages[Stage::Requirement as usize];
        record.findings.retain(|it| match it {
            Finding::MissingPath { path, .. } => is_named(path) || changes.is_empty(),
            _ => true,
        });
        let updated = Output::Requirement(wanted);
        if record.output != updated {
            *record.output_to_update() = updated;
        }

        let count = |workflow: &Workflow, step: &Step| {
            workflow.nodes().into_iter().filter(|&it| Some(it) == node_of(step)).count()
        };
        let mut gone = before.all_steps();
        gone.retain(|step| count(&after, step) < count(before, step));
        gone.retain(|step| self.drop_action(&step.id, &after));
        let forms = gone.into_iter().filter_map(|step| catalog.form(node_of(step)?));
        forms.map(|form| form.title.clone()).collect()
    }

    /// Takes the action of `step` out of the earlier stages, unless `workflow` still does it. Says
    /// whether it did.
    pub(super) fn drop_action(&mut self, step: &str, workflow: &Workflow) -> bool {
        let Ok((wanted, _, selection)) = self.chosen() else { return false };
        let Some(action) = wanted.owner(step).filter(|_| wanted.actions.len() > 1) else {
            return false;
        };
        let steps = workflow.all_steps().into_iter().map(|it| &it.id);
        let mut done = steps.chain(selection.details.values().flat_map(|it| &it.also));
        if done.any(|id| wanted.owner(id) == Some(action)) {
            return false;
        }
        let id = action.id.clone();
        for record in &mut self.stages[..Stage::Selection as usize] {
            match record.output_to_update() {
                Output::Requirement(wanted) => wanted.actions.retain(|it| it.id != id),
                Output::Skeleton(skeleton) => drop_slot(&mut skeleton.blocks, &id),
                Output::Selection(_) | Output::Obstacle(_) => {}
            }
        }
        true
    }
}

/// A block goes with its last slot.
fn drop_slot(blocks: &mut Vec<SkeletonBlock>, id: &str) {
    blocks.retain(|block| block.slots() != [id].into());
    blocks.iter_mut().flat_map(SkeletonBlock::bodies_mut).for_each(|body| drop_slot(body, id));
}

pub(super) fn is_path(shape: &Shape) -> bool {
    matches!(shape, Shape::File { .. } | Shape::Folder { .. })
}

/// The files and folders that the steps name.
fn paths(workflow: &Workflow, catalog: &dyn Catalog) -> Vec<Thing> {
    let mut things = Vec::new();
    for step in workflow.all_steps() {
        let form = node_of(step).and_then(|node| catalog.form(node));
        things.extend(form.into_iter().flat_map(|form| &form.inputs).filter_map(|field| {
            let (Shape::File { access } | Shape::Folder { access }) = &field.shape else {
                return None;
            };
            let Json::String(path) = value_of(workflow, &step.id, &field.name)? else {
                return None;
            };
            let role = if *access == Access::Read { ThingRole::Source } else { ThingRole::Target };
            Some(Thing { name: path.clone(), role, path: Some(path) })
        }));
    }
    things
}

fn update_paths(
    wanted: &mut Requirement,
    changes: &[ValueChange],
    before: &[Thing],
    after: Vec<Thing>,
) {
    let has = |things: &[Thing], path: &str| things.iter().any(|it| it.name == path);
    for ValueChange { old, new, .. } in changes.iter().filter(|it| is_path(&it.field.shape)) {
        let (Json::String(old), Json::String(new)) = (old, new) else { continue };
        for thing in wanted.objects.iter_mut().filter(|_| !has(&after, old)) {
            let Some(path) = thing.path.clone() else { continue };
            // A step may take the folder and the name apart.
            let parts = path.split('/').map(|part| if part == old { new.as_str() } else { part });
            let updated = if path == *old { new.clone() } else { Vec::from_iter(parts).join("/") };
            if thing.name == path {
                thing.name.clone_from(&updated);
            }
            thing.path = Some(updated);
        }
    }
    let is_gone = |path: &String| has(before, path) && !has(&after, path);
    wanted.objects.retain(|thing| !thing.path.as_ref().is_some_and(is_gone));
    for thing in after.into_iter().filter(|it| !has(before, &it.name)) {
        let mut listed = wanted.objects.iter().filter_map(|it| it.path.as_deref());
        if !listed.any(|path| path == thing.name || path.split('/').any(|it| it == thing.name)) {
            wanted.objects.push(thing);
        }
    }
}

/// Puts the new value where the words have the old one, or else quotes the correction after them.
fn update_words(wanted: &mut Requirement, change: &ValueChange, said: &str, may_rename: bool) {
    let ValueChange { step, field, old, new } = change;
    let (olds, news) = (literals_not_in(old, new), literals_not_in(new, old));
    let pair = match (&olds[..], &news[..]) {
        ([old], [new]) if !matches!(field.shape, Shape::Choice { .. }) => Some((old, new)),
        _ => None,
    };
    let replace = |text: &mut String| pair.is_some_and(|(old, new)| replace_once(text, old, new));
    if may_rename {
        replace(&mut wanted.title);
    }
    let owner = wanted.owner(step).map(|action| action.id.clone());
    let is_short = (1..=MAX_QUOTED_CHARS).contains(&said.chars().count()) && !said.contains('\n');
    for action in wanted.actions.iter_mut().filter(|action| !action.words.is_empty()) {
        let is_own = Some(&action.id) == owner.as_ref();
        // A step that code added works for whichever action names its file.
        let is_shared = owner.is_none() && is_path(&field.shape);
        if !is_own && !is_shared {
            continue;
        }
        replace(&mut action.name);
        let is_current = replace(&mut action.words)
            || action.words.contains(said)
            || news.iter().any(|new| places_of(&action.words, new).next().is_some());
        if is_own && is_short && !is_current {
            action.words = format!("{} … {said}", action.words);
        }
    }
}

/// Puts `new` in the place of `old`, if `text` has just one. Says whether `text` now has `new`.
pub(super) fn replace_once(text: &mut String, old: &str, new: &str) -> bool {
    // Words that have "trip/day 1" already also seem to have "trip".
    if mentions(new, old) && mentions(text, new) {
        return true;
    }
    let places: Vec<_> = places_of(text, old).collect();
    let [place] = &places[..] else { return false };
    text.replace_range(place.clone(), new);
    true
}
