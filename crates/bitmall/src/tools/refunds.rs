//! `applyRefund`: which items the customer means, their approval, and the record.

use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tenon_agent::{Trace, clip, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_teams::literals::half_width;
use tenon_teams::{Observation, TeamTool, ToolContext, spec};
use tenon_workflow::Label;
use tokio::sync::Mutex;
use ts_rs::TS;

use super::catalog::kinds;
use super::names::NameIndex;
use super::orders::{OrderNumber, counted};
use super::policy::{Eligibility, takes_the_rest};
use super::{REFUND_TOOL, ShopSnapshot};
use crate::{Order, OrderItem, OrderStatus, Refund, RefundKind};

const WHOLE_ORDER: &str = "whole order";
/// How many of the latest orders a schema lists, besides those that the conversation names.
const OFFERED_ORDERS: usize = 20;
const FAULT_CHARACTERS: usize = 200;

/// A refund or an exchange that the rules allow, and that waits for the user.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct RefundRequest {
    pub order: String,
    pub kind: RefundKind,
    /// The customer's words about a fault, if the rules allow this only for a faulty item.
    pub fault: Option<String>,
    /// The question that the user is asked. No model writes it.
    pub question: Label,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RefundDecision {
    Approve,
    Decline,
    /// The request's `fault` misreads the customer.
    NotFaulty,
}

#[async_trait]
pub trait RefundHandler: Send + Sync {
    async fn decide(&self, request: RefundRequest) -> RefundDecision;

    /// Stores an approved refund, together with the `receipt` that tells the customer of it.
    /// False if the order has changed since it was read.
    async fn record(&self, order: &Order, refund: &Refund, receipt: &str) -> Result<bool, String>;
}

#[derive(Deserialize, JsonSchema)]
struct RefundArguments {
    /// The order's number.
    #[schemars(with = "String")]
    order: OrderNumber,
    /// The one product that goes back, or "whole order" if the customer asks for all of it.
    item: Option<String>,
    /// How many of that product, if the customer says.
    quantity: Option<u32>,
    #[schemars(with = "String", extend("enum" = ["refund", "exchange"]))]
    kind: RefundKind,
    /// Only if the customer says that it is broken or defective: their words, copied exactly.
    fault: Option<String>,
}

/// Items of an order, each with a quantity.
type Parts<'o> = Vec<(&'o OrderItem, u32)>;

pub(super) struct ApplyRefund<'a> {
    shop: Arc<ShopSnapshot<'a>>,
    /// The orders and products that the user said no to in this turn, and isn't asked about again.
    declined: Mutex<HashSet<(String, Option<String>)>>,
}

impl<'a> ApplyRefund<'a> {
    pub fn new(shop: Arc<ShopSnapshot<'a>>) -> Self {
        Self { shop, declined: Mutex::default() }
    }

    async fn apply(
        &self,
        arguments: RefundArguments,
        context: &ToolContext,
        trace: &Trace,
    ) -> Result<Observation, String> {
        let (shop, kind) = (&*self.shop, arguments.kind);
        let ready = |sentences: String| Ok(Observation::for_user(sentences));
        let orders = shop.current_orders().await?;
        let Some(order) = arguments.order.find(&orders) else {
            return ready(shop.no_such_order(context));
        };
        let id = &order.id;
        let refusal = |reason: &str| {
            context.pick(
                format!("I can't do that for order {id}. {reason} For more help, please contact the shop's staff."),
                format!("订单 {id} 无法办理。{reason}如需更多帮助，请联系人工客服。"),
            )
        };
        let parts = match self.select(order, &arguments, context) {
            Ok(parts) => parts,
            Err(question) => return ready(question),
        };
        let items: Vec<&OrderItem> = parts.iter().map(|(item, _)| *item).collect();
        let policy_refusal = refusal(&shop.explain(order, &items, context));

        let mut needs_fault = false;
        for item in &items {
            match shop.eligibility(order, item) {
                Eligibility::AnyReason { .. } => {}
                Eligibility::Cancel if kind == RefundKind::Refund => {}
                Eligibility::FaultOnly { .. } => needs_fault = true,
                _ => return ready(policy_refusal),
            }
        }
        let claimed = arguments.fault.as_deref().filter(|it| needs_fault && !it.trim().is_empty());
        let fault = claimed.filter(|words| is_quoted(words, context));
        if needs_fault && fault.is_none() {
            let mut refused = Observation::for_user(policy_refusal);
            if claimed.is_some() {
                refused.text += "\n`fault` must be the customer's exact words, and those are not.";
            }
            return Ok(refused);
        }

        let amount = match kind {
            RefundKind::Refund => shop.refund_amount(order, &parts),
            RefundKind::Exchange => Some(0),
        };
        let Some(amount) = amount else {
            return ready(refusal(context.pick(
                "The order doesn't show what each item cost, so I can only refund all of it.",
                "订单没有记录每件商品的金额，我只能办理整单退款。",
            )));
        };
        let product = match parts[..] {
            [(item, _)] => Some(item.product.clone()),
            _ => None,
        };
        let quantity = parts.iter().map(|(_, quantity)| quantity).sum();
        let refund = Refund { kind, product, quantity, amount };
        let summary = RefundSummary::new(shop, order, &parts, &refund);

        let mut declined = self.declined.lock().await;
        let subject = (id.clone(), refund.product.clone());
        let decision = match declined.contains(&subject) {
            true => RefundDecision::Decline,
            false => trace.while_paused(shop.refunds.decide(summary.request(fault))).await,
        };
        if decision != RefundDecision::Approve {
            declined.insert(subject);
            return ready(match decision {
                RefundDecision::NotFaulty => {
                    let corrected = context.pick("You say that it isn't faulty. ", "您已说明商品没有质量问题。");
                    format!("{corrected}{policy_refusal}")
                }
                _ => context.pick(
                    format!("It wasn't approved, so order {id} is unchanged. If you change your mind, ask me again."),
                    format!("未获确认，订单 {id} 保持不变。如仍需办理，请再告诉我。"),
                ),
            });
        }
        let receipt = summary.receipt(context);
        // Another conversation may have been quicker while this one waited.
        ready(match shop.refunds.record(order, &refund, &receipt).await? {
            true => receipt,
            false => refusal(context.pick("It has changed meanwhile.", "订单刚刚有了变动。")),
        })
    }

