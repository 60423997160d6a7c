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
use crate::literals::{codes, digits, half_width, money};
use crate::tool::spec;
use crate::{Observation, TeamTool, ToolContext};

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
pub(super) fn not_yours(context: &ToolContext) -> String {
    let en = "I can't find that order in your account. Please check the number.";
    context.pick(en, "您的账户下没有找到这个订单，请核对订单号。").to_owned()
}

impl Shop<'_> {
    pub(super) async fn current_orders(&self) -> Result<Vec<Order>, String> {
        self.store.orders(self.customer).await.map_err(|error| error.to_string())
    }

    /// The numbers of orders in the conversation so far. They may be another customer's.
    pub(super) fn orders_mentioned(&self, context: &ToolContext) -> Vec<String> {
        let is_own = |code: &str| self.orders.iter().any(|it| it.id.eq_ignore_ascii_case(code));
        let codes = context.mentioned(codes).into_iter();
        codes.filter(|code| is_own(code) || digits(code) >= ORDER_DIGITS).collect()
    }

    fn narrow_lookup(&self, context: &ToolContext) -> Option<Json> {
        let (mut schema, numbers) = (schema_of::<Lookup>(), self.orders_mentioned(context));
        let orders = &mut schema["properties"]["orders"];
        orders["maxItems"] = json!(numbers.len());
        if !numbers.is_empty() {
            orders["items"]["enum"] = json!(numbers);
        }
        Some(schema)
    }

    /// A line for each order that is asked for, or else for the latest.
    async fn look_up(
        &self,
        arguments: &str,
        context: &ToolContext,
        line: impl Fn(&Order) -> String,
    ) -> Result<Observation, String> {
        let Lookup { orders: wanted } = parse(arguments)?;
        let orders = self.current_orders().await?;
        let mut lines: Vec<_> = (wanted.iter().take(LISTED))
            .map(|number| number.find(&orders).map_or_else(|| not_yours(context), &line))
            .collect();
        if wanted.is_empty() {
            lines.extend(orders.iter().take(LISTED).map(&line));
        }
        if lines.is_empty() {
            lines.push(context.pick("You have no orders yet.", "您还没有订单。").to_owned());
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

    fn narrow(&self, context: &ToolContext) -> Option<Json> {
        self.0.narrow_lookup(context)
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        _: &Trace,
    ) -> Result<Observation, String> {
        let line = |order: &Order| {
            let (id, products, paid) =
                (&order.id, context.list(&order.products), money(order.amount));
            let (state, standing) = (state(order, context), standing(&self.0, order, context));
            context.pick(
                format!("Order {id} ({products}, {paid}) {state}. {standing}"),
                format!("订单 {id}（{products}，{paid}）{state}。{standing}"),
            )
        };
        self.0.look_up(arguments, context, line).await
    }
}

pub(super) struct QueryLogistics<'a>(pub Arc<Shop<'a>>);

#[async_trait]
impl TeamTool for QueryLogistics<'_> {
    fn spec(&self) -> ToolSpec {
        spec("queryLogistics", "Shows where an order's parcel is.", schema_of::<Lookup>())
    }

    fn narrow(&self, context: &ToolContext) -> Option<Json> {
        self.0.narrow_lookup(context)
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        _: &Trace,
    ) -> Result<Observation, String> {
        let line = |order: &Order| {
            let (id, products, state) =
                (&order.id, context.list(&order.products), state(order, context));
            let mut line = context.pick(
                format!("Order {id} ({products}) {state}."),
                format!("订单 {id}（{products}）{state}。"),
            );
            let parcel = format!("{} {}", order.carrier, order.tracking);
            let details =
                [("Parcel", "快递", parcel.trim()), ("Last seen", "最新位置", &*order.location)];
            for (en, zh, value) in details.into_iter().filter(|(.., value)| !value.is_empty()) {
                line += &context.pick(format!(" {en}: {value}."), format!("{zh}：{value}。"));
            }
            line
        };
        self.0.look_up(arguments, context, line).await
    }
}

fn state(order: &Order, context: &ToolContext) -> String {
    match (order.status, &order.delivered_on) {
        (OrderStatus::Paid, _) if order.refund.is_some() => {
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
