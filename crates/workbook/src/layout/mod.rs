//! Changes the shape of a table on a sheet, as a person would.

mod append;
mod columns;
mod rows;