    /// The items that the call is about, or the question that must be answered first.
    fn select<'o>(
        &self,
        order: &'o Order,
        RefundArguments { item, quantity, .. }: &RefundArguments,
        context: &ToolContext,
    ) -> Result<Parts<'o>, String> {
        let id = &order.id;
        let mut open: Parts = order.items.iter().map(|it| (it, order.remaining(it))).collect();
        if open.iter().all(|(_, left)| *left == 0) {
            return Ok(open);
        }
        open.retain(|(_, left)| *left > 0);
        let name = item.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let is_whole = name.is_some_and(|name| name.eq_ignore_ascii_case(WHOLE_ORDER));
        if is_whole && (open.len() > 1 || quantity.is_none()) {
            return Ok(open);
        }
        let item = match (name.filter(|_| !is_whole), &open[..]) {
            (Some(name), _) => self.item_called(order, name),
            (None, [(only, _)]) => Some(*only),
            (None, _) => None,
        };
        let Some(item) = item else {
            let held = context.list(open.iter().map(|(item, left)| counted(item, *left)));
            return Err(context.pick(
                format!(
                    "Order {id} holds {held}. Which item do you mean, or is it the whole order?"
                ),
                format!("订单 {id} 里有 {held}。请问您要办理哪一件，还是整单？"),
            ));
        };
        match (order.remaining(item), *quantity) {
            (left @ 0, _) | (left @ 1, None) => Ok(vec![(item, left)]),
            (left, Some(quantity)) if (1..=left).contains(&quantity) => Ok(vec![(item, quantity)]),
            (left, _) => Err(context.pick(
                format!("Order {id} holds {left} of {}. How many do you mean?", item.product),
                format!("订单 {id} 里有 {left} 件 {}。请问您要办理几件？", item.product),
            )),
        }
    }

    /// The one item that `name` fits, by its name, part of it or its kind. `None` if several do.
    fn item_called<'o>(&self, order: &'o Order, name: &str) -> Option<&'o OrderItem> {
        let same = order.items.iter().find(|it| it.product.to_lowercase() == name.to_lowercase());
        let catalog = &self.shop.catalog;
        // Another product's name may share most of its words with an item of this order.
        if same.is_some() || catalog.get(name).is_some() {
            let is_it = |it: &&OrderItem| catalog.ordered(&it.product) == catalog.get(name);
            return same.or_else(|| order.items.iter().find(is_it));
        }
        let index = NameIndex::new(order.items.iter().map(|item| {
            (item.product.as_str(), catalog.ordered(&item.product).map(kinds).unwrap_or_default())
        }));
        match &index.find(name)[..] {
            [found] if found.entries.len() == 1 => order.items.get(found.entries[0]),
            _ => None,
        }
    }
}

