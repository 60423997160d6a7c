//! Which column of a shop's table holds which field.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tenon_messages::msg;
use tenon_teams::literals::half_width;
use tenon_workflow::Label;
use ts_rs::TS;

use crate::ShopError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ImportKind {
    Products,
    Bundles,
    Orders,
    Articles,
}

/// The fields that hold money.
pub(super) const AMOUNTS: [&str; 3] = ["price", "total", "subtotal"];

const CURRENCY: &str = "currency, 币种, 货币";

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
    CURRENCY,
];
const BUNDLES: &[&str] = &[
    "!name, bundle, 套装名称, 名称, 套装",
    "!price, bundle price, 套装价, 价格, 售价",
    "!products, items, 包含商品, 商品",
    CURRENCY,
];
const ORDERS: &[&str] = &[
    "!order, order id, order number, order no, id, 订单号, 订单编号, 订单",
    "!customer, customer id, buyer, 客户, 客户编号, 客户id, 买家, 用户, 用户id",
    "!product, products, product name, item, items, 商品, 商品名称, 产品",
    "total, order total, amount, paid, 实付金额, 订单金额, 实付, 总额, 金额",
    "subtotal, line total, 小计",
    "price, unit price, 单价",
    "quantity, qty, 数量, 购买数量",
    CURRENCY,
    "!status, order status, 状态, 订单状态",
    "delivered on, delivered, delivered at, delivery date, 签收日期, 签收时间, 送达日期",
    "carrier, 快递公司, 物流公司, 快递",
    "tracking, tracking number, tracking no, 运单号, 快递单号, 物流单号",
    "location, 最新位置, 位置, 物流信息",
];
const ARTICLES: &[&str] =
    &["!title, question, 标题, 问题", "!body, text, content, answer, 正文, 内容, 答案, 回答"];

pub struct ColumnMap {
    pub(super) kind: ImportKind,
    /// By the field's own name. The first is the table's key.
    pub(super) headers: IndexMap<&'static str, String>,
}

impl ColumnMap {
    pub fn of(kind: ImportKind, columns: &[String]) -> Result<Self, ShopError> {
        let fields = match kind {
            ImportKind::Products => PRODUCTS,
            ImportKind::Bundles => BUNDLES,
            ImportKind::Orders => ORDERS,
            ImportKind::Articles => ARTICLES,
        };
        let missing = |names: &str| {
            import_error(msg!("shop.missing_column", names, columns = columns.join(", ")))
        };
        let mut headers = IndexMap::new();
        for field in fields {
            let names = field.trim_start_matches('!');
            let column = |name| columns.iter().find(|column| normalize(column) == normalize(name));
            match (names.split(", ").next(), names.split(", ").find_map(column)) {
                (Some(name), Some(header)) => drop(headers.insert(name, header.clone())),
                _ if field.starts_with('!') => return Err(missing(names)),
                _ => {}
            }
        }
        let has_money = AMOUNTS.iter().any(|field| headers.contains_key(field));
        if kind == ImportKind::Orders && !has_money {
            return Err(missing(ORDERS[3]));
        }
        Ok(Self { kind, headers })
    }

    /// The columns that the reader must turn into a `number` or a `date`.
    pub fn typed(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.headers.iter().filter_map(|(&field, header)| match field {
            "price" | "total" | "subtotal" | "quantity" => Some((header.as_str(), "number")),
            "delivered on" => Some((header.as_str(), "date")),
            _ => None,
        })
    }
}

/// Without letter case, spaces, punctuation, or a unit in brackets: `Price (¥)` is `price`.
pub(super) fn normalize(text: &str) -> String {
    let bare = text.split(['(', '（']).next().unwrap_or_default();
    half_width(bare).to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

pub(super) fn import_error(reason: Label) -> ShopError {
    ShopError::BadImport { reason }
}
