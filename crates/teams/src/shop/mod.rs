//! The shop's tools. Each says what it finds in sentences that a customer can be shown.

mod bundles;
mod catalog;
mod import;
mod knowledge;
mod orders;
mod refunds;
mod sample;

use std::sync::Arc;

use jiff::civil::Date;
use tenon_store::{Article, Bundle, Order, Store, StoreError};

use self::catalog::Catalog;
pub use self::import::{ImportKind, Layout};
pub use self::refunds::{Approver, RefundRequest};
pub use self::sample::{SAMPLE_CUSTOMER, sample};
use crate::TeamTool;

pub const REFUND_TOOL: &str = "applyRefund";
pub const TOOLS: [&str; 6] = [
    "compareProducts",
    "searchKnowledge",
    "queryOrder",
    "queryLogistics",
    REFUND_TOOL,
    "recommendBundle",
];

/// The shop as one customer meets it in one turn.
struct Shop<'a> {
    store: &'a Store,
    customer: &'a str,
    approver: &'a dyn Approver,
    today: Date,
    catalog: Catalog,
    bundles: Vec<Bundle>,
    articles: Vec<Article>,
    /// As they were when the turn began: good for knowing their numbers, not their state.
    orders: Vec<Order>,
}

/// The tools act for `customer` alone. No argument can name another.
pub async fn tools<'a>(
    store: &'a Store,
    customer: &'a str,
    approver: &'a dyn Approver,
    today: Date,
) -> Result<Vec<Box<dyn TeamTool + 'a>>, StoreError> {
    let shop = Arc::new(Shop {
        store,
        customer,
        approver,
        today,
        catalog: Catalog::new(store.products().await?),
        bundles: store.bundles().await?,
        articles: store.articles().await?,
        orders: store.orders(customer).await?,
    });
    Ok(vec![
        Box::new(catalog::CompareProducts(shop.clone())),
        Box::new(knowledge::SearchKnowledge::new(shop.clone())),
        Box::new(orders::QueryOrder(shop.clone())),
        Box::new(orders::QueryLogistics(shop.clone())),
        Box::new(refunds::ApplyRefund::new(shop.clone())),
        Box::new(bundles::RecommendBundle(shop)),
    ])
}
