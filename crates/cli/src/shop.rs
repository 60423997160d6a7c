//! `tenon shop`: the tables that the customer-service team works on.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use serde_json::{Value as Json, json};
use tenon_app::{AppError, ImportKind, ImportOptions, ShopChanges, ShopView};
use tenon_store::{Order, ShopCounts, ShopSettings};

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
    /// Set your own shop's currency and return periods
    #[command(arg_required_else_help = true)]
    Set {
        /// A sign such as $, or a code such as CHF
        #[arg(long)]
        currency: Option<String>,
        /// Days after delivery for a return without a reason. 0 allows none
        #[arg(long, value_name = "DAYS")]
        return_days: Option<u16>,
        /// Days after delivery for returning a faulty item, if that is longer
        #[arg(long, value_name = "DAYS")]
        fault_days: Option<u16>,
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
            Shop::Set { currency, return_days, fault_days } => {
                self.app.configure_shop(ShopChanges { currency, return_days, fault_days }).await?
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
        Ok(Outcome::done(json!(shop), [self.counts(&shop), self.shop_settings(&shop.settings)]))
    }

    async fn show_shop(&self, customer: Option<String>) -> Result<Outcome, AppError> {
        let shop = self.app.shop().await?;
        let customer =
            customer.unwrap_or_else(|| shop.default_customer.unwrap_or_default().to_owned());
        let mut json = json!(shop);
        json["products"] = json!(self.app.shop_products().await?);
        json["orders"] = self.app.shop_orders(customer).await?.iter().map(order_json).collect();
        Ok(Outcome::done(json, [self.counts(&shop), self.shop_settings(&shop.settings)]))
    }

    fn shop_settings(&self, settings: &ShopSettings) -> String {
        let ShopSettings { currency, return_days, fault_days, .. } = settings;
        let currency = match currency.as_str() {
            "" => self.terminal.pick(
                "No currency is set: tenon shop set --currency SIGN.".to_owned(),
                "还没有设置币种：tenon shop set --currency 符号。".to_owned(),
            ),
            sign => self.terminal.pick(format!("Currency: {sign}."), format!("币种：{sign}。")),
        };
        let periods = match return_days.map(|days| (days, fault_days.unwrap_or(0).max(days))) {
            Some((days, faulty)) => self.terminal.pick(
                format!("Returns: {days} days, or {faulty} if faulty."),
                format!("退换期限：无理由 {days} 天，质量问题 {faulty} 天。"),
            ),
            None => self.terminal.pick(
                "No return is taken until you set a period: tenon shop set --return-days DAYS."
                    .to_owned(),
                "设置退换期限后才能办理退货：tenon shop set --return-days 天数。".to_owned(),
            ),
        };
        format!("{currency} {periods}")
    }

    fn counts(&self, shop: &ShopView) -> String {
        let ShopCounts { products, bundles, orders, articles, refunds } = shop.counts;
        self.terminal.pick(
            format!("Products: {products}. Bundles: {bundles}. Orders: {orders}. Articles: {articles}. Refunds: {refunds}."),
            format!("商品 {products}，套装 {bundles}，订单 {orders}，文章 {articles}，退换 {refunds}。"),
        )
    }
}

/// With the names of its products, and the kind of `refund` once all of it has gone back.
fn order_json(order: &Order) -> Json {
    let mut json = json!(order);
    json["products"] = order.items.iter().map(|item| json!(item.product)).collect();
    json["refund"] = json!(order.settled_by());
    json
}
