//! Keeps the words of loops and conditions true when only the nodes were changed.

use std::collections::{HashMap, HashSet};

use serde_json::{Value as Json, json};
use tenon_workflow::{Catalog, Language, Names, Param, Step, StepKind, Workflow};

use super::Session;
use super::requirement::{is_path, replace_once};
use super::values::{ValueChange, literals_not_in, node_of};
use crate::literals::{mentions, numbers, quoted};
use crate::{Output, Stage};

/// The input of the node that lists a folder. Words name its value freely: "photo" for `image`.
const FILE_KIND: &str = "kind";

impl Session {
    /// Puts each new value where a block's words have the old one. If that can't be done, they
    /// give way to the condition in plain words, or to nothing.
    pub(super) fn update_blocks(
        &mut self,
        (before, after): (&Workflow, &Workflow),
        changes: &[ValueChange],
        said: &str,
        catalog: &dyn Catalog,
    ) {
        let Some(mut skeleton) = self.skeleton().cloned() else { return };
        let is_adjusted = !self.stages[Stage::Selection as usize].adjustments.is_empty();
        let updater = Updater {
            before: Names::new(before, catalog),
            after: Names::new(after, catalog),
            changes,
            lister: catalog.lister().map(|form| form.id.as_str()),
            language: Language::of(&self.request),
            follows_conditions: is_adjusted && !said.is_empty(),
        };
        let mut update =
            |block: &str, place, words: &mut String| updater.update(block, place, words);
        skeleton.edit_words(&mut update);
        if self.skeleton() != Some(&skeleton) {
            *self.stages[Stage::Skeleton as usize].output_to_update() = Output::Skeleton(skeleton);
        }
        if let Output::Selection(selection) = &mut self.stages[Stage::Selection as usize].output
            && let Some(flow) = &mut selection.flow
        {
            flow.edit_words(&mut update);
        }
    }
}

struct Updater<'a> {
    before: Names<'a>,
    after: Names<'a>,
    changes: &'a [ValueChange<'a>],
    lister: Option<&'a str>,
    language: Language,
    /// The correction went straight to the nodes, so no model has written the words again.
    follows_conditions: bool,
}

impl Updater<'_> {
    fn update(&self, block: &str, place: usize, words: &mut String) {
        let Some(step) = self.after.step(block).filter(|_| !words.is_empty()) else { return };
        let Some(now) = subject(step, place) else { return };
        let was = self.before.step(block).and_then(|step| subject(step, place));
        let is_loop = matches!(step.kind, StepKind::ForEach { .. });
        let condition = self.after.condition(now).text(self.language);

        let mut is_true = match (was, now) {
            (Some(Param::Constant(old)), Param::Constant(new)) => follow(words, old, new),
            (Some(was), _) if !is_loop => {
                let old = self.before.condition(was).text(self.language);
                follow_condition(words, &old, &condition) || !self.follows_conditions
            }
            _ => true,
        };
        let sources = self.sources(now);
        for ValueChange { step, field, old, new } in self.changes {
            let Some(source) = sources.get(step) else { continue };
            // The words may mean the condition's own value.
            if !is_loop && literals_not_in(old, new).iter().any(|it| mentions(&condition, it)) {
                continue;
            }
            is_true &= match old.as_str() {
                _ if is_loop && field.name == FILE_KIND && node_of(source) == self.lister => {
                    field.default.as_ref() == Some(old)
                }
                Some(path) if is_path(&field.shape) && !mentions(words, path) => {
                    let name = path.rsplit(['/', '\\']).find(|part| !part.is_empty());
                    follow(words, &json!(name), new)
                }
                _ => follow(words, old, new),
            };
        }
        if !is_true {
            let plain = self.after.plain_condition(now).filter(|_| !is_loop);
            *words = plain.unwrap_or_default().text(self.language);
        }
    }

    /// The steps that `param` reads, directly or through others.
    fn sources(&self, param: &Param) -> HashMap<String, &Step> {
        let (mut found, mut waiting) = (HashMap::new(), param.reads());
        while let Some(read) = waiting.pop() {
            if let Some(step) = self.after.step(&read.step)
                && found.insert(read.step, step).is_none()
            {
                waiting.extend(step.settings().into_iter().flat_map(Param::reads));
            }
        }
        found
    }
}

/// What the words at `place` of a block stand for: its items or a condition.
fn subject(step: &Step, place: usize) -> Option<&Param> {
    match &step.kind {
        StepKind::ForEach { items, .. } => Some(items),
        StepKind::While { condition, .. } => Some(condition),
        StepKind::If { branches, .. } => Some(&branches.get(place)?.condition),
        _ => None,
    }
}

/// Says whether `words` are rid of the old value.
fn follow(words: &mut String, old: &Json, new: &Json) -> bool {
    let (olds, news) = (literals_not_in(old, new), literals_not_in(new, old));
    matches!((&olds[..], &news[..]), ([old], [new]) if replace_once(words, old, new))
        || !olds.iter().any(|old| mentions(words, old))
}

/// `old` and `new` are a condition as the card says it. Says whether `words` fit the new one.
fn follow_condition(words: &mut String, old: &str, new: &str) -> bool {
    let values = |text: &str| -> HashSet<String> {
        let texts = quoted(text).map(|it| it.as_str().to_owned());
        texts.chain(numbers(text).iter().map(Json::to_string)).collect()
    };
    let (olds, news) = (values(old), values(new));
    let mut pairs = olds.iter().flat_map(|from| news.iter().map(move |to| (from, to)));
    let only_change = pairs.find(|(from, to)| {
        let mut changed = old.to_owned();
        replace_once(&mut changed, from, to) && changed == new
    });
    old == new || only_change.is_some_and(|(from, to)| replace_once(words, from, to))
}
