//! The recipes' single actions with their calls. One is a fifth as long as its recipe, so a model
//! can be shown the nearest for each action of a request.

use std::sync::Arc;

use tenon_workflow::Catalog;

use super::example::{Example, shown_in};
use super::needs::{Needs, Rarity};
use super::regression::{Features, Regression, TermSet};
use crate::Action;
use crate::answers::plan::full_comment;
use crate::search::{terms, wording};

/// What having the likely nodes counts, beside having like words.
const FIT: f32 = 0.6;

pub struct ActionIndex {
    sections: Vec<Section>,
    regression: Regression,
}

struct Section {
    comment: String,
    code: String,
    labels: TermSet,
}

impl ActionIndex {
    pub fn new(examples: &[Arc<Example>], catalog: &dyn Catalog) -> Self {
        let (mut sections, mut texts) = (Vec::new(), Vec::new());
        // A revision's action keeps its first words, which no longer have its values.
        for example in examples.iter().filter(|example| example.revises.is_none()) {
            for (action, code) in example.sections() {
                let labels = shown_in(&code, catalog);
                sections.push(Section { comment: full_comment(action), code, labels });
                texts.push(features(action, &example.kinds));
            }
        }
        Self { sections, regression: Regression::new(&texts) }
    }

    /// The nodes and details that `action` is likely to take, on files of these `kinds`.
    pub fn needs(&self, action: &Action, kinds: &TermSet) -> Needs<'_> {
        let weights = self.regression.weights(&features(action, kinds), None);
        Needs::predicted(self.sections.iter().map(|section| &section.labels).zip(weights))
    }

    /// The `count` actions most like `action`, each as a comment and its calls, the nearest last.
    pub fn nearest(
        &self,
        action: &Action,
        kinds: &TermSet,
        count: usize,
        rarity: &Rarity,
    ) -> Vec<String> {
        let needs = self.needs(action, kinds).normalized(rarity);
        let likeness = self.regression.likeness(&features(action, kinds));
        let scored = self.sections.iter().zip(likeness).filter(|it| !it.0.code.is_empty());
        let mut ranked: Vec<_> =
            scored.map(|(it, like)| (it, like + FIT * needs.fit(&it.labels, rarity))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let nearest = ranked.into_iter().take(count).rev();
        nearest.map(|(it, _)| format!("# {}\n{}", it.comment, it.code)).collect()
    }
}

/// The verb counts as a whole and by its words, apart from the user's words.
fn features<'a>(action: &Action, kinds: &'a TermSet) -> Features<'a> {
    let verb = terms(&action.verb);
    let marked = verb.iter().map(|term| format!("do {term}")).chain([verb.join(" ")]);
    let words = wording(&format!("{} {}", action.verb, action.words));
    Features { terms: marked.chain(words).collect(), kinds }
}
