//! Turns the cells of a shop's own table into its records. The caller reads the file.

mod columns;

use std::collections::HashSet;
use std::sync::LazyLock;

use indexmap::IndexMap;
use indexmap::map::Entry;
use jiff::civil::Date;
use regex::Regex;
use serde_json::Value as Json;
use tenon_messages::msg;
use tenon_teams::literals::{half_width, hundredths, regex};
use tenon_workflow::{Label, Language};

use self::columns::{AMOUNTS, import_error, normalize};
pub use self::columns::{ColumnMap, ImportKind};
use crate::money::currency;
use crate::{Article, Bundle, Order, OrderItem, OrderStatus, Product, ShopError, ShopRows};

const MAX_AMOUNT: f64 = 1e9;
const MAX_QUANTITY: f64 = 1e4;

const STATUSES: [(OrderStatus, &str); 4] = [
    (OrderStatus::Paid, "paid, processing, 已付款, 待发货, 已支付"),
    (OrderStatus::Shipped, "shipped, in transit, 已发货, 运输中, 待收货"),
    (OrderStatus::Delivered, "delivered, completed, 已签收, 已完成, 已送达, 交易成功"),
    (
        OrderStatus::Closed,
        "closed, cancelled, canceled, refunded, 已关闭, 已取消, 已退款, 交易关闭",
    ),
];
const TOTALS: [&str; 6] = ["total", "grandtotal", "sum", "合计", "总计", "汇总"];
const YES_OR_NO: [(bool, &str); 2] =
    [(true, "yes, y, true, 1, 是"), (false, "no, n, false, 0, 否")];

pub struct SourceRow {
    /// As the spreadsheet numbers it.
    pub number: u64,
    /// By header, with the columns of [`ColumnMap::typed`] converted.
    pub cells: Json,
    /// The cells as they were written, where a price still has its currency.
    pub written: Json,
}

/// What the user has imported before.
#[derive(Default)]
pub struct ExistingShop {
    pub currency: String,
    pub products: Vec<Product>,
}

pub struct Import {
    pub rows: ShopRows,
    /// Empty if neither the table nor the shop names one.
    pub currency: String,
}

struct ImportRow<'a> {
    columns: &'a ColumnMap,
    source: &'a SourceRow,
    /// The names of the shop's products, in lower case.
    products: &'a HashSet<String>,
}

impl ColumnMap {
    /// Fails on the first bad row. A last row that holds the totals is skipped.
    pub fn read(&self, rows: &[SourceRow], shop: &ExistingShop) -> Result<Import, ShopError> {
        let is_total = |row: &SourceRow| {
            let key = row.cells[&self.headers[0]].as_str();
            key.is_some_and(|key| TOTALS.contains(&&*normalize(key)))
        };
        let rows =
            rows.split_last().filter(|(last, _)| is_total(last)).map_or(rows, |(_, rest)| rest);
        if rows.is_empty() {
            return Err(import_error(msg!("shop.no_rows")));
        }
        let products: HashSet<_> = shop.products.iter().map(|it| it.name.to_lowercase()).collect();
        let all =
            || rows.iter().map(|source| ImportRow { columns: self, source, products: &products });
        let rows = match self.kind {
            ImportKind::Products => {
                ShopRows::Products(distinct(all(), "name", ImportRow::product)?)
            }
            ImportKind::Bundles => ShopRows::Bundles(distinct(all(), "name", ImportRow::bundle)?),
            ImportKind::Articles => {
                ShopRows::Articles(distinct(all(), "title", ImportRow::article)?)
            }
            ImportKind::Orders => ShopRows::Orders(orders(all())?),
        };
        Ok(Import { rows, currency: self.currency(all(), &shop.currency)? })
    }

    /// The one currency of the table and the shop. Plain numbers under Chinese headers are yuan.
    fn currency<'a>(
        &self,
        rows: impl Iterator<Item = ImportRow<'a>>,
        of_shop: &str,
    ) -> Result<String, ShopError> {
        let mut known = of_shop.to_owned();
        for row in rows {
            for field in AMOUNTS.into_iter().chain(["currency"]) {
                match row.currency(field) {
                    Some(found) if known.is_empty() => known = found,
                    Some(found) if found != known => {
                        let what = msg!("shop.other_currency", found, known);
                        return Err(row.cell_error(field, what));
                    }
                    _ => {}
                }
            }
        }
        let mut headers = AMOUNTS.iter().filter_map(|field| self.headers.get(field));
        let is_yuan = known.is_empty() && headers.any(|header| header.contains(Language::is_han));
        Ok(if is_yuan { "¥".to_owned() } else { known })
    }
}

