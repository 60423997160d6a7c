//! `applyRefund`, and the rules that no model can talk its way around.

use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;
use indexmap::IndexSet;
use jiff::ToSpan;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tenon_agent::{Trace, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_store::{Order, OrderStatus, RefundKind};
use tenon_workflow::Label;
use tokio::sync::Mutex;
use ts_rs::TS;

use super::orders::{OrderNumber, not_yours};
use super::{REFUND_TOOL, Shop};
use crate::literals::money;
use crate::tool::spec;
use crate::{Observation, TeamTool, ToolContext};

/// Days after delivery.
const NO_REASON_DAYS: i32 = 7;
const FAULT_DAYS: i32 = 15;

/// A refund or an exchange that the rules allow, and that waits for the user.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct RefundRequest {
    pub order: String,
    pub kind: RefundKind,
    pub faulty: bool,
    /// All of it as a question, made by code.
    pub question: Label,
}

#[async_trait]
pub trait Approver: Send + Sync {
    async fn approves(&self, request: RefundRequest) -> bool;
}

#[derive(Deserialize, JsonSchema)]
struct Application {
    /// The order's number.
    #[schemars(with = "String")]
    order: OrderNumber,
    #[schemars(with = "String", extend("enum" = ["refund", "exchange"]))]
    kind: RefundKind,
    /// Whether the customer says that it is broken or defective.
    #[serde(default)]
    faulty: bool,
}

pub(super) struct ApplyRefund<'a> {
    shop: Arc<Shop<'a>>,
    /// The orders that the user said no to in this turn, and isn't asked about again.
    declined: Mutex<HashSet<String>>,
}

impl<'a> ApplyRefund<'a> {
    pub fn new(shop: Arc<Shop<'a>>) -> Self {
        Self { shop, declined: Mutex::default() }
    }

    async fn apply(
        &self,
        wish: Application,
        context: &ToolContext,
        trace: &Trace,
    ) -> Result<String, String> {
        let (shop, Application { order, kind, faulty }) = (&*self.shop, wish);
        let orders = shop.current_orders().await?;
        let Some(order) = order.find(&orders) else { return Ok(not_yours(context)) };
        let (id, paid) = (&order.id, money(order.amount));
        let is_allowed = match right(shop, order) {
            Right::Cancel => kind == RefundKind::Refund,
            Right::AnyReason { .. } => true,
            Right::FaultOnly { .. } => faulty,
            _ => false,
        };
        let refusal = |reason: &str| {
            context.pick(
                format!("I can't do that for order {id}. {reason} For more help, please contact the shop's staff."),
                format!("订单 {id} 无法办理。{reason}如需更多帮助，请联系人工客服。"),
            )
        };
        if !is_allowed {
            return Ok(refusal(&standing(shop, order, context)));
        }

        let products = order.products.join(", ");
        // The fault is only a model's reading of the message, so the user vouches for it.
        let (en, zh) = if faulty { (" because it is faulty", "因质量问题") } else { ("", "") };
        let question = match kind {
            RefundKind::Refund => Label::new(
                format!("Refund {paid} for order {id} ({products}){en}?"),
                format!("{zh}为订单 {id}（{products}）退款 {paid}？"),
            ),
            RefundKind::Exchange => Label::new(
                format!("Exchange order {id} ({products}){en}?"),
                format!("{zh}为订单 {id}（{products}）换货？"),
            ),
        };
        let request = RefundRequest { order: id.clone(), kind, faulty, question };
        let mut declined = self.declined.lock().await;
        if declined.contains(id) || !trace.off_the_clock(shop.approver.approves(request)).await {
            declined.insert(id.clone());
            return Ok(context.pick(
                format!("It wasn't approved, so order {id} is unchanged. If you change your mind, ask me again."),
                format!("未获确认，订单 {id} 保持不变。如仍需办理，请再告诉我。"),
            ));
        }
        // Another conversation may have been quicker while this one waited.
        let recorded = shop.store.record_refund(shop.customer, id, kind).await;
        let next = next_step(order, context);
        Ok(match (recorded.map_err(|error| error.to_string())?, kind) {
            (false, _) => {
                refusal(context.pick("It has been handled already.", "它已经办理过退换。"))
            }
            (true, RefundKind::Refund) => context.pick(
                format!("Order {id} is refunded: {paid} goes back the way you paid. {next}"),
                format!("订单 {id} 已办理退款，{paid} 将原路退回。{next}"),
            ),
            (true, RefundKind::Exchange) => context.pick(
                format!("The exchange for order {id} is arranged. {next}"),
                format!("订单 {id} 已办理换货。{next}"),
            ),
        })
    }
}

