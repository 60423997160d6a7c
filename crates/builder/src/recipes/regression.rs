//! Ridge regression, which learns from the recipes which nodes a text calls for. Unlike a search
//! for like texts, it finds out which words matter, and passes over what a chore is about.

use std::collections::{BTreeSet, HashMap};

/// How far the fit is held back from learning each text by heart.
const PENALTY: f32 = 0.3;
/// What each part counts in the likeness of two texts. Their terms count 1.
const KINDS: f32 = 0.3;
const MEANING: f32 = 0.5;
const CONSTANT: f32 = 0.1;
/// Of the conjugate gradient method. More of them no longer change the order of the results.
const ITERATIONS: usize = 16;

pub type TermSet = BTreeSet<String>;
/// Features by their number, with their values.
type Row = Vec<(usize, f32)>;

/// A text as it is compared.
pub struct Features<'a> {
    pub terms: TermSet,
    /// Those of the files that it is about.
    pub kinds: &'a TermSet,
}

/// The embeddings of the known texts, and that of the one in question.
#[derive(Clone, Copy)]
pub struct Meanings<'a> {
    pub known: &'a [Vec<f32>],
    pub asked: &'a [f32],
}

pub struct Regression {
    /// Each term's number, and how rare it is.
    terms: HashMap<String, (usize, f32)>,
    kinds: HashMap<String, usize>,
    rows: Vec<Row>,
}

impl Regression {
    pub fn new(texts: &[Features]) -> Self {
        // Feature 0 is the constant.
        let mut terms: HashMap<String, (usize, f32)> = HashMap::new();
        for term in texts.iter().flat_map(|text| &text.terms) {
            let number = 1 + terms.len();
            terms.entry(term.clone()).or_insert((number, 0.0)).1 += 1.0;
        }
        for (_, count) in terms.values_mut() {
            *count = ((texts.len() as f32 + 1.0) / (*count + 0.5)).ln().sqrt();
        }
        let kinds: BTreeSet<&String> = texts.iter().flat_map(|text| text.kinds).collect();
        let kinds = kinds.into_iter().cloned().zip(1 + terms.len()..).collect();
        let unfitted = Self { terms, kinds, rows: Vec::new() };
        Self { rows: texts.iter().map(|text| unfitted.row(text)).collect(), ..unfitted }
    }

    /// How like `text` each known text is, by terms and kinds.
    pub fn likeness(&self, text: &Features) -> Vec<f32> {
        let mut totals = self.zeros();
        self.row(text).into_iter().for_each(|(feature, value)| totals[feature] = value);
        self.products(&totals)
    }

    /// What each known text's labels count in the prediction for `text`.
    pub fn weights(&self, text: &Features, meanings: Option<Meanings>) -> Vec<f32> {
        let known = meanings.map_or(&[][..], |it| it.known);
        let mut residual = self.likeness(text);
        add_meaning(&mut residual, known, meanings.map_or(&[], |it| it.asked));
        let (mut weights, mut direction) = (vec![0.0; residual.len()], residual.clone());
        for _ in 0..ITERATIONS {
            let (error, applied) = (dot(&residual, &residual), self.apply(&direction, known));
            if error < f32::EPSILON {
                break;
            }
            let step = error / dot(&direction, &applied);
            add(&mut weights, step, &direction);
            add(&mut residual, -step, &applied);
            let mut next = residual.clone();
            add(&mut next, dot(&residual, &residual) / error, &direction);
            direction = next;
        }
        weights
    }

    /// Multiplies `weights` by the penalized matrix of the known texts' likenesses, without
    /// building that.
    fn apply(&self, weights: &[f32], meanings: &[Vec<f32>]) -> Vec<f32> {
        let mut totals = self.zeros();
        for (row, weight) in self.rows.iter().zip(weights) {
            row.iter().for_each(|(feature, value)| totals[*feature] += weight * value);
        }
        let mut meaning = vec![0.0; meanings.first().map_or(0, Vec::len)];
        meanings.iter().zip(weights).for_each(|(own, weight)| add(&mut meaning, *weight, own));
        let mut applied = self.products(&totals);
        add_meaning(&mut applied, meanings, &meaning);
        add(&mut applied, PENALTY, weights);
        applied
    }

    fn zeros(&self) -> Vec<f32> {
        vec![0.0; 1 + self.terms.len() + self.kinds.len()]
    }

    fn products(&self, totals: &[f32]) -> Vec<f32> {
        let product = |row: &Row| row.iter().map(|(feature, value)| totals[*feature] * value).sum();
        self.rows.iter().map(product).collect()
    }

    fn row(&self, text: &Features) -> Row {
        let terms = text.terms.iter().filter_map(|term| self.terms.get(term).copied());
        let kinds = text.kinds.iter().filter_map(|kind| Some((*self.kinds.get(kind)?, 1.0)));
        [(vec![(0, 1.0)], CONSTANT), (terms.collect(), 1.0), (kinds.collect(), KINDS)]
            .into_iter()
            .flat_map(|(part, share): (Row, f32)| {
                let scale = (share / part.iter().map(|it| it.1 * it.1).sum::<f32>()).sqrt();
                part.into_iter().map(move |(feature, value)| (feature, value * scale))
            })
            .collect()
    }
}

fn add_meaning(likenesses: &mut [f32], known: &[Vec<f32>], meaning: &[f32]) {
    likenesses.iter_mut().zip(known).for_each(|(it, own)| *it += MEANING * dot(own, meaning));
}

pub fn dot(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

fn add(sum: &mut [f32], factor: f32, other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(a, b)| *a += factor * b);
}
