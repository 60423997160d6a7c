//! `recommendBundle`: the best set for a use, within a budget, without what the customer has.

use std::cmp::Reverse;
use std::sync::Arc;

use async_trait::async_trait;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;
use tenon_agent::{Trace, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_teams::literals::hundredths;
use tenon_teams::{Observation, TeamTool, ToolContext, spec};

use super::catalog::fit;
use super::policy::Eligibility;
use super::{ShopSnapshot, all_required};
use crate::{Bundle, OrderItem, OrderStatus, Product, RefundKind};

/// Every subset of the candidates is priced, so they are few: the best of each category first.
const CANDIDATES: usize = 12;

#[derive(Deserialize, JsonSchema)]
struct SetRequest {
    /// What the set is for, such as sports or smart home.
    need: Option<String>,
    /// The most that the whole set may cost, or 0 if the customer set no limit.
    budget: Option<f64>,
    /// What the customer says they have. Their past orders are known.
    #[serde(default)]
    #[schemars(length(max = 8))]
    owned: Vec<String>,
}

pub(super) struct RecommendBundle<'a>(pub Arc<ShopSnapshot<'a>>);

#[async_trait]
impl TeamTool for RecommendBundle<'_> {
    fn spec(&self) -> ToolSpec {
        let description = "Puts together a set of several products for a budget. Gives its price and \
                           discount, and leaves out what the customer owns.";
        spec("recommendBundle", description, schema_of::<SetRequest>())
    }

    fn schema_for_turn(&self, context: &ToolContext) -> Option<Json> {
        Some(self.0.with_budgets(all_required(schema_of::<SetRequest>()), context))
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        _: &Trace,
    ) -> Result<Observation, String> {
        let SetRequest { need, budget, owned } = parse(arguments)?;
        let catalog = &self.0.catalog;
        let uses = catalog.uses_in(need.as_deref().unwrap_or_default());
        let mut candidates = catalog.good_for(&uses);
        if candidates.is_empty() {
            let mentions = catalog.index().mentions(need.as_deref().unwrap_or_default());
            candidates = mentions.iter().flat_map(|found| catalog.products(found)).collect();
        }
        if candidates.is_empty() {
            let question =
                context.pick("What should the set be for?", "请问这套装备用在什么场景？");
            return Ok(Observation::verbatim(question.to_owned()));
        }

        let orders = self.0.current_orders().await?;
        let mut possessions: Vec<(&str, &Product)> = Vec::new();
        for found in owned.iter().flat_map(|text| catalog.index().mentions(text)) {
            // By its kind, since "a phone" need not be one of ours.
            let is_kind = found.is_kind || found.entries.len() > 1;
            for product in catalog.products(&found) {
                let has_kind = is_kind && !product.category.is_empty();
                let word = if has_kind { &product.category } else { &product.name };
                possessions.push((word.as_str(), product));
            }
        }
        for order in orders.iter().filter(|order| order.status != OrderStatus::Closed) {
            let is_kept = |it: &&OrderItem| {
                self.0.eligibility(order, it) != Eligibility::Settled(RefundKind::Refund)
            };
            let kept = order.items.iter().filter(is_kept);
            let products = kept.filter_map(|item| catalog.ordered(&item.product));
            possessions.extend(products.map(|product| (product.name.as_str(), product)));
        }
        let (mut left_out, mut categories) = (IndexSet::new(), IndexSet::new());
        for (word, product) in possessions {
            let (count, owned) = (candidates.len(), category(product));
            if categories.insert(owned.clone()) {
                candidates.retain(|candidate| category(candidate) != owned);
                left_out.extend((candidates.len() < count).then_some(word));
            }
        }
        let is_complete = candidates.is_empty();

        let mut lines = Vec::new();
        if !left_out.is_empty() {
            let left_out = context.list(left_out);
            lines.push(context.pick(
                format!("I left out what you already have: {left_out}."),
                format!("您已经有 {left_out}，不用再买。"),
            ));
        }
        let budget = budget.map(hundredths).filter(|&budget| budget > 0);
        let candidates = shortlist(candidates, &uses, budget);
        let best = best_set(&candidates, &self.0.bundles, &uses, budget);
        lines.push(match &best {
            Some((set, price)) => offer(&self.0, set, *price, budget, context),
            None if !is_complete => context
                .pick("Nothing more fits that budget.", "这个预算内没有可以添置的商品。")
                .into(),
            None => context.pick("Your set is complete.", "您的装备已经齐全了。").into(),
        });
        let sentences = lines.join(context.pick(" ", ""));
        let Some((set, price)) = best else { return Ok(Observation::verbatim(sentences)) };
        let saving = set.iter().map(|product| product.price).sum::<i64>() - price;
        let figures = [price, saving].into_iter().filter(|&it| it > 0).map(|it| self.0.money(it));
        let key_facts = set.iter().map(|product| product.name.clone()).chain(figures).collect();
        Ok(Observation { key_facts, ..Observation::for_user(sentences) })
    }
}