/// Whether the customer wrote `words`, apart from letter case, spaces and punctuation.
fn is_quoted(words: &str, context: &ToolContext) -> bool {
    let bare = |text: &str| -> String {
        half_width(text).to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
    };
    let words = bare(words);
    !words.is_empty() && context.said().any(|message| bare(message).contains(&words))
}

/// A refund in words, before and after its approval.
struct RefundSummary<'a> {
    order: &'a Order,
    kind: RefundKind,
    items: String,
    amount: String,
    is_whole_order: bool,
}

impl<'a> RefundSummary<'a> {
    fn new(
        shop: &ShopSnapshot,
        order: &'a Order,
        parts: &[(&OrderItem, u32)],
        refund: &Refund,
    ) -> Self {
        let items = parts.iter().map(|(item, quantity)| counted(item, *quantity));
        Self {
            order,
            kind: refund.kind,
            items: Vec::from_iter(items).join(", "),
            amount: shop.money(refund.amount),
            is_whole_order: order.refunds.is_empty() && takes_the_rest(order, parts),
        }
    }

    fn request(&self, fault: Option<&str>) -> RefundRequest {
        let (Self { items, amount, kind, .. }, id) = (self, &self.order.id);
        let (en, zh) = match self.is_whole_order {
            true => (format!("order {id} ({items})"), format!("订单 {id}（{items}）")),
            false => (format!("{items} of order {id}"), format!("订单 {id} 中的“{items}”")),
        };
        let fault = fault.map(|words| clip(words.trim(), FAULT_CHARACTERS));
        let (because, since) = fault.as_ref().map_or_else(Default::default, |words| {
            (format!(" because it is faulty (“{words}”)"), format!("因质量问题（“{words}”）"))
        });
        let question = match kind {
            RefundKind::Refund => Label::new(
                format!("Refund {amount} for {en}{because}?"),
                format!("{since}为{zh}退款 {amount}？"),
            ),
            RefundKind::Exchange => {
                Label::new(format!("Exchange {en}{because}?"), format!("{since}为{zh}换货？"))
            }
        };
        RefundRequest { order: id.clone(), kind: *kind, fault, question }
    }

    fn receipt(&self, context: &ToolContext) -> String {
        let (Self { items, amount, kind, .. }, id) = (self, &self.order.id);
        let subject = match self.is_whole_order {
            true => context.pick(format!("Order {id}"), format!("订单 {id} ")),
            false => {
                context.pick(format!("{items} of order {id}"), format!("订单 {id} 中的“{items}”"))
            }
        };
        let next = match self.order.status {
            OrderStatus::Paid => context.pick(
                "It won't be shipped, and you needn't do anything else.",
                "商品不再发货，您无需再做其他操作。",
            ),
            _ => context.pick(
                "Please send it back with all that came with it, and put the order number on the parcel.",
                "请将商品连同配件一起寄回，并在包裹上注明订单号。",
            ),
        };
        match kind {
            RefundKind::Refund => context.pick(
                format!("{subject} is refunded: {amount} goes back the way you paid. {next}"),
                format!("{subject}已办理退款，{amount} 将原路退回。{next}"),
            ),
            RefundKind::Exchange => context.pick(
                format!("{subject} will be exchanged. {next}"),
                format!("{subject}已办理换货。{next}"),
            ),
        }
    }
}

#[async_trait]
impl TeamTool for ApplyRefund<'_> {
    fn spec(&self) -> ToolSpec {
        let description = "Refunds, cancels or exchanges an order or one item of it, when the \
                           customer asks for that. It checks the rules and asks for their approval \
                           itself.";
        spec(REFUND_TOOL, description, schema_of::<RefundArguments>())
    }

    fn writes(&self) -> bool {
        true
    }

    fn schema_for_turn(&self, context: &ToolContext) -> Option<Json> {
        let orders = &self.shop.orders;
        let mut numbers = IndexSet::<String>::from_iter(self.shop.orders_mentioned(context));
        numbers.extend(orders.iter().take(OFFERED_ORDERS).map(|order| order.id.clone()));
        let offered = orders
            .iter()
            .filter(|order| numbers.iter().any(|it| it.eq_ignore_ascii_case(&order.id)));
        let products = offered.flat_map(|order| &order.items).map(|item| item.product.as_str());
        let items: IndexSet<&str> = products.chain([WHOLE_ORDER]).collect();
        let mut schema = schema_of::<RefundArguments>();
        schema["properties"]["order"]["enum"] = json!(numbers);
        schema["properties"]["item"]["type"] = json!("string");
        schema["properties"]["item"]["enum"] = json!(items);
        (!numbers.is_empty()).then_some(schema)
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        trace: &Trace,
    ) -> Result<Observation, String> {
        self.apply(parse(arguments)?, context, trace).await
    }
}
