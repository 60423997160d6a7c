//! The shop's tools. Each says what it finds in sentences that a customer can be shown.

mod bundles;
mod catalog;
mod columns;
mod compare;
mod import;
mod knowledge;
mod names;
mod orders;
mod policy;
mod refunds;
mod sample;

use std::sync::Arc;

use jiff::civil::Date;
use tenon_store::{Article, Bundle, Order, ShopSettings, Store, StoreError};

use self::catalog::Catalog;
pub use self::columns::{ColumnMap, ImportKind};
pub use self::import::{ExistingShop, Import, SourceRow};
pub use self::refunds::{Decision, RefundHandler, RefundRequest};
pub use self::sample::{SAMPLE_CUSTOMER, sample, sample_settings};
use crate::TeamTool;
pub use crate::money::currency;
use crate::money::money;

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
    /// Empty for a visitor.
    customer: &'a str,
    refunds: &'a dyn RefundHandler,
    today: Date,
    settings: ShopSettings,
    catalog: Catalog,
    bundles: Vec<Bundle>,
    articles: Vec<Article>,
    /// As they were when the turn began: good for knowing their numbers, not their state.
    orders: Vec<Order>,
}

impl Shop<'_> {
    fn money(&self, hundredths: i64) -> String {
        money(&self.settings.currency, hundredths)
    }
}

/// The tools act for `customer` alone. No argument can name another.
pub async fn tools<'a>(
    store: &'a Store,
    customer: &'a str,
    refunds: &'a dyn RefundHandler,
    today: Date,
) -> Result<Vec<Box<dyn TeamTool + 'a>>, StoreError> {
    let shop = Arc::new(Shop {
        store,
        customer,
        refunds,
        today,
        settings: store.shop_settings().await?.unwrap_or_default(),
        catalog: Catalog::new(store.products().await?),
        bundles: store.bundles().await?,
        articles: store.articles().await?,
        orders: store.orders(customer).await?,
    });
    Ok(vec![
        Box::new(compare::CompareProducts(shop.clone())),
        Box::new(knowledge::SearchKnowledge::new(shop.clone())),
        Box::new(orders::QueryOrder(shop.clone())),
        Box::new(orders::QueryLogistics(shop.clone())),
        Box::new(refunds::ApplyRefund::new(shop.clone())),
        Box::new(bundles::RecommendBundle(shop)),
    ])
}
