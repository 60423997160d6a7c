use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use tenon_agent::{Trace, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_store::Product;
use tenon_workflow::Language;

use super::Shop;
use super::catalog::describe;
use crate::search::{Index, Passage};
use crate::tool::spec;
use crate::{Observation, TeamTool, ToolContext};

const HITS: usize = 3;

#[derive(Deserialize, JsonSchema)]
struct Question {
    /// What to look up, in English or Chinese.
    query: String,
}

pub(super) struct SearchKnowledge<'a> {
    shop: Arc<Shop<'a>>,
    index: OnceLock<Index>,
}

impl<'a> SearchKnowledge<'a> {
    pub fn new(shop: Arc<Shop<'a>>) -> Self {
        Self { shop, index: OnceLock::new() }
    }

    /// A product's name narrows the articles and doesn't rank them, or a question about its
    /// warranty would find its own article before the policy.
    fn search(&self, query: &str, named: &[&Product]) -> Vec<&Passage> {
        let Shop { articles, catalog, .. } = &*self.shop;
        let documents = articles.iter().map(|article| (&*article.title, &*article.body));
        let index = self.index.get_or_init(|| Index::new(documents));
        let unnamed = |query: String, it: &&Product| query.replace(&it.name.to_lowercase(), " ");
        let mut hits = index.search(&named.iter().fold(query.to_lowercase(), unnamed));
        hits.retain(|hit| {
            let subjects = catalog.named(&hit.source);
            named.is_empty() || subjects.is_empty() || subjects.iter().any(|it| named.contains(it))
        });
        hits
    }
}

#[async_trait]
impl TeamTool for SearchKnowledge<'_> {
    fn spec(&self) -> ToolSpec {
        let description = "Looks up the shop's policies and facts about products. It covers returns, \
                           warranty, shipping, invoices and prices.";
        spec("searchKnowledge", description, schema_of::<Question>())
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        _: &Trace,
    ) -> Result<Observation, String> {
        let Question { query } = parse(arguments)?;
        let query = query.as_str();
        let named = self.shop.catalog.named(query);
        let mut hits = self.search(query, &named);
        let products = if named.is_empty() && hits.is_empty() {
            self.shop.catalog.of_kind(query)
        } else {
            named
        };
        let facts: Vec<_> = products.iter().take(HITS).map(|it| describe(it, context)).collect();
        hits.truncate(HITS);
        if facts.is_empty() && hits.is_empty() {
            let none = context.pick("I found nothing on that.", "没有查到相关信息。");
            return Ok(Observation::ready(none.to_owned()));
        }
        let best =
            hits.iter().find(|hit| Language::of(&hit.text) == context.language).or(hits.first());
        let sentences = facts.iter().cloned().chain(best.map(|hit| hit.text.clone()));
        let quoted = hits.iter().map(|hit| format!("[{}] {}", hit.source, hit.text));
        Ok(Observation {
            text: Vec::from_iter(facts.iter().cloned().chain(quoted)).join("\n"),
            sentences: Some(Vec::from_iter(sentences).join("\n")),
        })
    }
}
