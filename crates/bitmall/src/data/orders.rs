//! The shop's orders and their refunds. Money is in hundredths.

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Type, query, query_as, query_scalar};
use tenon_store::{OrFail, StoreError, TurnRecord, now};
use ts_rs::TS;

use crate::Shop;

#[derive(Debug, Clone, PartialEq, Eq, FromRow, Serialize, TS)]
#[ts(rename = "ShopOrder")]
pub struct Order {
    pub id: String,
    pub customer: String,
    /// One for each product.
    #[sqlx(json)]
    pub items: Vec<OrderItem>,
    #[ts(type = "number")]
    pub amount: i64,
    pub status: OrderStatus,
    /// An ISO date.
    pub delivered_on: Option<String>,
    pub carrier: String,
    pub tracking: String,
    /// Where the parcel was last seen.
    pub location: String,
    /// The oldest first. Only [`Shop::record_refund`] adds one.
    #[sqlx(json)]
    pub refunds: Vec<Refund>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct OrderItem {
    pub product: String,
    pub quantity: u32,
    /// For the whole quantity, if the shop's table gave it.
    #[ts(type = "number | null")]
    pub amount: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Type, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum OrderStatus {
    Paid,
    Shipped,
    Delivered,
    /// Cancelled or refunded outside Tenon.
    Closed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Refund {
    pub kind: RefundKind,
    /// `None` for a refund of all that was left of the order.
    pub product: Option<String>,
    pub quantity: u32,
    /// Zero for an exchange.
    #[ts(type = "number")]
    pub amount: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Type, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum RefundKind {
    Refund,
    Exchange,
}

impl Order {
    /// How many of `item` have been neither refunded nor exchanged.
    pub fn remaining(&self, item: &OrderItem) -> u32 {
        self.refunds.iter().fold(item.quantity, |left, refund| match &refund.product {
            None => 0,
            Some(product) if product.to_lowercase() == item.product.to_lowercase() => {
                left.saturating_sub(refund.quantity)
            }
            Some(_) => left,
        })
    }

    /// The kind of its last refund, once those cover every item.
    pub fn settled_by(&self) -> Option<RefundKind> {
        let is_settled = self.items.iter().all(|item| self.remaining(item) == 0);
        self.refunds.last().filter(|_| is_settled).map(|refund| refund.kind)
    }
}

impl Shop<'_> {
    /// A customer's orders: the undelivered first, then the most recently delivered.
    pub async fn orders(&self, customer: &str) -> Result<Vec<Order>, StoreError> {
        let orders = query_as(
            "SELECT *, (
                 SELECT json_group_array(json_object('kind', kind, 'product', product,
                     'quantity', quantity, 'amount', refunds.amount) ORDER BY number)
                 FROM refunds WHERE order_id = id
             ) AS refunds
             FROM orders
             WHERE customer = ? ORDER BY status = 'closed', delivered_on DESC NULLS FIRST, id",
        );
        orders.bind(customer).fetch_all(self.store.pool()).await.or_fail(self.store)
    }

    /// The customers who have an order.
    pub(crate) async fn customers(&self) -> Result<Vec<String>, StoreError> {
        let customers = query_scalar("SELECT DISTINCT customer FROM orders ORDER BY 1");
        customers.fetch_all(self.store.pool()).await.or_fail(self.store)
    }

    /// False if `order` has had another refund, or changed its owner or total, since it was read.
    /// `turn` is saved in the same transaction, so that no refund is missing from its chat.
    pub async fn record_refund(
        &self,
        order: &Order,
        refund: &Refund,
        turn: Option<&TurnRecord>,
    ) -> Result<bool, StoreError> {
        let mut tx = self.store.write().await?;
        let insert = query(
            "INSERT INTO refunds SELECT id, ?, ?, ?, ?, ?, ? FROM orders
             WHERE id = ? AND customer = ? AND amount = ? ON CONFLICT DO NOTHING",
        )
        .bind(order.refunds.len() as i64)
        .bind(refund.kind)
        .bind(&refund.product)
        .bind(refund.quantity)
        .bind(refund.amount)
        .bind(now())
        .bind(&order.id)
        .bind(&order.customer)
        .bind(order.amount);
        if insert.execute(&mut *tx).await.or_fail(self.store)?.rows_affected() == 0 {
            return Ok(false);
        }
        if let Some(turn) = turn {
            self.store.write_turn(&mut tx, turn).await?;
        }
        tx.commit().await.or_fail(self.store).map(|()| true)
    }
}
