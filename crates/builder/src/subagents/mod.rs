//! The SubAgents. Each has its own prompt and tools, and sees only the brief that the lead hands it.
//!
//! Every model takes the same way through a stage: the recipes nearest to the request, then the
//! request. A model that takes a grammar is held to one, and every answer gets the same checks.

mod brief;
mod requirement;
mod selection;
mod skeleton;
mod turn;

use std::sync::Arc;

use async_trait::async_trait;
use serde::Serialize;
use tenon_agent::{AgentError, Limits, Trace};
use tenon_llm::{Model, ScoredToken};
use tenon_workflow::{Catalog, Effect, Form};
use ts_rs::TS;

pub use self::brief::{Brief, Fork};
pub(crate) use self::turn::Turn;
use crate::recipes::{Example, Query};
use crate::{NodeSearch, Output, Recipe, RecipeIndex, Workspace};

/// The context, in tokens, that holds the basic recipes and a long request too.
const ROOM_FOR_BASICS: u32 = 6000;

#[async_trait]
pub trait SubAgent: Send + Sync {
    fn card(&self) -> Card;

    async fn run(
        &self,
        brief: &Brief,
        context: &AgentContext<'_>,
    ) -> Result<SubAgentReport, AgentError>;
}

/// What the lead knows of a SubAgent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "SubAgentCard")]
pub struct Card {
    pub name: &'static str,
    pub description: &'static str,
}

/// What a SubAgent works with.
pub struct AgentContext<'a> {
    pub model: &'a dyn Model,
    pub catalog: &'a dyn Catalog,
    pub search: &'a NodeSearch,
    pub recipes: &'a RecipeIndex,
    /// The workflows that the user has run and kept.
    pub learned: &'a [Recipe],
    pub workspace: &'a dyn Workspace,
    pub trace: &'a Trace,
}

#[derive(Debug, Clone, PartialEq)]
pub enum SubAgentReport {
    Stage {
        output: Box<Output>,
        /// The answer with the model's probabilities, if it gives any.
        tokens: Vec<ScoredToken>,
    },
    /// An answer for the user, from a SubAgent that has no stage.
    Text(String),
}

/// How much a model is given to read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PromptLimits {
    /// Whether the basic recipes come before the nearest. They cost no time once they are cached.
    pub has_basics: bool,
    pub examples: usize,
    /// Calls from other recipes, for each action.
    pub calls: usize,
    /// Nodes that are looked up for each action.
    pub nodes: usize,
    /// Whether it gets inputs' help, the whole notation, and tools to look further.
    pub has_reference: bool,
    /// Whether it can mend an answer when told what is wrong. A small model only repeats itself.
    pub takes_objections: bool,
    /// Sample values for each column of text.
    pub values: usize,
    /// Of a script's input and result.
    pub data_characters: usize,
    pub limits: Limits,
}

impl PromptLimits {
    /// A model that takes a grammar runs on this computer, where each token takes its time, and
    /// where the grammar does the work of a reference.
    pub fn of(model: &dyn Model) -> Self {
        if model.profile().takes_grammar {
            let limits = Limits { steps: 2, repairs: 1, tokens: Some(600) };
            Self {
                has_basics: model.profile().context_tokens.is_none_or(|it| it >= ROOM_FOR_BASICS),
                examples: 5,
                calls: 3,
                nodes: 2,
                has_reference: false,
                takes_objections: false,
                values: 2,
                data_characters: 400,
                limits,
            }
        } else {
            let limits = Limits::default();
            Self {
                has_basics: false,
                examples: 2,
                calls: 1,
                nodes: 4,
                has_reference: true,
                takes_objections: true,
                values: 8,
                data_characters: 3000,
                limits,
            }
        }
    }

    /// Other readings mend a small model's plan, in place of objections.
    pub fn for_plans(&self) -> Limits {
        let repairs = if self.takes_objections { self.limits.repairs } else { 0 };
        Limits { repairs, ..self.limits }
    }
}

impl AgentContext<'_> {
    fn basics(&self) -> &[Arc<Example>] {
        if PromptLimits::of(self.model).has_basics {
            self.recipes.basics(self.catalog)
        } else {
            &[]
        }
    }

    async fn examples(&self, query: &Query<'_>) -> Vec<Arc<Example>> {
        let count = PromptLimits::of(self.model).examples;
        // A revision's example holds two answers.
        let count = if query.revises { count.div_ceil(2) } else { count };
        self.nearest(query, count).await
    }

    /// The user's own workflows hold their words and values, so they go where samples may.
    async fn nearest(&self, query: &Query<'_>, count: usize) -> Vec<Arc<Example>> {
        let own = if self.model.profile().may_see_samples { self.learned } else { &[] };
        self.recipes.nearest(query, count, own, self.model.embedder(), self.catalog).await
    }
}

impl From<Output> for SubAgentReport {
    fn from(output: Output) -> Self {
        Self::Stage { output: Box::new(output), tokens: Vec::new() }
    }
}

/// The SubAgents that the lead can dispatch. The default has those of the three stages.
pub struct SubAgents(Vec<Box<dyn SubAgent>>);

impl Default for SubAgents {
    fn default() -> Self {
        Self(vec![
            Box::new(requirement::RequirementAgent),
            Box::new(skeleton::SkeletonAgent),
            Box::new(selection::SelectionAgent),
        ])
    }
}

impl SubAgents {
    /// Adds a SubAgent, in place of any that has its name.
    pub fn add(&mut self, subagent: impl SubAgent + 'static) {
        self.0.retain(|known| known.card().name != subagent.card().name);
        self.0.push(Box::new(subagent));
    }

    pub fn cards(&self) -> Vec<Card> {
        self.0.iter().map(|subagent| subagent.card()).collect()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&dyn SubAgent> {
        self.0.iter().find(|subagent| subagent.card().name == name).map(AsRef::as_ref)
    }
}

/// A prompt's instructions, and the examples after its `---`: a line each, as `said → answer`.
pub(crate) fn split_prompt(prompt: &str) -> (&str, impl Iterator<Item = (&str, &str)>) {
    let (instructions, examples) = prompt.split_once("\n---\n").unwrap_or((prompt, ""));
    (instructions, examples.lines().filter_map(|line| line.split_once(" → ")))
}

/// Whether a node saves, moves or sends something.
fn has_effects(form: &Form) -> bool {
    use Effect::{AsksModel, Network, ReadsFiles, ReadsMail};
    form.effects.iter().any(|it| !matches!(it, ReadsFiles | ReadsMail | Network | AsksModel))
}

/// The result of an earlier stage, which the gates guarantee.
fn upstream<T>(result: &Option<T>) -> Result<&T, AgentError> {
    result
        .as_ref()
        .ok_or_else(|| AgentError::NoFit { reason: "an earlier stage is missing".into() })
}
