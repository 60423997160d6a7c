//! Finds the recipes nearest to a request: by meaning where there is an embedder, by shared words,
//! by the kinds of its files, and once they are known, by its actions.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bm25::{Document, SearchEngine, SearchEngineBuilder};
use tenon_llm::Embedder;
use tenon_workflow::{Catalog, Language};

use super::Recipe;
use super::files::InlineFiles;
use crate::answers::plan::full_comment;
use crate::literals::{extension, without_paths};
use crate::search::{Terms, terms};
use crate::{Action, Requirement, Sighting, Skeleton, Stage, ThingRole, Workspace};

/// What each likeness counts. All are from 0 to 1.
const MEANING: f32 = 0.55;
const WORDS: f32 = 0.45;
const FILES: f32 = 0.2;
const LANGUAGE: f32 = 0.08;
const ACTIONS: f32 = 0.7;
const FLOW: f32 = 0.2;
/// For showing an action that no example before it does, or against showing the same again.
const NOVELTY: f32 = 0.3;
/// From this likeness of verb and words, one action's call is shown for another.
const LIKE_ACTION: f32 = 0.45;
/// The share of terms, or the cosine, from which a workflow of the user's own is shown.
const OWN_TERMS: f32 = 0.4;
const OWN_MEANING: f32 = 0.8;

type TermSet = HashSet<String>;
type Vectors = Arc<Vec<Vec<f32>>>;

/// One turn of a recipe.
pub(crate) struct Example {
    pub recipe: Recipe,
    /// `None` for a question or a refusal.
    pub stages: Option<(Requirement, Skeleton)>,
    /// For a revision: the turn before, and the first stage that changes.
    pub revises: Option<(Arc<Example>, Stage)>,
    /// What it is found by.
    text: String,
    language: Language,
    kinds: TermSet,
    verbs: Vec<TermSet>,
}

#[derive(Default)]
pub(crate) struct Query<'a> {
    pub text: &'a str,
    /// The files that it names.
    pub files: &'a [(String, Sighting)],
    pub requirement: Option<&'a Requirement>,
    pub skeleton: Option<&'a Skeleton>,
    /// Asks for revisions, of those that change this stage or an earlier one.
    pub revises: Option<Stage>,
}

/// The built-in recipes, indexed when they are first needed, and those learned from the user.
#[derive(Default)]
pub struct RecipeIndex {
    index: OnceLock<Index>,
    /// By the embedder's name.
    vectors: Mutex<HashMap<String, Vectors>>,
}

struct Index {
    examples: Vec<Arc<Example>>,
    engine: SearchEngine<usize, u32, Terms>,
}

impl Example {
    /// Its turns. A recipe that can't be read gives none.
    pub fn of(recipe: &Recipe, catalog: &dyn Catalog) -> Vec<Arc<Self>> {
        let mut examples: Vec<Arc<Self>> = Vec::new();
        let as_written = std::iter::successors(Some(recipe), |it| it.revision.as_deref());
        for (recipe, own) in recipe.turns().into_iter().zip(as_written) {
            let Ok(stages) = recipe.stages(catalog) else { break };
            let changed = match (&own.requirement, &own.flow) {
                (Some(_), _) => Stage::Requirement,
                (None, Some(_)) => Stage::Skeleton,
                (None, None) => Stage::Selection,
            };
            let mut example = Self {
                language: Language::of(&recipe.request),
                verbs: verbs(stages.as_ref().map(|(wanted, _)| wanted)),
                revises: examples.last().cloned().map(|before| (before, changed)),
                text: String::new(),
                kinds: HashSet::new(),
                recipe,
                stages,
            };
            let files = example.files();
            (example.text, example.kinds) =
                (search_text(&example.recipe.request, &files), kinds(&files));
            examples.push(Arc::new(example));
        }
        examples
    }

    /// Those of its files that it names.
    pub fn files(&self) -> Vec<(String, Sighting)> {
        let files = InlineFiles(&self.recipe.files);
        let wanted = self.stages.iter().map(|(wanted, _)| wanted);
        let paths =
            wanted.flat_map(|it| it.paths(ThingRole::Source).chain(it.paths(ThingRole::Target)));
        let paths: indexmap::IndexSet<&str> = paths.collect();
        paths.into_iter().map(|path| (path.to_owned(), files.look(path))).collect()
    }

    /// The nodes that its plan calls for each verb.
    fn nodes(&self) -> Vec<(&str, &str)> {
        let (mut verb, mut nodes) = ("", Vec::new());
        for line in self.recipe.plan.iter().flat_map(|plan| plan.lines()).map(str::trim) {
            if let Some(comment) = line.strip_prefix("# ") {
                verb = comment;
            } else if let Some((before, _)) = line.split_once('(') {
                nodes.extend(
                    before.rsplit(' ').next().map(|node| (std::mem::take(&mut verb), node)),
                );
            }
        }
        nodes
    }
}