impl ImportRow<'_> {
    fn product(&self) -> Result<Product, ShopError> {
        Ok(Product {
            name: self.required("name")?,
            price: self.money("price")?,
            category: self.text("category"),
            features: self.text("features"),
            features_zh: self.text("features zh"),
            keywords: self.list("keywords"),
            uses: self.list("uses"),
            returnable: self.text("returnable").is_empty()
                || self.one_of("returnable", &YES_OR_NO)?,
        })
    }

    fn bundle(&self) -> Result<Bundle, ShopError> {
        self.required("products")?;
        let (name, price) = (self.required("name")?, self.money("price")?);
        let products = self.list("products");
        match products.iter().find(|product| !self.is_product(product)) {
            Some(unknown) => {
                let what = msg!("shop.unknown_product", unknown);
                Err(self.cell_error("products", what))
            }
            None => Ok(Bundle { name, price, products }),
        }
    }

    fn article(&self) -> Result<Article, ShopError> {
        Ok(Article { title: self.required("title")?, body: self.required("body")? })
    }

    fn order(&self) -> Result<Order, ShopError> {
        let status = self.one_of("status", &STATUSES)?;
        let day = self.text("delivered on").get(..10).and_then(|day| day.parse::<Date>().ok());
        if status == OrderStatus::Delivered && day.is_none() {
            return Err(self.cell_error("delivered on", msg!("shop.must_hold_date")));
        }
        let (quantity, products) = (self.quantity()?, self.ordered_products()?);
        let is_given = |field: &str| !self.text(field).is_empty();
        let subtotal = match (is_given("subtotal"), is_given("price")) {
            (true, _) => Some(self.money("subtotal")?),
            (false, true) => Some(self.money("price")? * i64::from(quantity)),
            (false, false) => None,
        };
        let amount = match subtotal {
            _ if self.has("total") => self.money("total")?,
            Some(subtotal) => subtotal,
            None => self.money(if self.has("subtotal") { "subtotal" } else { "price" })?,
        };
        // A row that lists several products doesn't tell how they share its figures.
        let (quantity, subtotal) =
            if products.len() == 1 { (quantity, subtotal) } else { (1, None) };
        let item = |product: String| OrderItem { product, quantity, amount: subtotal };
        Ok(Order {
            id: self.code("order")?,
            customer: self.code("customer")?,
            items: products.into_iter().map(item).collect(),
            amount,
            status,
            delivered_on: day.map(|day| day.to_string()),
            carrier: self.text("carrier"),
            tracking: self.text("tracking"),
            location: self.text("location"),
            refunds: Vec::new(),
        })
    }

    /// One name, unless the header is a plural or each part of the cell is a product.
    fn ordered_products(&self) -> Result<Vec<String>, ShopError> {
        let (whole, parts) = (self.required("product")?, self.list("product"));
        let is_plural = normalize(&self.columns.headers["product"]).ends_with('s');
        let is_list = parts.len() > 1 && (is_plural || parts.iter().all(|it| self.is_product(it)));
        Ok(if is_list && !self.is_product(&whole) { parts } else { vec![whole] })
    }

    fn quantity(&self) -> Result<u32, ShopError> {
        let text = self.text("quantity");
        let number = if text.is_empty() { Some(1.0) } else { text.parse::<f64>().ok() };
        let whole = number.filter(|it| it.fract() == 0.0 && (1.0..=MAX_QUANTITY).contains(it));
        let no_count = || self.cell_error("quantity", msg!("shop.no_count", text));
        whole.map(|it| it as u32).ok_or_else(no_count)
    }

    /// From the cell, such as `$49.99`, or else from its header, such as `Price (USD)`.
    fn currency(&self, field: &str) -> Option<String> {
        let header = self.columns.headers.get(field)?;
        let is_numeral = |c: char| c.is_numeric() || c.is_whitespace() || ".,'+-".contains(c);
        let cell = self.source.written[header].as_str().unwrap_or_default();
        let in_header = || currency(header.split(['(', '（', ')', '）']).nth(1)?);
        let (in_cell, in_header) = (currency(cell.trim_matches(is_numeral)), in_header());
        // `$5` under `Price (CAD)` is no second currency.
        match in_header {
            Some(code) if code.starts_with(char::is_alphabetic) => Some(code),
            _ => in_cell.or(in_header),
        }
    }

    fn has(&self, field: &str) -> bool {
        self.columns.headers.contains_key(field)
    }

    fn is_product(&self, name: &str) -> bool {
        self.products.contains(&name.to_lowercase())
    }

    fn text(&self, field: &str) -> String {
        match self.columns.headers.get(field).map(|header| &self.source.cells[header]) {
            None | Some(Json::Null) => String::new(),
            Some(Json::String(text)) => text.trim().to_owned(),
            Some(other) => other.to_string(),
        }
    }

    fn required(&self, field: &str) -> Result<String, ShopError> {
        Some(self.text(field))
            .filter(|it| !it.is_empty())
            .ok_or_else(|| self.cell_error(field, msg!("shop.cell_empty")))
    }

    /// An id, also where a spreadsheet has spelled it as a number: `70,011` or `70011.0`.
    fn code(&self, field: &str) -> Result<String, ShopError> {
        static NUMBER: LazyLock<Regex> =
            LazyLock::new(|| regex(r"^([0-9]{1,3}(?:[,.'\s][0-9]{3})+|[0-9]+)(?:[.,]00?)?$"));
        let code = half_width(self.required(field)?.trim_start_matches('#'));
        let number =
            NUMBER.captures(&code).map(|it| it[1].replace(|c: char| !c.is_ascii_digit(), ""));
        Ok(number.unwrap_or(code))
    }

    fn list(&self, field: &str) -> Vec<String> {
        let text = self.text(field);
        let items =
            text.split([',', ';', '|', '\n', '，', '；', '、']).flat_map(|it| it.split(" + "));
        items.map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
    }

    fn money(&self, field: &str) -> Result<i64, ShopError> {
        let text = self.required(field)?;
        let amount = text.parse().ok().filter(|amount| (0.0..=MAX_AMOUNT).contains(amount));
        amount.map(hundredths).ok_or_else(|| self.cell_error(field, msg!("shop.no_price", text)))
    }

    fn one_of<T: Copy>(&self, field: &str, meanings: &[(T, &str)]) -> Result<T, ShopError> {
        let text = self.required(field)?;
        let is_meant =
            |(_, names): &&(T, &str)| names.split(", ").any(|it| normalize(it) == normalize(&text));
        meanings.iter().find(is_meant).map(|(meaning, _)| *meaning).ok_or_else(|| {
            let names = Vec::from_iter(meanings.iter().map(|(_, names)| *names)).join(", ");
            self.cell_error(field, msg!("shop.unknown_choice", text, names))
        })
    }

    fn cell_error(&self, field: &str, what: Label) -> ShopError {
        let header = self.columns.headers.get(field).map_or(field, String::as_str);
        import_error(msg!("shop.in_cell", number = self.source.number, header, what))
    }
}