#[async_trait]
impl TeamTool for ApplyRefund<'_> {
    fn spec(&self) -> ToolSpec {
        let description = "Refunds, cancels or exchanges an order, when the customer asks for that. \
                           It checks the rules and asks for their approval itself.";
        spec(REFUND_TOOL, description, schema_of::<Application>())
    }

    fn writes(&self) -> bool {
        true
    }

    fn narrow(&self, context: &ToolContext) -> Option<Json> {
        let mut numbers = IndexSet::<String>::from_iter(self.shop.orders_mentioned(context));
        numbers.extend(self.shop.orders.iter().map(|order| order.id.clone()));
        let mut schema = schema_of::<Application>();
        schema["properties"]["order"]["enum"] = json!(numbers);
        (!numbers.is_empty()).then_some(schema)
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        trace: &Trace,
    ) -> Result<Observation, String> {
        self.apply(parse(arguments)?, context, trace).await.map(Observation::ready)
    }
}

/// What is left for the customer to do, once `order` is refunded or exchanged.
fn next_step(order: &Order, context: &ToolContext) -> &'static str {
    match order.status {
        OrderStatus::Paid => context.pick(
            "It won't be shipped, and you needn't do anything else.",
            "商品不再发货，您无需再做其他操作。",
        ),
        _ => context.pick(
            "Please send it back with all that came with it, and put the order number on the parcel.",
            "请将商品连同配件一起寄回，并在包裹上注明订单号。",
        ),
    }
}

enum Right {
    Used(RefundKind),
    Closed,
    Cancel,
    AfterDelivery,
    AnyReason { until: Date },
    FaultOnly { until: Date, is_excluded: bool },
    Expired,
}

fn right(shop: &Shop, order: &Order) -> Right {
    let delivered = order.delivered_on.as_deref().and_then(|day| day.parse::<Date>().ok());
    let delivered = match (order.refund, order.status, delivered) {
        (Some(kind), ..) => return Right::Used(kind),
        (_, OrderStatus::Paid, _) => return Right::Cancel,
        (_, OrderStatus::Shipped, _) => return Right::AfterDelivery,
        (_, OrderStatus::Closed, _) | (.., None) => return Right::Closed,
        (_, OrderStatus::Delivered, Some(day)) => day,
    };
    let mut products = order.products.iter().flat_map(|name| shop.catalog.named(name));
    let is_excluded = products.any(|product| !product.returnable);
    match [NO_REASON_DAYS, FAULT_DAYS].map(|days| delivered.saturating_add(days.days())) {
        [until, _] if shop.today <= until && !is_excluded => Right::AnyReason { until },
        [_, until] if shop.today <= until => Right::FaultOnly { until, is_excluded },
        _ => Right::Expired,
    }
}

/// What the rules allow for `order` today.
pub(super) fn standing(shop: &Shop, order: &Order, context: &ToolContext) -> String {
    let say = |en: &str, zh: &str| context.pick(en, zh).to_owned();
    match right(shop, order) {
        Right::Used(RefundKind::Refund) => say("It has already been refunded.", "它已经退过款了。"),
        Right::Used(RefundKind::Exchange) => {
            say("It has already been exchanged.", "它已经换过货了。")
        }
        Right::Closed => say("It can't be returned.", "它不能退换。"),
        Right::Cancel => say("It can be cancelled for a refund.", "发货前可以取消并退款。"),
        Right::AfterDelivery => {
            say("It can be returned once it has arrived.", "签收后才能申请退换。")
        }
        Right::AnyReason { until } => say(
            &format!("It can be returned for any reason until {until}."),
            &format!("{until} 前（含当天）可以无理由退换。"),
        ),
        Right::FaultOnly { until, is_excluded: true } => say(
            &format!("This product can be returned only if it is faulty, until {until}."),
            &format!("该商品不支持无理由退换，如有质量问题可在 {until} 前（含当天）申请。"),
        ),
        Right::FaultOnly { until, .. } => say(
            &format!(
                "Its {NO_REASON_DAYS} days for a no-reason return are over. If it is faulty, you have until {until}."
            ),
            &format!(
                "已超过 {NO_REASON_DAYS} 天无理由退换期，如有质量问题可在 {until} 前（含当天）申请。"
            ),
        ),
        Right::Expired => say(
            &format!(
                "The return period is over: {NO_REASON_DAYS} days for any reason, {FAULT_DAYS} for a fault."
            ),
            &format!("已超过退换期限：无理由 {NO_REASON_DAYS} 天，质量问题 {FAULT_DAYS} 天。"),
        ),
    }
}
