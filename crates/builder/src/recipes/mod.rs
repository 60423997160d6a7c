//! Worked examples as data, and finding those nearest to a request. See `recipes/README.md`.

mod actions;
mod example;
mod files;
mod index;
mod needs;
mod phrases;
mod regression;

use indexmap::IndexMap;
use serde::Deserialize;
use tenon_workflow::{Catalog, Workflow, enrich};

pub(crate) use self::example::{Example, kinds};
pub use self::files::InlineFiles;
pub(crate) use self::index::Query;
pub use self::index::RecipeIndex;
pub(crate) use self::phrases::{NOTE, PhraseMatch};
pub(crate) use self::regression::TermSet;
use crate::answers::plan::PlanText;
use crate::answers::{flow, obstacle_in, requirement};
use crate::{Requirement, Session, Skeleton};

/// The texts of the files in `recipes`.
const BUILT_IN: &[&str] = include!(concat!(env!("OUT_DIR"), "/recipes.rs"));
const BASICS: &str = include_str!("../../../../recipes/basics.toml");

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Recipe {
    pub request: String,
    pub requirement: Option<String>,
    pub flow: Option<String>,
    pub plan: Option<String>,
    /// Each file's content, in short.
    #[serde(default)]
    pub files: IndexMap<String, String>,
    /// A later message about the same workflow. It has only the stages that change.
    pub revision: Option<Box<Recipe>>,
    /// What its test needs and expects.
    #[serde(flatten)]
    pub checks: toml::Table,
}

impl Recipe {
    pub fn read_all(text: &str) -> Result<Vec<Self>, String> {
        #[derive(Deserialize)]
        struct File {
            recipe: Vec<Recipe>,
        }
        toml::from_str::<File>(text).map(|file| file.recipe).map_err(|error| error.to_string())
    }

    pub fn built_in() -> Vec<Self> {
        let read = |text: &&str| Self::read_all(text).expect("a test reads every recipe");
        BUILT_IN.iter().flat_map(read).collect()
    }

    /// Those of the built-in ones that show the commonest steps.
    fn basics() -> Vec<Self> {
        Self::read_all(BASICS).expect("a test reads every recipe")
    }

    /// What a finished conversation teaches. After a correction, that is what was said last too.
    pub fn learned(session: &Session, catalog: &dyn Catalog) -> Option<Self> {
        let (requirement, skeleton) = (session.requirement()?, session.skeleton()?);
        let text = PlanText { requirement, skeleton, catalog, previous: None };
        Some(Self {
            request: session.messages().join("\n"),
            requirement: Some(requirement::write(requirement)),
            flow: Some(flow::write(skeleton, requirement, flow::number)),
            plan: Some(text.write(session.selection()?)),
            ..Self::default()
        })
    }

    /// This recipe and then each revision, with the stages that it keeps filled in.
    fn turns(&self) -> Vec<Self> {
        let mut turns: Vec<Self> = Vec::new();
        for own in std::iter::successors(Some(self), |it| it.revision.as_deref()) {
            let mut turn = Self {
                request: own.request.clone(),
                requirement: own.requirement.clone(),
                flow: own.flow.clone(),
                plan: own.plan.clone(),
                files: self.files.clone(),
                ..Self::default()
            };
            if let Some(before) = turns.last().filter(|_| turn.requirement.is_none()) {
                turn.requirement.clone_from(&before.requirement);
                turn.flow = turn.flow.or_else(|| before.flow.clone());
            }
            turns.push(turn);
        }
        turns
    }

    /// `None` for a question or a refusal.
    fn stages(&self, catalog: &dyn Catalog) -> Result<Option<(Requirement, Skeleton)>, String> {
        let lines = self.requirement.as_deref().ok_or("it has no requirement")?;
        if obstacle_in(lines).is_some() {
            return Ok(None);
        }
        let wanted = requirement::read(lines, catalog)?;
        let serial: Vec<String> = (0..wanted.actions.len()).map(flow::number).collect();
        let skeleton = flow::read(self.flow.as_deref().unwrap_or(&serial.join("\n")), &wanted)?;
        Ok(Some((wanted, skeleton)))
    }

    /// Its workflow and then each revision's, as the builder makes them of these answers. `None`
    /// for a question or a refusal.
    pub fn workflows(&self, catalog: &dyn Catalog) -> Result<Vec<Option<Workflow>>, String> {
        let workflow = |turn: &Self| {
            let Some((requirement, skeleton)) = &turn.stages(catalog)? else { return Ok(None) };
            let text = PlanText { requirement, skeleton, catalog, previous: None };
            let selection = text.read(turn.plan.as_deref().ok_or("it has no plan")?)?;
            let plan = selection.plan(requirement, skeleton);
            enrich(&plan, catalog).map(Some).map_err(|problems| problems.to_string())
        };
        self.turns().iter().map(workflow).collect()
    }
}
