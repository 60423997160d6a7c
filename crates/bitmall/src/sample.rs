//! BitMall (比特严选), a made-up shop.

use jiff::ToSpan;
use jiff::civil::Date;
use serde_json::{Value as Json, json};

use crate::{ColumnMap, ExistingShop, ImportKind, ShopRows, ShopSettings, SourceRow};

pub const SAMPLE_CUSTOMER: &str = "C1001";

const TABLES: &str = include_str!("../sample.toml");

/// The same values that the sample's articles state.
pub(crate) fn sample_settings() -> ShopSettings {
    ShopSettings {
        is_sample: true,
        currency: "¥".into(),
        return_days: Some(7),
        fault_days: Some(15),
    }
}

/// The sample's tables, read as a shop's own would be. Its orders are dated back from `today`.
pub(crate) fn sample(today: Date) -> Vec<ShopRows> {
    let mut tables: Json = toml::from_str(TABLES).expect("a test reads the sample");
    for order in tables["orders"].as_array_mut().into_iter().flatten() {
        let day = order["days_ago"].as_i64().map(|days| today.saturating_sub(days.days()));
        order["delivered on"] = json!(day.map(|day| day.to_string()));
    }
    let mut shop = ExistingShop::default();
    let mut read = |(name, kind): (&str, ImportKind)| {
        let rows = tables[name].as_array()?;
        let columns: Vec<String> = rows.first()?.as_object()?.keys().cloned().collect();
        let source = |(cells, number): (&Json, u64)| SourceRow {
            number,
            cells: cells.clone(),
            written: Json::Null,
        };
        let rows: Vec<_> = rows.iter().zip(1..).map(source).collect();
        let rows = ColumnMap::of(kind, &columns).ok()?.read(&rows, &shop).ok()?.rows;
        if let ShopRows::Products(products) = &rows {
            shop.products.clone_from(products);
        }
        Some(rows)
    };
    let kinds = [
        ("products", ImportKind::Products),
        ("bundles", ImportKind::Bundles),
        ("orders", ImportKind::Orders),
        ("articles", ImportKind::Articles),
    ];
    kinds.into_iter().map(|kind| read(kind).expect("a test reads the sample")).collect()
}
