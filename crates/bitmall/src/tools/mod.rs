//! The shop's tools. Each says what it finds in sentences that a customer can be shown.

mod bundles;
mod catalog;
mod compare;
mod knowledge;
mod names;
mod orders;
mod policy;
mod refund_arguments;
mod refunds;

use std::sync::Arc;

use jiff::civil::Date;
use serde_json::Value as Json;
use tenon_store::StoreError;
use tenon_teams::TeamTool;

use self::catalog::ProductCatalog;
pub use self::refunds::{RefundDecision, RefundHandler, RefundRequest};
use crate::money::money;
use crate::{Article, Bundle, Order, Shop, ShopSettings};

pub const REFUND_TOOL: &str = "applyRefund";
pub const TOOLS: [&str; 6] = [
    "compareProducts",
    "searchKnowledge",
    "queryOrder",
    "queryLogistics",
    REFUND_TOOL,
    "recommendBundle",
];

/// The shop's data and one customer's orders, as they were when the turn began.
struct ShopSnapshot<'a> {
    /// For what may change during the turn.
    live: Shop<'a>,
    /// Empty for a visitor.
    customer: &'a str,
    refunds: &'a dyn RefundHandler,
    today: Date,
    settings: ShopSettings,
    catalog: ProductCatalog,
    bundles: Vec<Bundle>,
    articles: Vec<Article>,
    /// Only their numbers and items are reliable, since a refund changes their state.
    orders: Vec<Order>,
}

impl ShopSnapshot<'_> {
    fn money(&self, hundredths: i64) -> String {
        money(&self.settings.currency, hundredths)
    }
}

/// A small model skips what is optional, so it has to give each argument, if only an empty one.
fn all_required(mut schema: Json) -> Json {
    let names = schema["properties"].as_object().into_iter().flat_map(|all| all.keys().cloned());
    let names: Json = names.collect();
    schema["required"] = names;
    schema
}

impl<'a> Shop<'a> {
    /// The tools for one turn. They act for `customer` alone, and no argument can name another.
    pub async fn tools(
        self,
        customer: &'a str,
        refunds: &'a dyn RefundHandler,
        today: Date,
    ) -> Result<Vec<Box<dyn TeamTool + 'a>>, StoreError> {
        let shop = Arc::new(ShopSnapshot {
            live: self,
            customer,
            refunds,
            today,
            settings: self.settings().await?.unwrap_or_default(),
            catalog: ProductCatalog::new(self.products().await?),
            bundles: self.bundles().await?,
            articles: self.articles().await?,
            orders: self.orders(customer).await?,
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
}