impl RecipeIndex {
    fn index(&self, catalog: &dyn Catalog) -> &Index {
        self.index.get_or_init(|| {
            let recipes = Recipe::built_in();
            let examples: Vec<_> = recipes.iter().flat_map(|it| Example::of(it, catalog)).collect();
            let documents =
                examples.iter().enumerate().map(|(place, it)| Document::new(place, &it.text));
            let engine =
                SearchEngineBuilder::with_tokenizer_and_documents(Terms, documents).build();
            Index { examples, engine }
        })
    }

    /// The nodes that recipes use for this verb, the commonest first.
    pub(crate) fn nodes_for(&self, verb: &str, catalog: &dyn Catalog) -> Vec<String> {
        let mut counts: indexmap::IndexMap<&str, usize> = Default::default();
        for (own, node) in self.index(catalog).examples.iter().flat_map(|it| it.nodes()) {
            if own.eq_ignore_ascii_case(verb) && catalog.form(node).is_some() {
                *counts.entry(node).or_default() += 1;
            }
        }
        counts.sort_by_key(|_, count| std::cmp::Reverse(*count));
        counts.into_keys().map(str::to_owned).collect()
    }

    /// The call that the recipes have for the action most like `action`, on such files.
    pub(crate) fn call_for(
        &self,
        action: &Action,
        files: &[(String, Sighting)],
        catalog: &dyn Catalog,
    ) -> Option<String> {
        let set = |text: &str| terms(text).into_iter().collect::<TermSet>();
        let (verb, words, kinds) = (set(&action.verb), set(&action.words), kinds(files));
        let examples = self.index(catalog).examples.iter();
        let alike = examples.filter(|it| overlap(&kinds, &it.kinds) > 0.0).flat_map(|example| {
            let actions = example.stages.iter().flat_map(|(wanted, _)| &wanted.actions);
            actions.zip(&example.verbs).map(move |(own, own_verb)| (example, own, own_verb))
        });
        let scored = alike.map(|(example, own, own_verb)| {
            let own_words = set(&own.words);
            let is_named = f32::from(!verb.is_disjoint(&own_words));
            (overlap(&verb, own_verb) + overlap(&words, &own_words) + 0.3 * is_named, example, own)
        });
        let (_, example, own) =
            scored.filter(|it| it.0 >= LIKE_ACTION).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let comment = format!("# {}", own.verb);
        let mut lines = example.recipe.plan.as_deref()?.lines().map(str::trim);
        lines.find(|line| *line == comment)?;
        Some(format!("# {}\n{}", full_comment(own), lines.next()?))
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
        let Index { examples, engine } = self.index(catalog);
        let text = search_text(query.text, query.files);
        let own: Vec<_> = own.iter().flat_map(|it| Example::of(it, catalog)).collect();
        let (meaning, own_meaning) =
            self.cosines(&text, examples, &own, embedder).await.unwrap_or_default();
        let mut words = vec![0.0; examples.len()];
        engine.search(&text, None).into_iter().for_each(|hit| words[hit.document.id] = hit.score);

        let is_wanted = |example: &Example| {
            let is_its_kind = match (&example.revises, query.revises) {
                (Some((_, changed)), Some(stage)) => *changed <= stage,
                (revises, stage) => revises.is_none() && stage.is_none(),
            };
            is_its_kind && (example.stages.is_some() || query.requirement.is_none())
        };
        let places: Vec<usize> =
            (0..examples.len()).filter(|&it| is_wanted(&examples[it])).collect();
        let (meaning, words) = (standardized(&meaning, &places), standardized(&words, &places));
        let (kinds, verbs) = (kinds(query.files), verbs(query.requirement));
        let (language, outline) = (Language::of(query.text), query.skeleton.map(Skeleton::outline));
        let score = |(rank, &place): (usize, &usize)| {
            let example = &examples[place];
            let own_outline = example.stages.as_ref().map(|(_, skeleton)| skeleton.outline());
            let score = MEANING * meaning[rank]
                + WORDS * words[rank]
                + FILES * overlap(&kinds, &example.kinds)
                + LANGUAGE * f32::from(example.language == language)
                + ACTIONS
                    * (2.0 * coverage(&verbs, &example.verbs) + coverage(&example.verbs, &verbs))
                    / 3.0
                + FLOW * f32::from(outline.is_some() && outline == own_outline);
            (example.clone(), score)
        };
        let mut ranked: Vec<_> = places.iter().enumerate().map(score).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.truncate(200);

        let said: TermSet = terms(&text).into_iter().collect();
        let closeness = |(place, example): (usize, &Arc<Example>)| {
            let shared = overlap(&said, &terms(&example.text).into_iter().collect());
            let meaning = own_meaning.get(place).copied().unwrap_or_default();
            (example.clone(), (shared / OWN_TERMS).max(meaning / OWN_MEANING))
        };
        let near =
            own.iter().enumerate().map(closeness).filter(|it| it.1 >= 1.0 && is_wanted(&it.0));
        let mut chosen = Vec::from_iter(near.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0));
        while chosen.len() < count {
            let worth = |(example, score): &(Arc<Example>, f32)| {
                score + NOVELTY * novelty(example, &chosen, &verbs, outline.is_none())
            };
            let best = (0..ranked.len())
                .rev()
                .max_by(|&a, &b| worth(&ranked[a]).total_cmp(&worth(&ranked[b])));
            let Some(best) = best else { break };
            chosen.push(ranked.remove(best).0);
        }
        chosen.reverse();
        chosen
    }

    /// Of `text` with each of `examples`, and of `own`. Without them, words alone decide.
    async fn cosines(
        &self,
        text: &str,
        examples: &[Arc<Example>],
        own: &[Arc<Example>],
        embedder: Option<&dyn Embedder>,
    ) -> Option<(Vec<f32>, Vec<f32>)> {
        let embedder = embedder?;
        let embed = async |texts: Vec<String>| {
            let vectors = embedder.embed(&texts).await;
            vectors
                .inspect_err(|error| tracing::warn!(%error, "recipes are found by words alone"))
                .ok()
        };
        let cache = || self.vectors.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = cache().get(embedder.name()).cloned();
        let vectors = match cached {
            Some(vectors) => vectors,
            None => Arc::new(embed(examples.iter().map(|it| it.text.clone()).collect()).await?),
        };
        cache().insert(embedder.name().to_owned(), vectors.clone());
        let texts: Vec<String> =
            own.iter().map(|it| it.text.clone()).chain([text.to_owned()]).collect();
        let mut own = embed(texts).await?;
        let asked = own.pop()?;
        let cosine = |vector: &Vec<f32>| vector.iter().zip(&asked).map(|(a, b)| a * b).sum::<f32>();
        Some((vectors.iter().map(cosine).collect(), own.iter().map(cosine).collect()))
    }
}

