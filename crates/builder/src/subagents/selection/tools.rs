//! The two tools of node selection. A capable model calls them; for a small one, code does.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tenon_agent::{SpanKind, Tool, Trace, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_workflow::{Catalog, Field, Form, Shape};

use crate::NodeSearch;

const SEARCH_NODES: &str = "search_nodes";
const GET_NODE_DETAIL: &str = "get_node_detail";
const HITS: usize = 5;

pub struct SearchNodes<'a> {
    pub search: &'a NodeSearch,
    pub catalog: &'a dyn Catalog,
}

#[derive(Deserialize, JsonSchema)]
struct Query {
    /// A few words for one action, in English or Chinese.
    query: String,
}

impl<'a> SearchNodes<'a> {
    fn find(&self, query: &str, fits: impl Fn(&Form) -> bool) -> Vec<&'a Form> {
        let hits =
            self.search.scores(query).into_iter().filter_map(|(id, _)| self.catalog.form(id));
        hits.filter(|form| fits(form)).take(HITS).collect()
    }

    /// A call on a model's behalf, for the nodes that code knows to fit.
    pub async fn for_model(
        &self,
        query: &str,
        fits: impl Fn(&Form) -> bool,
        trace: &Trace,
    ) -> Vec<&'a Form> {
        let found = self.find(query, fits);
        trace
            .span(SpanKind::Tool, SEARCH_NODES, |_| async { Ok::<_, ()>(found) })
            .await
            .unwrap_or_default()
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
        let found = self.find(&parse::<Query>(arguments)?.query, |_| true);
        if found.is_empty() {
            return Ok("No node matches. Try other words.".to_owned());
        }
        Ok(found.into_iter().map(signature).collect::<Vec<_>>().join("\n"))
    }
}

pub struct GetNodeDetail<'a> {
    pub catalog: &'a dyn Catalog,
}

#[derive(Deserialize, JsonSchema)]
struct NodeId {
    /// Such as image.crop.
    id: String,
}

impl<'a> GetNodeDetail<'a> {
    fn find(&self, id: &str) -> Result<&'a Form, String> {
        self.catalog
            .form(id)
            .ok_or_else(|| format!("there is no node \"{id}\": use {SEARCH_NODES}"))
    }

    /// A call on a small model's behalf.
    pub async fn for_model(&self, id: &str, trace: &Trace) -> Result<&'a Form, String> {
        trace.span(SpanKind::Tool, GET_NODE_DETAIL, |_| async { self.find(id) }).await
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
        let form = self.find(&parse::<NodeId>(arguments)?.id)?;

        let examples = form.examples.iter();
        let examples =
            examples.map(|it| format!("Example: {} {}", it.request.en, json!(it.arguments)));
        Ok([signature(form)].into_iter().chain(examples).collect::<Vec<_>>().join("\n"))
    }
}

/// A node in one line, at a fraction of its JSON Schema's tokens.
pub fn signature(form: &Form) -> String {
    let (inputs, outputs) = (fields(&form.inputs), fields(&form.outputs));
    format!("{}({inputs}) -> {outputs}. {}", form.id, form.description.en)
}

fn fields(fields: &[Field]) -> String {
    let field = |field: &Field| {
        let (name, shape) = (&field.name, shape(&field.shape));
        let declared = match &field.default {
            Some(default) => format!("{name}: {shape} = {default}"),
            None if field.optional => format!("{name}?: {shape}"),
            None => format!("{name}: {shape}"),
        };
        match field.help.en.trim_end_matches('.') {
            "" => declared,
            help => format!("{declared} /*{help}*/"),
        }
    };
    fields.iter().map(field).collect::<Vec<_>>().join(", ")
}

fn shape(of: &Shape) -> String {
    match of {
        Shape::Choice { options } => {
            options.iter().map(|option| option.value.as_str()).collect::<Vec<_>>().join("|")
        }
        Shape::List { item } => format!("[{}]", shape(item)),
        Shape::Record { fields: inner } => format!("{{{}}}", fields(inner)),
        Shape::Column => "column".to_owned(),
        Shape::Integer => "integer".to_owned(),
        other => other.ty().to_string(),
    }
}
