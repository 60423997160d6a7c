//! `tenon shop`: the tables that the customer-service team works on.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use serde_json::json;
use tenon_app::{AppError, ImportKind, ImportOptions, ShopView};
use tenon_store::ShopCounts;

use crate::Cli;
use crate::outcome::Outcome;

#[derive(Subcommand)]
pub enum Shop {
    /// Count what the shop holds. With --json, also list its products and a customer's orders
    Show {
        #[arg(long, value_name = "ID")]
        customer: Option<String>,
    },
    /// Add your own rows from a CSV or Excel file, or articles from documents
    Import {
        kind: Kind,
        path: PathBuf,
        /// Its name or number
        #[arg(long)]
        sheet: Option<String>,
        #[arg(long, value_name = "NUMBER")]
        header_row: Option<u32>,
        /// Such as gbk
        #[arg(long)]
        encoding: Option<String>,
        /// point or comma
        #[arg(long)]
        decimal_mark: Option<String>,
        /// day_first or month_first
        #[arg(long)]
        date_order: Option<String>,
    },
    /// Delete everything in the shop, refunds too, and restore the sample
    Reset {
        /// Don't ask
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Kind {
    Products,
    Bundles,
    Orders,
    Articles,
}

impl Cli {
    pub async fn shop(&self, command: Shop) -> Result<Outcome, AppError> {
        let shop = match command {
            Shop::Show { customer } => return self.show_shop(customer).await,
            Shop::Import { kind, path, sheet, header_row, encoding, decimal_mark, date_order } => {
                let kind = match kind {
                    Kind::Products => ImportKind::Products,
                    Kind::Bundles => ImportKind::Bundles,
                    Kind::Orders => ImportKind::Orders,
                    Kind::Articles => ImportKind::Articles,
                };
                let options =
                    ImportOptions { sheet, header_row, encoding, decimal_mark, date_order };
                self.app.import_shop(kind, path, options).await?
            }
            Shop::Reset { yes } => {
                let question = self.terminal.pick(
                    "Delete all products, orders, articles and refunds? Type yes.",
                    "删除所有商品、订单、文章和退款记录？请输入 yes。",
                );
                if !yes && self.terminal.ask(question).await.as_deref() != Some("yes") {
                    let hint = "Type yes, or pass --yes.";
                    return Err(AppError::new("shop.unconfirmed", "the shop is unchanged", hint));
                }
                self.app.reset_shop().await?
            }
        };
        Ok(Outcome::done(json!(shop), [self.counts(&shop)]))
    }

    async fn show_shop(&self, customer: Option<String>) -> Result<Outcome, AppError> {
        let shop = self.app.shop().await?;
        let customer = customer.unwrap_or_else(|| shop.default_customer.to_owned());
        let mut json = json!(shop);
        json["products"] = json!(self.app.shop_products().await?);
        json["orders"] = json!(self.app.shop_orders(customer).await?);
        Ok(Outcome::done(json, [self.counts(&shop)]))
    }

    fn counts(&self, shop: &ShopView) -> String {
        let ShopCounts { products, bundles, orders, articles, refunds } = shop.counts;
        self.terminal.pick(
            format!("Products: {products}. Bundles: {bundles}. Orders: {orders}. Articles: {articles}. Refunds: {refunds}."),
            format!("商品 {products}，套装 {bundles}，订单 {orders}，文章 {articles}，退换 {refunds}。"),
        )
    }
}
