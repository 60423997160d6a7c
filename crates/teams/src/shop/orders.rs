//! `queryOrder` and `queryLogistics`.

use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_agent::{Trace, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_store::{Order, OrderStatus};

use super::Shop;
use super::refunds::standing;
use crate::facts::ORDER_DIGITS;
use crate::tool::{options, spec};
use crate::words::{codes, digits, half_width, money};
use crate::{Observation, TeamTool, Words};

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

/// The same for another's order and for none, and without the number, which may be invented.
pub(super) fn not_yours(words: &Words) -> String {
    let en = "I can't find that order in your account. Please check the number.";
    words.pick(en, "您的账户下没有找到这个订单，请核对订单号。").to_owned()
}

impl Shop<'_> {
    pub(super) async fn current_orders(&self) -> Result<Vec<Order>, String> {
        self.store.orders(self.customer).await.map_err(|error| error.to_string())
    }

    /// The order numbers in the nearest words, or else the orders of the products that they name.
    pub(super) fn orders_meant(&self, words: &Words) -> Vec<String> {
        let numbers = |text: &str| {
            let is_own = |code: &str| self.orders.iter().any(|it| it.id.eq_ignore_ascii_case(code));
            let mut codes = codes(text);
            codes.retain(|code| is_own(code) || digits(code) >= ORDER_DIGITS);
            codes
        };
        let by_product = |text: &str| {
            let meant = self.catalog.meant(text);
            let has_it = |order: &&Order| {
                order
                    .products
                    .iter()
                    .flat_map(|it| self.catalog.named(it))
                    .any(|it| meant.contains(&it))
            };
            Vec::from_iter(self.orders.iter().filter(has_it).map(|order| order.id.clone()))
        };
        words.nearest(|text| {
            Some(numbers(text)).filter(|it| !it.is_empty()).unwrap_or_else(|| by_product(text))
        })
    }

    fn narrow_lookup(&self, words: &Words) -> Option<Json> {
        Some(options([("orders", vec![json!(self.orders_meant(words))])]))
    }

    /// A line for each order that is asked for, or else for the latest.
    async fn look_up(
        &self,
        arguments: &str,
        words: &Words,
        line: impl Fn(&Order) -> String,
    ) -> Result<Observation, String> {
        let Lookup { orders: wanted } = parse(arguments)?;
        let orders = self.current_orders().await?;
        let mut lines: Vec<_> = (wanted.iter().take(LISTED))
            .map(|number| number.find(&orders).map_or_else(|| not_yours(words), &line))
            .collect();
        if wanted.is_empty() {
            lines.extend(orders.iter().take(LISTED).map(&line));
        }
        if lines.is_empty() {
            lines.push(words.pick("You have no orders yet.", "您还没有订单。").to_owned());
        }
        Ok(Observation::ready(lines.join("\n")))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Lookup {
    /// Order numbers. Leave it empty for the customer's latest orders.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    orders: Vec<OrderNumber>,
}

pub(super) struct QueryOrder<'a>(pub Arc<Shop<'a>>);

#[async_trait]
impl TeamTool for QueryOrder<'_> {
    fn spec(&self) -> ToolSpec {
        let description =
            "Shows what the customer ordered and paid, and if it can still be returned.";
        spec("queryOrder", description, schema_of::<Lookup>())
    }

    fn narrow(&self, words: &Words) -> Option<Json> {
        self.0.narrow_lookup(words)
    }

    async fn call(&self, arguments: &str, words: &Words, _: &Trace) -> Result<Observation, String> {
        let line = |order: &Order| {
            let (id, products, paid) =
                (&order.id, words.list(&order.products), money(order.amount));
            let (state, standing) = (state(order, words), standing(&self.0, order, words));
            words.pick(
                format!("Order {id} ({products}, {paid}) {state}. {standing}"),
                format!("订单 {id}（{products}，{paid}）{state}。{standing}"),
            )
        };
        self.0.look_up(arguments, words, line).await
    }
}

pub(super) struct QueryLogistics<'a>(pub Arc<Shop<'a>>);

#[async_trait]
impl TeamTool for QueryLogistics<'_> {
    fn spec(&self) -> ToolSpec {
        spec("queryLogistics", "Shows where an order's parcel is.", schema_of::<Lookup>())
    }

    fn narrow(&self, words: &Words) -> Option<Json> {
        self.0.narrow_lookup(words)
    }

    async fn call(&self, arguments: &str, words: &Words, _: &Trace) -> Result<Observation, String> {
        let line = |order: &Order| {
            let (id, products, state) =
                (&order.id, words.list(&order.products), state(order, words));
            let mut line = words.pick(
                format!("Order {id} ({products}) {state}."),
                format!("订单 {id}（{products}）{state}。"),
            );
            let parcel = format!("{} {}", order.carrier, order.tracking);
            let details =
                [("Parcel", "快递", parcel.trim()), ("Last seen", "最新位置", &*order.location)];
            for (en, zh, value) in details.into_iter().filter(|(.., value)| !value.is_empty()) {
                line += &words.pick(format!(" {en}: {value}."), format!("{zh}：{value}。"));
            }
            line
        };
        self.0.look_up(arguments, words, line).await
    }
}

fn state(order: &Order, words: &Words) -> String {
    match (order.status, &order.delivered_on) {
        (OrderStatus::Paid, _) if order.refund.is_some() => {
            words.pick("is cancelled", "已取消").into()
        }
        (OrderStatus::Paid, _) => {
            words.pick("is paid and not yet shipped", "已付款，尚未发货").into()
        }
        (OrderStatus::Shipped, _) => words.pick("is on its way", "已发货，正在运输中").into(),
        (OrderStatus::Delivered, Some(day)) => {
            words.pick(format!("was delivered on {day}"), format!("已于 {day} 签收"))
        }
        (OrderStatus::Delivered, None) => words.pick("was delivered", "已签收").into(),
        (OrderStatus::Closed, _) => words.pick("is closed", "已关闭").into(),
    }
}
