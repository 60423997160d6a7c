//! Listing and searching the nodes.

use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde_json::Value as Json;
use tenon_builder::NodeSearch;
use tenon_engine::Registry;
use tenon_messages::msg;
use tenon_workflow::{Catalog, Effect, Form, Label, closest};
use ts_rs::TS;

use crate::error::AppError;
use crate::resources::Resources;

const MATCHES: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct NodeSummary {
    pub id: String,
    pub title: Label,
    pub description: Label,
    pub effects: Vec<Effect>,
}

impl NodeSummary {
    pub(crate) fn of(form: &Form) -> Self {
        Self {
            id: form.id.clone(),
            title: form.title.clone(),
            description: form.description.clone(),
            effects: form.effects.clone(),
        }
    }
}

pub struct NodeCatalog {
    registry: Arc<Registry>,
}

impl NodeCatalog {
    pub(crate) fn new(resources: &Resources) -> Self {
        Self { registry: resources.registry.clone() }
    }

    /// Made on first use, since running a workflow needs none. Every registry has the same nodes.
    pub(crate) fn index(&self) -> &'static NodeSearch {
        static SEARCH: OnceLock<NodeSearch> = OnceLock::new();
        SEARCH.get_or_init(|| NodeSearch::new(&*self.registry))
    }

    pub async fn list(&self) -> Result<Vec<NodeSummary>, AppError> {
        Ok(self.registry.forms().iter().map(NodeSummary::of).collect())
    }

    pub async fn search(&self, words: String) -> Result<Vec<NodeSummary>, AppError> {
        let ids = self.index().search(&words, MATCHES).into_iter();
        Ok(ids.filter_map(|id| self.registry.form(id)).map(NodeSummary::of).collect())
    }

    pub async fn form(&self, id: String) -> Result<Json, AppError> {
        self.registry.form(&id).map(Form::to_json).ok_or_else(|| {
            let known = self.registry.forms().iter().map(|form| form.id.as_str());
            let hint = match closest(&id, known) {
                Some(known) => msg!("hint.did_you_mean", known),
                None => msg!("node.search_by_purpose"),
            };
            AppError::new("node.unknown", msg!("node.not_found", id), hint)
        })
    }
}
