//! `applyRefund`: checks the rules, asks for the user's approval, and records the refund.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_agent::{Trace, clip, parse, schema_of};
use tenon_llm::ToolSpec;
use tenon_teams::{Observation, TeamTool, ToolContext, spec};
use tenon_workflow::Label;
use tokio::sync::Mutex;
use ts_rs::TS;

use super::orders::counted;
use super::policy::{Eligibility, takes_the_rest};
use super::refund_arguments::{FAULT_CHARACTERS, RefundArguments, is_quoted};
use super::{REFUND_TOOL, ShopSnapshot};
use crate::{Order, OrderItem, OrderStatus, Refund, RefundKind};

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

pub(super) struct ApplyRefund<'a> {
    shop: Arc<ShopSnapshot<'a>>,
    decided: Mutex<Decided>,
}

/// An order's number, and one of its products or `None` for several.
type Subject = (String, Option<String>);

/// What the user has decided in this turn, and isn't asked about again.
#[derive(Default)]
struct Decided {
    declined: HashSet<Subject>,
    receipts: HashMap<(Subject, RefundKind), String>,
}

impl<'a> ApplyRefund<'a> {
    pub fn new(shop: Arc<ShopSnapshot<'a>>) -> Self {
        Self { shop, decided: Mutex::default() }
    }

    async fn apply(
        &self,
        arguments: RefundArguments,
        context: &ToolContext,
        trace: &Trace,
    ) -> Result<Observation, String> {
        let (shop, kind) = (&*self.shop, arguments.kind);
        let reply = |sentences: String| Ok(Observation::verbatim(sentences));
        let orders = shop.current_orders().await?;
        let order = match shop.select_order(&orders, &arguments, context) {
            Ok(order) => order,
            Err(question) => return reply(question),
        };
        let id = &order.id;
        let refusal = |reason: &str| {
            context.pick(
                format!("I can't do that for order {id}. {reason} For more help, please contact the shop's staff."),
                format!("订单 {id} 无法办理。{reason}如需更多帮助，请联系人工客服。"),
            )
        };
        let parts = match shop.select_items(order, &arguments, context) {
            Ok(parts) => parts,
            Err(question) => return reply(question),
        };
        let product = match parts[..] {
            [(item, _)] => Some(item.product.clone()),
            _ => None,
        };
        let (subject, mut decided) = ((id.clone(), product.clone()), self.decided.lock().await);
        // A task that is delegated twice must not refund a second piece.
        if let Some(receipt) = decided.receipts.get(&(subject.clone(), kind)) {
            return reply(receipt.clone());
        }
        let items: Vec<&OrderItem> = parts.iter().map(|(item, _)| *item).collect();
        let policy_refusal = refusal(&shop.explain(order, &items, context));

        let mut needs_fault = false;
        for item in &items {
            match shop.eligibility(order, item) {
                Eligibility::AnyReason { .. } => {}
                Eligibility::Cancel if kind == RefundKind::Refund => {}
                Eligibility::FaultOnly { .. } => needs_fault = true,
                _ => return reply(policy_refusal),
            }
        }
        let claimed = arguments.claimed_fault().filter(|_| needs_fault);
        let fault = claimed.filter(|words| is_quoted(words, context));
        if needs_fault && fault.is_none() {
            let mut refused = Observation::verbatim(policy_refusal);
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
            return reply(refusal(context.pick(
                "The order doesn't show what each item cost, so I can only refund all of it.",
                "订单没有记录每件商品的金额，我只能办理整单退款。",
            )));
        };
        let quantity = parts.iter().map(|(_, quantity)| quantity).sum();
        let refund = Refund { kind, product, quantity, amount };
        let summary = RefundSummary::new(shop, order, &parts, &refund);

        let decision = match decided.declined.contains(&subject) {
            true => RefundDecision::Decline,
            false => trace.while_paused(shop.refunds.decide(summary.request(fault))).await,
        };
        if decision != RefundDecision::Approve {
            decided.declined.insert(subject);
            return reply(match decision {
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
        if !shop.refunds.record(order, &refund, &receipt).await? {
            return reply(refusal(context.pick("It has changed meanwhile.", "订单刚刚有了变动。")));
        }
        decided.receipts.insert((subject, kind), receipt.clone());
        reply(receipt)
    }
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
        Some(self.shop.refund_schema(context))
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
