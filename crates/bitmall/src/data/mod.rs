//! The shop's tables. Money is in hundredths.

mod orders;

use serde::Serialize;
use serde_json::json;
use sqlx::{FromRow, SqliteConnection, query, query_as, raw_sql};
use tenon_store::{OrFail, StoreError};
use ts_rs::TS;

pub use self::orders::{Order, OrderItem, OrderStatus, Refund, RefundKind};
use crate::{Import, Shop};

#[derive(Debug, Clone, PartialEq, Eq, FromRow, Serialize, TS)]
pub struct Product {
    pub name: String,
    #[ts(type = "number")]
    pub price: i64,
    /// A recommended set holds one product of each category. If empty, the name is the category.
    pub category: String,
    pub features: String,
    /// Empty if `features` serves both languages.
    pub features_zh: String,
    /// What else customers call it.
    #[sqlx(json)]
    pub keywords: Vec<String>,
    /// What it is good for.
    #[sqlx(json)]
    pub uses: Vec<String>,
    /// Whether it can be returned without a fault.
    pub returnable: bool,
}

/// Products that cost less together.
#[derive(Debug, Clone, PartialEq, Eq, FromRow)]
pub struct Bundle {
    pub name: String,
    pub price: i64,
    #[sqlx(json)]
    pub products: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, FromRow)]
pub struct Article {
    pub title: String,
    pub body: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, FromRow, Serialize, TS)]
pub struct ShopSettings {
    /// The shop is the one that Tenon comes with. The first import ends that.
    pub is_sample: bool,
    /// The sign or code that is written before an amount. Empty if it is unknown.
    pub currency: String,
    /// Days after delivery for a return without a reason. Unknown until the shop sets it.
    pub return_days: Option<u16>,
    /// The same for a faulty item, if that is longer.
    pub fault_days: Option<u16>,
}

/// Rows for one of the tables.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ShopRows {
    Products(Vec<Product>),
    Bundles(Vec<Bundle>),
    Orders(Vec<Order>),
    Articles(Vec<Article>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, FromRow, Serialize, TS)]
pub struct ShopCounts {
    pub products: u32,
    pub bundles: u32,
    pub orders: u32,
    pub articles: u32,
    pub refunds: u32,
}

