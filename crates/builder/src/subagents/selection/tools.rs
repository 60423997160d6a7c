//! The two tools of node selection. Code calls them for each action, and a model may call them too.

use async_trait::async_trait;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;
use tenon_agent::{SpanKind, Tool, Trace, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_notation::write_call;
use tenon_workflow::{Catalog, Form};

use super::signature::signature;
use crate::recipes::TermSet;
use crate::{Action, NodeSearch, RecipeIndex};

const SEARCH_NODES: &str = "search_nodes";
const GET_NODE_DETAIL: &str = "get_node_detail";
const HITS: usize = 5;
/// From these likelihoods, a node is usual for an action, and the only one.
const USUAL: f32 = 0.25;
const CERTAIN: f32 = 0.7;

pub struct SearchNodes<'a> {
    pub search: &'a NodeSearch,
    pub recipes: &'a RecipeIndex,
    pub catalog: &'a dyn Catalog,
}

#[derive(Deserialize, JsonSchema)]
struct Query {
    /// A few words for one action, in English or Chinese.
    query: String,
}

impl<'a> SearchNodes<'a> {
    pub fn find(&self, query: &str, count: usize) -> Vec<&'a Form> {
        self.search
            .search(query, count)
            .into_iter()
            .filter_map(|id| self.catalog.form(id))
            .collect()
    }

    /// The nodes that recipes use for such an action, then those that its verb and its words find.
    pub async fn for_action(
        &self,
        action: &Action,
        kinds: &TermSet,
        count: usize,
        trace: &Trace,
    ) -> Vec<&'a Form> {
        let likely = self.recipes.nodes_for(action, kinds, self.catalog);
        let by_verb = self.search.search(&action.verb, count);
        let by_words = self.search.search(&format!("{}\n{}", action.verb, action.words), count);
        let usual: Vec<&str> = likely.iter().filter(|it| it.1 > USUAL).map(|it| it.0).collect();
        let searched = (0..count).flat_map(|rank| [by_verb.get(rank), by_words.get(rank)]);
        // Where recipes show what the verb means, one find less will do.
        let count = count - usize::from(usual.len() == 1 && likely[0].1 > CERTAIN);
        let ids: IndexSet<&str> = usual.iter().chain(searched.flatten()).copied().collect();
        let found: Vec<_> = ids.iter().filter_map(|id| self.catalog.form(id)).take(count).collect();
        let call = |trace: Trace| async move {
            trace.note(found.iter().map(|form| &*form.id).collect::<Vec<_>>().join(", "));
            Ok::<_, ()>(found)
        };
        trace.span(SpanKind::Tool, SEARCH_NODES, call).await.unwrap_or_default()
    }
}

#[async_trait]
impl Tool for SearchNodes<'_> {
    fn spec(&self) -> ToolSpec {
        ToolSpec {
            name: SEARCH_NODES.to_owned(),
            description: "Finds nodes for an action, with their inputs and outputs.".to_owned(),
            parameters: schema_of::<Query>(),
        }
    }

    async fn call(&self, arguments: &str, _: &Trace) -> Result<String, String> {
        let found = self.find(&parse::<Query>(arguments)?.query, HITS);
        if found.is_empty() {
            return Ok("No node matches. Try other words.".to_owned());
        }
        Ok(found.into_iter().map(|form| signature(form, true)).collect::<Vec<_>>().join("\n"))
    }
}

pub struct GetNodeDetail<'a> {
    pub catalog: &'a dyn Catalog,
    pub has_help: bool,
}

#[derive(Deserialize, JsonSchema)]
struct NodeId {
    /// Such as image.crop.
    id: String,
}

impl GetNodeDetail<'_> {
    fn detail(&self, form: &Form, examples: usize) -> String {
        let examples = form.examples.iter().take(examples);
        let examples = examples
            .map(|it| format!("\n  {}  # {}", write_call(form, &it.arguments), it.request.en));
        signature(form, self.has_help) + &examples.collect::<String>()
    }

    /// A node's own example stands in where no recipe shows it.
    pub async fn for_model(&self, form: &Form, has_example: bool, trace: &Trace) -> String {
        let call = |trace: Trace| async move {
            trace.note(&form.id);
            Ok::<_, ()>(self.detail(form, usize::from(has_example)))
        };
        trace.span(SpanKind::Tool, GET_NODE_DETAIL, call).await.unwrap_or_default()
    }
}

#[async_trait]
impl Tool for GetNodeDetail<'_> {
    fn spec(&self) -> ToolSpec {
        ToolSpec {
            name: GET_NODE_DETAIL.to_owned(),
            description: "Gives a node's signature, and examples.".to_owned(),
            parameters: schema_of::<NodeId>(),
        }
    }

    async fn call(&self, arguments: &str, _: &Trace) -> Result<String, String> {
        let NodeId { id } = parse(arguments)?;
        let form = self.catalog.form(&id);
        let form = form.ok_or_else(|| format!("there is no node \"{id}\": use {SEARCH_NODES}"))?;
        Ok(self.detail(form, usize::MAX))
    }
}
