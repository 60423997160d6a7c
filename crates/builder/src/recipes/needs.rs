//! What a request is likely to need, and how well a recipe meets that.

use std::collections::BTreeMap;

use super::regression::TermSet;

/// What is left of a need once an example has met it. A second example still helps.
const AFTER_SHOWING: f32 = 0.6;
/// Every prediction has many labels below this, which would favor the recipes with the most steps.
const NOISE: f32 = 0.08;

/// What the label of a detail begins with, and what it counts beside that of a node.
pub const DETAIL: char = '+';
const DETAIL_WEIGHT: f32 = 0.75;

/// Labels, such as nodes' ids, each with how likely it is.
#[derive(Debug, Clone, Default)]
pub struct Needs<'a>(BTreeMap<&'a str, f32>);

/// How telling each label is. Nearly every recipe reads a file, and few of them join tables.
pub struct Rarity(BTreeMap<String, f32>);

impl Rarity {
    pub fn of<'a>(recipes: impl ExactSizeIterator<Item = &'a TermSet>) -> Self {
        let (total, mut counts) = (recipes.len() as f32, BTreeMap::new());
        recipes.flatten().for_each(|label| *counts.entry(label.clone()).or_default() += 1.0);
        let rarity = |(label, count): (String, f32)| {
            let weight = match label.starts_with(DETAIL) {
                // Only its own recipe could call for it.
                true if count == 1.0 => 0.0,
                true => DETAIL_WEIGHT,
                false => 1.0,
            };
            (label, weight * (total / count).ln().sqrt())
        };
        Self(counts.into_iter().map(rarity).collect())
    }

    fn of_label(&self, label: &str) -> f32 {
        self.0.get(label).copied().unwrap_or(1.0)
    }
}

impl<'a> Needs<'a> {
    /// The sum of labelled texts, each with its weight.
    pub fn predicted(texts: impl Iterator<Item = (&'a TermSet, f32)>) -> Self {
        let mut needs = BTreeMap::new();
        for (labels, weight) in texts {
            labels.iter().for_each(|it| *needs.entry(it.as_str()).or_default() += weight);
        }
        needs.retain(|_, likelihood| *likelihood > 0.0);
        Self(needs)
    }

    pub fn without_noise(mut self) -> Self {
        self.0.values_mut().for_each(|likelihood| *likelihood = (*likelihood - NOISE).max(0.0));
        self
    }

    pub fn add(&mut self, other: &Self) {
        other.0.iter().for_each(|(label, more)| *self.0.entry(label).or_default() += more);
    }

    pub fn set(&mut self, label: &'a str, likelihood: f32) {
        self.0.insert(label, likelihood);
    }

    pub fn meet(&mut self, labels: &TermSet) {
        for label in labels {
            self.0.get_mut(label.as_str()).into_iter().for_each(|it| *it *= AFTER_SHOWING);
        }
    }

    /// Without details, the likeliest first.
    pub fn ranked(&self) -> Vec<(&'a str, f32)> {
        let mut ranked: Vec<_> = self.0.iter().map(|(label, it)| (*label, *it)).collect();
        ranked.retain(|(label, _)| !label.starts_with(DETAIL));
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    /// The needs at a length of 1, for [`Self::fit`].
    pub fn normalized(&self, rarity: &Rarity) -> Self {
        let length = length(self.0.iter().map(|(label, it)| it * rarity.of_label(label)));
        Self(self.0.iter().map(|(label, it)| (*label, it / length)).collect())
    }

    /// The cosine of normalized needs and a recipe's labels.
    pub fn fit(&self, labels: &TermSet, rarity: &Rarity) -> f32 {
        let met = labels.iter().map(|it| {
            self.0.get(it.as_str()).map_or(0.0, |need| need * rarity.of_label(it).powi(2))
        });
        met.sum::<f32>() / length(labels.iter().map(|it| rarity.of_label(it)))
    }
}

fn length(values: impl Iterator<Item = f32>) -> f32 {
    values.map(|it| it * it).sum::<f32>().sqrt().max(f32::EPSILON)
}