impl Shop<'_> {
    /// Fills a shop that has never had data with `sample`. With `replace`, it replaces any shop.
    pub(crate) async fn seed(
        &self,
        settings: &ShopSettings,
        sample: &[ShopRows],
        replace: bool,
    ) -> Result<(), StoreError> {
        let mut tx = self.store.write().await?;
        if replace {
            let empty = "DELETE FROM products; DELETE FROM bundles; DELETE FROM orders;
                         DELETE FROM articles; DELETE FROM shop";
            raw_sql(empty).execute(&mut *tx).await.or_fail(self.store)?;
        }
        let create = query("INSERT INTO shop VALUES (1, TRUE, ?, ?, ?) ON CONFLICT DO NOTHING")
            .bind(&settings.currency)
            .bind(settings.return_days)
            .bind(settings.fault_days);
        if create.execute(&mut *tx).await.or_fail(self.store)?.rows_affected() == 1 {
            for rows in sample {
                insert(&mut tx, rows, true).await.or_fail(self.store)?;
            }
        }
        tx.commit().await.or_fail(self.store)
    }

    /// Adds a shop's own rows, in place of those with the same key and of the whole sample.
    /// An order keeps its refunds. `currency` counts only for a shop that has none yet.
    pub async fn import(&self, Import { rows, currency }: &Import) -> Result<(), StoreError> {
        let mut tx = self.store.write().await?;
        let drop_sample = "DELETE FROM products WHERE sample; DELETE FROM bundles WHERE sample;
                           DELETE FROM orders WHERE sample; DELETE FROM articles WHERE sample;
                           DELETE FROM shop WHERE is_sample";
        raw_sql(drop_sample).execute(&mut *tx).await.or_fail(self.store)?;
        let own = query(
            "INSERT INTO shop VALUES (1, FALSE, ?1, NULL, NULL)
             ON CONFLICT DO UPDATE SET currency = ?1 WHERE currency = ''",
        );
        own.bind(currency).execute(&mut *tx).await.or_fail(self.store)?;
        insert(&mut tx, rows, false).await.or_fail(self.store)?;
        tx.commit().await.or_fail(self.store)
    }

    /// `None` until the shop is seeded or imported.
    pub(crate) async fn settings(&self) -> Result<Option<ShopSettings>, StoreError> {
        query_as("SELECT * FROM shop").fetch_optional(self.store.pool()).await.or_fail(self.store)
    }

    /// Changes the values that are given. Returns false for the sample.
    pub(crate) async fn update_settings(
        &self,
        currency: Option<&str>,
        return_days: Option<u16>,
        fault_days: Option<u16>,
    ) -> Result<bool, StoreError> {
        let update = query(
            "UPDATE shop SET currency = coalesce(?, currency),
                 return_days = coalesce(?, return_days), fault_days = coalesce(?, fault_days)
             WHERE NOT is_sample",
        );
        let update = update.bind(currency).bind(return_days).bind(fault_days);
        Ok(update.execute(self.store.pool()).await.or_fail(self.store)?.rows_affected() == 1)
    }

    pub async fn products(&self) -> Result<Vec<Product>, StoreError> {
        query_as("SELECT * FROM products ORDER BY rowid")
            .fetch_all(self.store.pool())
            .await
            .or_fail(self.store)
    }

    pub(crate) async fn bundles(&self) -> Result<Vec<Bundle>, StoreError> {
        query_as("SELECT * FROM bundles ORDER BY rowid")
            .fetch_all(self.store.pool())
            .await
            .or_fail(self.store)
    }

    pub(crate) async fn articles(&self) -> Result<Vec<Article>, StoreError> {
        query_as("SELECT * FROM articles ORDER BY rowid")
            .fetch_all(self.store.pool())
            .await
            .or_fail(self.store)
    }

    pub(crate) async fn counts(&self) -> Result<ShopCounts, StoreError> {
        let counts = query_as(
            "SELECT (SELECT count(*) FROM products) AS products,
                    (SELECT count(*) FROM bundles) AS bundles,
                    (SELECT count(*) FROM orders) AS orders,
                    (SELECT count(*) FROM articles) AS articles,
                    (SELECT count(*) FROM refunds) AS refunds",
        );
        counts.fetch_one(self.store.pool()).await.or_fail(self.store)
    }
}

async fn insert(db: &mut SqliteConnection, rows: &ShopRows, sample: bool) -> sqlx::Result<()> {
    let list = |items: &[String]| json!(items).to_string();
    let inserts: Vec<_> = match rows {
        ShopRows::Products(products) => Vec::from_iter(products.iter().map(|product| {
            query("REPLACE INTO products VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
                .bind(&product.name)
                .bind(product.price)
                .bind(&product.category)
                .bind(&product.features)
                .bind(&product.features_zh)
                .bind(list(&product.keywords))
                .bind(list(&product.uses))
                .bind(product.returnable)
        })),
        ShopRows::Bundles(bundles) => Vec::from_iter(bundles.iter().map(|bundle| {
            let insert = query("REPLACE INTO bundles VALUES (?, ?, ?, ?)");
            insert.bind(&bundle.name).bind(bundle.price).bind(list(&bundle.products))
        })),
        ShopRows::Articles(articles) => Vec::from_iter(articles.iter().map(|article| {
            query("REPLACE INTO articles VALUES (?, ?, ?)").bind(&article.title).bind(&article.body)
        })),
        // REPLACE would delete the order first, and its refunds with it.
        ShopRows::Orders(orders) => Vec::from_iter(orders.iter().map(|order| {
            query(
                "INSERT INTO orders VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
                 ON CONFLICT DO UPDATE SET customer = ?2, items = ?3, amount = ?4, status = ?5,
                     delivered_on = ?6, carrier = ?7, tracking = ?8, location = ?9",
            )
            .bind(&order.id)
            .bind(&order.customer)
            .bind(json!(order.items).to_string())
            .bind(order.amount)
            .bind(order.status)
            .bind(&order.delivered_on)
            .bind(&order.carrier)
            .bind(&order.tracking)
            .bind(&order.location)
        })),
    };
    for insert in inserts {
        insert.bind(sample).execute(&mut *db).await?;
    }
    Ok(())
}
