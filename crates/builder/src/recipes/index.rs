//! Finds the recipes that teach most for a request: those that use the nodes which it is likely to
//! need, and among them, those nearest to it in meaning and in words.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tenon_llm::Embedder;
use tenon_workflow::{Catalog, Language};

use super::Recipe;
use super::actions::ActionIndex;
use super::example::{BLOCKS, Example, FOLDER, kinds, search_text};
use super::needs::{Needs, Rarity};
use super::phrases::{PhraseIndex, PhraseMatch};
use super::regression::{Features, Meanings, Regression, TermSet, dot};
use crate::answers::flow;
use crate::search::{terms, wording};
use crate::{Action, FileSummary, Requirement, Skeleton, ThingRole, Trait};

/// The parts of a recipe's likeness to a request. Each is from 0 to 1.
const MEANING: f32 = 0.5;
const WORDS: f32 = 0.5;
const LANGUAGE: f32 = 0.2;
/// What that likeness counts, beside having the nodes. It counts more for a revision, where the kind
/// of change matters, and for a second choice, where the nodes may have been the wrong ones.
const LIKENESS: f32 = 0.45;
const MORE_LIKENESS: f32 = 0.8;
/// The share of terms, or the cosine, from which a workflow of the user's own is shown.
const OWN_TERMS: f32 = 0.4;
const OWN_MEANING: f32 = 0.8;

type Vectors = Arc<Vec<Vec<f32>>>;

#[derive(Default)]
pub(crate) struct Query<'a> {
    pub text: &'a str,
    /// The files that it names.
    pub files: &'a [(String, FileSummary)],
    pub requirement: Option<&'a Requirement>,
    pub skeleton: Option<&'a Skeleton>,
    /// Asks for revisions.
    pub revises: bool,
    /// Those that were shown before, and aren't wanted again.
    pub besides: &'a [Arc<Example>],
}

/// The built-in recipes, indexed when they are first needed, and those learned from the user.
#[derive(Default)]
pub struct RecipeIndex {
    index: OnceLock<Index>,
    /// By the embedder's name.
    vectors: Mutex<HashMap<String, Vectors>>,
}

struct Index {
    basics: Vec<Arc<Example>>,
    examples: Vec<Arc<Example>>,
    regression: Regression,
    rarity: Rarity,
    actions: ActionIndex,
    /// Only an embedded model needs them.
    phrases: OnceLock<PhraseIndex>,
}

/// The embeddings of the built-in examples, of the user's own, and of a query.
struct Embedded {
    known: Vectors,
    own: Vec<Vec<f32>>,
    asked: Vec<f32>,
}

impl RecipeIndex {
    fn index(&self, catalog: &dyn Catalog) -> &Index {
        self.index.get_or_init(|| {
            let turns = |recipes: Vec<Recipe>| -> Vec<_> {
                recipes.iter().flat_map(|it| Example::of(it, catalog)).collect()
            };
            let (basics, mut examples) = (turns(Recipe::basics()), turns(Recipe::built_in()));
            examples
                .retain(|it| basics.iter().all(|basic| basic.recipe.request != it.recipe.request));
            let texts: Vec<_> = examples.iter().map(|it| features(&it.text, &it.kinds)).collect();
            Index {
                regression: Regression::new(&texts),
                rarity: Rarity::of(examples.iter().map(|it| &it.labels)),
                actions: ActionIndex::new(&examples, catalog),
                phrases: OnceLock::new(),
                basics,
                examples,
            }
        })
    }

    pub(crate) fn basics(&self, catalog: &dyn Catalog) -> &[Arc<Example>] {
        &self.index(catalog).basics
    }

    /// The nodes that recipes use for such an action, each with how likely it is, the likeliest first.
    pub(crate) fn nodes_for(
        &self,
        action: &Action,
        kinds: &TermSet,
        catalog: &dyn Catalog,
    ) -> Vec<(&str, f32)> {
        self.index(catalog).actions.needs(action, kinds).ranked()
    }

    /// The calls that recipes have for the `count` actions most like `action`, the nearest last.
    pub(crate) fn calls_for(
        &self,
        action: &Action,
        kinds: &TermSet,
        count: usize,
        catalog: &dyn Catalog,
    ) -> Vec<String> {
        let Index { actions, rarity, .. } = self.index(catalog);
        actions.nearest(action, kinds, count, rarity)
    }

