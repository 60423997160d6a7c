use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use tenon_agent::{Trace, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_teams::search::{Passage, SearchIndex};
use tenon_teams::{Observation, TeamTool, ToolContext, spec};
use tenon_workflow::Language;

use super::ShopSnapshot;
use crate::Product;

const HITS: usize = 3;

#[derive(Deserialize, JsonSchema)]
struct Question {
    /// What to look up, in English or Chinese.
    query: String,
}

pub(super) struct SearchKnowledge<'a> {
    shop: Arc<ShopSnapshot<'a>>,
    index: OnceLock<SearchIndex>,
}

impl<'a> SearchKnowledge<'a> {
    pub fn new(shop: Arc<ShopSnapshot<'a>>) -> Self {
        Self { shop, index: OnceLock::new() }
    }

    /// A product's name narrows the articles and doesn't rank them, or a question about its
    /// warranty would find its own article before the policy.
    fn search(&self, query: &str, named: &[&Product], context: &ToolContext) -> Vec<&Passage> {
        let ShopSnapshot { articles, catalog, .. } = &*self.shop;
        let index = self.index.get_or_init(|| {
            let policy = self.shop.policy_article(context);
            let policy = policy.iter().map(|(title, body)| (*title, body.as_str()));
            SearchIndex::new(
                articles.iter().map(|it| (it.title.as_str(), it.body.as_str())).chain(policy),
            )
        });
        let names: Vec<&str> = named.iter().map(|product| product.name.as_str()).collect();
        let is_relevant = |hit: &&Passage| {
            named.is_empty() || {
                let subjects = catalog.named(&hit.source);
                subjects.is_empty() || subjects.iter().any(|it| named.contains(it))
            }
        };
        let without_names = index.search_without(query, &names.join(" "));
        let hits: Vec<_> = without_names.into_iter().filter(is_relevant).take(HITS).collect();
        match hits.is_empty() {
            true => index.search(query).into_iter().filter(is_relevant).take(HITS).collect(),
            false => hits,
        }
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
        let (shop, catalog) = (&*self.shop, &self.shop.catalog);
        let (mut named, mut facts, mut guesses) = (Vec::new(), Vec::new(), Vec::new());
        for found in catalog.index().mentions(&query).into_iter().take(HITS) {
            let products = catalog.products(&found);
            let line = match products[..] {
                [product] => shop.describe(product, context),
                _ => shop.ask_which(&products, context),
            };
            if found.is_named {
                facts.push(line);
                named.extend(products);
            } else {
                guesses.push((line, found.is_kind && products.len() > 1));
            }
        }
        let hits = self.search(&query, &named, context);
        // If an article covers a whole kind, such as tents, there is no need to ask which is meant.
        guesses.retain(|(_, is_kind)| !is_kind || hits.is_empty());
        let guesses: Vec<String> = guesses.into_iter().map(|(line, _)| line).collect();
        if facts.is_empty() && guesses.is_empty() && hits.is_empty() {
            let none = context.pick("I found nothing on that.", "没有查到相关信息。");
            return Ok(Observation::verbatim(none.to_owned()));
        }
        let best =
            hits.iter().find(|hit| Language::of(&hit.text) == context.language).or(hits.first());
        // Part of a name may be an ordinary word, so the customer is shown it only as a last resort.
        let sentences = match best {
            Some(hit) => [facts.clone(), vec![hit.text.clone()]].concat(),
            None if facts.is_empty() => guesses.clone(),
            None => facts.clone(),
        };
        let quoted = hits.iter().map(|hit| format!("[{}] {}", hit.source, hit.text));
        let text = Vec::from_iter(facts.into_iter().chain(quoted).chain(guesses)).join("\n");
        Ok(Observation { text, ..Observation::for_user(sentences.join("\n")) })
    }
}
