//! `compareProducts`, and how the tools describe a product.

use std::cmp::Reverse;
use std::sync::Arc;

use async_trait::async_trait;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_agent::{Trace, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_teams::literals::{amounts, hundredths};
use tenon_teams::{Observation, TeamTool, ToolContext, spec};
use tenon_workflow::Language;

use super::catalog::fit;
use super::{ShopSnapshot, all_required};
use crate::Product;

const LISTED: usize = 5;
/// A smaller number in a message is more likely a count, or part of a product's name.
const MIN_BUDGET: i64 = 10 * 100;

impl ShopSnapshot<'_> {
    /// `AirX (¥399): earbuds with noise cancelling.`
    pub(super) fn describe(&self, product: &Product, context: &ToolContext) -> String {
        let Product { name, price, features, features_zh, .. } = product;
        let is_chinese = context.language == Language::Zh && !features_zh.is_empty();
        let features = if is_chinese { features_zh } else { features };
        match (features.trim_end_matches(['.', '。']), self.money(*price)) {
            ("", price) => {
                context.pick(format!("{name} costs {price}."), format!("{name} 售价 {price}。"))
            }
            (features, price) => context.pick(
                format!("{name} ({price}): {features}."),
                format!("{name}（{price}）：{features}。"),
            ),
        }
    }

    /// Asks which of several products the customer means.
    pub(super) fn ask_which(&self, products: &[&Product], context: &ToolContext) -> String {
        let priced = |it: &&Product| format!("{} {}", it.name, self.money(it.price));
        let (count, listed) =
            (products.len(), context.list(products.iter().take(LISTED).map(priced)));
        let (en, zh) = if count > LISTED { (", among them", "，其中有") } else { (":", "：") };
        context.pick(
            format!("{count} products fit{en} {listed}. Which one do you mean?"),
            format!("有 {count} 款商品符合{zh}{listed}。请问您指哪一款？"),
        )
    }

    /// Limits the `budget` of `schema` to the amounts that the customer wrote, and 0 for none.
    pub(super) fn with_budgets(&self, mut schema: Json, context: &ToolContext) -> Json {
        let is_order =
            |amount: i64| self.orders.iter().any(|it| it.id == (amount / 100).to_string());
        let written = context.said().flat_map(amounts);
        let written = written.filter(|&amount| amount >= MIN_BUDGET && !is_order(amount));
        let number =
            |it: i64| if it % 100 == 0 { json!(it / 100) } else { json!(it as f64 / 100.0) };
        let budgets: IndexSet<i64> = written.chain([0]).collect();
        let budget = &mut schema["properties"]["budget"];
        budget["type"] = json!("number");
        budget["enum"] = budgets.into_iter().map(number).collect();
        schema
    }
}

#[derive(Deserialize, JsonSchema)]
struct Comparison {
    /// Their names as the customer wrote them, or a kind of product.
    #[serde(default)]
    #[schemars(length(max = 8))]
    products: Vec<String>,
    /// What the customer wants it for, if they say.
    need: Option<String>,
    /// The most that one may cost, or 0 if the customer set no limit.
    budget: Option<f64>,
}

pub(super) struct CompareProducts<'a>(pub Arc<ShopSnapshot<'a>>);

/// What the names of a comparison stand for.
#[derive(Default)]
struct Resolved<'p> {
    products: Vec<&'p Product>,
    /// About the names that weren't found as they were written.
    remarks: Vec<String>,
    is_ambiguous: bool,
}

impl CompareProducts<'_> {
    fn resolve(&self, names: &[String], context: &ToolContext) -> Resolved<'_> {
        let (catalog, mut resolved) = (&self.0.catalog, Resolved::default());
        for name in names {
            if let Some(product) = catalog.get(name) {
                resolved.products.push(product);
                continue;
            }
            let matches = catalog.index().find(name);
            if matches.is_empty() {
                resolved.remarks.push(
                    context.pick(format!("We don't sell “{name}”."), format!("本店没有“{name}”。")),
                );
            } else if matches.iter().any(|found| !found.is_exact) {
                resolved.remarks.push(context.pick(
                    format!("Nothing is called exactly “{name}”, so this is the closest."),
                    format!("没有与“{name}”完全同名的商品，以下是最接近的。"),
                ));
            }
            for found in matches {
                let products = catalog.products(&found);
                if products.len() > 1 && !found.is_kind {
                    resolved.is_ambiguous = true;
                    resolved.remarks.push(self.0.ask_which(&products, context));
                } else {
                    resolved.products.extend(products);
                }
            }
        }
        resolved
    }
}

#[async_trait]
impl TeamTool for CompareProducts<'_> {
    fn spec(&self) -> ToolSpec {
        let description = "Compares products and says which is better. Gives prices and features.";
        spec("compareProducts", description, schema_of::<Comparison>())
    }

    fn schema_for_turn(&self, context: &ToolContext) -> Option<Json> {
        Some(self.0.with_budgets(all_required(schema_of::<Comparison>()), context))
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        _: &Trace,
    ) -> Result<Observation, String> {
        let Comparison { products: names, need, budget } = parse(arguments)?;
        let catalog = &self.0.catalog;
        let uses = catalog.uses_in(need.as_deref().unwrap_or_default());
        let Resolved { mut products, remarks: mut lines, is_ambiguous } =
            self.resolve(&names, context);
        if names.is_empty() {
            products = catalog.good_for(&uses);
        }
        let mut key_facts = lines.clone();
        let mut seen = IndexSet::new();
        products.retain(|product| seen.insert(product.name.clone()));

        let budget = budget.map(hundredths).filter(|&budget| budget > 0);
        let is_over_budget =
            |product: &Product| budget.is_some_and(|budget| product.price > budget);
        products.sort_by_key(|it| (is_over_budget(it), Reverse(fit(it, &uses)), it.price));
        if products.len() > LISTED {
            let count = products.len();
            lines.push(context.pick(
                format!(
                    "We have {count} such products. These {LISTED} suit best, the cheapest first:"
                ),
                format!("这类商品共有 {count} 款，最合适的 {LISTED} 款如下，价低者在前："),
            ));
        }
        lines.extend(products.iter().take(LISTED).map(|product| self.0.describe(product, context)));
        // A recommendation has to wait until it is clear what is being compared.
        let Some(best) = products.first().filter(|_| !is_ambiguous) else {
            if lines.is_empty() {
                lines
                    .push(context.pick("Which products do you mean?", "请问您指哪些商品？").into());
            }
            return Ok(Observation::verbatim(lines.join("\n")));
        };
        let name = &best.name;
        let served = context.list(uses.iter().filter(|it| fit(best, &[**it]) > 0));
        if is_over_budget(best) {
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
        // Of a longer list, an answer needs only the product that is recommended.
        let named = if products.len() > 2 { &products[..1] } else { &products[..] };
        key_facts.extend(named.iter().map(|product| self.0.money(product.price)));
        Ok(Observation { key_facts, ..Observation::for_user(lines.join("\n")) })
    }
}
