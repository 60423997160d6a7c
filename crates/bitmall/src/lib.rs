//! BitMall: a shop's data, and the team that serves its customers.
//!
//! A [`Shop`] reads and writes the shop's tables, and gives the team its tools for one turn.
//! [`EXTENSION`] makes the team and those tools known to `tenon-teams`.

mod approvals;
mod check;
mod data;
mod error;
mod import;
mod money;
mod sample;
mod shop;
mod tools;

use tenon_teams::Extension;

pub use approvals::{Approval, Approvals};
pub use check::check_facts;
pub use data::{
    Article, Bundle, Order, OrderItem, OrderStatus, Product, Refund, RefundKind, ShopCounts,
    ShopRows, ShopSettings,
};
pub use error::ShopError;
pub use import::{ColumnMap, ExistingShop, Import, ImportKind, SourceRow};
pub use sample::SAMPLE_CUSTOMER;
pub use shop::{Shop, ShopChanges, ShopView};
pub use tools::{REFUND_TOOL, RefundDecision, RefundHandler, RefundRequest, TOOLS};

pub const EXTENSION: Extension = Extension {
    teams: &[("bitmall", include_str!("../team.toml"))],
    tools: &TOOLS,
    writing_tools: &[REFUND_TOOL],
};
