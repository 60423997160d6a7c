//! BitMall (比特严选), a made-up shop.

use jiff::ToSpan;
use jiff::civil::Date;
use serde_json::{Value as Json, json};
use tenon_store::Stock;

use super::{ImportKind, Layout};

pub const SAMPLE_CUSTOMER: &str = "C1001";

const TABLES: &str = include_str!("../../sample.toml");

/// The sample's tables, read as a shop's own would be. Its orders are dated back from `today`.
pub fn sample(today: Date) -> Vec<Stock> {
    let mut tables: Json = toml::from_str(TABLES).expect("a test reads the sample");
    for order in tables["orders"].as_array_mut().into_iter().flatten() {
        let day = order["days_ago"].as_i64().map(|days| today.saturating_sub(days.days()));
        order["delivered on"] = json!(day.map(|day| day.to_string()));
    }
    let stock = |(name, kind): (&str, ImportKind)| {
        let rows = tables[name].as_array()?;
        let columns: Vec<String> = rows.first()?.as_object()?.keys().cloned().collect();
        Layout::of(kind, &columns).and_then(|layout| layout.stock(rows)).ok()
    };
    let kinds = [
        ("products", ImportKind::Products),
        ("bundles", ImportKind::Bundles),
        ("orders", ImportKind::Orders),
        ("articles", ImportKind::Articles),
    ];
    kinds.into_iter().map(|kind| stock(kind).expect("a test reads the sample")).collect()
}
