//! The shop as a whole: its settings, its sample, and what a front end shows of it.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use tenon_store::{Store, StoreError};
use ts_rs::TS;

use crate::money::currency;
use crate::sample::{sample, sample_settings};
use crate::{ExistingShop, SAMPLE_CUSTOMER, ShopCounts, ShopError, ShopSettings};

/// The shop in a database. It is either the sample or the user's own, never a mix.
#[derive(Clone, Copy)]
pub struct Shop<'a> {
    pub(crate) store: &'a Store,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct ShopView {
    pub counts: ShopCounts,
    pub settings: ShopSettings,
    /// The customers who have an order.
    pub customers: Vec<String>,
    /// Whom a chat is with unless it names another. Only the sample has one.
    pub default_customer: Option<&'static str>,
}

/// The settings to change. The others stay.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct ShopChanges {
    pub currency: Option<String>,
    pub return_days: Option<u16>,
    pub fault_days: Option<u16>,
}

impl<'a> Shop<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store }
    }

    /// Fills a shop that has never had data with the sample, whose orders date back from `today`.
    pub async fn seed_if_new(&self, today: Date) -> Result<(), StoreError> {
        self.seed(&sample_settings(), &sample(today), false).await
    }

    /// Deletes everything in the shop, refunds too, and restores the sample.
    pub async fn reset(&self, today: Date) -> Result<(), StoreError> {
        self.seed(&sample_settings(), &sample(today), true).await
    }

    pub async fn view(&self) -> Result<ShopView, StoreError> {
        Ok(ShopView {
            counts: self.counts().await?,
            settings: self.settings().await?.unwrap_or_default(),
            customers: self.customers().await?,
            default_customer: self.default_customer().await?,
        })
    }

    /// The sample can't be configured, since its articles state its settings.
    pub async fn configure(&self, changes: ShopChanges) -> Result<(), ShopError> {
        let ShopChanges { currency: name, return_days, fault_days } = changes;
        let parse = |name: String| currency(&name).ok_or(ShopError::BadCurrency { name });
        let sign = name.map(parse).transpose()?;
        let is_updated = self.update_settings(sign.as_deref(), return_days, fault_days).await?;
        if is_updated { Ok(()) } else { Err(ShopError::IsSample) }
    }

    pub async fn is_sample(&self) -> Result<bool, StoreError> {
        Ok(self.settings().await?.is_none_or(|settings| settings.is_sample))
    }

    /// A user's shop has none, since a chat can see and refund its customer's orders.
    pub async fn default_customer(&self) -> Result<Option<&'static str>, StoreError> {
        Ok(self.is_sample().await?.then_some(SAMPLE_CUSTOMER))
    }

    /// What an import is checked against. The sample doesn't count, since the import removes it.
    pub async fn existing(&self) -> Result<ExistingShop, StoreError> {
        Ok(match self.settings().await? {
            Some(settings) if !settings.is_sample => {
                ExistingShop { currency: settings.currency, products: self.products().await? }
            }
            _ => ExistingShop::default(),
        })
    }
}
