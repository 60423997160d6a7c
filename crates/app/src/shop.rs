//! The shop's commands, and the reading of the files that it imports.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tenon_bitmall::{
    Article, ColumnMap, ExistingShop, Import, ImportKind, Order, Product, Shop, ShopChanges,
    ShopError, ShopRows, ShopView, SourceRow,
};
use tenon_engine::Registry;
use tenon_inspect::{Reader, extension};
use tenon_messages::msg;
use tenon_store::Store;
use ts_rs::TS;

use crate::documents::{is_document, is_table, list_files, read_document, within_limit};
use crate::error::AppError;
use crate::jobs::blocking;
use crate::resources::Resources;

const MAX_ROWS: usize = 50_000;
/// The column in which the reader puts each row's number in the file.
const ROW_NUMBER: &str = "tenon:row";

/// The inputs of `table.read`, for a file that leaves one of them open.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct ImportOptions {
    pub sheet: Option<String>,
    pub header_row: Option<u32>,
    pub encoding: Option<String>,
    pub decimal_mark: Option<String>,
    pub date_order: Option<String>,
}

pub struct ShopService {
    store: Store,
    registry: Arc<Registry>,
}

impl ShopService {
    pub(crate) fn new(resources: &Resources) -> Self {
        Self { store: resources.store.clone(), registry: resources.registry.clone() }
    }

    pub async fn view(&self) -> Result<ShopView, AppError> {
        Ok(self.open().await?.view().await?)
    }

    pub async fn configure(&self, changes: ShopChanges) -> Result<ShopView, AppError> {
        Shop::new(&self.store).configure(changes).await?;
        self.view().await
    }

    pub async fn products(&self) -> Result<Vec<Product>, AppError> {
        Ok(self.open().await?.products().await?)
    }

    pub async fn orders(&self, customer: String) -> Result<Vec<Order>, AppError> {
        Ok(self.open().await?.orders(&customer).await?)
    }

    pub async fn import(
        &self,
        kind: ImportKind,
        path: PathBuf,
        options: ImportOptions,
    ) -> Result<ShopView, AppError> {
        let (shop, registry) = (Shop::new(&self.store), self.registry.clone());
        let existing = shop.existing().await?;
        let import = blocking(move || match kind {
            ImportKind::Articles if !is_table(&path) => {
                Ok(Import { rows: articles(registry, &path)?, currency: existing.currency })
            }
            _ => table(&Reader::new(registry, "."), kind, &path, &options, &existing),
        });
        shop.import(&import.await?).await?;
        self.view().await
    }

    pub async fn reset(&self) -> Result<ShopView, AppError> {
        Shop::new(&self.store).reset(today()).await?;
        self.view().await
    }

    /// The shop, filled with the sample if this is its first use.
    pub(crate) async fn open(&self) -> Result<Shop<'_>, AppError> {
        let shop = Shop::new(&self.store);
        shop.seed_if_new(today()).await?;
        Ok(shop)
    }
}

pub(crate) fn today() -> Date {
    ZonedDateTime::now().date()
}

fn table(
    reader: &Reader,
    kind: ImportKind,
    path: &Path,
    options: &ImportOptions,
    existing: &ExistingShop,
) -> Result<Import, AppError> {
    let mut settings = json!(options).as_object().cloned().unwrap_or_default();
    settings.insert("row_number_column".to_owned(), json!(ROW_NUMBER));
    let table = reader.table_with(path, &settings)?;
    if table.row_count() > MAX_ROWS {
        return Err(
            ShopError::BadImport { reason: msg!("shop.too_many_rows", limit = MAX_ROWS) }.into()
        );
    }
    let mut columns = table.columns.to_vec();
    columns.retain(|column| column != ROW_NUMBER);
    let columns = ColumnMap::of(kind, &columns)?;
    // Without `kind`, each typed column is read as what it holds.
    let records = |kind: Option<&str>| {
        let typed = columns.typed().try_fold(table.clone(), |table, (column, own)| {
            reader.with_column_as(table, column, kind.unwrap_or(own))
        });
        reader.records(typed?)
    };
    let source = |(cells, written): (Json, Json)| {
        let number = cells[ROW_NUMBER].as_u64().unwrap_or_default();
        SourceRow { number, cells, written }
    };
    let rows: Vec<_> = records(None)?.into_iter().zip(records(Some("text"))?).map(source).collect();
    Ok(columns.read(&rows, existing)?)
}

/// A document, or each in a folder, is an article that has the file's name as its title.
fn articles(registry: Arc<Registry>, path: &Path) -> Result<ShopRows, AppError> {
    let is_text = |path: &PathBuf| is_document(path) || extension(path) == "csv";
    let reader = Reader::new(registry, if path.is_dir() { path } else { Path::new(".") });
    let paths = match path.is_dir() {
        true => list_files(&reader)?.into_iter().filter(is_text).collect(),
        false => vec![path.to_owned()],
    };
    let documents = within_limit(paths.iter().map(|path| read_document(&reader, path)))?;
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
