use serde_json::Value as Json;
use tenon_messages::msg;
use tenon_workflow::{Catalog, Form, closest};

use crate::{App, AppError, NodeSummary};

const MATCHES: usize = 10;

impl App {
    pub async fn nodes(&self) -> Result<Vec<NodeSummary>, AppError> {
        Ok(self.registry.forms().iter().map(summary).collect())
    }

    pub async fn search_nodes(&self, words: String) -> Result<Vec<NodeSummary>, AppError> {
        let ids = self.search().search(&words, MATCHES).into_iter();
        Ok(ids.filter_map(|id| self.registry.form(id)).map(summary).collect())
    }

    pub async fn node(&self, id: String) -> Result<Json, AppError> {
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

pub(crate) fn summary(form: &Form) -> NodeSummary {
    NodeSummary {
        id: form.id.clone(),
        title: form.title.clone(),
        description: form.description.clone(),
        effects: form.effects.clone(),
    }
}
