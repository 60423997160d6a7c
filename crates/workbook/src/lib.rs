//! Writes xlsx workbooks, and edits them in place.
//!
//! A workbook is a zip archive of XML parts. Only the parts that an edit touches are written anew,
//! and in a sheet only the rows that it touches, so whatever this crate doesn't understand survives.
//! Rows and columns count from zero.

mod address;
mod block;
mod book;
mod calc;
mod cells;
mod error;
mod formula;
mod layout;
mod package;
mod rearrange;
mod report;
mod sheet;
mod sheets;
mod strings;
mod styles;
mod tables;
mod value;
mod xml;

pub use self::address::{Area, MAX_COLUMNS, MAX_ROWS, Position};
pub use self::block::{ColumnContent, TableRegion};
pub use self::book::Workbook;
pub use self::calc::with_results;
pub use self::error::{Error, Result};
pub use self::report::{CellChange, EditReport, Tally};
pub use self::sheets::{NewSheet, legal_sheet_name};
pub use self::value::{CellValue, Content};
