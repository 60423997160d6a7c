//! The shop's tables. Money is in hundredths.

use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::{FromRow, SqliteConnection, Type, query, query_as, query_scalar, raw_sql};
use ts_rs::TS;

use crate::store::OrFail;
use crate::{Store, StoreError, column};

#[derive(Debug, Clone, PartialEq, Eq, FromRow, Serialize, TS)]
pub struct Product {
    pub name: String,
    #[ts(type = "number")]
    pub price: i64,
    /// Nobody needs two products of one category. Empty for a product that is its own.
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
    /// Without a fault.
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

#[derive(Debug, Clone, PartialEq, Eq, FromRow, Serialize, TS)]
#[ts(rename = "ShopOrder")]
pub struct Order {
    pub id: String,
    pub customer: String,
    #[sqlx(json)]
    pub products: Vec<String>,
    #[ts(type = "number")]
    pub amount: i64,
    pub status: OrderStatus,
    /// An ISO date.
    pub delivered_on: Option<String>,
    pub carrier: String,
    pub tracking: String,
    /// Where the parcel was last seen.
    pub location: String,
    /// Only [`Store::record_refund`] sets it.
    pub refund: Option<RefundKind>,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Type, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum RefundKind {
    Refund,
    Exchange,
}

/// Rows for one of the tables.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stock {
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

impl Store {
    /// Fills an empty shop with `sample`. With `afresh`, it empties the shop first.
    pub async fn seed_shop(&self, sample: &[Stock], afresh: bool) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        if afresh {
            let empty = "DELETE FROM products; DELETE FROM bundles; DELETE FROM orders;
                         DELETE FROM articles";
            raw_sql(empty).execute(&mut *tx).await.or_fail(self)?;
        }
        let is_stocked = query_scalar("SELECT EXISTS (SELECT 1 FROM products)");
        let is_stocked: bool = is_stocked.fetch_one(&mut *tx).await.or_fail(self)?;
        if !is_stocked {
            for stock in sample {
                insert(&mut tx, stock, true).await.or_fail(self)?;
            }
        }
        tx.commit().await.or_fail(self)
    }

    /// Adds a shop's own rows, in place of the sample's and of those with the same key.
    /// An order keeps its refund.
    pub async fn stock_shop(&self, stock: &Stock) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        let drop_sample = match stock {
            Stock::Products(_) => {
                "DELETE FROM products WHERE sample; DELETE FROM bundles WHERE sample"
            }
            Stock::Bundles(_) => "DELETE FROM bundles WHERE sample",
            Stock::Orders(_) => "DELETE FROM orders WHERE sample",
            Stock::Articles(_) => "DELETE FROM articles WHERE sample",
        };
        raw_sql(drop_sample).execute(&mut *tx).await.or_fail(self)?;
        insert(&mut tx, stock, false).await.or_fail(self)?;
        tx.commit().await.or_fail(self)
    }

    pub async fn products(&self) -> Result<Vec<Product>, StoreError> {
        query_as("SELECT * FROM products ORDER BY rowid").fetch_all(&self.pool).await.or_fail(self)
    }

    pub async fn bundles(&self) -> Result<Vec<Bundle>, StoreError> {
        query_as("SELECT * FROM bundles ORDER BY rowid").fetch_all(&self.pool).await.or_fail(self)
    }

    pub async fn articles(&self) -> Result<Vec<Article>, StoreError> {
        query_as("SELECT * FROM articles ORDER BY rowid").fetch_all(&self.pool).await.or_fail(self)
    }

    /// Those that are still to come first, then the most recently delivered.
    pub async fn orders(&self, customer: &str) -> Result<Vec<Order>, StoreError> {
        let orders = query_as(
            "SELECT orders.*, refunds.kind AS refund FROM orders LEFT JOIN refunds ON order_id = id
             WHERE customer = ? ORDER BY status = 'closed', delivered_on DESC NULLS FIRST, id",
        );
        orders.bind(customer).fetch_all(&self.pool).await.or_fail(self)
    }

    pub async fn customers(&self, limit: u32) -> Result<Vec<String>, StoreError> {
        let customers = query_scalar("SELECT DISTINCT customer FROM orders ORDER BY 1 LIMIT ?");
        customers.bind(limit).fetch_all(&self.pool).await.or_fail(self)
    }

    pub async fn shop_counts(&self) -> Result<ShopCounts, StoreError> {
        let counts = query_as(
            "SELECT (SELECT count(*) FROM products) AS products,
                    (SELECT count(*) FROM bundles) AS bundles,
                    (SELECT count(*) FROM orders) AS orders,
                    (SELECT count(*) FROM articles) AS articles,
                    (SELECT count(*) FROM refunds) AS refunds",
        );
        counts.fetch_one(&self.pool).await.or_fail(self)
    }

    /// False if the order isn't that customer's, or has a refund or an exchange already.
    pub async fn record_refund(
        &self,
        customer: &str,
        order: &str,
        kind: RefundKind,
    ) -> Result<bool, StoreError> {
        let insert = query(
            "INSERT INTO refunds (order_id, kind, amount, created_at)
             SELECT id, ?1, iif(?1 = 'refund', amount, 0), ?2 FROM orders
             WHERE id = ?3 AND customer = ?4 ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind(kind).bind(column::now()).bind(order).bind(customer);
        Ok(insert.execute(&self.pool).await.or_fail(self)?.rows_affected() == 1)
    }
}

async fn insert(db: &mut SqliteConnection, stock: &Stock, sample: bool) -> sqlx::Result<()> {
    let list = |items: &[String]| json!(items).to_string();
    let inserts: Vec<_> = match stock {
        Stock::Products(products) => Vec::from_iter(products.iter().map(|product| {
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
        Stock::Bundles(bundles) => Vec::from_iter(bundles.iter().map(|bundle| {
            let insert = query("REPLACE INTO bundles VALUES (?, ?, ?, ?)");
            insert.bind(&bundle.name).bind(bundle.price).bind(list(&bundle.products))
        })),
        Stock::Articles(articles) => Vec::from_iter(articles.iter().map(|article| {
            query("REPLACE INTO articles VALUES (?, ?, ?)").bind(&article.title).bind(&article.body)
        })),
        // REPLACE would delete the order first, and its refund with it.
        Stock::Orders(orders) => Vec::from_iter(orders.iter().map(|order| {
            query(
                "INSERT INTO orders VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
                 ON CONFLICT DO UPDATE SET customer = ?2, products = ?3, amount = ?4, status = ?5,
                     delivered_on = ?6, carrier = ?7, tracking = ?8, location = ?9",
            )
            .bind(&order.id)
            .bind(&order.customer)
            .bind(list(&order.products))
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