/// Reads each row, and skips one that repeats another exactly.
fn distinct<'a, T: PartialEq>(
    rows: impl Iterator<Item = ImportRow<'a>>,
    key: &str,
    read: impl Fn(&ImportRow<'a>) -> Result<T, ShopError>,
) -> Result<Vec<T>, ShopError> {
    let mut items = IndexMap::new();
    for row in rows {
        let (name, item) = (row.text(key), read(&row)?);
        if items.get(&name.to_lowercase()).is_some_and(|known| *known != item) {
            return Err(row.cell_error(key, msg!("shop.repeated_name", name)));
        }
        items.insert(name.to_lowercase(), item);
    }
    Ok(items.into_values().collect())
}

/// An order may take a row for each product. Its total is then repeated, or its subtotals add up.
fn orders<'a>(rows: impl Iterator<Item = ImportRow<'a>>) -> Result<Vec<Order>, ShopError> {
    let mut orders: IndexMap<String, Order> = IndexMap::new();
    for row in rows {
        let has_total = row.has("total");
        let mut line = row.order()?;
        let (amount, items) = (line.amount, std::mem::take(&mut line.items));
        let order = match orders.entry(line.id.to_lowercase()) {
            Entry::Vacant(free) => free.insert(line),
            Entry::Occupied(known) => {
                let order = known.into_mut();
                if (&order.customer, order.status) != (&line.customer, line.status) {
                    return Err(row.cell_error("order", msg!("shop.repeated_order")));
                }
                if has_total && order.amount != amount {
                    let what = msg!("shop.totals_differ");
                    return Err(row.cell_error("total", what));
                }
                order.amount += if has_total { 0 } else { amount };
                order
            }
        };
        for item in items {
            let name = item.product.to_lowercase();
            match order.items.iter_mut().find(|known| known.product.to_lowercase() == name) {
                Some(known) => {
                    known.quantity += item.quantity;
                    known.amount = known.amount.zip(item.amount).map(|(a, b)| a + b);
                }
                None => order.items.push(item),
            }
        }
    }
    Ok(orders.into_values().collect())
}