fn category(product: &Product) -> String {
    if product.category.is_empty() { &product.name } else { &product.category }.to_lowercase()
}

fn shortlist<'p>(
    mut all: Vec<&'p Product>,
    uses: &[&str],
    budget: Option<i64>,
) -> Vec<&'p Product> {
    all.retain(|product| budget.is_none_or(|budget| product.price <= budget));
    all.sort_by_key(|product| (Reverse(fit(product, uses)), product.price));
    let mut seen = IndexSet::new();
    let (mut firsts, others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|product| seen.insert(category(product)));
    firsts.extend(others);
    firsts.truncate(CANDIDATES);
    firsts
}

/// The set with the most categories, then the best fit, then the lowest price.
fn best_set<'p>(
    candidates: &[&'p Product],
    bundles: &[Bundle],
    uses: &[&str],
    budget: Option<i64>,
) -> Option<(Vec<&'p Product>, i64)> {
    // A set is a bit for each candidate. An offer is a set that has a price: a bundle, or a product.
    let bit = |name: &String| candidates.iter().position(|it| it.name.eq_ignore_ascii_case(name));
    let bundled = bundles.iter().filter_map(|bundle| {
        let set = bundle.products.iter().try_fold(0, |set, name| Some(set | 1 << bit(name)?))?;
        Some((set, bundle.price))
    });
    let singles = candidates.iter().enumerate().map(|(place, it)| (1 << place, it.price));
    let offers: Vec<(usize, i64)> = singles.chain(bundled).filter(|(set, _)| *set != 0).collect();

    let mut prices = vec![0_i64];
    for set in 1_usize..1 << candidates.len() {
        let within = offers.iter().filter(|(offer, _)| offer & set == *offer);
        let cheapest = within.map(|(offer, price)| price + prices[set ^ offer]).min();
        prices.push(cheapest.expect("each product is an offer"));
    }
    let priced = prices.into_iter().enumerate().skip(1).map(|(set, price)| {
        let members = (0..candidates.len()).filter(|place| set >> place & 1 == 1);
        (Vec::from_iter(members.map(|place| candidates[place])), price)
    });
    priced
        .filter(|(_, price)| budget.is_none_or(|budget| *price <= budget))
        .filter(|(set, _)| {
            IndexSet::<_>::from_iter(set.iter().map(|it| category(it))).len() == set.len()
        })
        .max_by_key(|(set, price)| {
            (set.len(), set.iter().map(|it| fit(it, uses)).sum::<usize>(), Reverse(*price))
        })
}

fn offer(
    shop: &ShopSnapshot,
    set: &[&Product],
    price: i64,
    budget: Option<i64>,
    context: &ToolContext,
) -> String {
    let money = |hundredths: i64| shop.money(hundredths);
    let items = set.iter().map(|product| format!("{} {}", product.name, money(product.price)));
    let (items, total) = (Vec::from_iter(items).join(" + "), money(price));
    let mut text = context.pick(
        format!("I recommend {items}, for {total} in all"),
        format!("推荐搭配：{items}，合计 {total}"),
    );
    let saving = set.iter().map(|product| product.price).sum::<i64>() - price;
    if saving > 0 {
        let saving = money(saving);
        text += &context
            .pick(format!(" as a bundle, {saving} off"), format!("（套装价，省 {saving}）"));
    }
    text += context.pick(".", "。");
    if let Some(budget) = budget {
        let (left, budget) = (money(budget - price), money(budget));
        text += &context.pick(
            format!(" That leaves {left} of your {budget}."),
            format!("预算 {budget}，还剩 {left}。"),
        );
    }
    text
}
