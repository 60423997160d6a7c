//! The shop's commands, and the reading of the files that it imports.

use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde_json::{Value as Json, json};
use tenon_bitmall::{
    Article, ColumnMap, ExistingShop, Import, ImportKind, Order, Product, Shop, ShopChanges,
    ShopError, ShopRows, ShopView, SourceRow,
};
use tenon_engine::Registry;
use tenon_inspect::extension;
use tenon_messages::msg;

use super::ImportOptions;
use super::folder::{document, files, is_document, is_table, within_limit};
use crate::app::blocking;
use crate::chain::chain;
use crate::{App, AppError};

const MAX_ROWS: u64 = 50_000;
/// The column in which the reader puts each row's number in the file.
const ROW_NUMBER: &str = "tenon:row";

impl App {
    pub async fn shop(&self) -> Result<ShopView, AppError> {
        Ok(self.open_shop().await?.view().await?)
    }

    pub async fn configure_shop(&self, changes: ShopChanges) -> Result<ShopView, AppError> {
        Shop::new(&self.store).configure(changes).await?;
        self.shop().await
    }

    pub async fn shop_products(&self) -> Result<Vec<Product>, AppError> {
        Ok(self.open_shop().await?.products().await?)
    }

    pub async fn shop_orders(&self, customer: String) -> Result<Vec<Order>, AppError> {
        Ok(self.open_shop().await?.orders(&customer).await?)
    }

    pub async fn import_shop(
        &self,
        kind: ImportKind,
        path: PathBuf,
        options: ImportOptions,
    ) -> Result<ShopView, AppError> {
        let (shop, registry) = (Shop::new(&self.store), self.registry.clone());
        let existing = shop.existing().await?;
        let import = blocking(move || match kind {
            ImportKind::Articles if !is_table(&path) => {
                Ok(Import { rows: articles(&registry, &path)?, currency: existing.currency })
            }
            _ => table(&registry, kind, &path, &options, &existing),
        });
        shop.import(&import.await?).await?;
        self.shop().await
    }

    pub async fn reset_shop(&self) -> Result<ShopView, AppError> {
        Shop::new(&self.store).reset(today()).await?;
        self.shop().await
    }

    /// The shop, filled with the sample if this is its first use.
    pub(super) async fn open_shop(&self) -> Result<Shop<'_>, AppError> {
        let shop = Shop::new(&self.store);
        shop.seed_if_new(today()).await?;
        Ok(shop)
    }
}

pub(super) fn today() -> Date {
    ZonedDateTime::now().date()
}

fn table(
    registry: &Registry,
    kind: ImportKind,
    path: &Path,
    options: &ImportOptions,
    existing: &ExistingShop,
) -> Result<Import, AppError> {
    let mut reading = json!(options);
    reading["row_number_column"] = json!(ROW_NUMBER);
    reading["path"] = json!(path.to_string_lossy());
    reading.as_object_mut().into_iter().for_each(|all| all.retain(|_, value| !value.is_null()));
    let read = [("table.read", reading)];
    let summary = chain(registry, Path::new("."), &read)?;
    if summary["row_count"].as_u64() > Some(MAX_ROWS) {
        return Err(
            ShopError::BadImport { reason: msg!("shop.too_many_rows", limit = MAX_ROWS) }.into()
        );
    }
    let mut columns: Vec<String> =
        serde_json::from_value(summary["columns"].clone()).map_err(AppError::internal)?;
    columns.retain(|column| column != ROW_NUMBER);
    let columns = ColumnMap::of(kind, &columns)?;
    // Without `kind`, each typed column is read as what it holds.
    let records = |kind: Option<&str>| {
        let formats = columns.typed().map(|(column, own)| {
            ("table.format", json!({ "column": column, "kind": kind.unwrap_or(own) }))
        });
        let steps: Vec<_> =
            read.iter().cloned().chain(formats).chain([("table.rows", json!({}))]).collect();
        let records = chain(registry, Path::new("."), &steps)?;
        serde_json::from_value::<Vec<Json>>(records).map_err(AppError::internal)
    };
    let source = |(cells, written): (Json, Json)| {
        let number = cells[ROW_NUMBER].as_u64().unwrap_or_default();
        SourceRow { number, cells, written }
    };
    let rows: Vec<_> = records(None)?.into_iter().zip(records(Some("text"))?).map(source).collect();
    Ok(columns.read(&rows, existing)?)
}

/// A document, or each in a folder, is an article that has the file's name as its title.
fn articles(registry: &Registry, path: &Path) -> Result<ShopRows, AppError> {
    let is_text = |path: &PathBuf| is_document(path) || extension(path) == "csv";
    let (folder, paths) = match path.is_dir() {
        true => (path, files(registry, path)?.into_iter().filter(is_text).collect()),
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
        return Err(ShopError::BadImport { reason: msg!("shop.holds_no_text") }.into());
    }
    Ok(ShopRows::Articles(articles))
}
