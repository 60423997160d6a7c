//! `queryOrder` and `queryLogistics`.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_agent::{Trace, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_teams::literals::{codes, digits, half_width};
use tenon_teams::{Observation, TeamTool, ToolContext, spec};

use super::catalog::kinds;
use super::names::NameIndex;
use super::{ShopSnapshot, all_required};
use crate::check::ORDER_DIGITS;
use crate::{Order, OrderItem, OrderStatus};

const LISTED: usize = 6;

/// Models write an order number as text or as a number.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum OrderNumber {
    Text(String),
    Number(u64),
}

impl OrderNumber {
    pub fn find<'o>(&self, orders: &'o [Order]) -> Option<&'o Order> {
        let id = match self {
            Self::Text(text) => half_width(text.trim().trim_start_matches('#')),
            Self::Number(number) => number.to_string(),
        };
        orders.iter().find(|order| order.id.eq_ignore_ascii_case(&id))
    }
}

/// `Mug`, or `Mug ×2`.
pub(super) fn counted(item: &OrderItem, quantity: u32) -> String {
    if quantity > 1 { format!("{} ×{quantity}", item.product) } else { item.product.clone() }
}

impl ShopSnapshot<'_> {
    /// The answer is the same for another customer's order as for one that doesn't exist. It leaves
    /// out the number, which the model may have invented.
    pub(super) fn no_such_order(&self, context: &ToolContext) -> String {
        let (en, zh) = match self.customer {
            "" => (
                "I can't see any orders, because this chat has no customer. Choose one in a new chat.",
                "这段对话没有指定顾客，所以看不到订单。请在新对话里选择顾客。",
            ),
            _ => (
                "I can't find that order in your account. Please check the number.",
                "您的账户下没有找到这个订单，请核对订单号。",
            ),
        };
        context.pick(en, zh).to_owned()
    }

    pub(super) async fn current_orders(&self) -> Result<Vec<Order>, String> {
        self.live.orders(self.customer).await.map_err(|error| error.to_string())
    }

    /// The customer's orders that have come up so far, and other numbers that they wrote.
    pub(super) fn orders_mentioned(&self, context: &ToolContext) -> Vec<String> {
        let is_own = |code: &str| self.orders.iter().any(|it| it.id.eq_ignore_ascii_case(code));
        let written: Vec<String> = context.said().flat_map(codes).collect();
        let may_be_order = |code: &String| digits(code) >= ORDER_DIGITS && written.contains(code);
        let codes = context.mentioned(codes).into_iter();
        codes.filter(|code| is_own(code) || may_be_order(code)).collect()
    }

    fn lookup_schema(&self, context: &ToolContext) -> Option<Json> {
        let (mut schema, numbers) = (schema_of::<Lookup>(), self.orders_mentioned(context));
        let orders = &mut schema["properties"]["orders"];
        orders["maxItems"] = json!(numbers.len());
        if !numbers.is_empty() {
            orders["items"]["enum"] = json!(numbers);
        }
        Some(all_required(schema))
    }

    /// A line for each order that is asked for, or else for the latest. `key_facts` gives what an
    /// answer about a single order must repeat.
    async fn look_up(
        &self,
        arguments: &str,
        context: &ToolContext,
        line: impl Fn(&Order) -> String,
        key_facts: impl Fn(&Order) -> Vec<String>,
    ) -> Result<Observation, String> {
        let Lookup { orders: wanted, product } = parse(arguments)?;
        let orders = self.current_orders().await?;
        let mut found: Vec<Option<&Order>> = wanted.iter().map(|it| it.find(&orders)).collect();
        if found.is_empty() {
            let holding = self.holding(&orders, product.as_deref().unwrap_or_default());
            found.extend(holding.into_iter().map(Some));
        }
        if found.is_empty() {
            found.extend(orders.iter().map(Some));
        }
        let line_of = |it: &Option<&Order>| it.map_or_else(|| self.no_such_order(context), &line);
        let mut lines: Vec<String> = found.iter().map(line_of).collect();
        if lines.len() > LISTED {
            let more = lines.len() - LISTED;
            lines.truncate(LISTED);
            lines.push(context.pick(
                format!("{more} more are not shown. Ask for one by its number or its product."),
                format!("另有 {more} 个订单没有列出，可以按订单号或商品查询。"),
            ));
        }
        if lines.is_empty() {
            lines.push(match self.customer {
                "" => self.no_such_order(context),
                _ => context.pick("You have no orders yet.", "您还没有订单。").to_owned(),
            });
        }
        let sentences = lines.join("\n");
        Ok(match found[..] {
            [Some(order)] => {
                Observation { key_facts: key_facts(order), ..Observation::for_user(sentences) }
            }
            // In retelling a list, a small model gives one order the state of another.
            _ => Observation::verbatim(sentences),
        })
    }

    /// The orders that hold `product`, by its name, part of it or its kind.
    pub(super) fn holding<'o>(&self, orders: &'o [Order], product: &str) -> Vec<&'o Order> {
        let items: Vec<(usize, &OrderItem)> = (orders.iter().enumerate())
            .flat_map(|(place, order)| order.items.iter().map(move |item| (place, item)))
            .collect();
        let index = NameIndex::new(items.iter().map(|(_, item)| {
            (item.product.as_str(), self.catalog.get(&item.product).map(kinds).unwrap_or_default())
        }));
        let found = index.find(product).into_iter().flat_map(|found| found.entries);
        let places: BTreeSet<usize> = found.map(|entry| items[entry].0).collect();
        places.into_iter().map(|place| &orders[place]).collect()
    }

    /// Each item with its quantity, and in an order of several with its amount.
    fn contents(&self, order: &Order, context: &ToolContext) -> String {
        let item = |item: &OrderItem| match item.amount.filter(|_| order.items.len() > 1) {
            Some(amount) => format!("{} {}", counted(item, item.quantity), self.money(amount)),
            None => counted(item, item.quantity),
        };
        let items = context.list(order.items.iter().map(item));
        match (order.items.len(), self.money(order.amount)) {
            (1, paid) => context.pick(format!("{items}, {paid}"), format!("{items}，{paid}")),
            (_, paid) => {
                context.pick(format!("{items}; {paid} in all"), format!("{items}，共 {paid}"))
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Lookup {
    /// Order numbers. Leave it empty for the customer's latest orders.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    orders: Vec<OrderNumber>,
    /// Without a number: the product whose orders are wanted. Empty for any.
    product: Option<String>,
}

pub(super) struct QueryOrder<'a>(pub Arc<ShopSnapshot<'a>>);

#[async_trait]
impl TeamTool for QueryOrder<'_> {
    fn spec(&self) -> ToolSpec {
        let description =
            "Shows what the customer ordered and paid, and if it can still be returned.";
        spec("queryOrder", description, schema_of::<Lookup>())
    }

    fn schema_for_turn(&self, context: &ToolContext) -> Option<Json> {
        self.0.lookup_schema(context)
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        _: &Trace,
    ) -> Result<Observation, String> {
        let line = |order: &Order| {
            let (id, contents) = (&order.id, self.0.contents(order, context));
            let state = state(order, context);
            let rules = self.0.explain(order, &Vec::from_iter(&order.items), context);
            let is_in_transit = order.status == OrderStatus::Shipped;
            let parcel = if is_in_transit { parcel(order, context) } else { String::new() };
            context.pick(
                format!("Order {id} ({contents}) {state}.{parcel} {rules}"),
                format!("订单 {id}（{contents}）{state}。{parcel}{rules}"),
            )
        };
        let rules =
            |order: &Order| vec![self.0.explain(order, &Vec::from_iter(&order.items), context)];
        self.0.look_up(arguments, context, line, rules).await
    }
}

pub(super) struct QueryLogistics<'a>(pub Arc<ShopSnapshot<'a>>);

