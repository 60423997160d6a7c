//! Which products some words mean, and `compareProducts`.

use std::cmp::Reverse;
use std::sync::Arc;

use async_trait::async_trait;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_agent::{Trace, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_store::Product;
use tenon_workflow::Language;

use super::Shop;
use crate::literals::{amounts, hundredths, money};
use crate::search::{find, tokens};
use crate::tool::spec;
use crate::{Observation, TeamTool, ToolContext};

const COMPARED: usize = 5;

pub(super) struct Catalog {
    products: Vec<Product>,
    /// The tokens of each product's name, with the product's place. The longest first.
    names: Vec<(Vec<String>, usize)>,
}

impl Catalog {
    pub fn new(products: Vec<Product>) -> Self {
        let mut names: Vec<_> = products.iter().map(|it| tokens(&it.name)).zip(0..).collect();
        names.sort_by_key(|(name, _)| Reverse(name.len()));
        Self { products, names }
    }

    /// In the order in which `text` names them. "AirX Pro" doesn't also name the AirX.
    pub fn named(&self, text: &str) -> Vec<&Product> {
        let (mut text, mut found) = (tokens(text), Vec::new());
        for (name, place) in &self.names {
            while let Some(at) = find(&text, name) {
                text[at..at + name.len()].fill(String::new());
                found.push((at, *place));
            }
        }
        found.sort_unstable();
        let places: IndexSet<usize> = found.into_iter().map(|(_, place)| place).collect();
        places.into_iter().map(|place| &self.products[place]).collect()
    }

    /// Those that `text` calls by their category or a keyword: "earbuds".
    pub fn of_kind(&self, text: &str) -> Vec<&Product> {
        let text = tokens(text);
        self.products.iter().filter(|product| kind_in(&text, product).is_some()).collect()
    }

    /// The words in `text` that name products, or else kinds of product.
    pub fn mentions(&self, text: &str) -> Vec<&str> {
        let (named, text) = (self.named(text), tokens(text));
        if !named.is_empty() {
            return named.into_iter().map(|product| product.name.as_str()).collect();
        }
        let kinds = self.products.iter().filter_map(|product| kind_in(&text, product));
        IndexSet::<_>::from_iter(kinds).into_iter().collect()
    }

    /// By name, or else by kind.
    pub fn meant(&self, text: &str) -> Vec<&Product> {
        let named = self.named(text);
        if named.is_empty() { self.of_kind(text) } else { named }
    }

    /// The uses of any product that `text` mentions.
    pub fn uses_in(&self, text: &str) -> Vec<&str> {
        let text = tokens(text);
        let all: IndexSet<&str> =
            self.products.iter().flat_map(|it| &it.uses).map(|it| &**it).collect();
        all.into_iter().filter(|word| find(&text, &tokens(word)).is_some()).collect()
    }

    pub fn good_for(&self, uses: &[&str]) -> Vec<&Product> {
        self.products.iter().filter(|product| fit(product, uses) > 0).collect()
    }
}

fn kind_in<'p>(text: &[String], product: &'p Product) -> Option<&'p str> {
    let mut context = product.keywords.iter().chain([&product.category]);
    context.find(|word| find(text, &tokens(word)).is_some()).map(String::as_str)
}

/// How many of `uses` the product serves.
pub(super) fn fit(product: &Product, uses: &[&str]) -> usize {
    product.uses.iter().filter(|it| uses.contains(&it.as_str())).count()
}

/// `AirX (¥399): earbuds with noise cancelling.`
pub(super) fn describe(product: &Product, context: &ToolContext) -> String {
    let Product { name, price, features, features_zh, .. } = product;
    let is_chinese = context.language == Language::Zh && !features_zh.is_empty();
    let features = if is_chinese { features_zh } else { features }.trim_end_matches(['.', '。']);
    match (features, money(*price)) {
        ("", price) => {
            context.pick(format!("{name} costs {price}."), format!("{name} 售价 {price}。"))
        }
        (_, price) => context.pick(
            format!("{name} ({price}): {features}."),
            format!("{name}（{price}）：{features}。"),
        ),
    }
}

/// Limits the `budget` of `schema` to the amounts that the customer wrote.
pub(super) fn with_budgets(mut schema: Json, context: &ToolContext) -> Json {
    let written: IndexSet<i64> = context.said().flat_map(amounts).collect();
    let number = |it: i64| if it % 100 == 0 { json!(it / 100) } else { json!(it as f64 / 100.0) };
    let budgets: Vec<Json> = written.into_iter().map(number).collect();
    if !budgets.is_empty() {
        schema["properties"]["budget"] = json!({ "type": "number", "enum": budgets });
    } else if let Some(properties) = schema["properties"].as_object_mut() {
        properties.shift_remove("budget");
    }
    schema
}

#[derive(Deserialize, JsonSchema)]
struct Comparison {
    /// Their names, or a kind of product.
    #[serde(default)]
    products: Vec<String>,
    /// What the customer wants it for.
    need: Option<String>,
    /// The most that one may cost, in yuan.
    budget: Option<f64>,
}

pub(super) struct CompareProducts<'a>(pub Arc<Shop<'a>>);

#[async_trait]
impl TeamTool for CompareProducts<'_> {
    fn spec(&self) -> ToolSpec {
        let description = "Compares products and says which is better. Gives prices and features.";
        spec("compareProducts", description, schema_of::<Comparison>())
    }

    fn narrow(&self, context: &ToolContext) -> Option<Json> {
        Some(with_budgets(schema_of::<Comparison>(), context))
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        _: &Trace,
    ) -> Result<Observation, String> {
        let Comparison { products: names, need, budget } = parse(arguments)?;
        let (catalog, mut lines) = (&self.0.catalog, Vec::new());
        let uses = catalog.uses_in(need.as_deref().unwrap_or_default());
        let mut products = if names.is_empty() { catalog.good_for(&uses) } else { Vec::new() };
        for name in &names {
            let meant = catalog.meant(name);
            if meant.is_empty() {
                lines.push(
                    context.pick(format!("We don't sell “{name}”."), format!("本店没有“{name}”。")),
                );
            }
            products.extend(meant);
        }
        let mut seen = IndexSet::new();
        products.retain(|product| seen.insert(product.name.clone()));

        let budget = budget.map(hundredths);
        let is_too_dear = |product: &Product| budget.is_some_and(|budget| product.price > budget);
        products.sort_by_key(|it| (is_too_dear(it), Reverse(fit(it, &uses)), it.price));
        products.truncate(COMPARED);
        lines.extend(products.iter().map(|product| describe(product, context)));
        let Some(best) = products.first() else {
            if lines.is_empty() {
                lines
                    .push(context.pick("Which products do you mean?", "请问您指哪些商品？").into());
            }
            return Ok(Observation::ready(lines.join("\n")));
        };
        let name = &best.name;
        let served = context.list(uses.iter().filter(|it| fit(best, &[**it]) > 0));
        if is_too_dear(best) {
            lines.push(context.pick("None is within your budget.", "都超出了您的预算。").into());
        } else if !served.is_empty() {
            lines.push(context.pick(
                format!("For {served} I recommend {name}."),
                format!("用于{served}，推荐 {name}。"),
            ));
        } else if products.len() > 1 {
            lines.push(context.pick(
                format!("I recommend {name}, which costs the least."),
                format!("推荐 {name}，它的价格最低。"),
            ));
        }
        Ok(Observation::ready(lines.join("\n")))
    }
}
