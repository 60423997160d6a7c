//! The refund rules, which are code so that no model can talk its way around them.

use jiff::ToSpan;
use jiff::civil::Date;
use tenon_teams::ToolContext;

use super::ShopSnapshot;
use crate::{Order, OrderItem, OrderStatus, RefundKind};

/// What may be done with an item today.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Eligibility {
    Settled(RefundKind),
    Closed,
    Cancel,
    InTransit,
    /// The shop has set no return period.
    Unknown,
    AnyReason {
        until: Date,
    },
    FaultOnly {
        until: Date,
        is_excluded: bool,
    },
    Expired,
}

impl ShopSnapshot<'_> {
    /// The days after delivery for a return without a reason, and for a faulty item.
    fn periods(&self) -> Option<(u16, u16)> {
        let any_reason = self.settings.return_days?;
        Some((any_reason, self.settings.fault_days.unwrap_or(0).max(any_reason)))
    }

    pub(super) fn eligibility(&self, order: &Order, item: &OrderItem) -> Eligibility {
        let is_about_it = |product: &String| product.to_lowercase() == item.product.to_lowercase();
        let last = order.refunds.iter().rfind(|it| it.product.as_ref().is_none_or(is_about_it));
        if let Some(refund) = last.filter(|_| order.remaining(item) == 0) {
            return Eligibility::Settled(refund.kind);
        }
        let delivered = order.delivered_on.as_deref().and_then(|day| day.parse::<Date>().ok());
        let delivered = match (order.status, delivered) {
            (OrderStatus::Paid, _) => return Eligibility::Cancel,
            (OrderStatus::Shipped, _) => return Eligibility::InTransit,
            (OrderStatus::Closed, _) | (_, None) => return Eligibility::Closed,
            (OrderStatus::Delivered, Some(day)) => day,
        };
        let Some((any_reason, faulty)) = self.periods() else { return Eligibility::Unknown };
        let is_excluded =
            any_reason == 0 || self.catalog.ordered(&item.product).is_some_and(|it| !it.returnable);
        match [any_reason, faulty].map(|days| delivered.saturating_add(i32::from(days).days())) {
            [until, _] if self.today <= until && !is_excluded => Eligibility::AnyReason { until },
            [_, until] if self.today <= until && faulty > 0 => {
                Eligibility::FaultOnly { until, is_excluded }
            }
            _ => Eligibility::Expired,
        }
    }

    /// What the rules allow for `items` today: in one sentence if it is the same for all.
    pub(super) fn explain(
        &self,
        order: &Order,
        items: &[&OrderItem],
        context: &ToolContext,
    ) -> String {
        let all: Vec<_> = items.iter().map(|item| self.eligibility(order, item)).collect();
        if let Some(&first) = all.first().filter(|first| all.iter().all(|it| it == *first)) {
            return self.sentence(first, context);
        }
        let each = items.iter().zip(all).map(|(item, eligibility)| {
            let colon = context.pick(": ", "：");
            format!("{}{colon}{}", item.product, self.sentence(eligibility, context))
        });
        Vec::from_iter(each).join(context.pick(" ", ""))
    }

    fn sentence(&self, eligibility: Eligibility, context: &ToolContext) -> String {
        let say = |en: &str, zh: &str| context.pick(en, zh).to_owned();
        let (any_reason, faulty) = self.periods().unwrap_or_default();
        match eligibility {
            Eligibility::Settled(RefundKind::Refund) => {
                say("It has already been refunded.", "它已经退过款了。")
            }
            Eligibility::Settled(RefundKind::Exchange) => {
                say("It has already been exchanged.", "它已经换过货了。")
            }
            Eligibility::Closed => say("It can't be returned.", "它不能退换。"),
            Eligibility::Cancel => {
                say("It can be cancelled for a refund.", "发货前可以取消并退款。")
            }
            Eligibility::InTransit => {
                say("It can be returned once it has arrived.", "签收后才能申请退换。")
            }
            Eligibility::Unknown => say(
                "The shop hasn't set its return period yet, so only its staff can take a return.",
                "店铺还没有设置退换期限，只能由人工客服办理退换。",
            ),
            Eligibility::AnyReason { until } => say(
                &format!("It can be returned for any reason until {until}."),
                &format!("{until} 前（含当天）可以无理由退换。"),
            ),
            Eligibility::FaultOnly { until, is_excluded: true } => say(
                &format!("This product can be returned only if it is faulty, until {until}."),
                &format!("该商品不支持无理由退换，如有质量问题可在 {until} 前（含当天）申请。"),
            ),
            Eligibility::FaultOnly { until, .. } => say(
                &format!(
                    "Its {any_reason} days for a no-reason return are over. If it is faulty, you have until {until}."
                ),
                &format!(
                    "已超过 {any_reason} 天无理由退换期，如有质量问题可在 {until} 前（含当天）申请。"
                ),
            ),
            Eligibility::Expired => say(
                &format!(
                    "The return period is over: {any_reason} days for any reason, {faulty} for a fault."
                ),
                &format!("已超过退换期限：无理由 {any_reason} 天，质量问题 {faulty} 天。"),
            ),
        }
    }

    /// The periods as a title and a text, for a shop whose articles may not state them.
    pub(super) fn policy_article(&self, context: &ToolContext) -> Option<(&'static str, String)> {
        let (any_reason, faulty) = self.periods().filter(|_| !self.settings.is_sample)?;
        let title = context.pick("Return period", "退货期限");
        Some((title, context.pick(
            format!("From delivery, you have {any_reason} days to return or exchange an item for any reason, and {faulty} days if it is faulty."),
            format!("自签收起，无理由退货或换货的期限是 {any_reason} 天，有质量问题的是 {faulty} 天。"),
        )))
    }

    /// What the customer gets back for some of each item. `None` if the items' prices are unknown.
    pub(super) fn refund_amount(&self, order: &Order, parts: &[(&OrderItem, u32)]) -> Option<i64> {
        let refunded: i64 = order.refunds.iter().map(|refund| refund.amount).sum();
        let left = (order.amount - refunded).max(0);
        if takes_the_rest(order, parts)
            && order.refunds.iter().all(|it| it.kind == RefundKind::Refund)
        {
            return Some(left);
        }
        let values = self.item_values(order)?;
        let listed: i128 = values.iter().map(|&value| i128::from(value)).sum();
        // A discount on the order is shared out. What is above the items, such as postage, is not.
        let paid = listed.min(order.amount.into());
        let share = |&(item, quantity): &(&OrderItem, u32)| {
            let value = i128::from(values[order.items.iter().position(|it| it == item)?]);
            let whole = (listed * i128::from(item.quantity)).max(1);
            i64::try_from((value * i128::from(quantity) * paid + whole / 2) / whole).ok()
        };
        parts.iter().map(share).sum::<Option<i64>>().map(|amount| amount.min(left))
    }

    /// The price of each item's whole quantity. Today's prices count only if they add up to the total.
    fn item_values(&self, order: &Order) -> Option<Vec<i64>> {
        let by_price = || {
            let value = |item: &OrderItem| {
                Some(self.catalog.get(&item.product)?.price * i64::from(item.quantity))
            };
            let values: Vec<i64> = order.items.iter().map(value).collect::<Option<_>>()?;
            (values.iter().sum::<i64>() == order.amount).then_some(values)
        };
        let listed: Option<Vec<i64>> = order.items.iter().map(|item| item.amount).collect();
        listed.or_else(|| (order.items.len() == 1).then(|| vec![order.amount])).or_else(by_price)
    }
}

/// Whether `parts` are all that is left of the order.
pub(super) fn takes_the_rest(order: &Order, parts: &[(&OrderItem, u32)]) -> bool {
    let left: u32 = order.items.iter().map(|item| order.remaining(item)).sum();
    parts.iter().map(|(_, quantity)| quantity).sum::<u32>() == left
}
