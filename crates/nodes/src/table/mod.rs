//! Tables. A cell stays as it was written; only a step that compares cells, or a format that has
//! types, reads text as a number or a date.

mod aggregate;
pub mod amounts;
mod column;
pub mod columns;
mod compute;
pub mod condition;
mod dedupe;
mod drop;
mod earlier_stack;
mod fill;
pub mod filter;
pub mod format;
mod from_rows;
mod group;
mod join;
pub mod keys;
mod layout;
mod operand;
mod parse;
mod pattern;
mod pivot;
mod query;
mod query_checks;
mod read;
mod reformat;
mod rename;
mod replace;
pub mod row_formula;
mod rows;
mod save;
mod save_sheets;
mod select;
mod sheets;
mod sort;
pub mod spelling;
mod split;
mod split_column;
mod sql;
mod sqlite;
mod stack;
mod standardize;
mod to_markdown;
mod top;
pub mod totals;
mod trim;
mod two_columns;
mod unpivot;
mod values;

use tenon_engine::{Registry, Table, fields};

fields! {
    pub struct Rows {
        table: Table => ("Table", "表格"),
    }
}

pub fn register(registry: &mut Registry) {
    registry.add::<read::Read>();
    registry.add::<save::Save>();
    registry.add::<filter::Filter>();
    registry.add::<sort::Sort>();
    registry.add::<select::Select>();
    registry.add::<dedupe::Dedupe>();
    registry.add::<top::Top>();
    registry.add::<sheets::Sheets>();
    registry.add::<save_sheets::SaveSheets>();
    registry.add::<rename::Rename>();
    registry.add::<drop::DropColumns>();
    registry.add::<compute::Compute>();
    registry.add::<reformat::Reformat>();
    registry.add::<standardize::Standardize>();
    registry.add::<fill::Fill>();
    registry.add::<trim::Trim>();
    registry.add::<replace::Replace>();
    registry.add::<split_column::SplitColumn>();
    registry.add::<group::Group>();
    registry.add::<join::Join>();
    registry.add::<stack::Stack>();
    registry.add::<split::Split>();
    registry.add::<pivot::Pivot>();
    registry.add::<unpivot::Unpivot>();
    registry.add::<rows::ToRows>();
    registry.add::<from_rows::FromRows>();
    registry.add::<parse::Parse>();
    registry.add::<column::ColumnValues>();
    registry.add::<to_markdown::ToMarkdown>();
    registry.add::<query::Query>();
    registry.add::<sqlite::Sqlite>();
}
