//! The SubAgents. Each has its own prompt and tools, and sees only the brief that the lead hands it.
//!
//! Each stage has two ways to the same output and the same checks: `capable` lets the model write
//! it, and `small` lists options for the model to pick from.

mod requirement;
mod selection;
mod skeleton;

use async_trait::async_trait;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value as Json, json};
use tenon_agent::{AgentError, Context, Trace};
use tenon_llm::Model;
use tenon_workflow::{Catalog, Form, Language};
use ts_rs::TS;

use crate::literals::Literals;
use crate::stages::{fold, pieces};
use crate::{
    Failure, Finding, NodeSearch, Obstacle, Output, Requirement, Sighting, Skeleton, ThingRole,
    Workspace,
};

const MAX_FILES: usize = 16;

#[async_trait]
pub trait SubAgent: Send + Sync {
    fn card(&self) -> Card;

    async fn run(&self, brief: &Brief, bench: &Bench<'_>) -> Result<Report, AgentError>;
}

/// What the lead knows of a SubAgent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "SubAgentCard")]
pub struct Card {
    pub name: &'static str,
    pub description: &'static str,
}

/// A SubAgent's whole context.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Brief {
    pub request: String,
    /// What the user added to the request: at the requirement's gate, and in revisions.
    pub clarifications: Vec<String>,
    pub requirement: Option<Requirement>,
    pub skeleton: Option<Skeleton>,
    /// This SubAgent's last result, if it is to be changed. In a revision that began at an earlier
    /// stage, it is the original's, and there are no `adjustments`.
    pub previous: Option<Output>,
    /// What this SubAgent asked, if the last of `adjustments` is the answer.
    pub question: Option<String>,
    /// The user's own words to this SubAgent, the newest last.
    pub adjustments: Vec<String>,
    /// What code holds against `previous`.
    pub findings: Vec<Finding>,
    /// How `previous` failed on the user's files.
    pub failure: Option<Failure>,
    /// The notes of the lead's context providers.
    pub context: Context,
}

/// What a SubAgent works with.
pub struct Bench<'a> {
    pub model: &'a dyn Model,
    pub catalog: &'a dyn Catalog,
    pub search: &'a NodeSearch,
    pub workspace: &'a dyn Workspace,
    pub trace: &'a Trace,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Report {
    Stage(Box<Output>),
    /// An answer for the user, from a SubAgent that has no stage.
    Text(String),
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

impl Brief {
    /// Everything that the user said and this SubAgent may see, in order.
    pub(crate) fn messages(&self) -> Vec<&str> {
        let later = self.clarifications.iter().chain(&self.adjustments);
        std::iter::once(&self.request).chain(later).map(String::as_str).collect()
    }

    pub(crate) fn wording(&self) -> String {
        self.messages().join("\n")
    }

    /// Whether `words` are a quotation of the user's messages.
    fn has_said(&self, words: &str) -> bool {
        let wording = fold(&self.wording());
        pieces(words).next().is_some() && pieces(words).all(|piece| wording.contains(&fold(piece)))
    }

    /// What a capable model is told of the files, with about that many cell `values` for each.
    fn files(&self, bench: &Bench, values: usize) -> Json {
        let requirement = match &self.previous {
            Some(Output::Requirement(previous)) => Some(previous),
            _ => self.requirement.as_ref(),
        };
        let objects = requirement.into_iter().flat_map(|it| &it.objects);
        let mut paths: IndexMap<_, _> =
            self.literals(bench).paths.into_iter().map(|it| (it.path, it.role)).collect();
        paths.extend(objects.filter_map(|thing| Some((thing.path.clone()?, thing.role))));
        let sight = |(path, role): (String, ThingRole)| {
            let sighting = bench.workspace.look(&path).abridged(values);
            let nearest = sighting.nearest.clone().filter(|_| role == ThingRole::Source);
            (path, json!(Sighting { nearest, family: None, ..sighting }))
        };
        paths.into_iter().take(MAX_FILES).map(sight).collect()
    }

    /// The input for a capable model: the user's words, and those of `parts` that aren't empty.
    fn input<const N: usize>(&self, parts: [(&str, Json); N]) -> String {
        let said =
            [("request", json!(self.request)), ("clarifications", json!(self.clarifications))];
        let changes = [
            ("context", self.context.to_json()),
            ("your_question", json!(self.question)),
            ("changes", json!(self.adjustments)),
            ("findings", self.findings.iter().map(|finding| finding.describe().en).collect()),
            ("failure", json!(self.failure)),
        ];
        let is_empty = |value: &Json| [json!(null), json!([]), json!({})].contains(value);
        let parts =
            said.into_iter().chain(parts).chain(changes).filter(|(_, value)| !is_empty(value));
        parts.collect::<Json>().to_string()
    }

    pub(crate) fn language(&self) -> Language {
        Language::of(&self.request)
    }

    fn literals(&self, bench: &Bench) -> Literals {
        Literals::find(&self.messages(), bench.workspace)
    }
}

/// The result of an earlier stage, which the gates guarantee.
fn upstream<T>(result: &Option<T>) -> Result<&T, AgentError> {
    result
        .as_ref()
        .ok_or_else(|| AgentError::NoFit { reason: "an earlier stage is missing".into() })
}

/// The question or the refusal in a capable model's answer.
fn obstacle_in(answer: &Json) -> Option<Obstacle> {
    let said =
        |key: &str| Some(answer[key].as_str()?.trim().to_owned()).filter(|it| !it.is_empty());
    said("declined").map(Obstacle::Declined).or_else(|| said("question").map(Obstacle::Question))
}

/// Nodes by name alone, a line for each family.
fn index_of<'f>(forms: impl IntoIterator<Item = &'f Form>) -> String {
    let mut families: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for form in forms {
        families.entry(form.family()).or_default().push(form.verb());
    }
    families.iter().map(|(family, verbs)| format!("{family}: {}\n", verbs.join(" "))).collect()
}