    pub(crate) fn phrases_like(
        &self,
        words: &str,
        kinds: &TermSet,
        catalog: &dyn Catalog,
    ) -> PhraseMatch<'_> {
        let Index { phrases, examples, .. } = self.index(catalog);
        phrases.get_or_init(|| PhraseIndex::new(examples)).find(words, kinds)
    }

    /// Up to `count` examples, the nearest last. One of the user's `own` is among them if it is near.
    pub(crate) async fn nearest(
        &self,
        query: &Query<'_>,
        count: usize,
        own: &[Recipe],
        embedder: Option<&dyn Embedder>,
        catalog: &dyn Catalog,
    ) -> Vec<Arc<Example>> {
        let index = self.index(catalog);
        let (text, kinds) = (search_text(query.text, query.files), kinds(query.text, query.files));
        let own: Vec<_> = own.iter().flat_map(|it| Example::of(it, catalog)).collect();
        let embedded = self.embed(&text, &index.examples, &own, embedder).await;
        let meanings = embedded.as_ref().map(|it| Meanings { known: &it.known, asked: &it.asked });
        let asked = features(&text, &kinds);

        let mut needs = index.needs(query, &asked, meanings).without_noise();
        let mut candidates = index.candidates(query, &asked, meanings);
        let mut chosen = Vec::from_iter(nearest_own(query, &text, &own, embedded.as_ref()));
        while chosen.len() < count {
            let unmet = needs.normalized(&index.rarity);
            let worth =
                candidates.iter().map(|(it, like)| like + unmet.fit(&it.labels, &index.rarity));
            let best = worth.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((best, _)) = best else { break };
            let (example, _) = candidates.remove(best);
            needs.meet(&example.labels);
            chosen.push(example.clone());
        }
        chosen.reverse();
        chosen
    }

    /// Without an embedder, words alone decide.
    async fn embed(
        &self,
        text: &str,
        examples: &[Arc<Example>],
        own: &[Arc<Example>],
        embedder: Option<&dyn Embedder>,
    ) -> Option<Embedded> {
        let embedder = embedder?;
        let embed = async |texts: Vec<String>| {
            let vectors = embedder.embed(&texts).await;
            vectors
                .inspect_err(|error| tracing::warn!(%error, "recipes are found by words alone"))
                .ok()
        };
        let cache = || self.vectors.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = cache().get(embedder.name()).cloned();
        let known = match cached {
            Some(vectors) => vectors,
            None => Arc::new(embed(examples.iter().map(|it| it.text.clone()).collect()).await?),
        };
        cache().insert(embedder.name().to_owned(), known.clone());
        let texts = own.iter().map(|it| it.text.clone()).chain([text.to_owned()]);
        let mut own = embed(texts.collect()).await?;
        Some(Embedded { known, asked: own.pop()?, own })
    }
}

impl Index {
    /// What the request's words call for, and what its stages so far have settled.
    fn needs(&self, query: &Query, asked: &Features, meanings: Option<Meanings>) -> Needs<'_> {
        let weights = self.regression.weights(asked, meanings);
        let mut needs = Needs::predicted(self.examples.iter().map(|it| &it.labels).zip(weights));
        for action in query.requirement.iter().flat_map(|wanted| &wanted.actions) {
            needs.add(&self.actions.needs(action, asked.kinds));
        }
        // The skeleton may be why a first plan went wrong.
        let skeleton = query.skeleton.filter(|_| query.besides.is_empty());
        if let Some((skeleton, wanted)) = skeleton.zip(query.requirement) {
            let outline = flow::write(skeleton, wanted, flow::number);
            for block in BLOCKS {
                let keyword = block.trim_start_matches("with ");
                let is_there = outline.lines().any(|line| line.trim().starts_with(keyword));
                needs.set(block, f32::from(is_there));
            }
        }
        needs
    }

    /// The examples of the kind that is asked for, each with its likeness to the query.
    fn candidates(
        &self,
        query: &Query,
        asked: &Features,
        meanings: Option<Meanings>,
    ) -> Vec<(&Arc<Example>, f32)> {
        let places: Vec<usize> =
            (0..self.examples.len()).filter(|&it| query.wants(&self.examples[it])).collect();
        let words = self.regression.likeness(asked);
        let words = standardized(places.iter().map(|&it| words[it]).collect());
        let cosine = |&place: &usize| meanings.map_or(0.0, |it| dot(&it.known[place], it.asked));
        let meaning = standardized(places.iter().map(cosine).collect());
        let share =
            if query.revises || !query.besides.is_empty() { MORE_LIKENESS } else { LIKENESS };
        let language = Language::of(query.text);
        let candidate = |(rank, &place): (usize, &usize)| {
            let example = &self.examples[place];
            let same_language = f32::from(example.language == language);
            let likeness = MEANING * meaning[rank] + WORDS * words[rank] + LANGUAGE * same_language;
            (example, share * likeness)
        };
        places.iter().enumerate().map(candidate).collect()
    }
}

