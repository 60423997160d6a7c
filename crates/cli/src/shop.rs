//! `tenon shop`: the tables that the customer-service team works on.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use serde_json::{Value as Json, json};
use tenon_app::{AppError, ImportKind, ImportOptions, ShopChanges, ShopView, app_error};
use tenon_bitmall::{Order, ShopCounts, ShopSettings};
use tenon_messages::msg;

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
                self.app.shop.import(kind, path, options).await?
            }
            Shop::Set { currency, return_days, fault_days } => {
                self.app.shop.configure(ShopChanges { currency, return_days, fault_days }).await?
            }
            Shop::Reset { yes } => {
                let question = self.terminal.text(msg!("cli.ask_to_reset_shop"));
                if !yes && self.terminal.ask(&question).await.as_deref() != Some("yes") {
                    return Err(app_error!("shop.unconfirmed"));
                }
                self.app.shop.reset().await?
            }
        };
        Ok(Outcome::done(json!(shop), [self.counts(&shop), self.shop_settings(&shop.settings)]))
    }

    async fn show_shop(&self, customer: Option<String>) -> Result<Outcome, AppError> {
        let shop = self.app.shop.view().await?;
        let customer =
            customer.unwrap_or_else(|| shop.default_customer.unwrap_or_default().to_owned());
        let mut json = json!(shop);
        json["products"] = json!(self.app.shop.products().await?);
        json["orders"] = self.app.shop.orders(customer).await?.iter().map(order_json).collect();
        Ok(Outcome::done(json, [self.counts(&shop), self.shop_settings(&shop.settings)]))
    }

    fn shop_settings(&self, settings: &ShopSettings) -> String {
        let ShopSettings { currency, return_days, fault_days, .. } = settings;
        let currency = match currency.as_str() {
            "" => self.terminal.text(msg!("cli.no_currency_set")),
            sign => self.terminal.text(msg!("cli.currency", sign)),
        };
        let periods = match return_days.map(|days| (days, fault_days.unwrap_or(0).max(days))) {
            Some((days, faulty)) => self.terminal.text(msg!("cli.return_periods", days, faulty)),
            None => self.terminal.text(msg!("cli.no_return_taken")),
        };
        format!("{currency} {periods}")
    }

    fn counts(&self, shop: &ShopView) -> String {
        let ShopCounts { products, bundles, orders, articles, refunds } = shop.counts;
        self.terminal.text(msg!("cli.shop_counts", products, bundles, orders, articles, refunds))
    }
}

/// With the names of its products, and the kind of `refund` once all of it has gone back.
fn order_json(order: &Order) -> Json {
    let mut json = json!(order);
    json["products"] = order.items.iter().map(|item| json!(item.product)).collect();
    json["refund"] = json!(order.settled_by());
    json
}