/// A file's name says what a chore is about, and not what is to be done.
fn search_text(request: &str, files: &[(String, Sighting)]) -> String {
    let paths: Vec<&str> = files.iter().filter(|it| it.1.exists).map(|it| it.0.as_str()).collect();
    without_paths(request, &paths)
}

/// The extensions of the sources, and `folder` if one is a folder.
fn kinds(files: &[(String, Sighting)]) -> TermSet {
    let of_file = |(path, sighting): &(String, Sighting)| match sighting.is_folder {
        true => vec![Some("folder".to_owned()), sighting.extensions.first().cloned()],
        false => vec![extension(path).map(str::to_lowercase)],
    };
    files.iter().filter(|it| it.1.exists).flat_map(of_file).flatten().collect()
}

fn verbs(wanted: Option<&Requirement>) -> Vec<TermSet> {
    let actions = wanted.into_iter().flat_map(|wanted| &wanted.actions);
    actions.map(|action| terms(&action.verb).into_iter().collect()).collect()
}

/// The scores at `places`, with their mean as 0 and the best as 1.
fn standardized(scores: &[f32], places: &[usize]) -> Vec<f32> {
    let scores: Vec<f32> =
        places.iter().map(|&it| scores.get(it).copied().unwrap_or_default()).collect();
    let mean = scores.iter().sum::<f32>() / scores.len().max(1) as f32;
    let span = scores.iter().copied().fold(mean, f32::max) - mean;
    scores.iter().map(|score| (score - mean) / span.max(f32::EPSILON)).collect()
}

fn overlap(one: &TermSet, other: &TermSet) -> f32 {
    let shared = one.intersection(other).count();
    match one.len() + other.len() - shared {
        0 => 1.0,
        all => shared as f32 / all as f32,
    }
}

fn best_overlap<'a>(verb: &TermSet, others: impl IntoIterator<Item = &'a TermSet>) -> f32 {
    others.into_iter().map(|other| overlap(verb, other)).fold(0.0, f32::max)
}

/// How much of `verbs` the `others` have too.
fn coverage(verbs: &[TermSet], others: &[TermSet]) -> f32 {
    verbs.iter().map(|verb| best_overlap(verb, others)).sum::<f32>() / verbs.len().max(1) as f32
}

/// What `example` adds to those `chosen`, for a request with these `verbs`.
fn novelty(
    example: &Example,
    chosen: &[Arc<Example>],
    verbs: &[TermSet],
    is_flow_open: bool,
) -> f32 {
    if chosen.is_empty() {
        return 0.0;
    }
    if verbs.is_empty() {
        return -0.5 * f32::from(chosen.iter().any(|it| it.verbs == example.verbs));
    }
    let gain = |verb: &TermSet| {
        best_overlap(verb, &example.verbs)
            - best_overlap(verb, chosen.iter().flat_map(|it| &it.verbs))
    };
    let outline = |it: &Example| it.stages.as_ref().map(|(_, skeleton)| skeleton.outline());
    let is_new_flow = is_flow_open && chosen.iter().all(|it| outline(it) != outline(example));
    2.0 * verbs.iter().map(gain).fold(0.0, f32::max) + 0.5 * f32::from(is_new_flow)
}
