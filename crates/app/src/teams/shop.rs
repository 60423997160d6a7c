//! A shop's own products, orders and articles.

use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde_json::{Value as Json, json};
use tenon_engine::Registry;
use tenon_nodes::content_type;
use tenon_store::{Article, Order, Product, Stock};
use tenon_teams::TeamError;
use tenon_teams::shop::{ImportKind, Layout, SAMPLE_CUSTOMER, sample};
use tenon_workflow::Type;

use super::reach::{document, document_paths, within_limit};
use super::{ImportOptions, ShopView};
use crate::app::blocking;
use crate::chain::chain;
use crate::{App, AppError};

const MAX_ROWS: u64 = 50_000;
const LISTED_CUSTOMERS: u32 = 200;

impl App {
    pub async fn shop(&self) -> Result<ShopView, AppError> {
        self.open_shop(false).await?;
        Ok(ShopView {
            counts: self.store.shop_counts().await?,
            customers: self.store.customers(LISTED_CUSTOMERS).await?,
            default_customer: SAMPLE_CUSTOMER,
        })
    }

    pub async fn shop_products(&self) -> Result<Vec<Product>, AppError> {
        self.open_shop(false).await?;
        Ok(self.store.products().await?)
    }

    pub async fn shop_orders(&self, customer: String) -> Result<Vec<Order>, AppError> {
        self.open_shop(false).await?;
        Ok(self.store.orders(&customer).await?)
    }

    pub async fn import_shop(
        &self,
        kind: ImportKind,
        path: PathBuf,
        options: ImportOptions,
    ) -> Result<ShopView, AppError> {
        let registry = self.registry.clone();
        let stock = blocking(move || match kind {
            ImportKind::Articles if content_type(&path) != Some(Type::Table) => {
                articles(&registry, &path)
            }
            _ => table(&registry, kind, &path, &options),
        });
        let stock = stock.await?;
        self.open_shop(false).await?;
        self.store.stock_shop(&stock).await?;
        self.shop().await
    }

    pub async fn reset_shop(&self) -> Result<ShopView, AppError> {
        self.open_shop(true).await?;
        self.shop().await
    }

    /// Stocks an empty shop with the sample, and gives today's date.
    pub(super) async fn open_shop(&self, afresh: bool) -> Result<Date, AppError> {
        let today = ZonedDateTime::now().date();
        self.store.seed_shop(&sample(today), afresh).await?;
        Ok(today)
    }
}

fn table(
    registry: &Registry,
    kind: ImportKind,
    path: &Path,
    options: &ImportOptions,
) -> Result<Stock, AppError> {
    let mut reading = json!(options);
    reading["path"] = json!(path.to_string_lossy());
    reading.as_object_mut().into_iter().for_each(|all| all.retain(|_, value| !value.is_null()));
    let mut steps = vec![("table.read", reading)];
    let summary = chain(registry, Path::new("."), &steps)?;
    if summary["row_count"].as_u64() > Some(MAX_ROWS) {
        return Err(TeamError::BadImport { reason: format!("it has over {MAX_ROWS} rows") }.into());
    }
    let columns: Vec<String> =
        serde_json::from_value(summary["columns"].clone()).map_err(AppError::internal)?;
    let layout = Layout::of(kind, &columns)?;
    let format = |(column, kind)| ("table.format", json!({ "column": column, "kind": kind }));
    steps.extend(layout.typed().map(format));
    steps.push(("table.rows", json!({})));
    let rows: Json = chain(registry, Path::new("."), &steps)?;
    Ok(layout.stock(rows.as_array().map_or(&[], Vec::as_slice))?)
}

/// A document, or each in a folder, is an article that has the file's name as its title.
fn articles(registry: &Registry, path: &Path) -> Result<Stock, AppError> {
    let (folder, paths) = match path.is_dir() {
        true => (path, document_paths(registry, path)?),
        false => (Path::new("."), vec![path.to_owned()]),
    };
    let documents = within_limit(paths.iter().map(|path| document(registry, folder, path)))?;
    let articles = documents.into_iter().filter(|it| !it.text.trim().is_empty()).map(|document| {
        let name = Path::new(&document.name);
        let name = if path.is_dir() { name } else { name.file_name().map_or(name, Path::new) };
        Article {
            title: name.with_extension("").to_string_lossy().into_owned(),
            body: document.text,
        }
    });
    let articles: Vec<_> = articles.collect();
    if articles.is_empty() {
        return Err(TeamError::BadImport { reason: "it holds no text".to_owned() }.into());
    }
    Ok(Stock::Articles(articles))
}
