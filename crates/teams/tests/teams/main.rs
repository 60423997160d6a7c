#![allow(clippy::unwrap_used)]

mod bench;
mod files;
mod guards;
mod refunds;
mod shop;
mod small;
mod supervisor;