impl Query<'_> {
    fn wants(&self, example: &Example) -> bool {
        example.revises.is_some() == self.revises
            && !self.besides.iter().any(|shown| std::ptr::eq(&**shown, example))
            && (example.stages.is_some() || self.requirement.is_none())
            && example.revises.as_deref().is_none_or(|before| self.changes_stage(before, example))
            && !(self.is_about_files_alone() && example.kinds.contains(FOLDER))
            && !self.unlikely_blocks().any(|block| example.labels.contains(block))
    }

    /// A revision that leaves the stage in question as it was would teach to change nothing.
    fn changes_stage(&self, before: &Example, after: &Example) -> bool {
        let outline = |it: &Example| it.stages.as_ref().map(|(_, skeleton)| skeleton.outline());
        match (self.requirement, self.skeleton) {
            (None, _) => before.recipe.requirement != after.recipe.requirement,
            (_, None) => outline(before) != outline(after),
            _ => true,
        }
    }

    /// A model that is shown a folder's loop for such a request writes one too.
    fn is_about_files_alone(&self) -> bool {
        let is_source = |path: &str| {
            self.requirement.is_none_or(|it| it.paths(ThingRole::Source).any(|it| it == path))
        };
        let mut sources = self.files.iter().filter(|it| it.1.exists && is_source(&it.0)).peekable();
        let has_loop = self.skeleton.is_some_and(|it| it.outline().contains(&"each"));
        !self.revises && !has_loop && sources.peek().is_some() && sources.all(|it| !it.1.is_folder)
    }

    /// Those that the analyst saw no need for. A designer that is shown one tends to copy it.
    fn unlikely_blocks(&self) -> impl Iterator<Item = &'static str> {
        let wanted = self.requirement.filter(|_| self.skeleton.is_none() && !self.revises);
        let lacks = |it| wanted.is_some_and(|wanted| !wanted.traits.contains(&it));
        let has_folder = self.files.iter().any(|(_, it)| it.is_folder);
        let blocks =
            [("for ", lacks(Trait::Repeated) && !has_folder), ("if ", lacks(Trait::Conditional))];
        blocks.into_iter().filter(|it| it.1).map(|it| it.0)
    }
}

fn features<'a>(text: &str, kinds: &'a TermSet) -> Features<'a> {
    Features { terms: text.lines().flat_map(wording).collect(), kinds }
}

fn nearest_own(
    query: &Query,
    text: &str,
    own: &[Arc<Example>],
    embedded: Option<&Embedded>,
) -> Option<Arc<Example>> {
    let said = TermSet::from_iter(terms(text));
    let closeness = |(place, example): (usize, &Arc<Example>)| {
        let other = TermSet::from_iter(terms(&example.text));
        let shared =
            said.intersection(&other).count() as f32 / said.union(&other).count().max(1) as f32;
        let meaning = embedded.map_or(0.0, |it| dot(&it.own[place], &it.asked));
        (example.clone(), (shared / OWN_TERMS).max(meaning / OWN_MEANING))
    };
    let near = own.iter().enumerate().map(closeness).filter(|it| it.1 >= 1.0 && query.wants(&it.0));
    near.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
}

/// With their mean as 0 and the best as 1.
fn standardized(scores: Vec<f32>) -> Vec<f32> {
    let mean = scores.iter().sum::<f32>() / scores.len().max(1) as f32;
    let span = scores.iter().copied().fold(mean, f32::max) - mean;
    scores.iter().map(|score| (score - mean) / span.max(f32::EPSILON)).collect()
}
