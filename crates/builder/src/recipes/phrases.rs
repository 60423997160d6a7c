//! The words that the recipes' requirements quote, each with its verb. They show what a few words
//! on their own ask for.

use std::sync::Arc;

use tenon_workflow::Language;

use super::example::Example;
use super::needs::Needs;
use super::regression::{Features, Regression, TermSet};
use crate::search::wording;

/// In place of a verb, for words that ask for no step.
pub const NOTE: &str = "note";

pub struct Phrase {
    pub words: String,
    pub verb: String,
    /// The verb in the language of its recipe.
    pub name: String,
    language: Language,
    /// Only the verb.
    labels: TermSet,
}

pub struct PhraseIndex {
    phrases: Vec<Phrase>,
    regression: Regression,
}

/// What the recipes make of some words.
pub struct PhraseMatch<'a> {
    /// Verbs with how likely each is, the likeliest first.
    pub verbs: Vec<(&'a str, f32)>,
    /// All phrases, the nearest first.
    nearest: Vec<&'a Phrase>,
}

impl PhraseIndex {
    pub fn new(examples: &[Arc<Example>]) -> Self {
        let (mut phrases, mut texts) = (Vec::new(), Vec::new());
        for example in examples.iter().filter(|example| example.revises.is_none()) {
            let Some((wanted, _)) = &example.stages else { continue };
            let actions = wanted.actions.iter().map(|it| (&it.words, &*it.verb, &*it.name));
            let notes = wanted.remarks.iter().map(|words| (words, NOTE, NOTE));
            for (words, verb, name) in actions.chain(notes) {
                texts.push(features(words, &example.kinds));
                phrases.push(Phrase {
                    words: words.clone(),
                    verb: verb.to_owned(),
                    name: name.to_owned(),
                    language: example.language,
                    labels: [verb.to_owned()].into(),
                });
            }
        }
        Self { phrases, regression: Regression::new(&texts) }
    }

    /// `kinds` are those of the files that the words are about.
    pub fn find(&self, words: &str, kinds: &TermSet) -> PhraseMatch<'_> {
        let asked = features(words, kinds);
        let weights = self.regression.weights(&asked, None);
        let verbs = Needs::predicted(self.phrases.iter().map(|it| &it.labels).zip(weights));
        let mut ranked: Vec<_> =
            self.phrases.iter().zip(self.regression.likeness(&asked)).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        PhraseMatch { verbs: verbs.ranked(), nearest: ranked.into_iter().map(|it| it.0).collect() }
    }
}

impl<'a> PhraseMatch<'a> {
    /// `None` for a verb that no recipe has.
    pub fn likelihood(&self, verb: &str) -> Option<f32> {
        let likelihood = self.verbs.iter().find(|it| it.0 == verb).map_or(0.0, |it| it.1);
        self.nearest.iter().any(|it| it.verb == verb).then_some(likelihood)
    }

    /// The nearest `count` phrases of each of `verbs`, the nearest last.
    pub fn examples(&self, verbs: &[&str], count: usize) -> Vec<&'a Phrase> {
        let mut found: Vec<&Phrase> = Vec::new();
        for &phrase in self.nearest.iter().filter(|it| verbs.contains(&&*it.verb)) {
            if found.iter().filter(|it| it.verb == phrase.verb).count() < count {
                found.push(phrase);
            }
        }
        found.reverse();
        found
    }

    pub fn name_of(&self, verb: &str, language: Language) -> Option<&'a str> {
        let same = self.nearest.iter().find(|it| it.verb == verb && it.language == language)?;
        Some(&same.name)
    }
}

fn features<'a>(words: &str, kinds: &'a TermSet) -> Features<'a> {
    Features { terms: wording(words).into_iter().collect(), kinds }
}
