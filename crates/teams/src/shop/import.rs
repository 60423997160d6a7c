//! From the rows of a shop's own table to stock. The table reader has dealt with the file's form.

use std::sync::LazyLock;

use indexmap::IndexMap;
use jiff::civil::Date;
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_store::{Article, Bundle, Order, OrderStatus, Product, Stock};
use ts_rs::TS;

use crate::TeamError;
use crate::literals::{half_width, hundredths, regex};

const MAX_YUAN: f64 = 1e9;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ImportKind {
    Products,
    Bundles,
    Orders,
    Articles,
}

/// A field's own name, then the other headers that it goes by. `!` marks one that is required.
const PRODUCTS: &[&str] = &[
    "!name, product name, product, title, 商品名称, 产品名称, 名称, 商品, 品名",
    "!price, unit price, 价格, 售价, 单价",
    "category, type, 分类, 类别, 品类, 类目",
    "features, description, 特点, 卖点, 描述, 简介",
    "features zh, 中文描述",
    "keywords, aliases, 关键词, 别名",
    "uses, good for, tags, 用途, 场景, 适用场景, 标签",
    "returnable, 可退, 是否可退, 无理由退货",
];
const BUNDLES: &[&str] = &[
    "!name, bundle, 套装名称, 名称, 套装",
    "!price, bundle price, 套装价, 价格, 售价",
    "!products, items, 包含商品, 商品",
];
const ORDERS: &[&str] = &[
    "!order, order id, order number, order no, id, 订单号, 订单编号, 订单",
    "!customer, customer id, buyer, 客户, 客户编号, 客户id, 买家, 用户, 用户id",
    "!product, products, product name, item, items, 商品, 商品名称, 产品",
    "total, order total, amount, paid, 实付金额, 订单金额, 实付, 总额, 金额",
    "subtotal, line total, 小计",
    "!status, order status, 状态, 订单状态",
    "delivered on, delivered, delivered at, delivery date, 签收日期, 签收时间, 送达日期",
    "carrier, 快递公司, 物流公司, 快递",
    "tracking, tracking number, tracking no, 运单号, 快递单号, 物流单号",
    "location, 最新位置, 位置, 物流信息",
];
const ARTICLES: &[&str] =
    &["!title, question, 标题, 问题", "!body, text, content, answer, 正文, 内容, 答案, 回答"];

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
const TRUTHS: [(bool, &str); 2] = [(true, "yes, y, true, 1, 是"), (false, "no, n, false, 0, 否")];

/// Which column of a table holds which field.
pub struct Layout {
    kind: ImportKind,
    headers: IndexMap<&'static str, String>,
}

struct Row<'a> {
    layout: &'a Layout,
    number: usize,
    cells: &'a Json,
}

impl Layout {
    pub fn of(kind: ImportKind, columns: &[String]) -> Result<Self, TeamError> {
        let fields = match kind {
            ImportKind::Products => PRODUCTS,
            ImportKind::Bundles => BUNDLES,
            ImportKind::Orders => ORDERS,
            ImportKind::Articles => ARTICLES,
        };
        let missing = |names: &str| {
            bad(format!("it needs a column called one of: {names}. It has: {}", columns.join(", ")))
        };
        let mut headers = IndexMap::new();
        for field in fields {
            let names = field.trim_start_matches('!');
            let column = |name| columns.iter().find(|column| fold(column) == fold(name));
            match (names.split(", ").next(), names.split(", ").find_map(column)) {
                (Some(name), Some(header)) => drop(headers.insert(name, header.clone())),
                _ if field.starts_with('!') => return Err(missing(names)),
                _ => {}
            }
        }
        let has_money = headers.contains_key("total") || headers.contains_key("subtotal");
        if kind == ImportKind::Orders && !has_money {
            return Err(missing(ORDERS[3]));
        }
        Ok(Self { kind, headers })
    }

    /// The columns that the reader must turn into a `number` or a `date`.
    pub fn typed(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.headers.iter().filter_map(|(&field, header)| match field {
            "price" | "total" | "subtotal" => Some((header.as_str(), "number")),
            "delivered on" => Some((header.as_str(), "date")),
            _ => None,
        })
    }

    /// `rows` are objects by header. One bad row refuses them all. A closing total is none.
    pub fn stock(&self, rows: &[Json]) -> Result<Stock, TeamError> {
        let is_total = |row: &Json| {
            let key = row[&self.headers[0]].as_str();
            key.is_some_and(|key| TOTALS.contains(&&*fold(key)))
        };
        let rows =
            rows.split_last().filter(|(last, _)| is_total(last)).map_or(rows, |(_, rest)| rest);
        if rows.is_empty() {
            return Err(bad("it has no rows".to_owned()));
        }
        let rows = rows.iter().zip(1..).map(|(cells, number)| Row { layout: self, number, cells });
        Ok(match self.kind {
            ImportKind::Products => Stock::Products(distinct(rows, "name", Row::product)?),
            ImportKind::Bundles => Stock::Bundles(distinct(rows, "name", Row::bundle)?),
            ImportKind::Articles => Stock::Articles(distinct(rows, "title", Row::article)?),
            ImportKind::Orders => Stock::Orders(orders(rows)?),
        })
    }
}