#[async_trait]
impl TeamTool for QueryLogistics<'_> {
    fn spec(&self) -> ToolSpec {
        spec("queryLogistics", "Shows where an order's parcel is.", schema_of::<Lookup>())
    }

    fn schema_for_turn(&self, context: &ToolContext) -> Option<Json> {
        self.0.lookup_schema(context)
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        _: &Trace,
    ) -> Result<Observation, String> {
        let line = |order: &Order| {
            let products = context.list(order.items.iter().map(|item| &item.product));
            let (id, state) = (&order.id, state(order, context));
            let parcel = parcel(order, context);
            context.pick(
                format!("Order {id} ({products}) {state}.{parcel}"),
                format!("订单 {id}（{products}）{state}。{parcel}"),
            )
        };
        let whereabouts = |order: &Order| match order.status {
            OrderStatus::Shipped => vec![order.tracking.clone(), order.location.clone()],
            _ => vec![state(order, context)],
        };
        self.0.look_up(arguments, context, line, whereabouts).await
    }
}

/// The carrier, the tracking number and the last place, as far as they are known.
fn parcel(order: &Order, context: &ToolContext) -> String {
    let number = format!("{} {}", order.carrier, order.tracking);
    let details = [("Parcel", "快递", number.trim()), ("Last seen", "最新位置", &*order.location)];
    let known = details.into_iter().filter(|(.., value)| !value.is_empty());
    known
        .map(|(en, zh, value)| context.pick(format!(" {en}: {value}."), format!("{zh}：{value}。")))
        .collect()
}

fn state(order: &Order, context: &ToolContext) -> String {
    match (order.status, &order.delivered_on) {
        (OrderStatus::Paid, _) if order.settled_by().is_some() => {
            context.pick("is cancelled", "已取消").into()
        }
        (OrderStatus::Paid, _) => {
            context.pick("is paid and not yet shipped", "已付款，尚未发货").into()
        }
        (OrderStatus::Shipped, _) => context.pick("is on its way", "已发货，正在运输中").into(),
        (OrderStatus::Delivered, Some(day)) => {
            context.pick(format!("was delivered on {day}"), format!("已于 {day} 签收"))
        }
        (OrderStatus::Delivered, None) => context.pick("was delivered", "已签收").into(),
        (OrderStatus::Closed, _) => context.pick("is closed", "已关闭").into(),
    }
}
