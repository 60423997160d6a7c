#![allow(clippy::unwrap_used)]

mod bench;
mod files;
mod guards;
mod refunds;
mod schemas;
mod shop;
mod supervisor;