impl Row<'_> {
    fn product(&self) -> Result<Product, TeamError> {
        Ok(Product {
            name: self.required("name")?,
            price: self.money("price")?,
            category: self.text("category"),
            features: self.text("features"),
            features_zh: self.text("features zh"),
            keywords: self.list("keywords"),
            uses: self.list("uses"),
            returnable: self.text("returnable").is_empty() || self.one_of("returnable", &TRUTHS)?,
        })
    }

    fn bundle(&self) -> Result<Bundle, TeamError> {
        self.required("products")?;
        let (name, price) = (self.required("name")?, self.money("price")?);
        Ok(Bundle { name, price, products: self.list("products") })
    }

    fn article(&self) -> Result<Article, TeamError> {
        Ok(Article { title: self.required("title")?, body: self.required("body")? })
    }

    fn order(&self, money: &str) -> Result<Order, TeamError> {
        let status = self.one_of("status", &STATUSES)?;
        let day = self.text("delivered on").get(..10).and_then(|day| day.parse::<Date>().ok());
        if status == OrderStatus::Delivered && day.is_none() {
            return Err(
                self.fault("delivered on", "must hold a date, since the order is delivered")
            );
        }
        Ok(Order {
            id: self.code("order")?,
            customer: self.code("customer")?,
            products: vec![self.required("product")?],
            amount: self.money(money)?,
            status,
            delivered_on: day.map(|day| day.to_string()),
            carrier: self.text("carrier"),
            tracking: self.text("tracking"),
            location: self.text("location"),
            refund: None,
        })
    }

    fn text(&self, field: &str) -> String {
        match self.layout.headers.get(field).map(|header| &self.cells[header]) {
            None | Some(Json::Null) => String::new(),
            Some(Json::String(text)) => text.trim().to_owned(),
            Some(other) => other.to_string(),
        }
    }

    fn required(&self, field: &str) -> Result<String, TeamError> {
        Some(self.text(field))
            .filter(|it| !it.is_empty())
            .ok_or_else(|| self.fault(field, "is empty"))
    }

    /// An id, also where a spreadsheet has spelled it as a number: `70,011` or `70011.0`.
    fn code(&self, field: &str) -> Result<String, TeamError> {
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

    fn money(&self, field: &str) -> Result<i64, TeamError> {
        let text = self.required(field)?;
        let amount = text.parse().ok().filter(|amount| (0.0..=MAX_YUAN).contains(amount));
        amount
            .map(hundredths)
            .ok_or_else(|| self.fault(field, &format!("has {text}, which is no price")))
    }

    fn one_of<T: Copy>(&self, field: &str, meanings: &[(T, &str)]) -> Result<T, TeamError> {
        let text = self.required(field)?;
        let is_meant =
            |(_, names): &&(T, &str)| names.split(", ").any(|it| fold(it) == fold(&text));
        meanings.iter().find(is_meant).map(|(meaning, _)| *meaning).ok_or_else(|| {
            let names = Vec::from_iter(meanings.iter().map(|(_, names)| *names)).join(", ");
            self.fault(field, &format!("has \"{text}\", which is none of: {names}"))
        })
    }

    fn fault(&self, field: &str, what: &str) -> TeamError {
        let header = self.layout.headers.get(field).map_or(field, String::as_str);
        bad(format!("in row {}, the column \"{header}\" {what}", self.number))
    }
}

/// A row that only repeats another is passed over.
fn distinct<'a, T: PartialEq>(
    rows: impl Iterator<Item = Row<'a>>,
    key: &str,
    read: impl Fn(&Row<'a>) -> Result<T, TeamError>,
) -> Result<Vec<T>, TeamError> {
    let mut items = IndexMap::new();
    for row in rows {
        let (name, item) = (row.text(key), read(&row)?);
        if items.get(&name.to_lowercase()).is_some_and(|known| *known != item) {
            return Err(row.fault(key, &format!("has \"{name}\" again, with other values")));
        }
        items.insert(name.to_lowercase(), item);
    }
    Ok(items.into_values().collect())
}

/// An order may take a row for each product. Its total is then repeated, or its subtotals add up.
fn orders<'a>(rows: impl Iterator<Item = Row<'a>>) -> Result<Vec<Order>, TeamError> {
    let mut orders: IndexMap<String, Order> = IndexMap::new();
    for row in rows {
        let has_total = row.layout.headers.contains_key("total");
        let line = row.order(if has_total { "total" } else { "subtotal" })?;
        let Some(order) = orders.get_mut(&line.id.to_lowercase()) else {
            orders.insert(line.id.to_lowercase(), line);
            continue;
        };
        if (&order.customer, order.status) != (&line.customer, line.status) {
            return Err(row.fault("order", "repeats a number, with another customer or status"));
        }
        if has_total && order.amount != line.amount {
            let what =
                "differs within one order. If it holds each product's share, call it subtotal";
            return Err(row.fault("total", what));
        }
        order.amount += if has_total { 0 } else { line.amount };
        order.products.extend(line.products);
    }
    Ok(orders.into_values().collect())
}

/// Without letter case, spaces, punctuation, or a unit in brackets: `Price (¥)` is `price`.
fn fold(text: &str) -> String {
    let bare = text.split(['(', '（']).next().unwrap_or_default();
    half_width(bare).to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

fn bad(reason: String) -> TeamError {
    TeamError::BadImport { reason }
}
